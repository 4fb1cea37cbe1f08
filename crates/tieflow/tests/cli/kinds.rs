//! Continuous behaviours, generalised moments and settings, from a model file.

use super::{Study, assert_refused};

/// The class, with a continuous `grade` that has one missing value.
fn graded() -> Study {
    let study = Study::new();
    let row = |(k, line): (usize, &str)| {
        let grade = |m: usize| 6.0 + (k as f64).sin() + 0.6 * ((k * (m + 2)) as f64).cos();
        match k {
            0 => format!("{line},grade1,grade2,grade3,grade4\n"),
            3 => format!("{line},{:.2},NA,{:.2},{:.2}\n", grade(0), grade(2), grade(3)),
            _ => {
                format!("{line},{:.2},{:.2},{:.2},{:.2}\n", grade(0), grade(1), grade(2), grade(3))
            }
        }
    };
    study.write(
        "actors.csv",
        &study.read("actors.csv").lines().enumerate().map(row).collect::<String>(),
    );
    let grade = "[behavior.grade]\ncolumns = ['grade1', 'grade2', 'grade3', 'grade4']\ncontinuous = true\n\
                 effects = ['feedback(grade)', 'intercept', 'avAlt(friendship)']";
    study.write("model.toml", &format!("{}\n{grade}", study.read("model.toml")));
    let values = [("rate", "period 1"), ("rate", "period 2"), ("rate", "period 3")].into_iter();
    let effects = ["feedback(grade)", "intercept", "avAlt(friendship)"].map(|e| ("evaluation", e));
    let mut truth: serde_json::Value = serde_json::from_str(&study.read("truth.json")).unwrap();
    for ((function, effect), estimate) in values.chain(effects).zip([0.5, 0.5, 0.5, -0.5, 3.0, 0.2])
    {
        let value = serde_json::json!({"variable": "grade", "function": function, "effect": effect, "estimate": estimate});
        truth["parameters"].as_array_mut().unwrap().push(value);
    }
    study.write("truth.json", &truth.to_string());
    study
}

#[test]
fn a_continuous_behaviour_is_described_and_survives_a_store() {
    let study = graded();
    let grade = &study.json("saom describe model.toml", 0)["continuous"][0];
    assert!(grade["waves"][1]["missing"] == 1 && grade["waves"][0]["sd"].as_f64() > Some(0.5));
    study.run("convert model.toml panel.h5", 0);
    study.run("convert panel.h5 text/again.toml", 0);
    let simulate =
        |model: &str| study.json(&format!("saom simulate {model} --at truth.json --runs 5"), 0);
    assert_eq!(simulate("panel.h5"), simulate("model.toml"));
    assert_eq!(simulate("text/again.toml"), simulate("model.toml"));
}

#[test]
fn fractional_scores_need_the_key() {
    let study = graded();
    study.edit("model.toml", "continuous = true", "");
    assert_refused(&study, "saom describe model.toml", &["fractional", "`continuous = true`"]);
}

#[test]
fn further_statistics_are_fitted_and_named() {
    let study = Study::new();
    let network = "[network.friendship]\nwaves = ['friendship1.csv', 'friendship2.csv']\nnon_respondents = []\n\
                   effects = ['density', 'recip']\ngmm = ['newrecip']";
    study.write("model.toml", &format!("actors = 'actors.csv'\n{network}"));
    let report = String::from_utf8(study.run("saom fit model.toml --out fit", 0).stdout).unwrap();
    assert!(report.contains("generalised") && report.contains("newrecip"), "{report}");
    let fit: serde_json::Value = serde_json::from_str(&study.read("fit/fit.json")).unwrap();
    assert!(
        fit["parameters"][3]["function"] == "gmm"
            && fit["model"]["network"]["friendship"]["gmm"][0] == "newrecip"
    );
}

#[test]
fn a_settings_model_survives_a_store() {
    let study = Study::new();
    let rates = (1..=3).map(|m| format!("'universal period {m} = 0.5',")).collect::<String>();
    study.edit(
        "model.toml",
        "non_respondents",
        &format!("settings = true\nrate = [{rates}]\nnon_respondents"),
    );
    study.run("convert model.toml panel.h5", 0);
    let simulate =
        |model: &str| study.json(&format!("saom simulate {model} --at truth.json --runs 5"), 0);
    assert_eq!(simulate("panel.h5"), simulate("model.toml"));
    assert_eq!(simulate("panel.h5")["parameters"][3]["effect"], "universal period 1");
}

#[test]
fn a_continuous_behaviour_has_drifts_and_scenarios() {
    let study = graded();
    study.edit("model.toml", "'avAlt(friendship)'", "'avAlt(friendship) = 0'");
    study.write(
        "truth.json",
        &study
            .read("truth.json")
            .replace(r#"(friendship)","estimate":0.2"#, r#"(friendship)","estimate":0"#),
    );
    let found = study.json("saom choices model.toml --at truth.json --variable grade --actor 1", 0);
    let [value, drift, diffusion] =
        ["value", "drift", "diffusion"].map(|key| found["drifts"][0][key].as_f64().unwrap());
    assert!((drift - 0.5 * (3.0 - 0.5 * value)).abs() < 1e-12 && diffusion == 0.5_f64.sqrt());
    // Of what is added to every value, the feedback leaves `exp(-0.5 * 0.5)` in each run.
    let found = study.json("saom what-if model.toml --at truth.json --set grade+=1 --runs 100", 0);
    let own = found["outcomes"].as_array().unwrap().iter().find(|own| own["variable"] == "grade");
    let difference = own.unwrap()["difference"]["estimate"].as_f64().unwrap();
    assert!((difference - (-0.25_f64).exp()).abs() < 1e-9, "{difference}");
}
