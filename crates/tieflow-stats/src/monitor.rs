//! Watching and stopping a long computation.

/// How far a batch of runs has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<A> {
    /// What the batch is for, in the model's own terms.
    pub activity: A,
    /// The runs done.
    pub done: usize,
    /// The runs in the batch.
    pub runs: usize,
}

impl<A> Progress<A> {
    /// The start of a batch.
    pub fn new(activity: A, runs: usize) -> Self {
        Self { activity, done: 0, runs }
    }
}

/// Receives progress, and may cancel. `()` does neither.
pub trait Monitor<A>: Sync {
    /// Called now and then.
    fn report(&self, _progress: &Progress<A>) {}

    /// Asked often, and from any thread. Once true, it must stay true until the computation returns.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl<A> Monitor<A> for () {}

/// The [`Monitor`] stopped a computation before it had a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the computation was cancelled")]
pub struct Cancelled;
