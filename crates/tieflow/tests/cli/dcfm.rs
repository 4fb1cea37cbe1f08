//! `tieflow dcfm`.

use serde_json::{Value, json};
use tieflow::dcfm::{Design, FitSettings, History, Model, Population, Simulation};
use tieflow::graph::Event;
use tieflow_stats::Run;

use crate::{Study, assert_refused};

const WEIGHTS: &str = "step,source,target,weight\n1,a,b,2\n2,a,b,5\n2,c,b,1\n3,b,c,1\n4,a,c,3\n";

fn arrivals(fit: &Value) -> Value {
    fit["actors"].as_array().unwrap().iter().map(|a| json!([a["id"], a["arrival"]])).collect()
}

#[test]
fn a_fit_of_the_output_is_a_fit_of_the_simulation() {
    let population = Population { actors: 14, steps: 12, initial_actors: 3, arrivals: 2 };
    let model = Model { friend_b: 5.0, contexts: 6, ..Model::default() };
    let record =
        |seed| History::record(&mut Simulation::new(&population, &model, seed, 0).unwrap());
    // The hard case: a last step without a link, and an actor who never has one.
    let is_hard = |history: &History| {
        let mut linked = history.links().iter().flatten().map(|link| link.pair.actors());
        history.links()[12].is_empty()
            && linked.clone().count() > 3
            && !linked.any(|pair| pair[1] == 13)
    };
    let seed = (1..).find(|&seed| is_hard(&record(seed))).unwrap();
    let settings = FitSettings { choose_contexts: false, ..FitSettings::default() };
    let direct = json!(
        tieflow::dcfm::fit(&record(seed), &model, &settings, &Run::new().seed(seed)).unwrap()
    );

    let (study, known) = (Study::new(), format!("--friend-b 5 --contexts 6 --seed {seed}"));
    let all = format!("{known} --actors 14 --steps 12 --initial-actors 3 --arrivals 2");
    for file in ["w.csv", "w.csv.gz", "w.h5"] {
        study.run(&format!("dcfm simulate {all} --output {file}"), 0);
    }
    study.run("convert w.csv stored.h5", 0);
    study.run("convert stored.h5 back.csv", 0);
    for file in ["w.csv", "w.csv.gz", "w.h5", "stored.h5", "back.csv"] {
        assert_eq!(study.json(&format!("dcfm fit {file} {known}"), 0), direct, "{file}");
    }
    // The flags say as much as the rows that mark arrivals, and the rates among them are not held.
    let (text, all) = (study.read("w.csv"), format!("{all} --gamma-high 2 --gamma-low 0.5"));
    let is_kept = |line: &&str| !line.ends_with(",0") || *line == "0,1,1,0";
    let links: Vec<_> = text.lines().filter(is_kept).collect();
    study.write("links.csv", &links.join("\n"));
    for file in ["w.csv", "links.csv"] {
        assert_eq!(study.json(&format!("dcfm fit {file} {all}"), 0), direct, "{file}");
    }
}

#[test]
fn events_are_counted_by_step_in_both_directions() {
    let study = Study::new();
    let days =
        [("a,b", 1), ("b,a", 7), ("c,b", 8), ("b,c", 21), ("a,c", 22), ("c,a", 23), ("a,c", 28)];
    let rows = days
        .into_iter()
        .chain([("a,b", 14); 5])
        .map(|(pair, day)| format!("{pair},2020-02-{day:02}\n"));
    study.write("events.csv", &format!("from,to,date\n{}", rows.collect::<String>()));
    let fit = study.write("weights.csv", WEIGHTS).json("dcfm fit weights.csv", 0);
    assert_eq!(arrivals(&fit), json!([["a", 1], ["b", 1], ["c", 2]]));
    for step in ["week", "7d", "604800"] {
        let mut counted = study.json(&format!("dcfm fit events.csv --step {step}"), 0);
        for change in counted["moves"].as_array_mut().unwrap() {
            let [time, date] = ["time", "date"].map(|key| change[key].take());
            let day = 1 + 7 * (change["step"].as_u64().unwrap() - 1);
            assert_eq!(date, format!("2020-02-{day:02}T00:00:00Z"));
            assert_eq!(time, (1_580_428_800 + 86_400 * day) as f64);
        }
        assert_eq!(counted, fit);
    }
    study.write("symmetric.csv", &format!("{WEIGHTS}1,b,a,2\n"));
    assert_eq!(study.json("dcfm fit symmetric.csv", 0), fit);
    let later = study.json("dcfm fit events.csv --step week --from 2020-02-15", 0);
    assert_eq!(arrivals(&later), json!([["a", 1], ["b", 1], ["c", 1]]));
    assert_refused(&study, "dcfm fit events.csv", &["--step week"]);
    study.write("other.csv", "from,to,time\na,b,18293\na,b,18321\n");
    assert_refused(&study, "dcfm fit other.csv --step week", &["--time-unit"]);
}

