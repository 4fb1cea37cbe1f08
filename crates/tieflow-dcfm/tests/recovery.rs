//! Whole fits of simulated weights.

#![cfg(test)]

use tieflow_dcfm::{Fit, FitSettings, History, Known, Model, Population, Simulation, Verdict, fit};
use tieflow_stats::{Correlation, mean};

const CLOSED: Population = Population { actors: 50, steps: 100, initial_actors: 50, arrivals: 0 };

fn model() -> Model {
    Model { contexts: 5, switch_every: 10, friend_b: 3.0, ..Model::default() }
}

fn run(population: &Population, model: &Model, seed: u64) -> (Simulation<'static>, History) {
    let mut simulation = Simulation::new(population, model, seed, 0).unwrap();
    let history = History::record(&mut simulation);
    (simulation, history)
}

fn fits(fit: &Fit) -> bool {
    fit.checks
        .iter()
        .all(|c| c.level.verdict == Verdict::Fits && c.variation.verdict == Verdict::Fits)
}

#[test]
fn rates_and_friendliness_are_recovered_with_honest_intervals() {
    let growing = Population { initial_actors: 10, arrivals: 2, ..CLOSED };
    let other = Model { gamma_high: 1.2, gamma_low: 0.8, epsilon: 0.5, ..model() };
    let (mut pairs, mut covered) = (Correlation::default(), Vec::new());
    for (seed, (population, truth)) in (1..).zip([(CLOSED, model()), (growing, other)].repeat(2)) {
        let (simulation, history) = run(&population, &truth, seed);
        let unknown = Model { gamma_high: 9.0, gamma_low: 0.1, ..truth };
        let fit = fit(
            &history,
            &unknown,
            &FitSettings { ess: 100, ..FitSettings::default() },
            &tieflow_stats::Run::new(),
        )
        .unwrap();
        assert!(fit.converged && fits(&fit));
        for (posterior, truth) in
            [(fit.gamma_high, truth.gamma_high), (fit.gamma_low, truth.gamma_low)]
        {
            assert!(
                (posterior.mean - truth).abs() < 4.0 * posterior.sd,
                "{posterior:?} for {truth}"
            );
            assert!(posterior.sd < 0.1 * truth, "{posterior:?}");
        }
        for (actor, truth) in fit.actors.iter().zip(simulation.friendliness()) {
            let [low, high] = actor.friendliness.interval;
            pairs.add(actor.friendliness.mean, truth);
            covered.push(f64::from((low..=high).contains(&truth)));
        }
    }
    assert!(pairs.among(200).unwrap() > 0.95);
    // Three binomial standard errors below 95% of 200.
    assert!(mean(covered).unwrap() > 0.904);
}

#[test]
fn lasting_contexts_are_recovered() {
    let model = Model { switch_every: 0, friend_a: 3.0, friend_b: 6.0, ..model() };
    let (simulation, history) = run(&CLOSED, &model, 1);
    let fit = fit(&history, &model, &FitSettings::default(), &tieflow_stats::Run::new()).unwrap();
    let contexts = simulation.contexts();
    for ((a, b), share) in fit.shared_context.indexed_iter() {
        assert_eq!(*share > 0.5, contexts[a] == contexts[b]);
    }
}

#[test]
fn the_checks_notice_a_wrong_model_and_a_known_rate_stays() {
    let (_, history) = run(&CLOSED, &Model { weight_cap: 50, ..model() }, 1);
    let known = Known { gamma_high: false, gamma_low: true };
    let settings = FitSettings { known, max_sweeps: 200, ..FitSettings::default() };
    let wrong = Model { gamma_low: 0.1, weight_cap: 50, ..model() };
    let fit = fit(&history, &wrong, &settings, &tieflow_stats::Run::new()).unwrap();
    assert_eq!((fit.gamma_low.mean, fit.gamma_low.sd, fit.gamma_low.rhat), (0.1, 0.0, None));
    assert!(!fits(&fit));
}

#[test]
fn one_step_does_not_show_the_decay() {
    let (_, history) = run(&Population { steps: 1, ..CLOSED }, &model(), 1);
    let fit = fit(&history, &model(), &FitSettings::default(), &tieflow_stats::Run::new()).unwrap();
    assert!(fit.unidentified.iter().any(|limit| limit.what == "gamma_low"));
}
