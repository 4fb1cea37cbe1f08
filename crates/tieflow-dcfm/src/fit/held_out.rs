//! How well a short fit to most pairs tells where the links of the others are born.
//!
//! A link of the start counts as born in it.

use rand::RngExt;
use rayon::prelude::*;
use tieflow_stats::{Cancelled, Monitor, Progress, Run, central_moment, stream};

use super::sampler::Plan;
use crate::history::History;
use crate::links::{Link, Pair, merge, weights};
use crate::state::State;
use crate::{Activity, stage};

/// The pairs are dealt into this many folds.
const FOLDS: usize = 5;
/// Folds are held out in turn until they have about this many pairs with a birth.
const ENOUGH_PAIRS: usize = 1000;
/// With fewer such pairs in all, no choice is made.
const FEWEST_PAIRS: usize = 30;
/// Each prediction gives this weight to one without contexts or absence. Otherwise a birth would be impossible
/// in the paper's model if none of a few draws had its pair together.
const HEDGE: f64 = 0.02;

struct Fold {
    /// The history without any link of the fold's pairs.
    rest: History,
    /// Their births, each with its step; ascending.
    births: Vec<(Pair, usize)>,
}

pub(super) struct HeldOut<'a> {
    history: &'a History,
    folds: Vec<Fold>,
}

/// For each held-out pair, the log of how much likelier its births are than by chance.
#[derive(Clone)]
pub(super) struct Scores(Vec<f64>);

impl Scores {
    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    /// The standard error of the difference between two totals.
    pub fn error(&self, other: &Self) -> f64 {
        let gaps: Vec<_> = self.0.iter().zip(&other.0).map(|(a, b)| a - b).collect();
        (central_moment(&gaps, 2) * gaps.len() as f64).sqrt()
    }
}

impl<'a> HeldOut<'a> {
    /// None if there are too few births.
    pub fn new(history: &'a History, seed: u64) -> Option<Self> {
        let born = |step: usize| {
            let changes = merge(weights(before(history, step)), weights(&history.links[step]));
            changes.filter(|change| change.1 == 0).map(move |change| (change.0, step))
        };
        let mut births: Vec<_> = (0..=history.steps()).flat_map(born).collect();
        births.sort_unstable();
        let pairs = births.chunk_by(|a, b| a.0 == b.0).count();
        let fold_of = |pair: Pair| {
            let [a, b] = pair.actors().map(|actor| actor as u64);
            stream(seed, stage::FOLD, a << 32 | b).random_range(0..FOLDS)
        };
        let fold = |number: usize| {
            let mut rest = history.clone();
            for links in &mut rest.links {
                links.retain(|link| fold_of(link.pair) != number);
            }
            let births = births.iter().copied().filter(|birth| fold_of(birth.0) == number);
            Fold { rest, births: births.collect() }
        };
        (pairs >= FEWEST_PAIRS).then(|| {
            let folds = (ENOUGH_PAIRS * FOLDS).div_ceil(pairs).min(FOLDS);
            Self { history, folds: (0..folds).map(fold).collect() }
        })
    }

    pub fn births(&self) -> usize {
        self.folds.iter().map(|fold| fold.births.len()).sum()
    }

    /// Runs a chain on the rest of each fold, and predicts from the second half of its sweeps.
    pub fn score(&self, plan: &Plan, sweeps: usize, run: &Run) -> Result<Scores, Cancelled> {
        run.report(&Progress::new(Activity::Choosing, 0));
        let history = self.history;
        let unlinked = |step: usize| {
            let actors = history.present[step] as f64;
            actors * (actors - 1.0) / 2.0 - before(history, step).len() as f64
        };
        let (draws, places) =
            (sweeps / 2, [unlinked(0), (1..=history.steps()).map(unlinked).sum()]);
        let of_fold = |(number, fold): (usize, &Fold)| {
            let streams = vec![stream(run.seed, stage::TRIAL, number as u64)];
            let mut chain = plan.chains(&fold.rest, streams, run)?.remove(0);
            chain.warm_up(sweeps - draws, run, || ())?;
            let mut shares: Vec<_> = fold.births.iter().map(|birth| (birth.0, 0.0)).collect();
            for _ in 0..draws {
                chain.sweep(run)?;
                let (state, births) = (chain.state(), shares.iter_mut().zip(&fold.births));
                let totals = totals(history, &state);
                for ((_, share), &(pair, step)) in births {
                    let [own, without] = chances(history, &state, pair, step);
                    let ([total, total_without], places) =
                        (totals[step.min(1)], places[step.min(1)]);
                    *share +=
                        places * ((1.0 - HEDGE) * own / total + HEDGE * without / total_without);
                }
            }
            let log = |birth: &(Pair, f64)| (birth.1 / draws as f64).ln();
            let pairs = shares.chunk_by(|a, b| a.0 == b.0);
            Ok(pairs.map(|births| births.iter().map(log).sum()).collect())
        };
        let folds: Vec<Vec<f64>> =
            self.folds.par_iter().enumerate().map(of_fold).collect::<Result<_, Cancelled>>()?;
        Ok(Scores(folds.concat()))
    }
}

/// The links before a step. None are known before the start.
fn before(history: &History, step: usize) -> &[Link] {
    if step == 0 { &[] } else { &history.links[step - 1] }
}

/// A pair's chance of meeting in a step, and what that would be in one context with nobody away.
fn chances(history: &History, state: &State, pair: Pair, step: usize) -> [f64; 2] {
    let ([a, b], block) = (pair.actors(), state.block(history, step));
    let chance = state.activity(step) * state.friendliness[a] * state.friendliness[b];
    let factor = match state.contexts[block][a] == state.contexts[block][b] {
        _ if state.is_away(block, a) || state.is_away(block, b) => 0.0,
        true => 1.0,
        false => state.model.crossing,
    };
    [factor * chance, chance]
}

/// [`chances`] summed over the pairs that have no link before a step: in the start, and in all later steps.
fn totals(history: &History, state: &State) -> [[f64; 2]; 2] {
    let (mut totals, mut sums) = ([[0.0; 2]; 2], vec![0.0; state.model.contexts]);
    for steps in std::iter::once(0..1).chain(history.segments(&state.model)) {
        let block = state.block(history, steps.start);
        // Each is a sum over pairs, and then one over the actors so far.
        let (mut within, mut there, mut all) = (0.0, [0.0; 2], [0.0; 2]);
        sums.fill(0.0);
        for (actor, beta) in state.friendliness[..history.present[steps.start]].iter().enumerate() {
            all = [all[0] + beta * all[1], all[1] + beta];
            if !state.is_away(block, actor) {
                let sum = &mut sums[state.contexts[block][actor] as usize];
                there = [there[0] + beta * there[1], there[1] + beta];
                within += beta * *sum;
                *sum += beta;
            }
        }
        let pairs = [within + state.model.crossing * (there[0] - within), all[0]];
        for step in steps {
            let less = |[a, b]: [f64; 2], link: &Link| {
                let [own, without] = chances(history, state, link.pair, step);
                [a - own, b - without]
            };
            let rest =
                before(history, step).iter().fold(pairs.map(|p| p * state.activity(step)), less);
            let total = &mut totals[step.min(1)];
            *total = [total[0] + rest[0], total[1] + rest[1]];
        }
    }
    totals.map(|both| both.map(|total| total.max(f64::MIN_POSITIVE)))
}
