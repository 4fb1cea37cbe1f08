//! A contribution that is any function of a count.

use fearless_simd::prelude::*;

use super::degrees::running_max_abs;
use crate::engine::lanes::{LANES, Lanes, Load, widen};
use crate::engine::simd::look_up;

/// The counts that a register can hold are below this.
const COUNTS: usize = 128;

/// A value for each count.
pub(super) struct Table {
    values: [Lanes; COUNTS / LANES],
    /// For each count, the largest absolute value of that count or a lower one.
    max_abs: Vec<f32>,
}

impl Table {
    pub fn new(all: &[f64]) -> Self {
        let mut values = [[0.0; LANES]; _];
        values.as_flattened_mut().iter_mut().zip(all).for_each(|(own, &value)| *own = value as f32);
        Self { max_abs: running_max_abs(values.as_flattened()), values }
    }

    /// Writes `factor` times the values of some counts with their bound, and returns one on their size.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        factor: f32,
        (counts, bound): (&[[i8; LANES]], u8),
        row: &mut [Lanes],
    ) -> f32 {
        let (bound, lowest) = (usize::from(bound) % COUNTS, self.values[0].load(simd) * factor);
        for (values, counts) in row.iter_mut().zip(counts) {
            let counts = widen(simd, counts);
            match bound < LANES / 2 {
                true => look_up(simd, lowest, counts, true).store_array(values),
                false => look_up(simd, lowest, counts, false).store_array(values),
            }
        }
        for part in 1..bound / LANES + 1 {
            let table = self.values[part].load(simd) * factor;
            for (values, counts) in row.iter_mut().zip(counts) {
                let counts = widen(simd, counts);
                let is_lower = counts.simd_lt((part * LANES) as i32);
                is_lower
                    .select(values.load(simd), look_up(simd, table, counts, false))
                    .store_array(values);
            }
        }
        factor.abs() * self.max_abs[bound]
    }
}
