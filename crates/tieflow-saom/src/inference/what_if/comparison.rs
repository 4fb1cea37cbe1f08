//! Simulating the two worlds of a scenario, at the estimates and at draws around them.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use nalgebra::DMatrix;
use rand::RngExt;
use rayon::prelude::*;
use tieflow_stats::{Monitor, Progress, Run, stream};

use super::ScenarioOutcome;
use super::outcomes::{ExpectedOutcome, Gauge};
use super::targets::Targets;
use super::text::Operation;
use crate::engine::{GroupProcess, Simulator};
use crate::inference::TestError;
use crate::inference::uncertainty::{deviations, drawn_rate, root};
use crate::model::Model;
use crate::sample::{Activity, RunError};

/// The stages of the random streams of the runs, and of the draws of the parameters.
const STAGES: [u64; 2] = [u64::MAX - 43, u64::MAX - 44];
/// The draws share twice as many runs as the estimates have. Each has at least the first number,
/// and there are at most as many as the second.
const DRAWS: [usize; 2] = [5, 200];

/// The two worlds, and how they are simulated.
pub(super) struct Comparison<'a> {
    /// As fitted, and as changed.
    pub models: [&'a Model; 2],
    pub parameters: Vec<(usize, Operation, f64)>,
    /// The behaviours that the targets keep as they are set.
    pub held: Vec<usize>,
    pub targets: &'a Targets,
    pub gauges: Vec<Gauge>,
    pub run: &'a Run<'a>,
}

impl Comparison<'_> {
    pub fn changed(&self, theta: &[f64]) -> Vec<f64> {
        let mut theta = theta.to_vec();
        self.parameters
            .iter()
            .for_each(|&(k, own, operand)| theta[k] = own.apply(theta[k], operand));
        theta
    }

    /// Values from the estimates' normal distribution, which for a rate is that of its logarithm.
    fn draws(&self, theta: &[f64], covariance: &DMatrix<f64>, count: usize) -> Vec<Vec<f64>> {
        let root = root(covariance);
        let moved =
            |(k, (&value, &deviation)): (usize, (&f64, &f64))| match self.models[0].rate_limit(k) {
                Some(limit) => limit.min(drawn_rate(value, deviation)),
                None => value + deviation,
            };
        let deviations = deviations(&root, stream(self.run.seed, STAGES[1], 0)).take(count);
        deviations.map(|own| theta.iter().zip(&own).enumerate().map(moved).collect()).collect()
    }

    /// The outcomes, and the number of draws behind them.
    pub fn outcomes(
        &self,
        theta: &[f64],
        covariance: Option<&DMatrix<f64>>,
        runs: usize,
    ) -> Result<(Vec<ScenarioOutcome>, usize), TestError> {
        let each = DRAWS[0].max(2 * runs / DRAWS[1]);
        let draws = covariance.map(|own| self.draws(theta, own, DRAWS[1].min(2 * runs / each)));
        let draws = draws.unwrap_or_default();
        let at_estimates =
            (0..runs).step_by(each).map(|first| (theta, first..runs.min(first + each)));
        let at_draws = (runs..).step_by(each).zip(&draws).map(|(k, own)| (&own[..], k..k + each));
        let batches: Vec<_> = at_estimates.chain(at_draws).collect();
        let (done, all) = (AtomicUsize::new(0), runs + each * draws.len());
        let found = batches.into_par_iter().with_max_len(1).map(|(theta, numbers)| {
            let done = done.fetch_add(numbers.len(), Ordering::Relaxed);
            self.run.report(&Progress { activity: Activity::Simulating, done, runs: all });
            Ok([
                self.simulate(0, theta, &numbers)?,
                self.simulate(1, &self.changed(theta), &numbers)?,
            ])
        });
        let found: Vec<_> = found.collect::<Result<_, TestError>>()?;
        let (at_estimates, at_draws) = found.split_at(found.len() - draws.len());

        let name = |v: usize| self.models[0].variables[v].name.clone();
        let outcome = |(k, gauge): (usize, &Gauge)| {
            let expected = |of: fn(f64, f64) -> f64| {
                let values = |[before, after]: &[DMatrix<f64>; 2]| -> Vec<_> {
                    before.row(k).iter().zip(after.row(k).iter()).map(|(&a, &b)| of(a, b)).collect()
                };
                let runs: Vec<_> = at_estimates.iter().flat_map(values).collect();
                ExpectedOutcome::new(&runs, &Vec::from_iter(at_draws.iter().map(values)))
            };
            Some(ScenarioOutcome {
                variable: name(gauge.variable),
                measure: gauge.measure,
                network: gauge.network.map(name),
                actors: gauge.actors,
                baseline: expected(|before, _| before)?,
                scenario: expected(|_, after| after)?,
                difference: expected(|before, after| after - before)?,
            })
        };
        Ok((self.gauges.iter().enumerate().filter_map(outcome).collect(), draws.len()))
    }

    /// Each outcome (row) of some runs (column) in one world. It is no number if it is of nobody.
    fn simulate(
        &self,
        world: usize,
        theta: &[f64],
        runs: &Range<usize>,
    ) -> Result<DMatrix<f64>, TestError> {
        let (model, wanted) = (self.models[world], &self.targets.periods);
        // A relative change may take a drawn rate past its limit.
        let limited = |(k, &value): (usize, &f64)| match model.rate_limit(k) {
            Some(limit) => value.clamp(0.0, limit),
            None => value,
        };
        let theta: std::sync::Arc<[f64]> = theta.iter().enumerate().map(limited).collect();
        let held = if world == 1 { &self.held[..] } else { &[] };
        let [mut sums, mut counts] =
            [(); 2].map(|()| DMatrix::<f64>::zeros(self.gauges.len(), runs.len()));
        for group in
            &model.groups[model.group_index(wanted.start)..=model.group_index(wanted.end - 1)]
        {
            let process = GroupProcess::simulating(model, group, theta.clone());
            let (mut simulator, mut present) =
                (Simulator::new(&process, false), vec![true; group.data.actors]);
            for (column, number) in runs.clone().enumerate() {
                let key: u64 = stream(self.run.seed, STAGES[0], number as u64).random();
                for m in group.periods.clone().filter(|m| wanted.contains(m)) {
                    if self.run.is_cancelled() {
                        return Err(RunError::Cancelled.into());
                    }
                    simulator.restart(m)?;
                    self.complete(&mut simulator, key, held);
                    let end = &mut simulator.state;
                    present.fill(true);
                    end.absent.iter().for_each(|&actor| present[actor] = false);
                    let behaviors = &mut end.attributes[..group.behavior_effects.len()];
                    behaviors.iter_mut().for_each(|own| own.known.clone_from(&present));
                    for (k, gauge) in self.gauges.iter().enumerate() {
                        let [sum, count] = gauge.read(end, &present, self.targets);
                        sums[(k, column)] += sum;
                        counts[(k, column)] += count;
                    }
                }
            }
        }
        Ok(sums.component_div(&counts))
    }

    /// Simulates a period. Each ministep has a random stream of its own, so that the two worlds stay
    /// in step however many numbers a ministep takes.
    fn complete(&self, simulator: &mut Simulator, key: u64, held: &[usize]) {
        let m = simulator.state.period;
        for number in 0.. {
            let Some(made) = simulator.step(&mut stream(key, m as u64, number)) else { return };
            if made.variable.behavior().is_some_and(|z| held.contains(&z))
                && self.targets.has(m, made.actor)
            {
                simulator.apply(made.inverse());
            }
        }
    }
}
