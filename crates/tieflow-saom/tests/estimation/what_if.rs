//! Scenarios whose outcomes are known.

use tieflow_graph::DyadicCovariate;
use tieflow_graph::ndarray::Array2;
use tieflow_saom::{OutcomeActors, OutcomeMeasure, ScenarioOutcome, WhatIf, WhatIfSettings};

use super::decomposition::at;
use super::*;

fn study() -> Study {
    let mut panel = random_panel(30);
    add_behavior(&mut panel, |m, actor| (actor / 2 + m) % 4);
    let w = Array2::from_shape_fn((30, 30), |(i, j)| ((i + j) % 3) as f64);
    panel.dyadic.push(DyadicCovariate::new("w", vec![w]));
    let specification = network_effects(["density", "recip", "egoX(v)", "X(w)"])
        .evaluation("z", parsed(["linear", "avSim(x)"]));
    Study::new([panel], specification).unwrap()
}

fn values(influence: f64) -> [f64; 8] {
    [3.0, -1.6, 1.5, 0.25, 0.5, 2.0, 0.0, influence]
}

fn scenario(set: &[&str], parameter: &[&str]) -> WhatIfSettings {
    let [set, parameter] = [set, parameter].map(|all| all.iter().map(|&own| own.into()).collect());
    WhatIfSettings { set, parameter, runs: 400, ..WhatIfSettings::default() }
}

fn outcome(found: &WhatIf, measure: OutcomeMeasure, actors: OutcomeActors) -> &ScenarioOutcome {
    found.outcomes.iter().find(|own| (own.measure, own.actors) == (measure, actors)).unwrap()
}

#[test]
fn the_most_popular_change_the_rest_only_through_influence() {
    let (study, run) = (study(), Run::new());
    let settings = WhatIfSettings { top: Some(5), hold: true, ..scenario(&["z = 0"], &[]) };
    let [without, with] =
        [0.0, 6.0].map(|own| study.what_if(&at(&study, &values(own)), &settings, &run).unwrap());
    let mean = |found, actors| outcome(found, OutcomeMeasure::Mean, actors).clone();
    // On the same random numbers, the rest do just the same in every run.
    assert_eq!(mean(&without, OutcomeActors::Others).difference.interval, [0.0; 2]);
    assert!(mean(&with, OutcomeActors::Others).difference.interval[1] < -0.05);
    assert_eq!(mean(&with, OutcomeActors::Changed).scenario.estimate, 0.0);

    let (ties, actors) = (study.start(0).unwrap().network("x").unwrap(), &study.groups()[0].actors);
    let chosen = with.periods[0].actors.as_ref().unwrap();
    let (top, rest): (Vec<_>, Vec<_>) = (0..30).partition(|&i| chosen.contains(&actors.ids()[i]));
    let indegree = |&i: &usize| ties.incoming(i).len();
    assert!(top.len() == 5 && top.iter().map(indegree).min() >= rest.iter().map(indegree).max());
}

#[test]
fn a_changed_covariate_keeps_the_centring_of_the_fit() {
    let (study, run) = (study(), Run::new());
    let degree = |settings| {
        let found = study.what_if(&at(&study, &values(2.0)), &settings, &run).unwrap();
        outcome(&found, OutcomeMeasure::Outdegree, OutcomeActors::All).difference
    };
    // Centred anew, neither covariate would change anything.
    let expected = degree(scenario(&[], &["density += 0.5"]));
    for text in ["v += 2", "w += 1"] {
        let gap = degree(scenario(&[text], &[])).estimate - expected.estimate;
        assert!(gap.abs() < expected.monte_carlo_error && expected.estimate > 0.5, "{text}: {gap}");
    }
    // Half have each value, so the mean is where `egoX` adds nothing.
    let [a, b] = [scenario(&["v = 0.5"], &[]), scenario(&[], &["egoX(v) = 0"])].map(degree);
    assert!((a.estimate - b.estimate).abs() < b.monte_carlo_error);
}

#[test]
fn the_outcomes_are_those_of_plain_simulations_and_the_intervals_those_of_the_parameters() {
    let (study, run) = (study(), Run::new());
    let plain = |density: f64| {
        let mut values = values(2.0);
        values[1] = density;
        let ends = study.simulate(&study.theta(&values).unwrap(), 2_000, &run).map(Result::unwrap);
        tieflow_stats::mean(ends.map(|end| end.network("x").unwrap().tie_count() as f64 / 30.0))
            .unwrap()
    };
    // Only `density` is uncertain, and the scenario sets it to its estimate.
    let covariance = (0..8).map(|i| (0..8).map(|j| 0.01 * f64::from([i, j] == [1, 1])).collect());
    let fit = Fit { covariance: Some(covariance.collect()), ..at(&study, &values(2.0)) };
    let settings = WhatIfSettings { runs: 2_000, ..scenario(&[], &["density = -1.6"]) };
    let found = study.what_if(&fit, &settings, &run).unwrap();
    let own = outcome(&found, OutcomeMeasure::Outdegree, OutcomeActors::All);
    let [low, middle, high] = [-1.796, -1.6, -1.404].map(plain);
    assert!(
        (own.baseline.estimate - middle).abs() < 4.0 * 2f64.sqrt() * own.baseline.monte_carlo_error
    );
    // A percentile of 200 draws has an error of a twentieth of the interval.
    let is_near =
        |[a, b]: [f64; 2], [c, d]: [f64; 2]| (a - c).abs().max((b - d).abs()) < 0.15 * (high - low);
    assert!(is_near(own.baseline.interval, [low, high]), "{own:?} {low} {high}");
    assert!(is_near(own.difference.interval, [middle - high, middle - low]), "{own:?}");
    assert!(own.difference.estimate == 0.0 && own.scenario.se < 0.2 * own.baseline.se);
}
