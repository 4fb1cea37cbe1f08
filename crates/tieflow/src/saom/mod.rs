//! Stochastic actor-oriented models: everything in [`tieflow_saom`], with its files and reports.

mod attributes;
mod categories;
mod event_waves;
pub(crate) mod export;
mod load;
mod model_file;
pub mod report;
mod schema;
mod stored;
mod values;

pub use model_file::ModelFile;
pub use tieflow_saom::*;
pub use values::ValueFile;
