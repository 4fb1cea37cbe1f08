//! Rows of numbers in whole vectors, and the loops over them.
//!
//! Every loop works in the same sixteen lanes, whatever the processor's own width, and rounds alike
//! with and without fused instructions. So a result is the same to the bit on any processor.

use aligned_vec::{AVec, avec};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f32; LANES];

/// Evaluates an expression with the vector instructions of a `Level`. Processors that have only
/// SSE 4.2 get those of SSE 2, as each version takes long to compile.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $action:expr) => {
        dispatch!($level, $simd => $action; as_avx512, as_avx2, as_sse2)
    };
    ($level:expr, $simd:ident => $action:expr; $($cast:ident),+) => {
        match $level {
            $(level if let Some($simd) = level.$cast() => {
                fearless_simd::Simd::vectorize($simd, #[inline(always)] || $action)
            })+
            _ => unreachable!("every x86-64 processor has SSE 2"),
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(super) use fearless_simd::dispatch;

/// The number of vectors in a row.
pub(super) fn vectors_for(length: usize) -> usize {
    length.div_ceil(LANES)
}

/// The widths of the blocks of vectors that a row of alters is worked through in. A block stays in
/// the processor's registers while all terms are added to it.
#[derive(Clone, Copy)]
pub(super) enum Width {
    One = 1,
    Three = 3,
    Four = 4,
}

impl Width {
    /// The width that wastes least of a row with this length, and the vectors in its whole blocks.
    /// Those never pass the end of a chunk of 64 that the row does not reach.
    pub fn of_row(length: usize) -> (Self, usize) {
        let vectors = vectors_for(length);
        let width = match vectors {
            0 | 1 => Self::One,
            _ if vectors.next_multiple_of(3) < vectors.next_multiple_of(4) => Self::Three,
            _ => Self::Four,
        };
        (width, vectors.next_multiple_of(width as usize))
    }
}

/// Evaluates an expression with a [`Width`] as a constant.
macro_rules! with_width {
    ($width:expr, $name:ident => $action:expr) => {
        with_width!($width, $name => $action; One = 1, Three = 3, Four = 4)
    };
    ($width:expr, $name:ident => $action:expr; $($variant:ident = $value:literal),+) => {
        match $width {
            $($crate::engine::lanes::Width::$variant => {
                const $name: usize = $value;
                $action
            })+
        }
    };
}
pub(super) use with_width;

/// `W` vectors of a row.
pub(super) struct Block<S: Simd, const W: usize>(pub [f32x16<S>; W]);

impl<S: Simd, const W: usize> Block<S, W> {
    /// Those from the vector `first` on.
    #[inline(always)]
    pub fn load(simd: S, row: &[impl Load], first: usize) -> Self {
        let mut block = [f32x16::splat(simd, 0.0); W];
        for (vector, values) in block.iter_mut().zip(&row[first..first + W]) {
            *vector = values.load(simd);
        }
        Self(block)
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
    pub fn add_to(&self, row: &mut [Lanes], first: usize) {
        for (&vector, sums) in self.0.iter().zip(&mut row[first..first + W]) {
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

/// For each vector of a block, the lane that is at a place of the row, if any is.
#[inline(always)]
pub(super) fn lanes_at<S: Simd, const W: usize>(
    simd: S,
    first: usize,
    place: usize,
) -> [mask32x16<S>; W] {
    let place = i32x16::splat(simd, place.wrapping_sub(first * LANES) as i32);
    let mut masks = [mask32x16::splat(simd, false); W];
    for (k, mask) in masks.iter_mut().enumerate() {
        *mask = i32x16::from_fn(simd, |lane| (k * LANES + lane) as i32).simd_eq(place);
    }
    masks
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
        for length in 1..600 {
            let (width, vectors) = Width::of_row(length);
            assert!((length..=length.next_multiple_of(64)).contains(&(vectors * LANES)));
            assert_eq!(vectors % width as usize, 0);
        }
    }

    #[test]
    fn exp2_saturates() {
        let powers = [f32::NEG_INFINITY, -127.0, 0.0, 128.0, 1e30].map(|x| power(Level::new(), x));
        assert_eq!(powers, [0.0, 0.0, 1.0, f32::INFINITY, f32::INFINITY]);
    }
}
