//! Rows of numbers in whole vectors, and the loops over them.
//!
//! Every loop works in the same sixteen lanes, whatever the processor's own width, and rounds alike
//! with and without fused instructions. So a result is the same to the bit on any processor.

use aligned_vec::{AVec, avec};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::simd::{dispatch, level};

pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f32; LANES];

/// The number of vectors in a row.
pub(super) fn vectors_for(length: usize) -> usize {
    length.div_ceil(LANES)
}

/// How a row of alters is worked through: in blocks of vectors, each of which stays in the
/// processor's registers while all terms are added to it. The results do not depend on it.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    /// The vectors in one block, and in all. Those never pass the end of the row's last chunk of 64,
    /// if it has up to four.
    pub width: u32,
    vectors: u32,
}

impl Blocks {
    /// The quickest that cover a row of this length.
    pub fn of_row(length: usize) -> Self {
        Self::of_at_most(dispatch!(level(), simd => widest_for(simd)), length)
    }

    fn of_at_most(widest: usize, length: usize) -> Self {
        let vectors = vectors_for(length).max(1);
        // Starting a block costs about a third of a vector, so one more may pay by leaving none over.
        let (fewest, cost) = (vectors.div_ceil(widest), |n| n * (3 * vectors.div_ceil(n) + 1));
        let count = std::cmp::min_by_key(fewest, fewest + 1, |&count| cost(count));
        let width = vectors.div_ceil(count);
        Self { width: width as u32, vectors: (count * width) as u32 }
    }

    pub fn is_single(self) -> bool {
        self.width == self.vectors
    }

    #[inline(always)]
    pub fn vectors(self) -> usize {
        self.vectors as usize
    }
}

/// The most vectors of a block.
pub(super) const fn widest<S: Simd>() -> usize {
    match S::f32s::LEN {
        16 => 10,
        8 => 5,
        _ => 1,
    }
}

fn widest_for<S: Simd>(_: S) -> usize {
    widest::<S>()
}

/// Evaluates an expression with the width of some [`Blocks`] as a constant.
macro_rules! with_width {
    ($simd:ty, $blocks:expr, $name:ident => $action:expr) => {
        with_width!($simd, $blocks, $name => $action; 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
    };
    ($simd:ty, $blocks:expr, $name:ident => $action:expr; $($width:literal),+) => {
        match $blocks.width {
            $($width => {
                const $name: usize = $width;
                // This keeps the wider ones from being compiled.
                if const { $width <= $crate::engine::lanes::widest::<$simd>() } {
                    $action
                } else {
                    unreachable!("no block is wider than the processor's widest")
                }
            })+
            _ => unreachable!("no block is wider than the widest"),
        }
    };
}
pub(super) use with_width;

/// `W` entries of a row. The place is narrow, so that a single check shows them to be in range.
#[inline(always)]
pub(super) fn block<T, const W: usize>(row: &[T], first: u32) -> &[T] {
    &row[first as usize..first as usize + W]
}

#[inline(always)]
pub(super) fn block_mut<T, const W: usize>(row: &mut [T], first: u32) -> &mut [T] {
    &mut row[first as usize..first as usize + W]
}

/// `W` vectors of a row.
pub(super) struct Block<S: Simd, const W: usize>(pub [f32x16<S>; W]);

impl<S: Simd, const W: usize> Block<S, W> {
    /// Those from the vector `first` on.
    #[inline(always)]
    pub fn load(simd: S, row: &[impl Load], first: u32) -> Self {
        let mut vectors = [f32x16::splat(simd, 0.0); W];
        for (vector, values) in vectors.iter_mut().zip(block::<_, W>(row, first)) {
            *vector = values.load(simd);
        }
        Self(vectors)
    }

    #[inline(always)]
    pub fn store(&self, row: &mut [Lanes], first: u32) {
        for (vector, values) in self.0.iter().zip(block_mut::<_, W>(row, first)) {
            vector.store_array(values);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (sum, &values) in self.0.iter_mut().zip(&other.0) {
            *sum += values;
        }
    }

    /// Adds `scale` times another.
    #[inline(always)]
    pub fn add_scaled(&mut self, scale: f32, other: &Self) {
        for (sum, &values) in self.0.iter_mut().zip(&other.0) {
            *sum = values.mul_add_precise(scale, *sum);
        }
    }

    /// Adds itself to its part of a row.
    #[inline(always)]
    pub fn add_to(&self, row: &mut [Lanes], first: u32) {
        for (&vector, sums) in self.0.iter().zip(block_mut::<_, W>(row, first)) {
            (vector + sums.load(vector.simd)).store_array(sums);
        }
    }

    /// Adds its products with another to some sums, lane by lane.
    #[inline(always)]
    pub fn add_products(&self, other: &Self, sums: &mut Lanes) {
        let mut total = sums.load(self.0[0].simd);
        for (&own, &values) in self.0.iter().zip(&other.0) {
            total = own.mul_add_precise(values, total);
        }
        total.store_array(sums);
    }
}

pub(super) fn zeros(vectors: usize) -> AVec<Lanes> {
    avec![[0.0; LANES]; vectors]
}

/// A natural logarithm as one to base two, which is what rows hold.
#[inline(always)]
pub(super) fn binary(log: f64) -> f32 {
    (log * std::f64::consts::LOG2_E) as f32
}

/// Sixteen numbers of a row.
pub(super) trait Load {
    fn load<S: Simd>(&self, simd: S) -> f32x16<S>;
}

impl Load for Lanes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, self)
    }
}

