//! The decomposition and the effect sizes of `s50-coevolution`, beside those made with RSiena.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use tieflow::saom::{Fit, Method, ModelFile, Run, Study, read_fit};

/// Takes the reference estimates, and the text that has the reference values.
type Check = fn(&Study, &Fit, &str) -> Result<(), Failed>;

pub fn trials(reference: &Path) -> Vec<Trial> {
    let checks: [(_, Check); 2] = [("decomposition", shares), ("effect_sizes", sizes)];
    let trial = |(name, check): (&str, Check)| {
        let folder = reference.join("saom");
        Trial::test(format!("answers::{name}"), move || {
            let case = folder.join("cases/s50-coevolution");
            let study = ModelFile::read(&case.with_extension("toml"))?.study()?;
            let methods = std::fs::read_to_string(folder.join("methods.md"))?;
            check(&study, &read_fit(&case.with_extension("expected.json"))?, &methods)
        })
    };
    checks.map(trial).into()
}

/// Moran's and Geary's value in the row of a table that starts with this cell.
fn row(methods: &str, first: &str) -> Result<[f64; 2], Failed> {
    let line = methods.lines().find(|line| line.starts_with(&format!("| {first} |")));
    let cells: Vec<_> = line.ok_or("no such row")?.split('|').collect();
    let number = |k: usize| cells[k].trim().trim_end_matches('%').parse();
    Ok([number(3)?, number(4)?])
}

fn near(what: &str, found: Option<f64>, expected: f64, tolerance: f64) -> Result<(), Failed> {
    match found.is_some_and(|found| (found - expected).abs() <= tolerance) {
        true => Ok(()),
        false => Err(format!("{what} is {found:?}, and not {expected}").into()),
    }
}

/// The reference has Monte Carlo errors of 0.003, or up to 2 points. Three of those, with the fits'
/// own, are allowed.
fn shares(study: &Study, _: &Fit, methods: &str) -> Result<(), Failed> {
    let run = Run::new();
    let found = study.decompose(&study.fit(Method::Auto, &run)?, &Default::default(), &run)?;
    for (index, own) in found.decompositions.iter().enumerate() {
        for (model, name) in own.models.iter().zip(["T", "C", "S", "I", "F"]) {
            near(name, model.expected, row(methods, name)?[index], 0.015)?;
        }
        let names = ["Trend", "Control", "Selection", "Influence", "Indeterminate"];
        for (share, name) in own.shares.all().into_iter().zip(names) {
            near(name, share, row(methods, name)?[index] / 100.0, 0.05)?;
        }
        near("the observed value", Some(own.observed), [0.412, 0.682][index], 5e-4)?;
    }
    Ok(())
}

fn sizes(study: &Study, reference: &Fit, _: &str) -> Result<(), Failed> {
    let found = study.choices_at_waves(reference, &Default::default(), &Run::new())?;
    let first = found.entropy.iter().filter(|own| own.period == 1);
    for (own, expected) in first.zip([0.2840, 0.1450]) {
        near(&own.variable, Some(own.r_squared), expected, 5e-5)?;
    }
    for (name, importance, sigma) in
        [("recip", 0.3179, 0.2125), ("avSim(friendship)", 0.5092, 0.1522)]
    {
        let own =
            found.effect_sizes.iter().find(|own| own.period == 1 && own.parameter.name() == name);
        near(name, own.and_then(|own| own.importance), importance, 5e-5)?;
        near(name, own.map(|own| own.sigma), sigma, 5e-5)?;
    }
    Ok(())
}
