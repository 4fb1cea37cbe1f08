//! Drawing by rejection, where a class has only an upper bound on its members' weights.
//!
//! A member who is drawn is accepted with the ratio of its weight to the bound, so the choice has
//! exactly its probability. The score is an unbiased estimate, as the expected change statistics
//! come from further draws that do not depend on the choice.

use rand::RngExt;
use rand_distr::Exp1;
use tieflow_graph::BLOCK;
use tieflow_stats::Stream;

use super::bounds::Bounds;
use super::tallies::at_least;
use super::{Detail, SparseChooser};
use crate::data::Restrictions;
use crate::engine::lanes::{LANES, dot, vectors_for};
use crate::engine::simd::dispatch;
use crate::state::Ego;

/// After so many trials, or one for every few alters, all alters are weighed.
const MOST_TRIALS: usize = 1_024;
const ALTERS_PER_TRIAL: usize = 8;
/// A further draw that would count for less is made only with the probability of that share.
const LEAST_MASS: f64 = 0.25;

impl SparseChooser<'_> {
    /// Draws from options that were weighed by their bounds, and records the scores if asked to.
    pub(super) fn choose_by_rejection(
        &mut self,
        ego: &Ego,
        restrictions: &Restrictions,
        stream: &mut Stream,
        scored: bool,
    ) -> Option<usize> {
        let trials = (ego.ties.alter_count() / ALTERS_PER_TRIAL).clamp(2, MOST_TRIALS);
        for _ in 0..trials {
            let choice = self.draw(stream);
            let far = choice.filter(|&alter| !self.is_exact(alter));
            if far.is_some_and(|alter| stream.sample::<f64, _>(Exp1) < self.slack(ego, alter)) {
                continue;
            } else if scored {
                self.shares = self.estimate(ego, choice, trials, stream);
                if let [_, rest] = self.shares
                    && rest > 0.0
                {
                    self.weigh_in(Detail::Exact, ego, restrictions);
                    self.add_scores(ego, choice, [rest; 2]);
                }
            }
            return choice;
        }
        self.shares = [0.0, 1.0];
        self.choose(ego, restrictions, Some(stream), scored)
    }

    /// See [`TieChooser::chances`](crate::engine::chooser::TieChooser::chances).
    #[inline(never)]
    pub fn chances(&mut self, ego: &Ego, restrictions: &Restrictions, alters: &[u32]) -> [f64; 2] {
        let of_weights = |own: &Self, share: f64| {
            let each = alters.iter().map(|&alter| own.accepted(ego, alter as usize));
            [own.probability(None), each.sum()].map(|chance| share * chance)
        };
        let ([visits, rest], mut exact) = (self.shares, [0.0; 2]);
        if rest > 0.0 {
            exact = of_weights(self, rest);
            self.weigh_in(Detail::Score, ego, restrictions);
        }
        let drawn = of_weights(self, visits);
        [exact[0] + drawn[0], exact[1] + drawn[1]]
    }

    /// The probability that a trial ends with this alter.
    fn accepted(&self, ego: &Ego, alter: usize) -> f64 {
        self.probability(Some(alter))
            * if self.is_exact(alter) { 1.0 } else { self.acceptance(ego, alter) }
    }

    /// Whether an alter has its own weight, and not a bound on that.
    #[inline(always)]
    fn is_exact(&self, alter: usize) -> bool {
        self.options.of_single(alter).is_some_and(|option| option < self.exact)
    }

    /// The probability that the trials end with each alter, and then that they end with no change.
    #[cfg(test)]
    pub fn by_trials(&mut self, ego: &Ego, restrictions: &Restrictions, scored: bool) -> Vec<f64> {
        self.weigh_in(if scored { Detail::Score } else { Detail::Draw }, ego, restrictions);
        let toggles = (0..ego.ties.alter_count()).map(|alter| self.accepted(ego, alter));
        let once: Vec<_> = toggles.chain([self.probability(None)]).collect();
        let total: f64 = once.iter().sum();
        once.iter().map(|own| own / total).collect()
    }

    /// The ratio of the weight of an alter who has a bound to that bound.
    fn acceptance(&self, ego: &Ego, alter: usize) -> f64 {
        (-self.slack(ego, alter)).exp().min(1.0)
    }

    /// How far its log weight is below the bound.
    fn slack(&self, ego: &Ego, alter: usize) -> f64 {
        let Some(bounds) = &self.own.bounds else { return 0.0 };
        let class = self.classes.of_all()[alter] as usize;
        let terms = bounds.of_pair.iter().map(|&(k, part)| self.theta[k] * part.value(ego, alter));
        let log = self.classes.alter_logs[alter] + terms.sum::<f64>();
        debug_assert!(log <= self.ceilings[class] + 1e-9 * (1.0 + log.abs()), "a bound is too low");
        self.ceilings[class] - log
    }

    /// Records the scores of a choice against a second draw, in which each trial counts for all its
    /// outcomes by their probabilities. Returns the expected number of those trials, and the
    /// probability that all are rejected, both as estimates.
    fn estimate(
        &mut self,
        ego: &Ego,
        choice: Option<usize>,
        trials: usize,
        stream: &mut Stream,
    ) -> [f64; 2] {
        let classes = self.options.classes;
        self.far.resize(vectors_for(classes));
        let rows = self.far.weights.iter_mut().zip(&*self.multinomial.weights);
        for (vector, (far, all)) in rows.enumerate() {
            *far = std::array::from_fn(|k| if vector * LANES + k < classes { all[k] } else { 0.0 });
        }
        dispatch!(self.level, simd => self.far.sum(simd, 0.0));
        let far = f64::from(self.far.options()) / f64::from(self.multinomial.total);

        // The probability that the draw gets to a trial, its sum over the trials, and that of an end.
        let (mut mass, mut visits, mut ended) = (1.0, 0.0, 0.0);
        for _ in 0..trials {
            let class = dispatch!(self.level, simd => self.far.draw(simd, stream));
            // Rounding can also take a draw past the last class, and it is then made again.
            if let Some(alter) = class.map(|class| self.draw_member(class, stream)) {
                let accepted = far * self.acceptance(ego, alter);
                self.sampled.push((alter as u32, (-mass * accepted) as f32));
                (visits, ended) = (visits + mass, ended + mass * (1.0 - far + accepted));
                mass *= far - accepted;
            } else if far == 0.0 {
                (visits, ended, mass) = (1.0, 1.0, 0.0);
            }
            if mass < LEAST_MASS {
                mass = if stream.random::<f64>() * LEAST_MASS < mass { LEAST_MASS } else { 0.0 };
            }
            if mass == 0.0 {
                break;
            }
        }
        self.add_scores(ego, choice, [ended, visits]);
        [visits, mass]
    }

    /// Adds each class's bound on the bounded terms to its log weight.
    #[inline(always)]
    pub(super) fn add_bounds(&mut self, bounds: &Bounds, ego: &Ego) {
        let of_cell = bounds.of_cells(self.classes.period, ego);
        self.ceilings.resize(self.options.classes, 0.0);
        let rows = self.ceilings.iter_mut().zip(&mut self.options.logs).zip(&self.classes.traits);
        for ((ceiling, log), traits) in rows {
            *ceiling = traits.ceiling + of_cell(traits.cell);
            *log += *ceiling;
        }
    }

    /// Puts the terms' values in place of that bound, for the singles who need them.
    #[inline(always)]
    pub(super) fn add_bounded_terms(&mut self, detail: Detail, bounds: &Bounds, ego: &Ego) {
        let (first, options) = (self.options.classes, &mut self.options);
        let singles = match detail {
            Detail::Draw => first..first + ego.outgoing().blocks().len() * BLOCK,
            _ => options.span_from(first),
        };
        self.exact = singles.end.min(options.len);
        let (alters, classes) = (&options.alters[singles.clone()], &options.class[singles.clone()]);
        let rows = at_least(&mut self.bounded, (bounds.of_pair.len() + 1) * alters.len());
        for (k, &(_, part)) in bounds.of_pair.iter().enumerate() {
            let values = &mut rows[k * alters.len()..][..alters.len()];
            part.fill_for_unnamed(ego, alters, &mut self.scratch, values);
        }
        let (of_alter, ceilings) = (&self.classes.alter_logs[..], &self.ceilings[..]);
        let (rows, blocks) = (rows.as_chunks::<BLOCK>().0, alters.len() / BLOCK);
        let singles = options.logs[singles].as_chunks_mut::<BLOCK>().0.iter_mut();
        let keys = alters.as_chunks::<BLOCK>().0.iter().zip(classes.as_chunks::<BLOCK>().0);
        for (block, (logs, (alters, classes))) in singles.zip(keys).enumerate() {
            let mut terms = [0.0; BLOCK];
            for k in 0..BLOCK {
                terms[k] = of_alter[alters[k] as usize] - ceilings[classes[k] as usize];
            }
            for (row, &(effect, _)) in bounds.of_pair.iter().enumerate() {
                let (theta, values) = (self.theta[effect], &rows[row * blocks + block]);
                (0..BLOCK).for_each(|k| terms[k] += theta * values[k]);
            }
            (0..BLOCK).for_each(|k| logs[k] += terms[k]);
        }
    }

    /// Records their scores, from the residuals of the singles and of the far alters who were sampled.
    #[inline(always)]
    pub(super) fn score_bounded_terms(&mut self, bounds: &Bounds, ego: &Ego) {
        let (options, singles) = (&self.options, self.options.span_from(self.options.classes));
        let alters = &options.alters[singles.clone()];
        let residuals = at_least(&mut self.residuals, singles.end);
        residuals[options.len..].fill(0.0);
        let residuals = residuals[singles].as_chunks().0;
        for (k, &(effect, part)) in bounds.of_pair.iter().chain(&bounds.of_alter).enumerate() {
            // The parts of the alter alone have no rows yet, and take the last in turn.
            let row = k.min(bounds.of_pair.len());
            let values = &mut self.bounded[row * alters.len()..][..alters.len()];
            if row == bounds.of_pair.len() {
                part.fill_for_unnamed(ego, alters, &mut self.scratch, values);
            }
            let near = values.as_chunks().0.iter().zip(residuals).map(|(a, b)| dot(a, b));
            let far = self.sampled.iter().map(|&(j, r)| part.value(ego, j as usize) * f64::from(r));
            self.scores[effect] += near.sum::<f64>() + far.sum::<f64>();
        }
        for (effect, step, by_degree) in &bounds.of_degree {
            let value = |j: u32| by_degree[step.degree(ego.state, j as usize)];
            let near =
                alters.iter().zip(&residuals.as_flattened()[..options.len - options.classes]);
            let all = near.map(|(&j, &r)| (j, r)).chain(self.sampled.iter().copied());
            self.scores[*effect] += all.map(|(j, r)| value(j) * f64::from(r)).sum::<f64>();
        }
        self.sampled.clear();
    }
}
