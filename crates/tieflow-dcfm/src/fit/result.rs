//! Summaries of the posterior draws.

use ndarray::{Array2, Array3};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Mixing, Run, central_moment, mean, quantile};

use super::checks::{self, Check};
use super::choice::Choice;
use super::companions::{self, Companion};
use super::groups::{self, Groups, Move};
use super::identify::{self, Unidentified};
use super::{FitSettings, LEAST_ESS, MAX_RHAT, Trace, size};
use crate::gibbs::Known;
use crate::history::History;
use crate::limits;
use crate::model::{Model, Variant};

/// The numbers that a trace has of every draw, in their order there.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    GammaHigh,
    GammaLow,
    Crossing,
    Stay,
    MeanFriendliness,
}

impl Quantity {
    pub const COUNT: usize = Self::MeanFriendliness as usize + 1;

    /// By chain and draw.
    fn draws(self, traces: &[Trace]) -> Array2<f64> {
        let shape = (traces.len(), traces[0].quantities.len());
        Array2::from_shape_fn(shape, |(chain, draw)| traces[chain].quantities[draw][self as usize])
    }

    fn posterior(self, traces: &[Trace]) -> Posterior {
        let draws: Vec<_> = self.draws(traces).into_iter().collect();
        Posterior::new(Mixing::of(&draws, traces.len()), draws)
    }
}

/// The posterior of one quantity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Posterior {
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
    /// The central 95% interval.
    pub interval: [f64; 2],
    /// Rank-normalised split R-hat; none for a known value, or if no chain moved.
    pub rhat: Option<f64>,
    /// The effective sample size of the bulk.
    pub ess: Option<f64>,
    /// That of the tails.
    pub tail_ess: Option<f64>,
}

impl Posterior {
    fn new(mixing: Option<Mixing>, mut draws: Vec<f64>) -> Self {
        draws.sort_unstable_by(f64::total_cmp);
        // A sum of equal values would be rounded.
        let constant = draws.first().copied().filter(|first| Some(first) == draws.last());
        Self {
            mean: constant.or(mean(draws.iter().copied())).unwrap_or(f64::NAN),
            sd: constant.map_or(central_moment(&draws, 2).sqrt(), |_| 0.0),
            interval: [0.025, 0.975].map(|share| quantile(&draws, share).unwrap_or(f64::NAN)),
            rhat: mixing.map(|mixing| mixing.rhat),
            ess: mixing.map(|mixing| mixing.ess),
            tail_ess: mixing.map(|mixing| mixing.tail_ess),
        }
    }

    /// Whether the chains agree on it.
    pub fn has_converged(&self) -> bool {
        self.rhat.is_some_and(|rhat| rhat < MAX_RHAT)
    }
}

/// What keeps a fit from having converged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortfall {
    /// The chains disagree: an R-hat is not below [`MAX_RHAT`].
    Rhat,
    /// They agree, but have too few effective draws.
    Ess {
        /// The fewest of any rate.
        found: usize,
        /// The number that it needs.
        needed: usize,
    },
}

/// There is none if the chains agree on what is monitored, and give it an effective sample size.
pub(super) fn shortfall(traces: &[Trace], known: Known, needed: usize) -> Option<Shortfall> {
    let monitored = monitored(traces, known);
    if !monitored.iter().all(Posterior::has_converged) {
        return Some(Shortfall::Rhat);
    }
    let found = monitored.iter().map(|own| own.ess.unwrap_or(0.0) as usize).min()?;
    (found < needed).then_some(Shortfall::Ess { found, needed })
}

/// What convergence is judged by: the rates that are not known, or else the mean friendliness.
fn monitored(traces: &[Trace], known: Known) -> Vec<Posterior> {
    let rates = [(Quantity::GammaHigh, known.gamma_high), (Quantity::GammaLow, known.gamma_low)];
    let rates: Vec<_> =
        rates.iter().filter(|rate| !rate.1).map(|rate| rate.0.posterior(traces)).collect();
    if rates.is_empty() { vec![Quantity::MeanFriendliness.posterior(traces)] } else { rates }
}

/// One actor's results.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Actor {
    /// Who.
    pub id: String,
    /// The step of arrival, or [`Fit::start`] for one who is there by then.
    pub arrival: usize,
    /// Their friendliness.
    pub friendliness: Posterior,
    /// The context that they are most often in, numbered from 1 by size; none if they are never in one
    /// more likely than not.
    pub context: Option<usize>,
    /// The share of their steps in which they are more likely there than not.
    pub context_share: Option<f64>,
    /// Their group by Louvain's method, numbered from 1; none without a link.
    pub louvain: Option<usize>,
    /// Those who most often share their context. Among very many actors, only contacts are compared.
    pub companions: Vec<Companion>,
}

