//! What would change a number comes from the data or from the model file, and is otherwise refused.

use serde_json::{Value, json};

use super::DESCRIBE;
use crate::{Study, assert_refused};

const ACTORS: usize = 30;

/// Everyone names four of those who sit near, and two of them name them back.
fn ties(wave: usize) -> Vec<(usize, usize)> {
    let steps = move |i: usize| [1, ACTORS - 1, 2 + (i + wave) % 3, 6 + (i * wave) % 4];
    (0..ACTORS).flat_map(|i| steps(i).map(|step| (i, (i + step) % ACTORS))).collect()
}

fn list(ties: impl IntoIterator<Item = (usize, usize)>) -> String {
    ties.into_iter().fold("source,target".into(), |text, (i, j)| text + &format!("\np{i},p{j}"))
}

/// A class whose actors have these two cells under `a` and `b`, and a model that ends in `more`.
fn class(cells: impl Fn(usize) -> String, more: &str) -> Study {
    let (study, rows) = (Study::new(), (0..ACTORS).map(|i| format!("p{i},{}\n", cells(i))));
    study.write("a.csv", &format!("id,a,b\n{}", rows.collect::<String>()));
    study.write("x1.csv", &list(ties(1))).write("x2.csv", &list(ties(2)));
    let model = format!("actors = 'a.csv'\n[network.x]\nwaves = ['x1.csv', 'x2.csv']\n{more}");
    study.write("model.toml", &model);
    study
}

fn plain(more: &str) -> Study {
    class(|i| format!("{},{}", 1 + i % 3, 1 + i % 4), more)
}

fn silence(study: &Study, actors: &[usize]) {
    study.write("x2.csv", &list(ties(2).into_iter().filter(|(i, _)| !actors.contains(i))));
}

fn second_wave(study: &Study) -> Value {
    study.json(DESCRIBE, 0)["networks"][0]["waves"][1].clone()
}

/// The model that `init` writes for the class, after `describe` has accepted it.
fn started(study: &Study) -> Value {
    study.run("saom init a.csv x1.csv x2.csv --output start.toml", 0);
    study.run("saom describe start.toml", 0);
    toml::from_str(&study.read("start.toml")).unwrap()
}

#[test]
fn many_rows_of_zeros_are_refused_until_they_are_settled() {
    let study = plain("");
    silence(&study, &[2, 8, 14, 20, 26]);
    assert_refused(
        &study,
        DESCRIBE,
        &["at wave 2, `p2`, `p8`", "far more than", "`non_respondents`"],
    );
    assert_eq!(started(&study)["network"]["x"]["non_respondents"][1][4], "p26");
    study.edit("model.toml", "waves", "non_respondents = []\nwaves");
    assert_eq!(second_wave(&study)["missing"], 0);
    study.run("convert model.toml copy.toml", 0);
    assert_eq!(study.json("saom describe copy.toml", 0), study.json(DESCRIBE, 0));
    study.edit("model.toml", "[]", "[[], ['p2', 'p8', 'p14', 'p20', 'p26']]");
    assert_eq!(second_wave(&study)["missing"], 5 * (ACTORS - 1));
}

#[test]
fn a_few_isolates_are_noted_unless_their_other_answers_are_missing() {
    let study = plain("effects = ['density']\n");
    silence(&study, &[3, 7]);
    let fit = study.json("saom fit model.toml --out out", 0);
    assert!(fit["notes"].to_string().contains("at wave 2, `p3`, `p7`"), "{}", fit["notes"]);
    assert!(study.read("out/fit.html").contains("did not respond"));
    study.write("model.toml", &(study.read("model.toml") + "[behavior.z]\ncolumns = ['a', 'b']"));
    study.run(DESCRIBE, 0);
    study.edit("a.csv", "p3,1,4", "p3,1,").edit("a.csv", "p7,2,4", "p7,2,");
    assert_refused(&study, DESCRIBE, &["their other answers are missing too"]);
}

#[test]
fn a_wave_without_ties_is_refused() {
    for wave in ["x1.csv", "x2.csv"] {
        let study = plain("");
        assert_refused(study.write(wave, "source,target"), DESCRIBE, &[wave, "has no ties"]);
        study
            .edit("model.toml", "waves", "empty_waves = true\nnon_respondents = []\nwaves")
            .run(DESCRIBE, 0);
    }
    let zeros = ("0 ".repeat(ACTORS) + "\n").repeat(ACTORS);
    assert_refused(plain("").write("x2.csv", &zeros), DESCRIBE, &["wave 2 (x2.csv) has no ties"]);
}

