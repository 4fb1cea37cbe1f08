//! Why a multilevel model cannot be made.

use tieflow_graph::Suggestion;

/// A fault in one entry of a [`Population`](super::Population).
#[derive(Debug, thiserror::Error)]
#[error("`{name}` {cause}")]
pub struct MultilevelError {
    /// The parameter or covariate, as it was typed.
    pub name: String,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("is no parameter of the model{0}")]
    UnknownParameter(Suggestion),
    #[error("is in several variables; write `VARIABLE: ` before it")]
    SeveralVariables,
    #[error("is fixed, so it has no prior and does not differ between groups")]
    Fixed,
    #[error("is given twice")]
    Repeated,
    #[error("is no covariate of the model{0}. Give it a table with `by_group`")]
    UnknownCovariate(Suggestion),
    #[error("is no covariate of groups, as it does not have just one value in `{0}`")]
    NotOfGroups(String),
    #[error("is the same in all groups, or follows from the parameter's other covariates")]
    Collinear,
    #[error("has a prior whose `{0}` is not {1}")]
    Prior(&'static str, &'static str),
    #[error("has a prior for `between_sd`, but is not under `varying`")]
    NotVarying,
    #[error("has a prior for `slope_sd`, but no `covariates`")]
    NoCovariates,
}

impl Cause {
    pub fn of(self, name: &str) -> MultilevelError {
        MultilevelError { name: name.into(), cause: self }
    }
}