#[test]
fn a_step_that_the_record_covers_in_part_is_left_out() {
    let study = Study::new();
    // Two messages on each working day, from a Monday on.
    let weights = |days: std::ops::Range<u32>, options: &str| {
        let rows = days.filter(|day| day % 7 < 5).map(|day| format!("a,b,{day}\nb,a,{day}\n"));
        study.write("e.csv", &format!("from,to,day\n{}", rows.collect::<String>()));
        let fit = study.json(&format!("dcfm fit e.csv --step week --ess 20{options}"), 0);
        (fit["start"].clone(), fit["steps"].clone(), fit["notes"].to_string())
    };
    assert_eq!(weights(0..26, ""), (json!(1), json!(3), "[]".into()));
    assert_eq!(weights(0..40, " --to 26"), (json!(1), json!(3), "[]".into()));
    for (days, options) in
        [(0..29, ""), (0..29, " --to 29"), (0..40, " --to 31"), (0..29, " --to 99")]
    {
        let (_, steps, notes) = weights(days, options);
        assert!(steps == 3 && notes.contains("the last step is left out"), "{notes}");
    }
    assert_eq!(weights(0..29, " --to 35").1, 4, "the rest of the week is said to be observed");
    let (start, steps, notes) = weights(4..28, " --from 0");
    assert!(start == 2 && steps == 2 && notes.contains("the first step is left out"), "{notes}");

    let rows = (0..40).chain(70..99).map(|day| format!("a,b,{day}\n"));
    study.write("e.csv", &format!("from,to,day\n{}", rows.collect::<String>()));
    assert_refused(&study, "dcfm fit e.csv --step week", &["--keep-silence"]);
}

#[test]
fn a_spell_counts_in_each_step_that_it_overlaps() {
    let study = Study::new();
    study.write("spells.csv", "i,j,start,end\na,b,0,20\nb,c,10,\na,c,20,40\na,b,10,11\n");
    let steps = "1,a,b,1\n2,a,b,2\n2,b,c,1\n3,b,c,1\n3,a,c,1\n4,b,c,1\n4,a,c,1\n";
    study.write("w.csv", &format!("step,source,target,weight\n{steps}"));
    let [spells, weights] =
        ["spells.csv --step 10", "w.csv"].map(|input| study.json(&format!("dcfm fit {input}"), 0));
    assert_eq!((&spells["steps"], &spells["checks"]), (&json!(3), &weights["checks"]));
    study.write("spells.csv", "i,j,start,end\na,b,0,1e12\n");
    assert_refused(&study, "dcfm fit spells.csv --step 1", &["steps of spells"]);
}

#[test]
fn a_record_that_begins_late_is_fitted_from_its_first_weights() {
    let study = Study::new();
    let known = "--contexts 3 --switch-every 10 --friend-b 1 --weight-cap 100";
    let truth = "--actors 20 --initial-actors 20 --steps 54 --gamma-high 1.3 --gamma-low 0.9";
    study.run(&format!("dcfm simulate {known} {truth} --replicates 1 --output w.csv"), 0);
    let fit = |input: &str| study.json(&format!("dcfm fit {input} {known} --ess 50"), 0);
    let window = fit("w.csv --from 44");
    assert_eq!((&window["start"], &window["steps"]), (&json!(44), &json!(10)));
    assert!(window["actors"].as_array().unwrap().iter().all(|actor| actor["arrival"] == 44));
    let [mean, sd] = ["mean", "sd"].map(|key| window["gamma_high"][key].as_f64().unwrap());
    assert!((mean - 1.3).abs() < 4.0 * sd && sd < 0.1, "{mean} with sd {sd}");
    assert_eq!(fit("w.csv --from 44 --arrivals 0"), window);

    // Contexts are redrawn in the steps that end in 1, wherever the record begins.
    let text = study.read("w.csv");
    let rows = text.lines().skip(1).filter_map(|line| line.split_once(','));
    let rows = rows.map(|(step, rest)| (step.parse::<usize>().unwrap(), rest));
    let late =
        rows.filter(|row| row.0 >= 44).map(|(step, rest)| format!("{},{rest}\n", step + 1960));
    study.write("years.csv", &format!("step,source,target,weight\n{}", late.collect::<String>()));
    assert_eq!(fit("years.csv --actors 20 --arrivals 0")["checks"], window["checks"]);
    let model = Model { switch_every: 10, ..Model::default() };
    let rows = [44.0, 51.0].map(|time| (Event { time, source: 0, target: 1 }, 1));
    let history = History::of_rows(&["a".into(), "b".into()], &rows, &Design::default()).unwrap();
    let short = tieflow::dcfm::fit(&history, &model, &FitSettings::paper(), &Run::new()).unwrap();
    assert_eq!(short.draws.contexts.dim(), (4, 2, 2));
}

