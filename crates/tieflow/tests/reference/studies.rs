//! Published studies, fitted from RSiena's objects as a call from R is.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde::Deserialize;
use tieflow::commands::{Session, saom};
use tieflow::io::SienaCall;
use tieflow::r::{Data, Value};

/// Each, and whether its estimates depend on RSiena's process for absent actors, which is not its manual's.
const STUDIES: [(&str, bool); 6] = [
    ("discourse", false),
    ("gang", false),
    ("strava-club1", false),
    ("strava-club4", true),
    ("twitter", false),
    ("utah", true),
];
/// How many of RSiena's standard errors an estimate may be from RSiena's, unless a study says.
const TOLERANCE: f64 = 0.35;

#[derive(Deserialize)]
struct Reference {
    tolerance: Option<f64>,
    parameters: Vec<Expected>,
}

#[derive(Deserialize)]
struct Expected {
    name: String,
    target: f64,
    estimate: f64,
    se: Option<f64>,
}

fn numbers<'a>(fit: &'a Value, name: &str) -> &'a [f64] {
    match fit.get("fields").and_then(|fields| fields.get(name)).map(|field| &field.data) {
        Some(Data::Reals(numbers)) => numbers,
        _ => panic!("there are no numbers in {name}"),
    }
}

fn fits_as_rsiena(folder: &Path, is_passive: bool) -> Result<(), Failed> {
    let reference: Reference =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json"))?)?;
    let arguments = tieflow::io::read_bytes(&folder.join("study.rds"))?;
    let mut call = SienaCall::read(&arguments)?;
    if is_passive {
        call.study.rules.absent_actors = "passive".into();
    }
    let answer = saom::siena(&call, &Session::default())?.finish()?;
    assert!(answer.fit.is_some_and(|fit| fit.has_converged()));
    let [theta, targets] = ["theta", "targets"].map(|name| numbers(&answer.value, name));
    assert_eq!(theta.len(), reference.parameters.len());
    for ((estimate, target), expected) in theta.iter().zip(targets).zip(&reference.parameters) {
        let Expected { name, .. } = expected;
        assert!(
            (target - expected.target).abs() <= 1e-6 * target.abs().max(1.0),
            "{name}: {target}"
        );
        let most = expected.se.map_or(1e-6, |se| se * reference.tolerance.unwrap_or(TOLERANCE));
        assert!((estimate - expected.estimate).abs() <= most, "{name}: {estimate}");
    }
    Ok(())
}

pub fn trials(reference: &Path) -> Vec<Trial> {
    let trial = |(name, is_passive): (&str, bool)| {
        let folder = reference.join("saom/studies").join(name);
        Trial::test(format!("studies::{name}"), move || fits_as_rsiena(&folder, is_passive))
    };
    STUDIES.map(trial).into()
}
