//! The complete model as a generator, and plain preferential attachment to set beside it.

mod network;
mod parameters;
mod process;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Event;
use tieflow_stats::Run;

use crate::error::Error;
use crate::stage::Stage;
pub(crate) use network::Network;
pub(crate) use parameters::WaitingTimes;
pub use parameters::{Parameters, Schedule};
pub(crate) use process::Process;

/// How an observed network is imitated or continued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// By the rules and mixtures that do best on held-out parts of the record.
    Adaptive,
    /// By the paper's complete model.
    Paper,
}

/// The edge from the second node to the first, which starts every network.
fn first_edge(schedule: &Schedule) -> Result<(Network, &[f64]), Error> {
    let Some((&[_, time], later)) = schedule.births.split_first_chunk() else {
        let value = schedule.births.len() as f64;
        return Err(Error::Parameter {
            name: "the number of nodes",
            value,
            range: "2 or more".into(),
        });
    };
    Ok((Network::of(&[Event { time, source: 1, target: 0 }]), later))
}

/// Grows a network by the complete model. The edges are in order, with times in seconds and nodes
/// numbered by birth.
pub fn grow(parameters: Parameters, schedule: &Schedule, run: &Run) -> Result<Vec<Event>, Error> {
    let (waits, (network, later)) = (WaitingTimes::new(parameters)?, first_edge(schedule)?);
    process::check_size(
        &waits,
        &schedule.births,
        schedule.end,
        Stage::Pilot.stream(run.seed, 0),
        run,
    )?;
    let mut process =
        Process::new(network, &waits, schedule.end, Stage::Growth.stream(run.seed, 0));
    process.start_life(1, schedule.births[1]);
    process.run(later, run)?;
    Ok(process.network.edges)
}

/// Grows a network as Barabási and Albert do: each newcomer links to several nodes by degree, and
/// never acts again. They share out `edges` evenly, as far as the first few can.
pub fn grow_preferentially(
    edges: usize,
    schedule: &Schedule,
    run: &Run,
) -> Result<Vec<Event>, Error> {
    if edges > crate::limits::SIMULATED_EDGES {
        return Err(Error::TooManyEdges);
    }
    let ((mut network, later), mut stream) =
        (first_edge(schedule)?, Stage::Preferential.stream(run.seed, 0));
    for (k, &time) in run.until_cancelled(later).enumerate() {
        let (source, share) =
            (network.nodes(), edges.saturating_sub(network.edges.len()).div_ceil(later.len() - k));
        network.add_by_degree(
            std::iter::repeat_n((time, source), share.clamp(1, source as usize)),
            &mut stream,
        );
    }
    run.check()?;
    Ok(network.edges)
}
