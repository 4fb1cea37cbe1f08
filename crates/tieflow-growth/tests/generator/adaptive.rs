//! The adaptive model, on records that the paper's model does not describe.

use rand::RngExt;
use rand_distr::Exp1;
use tieflow_graph::{DAY, Event};
use tieflow_growth::*;

use crate::{assert_near, grown, run};

/// 300 days of edges at a daily rate of at most 100. A fifth bring a target, and the sources are
/// among the newest hundred nodes, so that degree says little of who acts next.
fn record(rate: fn(f64) -> f64, seed: u64) -> History {
    let mut stream = tieflow_stats::stream(seed, 0, 0);
    let (mut edges, mut nodes, mut day) = (Vec::new(), 1_u32, 0.0);
    while day < 300.0 {
        if edges.is_empty() || 100.0 * stream.random::<f64>() < rate(day) {
            let source = stream.random_range(nodes.saturating_sub(100)..nodes);
            let is_new = nodes < 100 || stream.random_bool(0.2);
            let target = if is_new { nodes } else { stream.random_range(0..nodes) };
            nodes += u32::from(is_new);
            edges.push(Event { time: day * DAY, source, target });
        }
        day += stream.sample::<f64, _>(Exp1) / 100.0;
    }
    History::of_edges(&edges).unwrap()
}

fn adaptive(history: &History, cut: Option<f64>, horizon_days: Option<f64>) -> Forecast {
    let cut = cut.map(|days| days * DAY);
    let settings = ForecastSettings { cut, horizon_days, runs: 1, top: 5000, ..Default::default() };
    forecast(history, &settings, &run(1)).unwrap()
}

#[test]
fn counts_follow_a_trend_and_their_ranges_hold_the_truth() {
    let rates: [fn(f64) -> f64; 3] =
        [|_| 10.0, |day| 60.0 * (-day / 100.0).exp(), |day| 3.0 * (day / 150.0).exp()];
    let mut covered = 0;
    for (k, rate) in rates.into_iter().enumerate() {
        let (mut ours, mut plain) = (0.0, 0.0);
        for seed in 1..=8 {
            let forecast = adaptive(&record(rate, seed), Some(240.0), None);
            let edges = forecast.measures["new_edges"];
            let (observed, model) = (edges.observed.unwrap(), edges.model.unwrap());
            let as_before = forecast.adaptive.unwrap().new_edges.baselines["as_before"].forecast;
            ours += (model.mean / observed).ln().abs() / 8.0;
            plain += (as_before / observed).ln().abs() / 8.0;
            covered += usize::from((model.low..=model.high).contains(&observed));
            assert!(model.high < 4.0 * model.low, "{model:?}");
        }
        assert!(if k == 0 { ours < 0.1 } else { ours < 0.6 * plain }, "{k}: {ours} and {plain}");
    }
    // Fewer of 24 have a chance of 0.7% if each range holds nine in ten.
    assert!(covered >= 18, "{covered}");
}

#[test]
fn a_forecast_past_the_last_row_is_that_from_a_cut_there() {
    let whole = record(|_| 10.0, 1);
    let known = whole.edges().partition_point(|edge| edge.time < 200.0 * DAY);
    let past = History::of_edges(&whole.edges()[..known]).unwrap();
    let future = adaptive(&past.clone().observed_until(200.0 * DAY).unwrap(), None, Some(30.0));
    let checked = adaptive(&whole, Some(200.0), Some(30.0));
    for name in ["new_edges", "new_nodes", "share_two_hops_apart"] {
        let [future, checked] = [&future, &checked].map(|forecast| forecast.measures[name]);
        assert_eq!(format!("{:?}", future.model), format!("{:?}", checked.model));
        assert!(future.observed.is_none() && checked.observed.is_some());
    }
    let listed = |forecast: Forecast| -> Vec<_> {
        let nodes = forecast.who.unwrap().gains.nodes.into_iter();
        nodes.map(|node| (node.id, node.expected, node.chance)).collect()
    };
    let edges = |forecast: &Forecast| forecast.measures["new_edges"].model.unwrap().mean;
    let after_silence = adaptive(&past.observed_until(260.0 * DAY).unwrap(), None, Some(30.0));
    assert!(edges(&after_silence) < edges(&future) / 4.0);
    assert_eq!(listed(future), listed(checked));
}

