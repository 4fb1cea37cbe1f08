//! `tieflow saom gof`, `test`, `meta` and `power`.

use serde_json::Value;

use crate::{Study, assert_refused};

const AT: &str = "small.toml --at small.expected.json";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn pairs<'a>(ours: &'a Value, theirs: &'a Value) -> impl Iterator<Item = (&'a Value, &'a Value)> {
    let [ours, theirs] = [ours, theirs].map(|list| list.as_array().unwrap());
    assert!(ours.len() == theirs.len() && !ours.is_empty());
    ours.iter().zip(theirs)
}

fn rsiena(study: &Study) -> Value {
    serde_json::from_str(&study.read("small.expected.json")).unwrap()
}

/// A model of the network alone, in two waves, which is quick to fit.
fn quick_model(groups: &str) -> String {
    format!(
        "{groups}\nactors = 'actors.csv'\n[network.friendship]\nnon_respondents = []\nwaves = ['friendship1.csv', 'friendship2.csv']\neffects = ['density', 'recip']\n"
    )
}

#[test]
fn goodness_of_fit_agrees_with_rsiena() {
    let study = Study::new();
    let (ours, theirs) =
        (study.json(&format!("saom gof {AT} --by-period --out out"), 0), rsiena(&study));
    for (ours, theirs) in pairs(&ours["tests"], &theirs["gof"]) {
        assert_eq!(ours["statistic"], theirs["statistic"]);
        // A mean and covariance from 2,000 runs give a squared distance d this variance. Four
        // errors of the difference move a p-value by up to 0.15.
        let (d, their_d) = (number(&ours["distance"]), number(&theirs["distance"]));
        let variance = (4.0 * their_d + 2.0 * their_d * their_d) / 2000.0;
        assert!((d - their_d).abs() < 4.0 * (2.0 * variance).sqrt(), "{d} for {their_d}");
        assert!((number(&ours["p"]) - number(&theirs["p"])).abs() < 0.15);
        let observed =
            ours["categories"].as_array().unwrap().iter().map(|count| number(&count["observed"]));
        assert!(
            observed.eq(theirs["observed"].as_array().unwrap().iter().map(number)),
            "{}",
            ours["statistic"]
        );
    }
    assert_eq!(study.read("out/gof.html").matches("<svg").count(), 4 * 5);
}

#[test]
fn tests_agree_with_rsiena() {
    let study = Study::new();
    let mut command =
        study.command(&format!("saom test {AT} --json --add cycle3 --add simX(delinquency)"));
    // The default runs leave an error of 0.12 in the one-step estimate of `avSim`, which is half
    // of its tolerance.
    command.args(["--runs", "100000"]);
    command.args([
        "--add",
        "delinquency: avSim(friendship)",
        "--wald",
        "transTrip; sameX(sex)",
        "--wald",
        "recip - 2 * sameX(sex)",
    ]);
    let (ours, theirs): (Value, _) =
        (serde_json::from_slice(&command.output().unwrap().stdout).unwrap(), rsiena(&study));
    for (ours, theirs) in pairs(&ours["wald_tests"], &theirs["wald"]) {
        assert!((number(&ours["chi_squared"]) / number(theirs) - 1.0).abs() < 1e-5);
    }
    for (ours, theirs) in pairs(&ours["importance"], &theirs["importance"]) {
        assert!(
            pairs(&ours["shares"], theirs).all(|(a, b)| (number(a) - number(b)).abs() < 1e-5),
            "{ours}"
        );
    }

    // Simulated derivatives leave an error of about 3% in each root, and a little more besides.
    let agree = |z: f64, their_z: f64| {
        assert!((z - their_z).abs() < 0.1 + 0.12 * their_z.abs(), "{z} for {their_z}")
    };
    let root = |test: &Value| number(&test["chi_squared"]).sqrt();
    pairs(&ours["score_tests"], &theirs["score_z"])
        .for_each(|(ours, theirs)| agree(number(&ours["z"]), number(theirs)));
    agree(root(&ours["joint_score_test"]), number(&theirs["score_joint"]).sqrt());
    agree(root(&ours["time_test"]), number(&theirs["time_joint"]).sqrt());
    assert_eq!(ours["time_test"]["df"], 6 * 2);
    pairs(&ours["time_test"]["effects"], &theirs["time_effects"])
        .for_each(|(ours, theirs)| agree(root(ours), number(theirs).sqrt()));
    pairs(&ours["time_test"]["periods"], &theirs["time_periods"])
        .for_each(|(ours, theirs)| agree(root(ours), number(theirs).sqrt()));
    for (ours, theirs) in pairs(&ours["one_step"], &theirs["one_step"]) {
        let (ours, theirs) = (number(&ours["estimate"]), number(theirs));
        assert!((ours - theirs).abs() < 0.05 + 0.15 * theirs.abs(), "{ours} for {theirs}");
    }
}