impl Load for [i8; LANES] {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        widen(simd, self).to_float()
    }
}

#[inline(always)]
pub(super) fn widen<S: Simd>(simd: S, bytes: &[i8; LANES]) -> i32x16<S> {
    i32x16::from_fn(simd, |lane| bytes[lane].into())
}

/// `2^x` to a relative 3e-7. It is zero below -126.5, and infinite above 127.5.
#[inline(always)]
pub(super) fn exp2<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    times_exp2(simd, [f32x16::splat(simd, 1.0)], [x.max(-127.0).min(128.0)])[0]
}

/// Some factors times the same, for an `x` from -127 to 128. Any other gives some other value. Each
/// operation is done on all vectors before the next, so that none waits for the one before.
#[inline(always)]
pub(super) fn times_exp2<S: Simd, const W: usize>(
    simd: S,
    mut factors: [f32x16<S>; W],
    mut x: [f32x16<S>; W],
) -> [f32x16<S>; W] {
    // Adding this rounds to a whole number, whose biased exponent is then in the low bits.
    const ROUND: f32 = 12_582_912.0 + 127.0;
    // The polynomial with the least relative error on [-1/2, 1/2], from its highest term.
    const TERMS: [f32; 6] =
        [0.001_326_472_7, 0.009_671_513, 0.055_507_336, 0.240_222_42, std::f32::consts::LN_2, 1.0];
    for (factor, x) in factors.iter_mut().zip(&mut x) {
        let rounded = *x + ROUND;
        *factor *= f32x16::from_bits(rounded.to_bits() << 23);
        *x -= rounded - ROUND;
    }
    let mut powers = [f32x16::splat(simd, TERMS[0]); W];
    for &term in &TERMS[1..] {
        for (power, &rest) in powers.iter_mut().zip(&x) {
            *power = power.mul_add_precise(rest, term);
        }
    }
    for (factor, &power) in factors.iter_mut().zip(&powers) {
        *factor *= power;
    }
    factors
}

/// The sum of the products of two vectors, in an order that any processor follows quickly.
#[inline(always)]
pub(super) fn dot(values: &[f64; LANES], residuals: &Lanes) -> f64 {
    let term = |k: usize| values[k] * f64::from(residuals[k]);
    let sums: [f64; 4] =
        std::array::from_fn(|k| (term(k) + term(k + 4)) + (term(k + 8) + term(k + 12)));
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}

/// The largest absolute value in a row.
#[inline(always)]
pub(super) fn magnitude<S: Simd>(simd: S, row: &[Lanes]) -> f32 {
    let mut largest = f32x16::splat(simd, 0.0);
    for values in row {
        largest = largest.max(values.load(simd).abs());
    }
    largest.reduce_max()
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn power(level: Level, x: f32) -> f32 {
        dispatch!(level, simd => exp2(simd, f32x16::splat(simd, x))[0])
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn exp2_is_accurate_and_the_same_on_any_processor(x in -125.0..125.0_f32) {
            let found = power(Level::new(), x);
            prop_assert!((f64::from(found) / f64::from(x).exp2() - 1.0).abs() < 3e-7);
            prop_assert_eq!(found, power(Level::baseline(), x));
        }
    }

    #[test]
    fn whole_blocks_cover_a_row_within_its_chunks() {
        for (widest, length) in [1, 5, 10].into_iter().flat_map(|w| (1..600).map(move |n| (w, n))) {
            let blocks = Blocks::of_at_most(widest, length);
            let cells = blocks.vectors() * LANES;
            assert!(length <= cells && (length > 256 || cells <= length.next_multiple_of(64)));
            assert!(blocks.width as usize <= widest && blocks.vectors.is_multiple_of(blocks.width));
        }
    }

    #[test]
    fn exp2_saturates() {
        let powers = [f32::NEG_INFINITY, -127.0, 0.0, 128.0, 1e30].map(|x| power(Level::new(), x));
        assert_eq!(powers, [0.0, 0.0, 1.0, f32::INFINITY, f32::INFINITY]);
    }
}
