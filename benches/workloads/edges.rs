//! The edges of a growing network.

use anyhow::{Result, ensure};
use tieflow::graph::Event;
use tieflow::growth::{self, Parameters, Schedule};
use tieflow_stats::{DEFAULT_SEED, Run};

/// Under these a node makes about six edges.
pub const PARAMETERS: Parameters = Parameters { lambda: 0.01, alpha: 0.8, beta: 0.002 };

/// Nodes that arrive evenly in 300 days.
pub fn schedule(nodes: usize) -> Result<Schedule> {
    Ok(Schedule::random(nodes, 300.0, 1.0, DEFAULT_SEED)?)
}

/// The first `count` edges of a network with a fifth as many nodes.
pub fn grow(count: usize) -> Result<Vec<Event>> {
    let mut edges = growth::grow(PARAMETERS, &schedule(count / 5)?, &Run::new())?;
    ensure!(edges.len() >= count, "only {} edges of {count} were grown", edges.len());
    edges.truncate(count);
    Ok(edges)
}
