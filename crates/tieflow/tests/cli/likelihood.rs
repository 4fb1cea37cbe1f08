//! Maximum likelihood from waves and from timed changes, and simulating both.

use serde_json::Value;

use crate::{Study, assert_refused};

const SIMULATE: &str = "saom simulate model.toml --at truth.json --runs 2 --waves new.toml";

/// Four actors, of whom only the first wave is given, with dated changes.
fn diary() -> Study {
    let study = Study::new();
    study.write("people.csv", "id,mood\nann,1\nbo,2\ncy,2\ndi,1\n");
    study.write("first.csv", "source,target\nann,bo\nbo,cy\n");
    study.write(
        "diary.csv",
        "time,variable,actor,alter,value\n2020-01-03,likes,ann,cy,1\n2020-01-05,mood,bo,,3\n\
         2020-01-09,likes,ann,cy,0\n2020-01-12,mood,bo,,2\n2020-01-20,likes,di,ann,1\n",
    );
    study.write(
        "diary.toml",
        "actors = 'people.csv'\n[network.likes]\nwaves = ['first.csv']\n\
         [behavior.mood]\ncolumns = ['mood']\n\
         [changes]\nfile = 'diary.csv'\ntimes = [2020-01-01, 2020-02-01]\n",
    );
    study
}

#[test]
fn simulated_changes_give_back_their_parameters() {
    let study = Study::new();
    study.run(&format!("{SIMULATE} --changes"), 0);
    let fit = study.json("saom fit new.toml --out result", 0);
    assert_eq!(fit["estimator"], "continuous");
    assert!(study.read("result/fit.html").contains("Maximum likelihood in continuous time"));

    let truth: Value = serde_json::from_str(&study.read("truth.json")).unwrap();
    let number = |value: &Value| value.as_f64().unwrap();
    for (ours, truth) in
        fit["parameters"].as_array().unwrap().iter().zip(truth["parameters"].as_array().unwrap())
    {
        assert_eq!(ours["effect"], truth["effect"]);
        let error = number(&ours["estimate"]) - number(&truth["estimate"]);
        assert!(error.abs() < 3.5 * number(&ours["se"]), "{ours}");
    }
}

#[test]
fn simulated_waves_are_a_study_and_replace_no_file() {
    let study = Study::new();
    study.run(SIMULATE, 0);
    study.run("saom describe new.toml", 0);
    assert_refused(&study, SIMULATE, &["new.toml", "exists"]);
    assert_refused(&study, &SIMULATE.replace("new.", "model."), &["model.toml", "an input"]);
}

#[test]
fn changes_that_the_waves_do_not_show_still_count() {
    // With no effects, an actor of four keeps its ties at a quarter of its opportunities.
    let fit = diary().json("saom fit diary.toml", 0);
    let rate = &fit["parameters"][0];
    assert!((rate["estimate"].as_f64().unwrap() - 3.0 / (4.0 * 0.75)).abs() < 0.03, "{rate}");
    assert!((rate["se"].as_f64().unwrap() - 3_f64.sqrt().recip()).abs() < 0.03, "{rate}");
    assert_eq!(fit["constraints"], Value::Array(Vec::new()));
}

#[test]
fn a_study_may_start_after_its_log() {
    let study = diary();
    study.edit("diary.toml", "2020-01-01", "2020-01-04");
    assert_refused(&study, "saom fit diary.toml", &["diary.csv:2", "the first wave does not show"]);
    study.edit("first.csv", "bo,cy", "bo,cy\nann,cy");
    let fit = study.json("saom fit diary.toml", 0);
    let rate = &fit["parameters"][0];
    assert!((rate["estimate"].as_f64().unwrap() - 2.0 / (4.0 * 0.75)).abs() < 0.03, "{rate}");
    assert!(fit["notes"].to_string().contains("1 left out"));
}

