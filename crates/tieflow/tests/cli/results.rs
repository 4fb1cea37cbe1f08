//! What the commands print and save.

use std::path::Path;

use serde_json::Value;

use super::Study;

fn estimate(fit: &Value, effect: &str) -> f64 {
    let mut parameters = fit["parameters"].as_array().unwrap().iter();
    parameters.find(|parameter| parameter["effect"] == effect).unwrap()["estimate"]
        .as_f64()
        .unwrap()
}

#[test]
fn one_seed_gives_one_result_for_any_number_of_threads() {
    let study = Study::new();
    for command in
        ["saom fit model.toml", "saom simulate model.toml --at truth.json --runs 777 --scores"]
    {
        let json = |options: &str| study.run(&format!("{command} --json {options}"), 0).stdout;
        let alone = json("--threads 1");
        assert_eq!(alone, json("--threads 5"));
        assert_ne!(alone, json("--seed 2"));
    }
}

#[test]
fn one_seed_gives_one_result_with_any_vector_instructions() {
    let study = Study::new();
    let school = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/coevolution/school");
    for folder in [study.0.path(), &school] {
        let json = |simd: &str| {
            let mut command =
                study.command("saom simulate model.toml --at truth.json --runs 20 --scores --json");
            let output = command.current_dir(folder).env("TIEFLOW_SIMD", simd).output().unwrap();
            serde_json::from_slice::<Value>(&output.stdout).unwrap()
        };
        let best = json("");
        assert!(best["derivative"].is_array() && best == json("avx2") && best == json("baseline"));
    }
}

#[test]
fn a_fit_is_shown_saved_and_simulated_again() {
    let study = Study::new();
    let output = study.run("saom fit model.toml --out results", 0);
    let shown = String::from_utf8(output.stdout).unwrap();
    assert!(
        ["s.e.", "Converged", "Selection on sex", "Influence on delinquency"]
            .iter()
            .all(|s| shown.contains(s))
    );
    assert!(output.stderr.is_empty(), "progress is for a terminal only");
    assert!(study.read("results/fit.html").contains(">avSim(friendship)</td>"));
    assert_eq!(study.read("results/fit-parameters.csv").lines().count(), 1 + 17);

    let fit: Value = serde_json::from_str(&study.read("results/fit.json")).unwrap();
    let cell = |table: &str, row: usize, column: usize| {
        fit[table][0]["cells"][row][column]["estimate"].as_f64().unwrap()
    };
    // Scores run from 1 to 5, so the ends differ by one in similarity.
    assert!(
        (cell("selection", 0, 0) - cell("selection", 0, 4) - estimate(&fit, "simX(delinquency)"))
            .abs()
            < 1e-12
    );
    assert!(
        (cell("influence", 0, 0) - cell("influence", 4, 0) - estimate(&fit, "avSim(friendship)"))
            .abs()
            < 1e-12
    );

    study.edit("model.toml", "\"sameX(sex)\", ", "").run("saom fit model.toml --out results", 0);
    assert!(
        !study.0.path().join("results/fit-selection-on-sex.csv").exists(),
        "a stale table is left"
    );

    let simulation =
        study.json("saom simulate model.toml --at results/fit.json --runs 2000 --scores", 0);
    for statistic in simulation["parameters"].as_array().unwrap() {
        let [target, mean, sd] =
            ["target", "mean", "sd"].map(|key| statistic[key].as_f64().unwrap());
        // The fit's limit, and four Monte Carlo errors.
        assert!((mean - target).abs() < (0.1 + 4.0 / 2000_f64.sqrt()) * sd, "{statistic}");
    }
    assert_eq!(simulation["derivative"].as_array().unwrap().len(), 16);
}

