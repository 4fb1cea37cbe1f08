//! Why the goodness of fit was not tested.

use super::OwnError;
use crate::limits;
use crate::model::ModelError;

/// A statistic that cannot be compared, or an effect that cannot be ranked.
#[derive(Debug, thiserror::Error)]
pub enum GofError {
    /// A statistic is misspelt, or does not suit the model.
    #[error("`{text}`: {why}")]
    Statistic {
        /// As it was asked for.
        text: String,
        /// What is wrong.
        why: String,
    },
    /// An effect whose statistic was asked for does not suit the model.
    #[error("{0}")]
    Effect(ModelError),
    /// The text is not a list of levels.
    #[error(
        "`{0}` is not a list of at most {most} levels, such as `0:8`, `1:5 inf` or `0.5 1 2`",
        most = limits::GOF_VALUES
    )]
    Levels(String),
    /// Levels were given, and no statistic takes them.
    #[error("none of these statistics takes them")]
    UnusedLevels,
    /// No statistic was asked for.
    #[error("there is no statistic to compare")]
    Nothing,
    /// A statistic of your own failed, or gave what cannot be compared.
    #[error("the statistic `{name}`: {cause}")]
    Own {
        /// Its name.
        name: String,
        /// What is wrong.
        cause: OwnError,
    },
    /// With so few simulations, all would be about as far from their mean.
    #[error(
        "`{name}` has {values} values that vary, and so needs at least {} runs, or fewer levels",
        2 * values
    )]
    TooFewRuns {
        /// The statistic.
        name: String,
        /// How many.
        values: usize,
    },
    /// A candidate does not suit the model.
    #[error("{0}")]
    Candidate(ModelError),
    /// The model estimates a candidate.
    #[error("`{0}` is in the model already")]
    Estimated(String),
}
