//! Batches of simulations, and their moments.

mod activity;
mod batch;
mod draws;
mod ends;
mod error;
pub(crate) mod linalg;
mod runs;
mod simulation;
mod source;
mod summary;
mod waves;

pub use activity::Activity;
pub(crate) use batch::{BLOCK_SIZE, FOLDS, Kept, ROUND, Sample};
pub(crate) use draws::DrawPaths;
pub use draws::{DrawRange, Draws};
pub(crate) use ends::Streamed;
pub use error::RunError;
pub(crate) use error::check_count;
pub use runs::{End, Runs};
pub use simulation::{SimulatedStatistic, Simulation, SimulationSettings};
pub(crate) use simulation::{ends, simulate};
pub use source::RunRange;
pub(crate) use source::{Design, Layout, Simulate};
pub(crate) use summary::Summary;
pub(crate) use waves::simulate_groups;
