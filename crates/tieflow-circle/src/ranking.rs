//! How well a score tells true pairs from false ones. Tied scores count as in random order.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::Run;

/// The recalls at which the precision is reported are this many equal steps.
const CURVE_STEPS: u32 = 20;

/// The numbers of false and true pairs at each score but zero.
#[derive(Clone, Default)]
pub(crate) struct Ranking {
    counts: HashMap<i64, [u64; 2]>,
}

/// What one false or true pair at each score adds to the AUC. Its error is about the sum of these
/// over the pairs.
pub(crate) struct Influence(HashMap<i64, [f64; 2]>);

impl Influence {
    pub fn of(&self, score: f64, is_true: bool) -> f64 {
        self.0.get(&key(score)).map_or(0.0, |both| both[usize::from(is_true)])
    }
}

/// Scores that agree to nine decimals are tied, whatever order their terms were added in.
fn key(score: f64) -> i64 {
    (score * 1e9).round() as i64
}

/// A point of a precision-recall curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CurvePoint {
    /// The share of the true pairs that are found.
    pub recall: f64,
    /// The share of the pairs taken by then that are true.
    pub precision: f64,
}

/// The quality of a ranking. `None` is undefined.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Performance {
    /// The chance that a true pair outscores a false one.
    pub auc: Option<f64>,
    /// The share of true pairs among the first 10.
    pub precision_at_10: Option<f64>,
    /// The share of true pairs among the first 100.
    pub precision_at_100: Option<f64>,
    /// The precision at recalls of 5%, 10% and so on.
    pub curve: Vec<CurvePoint>,
}

impl Ranking {
    pub fn add(&mut self, score: f64, is_true: bool) {
        if key(score) != 0 {
            self.counts.entry(key(score)).or_default()[usize::from(is_true)] += 1;
        }
    }

    /// The pairs of several rankings. It is incomplete if the run is cancelled.
    pub fn merged<'a>(parts: impl Iterator<Item = &'a Self>, run: &Run) -> Self {
        let mut all = Self::default();
        for (&score, [wrong, right]) in run.until_cancelled(parts.flat_map(|part| &part.counts)) {
            let counts = all.counts.entry(score).or_default();
            *counts = [counts[0] + wrong, counts[1] + right];
        }
        all
    }

    /// The scores from the highest down, each with its false and true pairs. Those of `totals`
    /// that were not added score zero.
    fn tiers(&self, totals: [u64; 2]) -> (Vec<i64>, Vec<[f64; 2]>) {
        let rest =
            [0, 1].map(|k| totals[k] - self.counts.values().map(|counts| counts[k]).sum::<u64>());
        let mut tiers: Vec<_> = self.counts.iter().chain([(&0, &rest)]).collect();
        tiers.sort_unstable_by_key(|&(score, _)| std::cmp::Reverse(score));
        tiers.into_iter().map(|(score, counts)| (score, counts.map(|count| count as f64))).unzip()
    }

    /// Each pair's share of the comparisons that go right, less the AUC, over the pairs of its kind.
    pub fn influence(&self, totals: [u64; 2], auc: f64) -> Influence {
        let ((scores, tiers), mut above) = (self.tiers(totals), [0.0; 2]);
        let [all_wrong, all_right] = totals.map(|count| count as f64);
        let both = |[wrong, right]: [f64; 2]| {
            let of_wrong = (above[1] + 0.5 * right) / all_right;
            let of_right = 1.0 - (above[0] + 0.5 * wrong) / all_wrong;
            above = [above[0] + wrong, above[1] + right];
            [(of_wrong - auc) / all_wrong, (of_right - auc) / all_right]
        };
        Influence(scores.into_iter().zip(tiers.into_iter().map(both)).collect())
    }

    /// The performance on this many false and true pairs.
    pub fn performance(&self, totals: [u64; 2]) -> Performance {
        let (_, tiers) = self.tiers(totals);
        let [all_wrong, all_right] = totals.map(|count| count as f64);

        let (mut wins, mut wrong_below) = (0.0, all_wrong);
        for [wrong, right] in &tiers {
            wrong_below -= wrong;
            wins += right * (wrong_below + 0.5 * wrong);
        }
        // The precision once `wanted` pairs are taken, counting those for which `size` does.
        let precision = |wanted: f64, size: fn([f64; 2]) -> f64| {
            let mut taken = [0.0; 2];
            for &tier in &tiers {
                let share = ((wanted - size(taken)) / size(tier)).min(1.0);
                taken = [0, 1].map(|k| taken[k] + share * tier[k]);
                if share < 1.0 || size(taken) >= wanted {
                    return Some(taken[1] / (taken[0] + taken[1]));
                }
            }
            None
        };
        let point = |step: u32| {
            let recall = f64::from(step) / f64::from(CURVE_STEPS);
            Some(CurvePoint {
                recall,
                precision: precision(recall * all_right, |[_, right]| right)?,
            })
        };
        let [precision_at_10, precision_at_100] =
            [10.0, 100.0].map(|k| precision(k, |[wrong, right]| wrong + right));
        Performance {
            auc: crate::study::ratio(wins, all_wrong * all_right),
            precision_at_10,
            precision_at_100,
            curve: (1..=CURVE_STEPS).filter(|_| all_right > 0.0).filter_map(point).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_count_as_in_random_order() {
        let mut ranking = Ranking::default();
        [(3.0, true), (0.1 + 0.2, true), (0.3, false)]
            .into_iter()
            .for_each(|(score, is_true)| ranking.add(score, is_true));
        // Twelve false and two true pairs score zero.
        let performance = ranking.performance([13, 4]);
        assert_eq!(performance.auc, Some((13.0 + 12.5 + 2.0 * 6.0) / 52.0));
        assert_eq!((performance.precision_at_10, performance.precision_at_100), (Some(0.3), None));
        let precisions = [4, 9, 19].map(|step| performance.curve[step].precision);
        assert_eq!(precisions, [1.0, 2.0 / 3.0, 4.0 / 17.0]);
        assert_eq!(Ranking::default().performance([5, 0]).auc, None);
    }

    #[test]
    fn influence_is_the_jackknifes() {
        let pairs =
            [(2.0, true), (2.0, false), (1.0, true), (0.0, false), (0.0, true), (-1.0, false)];
        let without = |left_out: usize| {
            let (mut ranking, mut totals) = (Ranking::default(), [0; 2]);
            for (_, &(score, is_true)) in pairs.iter().enumerate().filter(|(k, _)| *k != left_out) {
                ranking.add(score, is_true);
                totals[usize::from(is_true)] += 1;
            }
            (ranking.performance(totals).auc.unwrap(), ranking)
        };
        let (auc, ranking) = without(pairs.len());
        assert_eq!(auc, 6.0 / 9.0);
        for (k, (score, is_true)) in pairs.into_iter().enumerate() {
            let influence = ranking.influence([3, 3], auc).of(score, is_true);
            assert!((influence - (auc - without(k).0) * 2.0 / 3.0).abs() < 1e-12);
        }
    }
}
