//! Continuous behaviours against closed forms and differences, and as attributes of other effects.

use nalgebra::{DMatrix, DVector};
use tieflow_graph::Panel;

use super::registry::{USES, check_paths, specification};
use super::{Texts, add_networks, random_panel};
use crate::{
    Function, GofSettings, Method, Model, Observed, Run, Simulation, SimulationSettings,
    Specification, Study, TestSettings, TieRule,
};

/// The usual panel, in which `y` is continuous.
fn panel(actors: usize, density: f64) -> Panel {
    let mut panel = random_panel(actors, density, 1);
    panel.continuous.push((&panel.behaviors.remove(1)).into());
    for (k, value) in panel.continuous[0].waves.iter_mut().flatten().flatten().enumerate() {
        *value += 0.4 * (k as f64).sin();
    }
    panel
}

/// The same without the ordinal behaviour.
fn study(actors: usize, density: f64, effects: Specification) -> Study {
    Study::new([Panel { behaviors: Vec::new(), ..panel(actors, density) }], effects).unwrap()
}

fn simulate(study: &Study, theta: &[f64], runs: usize) -> Simulation {
    let settings = SimulationSettings { runs, scores: true };
    study.statistics(&study.theta(theta).unwrap(), &settings, &Run::new()).unwrap()
}

fn wave(study: &Study, m: usize) -> Vec<f64> {
    study.groups()[0].continuous[0].waves[m].iter().flatten().copied().collect()
}

/// The expected statistics of `t1, t2, feedback, wiener, intercept, effFrom(v)`.
fn ornstein_uhlenbeck(study: &Study, [t1, t2, a, g, b, c]: [f64; 6]) -> DVector<f64> {
    let mut means = DVector::zeros(6);
    for (m, t) in [t1, t2].into_iter().enumerate() {
        for (actor, from) in wave(study, m).into_iter().enumerate() {
            let (keep, v) = ((a * t).exp(), (actor % 3) as f64 - 1.0);
            let to = keep * from + (keep - 1.0) / a * (b + c * v);
            let square = (to - from).powi(2) + g * g * (keep * keep - 1.0) / (2.0 * a);
            for (k, term) in [(m, square), (2, from * to), (3, square), (4, to), (5, v * to)] {
                means[k] += term;
            }
        }
    }
    means
}

#[test]
fn values_follow_the_ornstein_uhlenbeck_process_whenever_they_are_moved() {
    const RUNS: usize = 20_000;
    let own = [0.8, 1.5, -0.9, 0.7, 2.0, 0.5];
    for network in ["recip", "simX(y)"] {
        let drift = ["feedback(y)", "wiener(y)", "intercept", "effFrom(v)"];
        let study = study(6, 0.3, Specification::new().effects("x", [network]).effects("y", drift));
        let found = simulate(&study, &[&[1.5, 1.5, 1.0], &own[..]].concat(), RUNS);
        let (exact, derivative) = (ornstein_uhlenbeck(&study, own), found.derivative.unwrap());
        for (k, statistic) in found.parameters[3..].iter().enumerate() {
            let error = statistic.sd / (RUNS as f64).sqrt();
            assert!((statistic.mean - exact[k]).abs() < 4.0 * error, "{statistic:?}: {}", exact[k]);
            // Bounds on the standard deviations of the scores.
            for (l, spread) in [6.0, 4.0, 15.0, 15.0, 6.0, 5.0].into_iter().enumerate() {
                let mut moved = own;
                moved[l] += 1e-6;
                let slope = (ornstein_uhlenbeck(&study, moved)[k] - exact[k]) / 1e-6;
                let found = derivative[3 + k][3 + l];
                assert!((found - slope).abs() < 4.0 * error * spread, "{k} {l}: {found} {slope}");
            }
        }
    }
}

#[test]
fn influence_in_a_still_network_follows_the_matrix_exponential() {
    const RUNS: usize = 4000;
    let still = Specification::new().fixed_rate("x", 0, 0.0).fixed_rate("x", 1, 0.0);
    let study = study(6, 0.4, still.effects("y", ["feedback(y)", "intercept", "avAlt(x)"]));
    let (t, a, b, c) = (1.2, -1.0, 1.0, 0.9);
    let (theta, start) =
        (study.theta(&[0.0, 0.0, t, t, a, b, c]).unwrap(), study.start(0).unwrap());

    // The means follow linear equations, in which a last, constant value carries the intercept.
    let (ties, centre) = (start.network("x").unwrap(), study.model().groups[0].data.scale(0).mean);
    let generator = DMatrix::from_fn(7, 7, |i, j| match (i, j) {
        (6, _) => 0.0,
        (_, 6) => b - c * centre * f64::from(!ties.outgoing(i).is_empty()),
        _ if i == j => a,
        _ => c * f64::from(ties.has_tie(i, j)) / ties.outgoing(i).len().max(1) as f64,
    });
    let exact = (generator * t).exp() * DVector::from(wave(&study, 0)).push(1.0);
    let (mut sums, run) = (DVector::zeros(6), Run::new());
    for end in study.simulate(&theta, RUNS, &run).step_by(2) {
        sums += DVector::from(end.unwrap().values("y").unwrap());
    }
    // No value has a standard deviation above 1.
    assert!((sums / RUNS as f64 - exact.rows(0, 6)).amax() < 4.0 / (RUNS as f64).sqrt());
}

