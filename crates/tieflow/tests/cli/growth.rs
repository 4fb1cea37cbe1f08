//! `tieflow growth`.

use serde_json::Value;

use crate::{Study, assert_refused};

const SIMULATE: &str =
    "growth simulate --nodes 400 --days 300 --lambda 0.01 --alpha 0.8 --beta 0.002";

fn grown() -> Study {
    let study = Study::new();
    study.run(&format!("{SIMULATE} --output edges.csv"), 0);
    study
}

fn fit_of(rows: impl IntoIterator<Item = (usize, usize, usize)>) -> Value {
    let text: String = rows
        .into_iter()
        .map(|(source, target, time)| format!("{source},{target},{time}\n"))
        .collect();
    let study = Study::new();
    let fit = study
        .write("edges.csv", &format!("source,target,time\n{text}"))
        .json("growth fit edges.csv --time-unit seconds --out out", 0);
    assert!(!study.read("out/growth.html").contains("NaN"));
    fit
}

#[track_caller]
fn assert_not_estimable(part: &Value, reason: &str) {
    assert!(part["not_estimable"].as_str().is_some_and(|text| text.contains(reason)), "{part}");
}

#[test]
fn every_command_gives_one_result_for_a_seed() {
    let study = grown();
    for command in [
        "fit edges.csv",
        "simulate --like edges.csv",
        "simulate --like edges.csv --model paper",
        "forecast edges.csv --runs 8",
        "forecast edges.csv --runs 8 --model paper",
    ] {
        let run = |options: &str| study.json(&format!("growth {command} {options}"), 0);
        let result = run("--threads 1");
        assert_eq!(result, run("--threads 3"));
        let mut other = run("--seed 2");
        other["seed"] = 1.into();
        assert_ne!(result, other);
    }
}

#[test]
fn a_fit_reads_the_generators_file_and_draws_every_plot() {
    let study = grown();
    let fit = study.json("growth fit edges.csv --out out", 0);
    assert_eq!(fit["counts"]["nodes"], 400);
    assert_eq!(fit["counts"]["edges"], study.json(SIMULATE, 0)["edges"]);
    assert_eq!(fit["closing"]["ranking"]["by_held_out"].as_array().unwrap().len(), 25);
    assert_eq!(study.read("out/growth.html").matches("<svg").count(), 11);

    let comparison = &study.json("growth simulate --like edges.csv", 0)["comparison"];
    assert_eq!(comparison["preferential"]["edges"], fit["counts"]["edges"]);
    let clustering = |network: &str| comparison[network]["clustering"].as_f64().unwrap();
    assert!(clustering("model") > 2.0 * clustering("preferential"));
}

#[test]
fn a_forecast_names_its_model_and_reaches_past_the_last_row() {
    // Nobody leaves, so the paper's model has no estimate.
    let rows =
        (0..400).map(|k| format!("n{},m{k},{}\n", k % 20, 1_600_000_000 + k * 9000 + k * k % 8999));
    let study = Study::new();
    study.write("edges.csv", &format!("source,target,time\n{}", rows.collect::<String>()));
    assert_refused(&study, "growth forecast edges.csv --model paper", &["boundary of lambda"]);

    let command = "growth forecast edges.csv --horizon 10 --runs 5 --top 3";
    let forecast = study.json(&format!("{command} --out out"), 0);
    let edges = &forecast["measures"]["new_edges"];
    assert!(forecast["model"] == "adaptive" && edges["observed"].is_null());
    assert!((edges["model"]["mean"].as_f64().unwrap() - 96.0).abs() < 5.0, "{edges}");
    let ids = forecast["who"]["acts"]["nodes"].as_array().unwrap().iter().map(|node| &node["id"]);
    assert_eq!(ids.filter(|id| id.as_str().unwrap().starts_with('n')).count(), 3);
    let report = study.read("out/growth-forecast.html");
    assert!(report.contains("damped trend") && !report.contains("NaN"));

    let later = study.json(&format!("{command} --observed-until 2020-11-20"), 0);
    assert_eq!(later["cut"], 1_605_830_400.0);
    assert!(later["measures"]["new_edges"]["model"]["mean"].as_f64().unwrap() < 30.0);
}

#[test]
fn times_in_another_unit_are_converted_or_refused() {
    let study = Study::new();
    let rows = |scale: u64| {
        (2..60_u64)
            .map(move |k| format!("{} {k} {}\n", k % 7, (1_600_000_000 + k * k * 999) * scale))
    };
    study
        .write("s.txt", &rows(1).collect::<String>())
        .write("ms.txt", &rows(1000).collect::<String>());
    assert_refused(
        &study,
        "growth forecast ms.txt --time-unit milliseconds --cut 2030-01-01",
        &["after"],
    );
    assert_refused(&study, "growth fit ms.txt --time-unit seconds", &["ms.txt", "--time-unit"]);
    assert_eq!(
        study.json("growth fit ms.txt", 0)["joint"],
        study.json("growth fit s.txt", 0)["joint"]
    );
    assert_eq!(
        study.json("growth fit s.txt", 0),
        study.json("growth fit ms.txt --time-unit milliseconds", 0)
    );
}

