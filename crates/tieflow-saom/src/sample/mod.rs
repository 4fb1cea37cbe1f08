//! Batches of simulations, and their moments.

mod activity;
mod batch;
mod error;
pub(crate) mod linalg;
mod runs;
mod simulation;
mod summary;
mod waves;

pub use activity::Activity;
pub(crate) use batch::{BLOCK_SIZE, ROUND, Sample};
pub use error::RunError;
pub(crate) use error::check_count;
pub use runs::Runs;
pub(crate) use runs::{Design, Layout, Simulate};
pub use simulation::{SimulatedStatistic, Simulation, SimulationSettings};
pub(crate) use simulation::{ends, simulate};
pub(crate) use summary::Summary;
pub(crate) use waves::simulate_groups;
