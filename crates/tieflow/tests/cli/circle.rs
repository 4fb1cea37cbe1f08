//! `tieflow circle`.

use super::{Study, assert_refused};

#[test]
fn one_seed_gives_one_result_for_any_number_of_threads() {
    let study = Study::new();
    let json = |options: &str| {
        study.json(
            &format!("circle contacts.csv --predict --baselines --sensors --shuffles 19 {options}"),
            0,
        )
    };
    let alone = json("--threads 1");
    assert_eq!(alone, json("--threads 5"));
    assert_ne!(alone, json("--seed 2"));
    assert_eq!(
        alone["forecasts"].as_array().unwrap().len(),
        2 * 2 * 8,
        "days, kinds of pair, predictors"
    );
    let gains = alone["prediction"]["circle_link_gains"].as_array().unwrap();
    assert!(gains.len() == 2 && gains.iter().all(|gain| gain["se"].as_f64() > Some(0.0)));
    let shown = String::from_utf8(study.run("circle contacts.csv --predict", 0).stdout).unwrap();
    assert!(shown.contains("Among all pairs, circle links") && shown.contains("95% interval"));
}

#[test]
fn a_day_is_the_window_between_its_bounds() {
    let study = Study::new();
    let day = &study.json("circle contacts.csv --by-day --day-start 40000", 0)["days"][1];
    let window = study.json("circle contacts.csv --from 40000 --to 1970-01-02T11:06:40", 0);
    assert_eq!(day["from"], 40_000.0);
    assert!(
        window.as_object().unwrap().iter().all(|(key, value)| key == "notes" || day[key] == *value)
    );
}

#[test]
fn words_for_ids_change_the_rule_and_stay_text() {
    let study = Study::new();
    study.write("words.txt", "0 ann =bo\n0 =bo ann\n60 ann ann\n60 ann cy\n");
    let shown = String::from_utf8(study.run("circle words.txt --out out", 0).stdout).unwrap();
    assert!(shown.contains("Tie rule: all"));
    let result = study.json("circle words.txt --baselines --shuffles 3 --sensors", 0);
    assert_eq!(
        ["contacts", "repeats_dropped", "self_contacts_dropped"].map(|key| result[key].as_u64()),
        [2, 1, 1].map(Some)
    );
    assert!(
        result["ties"] == "all" && result["p_cr_cc"].is_null() && result["ego_recall"].is_null()
    );
    assert_eq!(
        study.read("out/circle-pairs.csv"),
        "a,b,w_l,w_cl,cc_l,betweenness\n'=bo,ann,1,0,0.0,2.0\n'=bo,cy,0,1,1.0,\nann,cy,1,0,0.0,2.0\n"
    );
    assert!(
        study.read("out/circle-egos.csv").contains("\nann,2,2,1,0,1.0,0.0,0.0,,,0.0,0.0,0.0\n")
    );
}

#[test]
fn bad_contacts_are_refused() {
    let study = Study::new();
    for (text, expected) in [
        ("", ["c.txt:", "no data"]),
        ("20 1 2\n\n40 1\n60 2 3\n", ["c.txt:3:", "has 2 fields"]),
        ("20 1 2\nnoon 1 3\n60 2 3\n", ["c.txt:2:", "`noon` is not a time"]),
        ("20 1 1\n", ["c.txt:", "no contact between two"]),
        ("1 1082040961 2\n3 1082155839 4\n", ["c.txt:1:", "--columns source,time,target"]),
    ] {
        assert_refused(study.write("c.txt", text), "circle c.txt", &expected);
    }
    assert_eq!(study.json("circle c.txt --columns source,time,target", 0)["nodes"], 4);
    assert_refused(
        &study,
        "circle contacts.csv --from -20 --to 5",
        &["contacts.csv", "window is empty"],
    );
    assert_refused(&study, "circle contacts.csv --step -1", &["zero or more"]);
    assert_refused(&study, "circle contacts.csv --predict --to 86400", &["needs two days"]);
}

/// Sixty talks of one to five contacts in a row, with the time of each contact's number.
fn talks(time: impl Fn(u64) -> f64) -> String {
    let contacts =
        (0..60).flat_map(|talk| (0..=talk * talk % 5).map(move |k| (talk, 9 * talk + k)));
    let rows =
        contacts.map(|(talk, tick)| format!("{},{},{}\n", time(tick), talk % 4, 4 + talk % 3));
    std::iter::once("time,source,target\n".into()).chain(rows).collect()
}

