//! Independent Markov chains over each period's paths, and the derivatives from their draws.

use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Axis, aview1};
use rand::RngExt;
use rayon::prelude::*;
use tieflow_stats::{Moments, Monitor, Progress, stream};

use super::{Derivatives, ScoreDraws};
use crate::model::Model;
use crate::paths::{Chain, GroupSampler, Observed, PathError};
use crate::sample::linalg::rows;
use crate::sample::{Activity, DrawPaths, DrawRange, Draws, RunError, Runs, Simulate};

/// All periods together have at least this many chains, which is the most cores that a fit uses.
const LEAST_TASKS: usize = 32;
/// Each period has at least this many, as their spread gives the Monte Carlo errors.
const LEAST_CHAINS: usize = 8;

/// The sums over one chain's draws of one period in the present batch.
#[derive(Clone)]
struct Sums {
    scores: Moments,
    information: DMatrix<f64>,
    /// Each draw's scores, if they are kept.
    draws: Vec<Array1<f64>>,
}

impl Sums {
    fn new(slots: usize) -> Self {
        Self {
            scores: Moments::new(slots),
            information: DMatrix::zeros(slots, slots),
            draws: Vec::new(),
        }
    }

    fn merge(mut self, other: &Self) -> Self {
        self.scores.merge(&other.scores);
        self.information += &other.information;
        self
    }

    /// The mean information of the paths.
    fn complete(&self) -> DMatrix<f64> {
        &self.information / self.scores.count() as f64
    }

    /// Adds a round's draws, after adding one shift to the earlier scores and another to its own.
    fn add(&mut self, round: &Draws, [earlier, own]: &[Array1<f64>; 2], keeps_scores: bool) {
        self.scores.shift(earlier.view());
        self.draws.iter_mut().for_each(|scores| *scores += earlier);
        for scores in round.scores.chunks(own.len()).map(|scores| own + &aview1(scores)) {
            self.scores.add(scores.view().insert_axis(Axis(0)));
            self.draws.extend(keeps_scores.then_some(scores));
        }
        let count = (round.scores.len() / own.len()) as f64;
        self.information.iter_mut().zip(&round.information).for_each(|(sum, x)| *sum += count * x);
    }
}

pub(crate) struct Chains<'m> {
    model: &'m Model,
    source: &'m dyn DrawPaths,
    observed: Observed,
    /// By period, then by chain.
    chains: Vec<(Chain, Sums)>,
    /// The number of chains for each period.
    count: usize,
    /// The draws of each chain that are in its sums.
    draws: usize,
    /// The rounds in which they were drawn.
    rounds: usize,
    /// The draws of all chains so far.
    pub simulations: usize,
    pub keeps_scores: bool,
}

impl<'m> Chains<'m> {
    pub fn new(
        model: &'m Model,
        source: &'m dyn DrawPaths,
        observed: Observed,
        seed: u64,
    ) -> Result<Self, PathError> {
        let count = LEAST_TASKS.div_ceil(model.period_count()).max(LEAST_CHAINS);
        let of_group = |group: usize| {
            let (sampler, periods) =
                (GroupSampler::new(model, group, observed), &model.groups[group].periods);
            let chain = |index: usize| {
                let chain =
                    sampler.chain(index / count, stream(seed, 0, index as u64).random(), None)?;
                Ok((chain, Sums::new(model.slot_count())))
            };
            (periods.start * count..periods.end * count).map(chain).collect()
        };
        let groups: Vec<Result<Vec<_>, PathError>> =
            (0..model.groups.len()).into_par_iter().map(of_group).collect();
        let chains = groups.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        Ok(Self {
            model,
            source,
            observed,
            chains,
            count,
            draws: 0,
            rounds: 0,
            simulations: 0,
            keeps_scores: false,
        })
    }

    /// What the scores' covariance is multiplied by, as each round's mean takes a degree of freedom.
    fn correction(&self) -> f64 {
        let all = self.draws * self.count;
        (all - 1) as f64 / (all - self.rounds) as f64
    }