#[test]
fn a_fit_is_tested_only_on_its_own_model_and_data() {
    let study = Study::new();
    study.write("m.toml", &quick_model("")).run("saom fit m.toml --out .", 0);
    let (gof, test) =
        ("saom gof m.toml --at fit.json --runs 100", "saom test m.toml --at fit.json --runs 300");
    for command in [gof, test] {
        assert_eq!(
            study.json(&format!("{command} --threads 1"), 0),
            study.json(&format!("{command} --threads 3"), 0)
        );
    }
    assert_refused(&study, &format!("{test} --add recip"), &["in the model already"]);
    assert_refused(&study, &format!("{test} --add cycle33"), &["--add", "`cycle3`"]);
    assert_refused(&study, &format!("{test} --wald recpi"), &["no parameter `recpi`"]);
    assert_refused(&study, "saom gof m.toml --at fit.json --runs 5", &["5 runs"]);

    // Another order of actors, and one more covariate, leave the data as they were.
    let actors = study.read("actors.csv");
    let lines: Vec<_> = actors
        .lines()
        .take(1)
        .chain(actors.lines().skip(1).collect::<Vec<_>>().into_iter().rev())
        .collect();
    study
        .write("actors.csv", &lines.join("\n"))
        .write("m.toml", &(quick_model("") + "[covariate.sex]\ncolumns = ['sex']"));
    assert_eq!(study.json(&format!("{test} --add sameX(sex)"), 0)["score_tests"][0]["df"], 1);

    for (old, new, expected) in [
        ("friendship2", "friendship3", "other data: `friendship`"),
        ("'recip']", "'recip']\nmax_degree = 29", "another model"),
        (", 'recip'", "", "differs in `friendship: recip`"),
        ("'recip'", "'recip', 'cycle3 = -0.5'", "differs in `friendship: cycle3`"),
        ("'recip'", "'recip = 1'", "differs in `friendship: recip`"),
    ] {
        study.write("m.toml", &quick_model("").replace(old, new));
        [gof, test]
            .iter()
            .for_each(|command| assert_refused(&study, command, &["fit.json", expected]));
    }
    study.write("m.toml", &(quick_model("") + "[estimation]\nmethod = 'unconditional'"));
    assert_eq!(study.json(gof, 0)["conditional"], true, "as the fit was");
    let fit = study.read("fit.json");
    study.write("fit.json", &fit.replace("\"fixed\": false", "\"fixed\": true"));
    assert_refused(&study, test, &["another model"]);
    study.write("fit.json", &fit);
    study.write("m.toml", &quick_model("")).edit(
        "fit.json",
        "\"converged\": true",
        "\"converged\": false",
    );
    assert_refused(&study, gof, &["did not converge"]);
}

