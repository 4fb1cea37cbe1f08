//! A sum of log probabilities under multinomial logits.
//!
//! The statistics are kept in `f32`, and all sums are in `f64`. Each lane has its own, so a result
//! is the same to the bit with any processor's vector instructions.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::Expansion;

const LANES: usize = 8;
type Lanes = [f64; LANES];

/// A linear term, plus or minus the logarithms of some totals of weights.
pub(super) struct Logits {
    slots: Range<usize>,
    /// The constant of the linear term, then its slope to each parameter.
    linear: Vec<f64>,
    /// The sign of each total, and the number of vectors that its options take.
    totals: Vec<(f64, usize)>,
    /// For each of those vectors: the constants of the log weights, then each effect's statistics.
    options: Vec<[f32; LANES]>,
}

impl Logits {
    pub fn new(slots: Range<usize>) -> Self {
        Self { linear: vec![0.0; 1 + slots.len()], slots, totals: Vec::new(), options: Vec::new() }
    }

    /// The number of statistics that it keeps.
    pub fn size(&self) -> usize {
        self.options.len() * LANES
    }

    pub fn clear(&mut self) {
        self.linear.fill(0.0);
        self.totals.clear();
        self.options.clear();
    }

    /// Adds the choice of one option. The table has a row of constants, then one for each effect.
    pub fn add_choice(&mut self, table: &[f64], chosen: usize) {
        let rows = table.chunks(table.len() / self.linear.len());
        self.linear
            .iter_mut()
            .zip(rows)
            .for_each(|(sum, row)| *sum += f64::from(row[chosen] as f32));
        self.add_total(table, -1.0);
    }

    /// Adds the logarithm of the total weight of such a table's options, times a sign.
    pub fn add_total(&mut self, table: &[f64], sign: f64) {
        let (rows, first) = (self.linear.len(), self.options.len());
        let (width, vectors) = (table.len() / rows, (table.len() / rows).div_ceil(LANES));
        self.totals.push((sign, vectors));
        self.options.resize(first + vectors * rows, [0.0; LANES]);
        let options = &mut self.options[first..];
        options[(vectors - 1) * rows] = [f32::NEG_INFINITY; LANES];
        for (k, row) in table.chunks(width).enumerate() {
            let (whole, rest) = row.as_chunks::<LANES>();
            for (vector, values) in whole.iter().enumerate() {
                options[vector * rows + k] = values.map(|value| value as f32);
            }
            let last = options[(vectors - 1) * rows + k].iter_mut();
            last.zip(rest).for_each(|(cell, &value)| *cell = value as f32);
        }
    }

    /// Adds the sum, its score and, if it `informs`, its information.
    pub fn add_to(&self, expansion: &mut Expansion, values: &[f64], informs: bool) {
        let theta = &values[self.slots.clone()];
        let (log, slopes, products) =
            dispatch!(Level::new(), _simd => self.sum_totals(theta, informs));
        let linear: f64 = self.linear[1..].iter().zip(theta).map(|(slope, own)| slope * own).sum();
        expansion.log_likelihood += self.linear[0] + linear + log;
        for (k, slot) in self.slots.clone().enumerate() {
            expansion.score[slot] += self.linear[1 + k] + total(slopes[k]);
            for (l, other) in self.slots.clone().enumerate().filter(|_| informs) {
                let product = products[k.max(l) * theta.len() + k.min(l)];
                expansion.information[(slot, other)] -= total(product);
            }
        }
    }

