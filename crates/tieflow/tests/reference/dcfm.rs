//! Agreement with a plain implementation of the DCFM.

use std::path::Path;
use std::process::Command;

use libtest_mimic::{Failed, Trial};
use serde_json::{Map, Value};

fn simulates_as_the_plain_implementation(reference: &Path) -> Result<(), Failed> {
    let settings: Map<String, Value> =
        serde_json::from_str(&std::fs::read_to_string(reference.join("dcfm/expected.json"))?)?;
    assert!(!settings.is_empty());
    for (name, setting) in settings {
        let parameters = setting["params"].as_object().ok_or("no parameters")?;
        let flags =
            parameters.iter().map(|(key, value)| format!("--{}={value}", key.replace('_', "-")));
        let mut command = Command::new(env!("CARGO_BIN_EXE_tieflow"));
        command.args(["dcfm", "simulate", "--replicates", "400", "--json"]).args(flags);
        let ours: Value = serde_json::from_slice(&command.output()?.stdout)?;
        let theirs = &setting["expected"];
        let errors = theirs.as_object().into_iter().flatten().map(|(key, _)| key);
        for key in errors.filter_map(|key| key.strip_suffix("_se")) {
            let both = |key: &str| ours[key].as_f64().zip(theirs[key].as_f64()).ok_or("no value");
            let ((a, b), (a_se, b_se)) = (both(key)?, both(&format!("{key}_se"))?);
            assert!((a - b).abs() <= 4.0 * a_se.hypot(b_se), "{key} of {name}: {a} for {b}");
        }
    }
    Ok(())
}

pub fn trials(reference: &Path) -> Vec<Trial> {
    let reference = reference.to_owned();
    vec![Trial::test("dcfm", move || simulates_as_the_plain_implementation(&reference))]
}
