//! Pearson's correlation of pairs that are never held together.

/// The sums behind a correlation. Pairs of zeros need only be counted, at the end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Correlation {
    /// Of x, y, xx, yy and xy.
    sums: [f64; 5],
}

impl Correlation {
    /// Adds a pair.
    #[inline]
    pub fn add(&mut self, x: f64, y: f64) {
        self.merge(&Self { sums: [x, y, x * x, y * y, x * y] });
    }

    /// Adds every pair of another sample.
    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.sums = std::array::from_fn(|k| self.sums[k] + other.sums[k]);
    }

    /// The correlation of `count` pairs, of which those not added are zeros; none if a variable
    /// is constant.
    pub fn among(&self, count: u64) -> Option<f64> {
        let ([x, y, xx, yy, xy], n) = (self.sums, count as f64);
        let spread =
            |sum: f64, squares: f64| Some(squares - sum * sum / n).filter(|&s| s > 1e-12 * squares);
        Some(((xy - x * y / n) / (spread(x, xx)? * spread(y, yy)?).sqrt()).clamp(-1.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_count_and_constants_have_no_correlation() {
        let mut pairs = Correlation::default();
        [(0.1, 1.0), (0.1, 2.0), (0.1, 3.0)].into_iter().for_each(|(x, y)| pairs.add(x, y));
        assert_eq!(pairs.among(3), None);
        assert!((pairs.among(4).unwrap() - 0.6_f64.sqrt()).abs() < 1e-12);
        assert_eq!(Correlation::default().among(0), None);
    }
}