#[test]
fn ties_that_are_listed_once_need_a_rule() {
    let study = plain("");
    for wave in [1, 2] {
        let upwards = ties(wave).into_iter().filter(|(i, j)| i < j);
        study.write(&format!("x{wave}.csv"), &list(upwards));
    }
    assert_refused(&study, DESCRIBE, &["`tie_rule`", "`directed = true`"]);
    let network = &started(&study)["network"]["x"];
    assert_eq!(
        [&network["tie_rule"], &network["directed"]],
        [&json!("confirmation"), &Value::Null]
    );
    let directed = second_wave(study.edit("model.toml", "waves", "directed = true\nwaves"));
    let undirected =
        second_wave(study.edit("model.toml", "directed = true", "tie_rule = 'forcing'"));
    assert_eq!(2 * directed["ties"].as_u64().unwrap(), undirected["ties"]);
}

#[test]
fn init_guesses_the_codes_that_the_loader_refuses() {
    for (lowest, levels, code) in
        [(0, 2, -1), (1, 7, 9), (1, 7, 88), (1, 7, 9_999_999), (150, 30, 0)]
    {
        let cells =
            |i| format!("{},1", if i % 13 == 4 { code } else { lowest + i as i32 % levels });
        let study = class(cells, "[covariate.a]\ncolumns = ['a']");
        assert_refused(&study, DESCRIBE, &[&format!("has the value {code},")]);
        assert_eq!(started(&study)["covariate"]["a"]["missing"], json!([code]));
    }
    let study = plain("ties = [1, 2]");
    study.write("x1.csv", "source,target,rating\np1,p2,1\np2,p1,3\np3,p1,99");
    assert_refused(&study, DESCRIBE, &["`x` has the value 99,"]);
}

#[test]
fn words_with_an_order_need_their_numbers() {
    let cells = |i: usize| format!("{},1", ["high", "low", "low"][i % 3]);
    let study = class(cells, "effects = ['density', 'sameX(a)']\n[covariate.a]\ncolumns = ['a']");
    study.run(DESCRIBE, 0);
    let codes = "codes = { \"low\" = 0, \"high\" = 1 }";
    assert_refused(study.edit("model.toml", "sameX", "altX"), DESCRIBE, &[codes]);
    let described =
        study.edit("model.toml", "columns", &format!("{codes}\ncolumns")).json(DESCRIBE, 0);
    assert_eq!(described["covariates"][0]["mean"], 1.0 / 3.0);
}

