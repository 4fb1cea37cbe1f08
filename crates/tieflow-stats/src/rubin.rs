//! Pooling the estimates from several imputations of missing data.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::{Z_95, central_moment, two_sided_p};

/// With more degrees of freedom than this, Student's distribution is taken as normal.
const MOST_FREEDOM: f64 = 1e5;

/// One parameter by Rubin's rules (Rubin 1987).
#[derive(Clone, Copy, Debug)]
pub struct Rubin {
    /// The mean of the estimates.
    pub mean: f64,
    /// The root of `T = W + (1 + 1/M) B`, with the variances `W` within and `B` between `M` imputations.
    pub se: f64,
    /// The share of `T` that is not `W`.
    pub missing_information: f64,
    /// The degrees of freedom of Student's `t`, unless they are as good as infinite.
    pub freedom: Option<f64>,
    /// The two-sided p-value against zero.
    pub p: f64,
}

fn student(freedom: Option<f64>) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, freedom.filter(|own| (1.0..MOST_FREEDOM).contains(own))?).ok()
}

impl Rubin {
    /// From two or more estimates, each with its standard error.
    pub fn new(imputations: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (estimates, errors): (Vec<_>, Vec<_>) = imputations.into_iter().unzip();
        let count = estimates.len() as f64;
        let mean = estimates.iter().sum::<f64>() / count;
        let added = central_moment(&estimates, 2) * (count + 1.0) / (count - 1.0);
        let total = errors.iter().map(|se| se * se).sum::<f64>() / count + added;
        let missing_information = if total > 0.0 { added / total } else { 0.0 };
        let freedom = Some((count - 1.0) / missing_information.powi(2));
        let (se, freedom) = (total.sqrt(), freedom.filter(|&own| own < MOST_FREEDOM));
        let t = (mean / se).abs();
        let law = student(freedom).filter(|_| t.is_finite());
        let p = law.map_or_else(|| two_sided_p(t), |law| 2.0 * law.sf(t));
        Self { mean, se, missing_information, freedom, p }
    }
}

/// A 95% interval reaches this many standard errors to each side, with these degrees of freedom or
/// infinitely many.
pub fn t_95(freedom: Option<f64>) -> f64 {
    student(freedom).map_or(Z_95, |law| law.inverse_cdf(0.975))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variance_between_imputations_is_added() {
        // W is 4 and B is 3, so T is 8 and r is 1.
        let pooled = Rubin::new([(1.0, 2.0), (4.0, 2.0), (4.0, 2.0)]);
        let found = [pooled.mean, pooled.se.powi(2), pooled.missing_information];
        let found = found.into_iter().chain(pooled.freedom).chain([t_95(pooled.freedom)]);
        let expected = [3.0, 8.0, 0.5, 8.0, 2.306_004];
        assert!(found.zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{pooled:?}");

        let alike = Rubin::new([(Z_95, 1.0); 2]);
        assert!(alike.freedom.is_none() && (alike.p - 0.05).abs() < 1e-12);
    }
}
