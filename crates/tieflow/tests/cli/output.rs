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

/// Runs a command whose input has been copied to where one of its outputs goes.
#[track_caller]
fn assert_kept(study: &Study, source: &str, input: &str, command: &str) {
    let content = study.read(source);
    study.write(input, &content);
    let message = study.run(&format!("{command} --out ."), 2).stderr;
    let message = String::from_utf8(message).unwrap();
    let says = |reason| message.contains(&format!("{input}: {reason}"));
    assert!(says("this is an input") || says("the file exists"), "{message}");
    assert_eq!(study.read(input), content);
    std::fs::remove_file(study.0.path().join(input)).unwrap();
}

#[test]
fn no_command_replaces_an_input_in_its_folder() {
    let study = Study::new();
    study.run("example all", 0);
    study.run("growth simulate --nodes 200 --days 100 --lambda 0.01 --alpha 0.8 --beta 0.002 --output e.csv", 0);
    let cases = [
        ("truth.json", "fit.json", "saom fit model.toml --from @"),
        ("truth.json", "simulation.json", "saom simulate model.toml --at @"),
        ("truth.json", "gof.json", "saom gof model.toml --at @"),
        ("truth.json", "tests.json", "saom test model.toml --at @"),
        ("truth.json", "power.json", "saom power model.toml --at @"),
        ("truth.json", "table.json", "saom table @"),
        ("model.toml", "description.html", "saom describe @"),
        ("contacts.csv", "circle-egos.csv", "circle @"),
        ("contacts.csv", "circle-measures.csv", "circle @"),
        ("contacts.csv", "conversion.json", "convert @ c.h5"),
        ("e.csv", "growth-arrival-rates.csv", "growth fit @ --no-locality"),
        ("all/weights.csv", "dcfm-draws.h5", "dcfm fit @"),
    ];
    for (source, input, command) in cases {
        assert_kept(&study, source, input, &command.replace('@', input));
    }
    study.edit("model.toml", "actors.csv", "all/../description-covariates.csv");
    assert_kept(&study, "actors.csv", "description-covariates.csv", "saom describe model.toml");
}

#[test]
fn an_earlier_table_that_is_now_an_input_is_not_removed() {
    let study = Study::new();
    study.run("saom describe model.toml --out .", 0);
    let (kept, stale) = ("description-covariates.csv", "description-covariates.tex");
    let model = "[network.x]\nwaves = ['friendship1.csv', 'friendship2.csv']";
    study.write(kept, &study.read("actors.csv"));
    study.write("model.toml", &format!("actors = '{kept}'\n{model}"));
    for _ in 0..2 {
        study.run("saom describe model.toml --out .", 0);
        assert!(
            study.read(kept) == study.read("actors.csv") && !study.0.path().join(stale).exists()
        );
    }
}
