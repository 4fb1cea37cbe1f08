//! On three actors, the chains and the estimates agree with the exact likelihood.

use nalgebra::{DMatrix, DVector};
use tieflow_graph::{Actors, Digraph, Network, Panel, TieValue};

use super::exact::{networks, tiny_panel};
use super::generator::Generator;
use super::{Texts, random_panel};
use crate::estimate::likelihood::{Chains, ScoreDraws};
use crate::paths::Observed;
use crate::state::State;
use crate::{Activity, Function, Method, Model, Process, Run, Specification, Study};

/// A state's weight in a wave: zero unless it has the observed values, and else the prior of the
/// missing ones, if that is asked for.
fn weight(model: &Model, panel: &Panel, wave: usize, state: &State, prior: bool) -> f64 {
    let share = |count: usize| if prior { count as f64 + 0.5 } else { 1.0 };
    let mut weight = 1.0;
    for (network, ties) in panel.networks.iter().zip(&state.networks) {
        let pairs = (0..ties.actor_count())
            .flat_map(|i| (0..ties.alter_count()).map(move |j| (i, j)))
            .filter(|(i, j)| i != j || ties.is_two_mode());
        let seen = |(i, j)| network.waves[wave].get(i, j);
        for (i, j) in pairs.clone() {
            let value = TieValue::Observed(ties.has_tie(i, j));
            weight *= match (network.waves[0].get(i, j), seen((i, j))) {
                (TieValue::Structural(_), _) | (_, TieValue::Structural(_)) => 1.0,
                (_, TieValue::Missing) => {
                    share(pairs.clone().filter(|&p| seen(p) == value).count())
                }
                (_, observed) => f64::from(observed == value),
            };
        }
    }
    for (z, behavior) in panel.behaviors.iter().enumerate() {
        let (scores, mean) = (&behavior.waves[wave], model.groups[0].data.scale(z).mean);
        for (seen, value) in scores.iter().zip(&state.attributes[z].values) {
            let score = Some((value + mean).round() as i32);
            let count = scores.iter().filter(|&&other| other == score).count();
            weight *= if seen.is_none() { share(count) } else { f64::from(*seen == score) };
        }
    }
    weight
}

/// The log likelihood of one period, by the matrix exponential.
pub(super) fn of_waves(model: &Model, panel: &Panel, theta: &[f64]) -> f64 {
    let generator = Generator::new(model, theta);
    let weights = |wave, prior| -> Vec<f64> {
        generator.states.iter().map(|state| weight(model, panel, wave, state, prior)).collect()
    };
    let (end, _) = generator.evolve(weights(0, true), 1.0, &vec![false; generator.states.len()]);
    end.iter().zip(weights(1, false)).map(|(p, fits)| p * fits).sum::<f64>().ln()
}

/// The log likelihood of one period's timed changes, from the intensities between states.
fn of_changes(model: &Model, theta: &[f64]) -> f64 {
    let process = Process::new(model, theta).unwrap();
    let mut simulator = process.simulator(false);
    let changes = model.groups[0].period(0).changes.iter().flatten().map(|&(time, ministep)| {
        simulator.apply(ministep);
        (time, simulator.state.clone())
    });
    Generator::new(model, theta).log_density(&changes.collect::<Vec<_>>())
}

/// The gradient and minus the Hessian, by differences, with basic rates as logarithms.
fn differentiate(
    model: &Model,
    theta: &[f64],
    log_likelihood: impl Fn(&[f64]) -> f64,
) -> (DVector<f64>, DMatrix<f64>) {
    const STEP: f64 = 1e-3;
    let at = |shifts: &[(usize, f64)]| {
        let mut theta = theta.to_vec();
        for &(k, shift) in shifts {
            theta[k] =
                if model.is_basic_rate(k) { theta[k] * shift.exp() } else { theta[k] + shift };
        }
        log_likelihood(&theta)
    };
    let (size, centre) = (theta.len(), at(&[]));
    let sides: Vec<_> = (0..size).map(|k| [STEP, -STEP].map(|shift| at(&[(k, shift)]))).collect();
    let mut information = DMatrix::zeros(size, size);
    for (k, l) in (0..size).flat_map(|k| (0..=k).map(move |l| (k, l))) {
        let cross = at(&[(k, STEP), (l, STEP)]) - sides[k][0] - sides[l][0] + centre;
        (information[(k, l)], information[(l, k)]) = (-cross / STEP / STEP, -cross / STEP / STEP);
    }
    (DVector::from_fn(size, |k, _| (sides[k][0] - sides[k][1]) / (2.0 * STEP)), information)
}