    /// The signed sums of the totals' logarithms, and of the statistics' means and covariances.
    #[inline(always)]
    fn sum_totals(&self, theta: &[f64], informs: bool) -> (f64, Vec<Lanes>, Vec<Lanes>) {
        let (size, zeros) = (theta.len(), [0.0; LANES]);
        let (mut slopes, mut products) =
            (vec![zeros; size], vec![zeros; size * size * usize::from(informs)]);
        let (mut log, mut weights, mut rest) = (0.0, Vec::new(), &self.options[..]);
        let (mut means, mut centred) = (vec![zeros; size], vec![zeros; size]);
        for &(sign, vectors) in &self.totals {
            let options;
            (options, rest) = rest.split_at(vectors * (1 + size));
            weights.resize(vectors, zeros);
            let (largest, sum) = weigh(options, theta, &mut weights);
            log += sign * (largest + sum.ln());

            let (scale, options) = (sum.recip(), options.chunks_exact(1 + size));
            means.fill(zeros);
            for (weights, rows) in weights.iter_mut().zip(options.clone()) {
                *weights = from_fn(|lane| scale * weights[lane]);
                for (mean, row) in means.iter_mut().zip(&rows[1..]) {
                    *mean = from_fn(|lane| mean[lane] + weights[lane] * f64::from(row[lane]));
                }
            }
            for (slope, mean) in slopes.iter_mut().zip(&means) {
                *slope = from_fn(|lane| slope[lane] + sign * mean[lane]);
            }
            if !informs {
                continue;
            }
            for mean in &mut means {
                *mean = [total(*mean); LANES];
            }
            for (weights, rows) in weights.iter().zip(options) {
                for k in 0..size {
                    centred[k] = from_fn(|lane| f64::from(rows[1 + k][lane]) - means[k][lane]);
                    let weighted: Lanes = from_fn(|lane| sign * weights[lane] * centred[k][lane]);
                    for (sum, other) in products[k * size..].iter_mut().zip(&centred[..=k]) {
                        *sum = from_fn(|lane| sum[lane] + weighted[lane] * other[lane]);
                    }
                }
            }
        }
        (log, slopes, products)
    }
}

/// Writes the options' weights over the largest, and returns the logarithm of that and their sum.
#[inline(always)]
fn weigh(options: &[[f32; LANES]], theta: &[f64], weights: &mut [Lanes]) -> (f64, f64) {
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    let mut most = [f64::NEG_INFINITY; LANES];
    for (own, rows) in weights.iter_mut().zip(options.chunks_exact(1 + theta.len())) {
        let mut logs: Lanes = from_fn(|lane| rows[0][lane].into());
        for (theta, row) in theta.iter().zip(&rows[1..]) {
            logs = from_fn(|lane| logs[lane] + theta * f64::from(row[lane]));
        }
        (*own, most) = (logs, from_fn(|lane| larger(logs[lane], most[lane])));
    }
    let (largest, mut sums) = (most.into_iter().fold(f64::NEG_INFINITY, larger), [0.0; LANES]);
    for own in weights {
        for lane in 0..LANES {
            own[lane] = exp(larger(own[lane] - largest, -300.0));
            sums[lane] += own[lane];
        }
    }
    (largest, total(sums))
}

#[inline(always)]
fn total(x: Lanes) -> f64 {
    ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
}

/// `e^x` for `x` from -700 to 0, to a relative 1e-13, in a form that the compiler can vectorise.
#[inline(always)]
fn exp(x: f64) -> f64 {
    // Adding this rounds to a whole number, whose biased exponent is then in the low bits.
    const ROUND: f64 = 6_755_399_441_055_744.0 + 1023.0;
    let rounded = x * std::f64::consts::LOG2_E + ROUND;
    let rest = x - (rounded - ROUND) * std::f64::consts::LN_2;
    // The series up to the eleventh power, by Estrin's scheme.
    let (square, pair) = (rest * rest, |low: f64, high: f64| 1.0 / low + rest * (1.0 / high));
    let low = pair(1.0, 1.0) + square * pair(2.0, 6.0);
    let middle = pair(24.0, 120.0) + square * pair(720.0, 5_040.0);
    let high = pair(40_320.0, 362_880.0) + square * pair(3_628_800.0, 39_916_800.0);
    let fourth = square * square;
    (low + fourth * (middle + fourth * high)) * f64::from_bits(rounded.to_bits() << 52)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exponential_is_accurate() {
        for x in (0..7_000).map(|k| -0.1 * f64::from(k)) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-13, "{x}");
        }
    }
}
