//! Published studies, each fitted from R by one call of `siena07`.

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::bench::check::furthest;
use crate::bench::harness::{Harness, Rounds};
use crate::bench::peers::Language;
use crate::bench::row::{Attempt, Figure, Goal, Quantity, Row, count};

/// The quickest is first.
const STUDIES: [&str; 6] = ["strava-club4", "gang", "strava-club1", "discourse", "utah", "twitter"];

#[derive(Deserialize)]
struct Answer {
    /// The overall convergence ratio.
    ratio: Option<f64>,
    simulations: usize,
    targets: Vec<f64>,
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let row = |name: &&str| {
        let work = format!("{name}, from R: RSiena / tieflow");
        Row::new(work, Quantity::Speedup, Goal::AtLeast(30.0), study(harness, name))
    };
    harness.size(&STUDIES[..], &STUDIES[..1]).iter().map(row).collect()
}

fn study(harness: &Harness, name: &str) -> Attempt<Figure> {
    harness.peers.require(&["RSiena", "tieflow for R"])?;
    let folder = harness.reference()?.join("saom/studies").join(name);
    let fit = |package: &str, seed: u64| {
        let arguments = ["study", &folder.to_string_lossy(), &seed.to_string(), package];
        harness.peers.measure(Language::R, arguments)
    };
    let rounds = Rounds::alternate(1, |seed| fit("RSiena", seed), |seed| fit("tieflow", seed))?;
    let check = compare(&rounds.results(0)?[0], &rounds.results(1)?[0])?;
    Ok(rounds.cpu_ratio([1, 1], check))
}

/// RSiena's one call need not converge, so its time is a lower bound, and its estimates no check.
fn compare(theirs: &Answer, ours: &Answer) -> Result<String> {
    let pairs = theirs.targets.iter().zip(&ours.targets);
    let (place, gap) = furthest((1..).zip(pairs.map(|(a, b)| (a - b) / a.abs().max(1.0))))?;
    ensure!(theirs.targets.len() == ours.targets.len() && gap < 1e-6, "target {place} differs");
    ensure!(ours.ratio.is_some_and(|ratio| ratio < 0.25), "tieflow did not converge");
    let ratios =
        [theirs, ours].map(|own| own.ratio.map_or("none".into(), |own| format!("{own:.2}")));
    let simulations = [theirs, ours].map(|own| count(own.simulations));
    Ok(format!(
        "equal targets; convergence ratios {}; {} simulations",
        ratios.join(" / "),
        simulations.join(" / ")
    ))
}
