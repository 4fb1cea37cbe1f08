//! Stochastic actor-oriented models of networks and behaviour.

mod answers;
mod fit;
mod gof;
mod inference;
mod multilevel;
mod overview;
mod reading;
mod refit;
mod saved;
mod siena;
mod simulate;
mod table;

pub use answers::{choices, decompose, what_if};
pub use fit::{FitSettings, fit};
pub use gof::{GofSettings, OwnStatistics, gof};
pub use inference::{TestSettings, test};
pub use multilevel::{MultilevelSettings, multilevel};
pub use overview::{Catalogue, EffectsSettings, describe, effects, init};
pub use refit::{MetaSettings, PowerSettings, meta, power};
pub use saved::pool;
pub use siena::siena;
pub use simulate::{Networks, SimulateSettings, Simulated, simulate};
pub use table::{FitTable, TableSettings, table};
