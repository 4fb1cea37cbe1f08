//! The stages of a computation: their random streams, and telling a monitor of them.

use tieflow_stats::{Cancelled, Monitor, Progress, Run, Stream, stream};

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
    Mixture,
    Bootstrap,
}

impl Stage {
    pub fn stream(self, seed: u64, index: usize) -> Stream {
        stream(seed, self as u64, index as u64)
    }
}

/// Reports progress, and stops if the monitor has cancelled.
pub(crate) fn announce(run: &Run, progress: Progress<&str>) -> Result<(), Cancelled> {
    run.report(&progress);
    run.check()
}