#[test]
fn a_model_without_a_finite_estimate_names_the_parameter() {
    // This covariate is the last wave itself, so every tie has its highest value.
    let study = Study::new();
    let model = "actors = 'actors.csv'\n[dyadic.oracle]\nwaves = ['friendship2.csv']\n[network.friendship]\n\
                 waves = ['friendship1.csv', 'friendship2.csv']\neffects = ['density', 'recip', 'X(oracle)']";
    let output = study.write("model.toml", model).run("saom fit model.toml --json", 3);
    assert!(String::from_utf8(output.stderr).unwrap().contains("X(oracle)"));
    let fit: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(fit["converged"], false);
    assert!(
        fit["parameters"]
            .as_array()
            .unwrap()
            .iter()
            .all(|p| p["estimate"].is_f64() && p["se"].is_null())
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_fit_leaves_estimates_that_resume() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let study = Study::new();
    // The note on this stray value comes once interrupts are caught, and before the search.
    study.write(
        "start.json",
        r#"{"parameters": [{"variable": "x", "function": "rate", "effect": "", "estimate": 1}]}"#,
    );
    let mut command = study.command("saom fit model.toml --from start.json --threads 1");
    let mut fit = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(fit.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(messages.next().unwrap().contains("is not in the model"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", fit.id())]).status().unwrap();

    assert!(messages.last().unwrap().ends_with("--from model.interrupted.json"));
    assert_eq!(fit.wait().unwrap().code(), Some(3));
    assert!(study.read("model.interrupted.json").contains("\"reason\": \"interrupted\""));
    assert_eq!(
        study.json("saom fit model.toml --from model.interrupted.json", 0)["converged"],
        true
    );
}

#[test]
fn a_description_counts_ties_and_turnover() {
    let study = Study::new();
    study
        .write("1.dat", "0 1 1 0\n1 0 0 9\n0 0 0 1\n10 0 1 0\n")
        .write("2.dat", "0 1 0 1\n0 0 0 1\n0 0 0 9\n10 0 1 0\n");
    study.write("model.toml", "[network.x]\nwaves = ['1.dat', '2.dat']\nmissing = [9]");
    let network = &study.json("saom describe model.toml", 0)["networks"][0];
    let wave = r#"{"ties": 5, "mean_degree": 1.25, "mutual": 2, "asymmetric": 1, "missing": 1, "structural": 1}"#;
    let period = r#"{"created": 1, "dissolved": 2, "kept": 2, "jaccard": 0.4, "trend": "both"}"#;
    assert_eq!(network["waves"][0], serde_json::from_str::<Value>(wave).unwrap());
    assert_eq!(network["periods"][0], serde_json::from_str::<Value>(period).unwrap());
}

/// A study that also has the models and data of `fixtures/coevolution/kinds`.
pub(super) fn kinds() -> Study {
    let (study, from) = (
        Study::new(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/coevolution/kinds"),
    );
    for folder in ["", "north", "south"] {
        let to = study.0.path().join(folder);
        std::fs::create_dir_all(&to).unwrap();
        for file in from
            .join(folder)
            .read_dir()
            .unwrap()
            .map(Result::unwrap)
            .filter(|file| file.path().is_file())
        {
            std::fs::copy(file.path(), to.join(file.file_name())).unwrap();
        }
    }
    study
}

#[test]
fn a_group_without_change_is_reported_and_does_not_stop_the_fit() {
    let study = kinds();
    study.write("south/friends2.csv", &study.read("south/friends1.csv")).write(
        "model.toml",
        "groups = ['north', 'south']\nactors = 'actors.csv'\n[covariate.urban]\nby_group = [1, 0]\n\
         [network.friends]\nwaves = ['friends1.csv', 'friends2.csv', 'friends3.csv']\n\
         effects = ['density', 'recip = 1.5', 'egoX(urban)']",
    );
    let fit = study.json("saom fit model.toml --threads 1", 0);
    assert_eq!(fit, study.json("saom fit model.toml --threads 2", 0));
    for (k, value) in [(2, 0.0), (5, 1.5)] {
        let held = &fit["parameters"][k];
        assert!(held["fixed"] == true && held["estimate"] == value && held["se"].is_null());
    }
    let notes = fit["notes"].to_string();
    assert!(notes.contains("3 to 4 are of south") && notes.contains("does not change in period 3"));
    assert!(notes.contains("`urban` does not vary within any group"));
    assert_eq!(study.json("saom describe model.toml", 0)["groups"][1]["actors"], 15);
}

#[test]
fn a_subset_is_as_if_the_others_were_not_in_the_files() {
    let study = Study::new();
    let model = "actors = 'a.csv'\n[network.x]\nwaves = ['1.csv', '2.csv']\n[covariate.class]\ncolumns = ['class']";
    study.write("a.csv", "id,class\nann,a\nbo,c\ncy,B\ndi,b\n");
    study
        .write("1.csv", "source,target\nann,bo\nann,cy\n")
        .write("2.csv", "source,target\ndi,cy\nbo,di\n");
    study.write("model.toml", &format!("{model}\n[subset]\nclass = ['A', 'b']"));
    let chosen = study.json("saom describe model.toml", 0);
    study.edit("a.csv", "bo,c\n", "").edit("1.csv", "ann,bo\n", "").edit("2.csv", "bo,di\n", "");
    assert_eq!(chosen, study.write("model.toml", model).json("saom describe model.toml", 0));
    assert_eq!(chosen["covariates"][0]["categories"], serde_json::json!(["a", "b"]));
}