/// The baseline: Louvain's groups, in the graph that weighs a pair by its steps with a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Louvain {
    /// Their number.
    pub groups: usize,
    /// Their adjusted Rand index with the actors' contexts: 1 for the same division, and 0 by chance.
    pub agreement: Option<f64>,
}

/// The draws that were kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Draws {
    /// By chain and draw.
    pub gamma_high: Array2<f64>,
    /// By chain and draw.
    pub gamma_low: Array2<f64>,
    /// By chain and draw.
    pub crossing: Array2<f64>,
    /// By chain and draw.
    pub stay: Array2<f64>,
    /// By chain, draw and actor. Of very many actors, fewer draws are kept.
    pub friendliness: Array3<f64>,
    /// The contexts of each chain's last whole state, by chain, block and actor; -1 before arrival.
    pub contexts: Array3<i32>,
}

/// The result of [`fit`](super::fit).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Fit {
    /// Whether the run was completed, and the unknown rates have an R-hat below [`MAX_RHAT`] and
    /// an effective sample size of [`LEAST_ESS`], or of that asked for if it is less.
    pub converged: bool,
    /// Which of those two it misses, if any.
    #[serde(skip)]
    pub shortfall: Option<Shortfall>,
    /// Whether it was cancelled.
    pub interrupted: bool,
    /// The variant that was fitted.
    pub variant: Variant,
    /// How it and the number of contexts did on held-out pairs. There is none for the paper's variant
    /// if that was given, or if there are too few births to hold any out.
    pub choice: Option<Choice>,
    /// The factor on the mean weight after a meeting.
    pub gamma_high: Posterior,
    /// The factor without one.
    pub gamma_low: Posterior,
    /// The factor on the chance of a meeting across contexts.
    pub crossing: Posterior,
    /// The chance of keeping a context at a redraw.
    pub stay: Posterior,
    /// The posterior mean activity of each step after the start.
    pub activity: Vec<f64>,
    /// The posterior mean share of the actors' blocks that they spend away.
    pub absence: f64,
    /// The mean of all actors' friendliness.
    pub mean_friendliness: Posterior,
    /// The step whose weights were taken as given.
    pub start: usize,
    /// The number of steps after it.
    pub steps: usize,
    /// The number of chains.
    pub chains: usize,
    /// The sweeps of each, warm-up included.
    pub sweeps: usize,
    /// The sweeps that were discarded.
    pub warmup: usize,
    /// The seed.
    pub seed: u64,
    /// The model that was fitted, with the posterior means for its rates.
    pub model: Model,
    /// The observed weights above the cap.
    pub capped_weights: usize,
    /// What was left out or assumed in reading the data.
    pub notes: Vec<String>,
    /// What the data cannot tell.
    pub unidentified: Vec<Unidentified>,
    /// The data beside simulations from the posterior; empty if the fit was interrupted.
    pub checks: Vec<Check>,
    /// The actors, in order of arrival.
    pub actors: Vec<Actor>,
    /// Who changed context when, in order of time. An interrupt may leave it empty.
    pub moves: Vec<Move>,
    /// The baseline.
    pub louvain: Louvain,
    /// Each actor's likeliest context, by block and actor; -1 before arrival. If the fit was interrupted,
    /// it rests on a few draws, and of a very long history it is empty.
    #[serde(skip)]
    pub likeliest_context: Array2<i32>,
    /// Its probability.
    #[serde(skip)]
    pub context_probability: Array2<f64>,
    /// [`Companion::share`] for every pair; empty beyond [`limits::PAIRED_ACTORS`].
    #[serde(skip)]
    pub shared_context: Array2<f64>,
    /// The draws.
    #[serde(skip)]
    pub draws: Draws,
}

/// What the sampling gave.
pub(super) struct Sampled {
    pub variant: Variant,
    pub choice: Option<Choice>,
    /// [`Actor::louvain`].
    pub louvain: Vec<Option<usize>>,
    pub traces: Vec<Trace>,
    /// Those that were discarded, and all.
    pub sweeps: [usize; 2],
}

