//! Study files as people keep them give the data of clean ones, or a message.

mod assumptions;
mod surveys;

use std::fmt::Write;

use serde_json::Value;

use super::{Study, assert_refused};

const DESCRIBE: &str = "saom describe model.toml";
const NETWORK: &str = "actors = 'a.csv'\n[network.x]\nwaves = ['1.csv', '2.csv']\n";
const ACTORS: &str = "id,sex,class,z1,z2\n1,girl,3a,1,2\n2,girl,3a,1,3\n3,girl,3a,2,2\n\
    4,girl,3a,2,1\n5,boy,3b,1,1\n6,boy,3b,3,2\n";

fn study(more: &str) -> Study {
    let study = Study::new();
    for folder in [".", "g", "h"] {
        std::fs::create_dir_all(study.0.path().join(folder)).unwrap();
        study
            .write(&format!("{folder}/a.csv"), ACTORS)
            .write(&format!("{folder}/1.csv"), "from,to\n1,2\n4,3\n")
            .write(&format!("{folder}/2.csv"), "from,to\n1,2\n2,3\n");
    }
    study.write("model.toml", &format!("{NETWORK}{more}"));
    study
}

fn in_groups(more: &str) -> Study {
    let study = study(more);
    study.edit("model.toml", "actors", "groups = ['g', 'h']\nactors");
    study
}

fn described(study: &Study) -> Value {
    study.json(DESCRIBE, 0)
}

/// A matrix of the six actors, with `lower` in place of its lower triangle if that is given.
fn matrix(value: fn(usize) -> usize, lower: Option<&str>) -> String {
    let mut text = String::from(",1,2,3,4,5,6");
    for i in 1..=6 {
        write!(text, "\n{i}").unwrap();
        for j in 1..=6 {
            let own = if i == j { 0 } else { value(i + j) }.to_string();
            write!(text, ",{}", lower.filter(|_| j < i).unwrap_or(&own)).unwrap();
        }
    }
    text
}

#[test]
fn a_slip_does_not_become_a_category() {
    let sex = "[covariate.sex]\ncolumns = ['sex']\n";
    for (word, expected) in [
        ("gril", "spelling of `girl`"),
        ("g", "spelling of `girl`"),
        ("girl.", "spelling of `girl`"),
        ("?", "may stand for a missing value"),
        ("n.a.", "may stand for a missing value"),
        ("9", "`9` is a number among words"),
    ] {
        let study = study(sex);
        study.edit("a.csv", "girl", word);
        assert_refused(&study, DESCRIBE, &["a.csv:2:", expected]);
        study.edit("model.toml", "columns", &format!("missing = ['{word}']\ncolumns"));
        assert_eq!(described(&study)["covariates"][0]["missing"], 1);
    }
    for [usual, rare] in
        [["class a", "class b"], ["room11", "room12"], ["1_11", "11_1"], ["A", "A-"], ["m", "f"]]
    {
        let study = study(sex);
        study.write("a.csv", &ACTORS.replace("girl", usual)).edit("a.csv", usual, rare);
        assert_eq!(described(&study)["covariates"][0]["categories"].as_array().unwrap().len(), 3);
    }
}

#[test]
fn a_slip_does_not_shrink_a_subset() {
    for (subset, old, new) in [
        ("class = ['3a']", "3a", "3 a"),
        ("sex = ['girl']", "girl", "gril"),
        ("z1 = [1]", ",1,", ",l,"),
    ] {
        let study = study(&format!("[subset]\n{subset}"));
        assert_refused(study.edit("a.csv", old, new), DESCRIBE, &["a.csv:2:", "out of the subset"]);
    }
    let study = in_groups("[subset]\nclass = ['3a', '3c']");
    assert_refused(&study, DESCRIBE, &["no actor has `3c`"]);
    let groups = &described(study.edit("h/a.csv", "3b", "3c"))["groups"];
    assert_eq!([&groups[0]["actors"], &groups[1]["actors"]], [4, 5]);
}

#[test]
fn groups_agree_on_the_order_of_unnamed_columns() {
    let study = in_groups("[behavior.z]\ncolumns = [4, 5]");
    assert_refused(study.edit("h/a.csv", "z1,z2", "z2,z1"), DESCRIBE, &["h/a.csv:1:", "`z1`"]);
    described(study.edit("model.toml", "[4, 5]", "['z1', 'z2']"));

    let study = in_groups("[behavior.z]\nfile = 'z.csv'");
    let scores = "id,z1,z2\n1,1,1\n2,2,2\n3,3,3\n4,4,4\n5,5,5\n6,6,6";
    study.write("g/z.csv", scores).write("h/z.csv", scores);
    described(study.edit("h/z.csv", "id,z1,z2", "z1,z2,id"));
    assert_refused(study.edit("h/z.csv", "z1,z2", "z2,z1"), DESCRIBE, &["h/z.csv:1:", "`z1`"]);
}

#[test]
fn an_undirected_wave_may_have_each_pair_once() {
    let study = study("tie_rule = 'forcing'");
    let once = described(&study);
    assert_eq!(once, described(study.edit("1.csv", "4,3\n", "4,3\n3,4\n2,1\n")));
    assert_refused(study.edit("1.csv", "3,4\n", ""), DESCRIBE, &["wave 1 is not symmetric"]);

    let wave = |lower| study.write("1.csv", &matrix(|sum| sum % 2, lower));
    let full = described(wave(None));
    assert_eq!(full, described(wave(Some(""))));
    assert_eq!(full, described(wave(Some("NA"))));
    assert_refused(wave(Some("0")), DESCRIBE, &["wave 1 is not symmetric"]);
}