#[test]
fn the_step_is_the_interval_at_which_contacts_were_logged() {
    let study = Study::new();
    for (start, tick) in [(1.6e9, 20.0), (1.6e12, 20_000.0), (1.6e9, 60.0), (0.0, 1.0), (7.0, 0.1)]
    {
        study.write("c.csv", &talks(|k| start + tick * k as f64));
        let result = study.json("circle c.csv", 0);
        assert_eq!((&result["records"], &result["step"]), (&60.into(), &tick.into()));
        assert_eq!(result["notes"].as_array().unwrap().is_empty(), tick == 20.0);
    }
    assert_refused(&study, "circle c.csv --by-day", &["--time-unit"]);
    assert_eq!(study.json("circle c.csv --by-day --time-unit hours", 0)["days"][2]["from"], 48.0);
    study.write("c.csv", &talks(|k| (1_600_000_000 + 60 * k + k * k * k % 11) as f64));
    assert_refused(&study, "circle c.csv", &["--step"]);
    assert_eq!(study.json("circle c.csv --step 90", 0)["records"], 60);

    study.write("c.csv", &talks(|k| 1.6e12 + 300_000.0 * k as f64));
    assert_eq!(study.json("circle c.csv --by-day", 0)["days"].as_array().unwrap().len(), 3);
    assert_eq!(study.json("circle c.csv --min-duration 600000", 0)["records"], 48);
    study.write("c.csv", &(talks(|k| 1.6e9 + 20.0 * k as f64) + "0,1,2\n"));
    assert_refused(&study, "circle c.csv", &["1970-01-01", "--from"]);
    assert_eq!(study.json("circle c.csv --from 1", 0)["records"], 60);
}

#[test]
fn spells_and_weights_reach_the_result() {
    let study = Study::new();
    let rows = "0,100,1,2,2\n50,60,1,2,1\n100,110,2,1,1\n115,120,1,2,1\n130,140,1,3,0\n";
    let result = study
        .write("c.csv", &format!("start,end,i,j,weight\n{rows}"))
        .json("circle c.csv --out out", 0);
    assert_eq!((&result["nodes"], &result["records"]), (&2.into(), &2.into()));
    for text in [result["notes"].to_string(), study.read("out/circle.html")] {
        assert!(
            text.contains("weight 0 are no events: 1 left out")
                && text.contains("weights are not used")
        );
    }

    let spells = "1,2,0,28,1\n2,3,1,10,1\n3,4,10,10,1\n4,5,3,,1\n1,3,12,26,0\n5,6,-9,-5,1\n";
    study.write("e.csv", &format!("source,target,start,end,weight\n{spells}"));
    study.write(
        "e.toml",
        "[network.x]\nevents = 'e.csv'\ncuts = [0, 10, 20, 30]\neffects = ['density']\n",
    );
    let ties = |result: &serde_json::Value| {
        [0, 1, 2].map(|m| result["networks"][0]["waves"][m]["ties"].clone())
    };
    let described = study.json("saom describe e.toml", 0);
    assert_eq!(ties(&described), [3, 3, 2]);
    assert!(described["notes"].to_string().contains("outside the cuts: 1 left out"));
    study.edit("e.toml", "effects", "min_duration = 10\neffects");
    assert_eq!(ties(&study.json("saom describe e.toml", 0)), [2, 2, 2]);
}

#[test]
fn a_mass_mail_is_refused_before_it_is_linked() {
    let mails =
        [0, 86_400].iter().flat_map(|time| (0..4000).map(move |k| format!("{time},office,u{k}\n")));
    let study = Study::new();
    study.write("c.csv", &format!("time,source,target\n{}", mails.collect::<String>()));
    assert_refused(&study, "circle c.csv", &["distinct circle links", "--ties chain"]);
}

#[test]
fn a_model_takes_its_waves_from_events() {
    let study = Study::new();
    let mut events = String::from("source,target,time\n");
    for m in 1..=4 {
        events.extend(
            study
                .read(&format!("friendship{m}.csv"))
                .lines()
                .skip(1)
                .map(|tie| format!("{tie},2020-0{m}-15\n")),
        );
    }
    let from_waves = study.json("saom simulate model.toml --at truth.json --runs 20", 0);
    let waves = study
        .read("model.toml")
        .lines()
        .find(|line| line.contains("friendship1.csv"))
        .unwrap()
        .to_owned();
    let cuts = "events = 'events.csv'\ncuts = [2020-01-01, '2020-02-15', 2020-03-01T00:00:00Z, 1585699200, 2021-01-01]";
    study.write("events.csv", &events).edit("model.toml", &waves, cuts);
    study.edit("model.toml", "non_respondents = []", "");
    assert_eq!(study.json("saom simulate model.toml --at truth.json --runs 20", 0), from_waves);

    assert_refused(
        study.edit("model.toml", "2020-02-15", "2020-01-02"),
        "saom fit model.toml",
        &["model.toml:6:", "wave 1 has no events"],
    );
    assert_refused(
        study.edit("model.toml", "2020-01-02", "2019-01-02"),
        "saom fit model.toml",
        &["model.toml:6:", "each later"],
    );
}

