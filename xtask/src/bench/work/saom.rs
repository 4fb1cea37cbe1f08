//! Actor-oriented simulations and fits, beside RSiena's.

use anyhow::{Result, ensure};
use serde::Deserialize;
use tieflow::saom::Parameter;
use tieflow_benches::Case;
use tieflow_stats::mean;

use crate::bench::check::{Means, furthest, same_means, widest_gap};
use crate::bench::harness::{Harness, Rounds, ours, ours_held_to};
use crate::bench::job::Job;
use crate::bench::peers::Language;
use crate::bench::row::{Attempt, Figure, Gap, Goal, Quantity, Row, count};
use crate::bench::rsiena;

/// Each case with its goal, and the runs that take RSiena a second or two.
const SIMULATIONS: [(&str, f64, usize); 7] = [
    ("glasgow-network", 170.0, 30),
    ("glasgow-music", 200.0, 15),
    ("glasgow-full", 200.0, 12),
    ("glasgow-two-mode", 120.0, 30),
    ("s50-undirected", 80.0, 500),
    ("s50-endowment", 80.0, 500),
    ("baerveldt-groups", 80.0, 350),
];
/// The goal of the first, if the processor is held to AVX2.
const WITH_AVX2: f64 = 130.0;
/// tieflow makes this many runs for each of RSiena's.
const MORE_RUNS: usize = 25;
const FITS: [(&str, f64); 2] = [("glasgow-network", 200.0), ("s50-coevolution", 100.0)];
/// A convergence ratio of 0.25 lets an estimate be as many standard errors off, on each side.
const FIT_DISTANCE: f64 = 0.5;
/// RSiena's change statistic of this effect departs from its definition (docs/rsiena.md).
const FAULTY: &str = "totSim";

/// What both programs give of a simulation.
#[derive(Deserialize)]
struct Simulation {
    runs: usize,
    parameters: Vec<Statistic>,
}

#[derive(Deserialize)]
struct Statistic {
    target: f64,
    mean: f64,
    sd: Option<f64>,
}

/// What both programs give of a fit.
#[derive(Deserialize)]
pub struct Fit {
    pub converged: bool,
    pub simulations: usize,
    pub parameters: Vec<Estimate>,
}

#[derive(Deserialize)]
pub struct Estimate {
    pub estimate: f64,
    pub se: Option<f64>,
    pub target: Option<f64>,
}

impl Estimate {
    /// Its distance from a value, in its standard errors.
    pub fn errors_from(&self, value: f64) -> f64 {
        (self.estimate - value) / self.se.unwrap_or(f64::NAN)
    }
}

/// A case, written out for RSiena.
struct Study<'a> {
    harness: &'a Harness,
    case: Case,
    zeroed: Option<&'a str>,
    folder: String,
    parameters: Vec<Parameter>,
}

impl<'a> Study<'a> {
    fn new(harness: &'a Harness, name: &str, zeroed: Option<&'a str>) -> Attempt<Self> {
        harness.peers.require(&["RSiena"])?;
        let case = Case::reference(harness.reference()?, name);
        let folder = harness.scratch(name).join(zeroed.unwrap_or("whole"));
        let parameters = rsiena::write(&case, zeroed, &folder)?;
        Ok(Self { harness, case, zeroed, folder: folder.display().to_string(), parameters })
    }

    fn simulate(
        &self,
        rounds: u64,
        runs: usize,
        simd: Option<&str>,
    ) -> Attempt<(Rounds, Vec<Means>)> {
        let theirs = |seed: u64| {
            let arguments = ["simulate", &self.folder, &seed.to_string(), &runs.to_string()];
            self.harness.peers.measure(Language::R, arguments)
        };
        let job = |seed| Job::Simulate {
            case: self.case.clone(),
            runs: MORE_RUNS * runs,
            seed,
            zeroed: self.zeroed.map(Into::into),
        };
        let rounds = Rounds::alternate(rounds, theirs, |seed| ours_held_to(simd, &job(seed), 1))?;
        let means = self.means([rounds.results(0)?, rounds.results(1)?])?;
        Ok((rounds, means))
    }

    /// Each statistic's means over all rounds, if the targets are equal.
    fn means(&self, sides: [Vec<Simulation>; 2]) -> Result<Vec<Means>> {
        let statistic = |(k, parameter): (usize, &Parameter)| {
            same_target(parameter, [0, 1].map(|side| Some(sides[side][0].parameters[k].target)))?;
            let average = |side: usize, of: fn(&Statistic) -> f64| {
                mean(sides[side].iter().map(|round| of(&round.parameters[k]))).unwrap_or(f64::NAN)
            };
            let runs = |side: usize| sides[side].iter().map(|round| round.runs).sum();
            Ok(Means {
                name: parameter.to_string(),
                sides: [0, 1].map(|side| (average(side, |s| s.mean), runs(side))),
                // RSiena makes too few runs for a steady estimate.
                variance: average(1, |s| s.sd.unwrap_or(f64::NAN).powi(2)),
            })
        };
        self.parameters.iter().enumerate().map(statistic).collect()
    }

