//! The runs of a fit, and runs at given values.

use tieflow_saom::{FitError, FitWithRuns, RunSettings, Runs};
use tieflow_stats::{central_moment, mean};

use super::*;

const TRUTH: [f64; 7] = [3.0, 2.0, -1.6, 1.0, 1.5, 1.0, 0.2];

/// Two periods of a network and a behaviour.
fn coevolution(adapt: impl Fn(Specification) -> Specification) -> Study {
    let mut template = random_panel(40);
    add_behavior(&mut template, |m, actor| (actor / 2 + m * (actor % 3)) % 4);
    let (ties, scores) =
        (template.networks[0].waves[0].clone(), template.behaviors[0].waves[0].clone());
    template.networks[0].waves.push(ties);
    template.behaviors[0].waves.push(scores);
    let specification = network_effects(["density", "recip"]).evaluation("z", parsed(["linear"]));
    let panel = simulate_waves(&template, &specification, &TRUTH, 1).unwrap();
    Study::new([panel], adapt(specification)).unwrap()
}

/// Each run's statistic less its target, over both periods.
fn deviations(runs: &Runs, k: usize) -> Vec<f64> {
    let of_run = |run| (0..2).map(|m| runs.statistic(run, m, k) - runs.target(m, k)).sum();
    (0..runs.count()).map(of_run).collect()
}

fn covariance(runs: &Runs, first: impl Fn(usize) -> f64, second: impl Fn(usize) -> f64) -> f64 {
    let of = |value: &dyn Fn(usize) -> f64| mean((0..runs.count()).map(value)).unwrap();
    let count = runs.count() as f64;
    (of(&|run| first(run) * second(run)) - of(&first) * of(&second)) * count / (count - 1.0)
}

#[test]
fn the_final_runs_give_the_numbers_of_the_fit() {
    let study = coevolution(|specification| specification.condition_on("z"));
    let settings = FitSettings { final_runs: 4_000, ..FitSettings::default() };
    let FitWithRuns { fit, runs, .. } = study.fit_with_runs(&settings, 70, &Run::new()).unwrap();
    let (runs, plain) = (runs.unwrap(), study.fit(settings, &Run::new()).unwrap());
    assert_recovers(&fit, &TRUTH);
    assert_eq!((fit.conditioned_on.as_deref(), &fit.covariance), (Some("z"), &plain.covariance));
    assert!(runs.count() >= 4_000 && runs.ends().len() == 70);

    for k in 0..4 {
        let spread =
            |m| covariance(&runs, |r| runs.statistic(r, m, k), |r| runs.statistic(r, m, k));
        let t_ratio = mean(deviations(&runs, k)).unwrap() / (spread(0) + spread(1)).sqrt();
        assert!((t_ratio - fit.parameters[k].t_ratio.unwrap()).abs() < 1e-9);
        for l in 0..4 {
            let part = |m| covariance(&runs, |r| runs.statistic(r, m, k), |r| runs.score(r, m, l));
            assert!((part(0) + part(1) - fit.derivative.as_ref().unwrap()[k][l]).abs() < 1e-6);
        }
    }
    for m in 0..2 {
        assert!(
            (0..runs.count()).all(|run| runs.statistic(run, m, 4 + m) == runs.target(m, 4 + m))
        );
        let durations = (0..runs.count()).map(|run| runs.duration(run, m));
        assert!((mean(durations).unwrap() - 1.0).abs() < 1e-9);
        for (run, ends) in runs.ends().enumerate() {
            assert_eq!(ends[m].ties[0].len() as f64, runs.statistic(run, m, 2));
        }
    }
}

