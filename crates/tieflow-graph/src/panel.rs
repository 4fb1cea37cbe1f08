//! Panel data exactly as observed: nothing is centred or filled in here.

use ndarray::Array2;

use crate::{Actors, Digraph};

/// What is known of one tie variable in one wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieValue {
    /// Observed, and free to change.
    Observed(bool),
    /// Fixed by the design of the study: a structural one or zero.
    Structural(bool),
    /// Not observed.
    Missing,
}

/// One observation of a network.
#[derive(Clone, Debug, PartialEq)]
pub struct Wave {
    ties: Digraph,
    missing: Digraph,
    structural: Digraph,
}

impl Wave {
    /// A wave in which every tie is observed to be absent.
    pub fn new(actors: usize) -> Self {
        Digraph::new(actors).into()
    }

    /// The ties known to be present, structural ones included.
    pub fn ties(&self) -> &Digraph {
        &self.ties
    }

    /// The tie variables that were not observed.
    pub fn missing(&self) -> &Digraph {
        &self.missing
    }

    /// The structural zeros and ones.
    pub fn structural(&self) -> &Digraph {
        &self.structural
    }

    /// The value of one tie variable.
    pub fn get(&self, source: usize, target: usize) -> TieValue {
        let present = self.ties.has_tie(source, target);
        if self.missing.has_tie(source, target) {
            TieValue::Missing
        } else if self.structural.has_tie(source, target) {
            TieValue::Structural(present)
        } else {
            TieValue::Observed(present)
        }
    }

    /// Sets one tie variable. The diagonal is ignored.
    pub fn set(&mut self, source: usize, target: usize, value: TieValue) {
        let present = matches!(value, TieValue::Observed(true) | TieValue::Structural(true));
        self.ties.set(source, target, present);
        self.missing.set(source, target, value == TieValue::Missing);
        self.structural.set(source, target, matches!(value, TieValue::Structural(_)));
    }
}

impl From<Digraph> for Wave {
    fn from(ties: Digraph) -> Self {
        let none = Digraph::new(ties.actor_count());
        Self { ties, missing: none.clone(), structural: none }
    }
}

/// A directed network observed in every wave.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// The variable's name.
    pub name: String,
    /// The observations, in order of time.
    pub waves: Vec<Wave>,
}

/// An ordinal actor variable observed in every wave.
#[derive(Clone, Debug, PartialEq)]
pub struct Behavior {
    /// The variable's name.
    pub name: String,
    /// Each wave's score of each actor; `None` is missing.
    pub waves: Vec<Vec<Option<i32>>>,
}

/// An explanatory actor variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Covariate {
    /// The variable's name.
    pub name: String,
    /// One value per actor: once if constant, or else for each period. `None` is missing.
    pub periods: Vec<Vec<Option<f64>>>,
}

/// An explanatory variable of ordered pairs.
#[derive(Clone, Debug, PartialEq)]
pub struct DyadicCovariate {
    /// The variable's name.
    pub name: String,
    /// A matrix of sources by targets: one if constant, or else one for each period.
    /// NaN is missing, and the diagonal is ignored.
    pub periods: Vec<Array2<f64>>,
}

/// Networks and behaviours of one set of actors, observed in waves, with their covariates.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The actors; every variable follows their order.
    pub actors: Actors,
    /// The dependent networks.
    pub networks: Vec<Network>,
    /// The dependent behaviours.
    pub behaviors: Vec<Behavior>,
    /// The actor covariates.
    pub covariates: Vec<Covariate>,
    /// The dyadic covariates.
    pub dyadic: Vec<DyadicCovariate>,
}

impl Panel {
    /// A panel with no variables yet.
    pub fn new(actors: Actors) -> Self {
        Self { actors, networks: vec![], behaviors: vec![], covariates: vec![], dyadic: vec![] }
    }
}
