//! Fitness is recovered from networks that grew by it.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand_distr::Gamma;
use tieflow_graph::Event;
use tieflow_growth::{History, attachment, fitness};
use tieflow_stats::Correlation;

use crate::{assert_near, run};

/// Each newcomer makes five edges by `fitness * degree^tau`. Also gives the nodes' fitness.
fn grown(tau: f64, variance: f64, seed: u64) -> (History, Vec<f64>) {
    let mut stream = tieflow_stats::stream(seed, 0, 0);
    let law = Gamma::new(variance.recip(), variance).unwrap();
    let truth: Vec<f64> = (0..1000).map(|_| stream.sample(law)).collect();
    // A chain comes first, so that few nodes are drawn twice by one newcomer.
    let edge = |source: u32, target| Event { time: source.into(), source, target };
    let mut edges: Vec<_> = (1..200).map(|node| edge(node - 1, node)).collect();
    edges.iter_mut().for_each(|edge| edge.time = 0.0);
    let mut degrees = vec![2.0_f64; 200];
    (degrees[0], degrees[199]) = (1.0, 1.0);
    for source in 200..1000 {
        let weights = degrees.iter().zip(&truth).map(|(degree, own)| own * degree.powf(tau));
        let choice = WeightedIndex::new(weights).unwrap();
        let mut targets: Vec<_> = (0..5).map(|_| stream.sample(&choice)).collect();
        targets.sort_unstable();
        targets.dedup();
        degrees.push(targets.len() as f64);
        for target in targets {
            degrees[target] += 1.0;
            edges.push(edge(source, target as u32));
        }
    }
    (History::of_edges(&edges).unwrap(), truth)
}

#[test]
fn the_exponent_the_variance_and_the_fittest_nodes_are_recovered() {
    for (tau, variance, seed) in [(0.5, 0.5, 1), (0.2, 1.0, 2), (0.7, 0.2, 3)] {
        let (history, truth) = grown(tau, variance, seed);
        let mut found = fitness(&history, &run(1)).unwrap().unwrap();
        for (parameter, truth) in found.fit.parameters.iter().zip([tau, variance]) {
            assert_near(parameter.estimate.unwrap(), parameter.se.unwrap(), truth);
        }
        let plain = &attachment(&history, &run(1)).unwrap().unwrap().models["D"].fit;
        assert!(found.fit.aic < plain.aic && found.fit.held_out_loglik > plain.held_out_loglik);
        found.list(&history, usize::MAX);
        let mut pairs = Correlation::default();
        for node in &found.nodes {
            pairs.add(node.fitness, truth[node.id.parse::<usize>().unwrap()]);
        }
        assert!(pairs.among(1000).unwrap() > 0.5);
    }
}

#[test]
fn equal_nodes_have_the_likelihood_of_degree_alone() {
    let (history, _) = grown(0.8, 1e-9, 1);
    let found = fitness(&history, &run(1)).unwrap().unwrap().fit;
    let plain = attachment(&history, &run(1)).unwrap().unwrap().models["D"].fit.loglik;
    // Half of the 99.99% point of chi-squared, with one degree of freedom.
    assert!((-0.5..7.6).contains(&(found.loglik - plain)), "{} and {plain}", found.loglik);
}
