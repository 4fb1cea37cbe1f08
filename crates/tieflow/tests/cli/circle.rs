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
        2 * 2 * 4,
        "days, kinds of pair, predictors"
    );
}

#[test]
fn a_day_is_the_window_between_its_bounds() {
    let study = Study::new();
    let day = &study.json("circle contacts.csv --by-day --day-start 40000", 0)["days"][1];
    let window = study.json("circle contacts.csv --from 40000 --to 1970-01-02T11:06:40", 0);
    assert_eq!(day["from"], 40_000.0);
    assert!(window.as_object().unwrap().iter().all(|(key, value)| day[key] == *value));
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
        ("1 2 1082040961\n3 4 1082155839\n", ["c.txt:1:", "--columns source,target,time"]),
    ] {
        assert_refused(study.write("c.txt", text), "circle c.txt", &expected);
    }
    assert_eq!(study.json("circle c.txt --columns source,target,time", 0)["nodes"], 4);
    assert_refused(
        &study,
        "circle contacts.csv --from -20 --to 5",
        &["contacts.csv", "window is empty"],
    );
    assert_refused(&study, "circle contacts.csv --step -1", &["zero or more"]);
    assert_refused(&study, "circle contacts.csv --predict --to 86400", &["needs two days"]);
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