    /// Checks that both sides converged to the same estimates in every round.
    fn same_fits(&self, [theirs, ours]: [Vec<Fit>; 2]) -> Result<String> {
        ensure!(theirs.iter().all(|fit| fit.converged), "RSiena did not converge");
        ensure!(ours.iter().all(|fit| fit.converged), "tieflow did not converge");
        let mut distances = Vec::new();
        for (theirs, ours) in theirs.iter().zip(&ours) {
            for (k, parameter) in self.parameters.iter().enumerate() {
                let [theirs, ours] = [theirs, ours].map(|fit| &fit.parameters[k]);
                same_target(parameter, [theirs.target, ours.target])?;
                distances.push((parameter, ours.errors_from(theirs.estimate)));
            }
        }
        let (parameter, distance) = furthest(distances)?;
        ensure!(
            distance <= FIT_DISTANCE,
            "the estimates of {parameter} are {distance:.2} s.e. apart"
        );
        let [theirs, ours] = [theirs, ours]
            .map(|fits| count(fits.iter().map(|fit| fit.simulations).sum::<usize>() / fits.len()));
        Ok(format!("estimates within {distance:.2} s.e.; {theirs} / {ours} simulations"))
    }
}

fn same_target(parameter: &Parameter, targets: [Option<f64>; 2]) -> Result<()> {
    let [theirs, ours] = targets.map(|target| target.unwrap_or(f64::NAN));
    let is_same = (theirs - ours).abs() <= 1e-6 * theirs.abs().max(1.0);
    ensure!(is_same, "the target of {parameter} is {ours}, and RSiena has {theirs}");
    Ok(())
}

fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

fn simulation(harness: &Harness, name: &str, runs: usize, simd: Option<&str>) -> Attempt<Figure> {
    if simd.is_some() && !has_avx2() {
        return Err(Gap::NotMeasured("the processor has no AVX2".into()));
    }
    let study = Study::new(harness, name, None)?;
    let (rounds, means) = study.simulate(harness.rounds, runs, simd)?;
    let check = if study.parameters.iter().any(|parameter| parameter.name().starts_with(FAULTY)) {
        // Only with that parameter at 0 do the two programs simulate the same process.
        let study = Study::new(harness, name, Some(FAULTY))?;
        let (_, without) = study.simulate(1, runs * harness.rounds as usize, simd)?;
        let (agreement, (_, gap)) = (same_means(&without)?, widest_gap(&means)?);
        format!("{agreement} with {FAULTY} at 0; {gap:.1} apart as timed")
    } else {
        same_means(&means)?
    };
    Ok(rounds.cpu_ratio([runs, MORE_RUNS * runs], check))
}

pub fn simulations(harness: &Harness) -> Vec<Row> {
    let row = |(name, goal, runs), simd: Option<&str>| {
        let figure = simulation(harness, name, harness.size(runs, runs / 5), simd);
        let held = if simd.is_none() { "" } else { ", held to AVX2" };
        let work = format!("{name}{held}: RSiena / tieflow");
        Row::new(work, Quantity::Speedup, Goal::AtLeast(goal), figure)
    };
    let (mut rows, (name, _, runs)) =
        (Vec::from(SIMULATIONS.map(|own| row(own, None))), SIMULATIONS[0]);
    rows.insert(1, row((name, WITH_AVX2, runs), Some("avx2")));
    rows
}

fn fit(harness: &Harness, name: &str) -> Attempt<Figure> {
    let study = Study::new(harness, name, None)?;
    let theirs =
        |seed: u64| harness.peers.measure(Language::R, ["fit", &study.folder, &seed.to_string()]);
    let job = |seed| Job::Fit { model: study.case.model.clone(), seed };
    let rounds = Rounds::alternate(harness.rounds, theirs, |seed| ours(&job(seed), 1))?;
    Ok(rounds.cpu_ratio([1, 1], study.same_fits([rounds.results(0)?, rounds.results(1)?])?))
}

pub fn fits(harness: &Harness) -> Vec<Row> {
    let row = |&(name, goal): &(&str, f64)| {
        let work = format!("{name}: RSiena / tieflow");
        Row::new(work, Quantity::Speedup, Goal::AtLeast(goal), fit(harness, name))
    };
    harness.size(&FITS[..], &FITS[1..]).iter().map(row).collect()
}
