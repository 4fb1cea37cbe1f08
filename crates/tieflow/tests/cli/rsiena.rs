//! RSiena's saved objects as a model.

use std::path::Path;

use super::{Study, assert_refused};

fn with_objects() -> Study {
    let (study, fixtures) =
        (Study::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures"));
    for name in ["network.rds", "coevolution.rds", "groups.rds", "two-mode.rds"] {
        std::fs::copy(fixtures.join("rsiena").join(name), study.0.path().join(name)).unwrap();
    }
    study
}

#[test]
fn the_model_file_of_saved_objects_gives_their_fit() {
    let study = with_objects();
    for (name, expected) in [
        (
            "network",
            &["gwespFF(p=40)", "X(primary) = 0.2", "recip * timeDummy(3)", "Not used: unused"][..],
        ),
        (
            "coevolution",
            &["RateXDummy(sex, 2)", "timeDummy(3) = 0", "allow_only = false", "missing_after"],
        ),
        ("groups", &["transTrip * timeDummy(3)", "unconditional"]),
        ("two-mode", &["pairwise_forcing", "max_degree = 8"]),
    ] {
        study.run(&format!("saom init {name}.rds --output {name}.toml"), 0);
        let text = study.read(&format!("{name}.toml"));
        assert!(expected.iter().all(|part| text.contains(part)), "{text}");
        let [saved, written] =
            ["rds", "toml"].map(|kind| study.json(&format!("saom fit {name}.{kind}"), 0));
        assert_eq!(saved["parameters"], written["parameters"]);
    }
}

#[test]
fn a_model_cannot_be_silent_on_what_the_data_declare() {
    let study = with_objects();
    study.run("saom init coevolution.rds --output full.toml", 0);
    study.edit("full.toml", "allow_only = false", "");
    assert_refused(&study, "saom describe full.toml", &["`allow_only = false` for `friends`"]);
    study.run("saom init coevolution.rds#data --output guessed.toml", 0);
    let guessed = study.read("guessed.toml");
    assert!(guessed.contains("allow_only = false") && !guessed.contains("timeDummy"), "{guessed}");
}

#[test]
fn several_studies_or_none_are_refused() {
    let study = with_objects();
    assert_refused(
        &study,
        "saom init network.rds groups.rds --output m.toml",
        &["effects objects", "name one"],
    );
    assert_refused(&study, "saom fit network.rds#data", &["no effects object"]);
}
