//! What the reproduction of one paper takes and gives.

use serde::Serialize;
use tieflow::report::Document;

use crate::data::{DataFile, DataSource};
use crate::findings::Findings;

#[derive(clap::Args)]
pub struct Inputs {
    #[command(flatten)]
    pub data: DataSource,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = tieflow_stats::DEFAULT_SEED)]
    pub seed: u64,
}

/// One paper, reproduced.
#[derive(Serialize)]
pub struct Reproduction {
    #[serde(skip)]
    pub report: Document,
    /// What a reader must know first, such as that the data are synthetic.
    pub warnings: Vec<String>,
    pub summary: String,
    pub findings: Findings,
    /// The real data that were read.
    pub data: Vec<DataFile>,
    pub converged: bool,
    pub results: serde_json::Value,
}
