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
    /// Those, and some of these alters' ties.
    AltersTies(usize, Ends),
    /// The actor's own ties, who else names its alters in this network, and their scores.
    Peers(usize, Ends),
}

/// Whether a changed tie matters to those who name its sender, and to those who name its receiver.
pub(crate) type Ends = [bool; 2];

impl Reads {
    pub fn others(self) -> bool {
        !matches!(self, Self::Nothing | Self::Own)
    }

    /// Visits whoever else may get a new value when the tie from `actor` to `alter` changes or,
    /// without an alter, the actor's score.
    pub fn visit_others(
        self,
        state: &State,
        (actor, alter): (usize, Option<usize>),
        mut visit: impl FnMut(usize),
    ) {
        let mut senders = |network: usize, node: usize| {
            // The tie may be one of another network, with more nodes.
            let ties = &state.networks[network];
            if node < ties.alter_count() {
                ties.incoming(node).iter().for_each(&mut visit);
            }
        };
        match (self, alter) {
            (Self::Alters(x) | Self::AltersTies(x, _), None) => senders(x, actor),
            (Self::AltersTies(x, ends) | Self::Peers(x, ends), Some(alter)) => {
                let ends = [actor, alter].into_iter().zip(ends).filter(|&(_, matters)| matters);
                ends.for_each(|(end, _)| senders(x, end));
            }
            (Self::Peers(x, _), None) => {
                state.networks[x].outgoing(actor).iter().for_each(|shared| senders(x, shared));
            }
            _ => {}
        }
    }
}

impl RateEffect {
    pub fn new(reads: Reads, value: impl Fn(&State, usize) -> f64 + Shared) -> Self {
        Self { value: Arc::new(value), reads }
    }
}