#[test]
fn a_group_that_fails_is_listed_and_the_rest_are_pooled() {
    let study = Study::new();
    for (group, waves) in [("a", [1, 2]), ("b", [2, 3]), ("<still>", [3, 3]), ("d", [3, 4])] {
        std::fs::create_dir(study.0.path().join(group)).unwrap();
        study.write(&format!("{group}/actors.csv"), &study.read("actors.csv"));
        for (new, old) in (1..).zip(waves) {
            study.write(
                &format!("{group}/friendship{new}.csv"),
                &study.read(&format!("friendship{old}.csv")),
            );
        }
    }
    study.write("m.toml", &quick_model("groups = ['a', 'b', '<still>', 'd']"));
    let meta = study.json("saom meta m.toml --out out --threads 1", 0);
    let urban = "\n[covariate.urban]\nby_group = [0, 0, 1, 1]\n";
    study.write("urban.toml", &(study.read("m.toml") + urban));
    assert_eq!(meta, study.json("saom meta urban.toml --threads 3", 0));
    assert!(meta["groups"][2]["failure"].as_str().unwrap().contains("no change"));
    let own =
        [0, 1, 3].map(|group| number(&meta["groups"][group]["fit"]["parameters"][2]["estimate"]));
    let pooled = &meta["parameters"][2];
    assert!(
        pooled["groups"] == 3
            && own.iter().any(|&x| x < number(&pooled["estimate"]))
            && own.iter().any(|&x| x > number(&pooled["estimate"]))
    );
    let html = study.read("out/meta.html");
    assert!(html.matches("<svg").count() == 3 && html.contains("&lt;still&gt;"));

    std::fs::remove_file(study.0.path().join("a/friendship2.csv")).unwrap();
    let rest = study.json("saom meta m.toml", 0);
    assert!(rest["groups"][0]["failure"].as_str().unwrap().contains("friendship2.csv"));
    assert!(rest["parameters"][2]["groups"] == 2 && rest["groups"][3] == meta["groups"][3]);
    study.write("none.toml", &study.read("m.toml").replace("friendship1", "absent"));
    assert_refused(&study, "saom meta none.toml", &["absent.csv"]);

    assert_refused(
        study.edit("m.toml", "recip", "recpi"),
        "saom meta m.toml",
        &["m.toml:6", "recpi"],
    );
    assert_refused(&study, "saom meta small.toml", &["two or more `groups`"]);
}

#[test]
fn power_tells_a_strong_effect_from_none() {
    let study = Study::new();
    let value = |function, effect, estimate: f64| serde_json::json!({"variable": "friendship", "function": function, "effect": effect, "estimate": estimate});
    let values = [
        value("rate", "period 1", 4.0),
        value("evaluation", "density", -1.6),
        value("evaluation", "recip", 1.8),
        value("evaluation", "egoX(sex)", 0.0),
    ];
    study.write("at.json", &serde_json::json!({ "parameters": values }).to_string());
    study.write(
        "m.toml",
        &(quick_model("").replace("'recip'", "'recip', 'egoX(sex)'")
            + "[covariate.sex]\ncolumns = ['sex']"),
    );
    let found = &study.json("saom power m.toml --at at.json --panels 24", 0)["parameters"];
    assert!(
        number(&found[2]["power"]) > 0.75
            && number(&found[3]["power"]) < 0.25
            && found[0]["power"].is_null()
    );
    for parameter in found.as_array().unwrap() {
        assert!(number(&parameter["coverage"]) > 0.75, "{parameter}");
        assert!(
            number(&parameter["bias"]).abs() < 4.0 * number(&parameter["bias_se"]),
            "{parameter}"
        );
    }
}

#[test]
fn a_kept_fit_is_reused_only_whole_and_for_the_same_study() {
    let study = Study::new();
    study.write("m.toml", &quick_model("")).run("saom fit m.toml --out .", 0);
    let power = |more: &str| {
        let command = format!("saom power m.toml --at fit.json --json --keep kept {more}");
        let output = study.run(&command, 0);
        (output.stdout, String::from_utf8(output.stderr).unwrap())
    };
    let fresh = study.run("saom power m.toml --at fit.json --json --panels 3", 0).stdout;
    assert!(!study.0.path().join("tieflow-unfinished").exists());
    assert_eq!(power("--panels 2").1, "");
    let (resumed, note) = power("--panels 3");
    assert!(resumed == fresh && note.contains("2 of 3 fits"), "{note}");

    let kept = study.0.path().join("kept").read_dir().unwrap();
    let files: Vec<_> = kept.map(|file| file.unwrap().path()).collect();
    let mut bytes = std::fs::read(&files[0]).unwrap();
    std::fs::write(&files[1], &bytes).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(&files[0], bytes).unwrap();
    let (mended, note) = power("--panels 3");
    assert!(mended == fresh && note.contains("1 of 3 fits"), "{note}");

    assert_eq!(power("--panels 2 --seed 2").1, "");
    let mut fit: serde_json::Value = serde_json::from_str(&study.read("fit.json")).unwrap();
    fit["parameters"][2]["estimate"] = 1.5.into();
    for (file, text) in [
        ("fit.json", fit.to_string()),
        ("friendship1.csv", study.read("friendship3.csv")),
        ("m.toml", quick_model("") + "max_degree = 29"),
        ("m.toml", quick_model("") + "[estimation]\nmethod = 'unconditional'"),
    ] {
        study.write(file, &text);
        assert_eq!(power("--panels 2").1, "", "{file}");
    }
}
