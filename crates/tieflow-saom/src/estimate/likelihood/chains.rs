//! Independent Markov chains over each period's paths, and the derivatives from their draws.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rayon::prelude::*;
use tieflow_stats::{Monitor, Progress, stream};

use super::sums::{Correction, Sums};
use super::{Derivatives, ScoreDraws};
use crate::model::Model;
use crate::paths::{Chain, GroupSampler, Observed, PathError};
use crate::sample::linalg::rows;
use crate::sample::{Activity, DrawPaths, DrawRange, RunError, Runs, Simulate};

/// All periods together have at least this many chains, which is the most cores that a fit uses.
const LEAST_TASKS: usize = 32;
/// Each period has at least this many, as their spread gives the Monte Carlo errors.
const LEAST_CHAINS: usize = 8;

pub(crate) struct Chains<'m> {
    model: &'m Model,
    source: &'m dyn DrawPaths,
    observed: Observed,
    /// Both by period, then by chain. The sums are those of the present batch.
    chains: Vec<Chain>,
    sums: Vec<Sums>,
    /// By period. All chains give them, and any subset uses them.
    corrections: Vec<Correction>,
    /// The parameters of the batch's first round.
    origin: Vec<f64>,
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
                sampler.chain(index / count, stream(seed, 0, index as u64).random(), None)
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
            sums: vec![Sums::new(model); chains.len()],
            chains,
            corrections: Vec::new(),
            origin: Vec::new(),
            count,
            draws: 0,
            rounds: 0,
            simulations: 0,
            keeps_scores: false,
        })
    }

    /// The sums of those of a period's chains that `uses` picks.
    fn merged(&self, period: usize, uses: &dyn Fn(usize) -> bool) -> Sums {
        let used = (0..self.count).filter(|&chain| uses(chain));
        used.map(|chain| &self.sums[period * self.count + chain])
            .fold(Sums::new(self.model), Sums::merge)
    }

    /// What the scores' covariance is multiplied by, as each round's mean takes a degree of freedom.
    fn inflation(&self) -> f64 {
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
        for (m, chains) in self.sums.chunks(self.count).enumerate() {
            let sums = self.merged(m, &|_| true);
            let (complete, missing) = (sums.complete(), sums.missing() * self.inflation());
            let ([mean, corrected], stretch) =
                (sums.means(&self.corrections[m]), self.inflation().sqrt());
            let parameters = &layout.periods[m];
            let own = |slot: usize| Some(step?[free.binary_search(&parameters[slot]).ok()?]);
            let step = DVector::from_fn(slots, |slot, _| own(slot).unwrap_or(0.0));
            let moved = corrected - (&complete - missing) * step;
            // From the logarithms of the basic rates to the rates themselves.
            let slope =
                |&k: &usize| if model.is_basic_rate(k) && theta[k] > 0.0 { theta[k] } else { 1.0 };
            let slopes: Vec<_> = parameters.iter().map(slope).collect();
            let draws = chains.iter().flat_map(|chain| &chain.kept);
            for (record, scores) in records.chunks_mut(width).skip(m).step_by(periods).zip(draws) {
                for slot in 0..slots {
                    record[slot] =
                        (moved[slot] + stretch * (scores[slot] - mean[slot])) / slopes[slot];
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
        self.sums.fill(Sums::new(self.model));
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
        let range = |chain: &Chain| {
            let values =
                model.slot_parameters(chain.period).into_iter().map(|k| theta[k]).collect();
            DrawRange { chain: chain.clone(), observed, values, burn_in, count: draws - drawn }
        };
        let progress = Progress::new(activity, (draws - drawn) * self.chains.len());
        let found =
            self.source.draw_paths(self.chains.iter().map(range).collect(), progress, monitor)?;
        for (sums, round) in self.sums.chunks_mut(self.count).zip(found.chunks(self.count)) {
            Sums::add_round(sums, round, keeps_scores);
        }
        self.chains = found.into_iter().map(|draws| draws.chain).collect();
        if drawn == 0 {
            theta.clone_into(&mut self.origin);
        }
        let travel = |k: usize| match [self.origin[k], theta[k]] {
            [from, to] if model.is_basic_rate(k) && from != to => (to / from).ln() / draws as f64,
            [from, to] => (to - from) / draws as f64,
        };
        let correction = |period| {
            let travel: Vec<_> = model.slot_parameters(period).into_iter().map(travel).collect();
            self.merged(period, &|_| true).correction(&travel.into())
        };
        self.corrections = (0..model.period_count()).map(correction).collect();
        self.simulations += (burn_in + draws - drawn) * self.count;
        (self.draws, self.rounds) = (draws, self.rounds + 1);
        Ok(())
    }

    fn choices(&self, block: usize) -> f64 {
        let steps: usize = self.chains.iter().map(|chain| chain.count(block)).sum();
        steps as f64 / self.count as f64
    }

    fn derivatives(&self, free: &[usize], uses: &dyn Fn(usize) -> bool) -> Derivatives {
        let zeros = DMatrix::zeros(free.len(), free.len());
        let (mut score, mut complete, mut missing) =
            (DVector::zeros(free.len()), zeros.clone(), zeros);
        for (period, correction) in self.corrections.iter().enumerate() {
            let sums = self.merged(period, uses);
            let [_, mean] = sums.means(correction);
            let (information, covariance) = (sums.complete(), sums.missing() * self.inflation());
            let slots = self.model.slot_parameters(period).into_iter().enumerate();
            let slots: Vec<_> =
                slots.filter_map(|(slot, k)| Some((slot, free.binary_search(&k).ok()?))).collect();
            for &(slot, k) in &slots {
                score[k] += mean[slot];
                for &(other, l) in &slots {
                    complete[(k, l)] += information[(slot, other)];
                    missing[(k, l)] += covariance[(slot, other)];
                }
            }
        }
        Derivatives { score, complete, missing }
    }
}