impl Fit {
    pub(super) fn new(
        history: &History,
        settings: &FitSettings,
        sampled: Sampled,
        run: &Run,
    ) -> Self {
        let Sampled { variant, choice, louvain, traces, sweeps: [warmup, sweeps] } = sampled;
        let states: Vec<_> = traces.iter().flat_map(|trace| &trace.states).collect();
        let shared_context = companions::shared_context(history, &traces);
        let companions = match size::is_large(history) {
            true => companions::among_contacts(history, &states, run).unwrap_or_default(),
            false => companions::among_all(history, &shared_context),
        };
        let groups =
            Groups::new(history, &states, run).or_else(|_| Groups::in_haste(history, &states));
        let groups = groups.unwrap_or_default();
        let actor = |actor: usize| {
            let draws = traces.iter().flat_map(|trace| &trace.friendliness).map(|all| all[actor]);
            let (draws, home): (Vec<_>, _) =
                (draws.collect(), groups.homes.get(actor).copied().flatten());
            // The diagnostics of very many actors would keep an interrupt waiting.
            let has_time = actor < limits::PAIRED_ACTORS || !run.is_cancelled();
            Actor {
                id: history.ids[actor].clone(),
                arrival: history.start + history.arrival(actor),
                friendliness: Posterior::new(
                    has_time.then(|| Mixing::of(&draws, traces.len())).flatten(),
                    draws,
                ),
                context: home.map(|home| home.0),
                context_share: home.map(|home| home.1),
                louvain: louvain[actor],
                companions: companions.get(actor).cloned().unwrap_or_default(),
            }
        };
        let actors: Vec<_> = (0..history.ids.len()).into_par_iter().map(actor).collect();
        let checks = checks::run(history, &traces, run);
        let interrupted = checks.is_err();

        let [gamma_high, gamma_low, crossing, stay] =
            [Quantity::GammaHigh, Quantity::GammaLow, Quantity::Crossing, Quantity::Stay]
                .map(|own| own.posterior(&traces));
        let model = Model {
            gamma_high: gamma_high.mean,
            gamma_low: gamma_low.mean,
            crossing: crossing.mean,
            stay: stay.mean,
            ..states[0].model
        };
        let activity = |step| mean(states.iter().map(|state| state.activity(step))).unwrap_or(1.0);
        let both: Vec<_> =
            actors.iter().filter_map(|actor| actor.context.zip(actor.louvain)).collect();
        let shortfall = shortfall(&traces, settings.known, settings.ess.min(LEAST_ESS));
        let weights = history.links.iter().flatten().map(|link| link.weight);
        let mut fit = Self {
            converged: shortfall.is_none() && !interrupted,
            shortfall,
            interrupted,
            variant,
            choice,
            gamma_high,
            gamma_low,
            crossing,
            stay,
            activity: (1..=history.steps()).map(activity).collect(),
            absence: mean(states.iter().map(|state| state.absence())).unwrap_or(0.0),
            mean_friendliness: Quantity::MeanFriendliness.posterior(&traces),
            start: history.start,
            steps: history.steps(),
            chains: settings.chains,
            sweeps,
            warmup,
            seed: run.seed,
            model,
            capped_weights: weights.filter(|&weight| weight > model.weight_cap).count(),
            notes: history.notes.clone(),
            unidentified: Vec::new(),
            checks: checks.unwrap_or_default(),
            actors,
            moves: groups.moves,
            louvain: Louvain {
                groups: louvain.into_iter().flatten().max().unwrap_or(0),
                agreement: groups::agreement(&both),
            },
            likeliest_context: groups.likeliest,
            context_probability: groups.probability,
            shared_context,
            draws: Draws::of(&traces, history.ids.len(), history.blocks(&model)),
        };
        fit.unidentified = identify::limits_of(&fit, history, settings);
        fit
    }
}

impl Draws {
    fn of(traces: &[Trace], actors: usize, blocks: usize) -> Self {
        let (chains, draws) = (traces.len(), traces[0].friendliness.len());
        let friendliness = |(c, k, actor): (usize, usize, usize)| traces[c].friendliness[k][actor];
        let context = |(chain, block, actor): (usize, usize, usize)| {
            let state = traces[chain].states.last();
            state
                .and_then(|state| state.contexts[state.extra_blocks + block].get(actor))
                .map_or(-1, |&k| k as i32)
        };
        Self {
            gamma_high: Quantity::GammaHigh.draws(traces),
            gamma_low: Quantity::GammaLow.draws(traces),
            crossing: Quantity::Crossing.draws(traces),
            stay: Quantity::Stay.draws(traces),
            friendliness: Array3::from_shape_fn((chains, draws, actors), friendliness),
            contexts: Array3::from_shape_fn((chains, blocks, actors), context),
        }
    }
}
