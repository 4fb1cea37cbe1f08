//! The uses of random numbers, each with streams of its own.

use tieflow_stats::{Stream, stream};

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    HopSample,
    HopNull,
    ClosingSample,
    Arrivals,
    Pilot,
    Growth,
    Preferential,
    DistanceSources,
    Forecast,
}

impl Stage {
    pub fn stream(self, seed: u64, index: usize) -> Stream {
        stream(seed, self as u64, index as u64)
    }
}
