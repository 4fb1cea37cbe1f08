//! The command against RSiena's committed results on synthetic data. No reference folder is needed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Failed, Trial};
use serde::Deserialize;
use serde::de::DeserializeOwned;

const RUNS: usize = 4000;
/// Means agree within this many combined Monte Carlo errors.
const MONTE_CARLO_ERRORS: f64 = 4.0;
/// Estimates agree within this many of RSiena's standard errors.
const ESTIMATE_DISTANCE: f64 = 0.25;
/// Standard errors agree within this factor.
const SE_FACTOR: f64 = 1.3;

/// RSiena lets actors choose those who are absent, so its means are of another process.
const TARGETS_ONLY: &str = "composition";

/// The part of a result that the command and the files of RSiena's numbers share.
#[derive(Deserialize)]
struct Results {
    runs: Option<f64>,
    parameters: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    variable: String,
    function: String,
    effect: String,
    estimate: Option<f64>,
    se: Option<f64>,
    target: Option<f64>,
    mean: Option<f64>,
    sd: Option<f64>,
}

impl Row {
    fn name(&self) -> String {
        format!("{} {} {}", self.variable, self.function, self.effect)
    }
}

pub fn trials(workspace: &Path) -> Vec<Trial> {
    type Check = fn(&Path) -> Result<(), Failed>;
    let mut trials = Vec::new();
    for (folder, check) in [("kinds", simulation_agrees as Check), ("fits", fit_agrees)] {
        for model in models(workspace, folder) {
            let name = format!("rsiena::{folder}::{}", stem(&model));
            trials.push(Trial::test(name, move || check(&model)));
        }
    }
    trials
}

fn models(workspace: &Path, folder: &str) -> BTreeSet<PathBuf> {
    let folder = workspace.join("fixtures/coevolution").join(folder);
    let files = folder.read_dir().expect("the fixtures exist").flatten().map(|entry| entry.path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "toml")).collect()
}

fn stem(model: &Path) -> String {
    model.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn expected(model: &Path) -> Result<Results, Failed> {
    Ok(serde_json::from_slice(&fs::read(model.with_extension("expected.json"))?)?)
}

fn saom(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tieflow"));
    command.args(["saom", subcommand, "--json"]);
    command
}

/// A fit that does not converge has a status other than 0, and so fails here.
fn json<T: DeserializeOwned>(command: &mut Command) -> Result<T, Failed> {
    let output = command.output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// Each parameter in both programs, after checking that they have the same targets.
fn paired<'a>(ours: &'a Results, theirs: &'a Results) -> Result<Vec<[&'a Row; 2]>, Failed> {
    assert_eq!(ours.parameters.len(), theirs.parameters.len());
    let pair = |theirs: &'a Row| {
        let name = theirs.name();
        let ours = ours.parameters.iter().find(|row| row.name() == name);
        let ours = ours.ok_or_else(|| format!("{name} is absent"))?;
        let agree = match (ours.target, theirs.target) {
            // RSiena's are stored with 11 digits.
            (Some(a), Some(b)) => (a - b).abs() <= 1e-9 * b.abs().max(1.0),
            (a, b) => a == b,
        };
        assert!(agree, "target of {name}: {:?} for {:?}", ours.target, theirs.target);
        Ok([ours, theirs])
    };
    theirs.parameters.iter().map(pair).collect()
}

fn both(pair: [&Row; 2], field: fn(&Row) -> Option<f64>) -> Result<(f64, f64), String> {
    field(pair[0]).zip(field(pair[1])).ok_or_else(|| format!("{} lacks a value", pair[0].name()))
}

fn simulation_agrees(model: &Path) -> Result<(), Failed> {
    let (at, runs) = (model.with_extension("expected.json"), RUNS.to_string());
    let ours = json(saom("simulate").arg(model).arg("--at").arg(at).args(["--runs", &runs]))?;
    let theirs = expected(model)?;
    let pairs = paired(&ours, &theirs)?;
    if stem(model) == TARGETS_ONLY {
        return Ok(());
    }
    let their_runs = theirs.runs.ok_or("the number of runs is absent")?;
    for pair in pairs {
        let (mean, their_mean) = both(pair, |row| row.mean)?;
        let (sd, their_sd) = both(pair, |row| row.sd)?;
        let error = (sd.powi(2) / RUNS as f64 + their_sd.powi(2) / their_runs).sqrt();
        let agree = (mean - their_mean).abs() <= MONTE_CARLO_ERRORS * error;
        assert!(agree, "mean of {}: {mean} for {their_mean}", pair[0].name());
    }
    Ok(())
}

fn fit_agrees(model: &Path) -> Result<(), Failed> {
    let (ours, theirs) = (json(saom("fit").arg(model))?, expected(model)?);
    for pair in paired(&ours, &theirs)? {
        let (estimate, their_estimate) = both(pair, |row| row.estimate)?;
        let ((se, their_se), name) = (both(pair, |row| row.se)?, pair[0].name());
        let agree = (estimate - their_estimate).abs() < ESTIMATE_DISTANCE * their_se;
        assert!(agree, "estimate of {name}: {estimate} for {their_estimate}");
        let agree = (se / their_se).ln().abs() < SE_FACTOR.ln();
        assert!(agree, "standard error of {name}: {se} for {their_se}");
    }
    Ok(())
}
