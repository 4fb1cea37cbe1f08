//! Chains in parallel, for as long as they need to agree.

mod checks;
mod choice;
mod companions;
mod groups;
mod held_out;
mod identify;
mod result;
mod sampler;
mod size;

use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::Array2;
use rayon::prelude::*;
use tieflow_stats::{Monitor, Progress, Run, mean, stream};

use crate::error::{Error, require_count};
use crate::gibbs::Known;
use crate::history::{History, within};
use crate::louvain::Graph;
use crate::model::{Model, Variant};
use crate::state::State;
use crate::{Activity, limits, stage};
pub use checks::{Band, Check, Verdict};
pub use choice::{CHOICE_ERRORS, Candidate, Choice};
pub use companions::Companion;
pub use groups::{Move, SURE};
pub use identify::Unidentified;
pub use result::{Actor, Draws, Fit, Louvain, Posterior, Shortfall};
use result::{Quantity, Sampled};
use sampler::Sampler;

/// A fit has converged when its rates have an R-hat below this.
pub const MAX_RHAT: f64 = 1.05;
/// They also need this effective sample size, unless a smaller one was asked for. With fewer draws,
/// R-hat is often low by chance.
pub const LEAST_ESS: usize = 100;
/// A round is thinned to at most this many draws a chain.
const MOST_DRAWS: usize = 1000;

/// How much is sampled at the least.
struct Effort {
    /// The first sweeps, which are annealed and discarded.
    annealing: usize,
    /// The sweeps of the first round after them.
    shortest_round: usize,
    /// About this many states, over all chains, are kept whole, for the contexts and the predictive checks.
    states: usize,
}

impl Effort {
    /// A sweep of very many actors takes long, and says more about the rates.
    fn of(history: &History) -> Self {
        match size::is_large(history) {
            false => Self { annealing: 300, shortest_round: 500, states: 200 },
            true => Self { annealing: 50, shortest_round: 150, states: 40 },
        }
    }
}

/// How to run the sampler.
#[derive(Clone, Copy, Debug)]
pub struct FitSettings {
    /// The variant to fit, or none to choose it by held-out fit.
    pub variant: Option<Variant>,
    /// Whether to choose the number of contexts likewise. If not, a `variant` that is given keeps the
    /// model's number, and one that is chosen may have fewer.
    pub choose_contexts: bool,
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
    /// The variant and the number of contexts are left to the data.
    fn default() -> Self {
        Self {
            variant: None,
            choose_contexts: true,
            known: Known::default(),
            chains: 4,
            ess: 400,
            max_sweeps: 12_800,
        }
    }
}

impl FitSettings {
    /// The paper's model, with the contexts that it is given.
    pub fn paper() -> Self {
        Self { variant: Some(Variant::Paper), choose_contexts: false, ..Self::default() }
    }
}

/// The draws of one chain in one round.
#[derive(Default)]
struct Trace {
    /// Each [`Quantity`].
    quantities: Vec<[f64; Quantity::COUNT]>,
    /// Of every draw, unless there are very many actors.
    friendliness: Vec<Vec<f64>>,
    /// The steps that each pair spent together, summed over `counted` draws; below the diagonal. It is
    /// empty if there are very many actors.
    together: Array2<u32>,
    counted: usize,
    /// Some of the draws, evenly spaced.
    states: Vec<State>,
}

impl Trace {
    /// Runs a round of one of so many `chains`, unless the run is cancelled.
    fn of(
        chain: &mut Sampler,
        history: &History,
        [sweeps, chains]: [usize; 2],
        states: usize,
        run: &Run,
        report: impl Fn(),
    ) -> Option<Self> {
        let (actors, thinning) = (history.ids.len(), sweeps.div_ceil(MOST_DRAWS));
        let (draws, mut trace, mut sparsity) = (sweeps / thinning, Self::default(), 1);
        if size::is_large(history) {
            sparsity = draws.div_ceil((limits::FRIENDLINESS_DRAWS / (actors * chains)).max(4));
        } else {
            trace.together = Array2::zeros((actors, actors));
        }
        for sweep in 1..=sweeps {
            report();
            let together = chain.sweep(run).ok()?;
            if sweep % thinning != 0 {
                continue;
            }
            let (state, draw) = (chain.state(), sweep / thinning);
            let Model { gamma_high, gamma_low, crossing, stay, .. } = state.model;
            let friendliness = mean(state.friendliness.iter().copied()).unwrap_or(f64::NAN);
            trace.quantities.push([gamma_high, gamma_low, crossing, stay, friendliness]);
            trace.friendliness.extend((draw % sparsity == 0).then(|| state.friendliness.clone()));
            let is_kept = draw % (draws / states).max(1) == 0 && trace.states.len() < states;
            if let Some(together) = together {
                trace.together += &together;
                trace.counted += 1;
            } else if is_kept && !trace.together.is_empty() {
                companions::count_together(history, &state, &mut trace.together);
                trace.counted += 1;
            }
            trace.states.extend(is_kept.then_some(state));
        }
        Some(trace)
    }
}

