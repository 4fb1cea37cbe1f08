//! Stochastic actor-oriented models: everything in [`tieflow_saom`], with its files and reports.

mod attributes;
mod categories;
mod changes;
mod event_waves;
pub(crate) mod export;
mod fit_tests;
mod init;
mod kept;
mod load;
mod model_file;
pub mod parcel;
mod provenance;
pub mod report;
mod schema;
mod stored;
mod values;

pub use export::write_study;
pub use fit_tests::Tests;
pub use init::{InitError, StartingModel, write_starting_model};
pub use kept::Kept;
pub use model_file::ModelFile;
pub use provenance::Provenance;
pub use tieflow_saom::*;
pub use values::ValueFile;
