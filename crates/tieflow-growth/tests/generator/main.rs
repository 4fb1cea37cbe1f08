//! The generator follows its law, and the fits recover what it was given.

#![cfg(test)]

mod adaptive;
mod fitness;

use tieflow_graph::{DAY, Event};
use tieflow_growth::*;

const TRUTH: Parameters = Parameters { lambda: 0.01, alpha: 0.8, beta: 0.002 };

fn run(seed: u64) -> tieflow_stats::Run<'static> {
    tieflow_stats::Run::new().seed(seed)
}

fn grown(nodes: usize, growth: f64, seed: u64) -> History {
    History::of_edges(
        &grow(TRUTH, &Schedule::random(nodes, 300.0, growth, seed).unwrap(), &run(seed)).unwrap(),
    )
    .unwrap()
}

#[track_caller]
fn assert_near(estimate: f64, se: f64, truth: f64) {
    assert!((estimate - truth).abs() < 4.0 * se, "{estimate} ± {se} for {truth}");
}

#[test]
fn completed_lives_follow_the_exact_law() {
    // Nearly all lives are far shorter than the run.
    let (parameters, nodes) = (Parameters { lambda: 2.0, alpha: 0.6, beta: 0.4 }, 100_000);
    let edges =
        grow(parameters, &Schedule::random(nodes, 10_000.0, 1.0, 1).unwrap(), &run(1)).unwrap();
    let mut made = vec![0; nodes];
    edges.iter().for_each(|edge| made[edge.source as usize] += 1);
    // The first nodes soon know everyone, and the last have not died yet.
    let lives = &made[1000..nodes - 1000];
    let mut exact = 1.0;
    for k in 1..=40 {
        exact *= (1.0 + parameters.lambda / (parameters.beta * f64::from(k)))
            .powf(parameters.alpha - 1.0);
        let share = lives.iter().filter(|&&made| made > k).count() as f64 / lives.len() as f64;
        assert_near(share, (exact * (1.0 - exact) / lives.len() as f64).sqrt(), exact);
    }
}

#[test]
fn the_joint_fit_recovers_the_parameters_and_the_naive_one_does_not() {
    let fits: Vec<_> =
        (1..=20).map(|seed| activity(&grown(10_000, 50.0, seed), &run(1)).unwrap()).collect();
    let scores: [fn(&Joint) -> f64; 5] = [
        |joint| (joint.lambda - TRUTH.lambda) / joint.lambda_se,
        |joint| (joint.gaps.alpha - TRUTH.alpha) / joint.gaps.alpha_se,
        |joint| (joint.gaps.beta - TRUTH.beta) / joint.gaps.beta_se,
        |joint| (joint.gamma - 2.0) / joint.gamma_se,
        |joint| joint.free_exponent.map(|free| (free.eta - 1.0) / free.se).unwrap(),
    ];
    for score in scores {
        let scores: Vec<_> = fits.iter().map(|fit| score(fit.joint.as_ref().unwrap())).collect();
        assert_near(scores.iter().sum(), 20_f64.sqrt(), 0.0);
        // The 0.01% and 99.99% points of chi-squared with 20 degrees of freedom.
        assert!((4.4..52.4).contains(&scores.iter().map(|z| z * z).sum::<f64>()), "{scores:?}");
    }
    assert!(fits.iter().all(|fit| fit.predicted_gamma.naive > Some(2.5)));
}

#[test]
fn times_rounded_to_days_or_weeks_do_not_bias_the_fit() {
    let exact = grown(10_000, 50.0, 1);
    assert!(activity(&exact, &run(1)).unwrap().joint_rounded.is_none());
    for step in [600.0, DAY, 7.0 * DAY] {
        let floor = |edge: &Event| Event { time: (edge.time / step).floor() * step, ..*edge };
        let mut edges: Vec<_> = exact.edges().iter().map(floor).collect();
        edges[5000].time += 1.0;
        let found = activity(&History::of_edges(&edges).unwrap(), &run(1)).unwrap();
        let joint = found.estimate().as_ref().unwrap();
        assert_near(joint.gaps.alpha, joint.gaps.alpha_se, TRUTH.alpha);
        assert_near(joint.gaps.beta, joint.gaps.beta_se, TRUTH.beta);
        assert_near(joint.lambda, joint.lambda_se, TRUTH.lambda);
        assert!(
            step < DAY
                || !found.joint.is_ok_and(|joint| (joint.gaps.alpha - TRUTH.alpha).abs() < 0.03)
        );
    }
}

