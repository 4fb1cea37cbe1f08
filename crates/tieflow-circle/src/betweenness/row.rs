//! A number for each of 16 searches. Every processor's vectors give the same bits.

use std::ops::{Add, Div, Mul};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

/// A bit for each search.
pub(super) type Lanes = u16;
pub(super) const LANES: usize = Lanes::BITS as usize;

#[derive(Clone, Copy)]
pub(super) struct Row<S: Simd>(f64x8<S>, f64x8<S>);

macro_rules! by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Row<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}
by_lane!(Add add, Div div, Mul mul);

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(f64x8::splat(simd, value), f64x8::splat(simd, value))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        Self(-self.0, -self.1)
    }

    /// Its own values in some lanes, and another's in the rest.
    #[inline(always)]
    pub fn or(self, lanes: Lanes, other: Self) -> Self {
        let low = mask64x8::from_bitmask(self.0.simd, lanes.into());
        let high = mask64x8::from_bitmask(self.0.simd, (lanes >> 8).into());
        Self(low.select(self.0, other.0), high.select(self.1, other.1))
    }

    #[inline(always)]
    pub fn positive(self) -> Lanes {
        (self.0.simd_gt(0.0).to_bitmask() | self.1.simd_gt(0.0).to_bitmask() << 8) as Lanes
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        (self.0 + self.1).reduce_sum()
    }
}