#[test]
fn half_of_a_dyadic_covariate_is_completed_or_refused() {
    let study = study("[dyadic.w]\nwaves = ['w.csv']");
    let distances = |lower| study.write("w.csv", &matrix(|sum| sum, lower));
    assert_eq!(described(distances(None)), described(distances(Some(""))));
    assert_refused(distances(Some("0")), DESCRIBE, &["w.csv", "one direction only"]);

    described(study.write("w.csv", "from,to\n1,2\n3,5"));
    study.edit("model.toml", "[dyadic", "tie_rule = 'forcing'\n[dyadic");
    assert_refused(&study, DESCRIBE, &["w.csv", "one direction only"]);
}

#[test]
fn the_ids_of_a_two_mode_wave_are_not_a_node() {
    let study = study("two_mode = true\nties = [1, 2]");
    let waves = |text| study.write("1.csv", text).write("2.csv", text);
    let first = described(waves("id,a,b\n6,1,0\n5,1,1\n4,0,0\n3,0,1\n2,0,0\n1,0,0"));
    let last = "a,b,id\n1,0,6\n1,1,5\n0,0,4\n0,1,3\n0,0,2\n0,0,1";
    assert_eq!(first, described(waves(last)));
    let numbered = ",ID,a,b\n1,6,1,0\n2,5,1,1\n3,4,0,0\n4,3,0,1\n5,2,0,0\n6,1,0,0";
    assert_eq!(first, described(waves(numbered)));
    assert_refused(
        waves(last).edit("1.csv", "id", "pid"),
        DESCRIBE,
        &["column 3 has the actors' ids"],
    );
}

#[test]
fn a_lone_word_is_a_category_unless_it_is_a_slip_or_an_absence() {
    let study = study("[covariate.sex]\ncolumns = ['sex']\n");
    let actors = |last: &str| {
        let rows = (1..=10).map(|id| format!("{id},{}\n", ["fille", "garçon"][id % 2]));
        study.write("a.csv", &format!("id,sex\n{}11,{last}", rows.collect::<String>()))
    };
    let clean = described(actors("garçon"));
    for unseen in ["garc\u{327}on", "\u{a0}GARÇON\u{200b}"] {
        assert_eq!(described(actors(unseen)), clean);
    }
    assert_refused(actors("garcon"), DESCRIBE, &["a.csv:12:", "spelling of `garçon`"]);
    assert_eq!(described(actors("autre"))["covariates"][0]["categories"][0], "autre");
    assert_refused(actors("absent"), DESCRIBE, &["a.csv:12:", "`absent` may stand for a missing"]);
    study.edit("model.toml", "columns", "valid = ['absent']\ncolumns");
    assert_eq!(described(&study)["covariates"][0]["categories"][0], "absent");
    study.run("convert model.toml copy.toml", 0);
    assert_eq!(study.json("saom describe copy.toml", 0), described(&study));
}

#[test]
fn a_code_for_missing_is_no_value_unless_it_is_valid() {
    for (kind, columns) in [("covariate", "['z1']"), ("behavior", "['z1', 'z2']")] {
        for code in ["-9", "9"] {
            let study = study(&format!("[{kind}.z]\ncolumns = {columns}\n"));
            study.edit("a.csv", "3a,1", &format!("3a,{code}"));
            assert_refused(&study, DESCRIBE, &["model.toml:4:", &format!("has the value {code},")]);
            study.edit("model.toml", "columns", &format!("valid = [{code}]\ncolumns"));
            study.run("convert model.toml copy.toml", 0);
            assert_eq!(study.json("saom describe copy.toml", 0), described(&study));
        }
    }
}

#[test]
fn a_blank_cell_does_not_shrink_a_subset_unasked() {
    let subset = |keys: &str| {
        let study = study(&format!("[subset]\n{keys}"));
        study.edit("a.csv", "6,boy,3b", "6,boy,");
        study
    };
    assert_refused(&subset("class = ['3a']"), DESCRIBE, &["model.toml:5:", "`6` has no `class`"]);
    for (keys, actors) in [
        ("class = ['3a', 'NA']", 5),
        ("class = ['3a']\ndrop_missing = ['class']", 4),
        ("class = ['3a']\nsex = ['girl']", 4),
    ] {
        assert_eq!(described(&subset(keys))["actors"], actors, "{keys}");
    }
}

#[test]
fn a_sheet_is_an_input_that_is_not_replaced() {
    let study = Study::new();
    let book = concat!(env!("CARGO_MANIFEST_DIR"), "/../tieflow-io/tests/data/study.xlsx");
    std::fs::copy(book, study.0.path().join("book.csv")).unwrap();
    assert_eq!(study.json("convert book.csv#mail mail.h5", 0)["events"], 2);
    assert_refused(&study, "convert book.csv#mail book.csv --force", &["input"]);
    study.write("mail.csv", "t,i,j\n03/04/2020,1,2");
    study.write("model.toml", "[network.x]\nevents = 'mail.csv'\ncuts = [1, 2, 3]");
    assert_refused(&study, DESCRIBE, &["`date_format = \"%d/%m/%Y\"`"]);
}
