//! Control variates for a path's scores, from the random numbers of the sweep that made it.

use crate::model::Dependent;

/// Their number for each dependent variable.
pub(in crate::paths) const CONTROLS: usize = 4;

/// Each of its [`values`](Self::values) is a sum of outcomes less their expectations, so its
/// expectation is zero wherever the chain is.
/// Together they explain most of the noise in the number of a variable's ministeps.
#[derive(Clone, Default)]
pub(in crate::paths) struct Controls {
    /// The opportunities that were drawn, less the steps of the path.
    pub spare: f64,
    /// Of the decisions to change nothing.
    pub idle: f64,
    /// Of the undoings that were proposed in time.
    pub undone: f64,
    /// Of the additions that were accepted, less those of the removals.
    pub accepted: f64,
}

impl Controls {
    /// `scores` are by slot. That of a basic rate's logarithm is the steps less their expected
    /// number, and twice that if two actors' rates multiply.
    pub fn values(&self, variable: &Dependent, scores: &[f64]) -> [f64; CONTROLS] {
        let steps = scores[variable.slots.start] / (1.0 + f64::from(variable.is_pairwise()));
        [self.spare + steps, self.idle, self.undone, self.accepted]
    }
}
