//! Drawing one of a row of weighted options, with no branch on the weights.

use std::hint::select_unpredictable;

use aligned_vec::AVec;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rand::RngExt;
use tieflow_stats::Stream;

use super::lanes::{LANES, Lanes, Load, zeros};

/// The total weight must leave room to compute with it.
pub(super) const MOST_WEIGHT: f32 = 1e30;

const ONE_AMID_ZEROS: [f32; 2 * LANES] = {
    let mut values = [0.0; 2 * LANES];
    values[LANES] = 1.0;
    values
};

pub(super) struct Multinomial {
    /// The weight of each option, negated if it dissolves a tie.
    pub weights: AVec<Lanes>,
    /// Running sums of the absolute weights down each lane.
    pub down: AVec<Lanes>,
    /// Running sums across the lanes' totals; zero for a lane without weight, so that rounding
    /// cannot give it any.
    across: Lanes,
    /// The weight of all options, and that with the option of changing nothing.
    options: f32,
    pub total: f32,
    stay: f32,
}

impl Multinomial {
    pub fn new(vectors: usize) -> Self {
        let (weights, down) = (zeros(vectors), zeros(vectors));
        Self { weights, down, across: [0.0; LANES], options: 0.0, total: 1.0, stay: 1.0 }
    }

    #[inline(always)]
    pub fn resize(&mut self, vectors: usize) {
        self.weights.resize(vectors, [0.0; LANES]);
        self.down.resize(vectors, [0.0; LANES]);
    }

    /// Makes ready to draw, once the weights are written.
    #[inline(always)]
    pub fn sum<S: Simd>(&mut self, simd: S, stay: f32) {
        let mut totals = f32x16::splat(simd, 0.0);
        for (sums, weights) in self.down.iter_mut().zip(&*self.weights) {
            totals += weights.load(simd).abs();
            totals.store_array(sums);
        }
        self.close(simd, totals, stay);
    }

    /// Makes ready to draw, once `down` is written too. It ends in `totals`.
    #[inline(always)]
    pub fn close<S: Simd>(&mut self, simd: S, totals: f32x16<S>, stay: f32) {
        let zero = f32x16::splat(simd, 0.0);
        let mut sums = totals + zero.slide::<15>(totals);
        sums += zero.slide::<14>(sums);
        sums += zero.slide::<12>(sums);
        sums += zero.slide::<8>(sums);
        totals.simd_gt(zero).select(sums, zero).store_array(&mut self.across);
        let options = sums[LANES - 1];
        (self.options, self.total, self.stay) = (options, options + stay, stay);
    }

    /// The weight of all options that change a tie.
    #[inline(always)]
    pub fn options(&self) -> f32 {
        self.options
    }

    /// The probability of an option, or of changing nothing.
    pub fn probability(&self, option: Option<usize>) -> f64 {
        let weights = self.weights.as_flattened();
        let weight = option.map_or(self.stay, |at| weights.get(at).map_or(0.0, |own| own.abs()));
        f64::from(weight) / f64::from(self.total)
    }

    /// An option, or none to change nothing.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, stream: &mut Stream) -> Option<usize> {
        self.locate(simd, stream.random::<f32>() * self.total)
    }

    /// The option at a point in `[0, total)`. It never has weight zero.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, simd: S, point: f32) -> Option<usize> {
        let (totals, earlier) = self.down.split_last()?;
        let found = self.across.load(simd).simd_gt(point).to_bitmask().trailing_zeros() as usize;
        let lane = found % LANES;
        // Where the point lies in that lane, which rounding can take it out of. Positive floats are
        // ordered as their bits are.
        let bits = |value: f32| value.to_bits() as i32;
        let within = bits(totals[lane] - (self.across[lane] - point));
        let within = within.max(0).min(bits(totals[lane]) - 1);
        let passed = earlier.iter().filter(|sums| bits(sums[lane]) <= within).count();
        select_unpredictable(found < LANES, Some(passed * LANES + lane), None)
    }

    /// The factor that makes a weight its residual, unless that option is chosen.
    #[inline(always)]
    pub fn scale(&self) -> f32 {
        -self.total.recip()
    }

    /// Changes the weight of the chosen option, so that the [`scale`](Self::scale) holds for it too.
    /// Returns the sign of that weight, or zero without a choice.
    #[inline(always)]
    pub fn settle_on<S: Simd>(&mut self, simd: S, choice: Option<usize>) -> f32 {
        let (option, is_change) = (choice.unwrap_or(0), u32::from(choice.is_some()));
        let weights = &mut self.weights[option / LANES];
        let sign = f32::from_bits(is_change * 1.0_f32.to_bits()).copysign(weights[option % LANES]);
        // The whole vector is written, as one that was written in part is slow to read.
        let only = f32x16::from_slice(simd, &ONE_AMID_ZEROS[LANES - option % LANES..][..LANES]);
        (weights.load(simd) - only * (sign * self.total)).store_array(weights);
        sign
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn each_option_covers_its_share_of_the_total(
            weights in prop::collection::vec(prop_oneof![Just(0.0), -10.0..10.0_f32], 2 * LANES),
        ) {
            let (level, mut multinomial) = (Level::new(), Multinomial::new(2));
            multinomial.weights.as_flattened_mut().copy_from_slice(&weights);
            dispatch!(level, simd => multinomial.sum(simd, 3.0));
            let locate = |point: f32| dispatch!(level, simd => multinomial.locate(simd, point));
            let found: Vec<_> = (0..10_000).map(|k| locate(k as f32 / 1e4 * multinomial.total)).collect();
            for option in (0..weights.len()).map(Some).chain([None]) {
                let hits = found.iter().filter(|&&found| found == option).count();
                prop_assert!((hits as f64 - 1e4 * multinomial.probability(option)).abs() < 1.01);
            }
            for edge in multinomial.across.into_iter().flat_map(|end| [end, end.next_down().max(0.0)]) {
                prop_assert!(locate(edge).is_none_or(|option| weights[option] != 0.0));
            }
        }
    }
}
