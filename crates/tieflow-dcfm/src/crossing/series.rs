//! Sums of ln(1 - x β_i β_j) over all pairs, without visiting them.
//!
//! The logarithm is -Σ (x β_i β_j)^m / m, so a context is known by its members' sums of β^m.

use std::array::from_fn;

/// Eight terms of a series. Most actors need no more.
pub(super) type Tier = [f64; 8];

/// The most tiers. What they leave out is below 10^-5 for a chance of up to [`CERTAIN`].
pub(super) const TIERS: usize = 16;
const CERTAIN: f64 = 0.92;
/// A series ends where its powers fall below this.
const TOLERANCE: f64 = 1e-6;
/// A smaller power counts as 0, as products of it would be subnormal, and slow.
const TINY: f64 = 1e-90;

/// The tiers that the powers of `x` need.
pub(super) fn tiers(x: f64) -> usize {
    let step = x.powi(8);
    let left_out = std::iter::successors(Some(x * step), |power| Some(power * step));
    1 + left_out.take(TIERS - 1).take_while(|&power| power > TOLERANCE).count()
}

/// x, x² and so on.
pub(super) fn powers(x: f64) -> impl Iterator<Item = Tier> {
    let flush = |power: f64| if power < TINY { 0.0 } else { power };
    let mut first = [flush(x); 8];
    (1..8).for_each(|m| first[m] = flush(first[m - 1] * x));
    std::iter::successors(Some(first), move |last| Some(last.map(|power| flush(power * first[7]))))
}

pub(super) fn times(a: &Tier, b: &Tier) -> Tier {
    from_fn(|m| a[m] * b[m])
}

pub(super) fn add(sum: &mut Tier, term: &Tier) {
    *sum = from_fn(|m| sum[m] + term[m]);
}

pub(super) fn dot(a: &Tier, b: &Tier) -> f64 {
    let half: [f64; 4] = from_fn(|m| a[m] * b[m] + a[m + 4] * b[m + 4]);
    (half[0] + half[2]) + (half[1] + half[3])
}

/// 1 / m for the terms of a tier.
pub(super) fn reciprocals(tier: usize) -> Tier {
    from_fn(|m| 1.0 / (8 * tier + m + 1) as f64)
}

/// Σ c_m x^m.
pub(super) fn evaluate(coefficients: &[Tier], x: f64) -> f64 {
    coefficients.iter().zip(powers(x)).map(|(tier, powers)| dot(tier, &powers)).sum()
}

/// 1 - `chance`, as the series have it.
pub(super) fn complement(chance: f64) -> f64 {
    #[cold]
    fn truncated(chance: f64) -> f64 {
        (-evaluate(&from_fn::<_, TIERS, _>(reciprocals), chance)).exp()
    }
    if chance < CERTAIN { 1.0 - chance } else { truncated(chance) }
}

/// The logarithm of a product, with few logarithms.
pub(super) fn log_product(factors: impl Iterator<Item = f64>) -> f64 {
    let (mut log, mut product) = (0.0, 1.0);
    for factor in factors {
        product *= factor;
        if !(TINY..1.0 / TINY).contains(&product) {
            log += std::mem::replace(&mut product, 1.0).ln();
        }
    }
    log + product.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_is_the_logarithm() {
        for chance in (0..=92).map(|k| f64::from(k) / 100.0) {
            let coefficients: Vec<_> = (0..tiers(chance)).map(reciprocals).collect();
            assert!((evaluate(&coefficients, chance) + (-chance).ln_1p()).abs() < 1e-5, "{chance}");
        }
        assert!((log_product([1e-70; 9].into_iter()) - 9.0 * 1e-70_f64.ln()).abs() < 1e-9);
    }
}
