//! Decompositions, choices, simulated networks and scenarios.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::{Study, assert_refused};

const AT: &str = "model.toml --at truth.json";

/// A model of the fixtures that have other kinds of variable, with RSiena's values.
fn kind(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/coevolution/kinds");
    format!("{0}.toml --at {0}.expected.json", folder.join(name).display())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn rows(study: &Study, file: &str) -> Vec<Vec<String>> {
    let text = study.read(file);
    assert!(text.starts_with("run,group,period,variable,actor,alter,value\n"));
    text.lines().skip(1).map(|line| line.split(',').map(Into::into).collect()).collect()
}

#[test]
fn each_answer_is_the_same_for_any_threads_and_has_a_figure() {
    let study = Study::new();
    let commands = [
        ("decomposition", "decompose --runs 200"),
        ("choices", "choices"),
        ("what-if", "what-if --set delinquency=1 --top 5 --runs 200"),
    ];
    let [shares, choices, scenario] = commands.map(|(stem, words)| {
        let found = study.json(&format!("saom {words} {AT} --threads 1 --out out"), 0);
        assert_eq!(found, study.json(&format!("saom {words} {AT} --threads 3"), 0));
        assert!(study.read(&format!("out/{stem}.html")).contains("<svg"), "{stem}");
        found
    });
    for (own, index) in items(&shares["decompositions"]).zip(["moran", "geary"]) {
        assert_eq!(
            [&own["network"], &own["behavior"], &own["index"]],
            ["friendship", "delinquency", index]
        );
        let parts = ["trend", "control", "selection", "influence", "indeterminate"];
        let sum: f64 = parts.iter().map(|part| own["shares"][part].as_f64().unwrap()).sum();
        assert!((sum - 1.0).abs() < 1e-12);
    }
    let steps = items(&choices["choices"]).find(|own| own["variable"] == "delinquency").unwrap();
    let steps =
        items(&steps["options"]).map(|own| json!([own["option"], own["changes"]["linear"]]));
    assert!(steps.eq([json!([-1, -1.0]), json!([1, 1.0]), json!([null, 0.0])]));
    assert!(items(&scenario["periods"]).all(|own| items(&own["actors"]).count() == 5));
    assert_eq!(scenario["outcomes"][0]["actors"], "others");
}

#[test]
fn every_kind_of_variable_has_choices_that_sum_to_one() {
    let study = Study::new();
    for name in ["confirmation", "pairwise_joint", "mixed", "groups", "composition", "functions"] {
        let found = study.json(&format!("saom choices {} --period 2", kind(name)), 0);
        assert!(
            items(&found["choices"]).count() > 10 && items(&found["marginal_effects"]).count() > 0
        );
        for own in items(&found["choices"]) {
            let sum: f64 =
                items(&own["options"]).map(|own| own["probability"].as_f64().unwrap()).sum();
            assert!(own["period"] == 2 && (sum - 1.0).abs() < 1e-12, "{name}");
        }
    }
}

#[test]
fn a_faulty_question_names_its_flag() {
    let study = Study::new();
    let cases = [
        ("decompose --network friends", ["--network", "friendship"]),
        ("decompose --selection density", ["--selection", "trend"]),
        ("choices --period 4", ["--period", "1 to 3"]),
        ("choices --actor nobody", ["--actor", "`nobody`"]),
        ("what-if", ["--set", "--parameter"]),
        ("what-if --set delinquency=9", ["--set", "outside the scores"]),
        ("what-if --set delinquency+=0.5", ["--set", "whole number"]),
        ("what-if --set recip=0", ["--set", "belongs under --parameter"]),
        ("what-if --parameter sex=1", ["--parameter", "belongs under --set"]),
        ("what-if --set age=1", ["--set", "not a behaviour or a covariate"]),
        ("simulate --networks ends.tsv", ["ends.tsv", "CSV"]),
        ("what-if --set primary=0 --top 2", ["--set", "only some"]),
        ("what-if --parameter recip=0 --top 2", ["--top", "--set"]),
        ("what-if --set sex=1 --among sex=3", ["no actor", "to change"]),
        ("what-if --set sex=1 --hold", ["--hold", "no behaviour"]),
        ("simulate --as-observed", ["--as-observed", "--networks"]),
        ("simulate --networks actors.csv", ["actors.csv", ""]),
    ];
    for (words, expected) in cases {
        assert_refused(&study, &format!("saom {words} {AT}"), &expected);
    }
    study.edit("model.toml", "\"simX(delinquency)\",", "").edit(
        "model.toml",
        ", \"avSim(friendship)\"",
        "",
    );
    study.run("saom fit model.toml --out fit", 0);
    assert_refused(&study, "saom decompose model.toml --at fit/fit.json", &["no effect joins"]);
}

#[test]
fn the_networks_are_those_of_the_statistics_for_any_threads() {
    let study = Study::new();
    let simulate = |more: &str| study.json(&format!("saom simulate {AT} --runs 300{more}"), 0);
    let statistics = simulate("");
    assert_eq!(simulate(" --networks one.csv --threads 1"), statistics);
    assert_eq!(simulate(" --networks three.csv --threads 3"), statistics);
    assert!(study.read("one.csv") == study.read("three.csv"));
    let rows = rows(&study, "one.csv");
    let ties = rows.iter().filter(|row| row[3] == "friendship" && row[6] == "1").count();
    let density = items(&statistics["parameters"]).find(|own| own["effect"] == "density").unwrap();
    assert!((ties as f64 / 300.0 - density["mean"].as_f64().unwrap()).abs() < 1e-9);
    assert_eq!(rows.len() - ties, 300 * 3 * (study.read("actors.csv").lines().count() - 1));
    assert!(rows[0][..3] == ["1", "1", "1"] && rows[rows.len() - 1][..3] == ["300", "1", "3"]);
}

#[test]
fn run_zero_is_the_data_and_missing_scores_are_in_no_run() {
    let study = Study::new();
    study.edit("actors.csv", "\n2,2,3,4,", "\n2,2,3,NA,");
    study.run(&format!("saom simulate {AT} --runs 2 --networks all.csv --as-observed"), 0);
    let rows = rows(&study, "all.csv");
    let observed = rows.iter().filter(|row| row[..4] == ["0", "1", "3", "friendship"]);
    let observed: BTreeSet<_> = observed.map(|row| row[4..6].join(",")).collect();
    assert_eq!(observed, study.read("friendship4.csv").lines().skip(1).map(Into::into).collect());
    let scores = rows.iter().filter(|row| row[3..5] == ["delinquency", "2"]);
    assert!(scores.map(|row| format!("{} {}", row[0], row[2])).eq(["0 3", "1 3", "2 3"]));
}

#[test]
fn groups_have_their_own_rows_and_their_own_waves() {
    let (study, at) = (Study::new(), kind("groups"));
    let words = format!("saom simulate {at} --runs 2 --networks ends.csv --waves new/panel.toml");
    let statistics = study.json(&words, 0);
    let places: BTreeSet<_> =
        rows(&study, "ends.csv").iter().map(|row| row[1..3].join(" ")).collect();
    assert!(places.iter().eq(["north 1", "north 2", "south 3", "south 4"]));

    let (old, values) = at.split_once(' ').unwrap();
    let again = study.json(&format!("saom simulate new/panel.toml {values} --runs 2"), 0);
    assert_eq!(items(&again["parameters"]).count(), items(&statistics["parameters"]).count());
    let [old, new] =
        [old, "new/panel.toml"].map(|own| study.json(&format!("saom describe {own}"), 0));
    for (old, new) in items(&old["groups"]).zip(items(&new["groups"])) {
        assert_eq!(new["group"], format!("panel-{}", old["group"].as_str().unwrap()));
        let [old, new] = [old, new].map(|own| &own["networks"][0]["waves"]);
        assert!(old[0] == new[0] && old != new);
    }
}