    /// The kept draws. If `theta` is a step of the free parameters away from the batch's centre,
    /// the scores are moved as their mean moves.
    pub fn runs(&self, theta: &[f64], free: &[usize], step: Option<&DVector<f64>>) -> Option<Runs> {
        let (model, slots, layout) = (self.model, self.model.slot_count(), self.model.layout());
        let (periods, width) = (layout.periods.len(), layout.width());
        let runs = self.keeps_scores.then_some(self.draws * self.count)?;
        let (mut records, mut information) = (vec![1.0; runs * periods * width], Vec::new());
        for (m, chains) in self.chains.chunks(self.count).enumerate() {
            let sums = chains.iter().map(|chain| &chain.1).fold(Sums::new(slots), Sums::merge);
            let (complete, missing) =
                (sums.complete(), sums.scores.covariance() * self.correction());
            let (mean, stretch) = (sums.scores.mean(), self.correction().sqrt());
            let parameters = &layout.periods[m];
            let own = |slot: usize| Some(step?[free.binary_search(&parameters[slot]).ok()?]);
            let shift = (&complete - DMatrix::from_fn(slots, slots, |i, j| missing[[i, j]]))
                * DVector::from_fn(slots, |slot, _| own(slot).unwrap_or(0.0));
            // From the logarithms of the basic rates to the rates themselves.
            let slope =
                |&k: &usize| if model.is_basic_rate(k) && theta[k] > 0.0 { theta[k] } else { 1.0 };
            let slopes: Vec<_> = parameters.iter().map(slope).collect();
            let draws = chains.iter().flat_map(|chain| &chain.1.draws[..self.draws]);
            for (record, scores) in records.chunks_mut(width).skip(m).step_by(periods).zip(draws) {
                for (slot, score) in scores.iter().enumerate() {
                    let score = mean[slot] + stretch * (score - mean[slot]);
                    record[slot] = (score - shift[slot]) / slopes[slot];
                    record[slots + slot] = record[slot];
                }
            }
            information
                .push(rows(&complete.map_with_location(|i, j, x| x / slopes[i] / slopes[j])));
        }
        let targets = vec![vec![0.0; slots]; periods];
        Some(Runs::new(layout, records, targets, Vec::new()).with_information(information))
    }
}

impl ScoreDraws for Chains<'_> {
    fn count(&self) -> usize {
        self.count
    }

    fn draws(&self) -> usize {
        self.draws
    }

    fn clear(&mut self) {
        let slots = self.model.slot_count();
        self.chains.iter_mut().for_each(|(.., sums)| *sums = Sums::new(slots));
        (self.draws, self.rounds) = (0, 0);
    }

    fn extend(
        &mut self,
        theta: &[f64],
        draws: usize,
        activity: Activity,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(), RunError> {
        let Self { model, observed, draws: drawn, keeps_scores, .. } = *self;
        if draws <= drawn {
            return Ok(());
        }
        model.check_values(theta)?;
        let burn_in = if drawn == 0 { draws.isqrt() } else { 0 };
        let range = |(chain, _): &(Chain, Sums)| {
            let values =
                model.slot_parameters(chain.period).into_iter().map(|k| theta[k]).collect();
            DrawRange { chain: chain.clone(), observed, values, burn_in, count: draws - drawn }
        };
        let progress = Progress::new(activity, (draws - drawn) * self.chains.len());
        let found =
            self.source.draw_paths(self.chains.iter().map(range).collect(), progress, monitor)?;
        for (chains, round) in self.chains.chunks_mut(self.count).zip(found.chunks(self.count)) {
            // Each round's scores are moved to the mean of all, as its own depends on `theta`.
            let [mut earlier, mut own] = [(); 2].map(|()| Array1::zeros(model.slot_count()));
            chains.iter().for_each(|(_, sums)| earlier += &sums.scores.mean());
            let scores = round.iter().flat_map(|own| own.scores.chunks(model.slot_count()));
            scores.for_each(|scores| own += &aview1(scores));
            let rise = (own / (draws - drawn) as f64 - earlier) / (self.count * draws) as f64;
            let shifts = [&rise * (draws - drawn) as f64, rise * -(drawn as f64)];
            for ((chain, sums), own) in chains.iter_mut().zip(round) {
                chain.clone_from(&own.chain);
                sums.add(own, &shifts, keeps_scores);
            }
        }
        self.simulations += (burn_in + draws - drawn) * self.count;
        (self.draws, self.rounds) = (draws, self.rounds + 1);
        Ok(())
    }

    fn choices(&self, block: usize) -> f64 {
        let steps: usize = self.chains.iter().map(|(chain, _)| chain.count(block)).sum();
        steps as f64 / self.count as f64
    }

    fn derivatives(&self, free: &[usize], uses: &dyn Fn(usize) -> bool) -> Derivatives {
        let zeros = DMatrix::zeros(free.len(), free.len());
        let (mut score, mut complete, mut missing) =
            (DVector::zeros(free.len()), zeros.clone(), zeros);
        for (period, chains) in self.chains.chunks(self.count).enumerate() {
            let used = (0..self.count).filter(|&chain| uses(chain)).map(|chain| &chains[chain].1);
            let sums = used.fold(Sums::new(self.model.slot_count()), Sums::merge);
            let (mean, covariance) =
                (sums.scores.mean(), sums.scores.covariance() * self.correction());
            let information = sums.complete();
            let slots = self.model.slot_parameters(period).into_iter().enumerate();
            let slots: Vec<_> =
                slots.filter_map(|(slot, k)| Some((slot, free.binary_search(&k).ok()?))).collect();
            for &(slot, k) in &slots {
                score[k] += mean[slot];
                for &(other, l) in &slots {
                    complete[(k, l)] += information[(slot, other)];
                    missing[(k, l)] += covariance[[slot, other]];
                }
            }
        }
        Derivatives { score, complete, missing }
    }
}
