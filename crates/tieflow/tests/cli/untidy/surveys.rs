//! Nominations, long tables, and actors who did not respond.

use serde_json::Value;
use tieflow::saom::{ModelFile, data_digest};

use super::DESCRIBE;
use crate::{Study, assert_refused};

const VARIABLES: &str =
    "[behavior.z]\ncolumns = ['z1', 'z2']\n[covariate.sex]\ncolumns = ['sex']\n";
const LONG_VARIABLES: &str = "[behavior.z]\ncolumns = ['z']\n[covariate.sex]\ncolumns = ['sex']\n";

/// One study in each shape. `di` did not respond at wave 2.
fn study() -> Study {
    let study = Study::new();
    study
        .write(
            "wide.csv",
            "id,sex,z1,z2,a1,a2,b1,b2,here1,here2\nann,f,1,2,bo,cy,bo,,1,yes\n\
            bo,m,2,2,ann,0,cy,di,1,1\ncy,f,3,1,Ann,,ann,,1,1\ndi,m,1,,cy,,,,1,0",
        )
        .write("1.csv", ",ann,bo,cy,di\nann,0,1,1,0\nbo,1,0,0,0\ncy,1,0,0,0\ndi,0,0,1,0")
        .write("2.csv", ",ann,bo,cy,di\nann,0,1,0,0\nbo,0,0,1,1\ncy,1,0,0,0\ndi,NA,NA,NA,NA")
        .write(
            "ties.csv",
            "wave,ego,alter\n2,ann,bo\n2,bo,cy\n2,bo,di\n2,cy,ann\n\
            1,ann,bo\n1,ann,cy\n1,bo,ann\n1,cy,ann\n1,di,cy",
        )
        .write(
            "long.csv",
            "pupil,wave,sex,z,friend_1,friend_2,friend_count\ncy,2,F,1,ann,,1\nbo,2,,2,cy,di,2\n\
            ann,2,f,2,bo,,1\ndi,1,m,1,cy,,1\ncy,1,f,3,ann,,1\nbo,1,m,2,ann,,1\nann,1,f,1,bo,cy,2",
        )
        .write("n1.csv", "Spring\nid,f1,f2,f3\nann,bo,cy\nbo,ann\ncy,ann\ndi,cy")
        .write("n2.csv", "id,f1,f2,f3\nann,bo,,\nbo,cy,di,\ncy,ann,,\ndi,99,99,99");
    study
}

fn model<'a>(study: &'a Study, actors: &str, network: &str) -> &'a Study {
    let variables = if actors == "long" { LONG_VARIABLES } else { VARIABLES };
    study.write(
        "model.toml",
        &format!("actors = '{actors}.csv'\n[network.x]\n{network}\n{variables}"),
    )
}

/// The digests of the data, and the notes on them.
fn read(study: &Study) -> (Value, Vec<String>) {
    let file = ModelFile::read(&study.0.path().join("model.toml")).unwrap();
    let groups = file.groups().unwrap();
    (serde_json::json!(data_digest(&groups)), groups[0].notes.clone())
}

const WIDE: &str = "nominations = [['a1', 'a2'], ['b*']]\nnobody = [0]";

#[test]
fn every_shape_gives_the_same_data() {
    let study = study();
    let clean = read(model(&study, "wide", "waves = ['1.csv', '2.csv']"));
    assert_eq!(clean.1, [""; 0]);
    for (actors, network) in [
        ("wide", "waves = ['ties.csv']\nnon_respondents = [[], ['di']]"),
        ("wide", "waves = ['ties.csv']\nresponded = ['here1', 'here2']"),
        ("wide", &format!("{WIDE}\nnon_respondents = [[], ['di']]")),
        ("wide", "waves = ['n1.csv', 'n2.csv']\nnominations = ['f*']\nmissing = [99]"),
        ("wide", "waves = ['long.csv']\nnominations = ['friend*']"),
        ("long", "nominations = ['friend*']"),
        ("long", "waves = ['1.csv', '2.csv']"),
    ] {
        assert_eq!(read(model(&study, actors, network)), clean, "{actors}: {network}");
    }

    let seasons = study
        .read("ties.csv")
        .replace("wave", "term")
        .replace('1', "spring")
        .replace('2', "autumn");
    model(
        study.write("ties.csv", &seasons),
        "wide",
        "waves = ['ties.csv']\nresponded = ['here1', 'here2']",
    );
    study.edit("model.toml", "actors", "wave_column = 'term'\nactors");
    assert_refused(&study, DESCRIBE, &["ties.csv:2:", "`wave_order`"]);
    study.edit("model.toml", "actors", "wave_order = ['Spring', 'Autumn']\nactors");
    assert_eq!(read(&study), clean);
}

#[test]
fn a_row_that_looks_like_no_response_is_pointed_out() {
    let study = study();
    for network in [WIDE, "waves = ['ties.csv']"] {
        let notes = read(model(&study, "wide", network)).1;
        assert!(notes.len() == 1 && notes[0].contains("ties: at wave 2, `di`. If"), "{notes:?}");
        let answered = format!("{network}\nnon_respondents = []");
        assert_eq!(read(model(&study, "wide", &answered)).1, [""; 0]);
    }
}

#[test]
fn an_undirected_tie_is_known_from_its_other_end() {
    let study = study();
    study.write("ties.csv", "wave,from,to\n1,ann,bo\n2,bo,di");
    model(
        &study,
        "wide",
        "waves = ['ties.csv']\ntie_rule = 'forcing'\nnon_respondents = [[], ['di']]",
    );
    let panel = ModelFile::read(&study.0.path().join("model.toml")).unwrap().panel().unwrap();
    let wave = &panel.networks[0].waves[1];
    assert!(wave.ties().ties().eq([(1, 3), (3, 1)]));
    assert!(wave.missing().ties().eq([(0, 3), (2, 3), (3, 0), (3, 2)]));
}

#[test]
fn a_survey_that_contradicts_itself_is_refused() {
    let study = study();
    for (actors, network, expected) in [
        (
            "wide",
            "waves = ['ties.csv']\nnon_respondents = [['di'], []]",
            "model.toml:4: `di` is said not to",
        ),
        ("wide", "waves = ['ties.csv']\nnon_respondents = [['di']]", "each of the 2 waves"),
        ("wide", "waves = ['ties.csv']\nnon_respondents = [[], ['dy']]", "unknown id `dy`"),
        (
            "wide",
            "waves = ['ties.csv']\nresponded = ['here1', 'z2']",
            "wide.csv:2: `2` is not 1 or 0",
        ),
        ("wide", "nominations = [['a*'], ['b*']]", "wide.csv:3: `0` is not in"),
        ("wide", "nominations = ['a*', 'b*']\nnobody = [0]", "a list of columns for each wave"),
        ("wide", "nominations = [['a*'], ['b*']]\nnobody = [0, 'bo']", "is also an id"),
        ("wide", "waves = ['wide.csv', 'wide.csv']", "`nominations`"),
    ] {
        assert_refused(model(&study, actors, network), DESCRIBE, &[expected]);
    }
    model(&study, "long", "waves = ['ties.csv']");
    study.write("ties.csv", &study.read("ties.csv").replace("1,", "3,"));
    assert_refused(&study, DESCRIBE, &["has the waves 1, 2, and another has 2, 3"]);
    study.edit("long.csv", "cy,2", "cy,1").edit("ties.csv", "3,", "1,");
    assert_refused(
        model(&study, "long", "nominations = ['friend*']"),
        DESCRIBE,
        &["long.csv:6: duplicate id `cy`"],
    );
}
