//! Stochastic actor-oriented models: everything in [`tieflow_saom`], with its files and reports.

mod attributes;
mod cache;
mod categories;
mod changes;
mod event_waves;
pub(crate) mod export;
mod fit_tests;
mod init;
mod load;
pub mod message;
mod model_file;
mod provenance;
pub mod report;
mod schema;
mod stored;
mod values;

pub use cache::Cache;
pub use export::write_study;
pub use fit_tests::Tests;
pub use init::{InitError, StartingModel, write_starting_model};
pub use model_file::ModelFile;
pub use provenance::Provenance;
pub use tieflow_saom::*;
pub use values::ValueFile;
