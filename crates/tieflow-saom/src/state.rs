//! The networks and actor variables at one moment: all that an effect may look at.

use std::sync::Arc;

use ndarray::Array2;
use tieflow_graph::{Digraph, Neighbors};

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub networks: Vec<Digraph>,
    /// For each network, the tie variables that statistics leave out. Empty while simulating.
    pub unknown_ties: Vec<Arc<Digraph>>,
    /// The behaviours, then the actor covariates.
    pub attributes: Vec<Attribute>,
    /// The dyadic covariates, centred.
    pub dyadic: Vec<Arc<Array2<f64>>>,
}

/// A behaviour or actor covariate.
#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    /// Centred values; zero where not known.
    pub values: Vec<f64>,
    /// False for the actors that statistics leave out. All true while simulating.
    pub known: Vec<bool>,
}

impl Attribute {
    pub fn complete(values: Vec<f64>) -> Self {
        Self { known: vec![true; values.len()], values }
    }

    /// Leaves out the actors for whom `known` is false.
    pub fn restrict(&mut self, known: impl IntoIterator<Item = bool>) {
        for ((value, flag), known) in self.values.iter_mut().zip(&mut self.known).zip(known) {
            if !known {
                (*value, *flag) = (0.0, false);
            }
        }
    }
}

/// Where an attribute is in the state, and the constants that centre and compare its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    pub index: usize,
    pub lowest: f64,
    pub range: f64,
    pub mean: f64,
    pub mean_similarity: f64,
}

impl Scale {
    /// `1 - |a - b| / range`, centred.
    #[inline]
    pub fn similarity(&self, a: f64, b: f64) -> f64 {
        (1.0 - self.mean_similarity) - (a - b).abs() * self.range.recip()
    }

    /// The number of scores that a behaviour can take.
    pub fn levels(&self) -> usize {
        self.range as usize + 1
    }

    /// How many steps a behaviour's centred value is above its lowest score.
    #[inline]
    pub fn level(&self, value: f64) -> usize {
        (value + (self.mean - self.lowest + 0.5)) as u32 as usize
    }

    /// The centred value of a behaviour's level.
    #[inline]
    pub fn value(&self, level: usize) -> f64 {
        self.lowest + level as f64 - self.mean
    }
}

/// One actor's view of one network.
#[derive(Clone, Copy)]
pub(crate) struct Ego<'a> {
    pub actor: usize,
    pub ties: &'a Digraph,
    pub state: &'a State,
    network: usize,
}

impl State {
    /// Becomes another state of the same model, keeping its own buffers.
    pub fn copy_from(&mut self, other: &Self) {
        self.networks.clone_from(&other.networks);
        self.dyadic.clone_from(&other.dyadic);
        for (own, other) in self.attributes.iter_mut().zip(&other.attributes) {
            own.values.clone_from(&other.values);
            own.known.clone_from(&other.known);
        }
    }

    #[inline]
    pub fn ego(&self, network: usize, actor: usize) -> Ego<'_> {
        Ego { actor, ties: &self.networks[network], state: self, network }
    }
}

impl<'a> Ego<'a> {
    #[inline]
    pub fn outgoing(&self) -> &'a Neighbors {
        self.ties.outgoing(self.actor)
    }

    #[inline]
    pub fn incoming(&self) -> &'a Neighbors {
        self.ties.incoming(self.actor)
    }

    /// Whether `ego -> alter`.
    #[inline]
    pub fn names(&self, alter: usize) -> bool {
        self.outgoing().contains(alter)
    }

    /// Whether `alter -> ego`.
    #[inline]
    pub fn is_named_by(&self, alter: usize) -> bool {
        self.incoming().contains(alter)
    }

    /// The number of `h` with `ego -> h -> alter`.
    #[inline]
    pub fn two_paths_to(&self, alter: usize) -> usize {
        self.outgoing().count_common(self.ties.incoming(alter))
    }

    /// Whether the tie variable from ego to `alter` was observed.
    #[inline]
    pub fn is_known(&self, alter: usize) -> bool {
        !self.state.unknown_ties[self.network].has_tie(self.actor, alter)
    }
}
