//! Summaries of the posterior draws.

use ndarray::{Array2, Array3};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Mixing, Run, central_moment, mean, quantile};

use super::checks::{self, Check};
use super::identify::{self, Unidentified};
use super::{FitSettings, MAX_RHAT, Trace};
use crate::gibbs::Known;
use crate::history::History;
use crate::model::Model;

/// Each actor's list of companions is this long.
const COMPANIONS: usize = 3;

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
    fn of(traces: &[Trace], value: impl Fn(&Trace, usize) -> f64) -> Self {
        let value = &value;
        let draws = traces.iter().flat_map(|t| (0..t.rates.len()).map(move |k| value(t, k)));
        let mut draws: Vec<_> = draws.collect();
        let mixing = Mixing::of(&draws, traces.len());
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

    fn of_rate(traces: &[Trace], which: usize) -> Self {
        Self::of(traces, |trace, draw| trace.rates[draw][which])
    }

    fn of_mean_friendliness(traces: &[Trace]) -> Self {
        Self::of(traces, |trace, k| mean(trace.friendliness[k].iter().copied()).unwrap_or(f64::NAN))
    }

    /// Whether the chains agree on it.
    pub fn has_converged(&self) -> bool {
        self.rhat.is_some_and(|rhat| rhat < MAX_RHAT)
    }
}

/// What convergence is judged by: the rates that are not known, or else the mean friendliness.
pub(super) fn monitored(traces: &[Trace], known: Known) -> Vec<Posterior> {
    let unknown = (0..2).filter(|&which| ![known.gamma_high, known.gamma_low][which]);
    let rates: Vec<_> = unknown.map(|which| Posterior::of_rate(traces, which)).collect();
    if rates.is_empty() { vec![Posterior::of_mean_friendliness(traces)] } else { rates }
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
    /// Those who most often share their context.
    pub companions: Vec<Companion>,
}

/// Someone who shares an actor's context.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Companion {
    /// Who.
    pub id: String,
    /// The posterior mean share of the steps with both present that they spend in one context.
    pub share: f64,
}

/// The draws that were kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Draws {
    /// By chain and draw.
    pub gamma_high: Array2<f64>,
    /// By chain and draw.
    pub gamma_low: Array2<f64>,
    /// By chain, draw and actor.
    pub friendliness: Array3<f64>,
    /// The contexts of each chain's last whole state, by chain, block and actor; -1 before arrival.
    pub contexts: Array3<i32>,
}

/// The result of [`fit`](super::fit).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Fit {
    /// Whether the run was completed, and the unknown rates have an R-hat below [`MAX_RHAT`].
    pub converged: bool,
    /// Whether it was cancelled.
    pub interrupted: bool,
    /// The factor on the mean weight after a meeting.
    pub gamma_high: Posterior,
    /// The factor without one.
    pub gamma_low: Posterior,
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
    /// [`Companion::share`] for every pair.
    #[serde(skip)]
    pub shared_context: Array2<f64>,
    /// The draws.
    #[serde(skip)]
    pub draws: Draws,
}

impl Fit {
    pub(super) fn new(
        history: &History,
        model: &Model,
        settings: &FitSettings,
        traces: Vec<Trace>,
        [warmup, sweeps]: [usize; 2],
        run: &Run,
    ) -> Self {
        let checks = checks::run(history, &traces, run);
        let interrupted = checks.is_err();
        let shared_context = shared_context(history, &traces);
        let actor = |actor: usize| Actor {
            id: history.ids[actor].clone(),
            arrival: history.start + history.arrival(actor),
            friendliness: Posterior::of(&traces, |trace, draw| trace.friendliness[draw][actor]),
            companions: companions(history, &shared_context, actor),
        };
        let [gamma_high, gamma_low] = [0, 1].map(|which| Posterior::of_rate(&traces, which));
        let agree = monitored(&traces, settings.known).iter().all(Posterior::has_converged);
        let weights = history.links.iter().flatten().map(|link| link.weight);
        let mut fit = Self {
            converged: agree && !interrupted,
            interrupted,
            gamma_high,
            gamma_low,
            mean_friendliness: Posterior::of_mean_friendliness(&traces),
            start: history.start,
            steps: history.steps(),
            chains: settings.chains,
            sweeps,
            warmup,
            seed: run.seed,
            model: Model { gamma_high: gamma_high.mean, gamma_low: gamma_low.mean, ..*model },
            capped_weights: weights.filter(|&weight| weight > model.weight_cap).count(),
            notes: history.notes.clone(),
            unidentified: Vec::new(),
            checks: checks.unwrap_or_default(),
            actors: (0..history.ids.len()).into_par_iter().map(actor).collect(),
            draws: Draws::of(&traces, history.ids.len(), history.block(model, history.steps()) + 1),
            shared_context,
        };
        fit.unidentified = identify::limits_of(&fit, history);
        fit
    }
}

impl Draws {
    fn of(traces: &[Trace], actors: usize, blocks: usize) -> Self {
        let (chains, draws) = (traces.len(), traces[0].rates.len());
        let rate = |which: usize| {
            Array2::from_shape_fn((chains, draws), |(c, k)| traces[c].rates[k][which])
        };
        let friendliness = |(c, k, actor): (usize, usize, usize)| traces[c].friendliness[k][actor];
        let context = |(chain, block, actor): (usize, usize, usize)| {
            let state = traces[chain].states.last();
            state.and_then(|state| state.contexts[block].get(actor)).map_or(-1, |&k| k as i32)
        };
        Self {
            gamma_high: rate(0),
            gamma_low: rate(1),
            friendliness: Array3::from_shape_fn((chains, draws, actors), friendliness),
            contexts: Array3::from_shape_fn((chains, blocks, actors), context),
        }
    }
}

fn shared_context(history: &History, traces: &[Trace]) -> Array2<f64> {
    let (actors, draws) = (history.ids.len(), traces.len() * traces[0].rates.len());
    let stay = |actor| history.steps() + 1 - history.arrival(actor).max(1);
    let chances: Vec<_> = (0..actors).map(|actor| (draws * stay(actor)) as f64).collect();
    Array2::from_shape_fn((actors, actors), |(a, b)| {
        let (later, earlier) = (a.max(b), a.min(b));
        let steps = traces.iter().map(|trace| f64::from(trace.together[[later, earlier]]));
        if a == b { 1.0 } else { steps.sum::<f64>() / chances[later] }
    })
}

fn companions(history: &History, shared: &Array2<f64>, actor: usize) -> Vec<Companion> {
    let mut others: Vec<_> = (0..history.ids.len()).filter(|&other| other != actor).collect();
    others.sort_by(|&a, &b| shared[[actor, b]].total_cmp(&shared[[actor, a]]));
    let companion = |&other: &usize| Companion {
        id: history.ids[other].clone(),
        share: shared[[actor, other]],
    };
    others.iter().take(COMPANIONS).map(companion).collect()
}
