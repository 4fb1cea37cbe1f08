//! `tieflow saom gof`: its statistics, their options, a table of values, and the ranking.

use serde_json::Value;

use crate::{Study, assert_refused};

const GOF: &str = "saom gof small.toml --at small.expected.json --runs 200";

fn each<'a>(list: &'a Value, key: &'a str) -> impl Iterator<Item = &'a Value> {
    list.as_array().unwrap().iter().map(move |item| &item[key])
}

#[test]
fn levels_and_cumulation_hold_unless_a_statistic_has_its_own() {
    let asked = "--statistic outdegree --statistic indegree(levels=2:3,cumulative=true)";
    let found = Study::new().json(&format!("{GOF} {asked} --levels 1:3,5 --cumulative 0"), 0);
    let labels = |test: usize| each(&found["tests"][test]["categories"], "label");
    assert!(labels(0).eq(&["1", "2", "3", "5"]) && labels(1).eq(&["≤ 2", "≤ 3"]), "{found}");
}

#[test]
fn all_statistics_and_the_ranking_are_the_same_on_any_threads() {
    let study = Study::new();
    let command = format!("{GOF} --statistic all --statistic standard --mend always --threads");
    let found = study.json(&format!("{command} 1 --out out"), 0);
    assert_eq!(found, study.json(&format!("{command} 3"), 0));
    assert_eq!(each(&found["tests"], "name").count(), 10);
    assert_eq!(study.read("out/gof.html").matches("<svg").count(), 11);
    let effects: Vec<_> = each(&found["candidates"], "effect").filter_map(Value::as_str).collect();
    // The model has `sameX(sex)`, which for two categories is `simX(sex)`.
    assert!(
        effects.contains(&"avSim(friendship)") && !effects.contains(&"simX(sex)"),
        "{effects:?}"
    );
}

#[test]
fn the_ranking_has_rsienas_score_tests() {
    let study = Study::new();
    let at = "saom gof small.toml --at small.expected.json --runs 8000 --statistic cycle3";
    let named = "cycle3 --candidate simX(delinquency) --candidate delinquency:avSim(friendship)";
    let found = study.json(&format!("{at} --candidate {named}"), 0);
    let theirs: Value = serde_json::from_str(&study.read("small.expected.json")).unwrap();
    for (k, effect) in ["cycle3", "simX(delinquency)", "avSim(friendship)"].into_iter().enumerate()
    {
        let own =
            found["candidates"].as_array().unwrap().iter().find(|own| own["effect"] == effect);
        let [z, their_z] = [&own.unwrap()["z"], &theirs["score_z"][k]].map(|z| z.as_f64().unwrap());
        // The bound of `tests_agree_with_rsiena`.
        assert!((z - their_z).abs() < 0.1 + 0.12 * their_z.abs(), "{effect}: {z} for {their_z}");
        // Fitting an effect reproduces its own statistic.
        let predicted = own.unwrap()["predicted"][0]["distance"].as_f64().unwrap();
        assert!(k > 0 || predicted < 0.05, "{predicted}");
    }
}

#[test]
fn a_table_of_values_is_tested_on_its_own_runs() {
    let study = Study::new();
    let row =
        |run: usize, period| format!("{period},{run},{}\n", if run == 0 { 9 } else { run % 7 });
    let rows: String = (0..=100).rev().flat_map(|run| [1, 2, 3].map(|m| row(run, m))).collect();
    study.write("cliques.csv", &format!("period,run,largest\n{rows}"));
    let command = format!("{GOF} --values cliques.csv --by-period --mend never");
    let found = study.json(&command, 0);
    assert!(
        each(&found["tests"], "name").eq(&["cliques"])
            && each(&found["by_period"], "p").count() == 3
    );
    assert_eq!(found["tests"][0]["categories"][0]["observed"], 27.0);
    assert_eq!(found["tests"][0]["p"], 1.0 / 101.0);

    for (old, new, expected) in [
        ("2,0,9\n", "", "no row for period 2 of run 0"),
        ("2,0,9\n", "1,0,9\n", "a second row"),
        ("2,0,9\n", "2,0,NA\n", "`NA`"),
        ("2,0,9\n", "2,0.5,9\n", "`0.5`"),
        ("period,run", "period,draw", "`run`"),
    ] {
        study.write("cliques.csv", &format!("period,run,largest\n{rows}")).edit(
            "cliques.csv",
            old,
            new,
        );
        assert_refused(&study, &command, &["cliques.csv", expected]);
    }
}

#[test]
fn a_refusal_names_the_flag_and_the_cause() {
    let study = Study::new();
    for (flags, expected) in [
        ("--statistic outdegre", ["--statistic", "`outdegree`"]),
        ("--statistic delinquency:indegree", ["--statistic", "a directed or two-mode network"]),
        ("--statistic outdegree(friendship)", ["--statistic", "`friendship: outdegree`"]),
        ("--statistic ego_alter(sez)", ["--statistic", "`sex`"]),
        ("--statistic mixed_triad_census", ["--statistic", "another network"]),
        ("--statistic triad_census(levels=1)", ["--statistic", "no option `levels`"]),
        ("--statistic ego_alter(levels=1:30)", ["--statistic", "961 values"]),
        ("--statistic avSim(friendship)", ["--statistic", "applies to"]),
        ("--levels 8:0", ["--levels", "`8:0`"]),
        ("--levels 0:2000000000", ["--levels", "at most 500"]),
        ("--statistic triad_census --levels 0:8", ["--levels", "none of these"]),
        ("--candidate recip", ["--candidate", "already"]),
        ("--candidate cycle5", ["--candidate", "`cycle3`"]),
    ] {
        assert_refused(&study, &format!("{GOF} {flags}"), &expected);
    }
}
