//! Why a fit was not begun.

use crate::model::ModelError;
use crate::paths::PathError;
use crate::sample::RunError;

/// A model that cannot be fitted. Failure to converge is not an error, but a
/// [`Fit`](crate::Fit) that says so.
#[derive(Debug, thiserror::Error)]
pub enum FitError {
    /// The model or its starting values are at fault.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The likelihood does not cover the model.
    #[error(transparent)]
    Path(#[from] PathError),
    /// The simulations could not be run.
    #[error(transparent)]
    Run(#[from] RunError),
    /// Conditional estimation was asked of a model in which time has a scale of its own.
    #[error(
        "a model with a continuous behaviour, settings, joiners, leavers or a fixed rate cannot be estimated conditionally; use the method `unconditional`"
    )]
    NotConditional,
    /// A fit was asked of a model with no free parameter.
    #[error("every parameter is fixed, so there is nothing to estimate")]
    AllFixed,
    /// A given target is not a number of ordinary size.
    #[error("the target of `{0}` must be a number within ±{max:e}", max = crate::limits::MAGNITUDE)]
    Target(String),
    /// Targets were given to maximum likelihood.
    #[error("maximum likelihood has no targets to replace; use the method of moments")]
    NoTargets,
    /// Imputation was asked of a model with this.
    #[error("multiple imputation does not cover {0}; fit without `imputations`")]
    NotImputable(&'static str),
    /// A completed panel was refused, for this reason.
    #[error("with its missing values imputed, the panel cannot be fitted: {0}")]
    Imputation(String),
    /// Conditional periods at given values do not end.
    #[error(
        "at these values `{variable}` does not change as much as it did in period {period}, so that period cannot be simulated conditionally; use the method `unconditional`"
    )]
    Overdue {
        /// The variable that is conditioned on.
        variable: String,
        /// The period, counted from 1.
        period: usize,
    },
}
