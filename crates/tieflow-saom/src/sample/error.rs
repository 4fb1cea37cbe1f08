//! Why a batch of runs was not made.

use crate::model::ModelError;
use crate::paths::PathError;

/// Simulations that cannot be run, or were stopped.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The model or its values are at fault.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// Timed changes were asked of a model that cannot have them.
    #[error(transparent)]
    Path(#[from] PathError),
    /// A standard deviation needs two runs.
    #[error("at least 2 runs are needed")]
    TooFewRuns,
    /// Too few or too many repetitions were asked for.
    #[error("{found} {what} were asked for, and {} to {} are possible", range[0], range[1])]
    Count {
        /// Of what.
        what: &'static str,
        /// How many.
        found: usize,
        /// The fewest and the most.
        range: [usize; 2],
    },
    /// [`Workers`](crate::jobs::Workers) could not do a job.
    #[error(transparent)]
    Workers(Box<dyn std::error::Error + Send + Sync>),
    /// They gave no output for a job, or that of another.
    #[error("the workers did not return what was asked of them")]
    OtherOutput,
    /// The [`Monitor`](crate::Monitor) stopped a simulation.
    #[error("interrupted")]
    Cancelled,
}

pub(crate) fn check_count(
    what: &'static str,
    found: usize,
    range: [usize; 2],
) -> Result<(), RunError> {
    match (range[0]..=range[1]).contains(&found) {
        true => Ok(()),
        false => Err(RunError::Count { what, found, range }),
    }
}
