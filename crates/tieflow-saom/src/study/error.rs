//! Every error of the crate, under the module that it comes from.

use crate::data::DataError;
use crate::estimate::FitError;
use crate::inference::TestError;
use crate::model::ModelError;
use crate::paths::PathError;
use crate::sample::RunError;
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
    /// A meta-analysis was asked of a single panel.
    #[error("a meta-analysis needs two or more `groups`")]
    OneGroup,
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