#[test]
fn rounded_fractions_give_the_records_of_whole_times() {
    let study = Study::new();
    for (unit, decimals) in [(60.0, 14), (60.0, 2), (60.0, 1), (3600.0, 4), (86_400.0, 4)] {
        let time = |k| format!("{:.decimals$}", (32_400 + 20 * k) as f64 / unit).parse().unwrap();
        study.write("c.csv", &talks(time));
        let step = 20.0 / unit;
        let found = study.json("circle c.csv", 0);
        assert!((found["step"].as_f64().unwrap() / step - 1.0).abs() < 0.05, "{found}");
        assert_eq!(found["records"], 60);
        assert_eq!(study.json(&format!("circle c.csv --step {step}"), 0)["records"], 60);
        assert_eq!(study.json(&format!("circle c.csv --step {}", step / 4.0), 0)["records"], 180);
        let lasting = study.json(&format!("circle c.csv --min-duration {}", 2.0 * step), 0);
        assert_eq!(lasting["records"], 48);
    }
    study.write("c.csv", &talks(|k| (100 * k / 3) as f64));
    assert_refused(&study, "circle c.csv", &["--step"]);
    assert_eq!(study.json("circle c.csv --step 34", 0)["records"], 60);
}

#[test]
fn days_do_not_start_amid_the_daily_activity() {
    let study = Study::new();
    let school = |zone: &str| {
        let row = |k: usize| {
            let (day, hour, minute) = (16 + k / 84, 9 + k % 84 / 12, 5 * (k % 12));
            format!("\n2015-03-{day} {hour:02}:{minute:02}:00{zone},{},{}", k % 5, 5 + k % 7)
        };
        study.write("c.csv", &format!("time,i,j{}", (0..252).map(row).collect::<String>()))
    };
    let contacts = |arguments: &str| -> Vec<_> {
        let result = study.json(&format!("circle {arguments} --by-day --step 20"), 0);
        result["days"].as_array().unwrap().iter().map(|day| day["contacts"].clone()).collect()
    };
    for zone in ["", "-10:00", "+11:00"] {
        school(zone).run("convert c.csv c.h5", 0);
        assert_eq!([contacts("c.csv"), contacts("c.h5")], [[84; 3]; 2], "{zone}");
    }
    study.run("convert c.csv unix.csv", 0);
    assert_refused(&study, "circle unix.csv --by-day --step 20", &["--day-start 46800"]);
    assert_eq!(contacts("unix.csv --day-start 46800"), [84; 3]);
    assert_eq!(contacts("unix.csv --day-start 0"), [24, 84, 84, 60]);
    let rows = (0..504).map(|k| format!("\n{},1,2", k / 168 * 86_400 + k % 168 * 150 + 79_200));
    study.write("own.csv", &format!("time,i,j\n0,1,2{}", rows.collect::<String>()));
    let own = study.json("circle own.csv --by-day --time-unit seconds", 0);
    assert!(own["notes"].to_string().contains("from the start of the record"));
}

#[test]
fn words_are_read_in_any_letter_case() {
    let study = Study::new();
    let run = |options: &str| study.json(&format!("circle contacts.csv {options}"), 0);
    assert_eq!(run("--ties ALL --time-unit Sec --date-format Number"), run("--ties all"));
    assert_refused(&study, "circle contacts.csv --ties some", &["one of paper, all, chain"]);
}

#[test]
fn the_library_refuses_times_and_nodes_that_cannot_be() {
    use tieflow::graph::{Event, EventLogBuilder, Extent, When};
    use tieflow::{circle, dcfm, growth};

    let mut builder = EventLogBuilder::default();
    builder.push(1.6e9, "a", "b").unwrap();
    let (log, run, nan) = (builder.finish(), Default::default(), When::Number(f64::NAN));
    let mut options = circle::Options::default();
    assert!(circle::run_by_day(&log, None, &options, &run).is_ok());
    assert!(circle::run_by_day(&log, nan, &options, &run).is_err());
    options.extent = Extent { from: Some(nan), ..Extent::default() };
    assert!(circle::run(&log, &options, &run).is_err());

    let event = |time, target| Event { time, source: 0, target };
    for (ids, last, expected) in [
        (["a", "b"], event(2.0, 2), "the node 2"),
        (["a", "a"], event(2.0, 1), "twice"),
        (["a", "b"], event(f64::NAN, 1), "finite"),
    ] {
        let rows = [(event(1.0, 1), 1), (last, 1)];
        let history = dcfm::History::of_rows(&ids.map(Into::into), &rows, &Default::default());
        assert!(history.unwrap_err().to_string().contains(expected));
    }
    assert_eq!(growth::History::of_edges(&[event(0.0, u32::MAX)]).unwrap().counts().nodes, 2);
    assert!(growth::History::of_edges(&[event(0.0, 1), event(f64::NAN, 2)]).is_err());
}
