//! RSiena's objects as plain values. What they mean for a model is not decided here.

mod algorithm;
mod call;
mod data;
mod edits;
mod effects;
mod fields;
mod group;
mod saved;

pub use algorithm::{SienaEstimator, SienaRules};
pub use call::{SienaCall, SienaEstimate};
pub use data::{SienaData, SienaVariable};
pub use effects::SienaEffect;
pub(crate) use saved::Found;
pub(super) use saved::find;

/// A data object of RSiena's, with its effects and its algorithm.
#[derive(Clone, Debug)]
pub struct SienaStudy {
    /// The data.
    pub data: SienaData,
    /// Every row of the effects object.
    pub effects: Vec<SienaEffect>,
    /// What the algorithm says of the model.
    pub rules: SienaRules,
    /// What it says of the estimator.
    pub estimator: SienaEstimator,
}
