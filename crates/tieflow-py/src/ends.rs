//! Simulated networks and scores, as the fields of `tieflow.saom._networks.Ends`.

use pyo3::prelude::*;
use tieflow::saom::{Kind, SimulatedVariable};

#[derive(IntoPyObject)]
pub struct Ends {
    variable: String,
    group: String,
    period: usize,
    runs: (usize, usize),
    actors: Vec<String>,
    absent: Vec<usize>,
    nodes: Option<Vec<String>>,
    directed: bool,
    ties: Option<Vec<u8>>,
    scores: Vec<u8>,
}

impl From<SimulatedVariable> for Ends {
    fn from(own: SimulatedVariable) -> Self {
        let is_network = !matches!(own.kind, Kind::Behavior | Kind::Continuous);
        let ties = own.ties.as_flattened().iter().flat_map(|number| number.to_ne_bytes());
        Self {
            variable: own.variable,
            group: own.group,
            period: own.period,
            runs: (own.runs.start, own.runs.end),
            actors: own.actors.ids().into(),
            absent: own.absent,
            nodes: own.nodes.map(|nodes| nodes.ids().into()),
            directed: own.kind == Kind::Directed,
            ties: is_network.then(|| ties.collect()),
            scores: own.scores.into_iter().flat_map(f64::to_ne_bytes).collect(),
        }
    }
}
