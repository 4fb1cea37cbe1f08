//! Every error of the crate, under the module that it comes from.

use crate::data::DataError;
use crate::estimate::FitError;
use crate::inference::TestError;
use crate::jobs::PoolError;
use crate::model::ModelError;
use crate::multilevel::MultilevelError;
use crate::paths::PathError;
use crate::sample::RunError;
use crate::state::UnknownVariable;
use crate::terms::{ListedEffectError, ParseError};

/// Why a study cannot be built, simulated, fitted or tested.
///
/// No variant wraps the error of another: a fault of the data is [`Error::Data`], whichever step
/// found it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text of an effect or a hypothesis is at fault.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// The data are at fault.
    #[error(transparent)]
    Data(#[from] DataError),
    /// An effect does not suit the data, or a value its parameter.
    #[error(transparent)]
    Model(ModelError),
    /// The likelihood does not cover the model.
    #[error(transparent)]
    Path(#[from] PathError),
    /// Simulations could not be run, or were stopped.
    #[error(transparent)]
    Run(RunError),
    /// The model cannot be fitted by this method.
    #[error(transparent)]
    Fit(FitError),
    /// A hypothesis cannot be tested.
    #[error(transparent)]
    Test(TestError),
    /// The population of a multilevel model is at fault.
    #[error(transparent)]
    Multilevel(#[from] MultilevelError),
    /// Saved fits cannot be pooled.
    #[error(transparent)]
    Pool(#[from] PoolError),
    /// A study was to be planned from one wave, and this variable may change in one direction only.
    #[error(
        "`{0}` has no `density` or `linear`, and one wave does not show whether it only rises or only falls. Give later waves that do, or set `allow_only = false` if it moves both ways"
    )]
    UnknownDirection(String),
    /// A meta-analysis was asked of a single panel.
    #[error("a meta-analysis needs two or more `groups`")]
    OneGroup,
    /// A name is that of no dependent variable.
    #[error(transparent)]
    UnknownVariable(#[from] UnknownVariable),
    /// A fit has another digest of this variable.
    #[error(
        "this fit belongs to other data: `{0}` is not what it was fitted to. Fit the model again"
    )]
    OtherData(String),
    /// A fit has other rules for this variable, or differs in this parameter.
    #[error("this fit belongs to another model, which differs in `{0}`. Fit the model again")]
    OtherModel(String),
    /// A failed fit was to be tested.
    #[error("this fit did not converge, so nothing can be inferred from it")]
    NotConverged,
    /// A Wald test was asked of estimates alone.
    #[error("a Wald test needs the `covariance` of a converged fit")]
    NoCovariance,
    /// A parameter in [`TestSettings::add`](super::TestSettings::add) is not new.
    #[error("`{0}` is in the model already")]
    AlreadyInModel(String),
    /// The model cannot have one of them.
    #[error("{0}")]
    Added(ModelError),
}

impl Error {
    /// Whether the fault lies with the values or the fit that were given, and not with the study.
    pub fn is_about_values(&self) -> bool {
        matches!(
            self,
            Self::Model(ModelError::Value { .. } | ModelError::ValueCount { .. })
                | Self::Test(TestError::Hypothesis { .. } | TestError::UnknownParameter { .. })
                | Self::OtherData(_)
                | Self::OtherModel(_)
                | Self::NotConverged
                | Self::NoCovariance
        )
    }
}

impl From<ListedEffectError<ParseError>> for Error {
    fn from(error: ListedEffectError<ParseError>) -> Self {
        Self::Model(error.into())
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Data(error) => error.into(),
            own => Self::Model(own),
        }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Model(error) => error.into(),
            RunError::Path(error) => error.into(),
            own => Self::Run(own),
        }
    }
}

impl From<FitError> for Error {
    fn from(error: FitError) -> Self {
        match error {
            FitError::Model(error) => error.into(),
            FitError::Path(error) => error.into(),
            FitError::Run(error) => error.into(),
            own => Self::Fit(own),
        }
    }
}

impl From<TestError> for Error {
    fn from(error: TestError) -> Self {
        match error {
            TestError::Model(error) => error.into(),
            TestError::Run(error) => error.into(),
            TestError::Fit(error) => error.into(),
            own => Self::Test(own),
        }
    }
}
