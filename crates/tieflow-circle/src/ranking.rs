//! How well a score tells true pairs from false ones. Tied scores count as in random order.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

/// The recalls at which the precision is reported are this many equal steps.
const CURVE_STEPS: u32 = 20;

/// The numbers of false and true pairs at each positive score.
#[derive(Clone, Default)]
pub(crate) struct Ranking {
    counts: HashMap<u64, [u64; 2]>,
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
        // Scores that agree to nine decimals are tied, whatever order their terms were added in.
        if score > 0.0 {
            self.counts.entry((score * 1e9).round().to_bits()).or_default()
                [usize::from(is_true)] += 1;
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (score, [wrong, right]) in other.counts {
            let counts = self.counts.entry(score).or_default();
            *counts = [counts[0] + wrong, counts[1] + right];
        }
    }

    /// The performance on this many false and true pairs, of which those not added score zero.
    pub fn performance(&self, totals: [u64; 2]) -> Performance {
        let mut tiers: Vec<_> =
            self.counts.iter().map(|(&score, &counts)| (score, counts)).collect();
        tiers.push((
            0,
            [0, 1].map(|k| totals[k] - self.counts.values().map(|counts| counts[k]).sum::<u64>()),
        ));
        tiers.sort_unstable_by_key(|&(score, _)| std::cmp::Reverse(score));
        let tiers: Vec<[f64; 2]> =
            tiers.into_iter().map(|(_, counts)| counts.map(|count| count as f64)).collect();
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
}
