//! What follows a fit, beside the fit or the simulations that it needs.

use anyhow::ensure;
use serde_json::Value;
use tieflow_benches::Case;

use crate::bench::harness::{Harness, Rounds, ours};
use crate::bench::job::Job;
use crate::bench::row::{Attempt, Figure, Goal, Quantity, Row};

const CASE: &str = "s50-coevolution";

pub fn rows(harness: &Harness) -> Vec<Row> {
    let work = format!("{CASE}: decomposition / fit");
    vec![Row::new(work, Quantity::Cost, Goal::AtMost(10.0), decomposition(harness))]
}

fn decomposition(harness: &Harness) -> Attempt<Figure> {
    let model = Case::reference(harness.reference()?, CASE).model;
    let rounds = Rounds::alternate(
        harness.rounds,
        |seed| ours(&Job::Decompose { model: model.clone(), seed }, 1),
        |seed| ours(&Job::Fit { model: model.clone(), seed }, 1),
    )?;
    Ok(rounds.cpu_ratio([1, 1], check(&rounds)?))
}

fn check(rounds: &Rounds) -> anyhow::Result<&'static str> {
    let results = [rounds.results::<Value>(0)?, rounds.results(1)?].concat();
    ensure!(results.iter().all(|result| result["converged"] == true), "a fit did not converge");
    Ok("every fit converged")
}