#[test]
fn the_drift_follows_each_change_of_a_tie() {
    const RUNS: usize = 20_000;
    let study = study(3, 0.5, Specification::new().effects("y", ["intercept", "outdeg(x)"]));
    let found = &simulate(&study, &[3.0, 3.0, 1.0, 1.0, 0.0, 2.0], RUNS).parameters[4];
    // Each tie is toggled at rate 1, so its distance from one half decays at rate 2.
    let ties = |m| study.start(m).unwrap().network("x").unwrap().tie_count() as f64;
    let mean_ties = |m| 3.0 + (ties(m) - 3.0) * (1.0 - (-2.0_f64).exp()) / 2.0;
    let exact: f64 = (0..2).map(|m| wave(&study, m).iter().sum::<f64>() + 2.0 * mean_ties(m)).sum();
    assert!(
        (found.mean - exact).abs() < 4.0 * found.sd / (RUNS as f64).sqrt(),
        "{found:?} {exact}"
    );
}

#[test]
fn with_selection_and_influence_the_derivative_is_that_of_the_means() {
    const RUNS: usize = 6000;
    let effects = Specification::new()
        .listed("x", Function::Rate, ["RateX(y)"])
        .effects("x", ["density", "simX(y)"])
        .effects("y", ["feedback(y)", "intercept", "avAlt(x)"]);
    let study = study(6, 0.3, effects);
    let theta = [1.0, 1.0, 0.3, -0.5, 2.0, 1.0, 1.0, -1.0, 2.5, 0.7];
    let middle = simulate(&study, &theta, RUNS);
    // Along one line through the rate effect, selection, a scale, feedback and influence.
    let line = [0.0, 0.0, 0.04, 0.0, 0.3, 0.25, 0.0, -0.05, 0.0, 0.15];
    let [below, above] = [-1.0, 1.0].map(|sign| {
        let moved: Vec<_> = theta.iter().zip(line).map(|(own, step)| own + sign * step).collect();
        simulate(&study, &moved, RUNS).parameters
    });
    for (k, row) in middle.derivative.unwrap().iter().enumerate() {
        let slope: f64 = row.iter().zip(line).map(|(own, step)| own * step).sum();
        let (exact, sd) = ((above[k].mean - below[k].mean) / 2.0, middle.parameters[k].sd);
        assert!(
            (slope - exact).abs() < 4.0 * 1.6 * sd / (RUNS as f64).sqrt(),
            "{k}: {slope} {exact}"
        );
    }
}

#[test]
fn every_effect_of_an_attribute_reads_the_present_values() {
    let mut panel = panel(9, 0.4);
    add_networks(&mut panel, 5, 0.4, 1);
    let build = |uses: &[_]| Model::new(&panel, &specification(uses, TieRule::Forcing));
    let mut tested = 0;
    for uses in USES.iter() {
        let reads = |text: &str| text.contains("(y,") || text.contains(",y,");
        let uses =
            uses.iter().filter(|&own| reads(&own.2) && build(std::slice::from_ref(own)).is_ok());
        let uses: Vec<_> = uses.take(6).cloned().collect();
        if let Some(first) = uses.first() {
            let checked = check_paths(&mut build(&uses).unwrap(), 0.5 / uses.len() as f64, 1);
            assert!(checked.is_ok(), "{}: {checked:?}", first.2);
            tested += 1;
        }
    }
    assert!(tested > 15);
}

#[test]
fn a_missing_value_is_filled_in_and_left_out() {
    let mut panel = Panel::builder(["a", "b", "c", "d"]);
    let nan = f64::NAN;
    panel =
        panel.continuous("y", ndarray::array![[1.5, nan, nan, 4.0], [2.0, 7.0, nan, nan]].view());
    let effects = Specification::new().effects("y", ["feedback(y)", "intercept"]);
    let study = Study::new([panel.build().unwrap()], effects).unwrap();
    assert_eq!(study.start(0).unwrap().values("y").unwrap(), [1.5, 7.0, 2.75, 4.0]);
    assert_eq!(study.model().targets(), [0.25, 3.0, 2.0]);
    // Only the first actor's Brownian motion counts.
    let intercept = &simulate(&study, &[1.0, 0.0, 0.0], 2000).parameters[2];
    assert!((intercept.mean - 1.5).abs() < 0.1 && (intercept.sd - 1.0).abs() < 0.1);
}

