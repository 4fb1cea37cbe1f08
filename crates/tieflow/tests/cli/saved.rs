//! What is saved comes back whole.

use serde_json::{Value, json};
use tieflow::io::store::{self, Content};
use tieflow::saom::{ModelFile, read_fit};

use crate::{Study, assert_refused};

const FIT: &str = "small.fit-0.1.0.json";

#[test]
fn a_fit_of_the_first_version_is_read_whole_and_knows_its_data() {
    let study = Study::new();
    let saved: Value = serde_json::from_str(&study.read(FIT)).unwrap();
    let read = json!(read_fit(&study.0.path().join(FIT)).unwrap());
    assert!(saved.as_object().unwrap().iter().all(|(key, value)| read[key] == *value));

    let gof = format!("saom gof small.toml --at {FIT} --runs 100");
    assert_eq!(study.json(&gof, 0)["conditional"], false);
    study.edit("small.toml", "non_respondents", "max_degree = 29\nnon_respondents");
    assert_refused(&study, &gof, &[FIT, "another model", "`friendship`"]);
}

#[test]
fn notes_pass_through_a_store_to_the_results() {
    let study = Study::new();
    let mut panel = ModelFile::read(&study.0.path().join("small.toml")).unwrap().panel().unwrap();
    panel.notes = vec!["A doubt.".into()];
    let model = "[network.friendship]\neffects = ['density']".into();
    store::write(&study.0.path().join("noted.h5"), &Content::Panel { panel, model }).unwrap();
    for command in ["describe noted.h5", "simulate noted.h5 --at truth.json --runs 2"] {
        assert_eq!(study.json(&format!("saom {command}"), 0)["notes"][0], "A doubt.");
    }
}
