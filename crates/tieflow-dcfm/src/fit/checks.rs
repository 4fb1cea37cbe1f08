//! Posterior predictive checks: the data beside histories simulated from draws of the posterior.
//!
//! A replicate keeps the draw's rates, friendliness, activity, contexts and absence, and the observed arrivals.

use std::cmp::Ordering;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Cancelled, Run, central_moment, mean, quantile, stream};

use super::Trace;
use crate::history::History;
use crate::links::{self, Link, merge, weights};
use crate::simulate::Simulation;
use crate::stage;
use crate::state::State;

/// A check fails if the data are beyond every replicate, and this many of their standard deviations
/// from their median. There are a dozen checks, and a model that is right should pass them all.
const DISTANCE: f64 = 3.0;

/// The statistics of each step.
const SERIES: [&str; 6] =
    ["mean_degree", "largest_degree", "clustering", "births", "deaths", "share_of_weight_1"];

/// How the model's replicates lie beside the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Around them.
    Fits,
    /// Clearly below.
    ModelTooLow,
    /// Clearly above.
    ModelTooHigh,
}

/// An observed value, and the same of the replicates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Band {
    /// In the data.
    pub observed: f64,
    /// The replicates' median.
    pub predicted: f64,
    /// Their central 95%.
    pub interval: [f64; 2],
    /// Twice the smaller share of them that is at least as far out on one side, counting the data.
    pub p: f64,
    /// What that says.
    pub verdict: Verdict,
}

impl Band {
    /// Whether the data are below the interval, in it or above it.
    pub fn side(&self) -> Ordering {
        let [low, high] = self.interval;
        (self.observed > high).cmp(&(self.observed < low))
    }

    fn new(observed: f64, replicates: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<_> = replicates.collect();
        values.sort_unstable_by(f64::total_cmp);
        let at = |share| quantile(&values, share).unwrap_or(f64::NAN);
        let below = values.partition_point(|&value| value <= observed);
        let above = values.len() - values.partition_point(|&value| value < observed);
        let p = (2.0 * (below.min(above) + 1) as f64 / (values.len() + 1) as f64).min(1.0);
        let is_far = (observed - at(0.5)).abs() > DISTANCE * central_moment(&values, 2).sqrt();
        let verdict = match [below, above] {
            [_, 0] if is_far => Verdict::ModelTooLow,
            [0, _] if is_far => Verdict::ModelTooHigh,
            _ => Verdict::Fits,
        };
        Self { observed, predicted: at(0.5), interval: [at(0.025), at(0.975)], p, verdict }
    }
}

/// The check of one statistic, which each step has.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Check {
    /// Its name.
    pub statistic: &'static str,
    /// Its mean over the steps.
    pub level: Band,
    /// Its standard deviation over the steps.
    pub variation: Band,
    /// The steps in which it is outside the replicates' central 95%.
    pub steps_outside: usize,
    /// Each step after the start.
    #[serde(skip)]
    pub by_step: Vec<Band>,
}

pub(super) fn run<'a>(
    history: &History,
    traces: &'a [Trace],
    run: &Run,
) -> Result<Vec<Check>, Cancelled> {
    let step =
        |t: usize| measure(history.present[t], &history.links[t - 1], &history.links[t], run);
    let observed: Vec<_> = (1..=history.steps()).map(step).collect::<Result<_, _>>()?;
    let repeated = |state: &'a State| {
        std::iter::repeat_n(state, super::replicates_of_a_state(history, &state.model))
    };
    let states: Vec<_> = traces.iter().flat_map(|trace| &trace.states).flat_map(repeated).collect();
    let replicate = |(number, state): (usize, &&State)| replicate(history, state, number, run);
    let replicates: Vec<_> =
        states.par_iter().enumerate().map(replicate).collect::<Result<_, _>>()?;

    let check = |(k, statistic): (usize, &'static str)| {
        let series = |steps: &Vec<[f64; 6]>| steps.iter().map(|step| step[k]).collect::<Vec<_>>();
        let (observed, replicates) = (series(&observed), replicates.iter().map(series));
        let replicates: Vec<_> = replicates.collect();
        let band = |summary: &dyn Fn(&[f64]) -> f64| {
            Band::new(summary(&observed), replicates.iter().map(|series| summary(series)))
        };
        let by_step: Vec<_> = (0..observed.len()).map(|t| band(&|series| series[t])).collect();
        Check {
            statistic,
            level: band(&|series| mean(series.iter().copied()).unwrap_or(0.0)),
            variation: band(&|series| central_moment(series, 2).sqrt()),
            steps_outside: by_step.iter().filter(|band| band.side().is_ne()).count(),
            by_step,
        }
    };
    SERIES.into_iter().enumerate().map(|series| run.check().map(|()| check(series))).collect()
}

fn replicate(
    history: &History,
    state: &State,
    number: usize,
    run: &Run,
) -> Result<Vec<[f64; 6]>, Cancelled> {
    let mut before = history.links[0].clone();
    let stream = stream(run.seed, stage::CHECK, number as u64);
    let mut simulation =
        Simulation::of_state(state, history.present.clone(), history.start, before.clone(), stream);
    let mut steps = Vec::new();
    while simulation.next().is_some() {
        steps.push(measure(simulation.present(), &before, simulation.links(), run)?);
        simulation.links().clone_into(&mut before);
    }
    Ok(steps)
}

/// [`SERIES`] of one step.
fn measure(
    actors: usize,
    before: &[Link],
    after: &[Link],
    run: &Run,
) -> Result<[f64; 6], Cancelled> {
    let graph = links::graph(actors, after.iter().map(|link| link.pair));
    let pairs = merge(weights(before), weights(after)).count();
    let clustering = graph.local_clustering(|| run.is_cancelled());
    run.check()?;
    Ok([
        2.0 * after.len() as f64 / actors.max(1) as f64,
        (0..actors).map(|actor| graph.arcs(actor).len()).max().unwrap_or(0) as f64,
        mean(clustering).unwrap_or(0.0),
        (pairs - before.len()) as f64,
        (pairs - after.len()) as f64,
        // A mean weight would depend on whether one pair happens to grow to the cap.
        mean(after.iter().map(|link| f64::from(link.weight == 1))).unwrap_or(0.0),
    ])
}
