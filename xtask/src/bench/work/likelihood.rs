//! Fits by maximum likelihood beside those by moments, and the growth of the sampler of paths.

use anyhow::{Result, ensure};
use serde_json::Value;
use tieflow::saom::Method;
use tieflow_benches::{Case, panel};
use tieflow_stats::DEFAULT_SEED;

use super::saom::Fit;
use crate::bench::check::furthest;
use crate::bench::harness::{Harness, MEBIBYTE, Rounds, ours};
use crate::bench::job::Job;
use crate::bench::row::{Attempt, Figure, Goal, Quantity, Row, count};
use crate::bench::scaling::Scaling;

/// Each case, with the most fits by moments that its fit by maximum likelihood may cost.
const FITS: [(&str, f64); 2] = [("s50-likelihood", 10.0), ("glasgow-network", 50.0)];

/// Checks that every fit converged, and says how far the two estimators are apart.
fn compare([likelihood, moments]: [Vec<Fit>; 2]) -> Result<String> {
    ensure!(likelihood.iter().chain(&moments).all(|fit| fit.converged), "a fit did not converge");
    let pairs = likelihood[0].parameters.iter().zip(&moments[0].parameters);
    let (_, distance) = furthest(pairs.map(|(own, other)| ((), other.errors_from(own.estimate))))?;
    let [paths, runs] = [likelihood, moments]
        .map(|fits| count(fits.iter().map(|fit| fit.simulations).sum::<usize>() / fits.len()));
    Ok(format!("estimates within {distance:.1} s.e.; {paths} paths / {runs} simulations"))
}

fn fit(harness: &Harness, name: &str) -> Attempt<Figure> {
    let model = Case::reference(harness.reference()?, name).model;
    let side = |method, seed| ours(&Job::FitBy { model: model.clone(), method, seed }, 1);
    let rounds = Rounds::alternate(
        harness.rounds,
        |seed| side(Method::Likelihood, seed),
        |seed| side(Method::Unconditional, seed),
    )?;
    Ok(rounds.cpu_ratio([1, 1], compare([rounds.results(0)?, rounds.results(1)?])?))
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let row = |&(name, goal): &(&str, f64)| {
        let work = format!("{name}: likelihood / moments");
        Row::new(work, Quantity::Cost, Goal::AtMost(goal), fit(harness, name))
    };
    let sweeps = harness.size(10, 3);
    let scaling = Scaling {
        work: "One sweep of a path",
        items: "actors",
        sizes: harness.size([5_000, 500], [600, 500]),
        most_cost: 20.0,
        memory: (Quantity::Mebibytes, MEBIBYTE, 1024.0),
    };
    let job = |actors| {
        let folder = harness.scratch(format!("paths-{actors}"));
        Ok(Job::Sweep { case: panel::write(actors, DEFAULT_SEED, &folder)?, sweeps })
    };
    let check = |actors: usize, ministeps: &Value| {
        let each = ministeps.as_f64().unwrap_or(0.0) / actors as f64;
        ensure!((3.0..6.0).contains(&each), "a path has {each:.1} ministeps for each actor");
        Ok(())
    };
    let fits = harness.size(&FITS[..], &FITS[..1]).iter().map(row);
    fits.chain(scaling.rows(harness.rounds, sweeps, job, check)).collect()
}
