//! What the statistic of another crate's effect is given.

use tieflow_graph::{Digraph, PairValues};

use crate::state::State;

pub(super) type OfTie = fn(&Digraph, usize, usize, &Brackets) -> f64;
pub(super) type OfActor = fn(&Digraph, usize, &Brackets) -> f64;
pub(super) type OfScores = fn(&[f64], usize, &Brackets) -> f64;

/// Such a statistic of a network.
#[derive(Clone, Copy, Debug)]
pub(crate) enum OfNetwork {
    Tie(OfTie),
    Actor(OfActor),
}

/// Such a statistic of a behaviour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OfBehavior(pub(super) OfScores);

/// The variables and the `p` in an effect's brackets, as they are at one moment.
///
/// Variables are counted from 0 among those of their kind, in the order of [`Definition::takes`](super::Definition::takes).
/// In a target statistic, a missing tie is absent and any other missing value is zero.
///
/// # Panics
/// As with a slice, asking for a variable that the effect does not take panics.
pub struct Brackets<'a> {
    pub(super) places: &'a Places,
    pub(super) state: &'a State,
    /// The dependent network's place, and its ties as the statistic is to see them.
    pub(super) own: Option<(usize, &'a Digraph)>,
}

impl Brackets<'_> {
    /// The ties of a network.
    pub fn network(&self, k: usize) -> &Digraph {
        match (self.places.networks[k], self.own) {
            (place, Some((own, ties))) if place == own => ties,
            (place, _) => &self.state.networks[place],
        }
    }

    /// The values of a covariate or behaviour, centred as the model says.
    pub fn attribute(&self, k: usize) -> &[f64] {
        &self.state.attributes[self.places.attributes[k]].values
    }

    /// The values of a dyadic covariate, centred as the model says.
    pub fn dyadic(&self, k: usize) -> &PairValues {
        &self.state.dyadic[self.places.dyadic[k]]
    }

    /// The internal parameter; zero if the effect has none.
    pub fn p(&self) -> f64 {
        self.places.p
    }
}

/// Where a state has the variables of one effect.
pub(super) struct Places {
    pub networks: Vec<usize>,
    pub attributes: Vec<usize>,
    pub dyadic: Vec<usize>,
    pub p: f64,
}
