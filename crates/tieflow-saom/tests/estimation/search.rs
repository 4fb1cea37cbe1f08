//! The search on models that are hard to fit.

use nalgebra::DMatrix;
use tieflow_saom::{SimulationSettings, Theta};

use super::*;

/// The expected statistics at some values, which as targets have those values for their solution.
fn expected(study: &Study, theta: &Theta) -> Vec<f64> {
    let settings = SimulationSettings { runs: 2_000, scores: false };
    let simulation = study.statistics(theta, &settings, &Run::new()).unwrap();
    simulation.parameters.iter().map(|statistic| statistic.mean).collect()
}

#[test]
fn a_rate_that_hardly_matters_does_not_stop_the_fit() {
    let specification = network_effects(["density", "recip", "sameX(v)"]);
    for (rate, seed) in [(12.0, 1), (12.0, 2), (30.0, 3)] {
        let truth = [rate, -1.6, 1.0, 0.5];
        let panel = simulate_waves(&random_panel(24), &specification, &truth, seed).unwrap();
        let study = Study::new([panel], specification.clone()).unwrap();
        let targets = Some(expected(&study, &study.theta(&truth).unwrap()));
        let settings =
            FitSettings { method: Method::Unconditional, targets, ..FitSettings::default() };
        let fit = study.fit(settings, &Run::new().seed(seed)).unwrap();
        assert!(fit.has_converged(), "{:?}", fit.failure);
        for (e, truth) in fit.parameters.iter().zip(truth).skip(1) {
            assert!((e.estimate - truth).abs() < 0.25 * e.se.unwrap(), "{e:?} for {truth}");
            assert!(e.se < Some(0.6), "{e:?}");
        }
        assert!(fit.parameters[0].se > Some(0.15 * rate), "the rate is too well known to tell");
    }
}

#[test]
fn a_stationary_model_is_fitted_to_one_wave() {
    let specification =
        network_effects(["density", "recip", "transTrip", "outAct"]).fixed_rate("x", 0, 20.0);
    let truth = [20.0, -1.0, 1.2, 0.2, -0.1];
    let mut panel = simulate_waves(&random_panel(30), &specification, &truth, 1).unwrap();
    let waves = &mut panel.networks[0].waves;
    waves[0] = waves[1].clone();
    for (wave, alter) in [(0, 1), (1, 2)] {
        waves.iter_mut().for_each(|own| own.set(0, alter, TieValue::Observed(false)));
        waves[wave].set(0, alter, TieValue::Observed(true));
    }
    let fit = fit_by(Method::Auto, &panel, &specification).unwrap();
    assert!(fit.has_converged(), "{:?}", fit.failure);
    for (e, truth) in fit.parameters.iter().zip(truth).skip(1) {
        assert!((e.estimate - truth).abs() < 4.0 * e.se.unwrap(), "{e:?} for {truth}");
    }
}

/// Of 200 actors with a score of 0 or 1, half have each in both waves, and so many change.
fn swapping(changes: usize) -> Result<Fit, Error> {
    let mut panel = Panel::new(Actors::numbered(200));
    add_behavior(&mut panel, |m, actor| (actor + m * usize::from(actor < changes)) % 2);
    fit_by(
        Method::Unconditional,
        &panel,
        &Specification::default().evaluation("z", parsed(["linear"])),
    )
}

#[test]
fn a_rate_is_infinite_only_if_the_change_levels_off_short_of_its_target() {
    // The expected number of changes is 100 (1 - exp(-rate)), with a standard deviation of 7.
    let fit = swapping(90).unwrap();
    let rate = &fit.parameters[0];
    assert!(fit.has_converged() && (rate.estimate - 10.0_f64.ln()).abs() < 0.15);
    assert!((rate.se.unwrap() / 0.7 - 1.0).abs() < 0.3, "{rate:?}");

    assert!(swapping(100).unwrap().has_converged());
    assert_fails(swapping(104), &[Reason::TargetNotReached], "period 1");
    assert_fails(swapping(130), &[Reason::RateUnbounded], "period 1");
}

#[test]
fn likelihood_fits_are_as_near_the_maximum_as_they_report() {
    let specification = network_effects(["density", "recip", "transTrip", "outAct", "sameX(v)"]);
    let truth = [6.0, -1.6, 1.8, 0.3, -0.1, 0.5];
    let panel = simulate_waves(&random_panel(50), &specification, &truth, 1).unwrap();
    let study = Study::new([panel], specification).unwrap();
    let fit = |seed| study.fit(Method::Likelihood, &Run::new().seed(seed)).unwrap();
    let fits: Vec<_> = (0..30).map(fit).collect();
    assert!(fits.iter().all(Fit::has_converged));

    let (count, size) = (fits.len() as f64, truth.len());
    let mean = |of: fn(&Fit) -> &Option<Vec<Vec<f64>>>| {
        let matrix = |fit| DMatrix::from_row_slice(size, size, &of(fit).as_ref().unwrap().concat());
        fits.iter().map(matrix).sum::<DMatrix<f64>>() / count
    };
    let (derivative, missing) =
        (mean(|fit| &fit.derivative), mean(|fit| &fit.statistics_covariance));
    let estimates = DMatrix::from_fn(size, fits.len(), |k, seed| fits[seed].parameters[k].estimate);
    // The mean of all estimates stands in for the maximum.
    let centre = estimates.column_mean();
    let scores = derivative * estimates.map_with_location(|k, _, own| own - centre[k]);
    let actual = scores.dot(&(missing.try_inverse().unwrap() * &scores)) / (count - 1.0);
    let reported =
        fits.iter().map(|fit| fit.max_convergence_ratio.unwrap().powi(2)).sum::<f64>() / count;
    // Each is a mean of 180 squares, so the logarithm of their ratio has an error of 0.15.
    assert!((actual / reported).ln().abs() < 0.45, "{actual} for {reported}");
    assert!(actual.sqrt() < 0.12, "{actual}");
}