fn side_by_side(score: &DVector<f64>, information: DMatrix<f64>) -> DMatrix<f64> {
    let mut both = information.insert_column(0, 0.0);
    both.set_column(0, score);
    both
}

/// Each first and second derivative is within 5 of its Monte Carlo errors, which are small.
fn check_derivatives(panel: &Panel, specification: &Specification, theta: &[f64]) {
    let model = Model::new(panel, specification).unwrap();
    let (score, information) = differentiate(&model, theta, |theta| of_waves(&model, panel, theta));
    let exact = side_by_side(&score, information);

    let mut chains = Chains::new(&model, Observed::Waves, 1);
    chains.extend(theta, 1000, Activity::Checking, &()).unwrap();
    let (free, count): (Vec<_>, _) = ((0..theta.len()).collect(), chains.count() as f64);
    let of = |chain: Option<usize>| {
        let found = chains.derivatives(&free, &|other| chain.is_none_or(|chain| chain == other));
        side_by_side(&found.score, found.complete - found.missing)
    };
    let drawn = of(None);
    let squares = (0..chains.count()).map(|chain| (of(Some(chain)) - &drawn).map(|d| d * d));
    let errors = squares.sum::<DMatrix<f64>>().map(|sum| (sum / count / (count - 1.0)).sqrt());
    assert!(errors.column(0).max() < 0.05, "the test has no power: {errors}");
    let excess = (&drawn - &exact).abs() - 5.0 * errors;
    assert!(excess.max() < 5e-3, "{drawn} for {exact}");
}

fn coevolution() -> Specification {
    Specification::default()
        .effects("x", ["density", "transTrip", "simX(z)"])
        .effects("z", ["linear", "avAlt(x)"])
}

const THETA: [f64; 7] = [2.5, -0.4, 0.6, 1.1, 1.6, 0.2, 0.7];

/// Three actors, whose behaviour has three levels and goes both ways.
fn trio() -> Panel {
    let mut panel = tiny_panel(3, 1);
    panel.behaviors[0].waves =
        vec![vec![Some(1), Some(3), Some(2)], vec![Some(3), Some(2), Some(2)]];
    panel
}

#[test]
fn a_network_and_a_behaviour() {
    check_derivatives(&trio(), &coevolution(), &THETA);
}

#[test]
fn an_absorbing_boundary() {
    check_derivatives(&trio(), &coevolution().boundary("z", crate::Boundary::Absorbing), &THETA);
}

#[test]
fn missing_and_structural_values() {
    let mut panel = trio();
    let waves = &mut panel.networks[0].waves;
    for (wave, i, j) in [(0, 0, 2), (1, 0, 2), (0, 2, 0), (1, 1, 2)] {
        waves[wave].set(i, j, TieValue::Missing);
    }
    waves[1].set(2, 0, TieValue::Observed(true));
    waves[0].set(2, 1, TieValue::Structural(true));
    panel.behaviors[0].waves[0][2] = None;
    check_derivatives(&panel, &coevolution(), &THETA);

    panel.behaviors[0].waves[1][2] = None;
    panel.networks[0].waves[1].set(2, 0, TieValue::Structural(false));
    check_derivatives(&panel, &coevolution(), &THETA);
}

#[test]
fn rate_effects_endowment_and_a_behaviour_that_only_rises() {
    let mut panel = trio();
    panel.behaviors[0].waves = vec![vec![Some(1), Some(1), Some(1)], vec![Some(2), Some(1), None]];
    let specification = Specification::default()
        .listed("x", Function::Rate, ["outRate"])
        .effects("x", ["density", "inPop"])
        .listed("x", Function::Endowment, ["recip"])
        .listed("z", Function::Rate, ["avExposure(x)", "RateX(v)"]);
    check_derivatives(&panel, &specification, &[1.5, 0.4, -0.5, 0.3, 0.9, 1.2, 0.6, -0.4]);
}

