//! Tail probabilities and sampling errors.

use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

/// A 95% interval reaches this many standard errors to each side.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// The probability that a standard normal variable is further from zero than `z`.
pub fn two_sided_p(z: f64) -> f64 {
    libm::erfc(z.abs() / std::f64::consts::SQRT_2)
}

/// The probability that a chi-squared variable is above `statistic`; 1 without degrees of freedom.
pub fn chi_squared_p(statistic: f64, freedom: usize) -> f64 {
    ChiSquared::new(freedom as f64).map_or(1.0, |law| law.sf(statistic))
}

/// Student's `t` and its one-sided p-value against a mean of zero, unless the values are all alike.
pub fn t_test_above_zero(values: &[f64]) -> Option<(f64, f64)> {
    let (freedom, variance) = (values.len() as f64 - 1.0, central_moment(values, 2));
    let t =
        mean(values.iter().copied()).filter(|_| variance > 1e-24)? / (variance / freedom).sqrt();
    Some((t, StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t)))
}

/// The mean, if there are any values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// A quantile of ascending values, interpolated as R and NumPy do by default; none if there are none.
pub fn quantile(ascending: &[f64], probability: f64) -> Option<f64> {
    let place = probability.clamp(0.0, 1.0) * ascending.len().checked_sub(1)? as f64;
    let (below, above) = (ascending[place.floor() as usize], ascending[place.ceil() as usize]);
    Some(below + place.fract() * (above - below))
}

/// The standard error of an estimate, from its values with one equal part of the sample left out
/// at a time.
pub fn jackknife_error(replicates: &[f64]) -> f64 {
    (central_moment(replicates, 2) * (replicates.len() as f64 - 1.0)).sqrt()
}

/// The third standardised moment; zero for a constant sample.
pub fn skewness(values: &[f64]) -> f64 {
    let variance = central_moment(values, 2);
    if variance > 0.0 { central_moment(values, 3) / variance.powf(1.5) } else { 0.0 }
}

/// The mean of a power of the deviations from the mean.
pub fn central_moment(values: &[f64], order: i32) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    values.iter().map(|value| (value - mean).powi(order)).sum::<f64>() / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tail_probabilities_hold_far_out() {
        assert!((two_sided_p(-1.959_963_984_540_054) - 0.05).abs() < 1e-14);
        assert!((two_sided_p(9.0) / 2.257_176_8e-19 - 1.0).abs() < 1e-6);
    }

    #[test]
    fn a_t_test_with_one_degree_of_freedom_is_cauchy() {
        let (t, p) = t_test_above_zero(&[0.0, 2.0]).unwrap();
        assert!((t - 1.0).abs() < 1e-12 && (p - 0.25).abs() < 1e-12);
        assert_eq!((t_test_above_zero(&[0.1; 3]), t_test_above_zero(&[])), (None, None));
    }

    #[test]
    fn the_jackknife_of_a_mean_is_its_usual_error() {
        // Means of 1, 2, 6 with one left out; the variance of the three is 7.
        assert!((jackknife_error(&[4.0, 3.5, 1.5]) - (7.0_f64 / 3.0).sqrt()).abs() < 1e-12);
    }

    #[test]
    fn quantiles_interpolate() {
        let found = [0.0, 0.75, 1.0].map(|probability| quantile(&[1.0, 2.0, 6.0], probability));
        assert_eq!((found, quantile(&[], 0.5)), ([1.0, 4.0, 6.0].map(Some), None));
    }

    #[test]
    fn skewness_of_a_rare_event() {
        // (1 - 2p) / sqrt(p (1 - p)) with p = 0.2.
        assert!((skewness(&[0.0, 0.0, 0.0, 0.0, 1.0]) - 1.5).abs() < 1e-12);
    }
}
