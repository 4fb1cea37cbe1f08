//! Why a model has no paths to draw.

use super::Observed;

/// A model whose paths cannot be sampled.
#[derive(Debug, thiserror::Error)]
pub enum PathError {
    /// The likelihood was asked of a kind of model that only the method of moments fits.
    #[error("{} does not cover {kind}; use the method of moments", observed.estimator())]
    NotCovered {
        /// What the paths were to agree with.
        observed: Observed,
        /// What the model has.
        kind: &'static str,
    },
    /// The data are impossible under the model.
    #[error("`{variable}` changes in period {period}, where its rate is fixed at 0")]
    ChangeAtRateZero {
        /// Its name.
        variable: String,
        /// The period, from 1.
        period: usize,
    },
    /// A fit in continuous time was asked of waves alone.
    #[error(
        "the method `continuous` needs the time of every change; name their file under `[changes]`"
    )]
    NoChanges,
}
