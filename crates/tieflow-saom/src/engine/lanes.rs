//! Rows of numbers in whole vectors, and the loops over them.
//!
//! Every loop works in the same sixteen lanes, whatever the processor's own width, and rounds alike
//! with and without fused instructions. So a result is the same to the bit on any processor.

use aligned_vec::{AVec, avec};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f32; LANES];

/// The number of vectors in a row.
pub(super) fn vectors_for(length: usize) -> usize {
    length.div_ceil(LANES)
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
    // Adding this rounds to a whole number, whose biased exponent is then in the low bits.
    const ROUND: f32 = 12_582_912.0 + 127.0;
    // The polynomial with the least relative error on [-1/2, 1/2], from its highest term.
    const TERMS: [f32; 6] =
        [0.001_326_472_7, 0.009_671_513, 0.055_507_336, 0.240_222_42, std::f32::consts::LN_2, 1.0];
    let x = x.max(-127.0).min(128.0);
    let rounded = x + ROUND;
    let rest = x - (rounded - ROUND);
    let mut power = f32x16::splat(simd, TERMS[0]);
    for &term in &TERMS[1..] {
        power = power.mul_add_precise(rest, term);
    }
    power * f32x16::from_bits(rounded.to_bits() << 23)
}

/// Writes one number as part of its whole vector, which can then be read back without delay.
#[inline(always)]
pub(super) fn set<S: Simd>(simd: S, row: &mut [Lanes], place: usize, value: f32) {
    let vector = &mut row[place / LANES];
    let is_place = i32x16::from_fn(simd, |lane| lane as i32).simd_eq((place % LANES) as i32);
    is_place.select(f32x16::splat(simd, value), vector.load(simd)).store_array(vector);
}

/// Writes the sum of some rows, or with `onto` adds it.
#[inline(always)]
pub(super) fn sum<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [Lanes],
    rows: [&[Lanes]; N],
    onto: bool,
) {
    let rows: [_; N] = std::array::from_fn(|k| &rows[k][..sums.len()]);
    for (k, sum) in sums.iter_mut().enumerate() {
        let mut total = rows[0][k].load(simd);
        for row in &rows[1..] {
            total += row[k].load(simd);
        }
        if onto { total + sum.load(simd) } else { total }.store_array(sum);
    }
}

/// Adds `scale` times a row.
#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, sums: &mut [Lanes], scale: f32, row: &[impl Load]) {
    for (sum, values) in sums.iter_mut().zip(row) {
        values.load(simd).mul_add_precise(scale, sum.load(simd)).store_array(sum);
    }
}

/// The residuals of a choice: `scale` times the weights, plus `sign` for the alter who was chosen.
#[derive(Clone, Copy)]
pub(super) struct Residuals<'a> {
    pub scale: f32,
    pub weights: &'a [Lanes],
    pub chosen: usize,
    pub sign: f32,
}

impl Residuals<'_> {
    #[inline(always)]
    pub fn add_to<S: Simd>(self, simd: S, sums: &mut [Lanes]) {
        add_scaled(simd, sums, self.scale, self.weights);
        sums.as_flattened_mut()[self.chosen] += self.sign;
    }

    /// Adds their products with `factor` times a row, lane by lane.
    #[inline(always)]
    pub fn add_products<S: Simd, T>(
        self,
        simd: S,
        sums: &mut Lanes,
        factor: f32,
        row: &[[T; LANES]],
    ) where
        [T; LANES]: Load,
        T: Copy + Into<f32>,
    {
        let mut products = f32x16::splat(simd, 0.0);
        for (weights, values) in self.weights.iter().zip(row) {
            products += values.load(simd) * weights.load(simd);
        }
        products.mul_add_precise(factor * self.scale, sums.load(simd)).store_array(sums);
        sums[0] += factor * self.sign * row.as_flattened()[self.chosen].into();
    }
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
    use fearless_simd::{Level, dispatch};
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
    fn exp2_saturates() {
        let powers = [f32::NEG_INFINITY, -127.0, 0.0, 128.0, 1e30].map(|x| power(Level::new(), x));
        assert_eq!(powers, [0.0, 0.0, 1.0, f32::INFINITY, f32::INFINITY]);
    }
}
