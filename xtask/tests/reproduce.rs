//! `cargo xtask reproduce`, offline. The run on real data is ignored without `TIEFLOW_DATA`.

use std::path::Path;
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;

struct Run {
    terminal: String,
    markdown: String,
    results: Value,
}

fn reproduce(data: Option<&Path>) -> Result<Run, Failed> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(["reproduce", "--offline", "--cache", "cache", "--out", "."]).current_dir(&folder);
    let data = data.into_iter().flat_map(|data| [Path::new("--data"), data]);
    let output = command.env_remove("TIEFLOW_DATA").args(data).output()?;
    assert!(output.status.success(), "{output:?}");

    let read = |file: &str| std::fs::read_to_string(folder.path().join(file));
    let html = read("coevolution.html")?;
    assert!(read("index.html")?.contains("coevolution.html"));
    assert_eq!(html.matches("<svg").count(), 7, "five pictures of the class, and two charts");
    assert!(!["src=", "<link", "NaN"].iter().any(|text| html.contains(text)));

    let results = serde_json::from_str::<Value>(&read("coevolution.json")?)?["results"].take();
    assert_eq!(results["school"]["fit"]["parameters"].as_array().map(Vec::len), Some(52));
    Ok(Run {
        terminal: String::from_utf8(output.stdout)?,
        markdown: read("coevolution.md")?,
        results,
    })
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn synthetic_data_are_marked_and_recovered() -> Result<(), Failed> {
    let Run { terminal, markdown, results } = reproduce(None)?;
    assert!(terminal.contains("SYNTHETIC DATA"));
    assert!(markdown.lines().nth(2).is_some_and(|top| top.contains("SYNTHETIC DATA")));
    assert!(results["comparison"].is_null() && !markdown.contains("published"));
    for study in [&results["class"], &results["school"]] {
        assert_eq!(items(&study["truth"]).len(), items(&study["fit"]["parameters"]).len());
        for (parameter, truth) in
            items(&study["fit"]["parameters"]).iter().zip(items(&study["truth"]))
        {
            let [estimate, se, truth] =
                [&parameter["estimate"], &parameter["se"], truth].map(Value::as_f64);
            let error = (estimate.ok_or("no estimate")? - truth.ok_or("no truth")?).abs();
            assert!(error < 4.0 * se.ok_or("no standard error")?, "{parameter}");
        }
    }
    Ok(())
}

fn real_data_are_set_beside_the_talk(data: &Path) -> Result<(), Failed> {
    let Run { terminal, markdown, results } = reproduce(Some(data))?;
    assert!(!terminal.contains("SYNTHETIC") && !markdown.contains("\n> "), "a warning was raised");
    assert_eq!(results["school"]["description"]["actors"], 129);
    let comparison = &results["comparison"];
    let tables = comparison["tables"].as_object().ok_or("no tables")?;
    assert_eq!(tables.values().map(|cells| items(cells).len()).sum::<usize>(), 17);
    // These do not depend on how the music scales were made up.
    let expected_to_agree =
        items(&tables["Slide 38, gender"]).iter().chain(items(&comparison["implied"]));
    assert_eq!(expected_to_agree.filter(|pair| pair["agrees"] == true).count(), 8);
    assert_eq!(markdown.matches("| held |").count() + markdown.matches("| not held: ").count(), 18);
    Ok(())
}

fn main() -> std::process::ExitCode {
    let data = std::env::var_os("TIEFLOW_DATA");
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(data.clone().unwrap_or_default());
    let trials = vec![
        Trial::test(
            "synthetic_data_are_marked_and_recovered",
            synthetic_data_are_marked_and_recovered,
        ),
        Trial::test("real_data_are_set_beside_the_talk", move || {
            real_data_are_set_beside_the_talk(&folder)
        })
        .with_ignored_flag(data.is_none()),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
