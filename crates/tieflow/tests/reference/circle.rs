//! Agreement with a plain implementation of circle links.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde_json::Value;

fn links_as_the_plain_implementation(reference: &Path) -> Result<(), Failed> {
    let expected: Value =
        serde_json::from_str(&std::fs::read_to_string(reference.join("circle/expected.json"))?)?;
    let cases = expected["cases"].as_array().filter(|cases| !cases.is_empty()).ok_or("no cases")?;
    for case in cases {
        let arguments: Vec<String> = serde_json::from_value(case["args"].clone())?;
        for (rule, key) in [("paper", "values"), ("all", "ties_all"), ("chain", "ties_chain")] {
            let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tieflow"));
            command
                .arg("circle")
                .arg(reference.join(case["file"].as_str().ok_or("no file")?))
                .args(&arguments);
            let ours: Value = serde_json::from_slice(
                &command.args(["--ties", rule, "--baselines", "--json"]).output()?.stdout,
            )?;
            for (name, value) in case[key].as_object().into_iter().flatten() {
                let theirs = value.get("oracle").unwrap_or(value).as_f64().ok_or("no value")?;
                let tolerance = if name.starts_with("p_") { 1e-6 * theirs } else { 1e-9 };
                let agrees =
                    ours[name].as_f64().is_some_and(|ours| (ours - theirs).abs() <= tolerance);
                assert!(
                    agrees,
                    "{name} of {} {arguments:?}, {rule}: {} for {theirs}",
                    case["file"], ours[name]
                );
            }
        }
    }
    Ok(())
}

pub fn trials(reference: &Path) -> Vec<Trial> {
    let reference = reference.to_owned();
    vec![Trial::test("circle-link", move || links_as_the_plain_implementation(&reference))]
}
