//! The dependent variables, and the smallest changes that they can make.

use serde::{Deserialize, Serialize};

/// A dependent variable, by its place among those of its kind in the panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum VariableId {
    /// A network.
    Network(usize),
    /// A behaviour. The ordinal ones come before the continuous ones.
    Behavior(usize),
}

impl VariableId {
    /// Its place among those of its kind.
    #[inline(always)]
    pub(crate) fn position(self) -> usize {
        let (Self::Network(position) | Self::Behavior(position)) = self;
        position
    }

    /// Its place in a list of all dependent variables, which starts with this many networks.
    #[inline(always)]
    pub(crate) fn index(self, networks: usize) -> usize {
        match self {
            Self::Network(x) => x,
            Self::Behavior(z) => networks + z,
        }
    }

    /// Its place among the behaviours, unless it is a network.
    pub(crate) fn behavior(self) -> Option<usize> {
        if let Self::Behavior(z) = self { Some(z) } else { None }
    }
}

/// What an actor does with one opportunity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// Nothing.
    None,
    /// Creates or dissolves the tie to this alter.
    Toggle(usize),
    /// Lowers the behaviour by one.
    Down,
    /// Raises the behaviour by one.
    Up,
}

/// One opportunity for change, and what became of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ministep {
    /// The dependent variable.
    pub variable: VariableId,
    /// The actor.
    pub actor: usize,
    /// The change.
    pub change: Change,
}

impl Ministep {
    /// The ministep that takes this one back.
    #[inline]
    pub(crate) fn inverse(self) -> Self {
        let change = match self.change {
            Change::Down => Change::Up,
            Change::Up => Change::Down,
            own_inverse => own_inverse,
        };
        Self { change, ..self }
    }
}