#[test]
fn known_parameters_are_recovered_in_any_unit() {
    let effects = Specification::new()
        .effects("x", ["density", "recip", "simX(y)"])
        .effects("y", ["feedback(y)", "intercept", "avAlt(x)"]);
    let template = study(60, 0.05, effects.clone());
    let truth = [2.0, 2.0, -1.8, 1.0, 1.0, 0.4, 0.6, -0.8, 2.0, 0.6];
    let theta = template.theta(&truth).unwrap();
    let mut panels = template.simulate_panels(&theta, Observed::Waves, &Run::new()).unwrap();
    panels[0].continuous[0].waves.iter_mut().flatten().flatten().for_each(|value| *value *= 1e3);
    let study = Study::new(panels, effects).unwrap();
    let fit = study.fit(Method::Auto, &Run::new()).unwrap();
    assert!(fit.has_converged(), "{:?}", fit.failure);
    let units = [1.0, 1.0, 1.0, 1.0, 1.0, 1e6, 1e6, 1e-6, 1e-3, 1e-6];
    for ((own, truth), unit) in fit.parameters.iter().zip(truth).zip(units) {
        assert!((own.estimate - truth * unit).abs() < 4.0 * own.se.unwrap(), "{own:?}");
    }

    let gof =
        study.gof(&fit, &GofSettings { runs: 200, ..GofSettings::default() }, &Run::new()).unwrap();
    assert!(gof.tests.last().is_some_and(|own| own.categories.len() > 4 && own.p > 0.01));
    let add = vec![crate::Parameter::parse("y: effFrom(v)", "")];
    let settings = TestSettings { runs: 500, add, ..TestSettings::default() };
    let tests = study.test(&fit, &settings, &Run::new()).unwrap();
    assert!(tests.score.score_tests[0].test.p > Some(0.001) && tests.importance.len() == 3);
}

#[test]
fn a_free_wiener_gives_the_regression_on_the_wave_before() {
    let mut panel = Panel { behaviors: Vec::new(), networks: Vec::new(), ..panel(90, 0.0) };
    let waves = &mut panel.continuous[0].waves;
    let last = waves.pop().unwrap();
    waves[1] = waves[0].iter().zip(&last).map(|(a, b)| Some(0.6 * (*a)? + 0.5 * (*b)?)).collect();
    let effects = Specification::new().effects("y", ["feedback(y)", "intercept", "wiener(y)"]);
    let study = Study::new([panel], effects.fixed_rate("y", 0, 1.0)).unwrap();
    let [from, to] = [0, 1].map(|m| DVector::from(wave(&study, m)));
    let [x, y] = [&from, &to].map(|own| own.add_scalar(-own.mean()));
    let slope = x.dot(&y) / x.dot(&x);
    let (a, variance) = (slope.ln(), (y - &x * slope).norm_squared() / 90.0);
    let b = (to.mean() - slope * from.mean()) * a / (slope - 1.0);
    let g = (variance * 2.0 * a / (slope * slope - 1.0)).sqrt();

    let fit = study.fit(Method::Auto, &Run::new()).unwrap();
    for (own, exact) in fit.parameters[1..].iter().zip([a, b, g]) {
        assert!((own.estimate - exact).abs() < 0.15 * own.se.unwrap(), "{own:?} {exact}");
    }
    let (own, se) = (&fit.parameters[1], (variance / x.dot(&x)).sqrt() / slope);
    assert!((own.se.unwrap() / se).ln().abs() < 4.0 * own.se_error.unwrap(), "{own:?} {se}");
}

#[test]
fn what_is_not_defined_is_refused_by_name() {
    let refusal = |variable: &str, function, effect: &str, method| {
        let effects = Specification::new().listed(variable, function, [effect]);
        let study = Study::new([panel(8, 0.3)], effects);
        study.and_then(|study| study.check(method)).unwrap_err().to_string()
    };
    for (variable, effect, expected) in [
        ("y", "quad", "this is a continuous behaviour"),
        ("z", "intercept", "applies to a continuous behaviour"),
        ("y", "feedback(v)", "which is `y`"),
        ("y", "effFrom(y)", "through `feedback`"),
        ("y", "feedback(y) * indeg(x)", "cannot be in an interaction"),
        ("y", "wiener(y)", "`period 1 = 1`"),
        ("x", "sameX(y)", "`y` is continuous"),
    ] {
        let message = refusal(variable, Function::Evaluation, effect, Method::Auto);
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal("y", Function::Rate, "RateX(v)", Method::Auto).contains("only `effects`"));
    for method in [Method::Conditional, Method::Likelihood] {
        let message = refusal("y", Function::Evaluation, "intercept", method);
        assert!(message.contains("a continuous behaviour"), "{message}");
    }
    let study = study(8, 0.3, Specification::new());
    let (theta, start) = (study.theta(&[1.0; 4]).unwrap(), study.start(0).unwrap());
    let choices = study.choices(&theta, start, study.variable("y").unwrap(), 0);
    assert!(
        choices.unwrap_err().to_string().contains("no ministeps") && start.behavior("y").is_err()
    );
}
