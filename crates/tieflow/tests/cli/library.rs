//! The library's functions beside the commands that call them.

use serde::Serialize;
use tieflow::commands::{Background, News, Remark, Seed, Session, Status, Threads};
use tieflow::commands::{circle, dcfm, growth, saom};
use tieflow::graph::as_key;
use tieflow::saom::{GofSettings, Method, ModelFile, Reason, Run};

use super::*;

fn json(result: impl Serialize) -> Value {
    serde_json::to_value(result).unwrap()
}

#[test]
fn a_study_gives_the_json_of_the_commands() {
    let folder = Study::new();
    let study = ModelFile::read(&folder.0.path().join("small.toml")).unwrap().study().unwrap();
    let run = Run::new().seed(7).threads(1);
    let fit = study.fit(Method::Auto, &run).unwrap();
    assert_eq!(json(&fit), folder.json("saom fit small.toml --seed 7 --out out", 0));
    let gof = study
        .gof(&fit, &GofSettings { runs: 100, by_period: true, ..GofSettings::default() }, &run)
        .unwrap();
    let command = "saom gof small.toml --at out/fit.json --runs 100 --by-period --seed 7";
    assert_eq!(json(gof), folder.json(command, 0));
}

#[test]
fn the_functions_give_the_json_of_the_commands() {
    let folder = Study::new();
    let path = |name| folder.0.path().join(name);
    let session = Session { run: Run::new().seed(7), ..Session::default() };

    let settings = circle::CircleSettings { shuffles: Some(2), ..Default::default() };
    let whole = circle::circle((&path("contacts.csv")).into(), &settings, &session).unwrap();
    assert_eq!(json(whole.result), folder.json("circle contacts.csv --shuffles 2 --seed 7", 0));

    let [days, lambda, alpha, beta] = [50.0, 0.01, 0.8, 0.002].map(Some);
    let settings = growth::SimulateSettings {
        nodes: Some(200),
        days,
        lambda,
        alpha,
        beta,
        ..Default::default()
    };
    let grown = growth::simulate(None, None, &settings, &session).unwrap().result;
    let flags = "--nodes 200 --days 50 --lambda 0.01 --alpha 0.8 --beta 0.002 --seed 7";
    assert_eq!(json(&grown), folder.json(&format!("growth simulate {flags}"), 0));
    assert_eq!(grown.edge_list.len(), grown.simulation.edges);

    let model = dcfm::ModelSettings { actors: Some(20), triadic: false, ..Default::default() };
    let settings = dcfm::SimulateSettings { replicates: 2, model };
    let summary = dcfm::simulate(None, &settings, &session).unwrap().result;
    let command = "dcfm simulate --actors 20 --triadic 0 --replicates 2 --seed 7";
    assert_eq!(json(summary), folder.json(command, 0));
}

#[test]
fn files_are_put_in_place_by_finish_and_never_over_an_input() {
    let folder = Study::new();
    let (out, model) = (folder.0.path().join("out"), folder.0.path().join("small.toml"));
    let session = Session { out: Some(&out), ..Session::default() };
    let outcome = saom::describe((&model).into(), &session).unwrap();
    assert!(!out.join("description.json").exists());
    outcome.finish().unwrap();
    assert!(out.join("description.json").exists());

    // The table's own CSV file is the name of its input, which only saving comes upon.
    let input = out.join("table-estimates.csv");
    std::fs::copy(folder.0.path().join("truth.json"), &input).unwrap();
    let table = saom::table(vec![(&input).into()], &Default::default(), &session).unwrap();
    assert!(table.finish().unwrap_err().to_string().contains("input"));
    assert_eq!(folder.read("out/table-estimates.csv"), folder.read("truth.json"));
}

#[test]
fn a_background_fit_that_is_cancelled_gives_its_estimates_and_writes_nothing() {
    let folder = Study::new();
    let (out, model) = (folder.0.path().join("out"), folder.0.path().join("model.toml"));
    let (seed, threads) = (Seed::default(), Threads { threads: Some(1) });
    let background = Background { seed, threads, out: Some(out.clone()), spelling: as_key };
    let caller = std::thread::current().id();
    let fit = move |session: &Session| {
        session.listener.tell(Remark::Note, "from the work".into());
        saom::fit((&model).into(), None, &Default::default(), session)
    };
    let (mut remarks, mut is_interrupted) = (Vec::new(), false);
    let ending = background.run(fit, |news| {
        assert_eq!(std::thread::current().id(), caller);
        let remark = if let News::Told(kind, text) = news { Some((kind, text)) } else { None };
        let is_due = remark.is_none() && out.exists() && !is_interrupted;
        remarks.extend(remark);
        is_interrupted |= is_due;
        if is_due { Err("Ctrl-C") } else { Ok(()) }
    });
    assert_eq!((ending.interruption, &remarks[0].1[..]), (Some("Ctrl-C"), "from the work"));
    let finished = ending.finished.unwrap();
    assert_ne!(finished.status, Status::Done);
    assert_eq!(finished.result.failure.unwrap().reason, Reason::Interrupted);
    assert_eq!(out.read_dir().unwrap().count(), 0);
}
