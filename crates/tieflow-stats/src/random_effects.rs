//! Pooling estimates of a parameter that may differ between studies.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::chi_squared_p;

/// A random-effects meta-analysis.
#[derive(Clone, Copy, Debug)]
pub struct RandomEffects {
    /// The mean of the parameter over the population of studies.
    pub mean: f64,
    /// Its standard error, by Knapp and Hartung (2003) but never below the usual one.
    pub se: f64,
    /// Its 95% interval, from Student's `t`.
    pub interval: [f64; 2],
    /// The two-sided p-value against a mean of zero.
    pub p: f64,
    /// The parameter's standard deviation between studies, by restricted maximum likelihood.
    pub tau: f64,
    /// Cochran's statistic for the hypothesis that it is the same in all.
    pub q: f64,
    /// Its p-value.
    pub q_p: f64,
    /// The share of the estimates' variance that is not sampling error (Higgins and Thompson 2002).
    pub i_squared: f64,
}

/// The weighted fit at one variance between studies.
struct Weighted {
    mean: f64,
    weight: f64,
    residual_squares: f64,
    restricted_loglik: f64,
}

impl Weighted {
    fn new(studies: &[(f64, f64)], between: f64) -> Self {
        let weights =
            || studies.iter().map(|&(estimate, se)| (estimate, (se * se + between).recip()));
        let weight: f64 = weights().map(|(_, w)| w).sum();
        let mean = weights().map(|(estimate, w)| w * estimate).sum::<f64>() / weight;
        let residual_squares: f64 =
            weights().map(|(estimate, w)| w * (estimate - mean).powi(2)).sum();
        let logarithms: f64 = weights().map(|(_, w)| w.ln()).sum();
        Self {
            mean,
            weight,
            residual_squares,
            restricted_loglik: (logarithms - weight.ln() - residual_squares) / 2.0,
        }
    }
}

impl RandomEffects {
    /// From two or more estimates, each with a positive standard error.
    pub fn new(studies: &[(f64, f64)]) -> Option<Self> {
        let freedom = studies.len().checked_sub(1)?;
        let student = StudentsT::new(0.0, 1.0, freedom as f64).ok()?;
        let common = Weighted::new(studies, 0.0);
        let widest = studies
            .iter()
            .map(|(estimate, _)| 2.0 * (estimate - common.mean).abs())
            .fold(0.0, f64::max);
        // The likelihood may have two peaks, so it is searched on ever finer grids.
        let refine = |(centre, reach): (f64, f64), _| {
            let grid = (-50..=50).map(|k| (centre + reach * f64::from(k) / 50.0).max(0.0));
            let heights =
                grid.map(|tau| (Weighted::new(studies, tau * tau).restricted_loglik, tau));
            (heights.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, tau)| tau), reach / 50.0)
        };
        let (tau, _) = (0..4).fold((0.0, widest), refine);

        let Weighted { mean, weight, residual_squares, .. } = Weighted::new(studies, tau * tau);
        let (se, q) = (
            ((residual_squares / freedom as f64).max(1.0) / weight).sqrt(),
            common.residual_squares,
        );
        (se > 0.0 && (mean + se).is_finite()).then(|| Self {
            mean,
            se,
            interval: [0.025, 0.975].map(|level| mean + se * student.inverse_cdf(level)),
            p: 2.0 * student.sf((mean / se).abs()),
            tau,
            q,
            q_p: chi_squared_p(q, freedom),
            i_squared: (1.0 - freedom as f64 / q).max(0.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_equal_errors_it_is_a_t_test() {
        // The variance of the three is 7, of which 1 is sampling error.
        let pooled = RandomEffects::new(&[(1.0, 1.0), (2.0, 1.0), (6.0, 1.0)]).unwrap();
        let found = [
            pooled.mean,
            pooled.tau.powi(2),
            pooled.se.powi(2),
            pooled.q,
            pooled.q_p,
            pooled.interval[1],
        ];
        let expected =
            [3.0, 6.0, 7.0 / 3.0, 14.0, (-7_f64).exp(), 3.0 + 4.302_653 * (7_f64 / 3.0).sqrt()];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
    }

    #[test]
    fn agreeing_studies_are_weighted_by_precision() {
        let pooled = RandomEffects::new(&[(1.0, 1.0), (1.5, 2.0)]).unwrap();
        assert!(
            pooled.tau < 1e-5
                && (pooled.mean - 1.1).abs() < 1e-9
                && (pooled.se - 0.8_f64.sqrt()).abs() < 1e-9
        );
        assert!(RandomEffects::new(&[(1.0, 1.0)]).is_none());
    }
}
