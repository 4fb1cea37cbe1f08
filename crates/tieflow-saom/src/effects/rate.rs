//! An effect on a rate, as a definition builds it.

use std::sync::Arc;

use super::shape::{OfActor, Shared};
use crate::state::State;

/// An actor's rate is multiplied by the exponential of the parameter times `value`.
pub(crate) struct RateEffect {
    pub value: OfActor<f64>,
    pub reads: Reads,
}

/// What can alter an actor's value of a rate effect during a period.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reads {
    Nothing,
    /// The actor's own ties or scores.
    Own,
    /// Those, and the scores of the actors whom it names in this network.
    Alters(usize),
}

impl RateEffect {
    pub fn new(reads: Reads, value: impl Fn(&State, usize) -> f64 + Shared) -> Self {
        Self { value: Arc::new(value), reads }
    }
}
