//! The multilevel model.

use anyhow::{Result, ensure};
use serde::Deserialize;
use tieflow_benches::Case;

use crate::bench::harness::{Harness, ours};
use crate::bench::job::{Job, Measurement};
use crate::bench::row::{Attempt, Figure, Goal, Quantity, Row};

#[derive(Deserialize)]
struct Answer {
    converged: bool,
    parameters: Vec<Mean>,
}

#[derive(Deserialize)]
struct Mean {
    ess: f64,
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let work =
        "baerveldt-groups with `density` and `recip` varying: effective draws of the slowest mean";
    vec![Row::new(work, Quantity::DrawsPerSecond, Goal::AtLeast(10.0), schools(harness))]
}

/// The time is that of a whole default run, with its warm-up and its predictive checks.
fn schools(harness: &Harness) -> Attempt<Figure> {
    let model = Case::reference(harness.reference()?, "baerveldt-groups").model;
    let (mut draws, mut seconds) = (0.0, 0.0);
    for seed in 1..=harness.rounds {
        let varying = vec!["density".into(), "recip".into()];
        let Measurement { cpu, result, .. } =
            ours(&Job::Multilevel { model: model.clone(), varying, seed }, 1)?;
        draws += fewest_draws(&result)?;
        seconds += cpu;
    }
    let each = seconds / harness.rounds as f64;
    Ok(Figure::single(draws / seconds, format!("converged in {each:.1} s")))
}

fn fewest_draws(result: &serde_json::Value) -> Result<f64> {
    let Answer { converged, parameters } = Answer::deserialize(result)?;
    ensure!(converged, "the chains did not converge");
    Ok(parameters.iter().map(|own| own.ess).fold(f64::INFINITY, f64::min))
}