#[test]
fn a_kept_start_has_errors_though_it_misses_the_targets() {
    let study = coevolution(|specification| specification);
    for method in [Method::Unconditional, Method::Likelihood] {
        let start = study.theta(&TRUTH).ok();
        let settings = FitSettings { method, start, keep_start: true, ..FitSettings::default() };
        let fit = study.fit(settings, &Run::new()).unwrap();
        assert_eq!(fit.theta().values(), TRUTH);
        assert_eq!(fit.failure.unwrap().reason, Reason::TargetNotReached);
        assert!(fit.parameters.iter().all(|e| e.se > Some(0.0) && e.t_ratio.is_some()));
    }
}

#[test]
fn the_expected_statistics_as_targets_give_back_their_values() {
    let study = coevolution(|specification| specification);
    let settings = RunSettings { runs: 4_000, ..RunSettings::default() };
    let runs = study.runs(&[study.theta(&TRUTH).unwrap()], &settings, &Run::new()).unwrap();
    let expected = |(k, observed)| observed + mean(deviations(&runs, k)).unwrap();
    let targets: Vec<_> = study.model().targets().into_iter().enumerate().map(expected).collect();
    let settings = FitSettings { targets: Some(targets.clone()), ..FitSettings::default() };
    let fit = study.fit(settings, &Run::new()).unwrap();
    for ((e, truth), target) in fit.parameters.iter().zip(TRUTH).zip(targets) {
        assert!((e.estimate - truth).abs() < 0.2 * e.se.unwrap() && e.target == Some(target));
    }
}

#[test]
fn each_run_can_have_its_own_values() {
    let study = Study::new([ordinary_panel()], network_effects(["density", "egoX(v)"])).unwrap();
    let values = [-3.0, 0.0, -3.0].map(|density| study.theta(&[3.0, density, 0.0]).unwrap());
    let settings = RunSettings { runs: 300, ends: 2, ..RunSettings::default() };
    let runs = study.runs(&values, &settings, &Run::new()).unwrap();
    let is_dense = |&run: &usize| runs.statistic(run, 0, 1) > runs.target(0, 1);
    assert_eq!((0..300).filter(is_dense).collect::<Vec<_>>(), [1]);
    assert_eq!(runs.ends().len(), 2);
}

#[test]
fn conditional_runs_end_at_any_rate_unless_they_cannot() {
    let mut panel = Panel::new(Actors::numbered(40));
    add_behavior(&mut panel, |m, actor| if actor < 2 { 2 - m } else { m });
    let study =
        Study::new([panel], Specification::default().evaluation("z", parsed(["linear"]))).unwrap();
    let settings = RunSettings { runs: 20, method: Method::Auto, ends: 0 };
    let runs = |theta: [f64; 2]| study.runs(&[study.theta(&theta)?], &settings, &Run::new());
    assert!(runs([1e-3, 1.0]).unwrap().duration(0, 0) > 100.0);
    assert!(runs([500.0, 1.0]).unwrap().duration(0, 0) < 0.1);
    assert!(matches!(runs([1.0, -30.0]), Err(Error::Fit(FitError::Overdue { period: 1, .. }))));
}

#[test]
fn the_last_paths_give_the_errors_of_maximum_likelihood() {
    let study = Study::new([ordinary_panel()], network_effects(["density", "recip"])).unwrap();
    let found = study.fit_with_runs(&Method::Likelihood.into(), 0, &Run::new()).unwrap();
    let runs = found.runs.unwrap();
    let information = nalgebra::DMatrix::from_fn(3, 3, |k, l| {
        let missing = covariance(&runs, |run| runs.score(run, 0, k), |run| runs.score(run, 0, l));
        runs.information(0, [k, l]).unwrap() - missing
    });
    let variances = information.try_inverse().unwrap().diagonal();
    for (k, e) in found.fit.parameters.iter().enumerate() {
        assert!((variances[k].sqrt() / e.se.unwrap() - 1.0).abs() < 1e-6);
        let scores: Vec<_> = (0..runs.count()).map(|run| runs.score(run, 0, k)).collect();
        assert!(mean(scores.clone()).unwrap().abs() < 1e-6 * central_moment(&scores, 2).sqrt());
    }
}
