//! Draws beside an exact posterior.

use tieflow_stats::{Mixing, central_moment, mean};

/// The density of the prior of a standard deviation, less a factor.
pub(crate) fn half_t(sd: f64, scale: f64) -> f64 {
    (1.0 + (sd / scale).powi(2) / 4.0).powf(-2.5)
}

/// The mean, and the share of draws below each of five quantiles, are within 4 Monte Carlo errors.
/// `exact` has the values of a fine grid, with their weights.
#[track_caller]
pub(crate) fn check_marginal(chains: &[Vec<f64>], mut exact: Vec<(f64, f64)>) {
    exact.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = exact.iter().map(|own| own.1).sum();
    let check = |what: &str, draws: Vec<f64>, expected: f64| {
        let ess = Mixing::of(&draws, chains.len()).unwrap().ess;
        assert!(ess > 300.0, "the test has no power: {ess} effective draws for the {what}");
        let (found, error) =
            (mean(draws.iter().copied()).unwrap(), (central_moment(&draws, 2) / ess).sqrt());
        assert!((found - expected).abs() < 4.0 * error, "{what}: {found} ± {error} for {expected}");
    };
    let draws = chains.concat();
    check("mean", draws.clone(), exact.iter().map(|(value, weight)| value * weight / total).sum());
    for share in [0.025, 0.25, 0.5, 0.75, 0.975] {
        let mut below = 0.0;
        let last = exact.iter().position(|own| {
            below += own.1 / total;
            below >= share
        });
        let cut = last.map(|k| (exact[k].0 + exact[k + 1].0) / 2.0).unwrap();
        check("share", draws.iter().map(|&draw| f64::from(draw <= cut)).collect(), below);
    }
}
