//! Stochastic actor-oriented models: everything in [`tieflow_saom`], with its files and reports.

mod attributes;
mod cache;
mod categories;
mod changes;
mod event_waves;
pub(crate) mod export;
pub(crate) mod fit_file;
mod init;
mod load;
pub mod message;
mod model_file;
pub(crate) mod networks;
pub mod report;
mod rsiena;
mod schema;
mod stored;
mod vectors;

pub use cache::{Cache, CachedJobs};
pub use export::write_study;
pub use fit_file::{parse_fit, read_fit};
pub use init::{StartingModel, write_starting_model};
pub use model_file::ModelFile;
pub use networks::SimulatedVariable;
pub use rsiena::SienaFit;
pub(crate) use rsiena::SienaModel;
pub use tieflow_saom::*;
