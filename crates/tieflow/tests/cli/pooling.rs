//! `tieflow saom fit --imputations`, `pool`, `meta` of saved fits, and `power` from one wave.

use serde_json::{Value, json};

use crate::{Study, assert_refused};

const MODEL: &str = "actors = 'actors.csv'\n[network.friendship]\nnon_respondents = []\nwaves = ['friendship1.csv', 'friendship2.csv']\neffects = ['density', 'recip']\n";

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-4, "{found} for {expected}");
}

/// Fits `1.json` to `3.json` of a `recip` with these estimates, and of a `density`.
fn saved(estimates: [f64; 3], se: f64) -> Study {
    let study = Study::new();
    for (k, estimate) in (1..).zip(estimates) {
        let parameter = |effect, estimate: f64| json!({"variable": "x", "function": "evaluation", "effect": effect, "estimate": estimate, "se": se});
        let fit = json!({
            "converged": true,
            "parameters": [parameter("recip", estimate), parameter("density", -estimate)],
            "covariance": [[se * se, 1.0], [1.0, se * se]],
            "data_digest": {"x": k.to_string()},
        });
        study.write(&format!("{k}.json"), &fit.to_string());
    }
    study
}

#[test]
fn saved_fits_of_imputations_are_pooled_by_rubins_rules() {
    // W is 4 and B is 3.
    let study = saved([1.0, 4.0, 4.0], 2.0);
    let fit = study.json("saom pool 1.json 2.json 3.json --out out", 0);
    let expected =
        [("estimate", 3.0), ("se", 8_f64.sqrt()), ("missing_information", 0.5), ("df", 8.0)];
    expected.iter().for_each(|&(key, value)| assert_near(&fit["parameters"][0][key], value));
    assert_near(&fit["covariance"][0][1], 1.0 - 4.0);
    assert!(fit["imputations"] == 3 && study.read("out/fit.html").contains("missing information"));

    assert_refused(&study, "saom pool 1.json", &["two or more"]);
    assert_refused(&study, "saom pool 1.json 2.json 1.json", &["are one fit"]);
    assert_refused(&study, "saom pool 1.json out/fit.json", &["already pooled"]);
    for (name, estimator) in [("2.json", "moments"), ("3.json", "likelihood")] {
        study.edit(name, r#""converged""#, &format!(r#""estimator":"{estimator}","converged""#));
    }
    assert_refused(&study, "saom pool 2.json 3.json", &["different methods"]);
    study.edit("3.json", "density", "inPop").edit("2.json", "true", "false");
    assert_refused(&study, "saom pool 1.json 3.json", &["3.json", "`x: inPop`"]);
    assert_refused(&study, "saom pool 1.json 2.json", &["2.json", "did not converge"]);
    assert_refused(&study, "saom pool 1.json truth.json", &["truth.json", "`se`"]);
}

#[test]
fn saved_fits_of_separate_studies_make_a_meta_analysis() {
    // The variance of the three is 7, of which 1 is sampling error.
    let study = saved([1.0, 2.0, 6.0], 1.0);
    let meta = study.json("saom meta 1.json 2.json 3.json --name a --name b --name c", 0);
    let expected = [("estimate", 3.0), ("tau", 6_f64.sqrt()), ("q", 14.0), ("common_p", 0.0)];
    expected.iter().for_each(|&(key, value)| assert_near(&meta["parameters"][0][key], value));
    assert!(meta["corrected"] == false && meta["groups"][2]["group"] == "c");

    study.edit("2.json", "true", "false").edit("3.json", "density", "inPop");
    let meta = study.json("saom meta 1.json 2.json 3.json", 0);
    assert!(
        meta["groups"][1]["pooled"] == false && meta["parameters"].as_array().unwrap().len() == 1
    );
    assert!(meta["notes"][0].as_str().unwrap().contains("`x: inPop`"));
    study.run("saom meta 1.json 2.json", 3);
    assert_refused(&study, "saom meta 1.json 3.json 1.json", &["same data"]);
    assert_refused(&study, "saom meta 1.json", &["two or more"]);
    for (file, rule) in [("1.json", ""), ("3.json", r#""tie_rule": "forcing""#)] {
        study.edit(file, "{", &format!(r#"{{"model": {{"network": {{"x": {{{rule}}}}}}},"#));
    }
    assert_refused(&study, "saom meta 1.json 3.json", &["`x`", "tie_rule"]);
}

#[test]
fn a_fit_of_imputations_is_the_same_on_any_threads_and_can_be_tested() {
    let study = Study::new();
    let ties = study.read("friendship2.csv");
    let actors = study.read("actors.csv");
    let absent: Vec<_> =
        actors.lines().skip(1).take(4).filter_map(|row| row.split(',').next()).collect();
    let answered = ties.lines().filter(|row| !absent.contains(&row.split(',').next().unwrap()));
    study.write("friendship2.csv", &answered.collect::<Vec<_>>().join("\n"));
    study.write("m.toml", &MODEL.replace("= []", &format!("= [[], {absent:?}]")));
    let fit = study.json("saom fit m.toml --imputations 3 --threads 1 --out out", 0);
    assert_eq!(fit, study.json("saom fit m.toml --imputations 3 --threads 3", 0));
    assert!(fit["parameters"][2]["missing_information"].as_f64() > Some(0.0));
    study.run("saom test m.toml --at out/fit.json --wald recip --runs 100", 0);
    assert_refused(&study, "saom fit m.toml --imputations 1", &["--imputations", "2 to 1000"]);

    let has_note = || study.json("saom fit m.toml", 0)["notes"].to_string().contains("first wave");
    assert!(!has_note());
    let model = MODEL.replace("= []", &format!("= [{absent:?}, []]"));
    study.write("m.toml", &model.replace("1.csv', 'friendship2", "2.csv', 'friendship3"));
    assert!(has_note());
}

#[test]
fn a_study_is_planned_from_one_wave() {
    let study = Study::new();
    study.write("m.toml", &MODEL.replace(", 'friendship2.csv'", ""));
    let value = |function, effect, estimate: f64| json!({"variable": "friendship", "function": function, "effect": effect, "estimate": estimate});
    let values = [
        value("rate", "period 1", 4.0),
        value("rate", "period 2", 2.0),
        value("evaluation", "density", -1.6),
        value("evaluation", "recip", 1.8),
    ];
    study.write("at.json", &json!({ "parameters": values }).to_string());
    let found = study.json("saom power m.toml --at at.json --panels 12 --out out", 0);
    assert!(found["parameters"][3]["power"].as_f64() > Some(0.9) && found["converged"] == 12);
    for own in found["parameters"].as_array().unwrap() {
        assert!(
            own["bias"].as_f64().unwrap().abs() < 4.0 * own["bias_se"].as_f64().unwrap(),
            "{own}"
        );
    }
    assert!(study.read("out/power.html").contains("<svg"));
    study.edit("m.toml", "'density', ", "");
    assert_refused(&study, "saom power m.toml --at at.json", &["`friendship`", "allow_only"]);
}
