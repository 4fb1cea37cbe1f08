//! The manual: its links, and the commands of the README and the tutorial, run in an empty folder.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// The `sh` blocks that call the program, and the `toml` blocks that start with their file's name.
fn script(page: &str) -> String {
    let step = |block: &str| match block.split_once('\n')? {
        ("sh", commands) if commands.starts_with("tieflow ") => Some(commands.to_owned()),
        ("toml", text) => {
            let name = text.lines().next()?.strip_prefix("# ")?;
            Some(format!("cat > {name} <<'END'\n{text}END\n"))
        }
        _ => None,
    };
    page.split("```").skip(1).step_by(2).filter_map(step).collect()
}

fn follow(page: &str) -> TempDir {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page);
    let page = std::fs::read_to_string(page).unwrap();
    let script = script(&page);
    let commands = |text: &str| text.lines().filter(|line| line.starts_with("tieflow ")).count();
    assert_eq!(commands(&script), commands(&page), "a command of the page is not run");

    let program = Path::new(env!("CARGO_BIN_EXE_tieflow")).parent().unwrap();
    let path = format!("{}:{}", program.display(), std::env::var("PATH").unwrap());
    let folder = tempfile::tempdir().unwrap();
    let mut shell = Command::new("sh");
    let output = shell.args(["-exc", &script]).env("PATH", path).current_dir(&folder).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder
}

#[test]
fn the_readme_can_be_followed() {
    assert!(follow("README.md").path().join("tieflow-example/results/fit.html").exists());
}

#[test]
fn the_tutorial_ends_in_a_table() {
    let folder = follow("docs/tutorial.md");
    let gof = std::fs::read_to_string(folder.path().join("class/first/gof.json")).unwrap();
    let gof: serde_json::Value = serde_json::from_str(&gof).unwrap();
    let first = gof["candidates"].as_array().unwrap().iter().take(2).map(|own| &own["effect"]);
    assert!(first.clone().any(|effect| effect == "cycle3"));
    let table = std::fs::read_to_string(folder.path().join("class/paper/table-estimates.tex"));
    assert!(table.unwrap().contains("three-cycles &  &  &  & $-$0."));
}

#[test]
fn the_page_of_answers_can_be_followed() {
    assert!(follow("docs/answers.md").path().join("class/ends.csv").exists());
}

/// What a link to a heading has after its `#`.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere_and_the_index_has_every_page() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let read = |path: &Path| std::fs::read_to_string(path).unwrap_or_default();
    let files = root.join("docs").read_dir().unwrap().map(|file| file.unwrap().path());
    let pages: Vec<_> = files.filter(|file| file.extension().is_some_and(|e| e == "md")).collect();
    let index = read(&root.join("docs/README.md"));
    for name in pages.iter().map(|page| page.file_name().unwrap().to_str().unwrap()) {
        assert!(name == "README.md" || index.contains(&format!("]({name})")), "{name} is unlisted");
    }
    for page in pages.into_iter().chain(["README.md", "CHANGELOG.md"].map(|name| root.join(name))) {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let headings = read(&target);
            let mut anchors = headings
                .lines()
                .filter(|line| line.starts_with('#'))
                .map(|line| anchor(line.trim_start_matches('#')));
            let is_found = target.exists() && (place.is_empty() || anchors.any(|own| own == place));
            assert!(is_found, "{}: {link} leads nowhere", page.display());
        }
    }
}
