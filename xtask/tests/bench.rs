//! `cargo xtask bench --quick` runs. Nothing here depends on how long anything takes.

use std::process::Command;

use serde_json::Value;

fn quick(names: &[&str], prepare: impl Fn(&mut Command) -> &mut Command) -> Vec<Value> {
    let docs = || std::fs::read("../docs/performance.json").expect("the docs have a record");
    let (folder, before) = (tempfile::tempdir().expect("a folder is free"), docs());
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(["bench", "--quick", "--json", "--out"]).arg(folder.path()).args(names);
    let output = prepare(&mut command).output().expect("the command starts");
    assert!(output.status.success(), "{output:?}");
    assert_eq!(docs(), before);

    let read = |file| std::fs::read_to_string(folder.path().join(file)).expect("it was written");
    assert_eq!(read("bench.json").as_bytes(), output.stdout);
    assert!(read("bench.html").contains("<svg") && read("bench.md").contains("quick"));
    let record: Value = serde_json::from_slice(&output.stdout).expect("it is JSON");
    record["rows"].as_array().cloned().unwrap_or_default()
}

#[test]
fn without_peers_the_rest_is_measured() {
    let rows = quick(&[], |command| command.env("PATH", "").env_remove("TIEFLOW_REFERENCE"));
    assert_eq!(rows.len(), 46);
    let has_two_cores = std::thread::available_parallelism().unwrap().get() > 1;
    for row in rows {
        let is_of = |case: &str| row["work"].as_str().is_some_and(|work| work.contains(case));
        let is_measurable = match row["quantity"].as_str() {
            _ if ["s50", "glasgow", "baerveldt"].into_iter().any(is_of) => false,
            Some("speedup") => false,
            Some("thread_gain") => has_two_cores,
            Some("mebibytes" | "bytes_per_contact") => cfg!(target_os = "linux"),
            _ => true,
        };
        assert_eq!(row["measured"]["value"].as_f64() > Some(0.0), is_measurable, "{row}");
        assert_eq!(row["gap"]["not_measured"].is_string(), !is_measurable, "{row}");
    }
}

/// A check that fails would end the command with status 3.
#[test]
fn the_python_peers_that_are_present_agree() {
    for row in quick(&["circle", "growth", "dcfm"], |command| command) {
        assert!(row["measured"].is_object() || row["gap"]["not_measured"].is_string(), "{row}");
    }
}
