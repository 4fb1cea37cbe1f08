//! The state of a Markov chain over one period's paths, as plain data.

use serde::{Deserialize, Serialize};
use tieflow_stats::{Stream, stream};

use crate::state::Ministep;

/// A path, and the place in its random numbers. A sweep depends on nothing else but the parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chain {
    pub period: usize,
    /// The changes that lead from the period's start as the data fill it in to the path's start.
    pub(super) start: Vec<Ministep>,
    /// Whether the values that are missing at the start stay as they are.
    pub(super) holds_start: bool,
    /// In order of time, from 0 to 1.
    pub(super) steps: Vec<(f64, Ministep)>,
    pub(super) key: u64,
    pub(super) sweeps: u64,
}

impl Chain {
    /// The random numbers of the next sweep.
    pub(super) fn next_stream(&mut self) -> Stream {
        self.sweeps += 1;
        stream(self.key, self.period as u64, self.sweeps)
    }
}
