//! The vector loops of a ministep. They are inlined into it, and it chooses AVX2 at run time.
//! Those with exponentials stay apart, as the compiler would otherwise not vectorise them.
//!
//! Rows are padded to whole vectors. Every kernel works in the same eight lanes and fuses no
//! operations, so its result is the same to the bit with and without AVX2.

use multiversion::multiversion;

pub(super) const LANES: usize = tieflow_graph::BLOCK;
pub(super) type Lanes = [f32; LANES];

/// Weights stay within `exp(±LOG_RANGE)`, or the ministep is redone in logarithms.
pub(super) const LOG_RANGE: f32 = 40.0;
const LARGEST: f32 = 2.353_852_7e17;

/// The number of vectors in a row of alters.
pub(super) fn vectors_for(alters: usize) -> usize {
    alters.div_ceil(LANES)
}

#[inline(always)]
fn zip_lanes(a: Lanes, b: Lanes, f: impl Fn(f32, f32) -> f32) -> Lanes {
    std::array::from_fn(|lane| f(a[lane], b[lane]))
}

/// `2^x` to a relative 3e-7, saturating at `exp(±87)`: more than twice [`LOG_RANGE`], so that a
/// saturated factor always takes a weight out of range.
#[inline(always)]
fn exp2(x: f32) -> f32 {
    // Adding this rounds to a whole number, which is then in the low bits.
    const ROUND: f32 = 12_582_912.0;
    // The Taylor series of 2^r: ln(2)^k / k!.
    const C: [f32; 7] = {
        let (mut terms, mut k) = ([1.0; 7], 1);
        while k < terms.len() {
            terms[k] = terms[k - 1] * std::f32::consts::LN_2 / k as f32;
            k += 1;
        }
        terms
    };
    let x = x.clamp(-125.0, 125.0);
    let shifted = x + ROUND;
    let r = x - (shifted - ROUND);
    let square = r * r;
    let low = (C[0] + C[1] * r) + square * (C[2] + C[3] * r);
    let high = (C[4] + C[5] * r) + square * C[6];
    f32::from_bits((low + square * square * high).to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// Sets `weights` to the product of `first` and all `others`.
#[inline(always)]
pub(super) fn product<'a>(
    weights: &mut [Lanes],
    first: &[Lanes],
    mut others: impl Iterator<Item = &'a [Lanes]>,
) {
    let Some(second) = others.next() else { return weights.copy_from_slice(first) };
    for ((weight, &a), &b) in weights.iter_mut().zip(first).zip(second) {
        *weight = zip_lanes(a, b, |a, b| a * b);
    }
    for row in others {
        for (weight, &factor) in weights.iter_mut().zip(row) {
            *weight = zip_lanes(*weight, factor, |w, f| w * f);
        }
    }
}

/// Adds residuals to a row: `scale` times the weights, and `outcome` for `chosen`.
#[inline(always)]
pub(super) fn add_residuals(
    row: &mut [Lanes],
    scale: f32,
    weights: &[Lanes],
    (chosen, outcome): (usize, f32),
) {
    for (sum, &weight) in row.iter_mut().zip(weights) {
        *sum = zip_lanes(*sum, weight, |s, w| s + scale * w);
    }
    row.as_flattened_mut()[chosen] += outcome;
}

/// Alters and values in whole vectors, each of which belongs to one effect.
pub(super) struct Listed<'a> {
    alters: &'a [[u32; LANES]],
    values: &'a [Lanes],
    effects: &'a [u32],
}

impl<'a> Listed<'a> {
    #[inline]
    pub fn new((alters, values): (&'a [u32], &'a [f32]), effects: &'a [u32]) -> Self {
        Self { alters: alters.as_chunks().0, values: values.as_chunks().0, effects }
    }
}

/// Multiplies each listed alter's weight by `2^(theta * value)`, and returns whether every weight
/// stayed in range on the way.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn multiply_listed(
    weights: &mut [f32],
    listed: Listed,
    theta: &[f32],
    scratch: &mut [Lanes],
) -> bool {
    // Fusing these loops stops the compiler from vectorising the first.
    for ((factors, values), &effect) in scratch.iter_mut().zip(listed.values).zip(listed.effects) {
        let theta = theta[effect as usize];
        factors.iter_mut().zip(values).for_each(|(factor, value)| *factor = exp2(theta * value));
    }
    // Positive floats are ordered as their bits are.
    let (least, most) = (LARGEST.recip().to_bits(), LARGEST.to_bits());
    let mut furthest = [0; LANES];
    for (results, alters) in scratch.iter_mut().zip(listed.alters) {
        for (result, &alter) in results.iter_mut().zip(alters) {
            *result *= weights[alter as usize];
            weights[alter as usize] = *result;
        }
        furthest = std::array::from_fn(|lane| {
            results[lane].to_bits().wrapping_sub(least).max(furthest[lane])
        });
    }
    furthest.into_iter().fold(0, u32::max) <= most - least
}

/// Adds `scale` times each listed alter's residual times its value to its effect's sums.
#[inline(always)]
pub(super) fn add_listed(sums: &mut [Lanes], scale: f32, residuals: &[f32], listed: Listed) {
    for ((alters, values), &effect) in listed.alters.iter().zip(listed.values).zip(listed.effects) {
        let gathered = std::array::from_fn(|lane| residuals[alters[lane] as usize]);
        let terms = zip_lanes(gathered, *values, |residual, value| scale * residual * value);
        sums[effect as usize] = zip_lanes(sums[effect as usize], terms, |sum, term| sum + term);
    }
}

