//! Effects on a continuous behaviour, whose value `z` follows
//! `dz = t (a z + sum_k b_k u_k) dt + sqrt(t) g dW` in a period with the scale `t`.

use std::sync::Arc;

use super::shape::{OfActor, Shared};
use crate::state::{Attribute, State};

/// A number for an actor, from the start of a period and the behaviour at its end.
type OfEnds = Arc<dyn Fn(&State, &Attribute, usize) -> f64 + Send + Sync>;

pub(crate) enum DriftEffect {
    /// The parameter `a`.
    Feedback,
    /// The parameter `g`.
    Wiener,
    /// A parameter `b_k`.
    Term(DriftTerm),
}

#[derive(Clone)]
pub(crate) struct DriftTerm {
    /// An actor's `u_k`.
    pub value: OfActor<f64>,
    /// What the actor's value at the end of a period is multiplied by in the statistic.
    pub weight: OfEnds,
    /// Whether `u_k` depends on continuous values. Otherwise only a change of the actor's own ties
    /// or scores alters it.
    pub moves: bool,
}

impl DriftTerm {
    /// A term whose statistic takes its value from the start of the period.
    pub fn new(moves: bool, value: impl Fn(&State, usize) -> f64 + Copy + Shared) -> Self {
        let weight = Arc::new(move |start: &State, _: &Attribute, i| value(start, i));
        Self { value: Arc::new(value), weight, moves }
    }

    pub fn weighted(self, weight: impl Fn(&State, &Attribute, usize) -> f64 + Shared) -> Self {
        Self { weight: Arc::new(weight), ..self }
    }

    fn times(self, other: Self) -> Self {
        let Self { value, weight, moves } = self;
        Self {
            value: Arc::new(move |state, i| value(state, i) * (other.value)(state, i)),
            weight: Arc::new(move |start, end, i| {
                weight(start, end, i) * (other.weight)(start, end, i)
            }),
            moves: moves || other.moves,
        }
    }
}

impl DriftEffect {
    pub fn term(&self) -> Option<&DriftTerm> {
        if let Self::Term(term) = self { Some(term) } else { None }
    }

    /// The product of some effects, unless one of several is no term.
    pub fn interaction(mut factors: Vec<Self>) -> Option<Self> {
        let last = factors.pop()?;
        factors.iter().try_fold(last, |product, factor| {
            Some(Self::Term(factor.term()?.clone().times(product.term()?.clone())))
        })
    }
}