#[test]
fn the_nodes_that_act_are_ranked_first_with_fair_chances() {
    let who = adaptive(&record(|_| 20.0, 1), Some(280.0), None).who.unwrap();
    let scores = who.acts.observed.unwrap();
    assert!(scores.model.auc > scores.degree.auc && scores.model.auc > scores.recent.auc);
    let nodes = &who.gains.nodes;
    let sum = |of: fn(&RankedNode) -> f64| nodes.iter().map(of).sum::<f64>();
    // The chances are themselves estimated from as many nodes, which doubles the variance.
    let se = (2.0 * sum(|node| node.chance * (1.0 - node.chance))).sqrt();
    assert_near(sum(|node| node.chance), se, sum(|node| (node.observed > Some(0)).into()));
}

#[test]
fn an_imitation_has_the_clustering_the_degrees_and_the_nodes_that_only_receive() {
    for history in [record(|_| 20.0, 1), grown(1000, 1.0, 1)] {
        let edges = grow_like(&history, &run(1)).unwrap().edges;
        assert_eq!(History::of_edges(&edges).unwrap().edges().len(), history.edges().len());
        let [real, own] = [history.edges(), &edges].map(|all| Structure::of(all, &run(1)).unwrap());
        let ratio = own.clustering.unwrap() / real.clustering.unwrap();
        assert!((0.5..2.0).contains(&ratio), "{ratio}");
        assert!(real.degree_distance(&own) < 0.1, "{}", real.degree_distance(&own));
        assert!(real.only_receive.abs_diff(own.only_receive) < real.nodes / 20);
    }
}

#[test]
fn tiny_and_coarse_records_have_finite_forecasts() {
    let mut stream = tieflow_stats::stream(1, 0, 0);
    for case in 0..120_u32 {
        let (nodes, steps) = (2 + case % 7, [1, 2, 5, 1000][case as usize % 4]);
        let edge = |_| {
            let source = stream.random_range(1..nodes);
            let time = DAY * f64::from(stream.random_range(0..steps));
            Event { time, source, target: stream.random_range(0..source) }
        };
        let edges: Vec<_> = (0..=case / 5).map(edge).collect();
        let history = History::of_edges(&edges).unwrap();
        assert!(grow_like(&history, &run(1)).unwrap().edges.len() <= edges.len());
        let history = history.observed_until(f64::from(steps) * DAY).unwrap();
        let forecast = adaptive(&history, None, Some([0.01, 3.0, 50.0][case as usize % 3]));
        let Spread { mean, low, high } = forecast.measures["new_edges"].model.unwrap();
        assert!(0.0 <= low && low <= mean && mean <= high, "case {case}: {low} {mean} {high}");
        assert!(!format!("{forecast:?}").contains("NaN"), "case {case}");
    }
}

#[test]
fn a_week_of_whole_dates_has_seven_days() {
    let edge = |k: u32| Event { time: f64::from(k / 10) * DAY, source: 0, target: k + 1 };
    let until =
        |days: u32| History::of_edges(&(0..10 * days).map(edge).collect::<Vec<_>>()).unwrap();
    let silent = until(60).observed_until(60.0 * DAY).unwrap();
    for (history, cut) in [(until(100), Some(60.0)), (until(60), None), (silent, None)] {
        let forecast = adaptive(&history, cut, Some(7.0));
        let edges = forecast.measures["new_edges"];
        assert!((edges.model.unwrap().mean - 70.0).abs() < 1.0, "{edges:?}");
        assert_eq!(edges.observed, cut.map(|_| 70.0));
        assert_eq!(forecast.who.unwrap().acts.nodes[0].recent, 70);
    }
}
