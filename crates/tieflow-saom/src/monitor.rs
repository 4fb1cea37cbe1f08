//! Watching and stopping a long computation.

/// Why simulations are being run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// For their own sake.
    Simulating,
    /// To find the next step of a fit.
    Searching {
        /// The number of steps so far.
        steps: usize,
        /// The overall convergence ratio before the last step.
        ratio: Option<f64>,
    },
    /// To judge convergence and find standard errors.
    Checking,
}

/// How far a batch of simulations has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What the batch is for.
    pub activity: Activity,
    /// The simulations done.
    pub done: usize,
    /// The simulations in the batch.
    pub runs: usize,
}

impl Progress {
    pub(crate) fn new(activity: Activity, runs: usize) -> Self {
        Self { activity, done: 0, runs }
    }
}

/// Receives progress, and may cancel. `()` does neither.
pub trait Monitor: Sync {
    /// Called every few hundred simulations.
    fn report(&self, _progress: &Progress) {}

    /// Asked before each simulated period, from any thread.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Monitor for () {}
