//! What circle links add to the AUC, and the error of that.
//!
//! The error of a difference of AUCs is about a sum over the pairs. Two pairs are dependent if they
//! share a person, so its variance has the product of every two such pairs' terms. People are put
//! into groups, which need only a small table of sums and lose little precision.

use tieflow_stats::t_95;

use super::results::{Candidates, Gain, Verdict};
use crate::study::ratio;

pub(super) const GROUPS: usize = 32;
/// There is no interval unless the ties are this many,
const FEWEST_TIES: u64 = 30;
/// and involve this many groups.
const FEWEST_GROUPS: usize = 10;

/// A sum for each unordered pair of groups.
#[derive(Clone)]
pub(super) struct Cells(Vec<f64>);

impl Default for Cells {
    fn default() -> Self {
        Self(vec![0.0; GROUPS * GROUPS])
    }
}

impl Cells {
    /// Adds to the cell of two people.
    pub fn add(&mut self, people: [u32; 2], value: f64) {
        let [g, h] = people.map(|person| person as usize % GROUPS);
        self.0[g.min(h) * GROUPS + g.max(h)] += value;
    }

    pub fn add_all(&mut self, factor: f64, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, value)| *sum += factor * value);
    }

    /// The number of pairs of some people in each cell.
    pub fn of_pairs(people: impl Iterator<Item = u32>) -> Self {
        let (mut sizes, mut cells) = ([0.0; GROUPS], Self::default());
        for person in people {
            (0..).zip(sizes).for_each(|(group, size)| cells.add([person, group], size));
            sizes[person as usize % GROUPS] += 1.0;
        }
        cells
    }

    /// The sum of the pairs that have someone of each group.
    fn margins(&self) -> impl Iterator<Item = f64> {
        (0..GROUPS).map(|g| (0..GROUPS).map(|h| self.0[g.min(h) * GROUPS + g.max(h)]).sum())
    }

    /// The variance of the whole sum, which is never less than that of independent cells.
    fn variance(&self) -> f64 {
        let squares = |sum: f64, (k, value): (usize, &f64)| {
            sum + if k / GROUPS == k % GROUPS { 0.0 } else { value * value }
        };
        let counted_twice = self.0.iter().enumerate().fold(0.0, squares);
        let dependent = self.margins().map(|sum| sum * sum).sum::<f64>() - counted_twice;
        dependent.max(self.0.iter().map(|value| value * value).sum())
    }
}

/// The days so far of one kind of pair. Each sum weighs a day by its ties.
#[derive(Default)]
pub(super) struct Tally {
    pub days: usize,
    pub ties: u64,
    /// For each predictor.
    pub aucs: [f64; 8],
    /// The pairs' terms of the difference.
    pub errors: Cells,
    /// The ties, unweighted.
    pub tied: Cells,
}

impl Tally {
    pub fn mean(&self, sum: f64) -> Option<f64> {
        ratio(sum, self.ties as f64)
    }

    pub fn gain(&self, candidates: Candidates) -> Gain {
        let [.., with, without] = self.aucs;
        let groups = self.tied.margins().filter(|&ties| ties > 0.0).count();
        let is_enough = self.ties >= FEWEST_TIES && groups >= FEWEST_GROUPS;
        let freedom = groups as f64 - 1.0;
        // The terms sum to zero, which takes two groups' worth from the variance.
        let variance = is_enough.then(|| self.errors.variance() * groups as f64 / (freedom - 1.0));
        let (gain, se) = (self.mean(with - without), variance.and_then(|v| self.mean(v.sqrt())));
        let interval =
            gain.zip(se).map(|(gain, se)| [-se, se].map(|se| gain + t_95(Some(freedom)) * se));
        let verdict = match interval {
            Some([low, _]) if low > 0.0 => Verdict::Better,
            Some([_, high]) if high < 0.0 => Verdict::Worse,
            _ => Verdict::NotShown,
        };
        Gain { candidates, days: self.days, ties: self.ties, gain, se, interval, verdict }
    }
}
