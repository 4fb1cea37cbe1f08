//! The commands of the README and the tutorial, taken from those pages and run in an empty folder.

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
    let table = follow("docs/tutorial.md");
    let table = std::fs::read_to_string(table.path().join("class/paper/table-estimates.tex"));
    assert!(table.unwrap().contains("three-cycles &  &  &  & $-$0."));
}