#[test]
fn a_behavior_in_words_has_the_scores_of_its_codes() {
    let behavior = "[behavior.z]\ncolumns = ['a', 'b']\n";
    let scores = |i: usize| [i % 3, (i + i / 7) % 3];
    let words = |i| scores(i).map(|k| ["Never", "sometimes", "often"][k]).join(",");
    let (study, codes) =
        (class(words, behavior), r#"codes = { "never" = 1, "sometimes" = 2, "often" = 3 }"#);
    assert_refused(&study, DESCRIBE, &[codes]);
    let numbers = class(|i| scores(i).map(|k| (k + 1).to_string()).join(","), behavior);
    study.edit("model.toml", "columns", &format!("{codes}\ncolumns"));
    assert_eq!(study.json(DESCRIBE, 0), numbers.json(DESCRIBE, 0));
    assert_eq!(
        started(study.edit("a.csv", "id,a,b", "id,smoke1,smoke2"))["behavior"]["smoke"]["codes"]["often"],
        3
    );

    let merged = class(|i| scores(i).map(|k| (k + 1).min(2).to_string()).join(","), behavior);
    numbers.edit("model.toml", "columns", "recode = { 3 = 2 }\ncolumns");
    assert_eq!(numbers.json(DESCRIBE, 0), merged.json(DESCRIBE, 0));
}

#[test]
fn a_row_that_is_no_actor_is_refused() {
    for stray in ["Source: school office,,", "Class 3b,,", "Your pupil code,Your age,Your class"] {
        let study = plain("");
        study.edit("a.csv", "p15,", &format!("{stray}\np15,"));
        assert_refused(&study, DESCRIBE, &["a.csv:17:", "unlike the other ids"]);
        study.edit("model.toml", "actors", "isolates = true\nactors");
        assert_eq!(study.json(DESCRIBE, 0)["actors"], ACTORS + 1);
    }
    assert_eq!(
        plain("").edit("a.csv", "p15,", "p30,,\np15,").json(DESCRIBE, 0)["actors"],
        ACTORS + 1
    );
    let study = plain("");
    study.edit("x1.csv", "p1,p2", "p1,p2; p3");
    assert_refused(
        &study,
        "saom init x1.csv x2.csv --output m.toml",
        &["`p2; p3` lists several actors"],
    );
}

#[test]
fn other_ways_to_write_the_class_give_its_data() {
    let clean = plain("").json(DESCRIBE, 0);
    let study = plain("nominations = ['friends']");
    for wave in [1, 2] {
        let all = ties(wave);
        let row = |own: &[(usize, usize)]| {
            format!(
                "p{},{}\n",
                own[0].0,
                own.iter().map(|(_, j)| format!("p{j}")).collect::<Vec<_>>().join(";")
            )
        };
        study.write(
            &format!("x{wave}.csv"),
            &format!("id,friends\n{}", all.chunks(4).map(row).collect::<String>()),
        );
    }
    assert_eq!(study.json(DESCRIBE, 0), clean);

    let study = class(|i| format!("p{i},1"), "");
    study
        .write("a.csv", &study.read("a.csv").replace("\np", "\nseat"))
        .edit("a.csv", "id,a", "id,code");
    assert_eq!(
        study.edit("model.toml", "actors", "id_column = 'code'\nactors").json(DESCRIBE, 0),
        clean
    );
    assert_refused(
        study.edit("model.toml", "'code'", "'cod'"),
        DESCRIBE,
        &["unknown column `cod`"],
    );
}

#[test]
fn the_files_of_siena_are_read() {
    let columns = "[composition]\njoins = ['a']\nleaves = ['b']";
    let spell = |i| if i == 4 { ["1.5", "2"] } else { ["1", "2"] };
    let clean = class(|i| spell(i).join(","), columns);
    let study = plain("[composition]\nfile = 'moves.dat'");
    study.write("moves.dat", &(0..ACTORS).map(|i| spell(i).join(" ") + "\n").collect::<String>());
    let rows = [1, 2].map(|m| {
        ties(m).iter().map(|(i, j)| format!("{} {} 1 {m}\n", i + 1, j + 1)).collect::<String>()
    });
    study.write("ties.dat", &rows.concat()).edit("model.toml", "'x1.csv', 'x2.csv'", "'ties.dat'");
    for own in [&clean, &study] {
        own.run("convert model.toml copy.toml", 0);
    }
    for file in ["copy-actors.csv", "copy-network1-wave1.csv", "copy-network1-wave2.csv"] {
        assert_eq!(study.read(file), clean.read(file));
    }
}

#[test]
fn init_takes_what_the_objects_of_rsiena_declare() {
    let study = Study::new();
    let saved = concat!(env!("CARGO_MANIFEST_DIR"), "/../tieflow-io/tests/data/siena.RData");
    std::fs::copy(saved, study.0.path().join("s.RData")).unwrap();
    assert_refused(&study, "saom init s.RData --output m.toml", &["`s.RData#study`"]);
    study.run("saom init s.RData#classes --output groups.toml", 0);
    assert_eq!(study.json("saom describe groups.toml", 0)["groups"].as_array().unwrap().len(), 2);
    study.run("saom init s.RData#study --output m.toml", 0);
    let model: Value = toml::from_str(&study.read("m.toml")).unwrap();
    assert_eq!(model["covariate"], json!({"years": {}, "fee": {"centered": false}}));
    study.edit("m.toml", "centered = false", "");
    assert_refused(&study, "saom describe m.toml", &["`centered = false` for `fee`"]);
}

/// The second wave, with a further column.
fn with_column(study: &Study, name: &str, cell: impl Fn(usize, usize) -> usize) {
    let rows = ties(2).into_iter().map(|(i, j)| format!("p{i},p{j},{}\n", cell(i, j)));
    study.write("x2.csv", &format!("source,target,{name}\n{}", rows.collect::<String>()));
}

#[test]
fn a_lone_column_is_the_code_of_a_tie_only_if_something_says_so() {
    let study = plain("non_respondents = []");
    for name in ["mutual", "same_sex", "school_id"] {
        with_column(&study, name, |i, _| i % 2);
        assert_refused(&study, DESCRIBE, &[name, "value_column", "ignore"]);
    }
    for name in ["tie", "Code", "x"] {
        with_column(&study, name, |i, _| i % 2);
        assert_eq!(second_wave(&study)["ties"], 60);
    }
    with_column(&study, "grade", |_, _| 10);
    assert_eq!(
        (&second_wave(&study)["ties"], &second_wave(&study)["structural"]),
        (&json!(120), &json!(0))
    );
    with_column(&study, "mutual", |i, _| i % 2);
    assert_eq!(
        second_wave(study.edit("model.toml", "waves", "ignore = ['mutual']\nwaves"))["ties"],
        120
    );
}

#[test]
fn the_keys_of_a_multigraph_may_name_relations() {
    let study = plain("");
    let nodes: String = (0..ACTORS).map(|i| format!("<node id='p{i}'/>")).collect();
    let graph = |id: fn(usize) -> String| {
        let edge = |(k, (i, j))| format!("<edge source='p{i}' target='p{j}' id='{}'/>", id(k));
        let edges: String = ties(2).into_iter().enumerate().map(edge).collect();
        study.write("x2.csv", &format!("<graphml><graph>{nodes}{edges}</graph></graphml>"));
    };
    graph(|k| format!("e{k}"));
    assert_eq!(second_wave(&study)["ties"], 120);
    graph(|k| if k % 4 == 3 { "dislike" } else { "friend" }.into());
    assert_refused(&study, DESCRIBE, &["`key`", "friend, dislike", "select"]);
    study.write("x1.csv", &study.read("x2.csv"));
    study.edit("model.toml", "waves", "select = { key = ['friend'] }\nwaves");
    assert_eq!(second_wave(&study)["ties"], 90);
}

#[test]
fn a_nomination_that_its_pattern_misses_is_refused() {
    let study = plain("nominations = ['friend*']");
    let survey = |file: &str, header: &str, wave| {
        let row = |own: &[(usize, usize)]| {
            own.iter().fold(format!("\np{}", own[0].0), |row, (_, j)| format!("{row},p{j}"))
        };
        study.write(
            file,
            &ties(wave).chunks(4).map(row).fold(format!("id,{header}"), |a, b| a + &b),
        );
    };
    survey("x1.csv", "friend1,friend2,friend3,friend4", 1);
    for (header, named) in [
        ("friend1,friend2,friend3_w2,friend4", "number 3"),
        ("friend1,friend2,friend3,friend3.1", "`friend3.1`"),
        ("friend1,friend2,friend3,freind4", "`freind4`"),
        ("friend1,friend2,friend3,friend4_w2", "`friend4_w2`"),
    ] {
        survey("x2.csv", header, 2);
        assert_refused(&study, DESCRIBE, &["`friend*`", named]);
    }
    survey("x2.csv", "friend1,friend2,friend3,enemy1", 2);
    assert_eq!(second_wave(&study)["ties"], 90);
}

#[test]
fn an_undirected_network_shows_non_response_by_the_other_answers() {
    let absent = [2, 8, 14, 20, 26];
    let score =
        |i: usize| if absent.contains(&i) { String::new() } else { (1 + i % 4).to_string() };
    let model = "tie_rule = 'forcing'\n[behavior.z]\ncolumns = ['a', 'b']";
    let study = class(|i| format!("{},{}", 1 + i % 3, score(i)), model);
    let present = ties(2).into_iter().filter(|(i, j)| !absent.contains(i) && !absent.contains(j));
    let both_ways = |(i, j)| [(i, j), (j, i)];
    study.write("x1.csv", &list(ties(1).into_iter().flat_map(both_ways)));
    study.write("x2.csv", &list(present.flat_map(both_ways)));
    assert_refused(&study, DESCRIBE, &["`p2`, `p8`", "other answers are missing"]);
    // Without that sign, actors may simply have left.
    study.write("a.csv", &plain("").read("a.csv")).run(DESCRIBE, 0);
}

#[test]
fn a_wave_that_is_unlike_the_others_is_refused() {
    let study = plain("non_respondents = []");
    study.write("x2.csv", &list(ties(2).into_iter().flat_map(|(i, j)| [(i, j), (j, i)])));
    assert_refused(&study, DESCRIBE, &["at wave 2", "undirected", "`directed = true`"]);
    study.edit("model.toml", "waves", "directed = true\nwaves").run(DESCRIBE, 0);
    study.write("x2.csv", "source,target\n");
    assert_refused(&study, DESCRIBE, &["no ties", "`empty_waves = true`"]);
    assert_eq!(
        second_wave(study.edit("model.toml", "waves", "empty_waves = true\nwaves"))["ties"],
        0
    );
    study.run("convert model.toml copy.toml", 0);
    study.run("saom describe copy.toml", 0);
}

#[test]
fn waves_out_of_their_own_order_are_refused() {
    let study = plain("");
    let rows = |wave, label: &str| -> String {
        ties(wave).into_iter().map(|(i, j)| format!("p{i},p{j},{label}\n")).collect()
    };
    let write = |file, rows: String| _ = study.write(file, &format!("source,target,wave\n{rows}"));
    write("x1.csv", rows(1, "2"));
    write("x2.csv", rows(2, "1"));
    assert_refused(&study, DESCRIBE, &["the wave `1`", "after one that has `2`"]);
    write("x1.csv", rows(1, "Sep99") + &rows(2, "Sep00"));
    study.edit("model.toml", ", 'x2.csv'", "");
    assert_refused(&study, DESCRIBE, &["`Sep00`", "wave_order"]);
    study.edit("model.toml", "actors", "wave_order = ['Sep99', 'Sep00']\nactors").run(DESCRIBE, 0);
}
