//! The microscopic evolution of growing networks: everything in [`tieflow_growth`], with its
//! edge files and reports.

pub mod report;

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
pub use tieflow_growth::*;

/// One run of the generator.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Simulation {
    /// The model.
    pub model: Model,
    /// For the paper's model, what it was given.
    #[serde(flatten)]
    pub parameters: Option<Parameters>,
    /// The fit that they came from, if they did.
    pub joint: Option<Joint>,
    /// The exponent that they imply.
    pub gamma: Option<f64>,
    /// For the adaptive model, how it chooses the ends of edges.
    pub mixture: Option<Mixture>,
    /// Its departure from that mixture, if the mixture missed the observed clustering.
    pub adjustment: Option<Adjustment>,
    /// The seed.
    pub seed: u64,
    /// The nodes.
    pub nodes: usize,
    /// The edges.
    pub edges: usize,
    /// What was left out or assumed in reading the data.
    pub notes: Vec<String>,
    /// Its network beside others, if that was asked for.
    pub comparison: Option<Resemblance>,
}

/// Writes a generator's edges as CSV with the header `source,target,time`, and nodes from 1.
pub fn write_edges(path: &Path, edges: &[Event], run: &Run) -> Result<(), tieflow_io::Error> {
    let rows = edges.iter().map(|edge| {
        [(edge.source + 1).to_string(), (edge.target + 1).to_string(), edge.time.to_string()]
    });
    tieflow_io::write_csv_unless(
        path,
        std::iter::once(["source", "target", "time"].map(String::from)).chain(rows),
        || run.is_cancelled(),
    )
}