#[test]
fn a_rate_is_held_on_request() {
    let study = Study::new();
    let fit = study.write("w.csv", WEIGHTS).json("dcfm fit w.csv --gamma-low 0.3 --fix-rates", 0);
    assert_eq!((&fit["gamma_low"]["mean"], &fit["gamma_low"]["sd"]), (&json!(0.3), &json!(0.0)));
    assert_ne!(fit["gamma_high"]["sd"], 0.0);
}

#[test]
fn threads_change_nothing() {
    let study = Study::new();
    for command in
        ["dcfm simulate --actors 30 --steps 30 --friend-b 2 --output w.csv", "dcfm fit w.csv"]
    {
        let [one, three] =
            [1, 3].map(|threads| study.json(&format!("{command} --threads {threads}"), 0));
        assert_eq!(one, three);
        assert_ne!(one, study.json(&format!("{command} --seed 2"), 0));
    }
}

#[test]
fn a_fit_that_is_cut_short_is_marked_and_saved() {
    let study = Study::new();
    study.run(
        "dcfm simulate --steps 30 --initial-actors 30 --friend-b 2 --epsilon 0.02 --output w.csv",
        0,
    );
    let fit = study.json("dcfm fit w.csv --friend-b 2 --epsilon 0.02 --max-sweeps 20 --out out", 3);
    assert_eq!((&fit["converged"], &fit["sweeps"]), (&json!(false), &json!(20)));
    assert!(study.read("out/dcfm-fit.html").contains("NOT CONVERGED"));
    assert_refused(&study, "dcfm fit out/dcfm-draws.h5", &["holds draws"]);
}

#[test]
fn weights_stop_at_the_cap_and_say_so() {
    let command = "dcfm simulate --actors 5 --contexts 1 --friend-a 99 --friend-b 1 --replicates 2";
    let study = Study::new();
    let summary = study.json(&format!("{command} --weight-cap 400000000000000"), 0);
    assert_eq!(summary["capped_replicates"], 2);
    assert!((1e14..8.1e14).contains(&summary["mean_weight"].as_f64().unwrap()));
    assert!(
        String::from_utf8(study.run(command, 0).stdout)
            .unwrap()
            .contains("cap of 1000000 was reached")
    );
    assert_eq!(study.json("dcfm simulate", 0)["capped_replicates"], 0);
}

#[test]
fn bad_parameters_and_huge_runs_are_refused() {
    let study = Study::new();
    for (flags, cause) in [
        ("--gamma-low 1", "gamma_low is 1"),
        ("--friend-b -2", "friend_b is -2"),
        ("--epsilon nan", "'--epsilon': expected a finite number"),
        ("--contexts 0", "contexts is 0"),
        ("--replicates 0", "replicates is 0"),
        ("--arrivals 0", "nobody"),
        ("--triadic 2", "--triadic"),
        ("--weight-cap 10000000000000000", "overflows"),
        (
            "--actors 1000000 --initial-actors 1000000 --output w.csv",
            "meetings, and the limit is 1e10",
        ),
    ] {
        assert_refused(&study, &format!("dcfm simulate {flags}"), &[cause]);
    }
    assert!(!study.0.path().join("w.csv").exists());
}