#[test]
fn a_directed_and_a_two_mode_network() {
    let specification =
        Specification::default().effects("x", ["from(m)"]).effects("m", ["density", "to(x)"]);
    let mut panel = networks(&["x", "m"], 3, 2);
    panel.networks[0].waves[0].set(0, 2, TieValue::Structural(true));
    (0..2).for_each(|j| panel.networks[0].waves[0].set(2, j, TieValue::Structural(j == 0)));
    check_derivatives(&panel, &specification, &[1.5, 0.8, 1.2, -0.3, 0.9]);
}

/// The estimate is within a tenth of a standard error of the maximum, and has its errors.
fn check_maximum(study: &Study, method: Method, log_likelihood: impl Fn(&[f64]) -> f64) {
    let (model, fit) = (study.model(), study.fit(method, &Run::new()).unwrap());
    assert!(fit.has_converged(), "{:?}", fit.failure);
    let theta: Vec<_> = fit.parameters.iter().map(|e| e.estimate).collect();
    let (score, information) = differentiate(model, &theta, log_likelihood);
    let covariance = information.try_inverse().unwrap();
    let step = &covariance * score;
    for (k, estimate) in fit.parameters.iter().enumerate() {
        let (se, name) = (covariance[(k, k)].sqrt(), &estimate.parameter);
        assert!(step[k].abs() < 0.1 * se, "{name} is {} from the maximum", step[k]);
        let se = if model.is_basic_rate(k) { se * theta[k] } else { se };
        assert!((estimate.se.unwrap() / se).ln().abs() < 0.15, "standard error of {name}");
    }
}

#[test]
fn the_estimate_from_waves_is_the_exact_maximum() {
    // One period of three actors hardly ever has a finite maximum, so here are six.
    let ties: [&[(usize, usize)]; 7] = [
        &[(0, 1), (1, 0), (1, 2)],
        &[(0, 1), (1, 0), (2, 0)],
        &[(0, 1), (0, 2), (2, 0)],
        &[(0, 1), (2, 1), (2, 0)],
        &[(1, 2), (2, 1), (2, 0)],
        &[(1, 2), (2, 1), (1, 0)],
        &[(0, 1), (1, 2), (1, 0)],
    ];
    let panel = |waves: &[&[(usize, usize)]]| {
        let waves = waves.iter().map(|ties| Digraph::from_ties(3, ties.iter().copied()).into());
        Panel {
            networks: vec![Network::new("x", waves.collect())],
            ..Panel::new(Actors::numbered(3))
        }
    };
    let specification = Specification::default().effects("x", ["density", "recip"]);
    let log_likelihood = |theta: &[f64]| {
        let periods = ties.windows(2).map(panel).zip(theta).map(|(period, &rate)| {
            let model = Model::new(&period, &specification).unwrap();
            of_waves(&model, &period, &[rate, theta[6], theta[7]])
        });
        periods.sum()
    };
    let study = Study::new([panel(&ties)], specification.clone()).unwrap();
    check_maximum(&study, Method::Likelihood, log_likelihood);
}

#[test]
fn the_estimate_from_changes_is_the_exact_maximum() {
    let theta = [30.0, -0.4, 0.6, 1.1, 25.0, 0.2, 0.7];
    let template = Study::new([trio()], coevolution()).unwrap();
    let panels =
        template.simulate_panels(&template.theta(&theta).unwrap(), Observed::Changes, &Run::new());
    let study = Study::new(panels.unwrap(), coevolution()).unwrap();
    check_maximum(&study, Method::Continuous, |theta| of_changes(study.model(), theta));
}

#[test]
fn deferring_distant_toggles_changes_no_draw() {
    let mut panel = random_panel(20, 0.08, 1);
    panel.behaviors.truncate(1);
    panel.networks[0].waves[1].set(2, 3, TieValue::Missing);
    let scores = |specification: Specification| {
        let model = Model::new(&panel, &specification).unwrap();
        let theta = [2.0, 2.0, -1.0, 0.6, 1.1, 0.0, 1.6, 1.6, 0.2, 0.7];
        let mut chains = Chains::new(&model, Observed::Waves, 1);
        chains.extend(&theta, 2, Activity::Checking, &()).unwrap();
        chains.derivatives(&[0, 1, 2, 3, 4, 6, 7, 8, 9], &|_| true).score
    };
    // An effect without weight makes no difference, but for whether the model counts as local.
    let [local, global] = ["cycle3", "nbrDist2"].map(|e| scores(coevolution().effects("x", [e])));
    assert!((&local - &global).amax() < 1e-3, "{local} for {global}");
}
