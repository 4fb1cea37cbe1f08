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
    /// The process cannot make some change that the data have.
    #[error(
        "actor number {actor} cannot change `{variable}` in period {period} as the data have it: {}",
        match observed {
            Observed::Waves => "no order of the changes keeps to `max_degree`, the relations \
                between networks and the direction of a one-way period; relax one of those",
            Observed::Changes => "a change involves someone who is absent then, or breaks a \
                relation between networks; correct the log, `[composition]` or that relation",
        }
    )]
    NoPath {
        /// What the paths were to agree with.
        observed: Observed,
        /// The variable's name.
        variable: String,
        /// The period, from 1.
        period: usize,
        /// The actor's place in its group, from 1.
        actor: usize,
    },
    /// A fit in continuous time was asked of waves alone.
    #[error(
        "the method `continuous` needs the time of every change; name their file under `[changes]`"
    )]
    NoChanges,
}