#[test]
fn bad_weights_are_refused_with_their_line() {
    let study = Study::new();
    for (row, cause) in [
        ("5,a,b,-1", "w.csv:7: the weight `-1` is negative"),
        ("5,a,b,1.5", "w.csv:7: the weight `1.5` is fractional"),
        ("5,a,b,NA", "w.csv:7: the weight `NA` is not a number"),
        ("5,a,b,1e30", "2^53"),
        ("5.5,a,b,1", "5.5 is not a step"),
        ("2,b,a,4", "`a` and `b` have the weights 4 and 5 in step 2"),
        ("99999999,a,b,1", "the limit of a fit is 20000"),
    ] {
        assert_refused(
            study.write("w.csv", &format!("{WEIGHTS}{row}\n")),
            "dcfm fit w.csv",
            &[cause],
        );
    }
    study.write("w.csv", WEIGHTS);
    for (flags, cause) in [
        ("--actors 2", "actors is 2, but the data have 3"),
        ("--actors 5000 --variant paper", "the limit of a fit is 3000"),
        ("--actors 200000", "the limit of a fit is 100000"),
        ("--actors 3000 --chains 64", "use fewer chains"),
        ("--arrivals 1", "`b` is seen in step 1"),
        ("--from 9", "the window is empty"),
        ("--from 4", "a single snapshot"),
        ("--fix-rates", "needs --gamma-high or --gamma-low"),
        ("--chains 1", "chains is 1"),
        ("--draws w.csv", "this is an input"),
    ] {
        assert_refused(&study, &format!("dcfm fit w.csv {flags}"), &[cause]);
    }
    assert_eq!(study.read("w.csv"), WEIGHTS);
}

#[test]
fn settings_are_read_from_json_as_from_text() {
    use tieflow::dcfm::StepLength;
    use tieflow::graph::TimeUnit;

    type Settings = (StepLength, StepLength, TimeUnit, tieflow::io::Columns);
    let read = serde_json::from_value::<Settings>;
    let settings = read(json!(["12h", 7, "ms", "source,target,_,time_days"])).unwrap();
    assert_eq!((settings.0, settings.1), (StepLength::Seconds(43_200.0), StepLength::Number(7.0)));
    assert_eq!(
        json!(settings),
        json!(["43200 seconds", 7.0, "milliseconds", "source,target,_,time_days"])
    );
    assert_eq!(read(json!(settings)).unwrap(), settings);
    assert!(serde_json::from_value::<StepLength>(json!(0)).is_err());
}

#[test]
fn the_schema_of_a_summary_has_its_keys() {
    let population = tieflow::dcfm::Population { actors: 5, steps: 5, ..Default::default() };
    let summary =
        json!(tieflow::dcfm::simulate(&population, &Default::default(), 1, &Run::new()).unwrap());
    let schema = json!(schemars::schema_for!(tieflow::dcfm::Summary));
    let [found, declared] = [&summary, &schema["properties"]]
        .map(|map| map.as_object().unwrap().keys().collect::<std::collections::BTreeSet<_>>());
    assert_eq!(found, declared);
}

#[test]
fn steps_that_were_not_recorded_are_refused_and_empty_ones_are_read() {
    use tieflow::graph::{Extent, When};
    use tieflow::io::{Purpose, read_events};

    let study = Study::new();
    let history = |file: &str, extent: Extent| {
        let log = read_events(&study.0.path().join(file), &Purpose::Counts.into()).unwrap();
        History::of_log(&log, None, &extent, &Design::default()).map(|history| history.steps())
    };
    let simulate = |options: &str| {
        study.run(&format!("dcfm simulate --replicates 1 --arrivals 0 --output w.csv {options}"), 0)
    };
    simulate("--actors 30 --initial-actors 30 --steps 60 --contexts 4 --friend-b 3");
    let weights = study.read("w.csv");
    let renumbered = |step: fn(usize) -> Option<usize>| {
        let rows = weights.lines().skip(1).filter_map(|row| row.split_once(','));
        let rows =
            rows.filter_map(|(t, rest)| Some(format!("\n{},{rest}", step(t.parse().ok()?)?)));
        study.write("e.csv", &format!("step,source,target,weight{}", rows.collect::<String>()))
    };
    assert_refused(renumbered(|t| Some(2 * t)), "dcfm fit e.csv", &["one step in 2", "--step 2"]);
    renumbered(|t| (!(40..48).contains(&t)).then_some(t));
    assert_refused(&study, "dcfm fit e.csv", &["steps 39 and 48", "--to 40", "--from 48"]);
    let early = Extent { to: Some(When::Number(40.0)), ..Extent::default() };
    assert_eq!(history("e.csv", early).unwrap(), 39);
    assert_eq!(history("e.csv", Extent { keep_silence: true, ..Extent::default() }).unwrap(), 60);

    for options in ["--gamma-low 0.01", "--switch-every 20 --friend-b 1", "--contexts 2"] {
        simulate(&format!("--actors 8 --initial-actors 8 --steps 400 {options}"));
        let steps = study.read("w.csv");
        let steps: std::collections::HashSet<_> =
            steps.lines().map(|row| row.split(',').next()).collect();
        assert!(steps.len() < 400, "{options} leaves no step empty");
        assert_eq!(history("w.csv", Extent::default()).unwrap(), 400);
    }
}