#[test]
fn the_unit_and_the_extent_of_a_record_are_plain_or_refused() {
    let study = grown();
    let text = study.read("edges.csv");
    let retime = |name: &str, time: &dyn Fn(f64) -> f64| {
        let rows = text.lines().skip(1).filter_map(|line| line.rsplit_once(','));
        let rows = rows
            .map(|(pair, seconds)| format!("{pair},{}\n", time(seconds.parse().unwrap()).floor()));
        study.write("other.csv", &format!("source,target,{name}\n{}", rows.collect::<String>()));
    };
    let fit =
        |options: &str| study.json(&format!("growth fit other.csv --no-locality{options}"), 0);
    let days = |fit: Value| fit["counts"]["span_days"].as_f64().unwrap().round();
    for (unit, seconds) in [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("ms", 1e-3)]
    {
        retime("time", &|time| time / seconds);
        assert_refused(&study, "growth fit other.csv", &["--time-unit"]);
        let given = fit(&format!(" --time-unit {unit}"));
        retime(&format!("time_{unit}"), &|time| time / seconds);
        assert_eq!(fit(""), given);
        assert!((299.0..=300.0).contains(&days(given)));
    }

    retime("time", &|time| if time < 2e6 { 0.0 } else { 1.6e9 + time });
    assert_refused(&study, "growth fit other.csv", &["1970-01-01", "--from"]);
    assert!((270.0..=277.0).contains(&days(fit(" --from 2020-01-01"))));
    retime("time", &|time| 1.6e9 + time + if time > 2e7 { 1e7 } else { 0.0 });
    assert_refused(&study, "growth forecast other.csv", &["no events between", "--keep-silence"]);
    assert!((229.0..=232.0).contains(&days(fit(" --to 1625000000"))));
    assert!(fit(" --keep-silence")["notes"][0].as_str().unwrap().contains("taken as observed"));
}

#[test]
fn a_part_that_is_not_estimable_says_why_and_the_rest_runs() {
    for tiny in [fit_of([(1, 1, 0)]), fit_of([(1, 2, 0), (2, 3, 5), (1, 3, 9)])] {
        ["attachment", "joint", "arrivals"]
            .iter()
            .for_each(|part| assert_not_estimable(&tiny[part], "too few"));
    }

    let tree = |time: fn(usize) -> usize| fit_of((2..200).map(|node| (node, node / 2, time(node))));
    let at_once = tree(|_| 7);
    assert_not_estimable(&at_once["joint"], "the same time");
    assert_not_estimable(&at_once["attachment"]["A"], "flat in tau");
    assert!(
        at_once["attachment"]["A"]["tau"].is_null() && at_once["attachment"]["D"]["se"].is_f64()
    );
    assert_not_estimable(&tree(|node| node * 9999)["closing"], "no edge closes a triangle");

    let star = fit_of((2..100).map(|leaf| (leaf, 1, leaf * 9999)));
    assert_not_estimable(&star["attachment"]["D"], "boundary");
    assert_eq!(star["attachment"]["DR"]["degree_share"], 1.0);
    assert!(star["attachment"]["DR"]["se"].is_null());

    // Everyone acts until the end, so nothing suggests a death.
    let steady = fit_of((0..400).map(|k| (k % 20, 100 + k, k * 9000 + k * k % 8999)));
    assert_not_estimable(&steady["joint"], "boundary of lambda");
    assert!(steady["predicted_gamma"]["joint"].is_null() && steady["gaps"]["alpha"].is_f64());
}

#[test]
fn impossible_requests_are_refused() {
    let study = grown();
    for (good, bad, expected) in [
        ("--alpha 0.8", "--alpha 1", "alpha is 1, and must be below 1"),
        ("--alpha 0.8", "--alpha NaN", "'--alpha': expected a finite number"),
        ("--lambda 0.01", "--lambda -1", "lambda is -1, and must be positive"),
        ("--beta 0.002", "--beta 0", "beta is 0"),
        ("--days 300", "--days inf", "'--days': expected a finite number"),
        ("--nodes 400", "--nodes 1", "nodes is 1"),
        (
            "400 --days 300 --lambda 0.01",
            "100000 --days 9000 --lambda 0.0001",
            "limit of 50000000 edges",
        ),
    ] {
        assert_refused(&study, &SIMULATE.replace(good, bad), &[expected]);
    }
    assert_refused(&study, "growth simulate --like edges.csv --output ./edges.csv", &["an input"]);
    assert_refused(&study, "growth simulate --like edges.csv --beta 1", &["or none"]);
    for (options, expected) in [
        ("--horizon 0", "the horizon is 0"),
        ("--horizon 90000", "--horizon"),
        ("--horizon 5 --cut 2020-01-01", "--observed-until"),
        ("--observed-until 1000", "there are rows after"),
    ] {
        assert_refused(&study, &format!("growth forecast edges.csv {options}"), &[expected]);
    }
    assert_refused(&study, &format!("{SIMULATE} --model adaptive"), &["--like"]);
    assert_refused(&study, "growth forecast edges.csv --cut -5", &["no edges before the cut"]);
    assert_refused(
        &study,
        "growth forecast edges.csv --cut 2020-01-01",
        &["no edges after the cut"],
    );
}
