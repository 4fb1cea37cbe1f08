//! The random-coefficient model of several groups (Koskinen and Snijders 2023).

#[cfg(test)]
mod calibration;
mod checks;
mod error;
mod groups;
mod members;
mod population;
mod prior;
mod result;
mod segment;

pub use checks::PredictiveCheck;
pub(crate) use checks::{predictive_checks, with_features};
pub use error::MultilevelError;
pub(crate) use groups::Scattered;
pub use groups::{GroupsOutput, GroupsTask};
pub(crate) use members::Members;
pub(crate) use population::WARM_UP;
pub(crate) use prior::Resolved;
pub use prior::{Population, Prior};
pub(crate) use result::Draws;
pub use result::{
    Correlation, GroupEstimate, GroupEstimates, MAX_RHAT, MultilevelFit, PopulationParameter,
    Posterior, Slope,
};
pub use segment::{Segment, SegmentOutput};
