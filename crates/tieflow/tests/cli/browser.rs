//! A report as a browser lays it out. `TIEFLOW_CHROMIUM` names the browser, if not `chromium`.

use std::process::Command;

use serde_json::{Value, json};

use super::Study;

const NAME: &str = "<script>$a_b$&amp;";

/// What `probe.js` finds in a page.
fn probe(study: &Study, page: &str) -> Value {
    let folder = study.0.path();
    let files = folder.join("out").read_dir().unwrap().map(|file| file.unwrap().path());
    let figures: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|e| e == "svg")).collect();
    let figures: Vec<_> =
        figures.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    study.write(
        "probe.js",
        &format!("const files = {};\n{}", json!(figures), include_str!("probe.js")),
    );
    study.write("page.html", &(study.read(page) + "<script src=\"probe.js\"></script>"));

    let mut browser =
        Command::new(std::env::var_os("TIEFLOW_CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    // Chromium does not start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    let output = browser.arg("--dump-dom").arg(folder.join("page.html")).output().unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    let found = shown.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>"));
    let (found, _) = found.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(found).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_report_is_legible_and_runs_nothing() {
    let study = Study::new();
    study.edit("small.toml", "sameX(sex)", &format!("sameX({NAME})"));
    study.edit("small.toml", "[covariate.sex]", &format!("[covariate.\"{NAME}\"]"));
    study.edit("small.toml", "transTrip", "gwespFF");
    study.run("saom fit small.toml --out out", 0);
    let page = probe(&study, "out/fit.html");
    assert_eq!(page["faults"], json!([]));
    assert_eq!([&page["figures"], &page["files"]], [3, 3]);
    for place in ["cells", "labels"] {
        assert!(page[place].to_string().contains(NAME), "{place}: {page}");
    }
}
