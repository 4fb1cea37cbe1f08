//! The shares that follow from the five models' autocorrelations, and their intervals.

use schemars::JsonSchema;
use serde::Serialize;

use crate::inference::uncertainty::central_interval;

/// What the trend, control, selection, influence and full model expect beyond chance. A model whose
/// refit has failed has none.
pub(super) type Five = [Option<f64>; 5];

/// Each part of the full model's autocorrelation beyond chance, as a share of it. They sum to 1,
/// and may be negative. There is none for a part that needs a refit that failed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Shares {
    /// What is left of the start of a period, under rates and intercepts alone.
    pub trend: Option<f64>,
    /// What the effects add that are neither selection nor influence.
    pub control: Option<f64>,
    /// The least that selection adds, with influence or without.
    pub selection: Option<f64>,
    /// The least that influence adds, with selection or without.
    pub influence: Option<f64>,
    /// What either of the two could account for, or only both.
    pub indeterminate: Option<f64>,
}

/// The 95% interval of each of the [`Shares`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[expect(missing_docs, reason = "they are those of the shares")]
pub struct ShareIntervals {
    pub trend: Option<[f64; 2]>,
    pub control: Option<[f64; 2]>,
    pub selection: Option<[f64; 2]>,
    pub influence: Option<[f64; 2]>,
    pub indeterminate: Option<[f64; 2]>,
}

/// The shares, with the sign of the last: it is positive if both mechanisms add more than each does.
fn signed([t, c, s, i, f]: Five) -> Five {
    let parts = [
        t,
        (|| Some(c? - t?))(),
        (|| Some((s? - c?).min(f? - i?)))(),
        (|| Some((i? - c?).min(f? - s?)))(),
        (|| Some((f? - s?) - (i? - c?)))(),
    ];
    parts.map(|part| Some(part? / f?).filter(|share| share.is_finite()))
}

impl Shares {
    pub(super) fn new(models: Five) -> Self {
        let [trend, control, selection, influence, both] = signed(models);
        Self { trend, control, selection, influence, indeterminate: both.map(f64::abs) }
    }

    /// All five, in the order of the fields.
    pub fn all(&self) -> [Option<f64>; 5] {
        [self.trend, self.control, self.selection, self.influence, self.indeterminate]
    }
}

impl ShareIntervals {
    pub(super) fn new(draws: &[Five]) -> Self {
        let shares: Vec<_> = draws.iter().copied().map(signed).collect();
        let [trend, control, selection, influence, both] =
            std::array::from_fn(|k| central_interval(shares.iter().filter_map(|own| own[k])));
        // The percentiles of an absolute value would never reach zero.
        let folded = |[low, high]: [f64; 2]| [low.max(-high).max(0.0), high.abs().max(low.abs())];
        Self { trend, control, selection, influence, indeterminate: both.map(folded) }
    }

    /// All five, in the order of the fields.
    pub fn all(&self) -> [Option<[f64; 2]>; 5] {
        [self.trend, self.control, self.selection, self.influence, self.indeterminate]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_sum_to_one_whether_the_mechanisms_overlap_or_combine() {
        let of = |models: [f64; 5]| Shares::new(models.map(Some)).all().map(Option::unwrap);
        assert_eq!(of([1.0, 2.0, 5.0, 4.0, 8.0]).map(|own| 8.0 * own), [1.0, 1.0, 3.0, 2.0, 1.0]);
        assert_eq!(of([1.0, 2.0, 7.0, 6.0, 8.0]).map(|own| 8.0 * own), [1.0, 1.0, 2.0, 1.0, 3.0]);
    }

    #[test]
    fn a_failed_model_takes_away_each_share_that_needs_it() {
        let without = |failed: usize| {
            let models = std::array::from_fn(|k| (k != failed).then_some(1.0 + k as f64));
            Shares::new(models).all().map(|share| share.is_some())
        };
        assert_eq!(without(0), [false, false, true, true, true]);
        assert_eq!(without(1), [true, false, false, false, false]);
        assert_eq!([without(2), without(3)], [[true, true, false, false, false]; 2]);
    }
}
