//! Tests of the whole simulator against the plain definitions, and what they share.

mod exact;
mod plain;
mod registry;

use ndarray::Array2;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;
use tieflow_graph::{Actors, Behavior, Covariate, Digraph, DyadicCovariate, Network, Panel, Wave};
use tieflow_stats::stream;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Three unrelated waves of the network `x` and the behaviours `z` and `y`, with the constant
/// covariate `v`, the changing covariate `u` and the dyadic covariate `w`.
fn random_panel(actors: usize, density: f64, seed: u64) -> Panel {
    let mut stream = stream(seed, 0, 0);
    let mut panel = Panel::new(Actors::numbered(actors));
    let pairs = || (0..actors).flat_map(|i| (0..actors).map(move |j| (i, j)));
    let wave = |m: usize| {
        let mut ties = Digraph::from_ties(actors, pairs().filter(|_| stream.random_bool(density)));
        // Whatever was drawn, each period changes in both directions.
        ties.set(0, 1, m == 1);
        ties.set(1, 0, m != 1);
        Wave::from(ties)
    };
    panel.networks.push(Network { name: "x".into(), waves: (0..3).map(wave).collect() });
    for name in ["z", "y"] {
        let mut score = |m: usize, actor: usize| match actor {
            0 | 1 => 1 + 3 * ((m + actor) % 2) as i32,
            _ => stream.random_range(1..=4),
        };
        let waves =
            (0..3).map(|m| (0..actors).map(|actor| Some(score(m, actor))).collect()).collect();
        panel.behaviors.push(Behavior { name: name.into(), waves });
    }
    let groups = (0..actors).map(|actor| Some((actor % 3) as f64)).collect();
    panel.covariates.push(Covariate { name: "v".into(), periods: vec![groups] });
    let periods = (0..2).map(|_| (0..actors).map(|_| Some(stream.random())).collect()).collect();
    panel.covariates.push(Covariate { name: "u".into(), periods });
    let periods =
        (0..2).map(|_| Array2::from_shape_fn((actors, actors), |_| stream.random())).collect();
    panel.dyadic.push(DyadicCovariate { name: "w".into(), periods });
    panel
}
