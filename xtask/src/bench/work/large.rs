//! Actor-oriented models of large sparse networks.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use tieflow::saom::read_fit;
use tieflow_benches::{Case, panel};
use tieflow_stats::DEFAULT_SEED;

use super::saom::Fit;
use crate::bench::check::furthest;
use crate::bench::harness::{Harness, MEBIBYTE, memory, ours};
use crate::bench::job::{Job, Measurement};
use crate::bench::row::{Attempt, Figure, Goal, Quantity, Row, count};
use crate::bench::scaling::Scaling;

fn write(harness: &Harness, actors: usize) -> Result<Case> {
    panel::write(actors, DEFAULT_SEED, &harness.scratch(format!("panel-{actors}")))
}

/// The mean degree of the last wave, from a simulation or a fit. It must be from 3 to 5.
fn mean_degree(actors: usize, result: &Value) -> Result<f64> {
    let mut parameters = result["parameters"].as_array().into_iter().flatten();
    let ties = parameters.find(|p| p["effect"] == "density").and_then(|p| p["target"].as_f64());
    let degree = ties.context("density has no target")? / actors as f64;
    ensure!((3.0..=5.0).contains(&degree), "the mean degree is {degree:.2}");
    Ok(degree)
}

pub fn simulations(harness: &Harness) -> Vec<Row> {
    let runs = harness.size(30, 2);
    let scaling = Scaling {
        work: "One simulation",
        items: "actors",
        sizes: harness.size([30_000, 3_000], [1_000, 500]),
        most_cost: 15.0,
        memory: (Quantity::Mebibytes, MEBIBYTE, 1024.0),
    };
    let job = |actors| {
        Ok(Job::Simulate { case: write(harness, actors)?, runs, seed: DEFAULT_SEED, zeroed: None })
    };
    let check = |actors, result: &Value| mean_degree(actors, result).map(drop);
    scaling.rows(harness.rounds, runs, job, check).into()
}

/// The wall time of a fit, and its largest distance from the truth.
fn judge(actors: usize, case: &Case, measurement: &Measurement) -> Result<[Figure; 2]> {
    let fit = Fit::deserialize(&measurement.result)?;
    ensure!(fit.converged, "not converged: {}", measurement.result["failure"]["reason"]);
    let (degree, runs) = (mean_degree(actors, &measurement.result)?, count(fit.simulations));
    let cost =
        format!("{runs} simulations in {:.0} s of CPU; mean degree {degree:.1}", measurement.cpu);

    let truth = read_fit(&case.values)?.parameters;
    let pairs = truth.iter().zip(&fit.parameters);
    let (parameter, distance) = furthest(
        pairs.map(|(truth, found)| (&truth.parameter, found.errors_from(truth.estimate))),
    )?;
    ensure!(distance.is_finite(), "{parameter} has no standard error");
    Ok([Figure::single(measurement.wall, cost), Figure::single(distance, parameter.label())])
}

pub fn fit(harness: &Harness) -> Vec<Row> {
    let actors = harness.size(100_000, panel::FEWEST_ACTORS);
    let measure = || -> Attempt<_> {
        let case = write(harness, actors)?;
        let measurement = ours(&Job::Fit { model: case.model.clone(), seed: DEFAULT_SEED }, 0)?;
        let [time, distance] = judge(actors, &case, &measurement)?;
        Ok([Ok(time), memory(measurement.peak_bytes, MEBIBYTE), Ok(distance)])
    };
    let [time, peak, distance] = measure().unwrap_or_else(|gap| [(); 3].map(|()| Err(gap.clone())));
    let work = |part| format!("{} actors: {part}", count(actors));
    vec![
        Row::new(work("wall time on all cores"), Quantity::WallSeconds, None, time),
        Row::new(work("peak memory"), Quantity::Mebibytes, Goal::AtMost(4096.0), peak),
        Row::new(
            work("furthest from the truth"),
            Quantity::StandardErrors,
            Goal::AtMost(4.0),
            distance,
        ),
    ]
}