/// Multiplies each weight by `2^(theta * value)`, and returns whether all stayed in range. One of
/// zero, which is past the last alter, counts as in range.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn multiply_row(weights: &mut [f32], values: &[f32], theta: f32) -> bool {
    let mut in_range = true;
    for (weight, value) in weights.iter_mut().zip(values) {
        let result = *weight * exp2(theta * value);
        in_range &= (*weight == 0.0) | (result >= LARGEST.recip()) & (result <= LARGEST);
        *weight = result;
    }
    in_range
}

/// Adds `scale` times each alter's residual times its value to the sums.
#[inline(always)]
pub(super) fn add_row(sums: &mut Lanes, scale: f32, residuals: &[f32], values: &[f32]) {
    for (&residuals, &values) in residuals.as_chunks().0.iter().zip(values.as_chunks().0) {
        let terms = zip_lanes(residuals, values, |residual, value| scale * residual * value);
        *sums = zip_lanes(*sums, terms, |sum, term| sum + term);
    }
}

/// Sums of the absolute values of weights, arranged for drawing an alter with no branch on the data.
pub(super) struct Cumulative {
    /// Running sums down each lane.
    down: Vec<Lanes>,
    /// Running sums across the lanes' totals, from zero.
    across: [f32; LANES + 1],
    /// The sum of the negative weights.
    pub negative: f32,
}

impl Cumulative {
    pub fn new(vectors: usize) -> Self {
        Self { down: vec![[0.0; LANES]; vectors], across: [0.0; LANES + 1], negative: 0.0 }
    }

    #[inline(always)]
    pub fn sum(&mut self, weights: &[Lanes]) {
        let [totals, negatives] = running_sums(&mut self.down, weights);
        for (lane, total) in totals.into_iter().enumerate() {
            self.across[lane + 1] = self.across[lane] + total;
        }
        self.negative = negatives.iter().sum();
    }

    #[inline]
    pub fn total(&self) -> f32 {
        self.across[LANES]
    }

    /// The alter at a point in `[0, total)`. It never has weight zero.
    #[inline(always)]
    pub fn locate(&self, point: f32) -> usize {
        let lane = self.across[1..LANES].iter().filter(|&&sum| sum <= point).count();
        // Rounding can take the point past the end of its lane.
        let last = f32::from_bits(self.down[self.down.len() - 1][lane].to_bits() - 1);
        let within = point - self.across[lane];
        let within = if within < last { within } else { last };
        // Counting is quicker than bisecting, as its loads do not wait for each other.
        let below =
            |sums: &Lanes| (sums[lane].to_bits().wrapping_sub(within.to_bits() + 1) >> 31) as usize;
        self.down.iter().map(below).sum::<usize>() * LANES + lane
    }
}

#[inline(always)]
fn running_sums(sums: &mut [Lanes], weights: &[Lanes]) -> [Lanes; 2] {
    let (mut running, mut negative) = ([0.0; LANES], [0.0; LANES]);
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        running = zip_lanes(running, weight, |r, w| r + w.abs());
        negative = zip_lanes(negative, weight, |n, w| n + if w < 0.0 { w } else { 0.0 });
        *sum = running;
    }
    [running, negative]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn row(vectors: usize) -> impl Strategy<Value = Vec<Lanes>> {
        let weight = prop_oneof![Just(0.0), -10.0..10.0_f32];
        prop::collection::vec(prop::array::uniform8(weight), vectors)
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn exp2_is_accurate(x in -125.0..125.0_f32) {
            prop_assert!((f64::from(exp2(x)) / f64::from(x).exp2() - 1.0).abs() < 3e-7);
        }

        #[test]
        fn rows_combine_as_scalars_do(a in row(3), b in row(3), c in row(3)) {
            let mut result = vec![[0.0; LANES]; 3];
            product(&mut result, &a, [&b[..], &c[..]].into_iter());
            add_residuals(&mut result, 0.3, &a, (5, 1.0));
            let [a, b, c] = [&a, &b, &c].map(|row| row.as_flattened());
            let expected: Vec<_> = (0..24).map(|j| a[j] * b[j] * c[j] + 0.3 * a[j] + f32::from(j == 5)).collect();
            prop_assert_eq!(result.as_flattened(), expected);
        }

        #[test]
        fn each_alter_covers_its_share_of_the_unit_interval(weights in row(3)) {
            let mut sums = Cumulative::new(3);
            sums.sum(&weights);
            let weights = weights.as_flattened();
            let mut hits = [0.0; 24];
            (0..10_000).for_each(|k| hits[sums.locate(k as f32 / 1e4 * sums.total())] += 1.0);
            for (hits, weight) in hits.iter().zip(weights) {
                prop_assert!((hits - 1e4 * weight.abs() / sums.total()).abs() < 1.01);
            }
            for edge in [0.0, sums.total().next_down()] {
                prop_assert!(weights[sums.locate(edge)] != 0.0);
            }
        }
    }

    #[test]
    fn leaving_the_range_is_noticed_even_if_it_is_undone() {
        let stays_in_range = |first: f32| {
            let values = [first, -first, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
            let listed = Listed::new((&[0; LANES], &values), &[0]);
            multiply_listed(&mut [1.0], listed, &[std::f32::consts::LOG2_E], &mut [[0.0; LANES]])
        };
        assert_eq!(
            [39.0, -39.0, 41.0, -41.0, 1e30].map(stays_in_range),
            [true, true, false, false, false]
        );
    }
}
