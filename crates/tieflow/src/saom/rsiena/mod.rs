//! What RSiena's objects mean: a model file from them, and a `sienaFit` from its fit.

mod declared;
mod departures;
mod fields;
mod lists;
mod model;
mod phase3;
mod rows;
mod rules;
mod run;
mod sims;
mod tables;

pub(super) use declared::declared_keys;
pub(crate) use model::SienaModel;
pub use run::SienaFit;