#[test]
fn one_who_returns_has_the_ties_that_the_model_gives_back() {
    let study = diary();
    study.write(
        "people.csv",
        "id,mood,came,left,back,end\nann,1,,,,\nbo,2,,,,\ncy,2,1,1.3,1.4,2\ndi,1,,,,\n",
    );
    let composition =
        "[composition]\njoins = ['came', 'back']\nleaves = ['left', 'end']\n[changes]";
    study.edit("diary.toml", "[changes]", composition);
    // The tie from ann ended as cy left, and that from bo came back.
    study.edit("diary.csv", "2020-01-09,likes,ann,cy,0", "2020-01-19,likes,ann,cy,1");
    assert_eq!(study.json("saom fit diary.toml", 0)["converged"], true);
    study.edit("diary.csv", "2020-01-19,likes,ann", "2020-01-19,likes,bo");
    assert_refused(&study, "saom fit diary.toml", &["changes nothing"]);
}

#[test]
fn a_joiner_has_no_opportunities_until_it_joins() {
    let study = diary();
    study.write("people.csv", "id,mood,came\nann,1,\nbo,2,\ncy,2,\ndi,1,1.5\n");
    study.edit("diary.toml", "[changes]", "[composition]\njoins = ['came']\n[changes]");
    let rate = &study.json("saom fit diary.toml", 0)["parameters"][0];
    // Three actors change at two thirds of their opportunities, and then four at three quarters.
    let exposure = (3.0 * 2.0 / 3.0 + 4.0 * 0.75) / 2.0;
    assert!((rate["estimate"].as_f64().unwrap() - 3.0 / exposure).abs() < 0.03, "{rate}");
    study.edit("people.csv", "1.5", "1.9");
    assert_refused(&study, "saom fit diary.toml", &["absent"]);
}

#[test]
fn the_likelihood_has_one_result_for_any_number_of_threads() {
    let study = diary();
    study.write("second.csv", "source,target\nann,bo\ncy,bo\n");
    study.write(
        "waves.toml",
        "actors = 'people.csv'\n[network.likes]\nwaves = ['first.csv', 'second.csv']\n\
         [estimation]\nmethod = 'likelihood'\n",
    );
    let fit = study.json("saom fit waves.toml --threads 1", 0);
    assert_eq!(fit["estimator"], "likelihood");
    assert_eq!(fit, study.json("saom fit waves.toml --threads 3", 0));

    study.edit("waves.toml", "[estimation]", "double_step = 0.5\n[estimation]");
    assert_refused(&study, "saom fit waves.toml", &["not cover a `double_step`"]);
    study.edit("waves.toml", "double_step = 0.5", "");
    study.edit("waves.toml", "'likelihood'", "'continuous'");
    assert_refused(&study, "saom fit waves.toml", &["[changes]"]);
}

#[test]
fn impossible_changes_are_refused_by_line() {
    for (old, new, expected) in [
        ("ann,cy,0", "ann,cy,1", ["diary.csv:4", "changes nothing"]),
        ("bo,,3", "bo,,4", ["diary.csv:3", "one at a time"]),
        ("di,ann,1", "di,di,1", ["diary.csv:6", "to itself"]),
        ("di,ann,1", "di,anne,1", ["diary.csv:6", "unknown id `anne`"]),
        ("di,ann,1", "di,ann,2", ["diary.csv:6", "1 or 0"]),
        ("05,mood", "05,moody", ["diary.csv:3", "`moody`"]),
        ("2020-01-20", "2020-02-20", ["diary.csv:6", "`times`"]),
        ("actor,", "who,", ["diary.csv:1", "header"]),
    ] {
        assert_refused(diary().edit("diary.csv", old, new), "saom fit diary.toml", &expected);
    }
    let study = diary();
    assert_refused(&study, "convert diary.toml diary.h5", &["timed changes"]);
    study.edit("diary.toml", "'first.csv'", "'first.csv', 'first.csv'");
    assert_refused(&study, "saom fit diary.toml", &["`likes` of `di` is not at wave 2"]);
}
