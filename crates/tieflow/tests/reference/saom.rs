//! Agreement with RSiena.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde::Deserialize;
use tieflow::saom::{FitSettings, Function, Model, ModelFile, Parameter, Specification, fit};

/// Each case, with its tolerances: for estimates in RSiena's standard errors, and for standard
/// errors as a factor.
const CASES: [(&str, f64, f64); 5] = [
    ("s50-network", 0.25, 1.3),
    ("s50-coevolution", 0.25, 1.3),
    ("glasgow-network", 0.25, 1.3),
    ("knecht-delinquency", 0.25, 1.3),
    ("glasgow-music", 0.35, 1.5),
];

#[derive(Deserialize)]
struct Reference {
    parameters: Vec<Expected>,
}

#[derive(Deserialize)]
struct Expected {
    #[serde(flatten)]
    parameter: Parameter,
    estimate: f64,
    se: Option<f64>,
    target: Option<f64>,
}

fn read(case: &Path) -> Result<(ModelFile, Vec<Expected>), Failed> {
    let text = std::fs::read_to_string(case.with_extension("expected.json"))?;
    Ok((
        ModelFile::read(&case.with_extension("toml"))?,
        serde_json::from_str::<Reference>(&text)?.parameters,
    ))
}

fn assert_target(ours: Option<f64>, expected: &Expected) {
    let close = ours.zip(expected.target).map(|(a, b)| (a - b).abs() <= 1e-6 * b.abs());
    let agree = close.unwrap_or(ours == expected.target);
    assert!(agree, "target of {}: {ours:?} for {:?}", expected.parameter, expected.target);
}

fn fits_as_rsiena(case: &Path, distance: f64, factor: f64) -> Result<(), Failed> {
    let (file, reference) = read(case)?;
    let settings = FitSettings { method: file.method(), ..FitSettings::default() };
    let fit = fit(&file.model(&file.panel()?)?, &settings, &())?;
    assert!(fit.converged && fit.max_convergence_ratio < Some(0.15));
    assert_eq!(fit.parameters.len(), reference.len());
    for expected in reference {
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
        assert!(se_agrees || name.function == Function::Rate, "standard error of {name}");
    }
    Ok(())
}

/// A catalogue case has more effects than are registered; each registered one must match.
fn has_rsienas_targets(case: &Path) -> Result<(), Failed> {
    let (file, reference) = read(case)?;
    let panel = file.panel()?;
    let mut compared = std::collections::HashSet::new();
    for expected in reference.iter().filter(|expected| !expected.parameter.effect.contains('*')) {
        let Parameter { variable, effect, .. } = &expected.parameter;
        if let Ok(definition) =
            tieflow::saom::definition(effect.split('(').next().unwrap_or_default())
        {
            let model = Model::new(&panel, &Specification::default().effects(variable, [effect]))?;
            let index =
                model.parameters().iter().position(|parameter| *parameter == expected.parameter);
            assert_target(index.map(|k| model.targets()[k]), expected);
            compared.insert(definition.name);
        }
    }
    assert_eq!(compared.len(), tieflow::saom::catalogue().count());
    Ok(())
}

pub fn trials(reference: &Path) -> Vec<Trial> {
    let cases = reference.join("saom/cases");
    let fits = CASES.map(|(name, distance, factor)| {
        let case = cases.join(name);
        Trial::test(name, move || fits_as_rsiena(&case, distance, factor))
    });
    let targets = ["catalogue-s50", "catalogue-glasgow"].map(|name| {
        let case = cases.join(name);
        Trial::test(name, move || has_rsienas_targets(&case))
    });
    fits.into_iter().chain(targets).collect()
}
