//! Histories for the unit tests.

use crate::generate::Network;
use crate::{History, Parameters, Schedule, grow};

pub fn grown(nodes: usize, seed: u64) -> History {
    let parameters = Parameters { lambda: 0.01, alpha: 0.8, beta: 0.002 };
    let edges = grow(
        parameters,
        &Schedule::random(nodes, 300.0, 1.0, seed).unwrap(),
        &tieflow_stats::Run::new().seed(seed),
    )
    .unwrap();
    History::of_edges(&edges).unwrap()
}

/// The same sources and times, with every target drawn by degree.
pub fn rewired(history: &History) -> History {
    let mut network = Network::of(&history.edges[..1]);
    network.add_by_degree(
        history.edges[1..].iter().map(|edge| (edge.time, edge.source)),
        &mut tieflow_stats::stream(1, 0, 0),
    );
    History::of_edges(&network.edges).unwrap()
}
