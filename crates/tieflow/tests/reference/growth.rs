//! Agreement with a plain implementation of the growth measures.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde_json::Value;

fn assert_agree(path: &str, ours: &Value, theirs: &Value) {
    if let Some(entries) = theirs.as_object() {
        return entries
            .iter()
            .for_each(|(key, value)| assert_agree(&format!("{path}.{key}"), &ours[key], value));
    }
    let (Some(found), Some(expected)) = (ours.as_f64(), theirs.as_f64()) else {
        panic!("{path}: {ours} for {theirs}");
    };
    let key = path.rsplit('.').next().unwrap_or_default();
    let tolerance = match key {
        _ if theirs.is_u64() => 0.0,
        _ if key.ends_with("loglik") => 0.01,
        _ if key.ends_with("se") => 0.01 * expected,
        "beta" | "lambda" => 0.001 * expected,
        // It is given to six digits.
        "span_days" => 5e-6 * expected,
        _ => 0.001,
    };
    assert!((found - expected).abs() <= tolerance, "{path}: {found} for {expected}");
}

fn fits_as_the_plain_implementation(reference: &Path) -> Result<(), Failed> {
    let expected: Value =
        serde_json::from_str(&std::fs::read_to_string(reference.join("growth/expected.json"))?)?;
    for (file, theirs) in
        expected.as_object().filter(|files| !files.is_empty()).ok_or("no files")?
    {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tieflow"));
        let output =
            command.args(["growth", "fit", "--json"]).arg(reference.join(file)).output()?;
        assert_agree(file, &serde_json::from_slice(&output.stdout)?, theirs);
    }
    Ok(())
}

pub fn trials(reference: &Path) -> Vec<Trial> {
    let reference = reference.to_owned();
    vec![Trial::test("growth", move || fits_as_the_plain_implementation(&reference))]
}
