//! What the commands write, and what they leave alone.

use super::{Study, assert_refused};

#[test]
fn the_example_is_written_and_replaces_nothing() {
    let study = Study::new();
    study.run("example", 0);
    study.run("example", 0);
    assert_eq!(study.json("saom describe tieflow-example/model.toml", 0)["actors"], 30);

    study.write("actors.csv", "mine");
    assert_refused(&study, "example .", &["actors.csv", "exists"]);
    assert_eq!(study.read("actors.csv"), "mine");
    assert!(!study.0.path().join("weights.csv").exists());
}

#[test]
fn each_shell_gets_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Study::new().run(&format!("completions {shell}"), 0).stdout;
        assert!(String::from_utf8(script).unwrap().contains("no-stars"), "{shell}");
    }
}
