//! Chains in parallel, for as long as they need to agree.

mod checks;
mod identify;
mod result;

use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::Array2;
use rayon::prelude::*;
use tieflow_stats::{Monitor, Progress, Run, stream};

use crate::error::{Error, require_count};
use crate::gibbs::{Chain, Data, Known, State};
use crate::history::{History, within};
use crate::model::Model;
use crate::{Activity, limits, stage};
pub use checks::{Band, Check, Verdict};
pub use identify::Unidentified;
pub use result::{Actor, Companion, Draws, Fit, Posterior};

/// A fit has converged when its rates have an R-hat below this.
pub const MAX_RHAT: f64 = 1.05;
/// The first sweeps, which are annealed and discarded.
const ANNEALING: usize = 300;
/// The sweeps of the first round after them.
const SHORTEST_ROUND: usize = 500;
/// A round is thinned to at most this many draws a chain.
const MOST_DRAWS: usize = 1000;
/// About this many states, over all chains, are kept whole for the predictive checks.
const STATES: usize = 200;

/// How to run the sampler.
#[derive(Clone, Copy, Debug)]
pub struct FitSettings {
    /// The rates to hold at the model's values.
    pub known: Known,
    /// The number of chains.
    pub chains: usize,
    /// While sweeps are left, the chains go on until the rates have this effective sample size.
    pub ess: usize,
    /// The most sweeps of each chain.
    pub max_sweeps: usize,
}

impl Default for FitSettings {
    fn default() -> Self {
        Self { known: Known::default(), chains: 4, ess: 400, max_sweeps: 12_800 }
    }
}

/// The draws of one chain in one round.
struct Trace {
    /// `gamma_high` and `gamma_low`.
    rates: Vec<[f64; 2]>,
    friendliness: Vec<Vec<f64>>,
    /// The steps that each pair spent together, summed over the draws; below the diagonal.
    together: Array2<u32>,
    /// Some of the draws, evenly spaced.
    states: Vec<State>,
}

impl Trace {
    /// Runs a round, unless the run is cancelled.
    fn of(
        chain: &mut Chain,
        data: &Data,
        sweeps: usize,
        states: usize,
        run: &Run,
        report: impl Fn(),
    ) -> Option<Self> {
        let (actors, thinning) = (chain.friendliness.len(), sweeps.div_ceil(MOST_DRAWS));
        let spacing = (sweeps / thinning / states).max(1);
        let together = Array2::zeros((actors, actors));
        let mut trace = Self { rates: vec![], friendliness: vec![], together, states: vec![] };
        for sweep in 1..=sweeps {
            report();
            let together = chain.sweep(data, run).ok()?;
            if sweep % thinning == 0 {
                trace.rates.push([chain.model.gamma_high, chain.model.gamma_low]);
                trace.friendliness.push(chain.friendliness.clone());
                trace.together += &together;
                if trace.rates.len().is_multiple_of(spacing) && trace.states.len() < states {
                    trace.states.push(State::of(chain));
                }
            }
        }
        Some(trace)
    }
}

/// Samples the rates, friendliness and contexts of a history. The model's other parameters are fixed.
///
/// Each further round is as long as all before it, and turns those into warm-up. If the monitor cancels, the
/// last whole round is the result, without the predictive checks.
pub fn fit(
    history: &History,
    model: &Model,
    settings: &FitSettings,
    run: &Run,
) -> Result<Fit, Error> {
    check(history, model, settings)?;
    run.check()?;
    run.install(|| sample(history, model, settings, run))
}

fn sample(
    history: &History,
    model: &Model,
    settings: &FitSettings,
    run: &Run,
) -> Result<Fit, Error> {
    let data = Data::new(history, model);
    let start = |k| Chain::new(&data, model, settings.known, stream(run.seed, stage::CHAIN, k));
    let mut chains: Vec<_> = (0..settings.chains as u64).map(start).collect();

    let swept = AtomicUsize::new(0);
    let report = |activity, until: usize| {
        let done = swept.fetch_add(1, Ordering::Relaxed);
        run.report(&Progress { activity, done, runs: until * settings.chains });
    };
    let mut done = ANNEALING.min(settings.max_sweeps / 2);
    let warm_up =
        |chain: &mut Chain| chain.anneal(&data, done, run, || report(Activity::WarmingUp, done));
    chains.par_iter_mut().try_for_each(warm_up)?;

    let mut kept = None;
    let states = STATES.div_ceil(settings.chains * replicates_of_a_state(history, model));
    while done < settings.max_sweeps {
        // The last round takes what would be too little for another.
        let until =
            Some(done + done.max(SHORTEST_ROUND)).filter(|end| 2 * end <= settings.max_sweeps);
        let until = until.unwrap_or(settings.max_sweeps);
        let round = |chain| {
            Trace::of(chain, &data, until - done, states, run, || report(Activity::Sampling, until))
        };
        let Some(traces) = chains.par_iter_mut().map(round).collect::<Option<Vec<_>>>() else {
            break;
        };
        let is_enough = |posterior: &Posterior| {
            posterior.has_converged() && posterior.ess.is_some_and(|ess| ess >= settings.ess as f64)
        };
        let is_last = result::monitored(&traces, settings.known).iter().all(is_enough);
        (kept, done) = (Some((traces, [done, until])), until);
        if is_last {
            break;
        }
    }
    let (traces, sweeps) = kept.ok_or(Error::Cancelled)?;
    run.report(&Progress::new(Activity::Checking, STATES));
    Ok(Fit::new(history, model, settings, traces, sweeps, run))
}

/// The states of a long history are large, so fewer are kept, and each is simulated from more often.
fn replicates_of_a_state(history: &History, model: &Model) -> usize {
    let blocks = history.block(model, history.steps()) + 1;
    let bytes = blocks * (size_of::<Vec<u32>>() + history.ids.len() * size_of::<u32>());
    (STATES * bytes).div_ceil(limits::STATE_BYTES)
}

fn check(history: &History, model: &Model, settings: &FitSettings) -> Result<(), Error> {
    model.check()?;
    require_count("chains", settings.chains, [2, limits::CHAINS])?;
    require_count("max_sweeps", settings.max_sweeps, [20, 100_000_000])?;
    let (actors, steps) = (history.ids.len(), history.steps());
    within("actors", actors, limits::FIT_ACTORS, "fit a part of them")?;
    within("steps", steps, limits::FIT_STEPS, "use longer steps")?;
    within(
        "pairs of actors times chains",
        actors * actors * settings.chains,
        limits::CHAIN_PAIRS,
        "use fewer chains",
    )?;
    if history.links[1..].iter().all(Vec::is_empty) {
        return Err(Error::NoLinks);
    }
    let block = |step| history.block(model, step);
    let ends = (1..=steps).filter(|&t| t == steps || block(t + 1) > block(t));
    let sizes = ends.map(|step| history.present[step]);
    let remedy = "use longer steps, or a larger switch_every";
    within("actors times blocks", sizes.clone().sum(), limits::FIT_CONTEXT_DRAWS, remedy)?;
    let work = sizes.map(|actors| actors * (actors + 10 * model.contexts)).sum();
    let remedy = "use longer steps, a larger switch_every or fewer contexts";
    within("terms to sum in a sweep", work, limits::SWEEP_WORK, remedy)
}
