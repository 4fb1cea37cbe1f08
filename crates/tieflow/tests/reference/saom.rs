//! Agreement with RSiena.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde::Deserialize;
use tieflow::saom::{Function, Method, ModelFile, Parameter, Run, SimulationSettings, read_fit};

/// Each case, with its tolerances: for estimates in RSiena's standard errors, and for standard
/// errors as a factor.
const CASES: [(&str, f64, f64); 11] = [
    ("s50-network", 0.25, 1.3),
    ("s50-coevolution", 0.25, 1.3),
    ("glasgow-network", 0.25, 1.3),
    ("knecht-delinquency", 0.25, 1.3),
    ("glasgow-music", 0.35, 1.5),
    ("s50-likelihood", 0.35, 1.5),
    ("s50-undirected", 0.25, 1.3),
    ("s50-endowment", 0.25, 1.3),
    ("baerveldt-groups", 0.25, 1.3),
    ("glasgow-two-mode", 0.25, 1.3),
    ("glasgow-full", 0.25, 1.3),
];
/// The cases that are simulated at given values, and the number of runs.
const CATALOGUES: [(&str, usize); 3] =
    [("catalogue-s50", 3000), ("catalogue-functions", 5000), ("catalogue-glasgow", 500)];

#[derive(Deserialize)]
struct Reference {
    runs: Option<f64>,
    parameters: Vec<Expected>,
}

#[derive(Deserialize)]
struct Expected {
    #[serde(flatten)]
    parameter: Parameter,
    estimate: f64,
    se: Option<f64>,
    target: Option<f64>,
    mean: Option<f64>,
    sd: Option<f64>,
}

fn read(case: &Path) -> Result<(ModelFile, Reference), Failed> {
    let text = std::fs::read_to_string(case.with_extension("expected.json"))?;
    Ok((ModelFile::read(&case.with_extension("toml"))?, serde_json::from_str::<Reference>(&text)?))
}

fn assert_target(ours: Option<f64>, expected: &Expected) {
    let close = ours.zip(expected.target).map(|(a, b)| (a - b).abs() <= 1e-6 * b.abs());
    let agree = close.unwrap_or(ours == expected.target);
    assert!(agree, "target of {}: {ours:?} for {:?}", expected.parameter, expected.target);
}

fn fits_as_rsiena(case: &Path, distance: f64, factor: f64) -> Result<(), Failed> {
    let (file, reference) = read(case)?;
    let fit = file.study()?.fit(Method::Auto, &Run::new())?;
    assert!(fit.has_converged() && fit.max_convergence_ratio < Some(0.15));
    assert_eq!(fit.parameters.len(), reference.parameters.len());
    for expected in reference.parameters {
        let name = &expected.parameter;
        let ours =
            fit.parameters.iter().find(|e| e.parameter == *name).ok_or("a parameter is absent")?;
        let (se, their_se) = ours.se.zip(expected.se).ok_or("a standard error is absent")?;
        assert_target(ours.target, &expected);
        assert!(ours.t_ratio.is_none_or(|t| t.abs() < 0.1), "t-ratio of {name}");
        assert!(
            (ours.estimate - expected.estimate).abs() < distance * their_se,
            "estimate of {name}"
        );
        let se_agrees = (se / their_se).ln().abs() < factor.ln();
        assert!(se_agrees || name.function() == Function::Rate, "standard error of {name}");
    }
    Ok(())
}

/// The targets agree and, given `runs`, so do the means, within 4 combined Monte Carlo errors.
fn simulates_as_rsiena(case: &Path, runs: Option<usize>) -> Result<(), Failed> {
    let (file, reference) = read(case)?;
    let theta = read_fit(&case.with_extension("expected.json"))?.theta();
    let settings = SimulationSettings { runs: runs.unwrap_or(2), ..SimulationSettings::default() };
    let simulation = file.study()?.statistics(&theta, &settings, &Run::new())?;
    assert_eq!(simulation.parameters.len(), reference.parameters.len());
    for expected in reference.parameters {
        let name = &expected.parameter;
        let ours = simulation
            .parameters
            .iter()
            .find(|s| s.parameter == *name)
            .ok_or("a parameter is absent")?;
        assert_target(Some(ours.target), &expected);
        if let Some(runs) = runs {
            let ((mean, sd), their_runs) =
                expected.mean.zip(expected.sd).zip(reference.runs).ok_or("moments are absent")?;
            let error = (ours.sd.powi(2) / runs as f64 + sd.powi(2) / their_runs).sqrt();
            assert!(
                (ours.mean - mean).abs() <= 4.0 * error,
                "mean of {name}: {} for {mean}",
                ours.mean
            );
        }
    }
    Ok(())
}

/// RSiena lists the scales under a variable `sde`.
fn continuous_agrees(reference: &Path) -> Result<(), Failed> {
    let (data, folder) = (reference.join("saom/data/s50").canonicalize()?, tempfile::tempdir()?);
    let (data, case) = (data.display(), folder.path().join("continuous"));
    let model = format!(
        "actors = '{data}/actors.csv'
         [network.friendship]
         waves = ['{data}/friendship1.csv', '{data}/friendship2.csv', '{data}/friendship3.csv']
         effects = ['density', 'recip', 'transTrip', 'cycle3', 'altX(alcohol)', 'egoX(alcohol)', 'simX(alcohol)']
         [behavior.alcohol]
         columns = ['alcohol1', 'alcohol2', 'alcohol3']
         continuous = true
         effects = ['feedback(alcohol)', 'intercept', 'avAlt(friendship)']"
    );
    let theirs = std::fs::read_to_string(reference.join("saom/all-effects/fits/continuous.json"))?;
    std::fs::write(case.with_extension("toml"), model)?;
    std::fs::write(case.with_extension("expected.json"), theirs.replace("\"sde\"", "\"alcohol\""))?;
    simulates_as_rsiena(&case, Some(3000))?;
    fits_as_rsiena(&case, 0.35, 1.5)
}

pub fn trials(reference: &Path) -> Vec<Trial> {
    let cases = reference.join("saom/cases");
    let fits = CASES.map(|(name, distance, factor)| {
        let case = cases.join(name);
        Trial::test(name, move || fits_as_rsiena(&case, distance, factor))
    });
    let catalogues = CATALOGUES.map(|(name, runs)| {
        let case = cases.join(name);
        Trial::test(name, move || simulates_as_rsiena(&case, Some(runs)))
    });
    let reference = reference.to_owned();
    let continuous = Trial::test("s50-continuous", move || continuous_agrees(&reference));
    fits.into_iter().chain(catalogues).chain([continuous]).collect()
}