/// Samples the rates, friendliness and contexts of a history, and what else the variant estimates. The
/// model's other parameters are fixed.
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
    let graph = Graph::new(history.ids.len(), &history.links);
    let groups = graph.louvain(1.0, &mut stream(run.seed, stage::LOUVAIN, 0), run)?;
    let (plan, choice) =
        choice::choose(history, model, settings, graph.major_groups(&groups), run)?;
    let number =
        |(actor, group): (usize, u32)| graph.is_linked(actor).then_some(group as usize + 1);
    let louvain = groups.into_iter().enumerate().map(number).collect();
    drop(graph);
    let streams = (0..settings.chains as u64).map(|k| stream(run.seed, stage::CHAIN, k));
    let (mut chains, effort) = (plan.chains(history, streams.collect(), run)?, Effort::of(history));

    let swept = AtomicUsize::new(0);
    let report = |activity, until: usize| {
        let done = swept.fetch_add(1, Ordering::Relaxed);
        run.report(&Progress { activity, done, runs: until * settings.chains });
    };
    let mut done = effort.annealing.min(settings.max_sweeps / 2);
    let warm_up =
        |chain: &mut Sampler| chain.warm_up(done, run, || report(Activity::WarmingUp, done));
    chains.par_iter_mut().try_for_each(warm_up)?;

    let mut kept = None;
    let states = effort.states.div_ceil(settings.chains * replicates_of_a_state(history, model));
    while done < settings.max_sweeps {
        // The last round takes what would be too little for another.
        let until = Some(done + done.max(effort.shortest_round))
            .filter(|end| 2 * end <= settings.max_sweeps);
        let until = until.unwrap_or(settings.max_sweeps);
        let round = |chain| {
            Trace::of(chain, history, [until - done, settings.chains], states, run, || {
                report(Activity::Sampling, until)
            })
        };
        let Some(traces) = chains.par_iter_mut().map(round).collect::<Option<Vec<_>>>() else {
            break;
        };
        let is_last = result::shortfall(&traces, settings.known, settings.ess).is_none();
        (kept, done) = (Some((traces, [done, until])), until);
        if is_last {
            break;
        }
    }
    let (traces, sweeps) = kept.ok_or(Error::Cancelled)?;
    run.report(&Progress::new(Activity::Checking, effort.states));
    drop(chains);
    Ok(Fit::new(
        history,
        settings,
        Sampled { variant: plan.variant, choice, louvain, traces, sweeps },
        run,
    ))
}

/// The states of a long history are large, so fewer are kept, and each is simulated from more often.
fn replicates_of_a_state(history: &History, model: &Model) -> usize {
    let block =
        2 * size_of::<Vec<u32>>() + history.ids.len() * (size_of::<u32>() + size_of::<bool>());
    let bytes = history.blocks(model) * block;
    (Effort::of(history).states * bytes).div_ceil(limits::STATE_BYTES)
}

fn check(history: &History, model: &Model, settings: &FitSettings) -> Result<(), Error> {
    model.check()?;
    require_count("chains", settings.chains, [2, limits::CHAINS])?;
    require_count("max_sweeps", settings.max_sweeps, [20, 100_000_000])?;
    let (actors, steps) = (history.ids.len(), history.steps());
    within("actors", actors, limits::FIT_ACTORS, "fit a part of them")?;
    within("steps", steps, limits::FIT_STEPS, "use longer steps")?;
    let pairs = if size::is_large(history) { 0 } else { actors * actors * settings.chains };
    within("pairs of actors times chains", pairs, limits::CHAIN_PAIRS, "use fewer chains")?;
    if history.links[1..].iter().all(Vec::is_empty) { Err(Error::NoLinks) } else { Ok(()) }
}
