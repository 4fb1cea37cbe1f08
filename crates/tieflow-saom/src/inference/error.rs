//! Why a test was not made.

use tieflow_graph::Suggestion;

use super::{GofError, QuestionError};
use crate::estimate::FitError;
use crate::model::ModelError;
use crate::sample::RunError;

/// A hypothesis that cannot be tested.
#[derive(Debug, thiserror::Error)]
pub enum TestError {
    /// The model or its values are at fault.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The simulations could not be run.
    #[error(transparent)]
    Run(#[from] RunError),
    /// The model cannot be simulated as the fit was.
    #[error(transparent)]
    Fit(#[from] FitError),
    /// A decomposition, choices or a scenario were asked for wrongly.
    #[error(transparent)]
    Question(#[from] QuestionError),
    /// The goodness of fit cannot be tested as was asked.
    #[error(transparent)]
    Gof(#[from] GofError),
    /// A hypothesis cannot be tested.
    #[error("`{text}` {why}")]
    Hypothesis {
        /// The part at fault.
        text: String,
        /// Why not.
        why: &'static str,
    },
    /// A hypothesis names no parameter of the model.
    #[error("the model has no parameter `{name}`{nearest}")]
    UnknownParameter {
        /// The name.
        name: String,
        /// What it may have meant.
        nearest: Suggestion,
    },
    /// The estimated parameters are not identified at the given values.
    #[error(
        "at these values the statistics do not identify the parameters, so nothing can be tested"
    )]
    Singular,
}