#[test]
fn the_generators_choices_are_recovered() {
    let history = grown(4000, 50.0, 1);
    let closing = closing(&history, &run(1)).unwrap().unwrap();
    for parameter in &closing.models["degree-last"].fit.parameters {
        assert_near(parameter.estimate.unwrap(), parameter.se.unwrap(), 0.0);
    }
    assert!(closing.models["random-random"].fit.aic < closing.models["common-common"].fit.aic);
    assert!(
        closing.mixtures.models["uniform + degree + random-random"].parameters[2].estimate
            > Some(0.999)
    );
    assert_eq!(locality(&history, &run(1)).unwrap().hops.between_existing(), closing.scored_edges);

    let arrivals = arrivals(&history, &run(1)).unwrap().unwrap().models;
    assert!((40.0..62.0).contains(&arrivals["exponential"].growth.unwrap()));
    assert!(arrivals["exponential"].ks < 0.03 && arrivals["constant"].ks > 0.3);
}

#[test]
fn preferential_attachment_is_linear_and_blind_to_age() {
    let schedule = Schedule::random(30_000, 300.0, 1.0, 1).unwrap();
    let history = History::of_edges(&grow_preferentially(0, &schedule, &run(1)).unwrap()).unwrap();
    let found = attachment(&history, &run(1)).unwrap().unwrap();
    for (name, truth) in [("D", 1.0), ("DA", 0.0)] {
        assert_near(
            found.models[name].fit.parameters[0].estimate.unwrap(),
            found.models[name].se.unwrap(),
            truth,
        );
    }
    for bin in &found.degree_kernel.unwrap()[..3] {
        assert_near(bin.weight, bin.weight * (2.0 / bin.edges as f64).sqrt(), bin.from as f64);
    }
    assert_eq!(found.ranking.by_held_out.last().unwrap(), "A");
    assert_eq!(grow_preferentially(100_000, &schedule, &run(1)).unwrap().len(), 100_000);
}

fn paper(cut: f64, runs: usize) -> ForecastSettings {
    ForecastSettings { model: Model::Paper, cut: Some(cut), runs, ..Default::default() }
}

#[test]
fn forecasts_of_the_models_own_networks_cover_the_truth() {
    let forecasts: Vec<_> = (1..=10)
        .map(|seed| forecast(&grown(3000, 1.0, seed), &paper(270.0 * DAY, 30), &run(seed)).unwrap())
        .collect();
    for name in ["edges_from_old_nodes", "share_two_hops_apart"] {
        // The 90% range is 3.3 standard deviations wide.
        let score = |forecast: &Forecast| {
            let (observed, model) =
                (forecast.measures[name].observed.unwrap(), forecast.measures[name].model.unwrap());
            3.3 * (observed - model.mean) / (model.high - model.low)
        };
        assert_near(forecasts.iter().map(score).sum(), 10_f64.sqrt(), 0.0);
    }
    let precision = |way: fn(&Outcome) -> Option<Spread>| -> f64 {
        forecasts.iter().map(|forecast| way(&forecast.measures["precision"]).unwrap().mean).sum()
    };
    assert!(precision(|outcome| outcome.model) > precision(|outcome| outcome.preferential));
}

#[test]
fn a_forecast_knows_nothing_from_after_its_cut() {
    let (history, cut) = (grown(1000, 1.0, 1), 200.0 * DAY);
    let mut edges = history.edges().to_vec();
    let last = edges[edges.len() - 1];
    edges.retain(|edge| edge.time < cut);
    edges.push(Event { source: 5000, ..last });
    let [whole, blind] = [history, History::of_edges(&edges).unwrap()]
        .map(|history| forecast(&history, &paper(cut, 3), &run(1)).unwrap().measures["new_edges"]);
    assert_eq!(whole.model.unwrap().mean, blind.model.unwrap().mean);
    assert_ne!(whole.observed, blind.observed);
}

#[test]
fn eager_nodes_complete_the_graph_and_repeat_no_edge() {
    let eager = Parameters { lambda: 1e-9, alpha: 0.0, beta: 1.0 };
    let edges = grow(eager, &Schedule::random(200, 20.0, 1e-9, 1).unwrap(), &run(1)).unwrap();
    assert_eq!(
        [edges.len(), History::of_edges(&edges).unwrap().counts().edges],
        [200 * 199 / 2; 2]
    );
}
