//! The catalogue of effects.
//!
//! An effect is one [`Definition`] in the file of its family: its name, formula and meaning, its
//! plain definition, and the shape of its change statistic. A property test holds the last two
//! equal for everything registered.

mod behavior;
mod closure;
mod covariate;
mod degree;
pub(crate) mod neighborhood;
pub(crate) mod shape;
pub(crate) mod term;

use serde::Serialize;

use crate::state::Scale;
use shape::{BehaviorEffect, NetworkEffect};

const FAMILIES: &[&[Definition]] =
    &[degree::EFFECTS, closure::EFFECTS, covariate::EFFECTS, behavior::EFFECTS];

/// Every effect that a model can use.
pub fn catalogue() -> impl Iterator<Item = &'static Definition> {
    FAMILIES.iter().copied().flatten()
}

/// An effect, as the catalogue lists it.
#[derive(Debug, Serialize)]
pub struct Definition {
    /// The short name, which is also RSiena's.
    pub name: &'static str,
    /// The name used in publications.
    pub title: &'static str,
    /// The statistic of actor `i`. `x` is the network, `z` the behaviour, `v` an actor variable
    /// and `w` a dyadic covariate; all but `x` are centred, and so is the similarity `sim`.
    pub formula: &'static str,
    /// What a positive parameter means.
    pub meaning: &'static str,
    /// The variables that it takes in brackets.
    pub arguments: &'static [Argument],
    /// The default of its internal parameter `p`, if it has one.
    pub default_p: Option<f64>,
    #[serde(rename = "applies_to")]
    pub(crate) build: Build,
}

impl Definition {
    /// The kind of dependent variable that the effect belongs to.
    pub fn applies_to(&self) -> Kind {
        self.build.into()
    }

    /// Whether its statistic is the plain sum of all changes, like the intercept of a regression.
    pub(crate) fn is_intercept(&self) -> bool {
        [degree::DENSITY.name, behavior::LINEAR.name].contains(&self.name)
    }

    /// How the effect is written, such as `simX(ATTRIBUTE)` or `gwespFF(p=69)`.
    pub fn usage(&self) -> String {
        let placeholders = self.arguments.iter().map(|argument| argument.placeholder());
        term::spell(self.name, placeholders, self.default_p)
    }
}

/// A kind of dependent variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A network.
    Network,
    /// A behaviour.
    Behavior,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Network => "network",
            Self::Behavior => "behaviour",
        })
    }
}

/// A kind of variable that an effect takes in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    /// An actor covariate or a behaviour.
    Attribute,
    /// A dyadic covariate.
    Dyadic,
    /// A dependent network.
    Network,
}

impl Argument {
    fn placeholder(self) -> &'static str {
        match self {
            Self::Attribute => "ATTRIBUTE",
            Self::Dyadic => "DYADIC",
            Self::Network => "NETWORK",
        }
    }
}

impl std::fmt::Display for Argument {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Attribute => "a covariate or behaviour",
            Self::Dyadic => "a dyadic covariate",
            Self::Network => "a network",
        })
    }
}

/// Makes the effect for given arguments; a behaviour effect also gets its own behaviour's scale.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(into = "Kind")]
pub(crate) enum Build {
    Network(fn(&Arguments) -> NetworkEffect),
    Behavior(fn(Scale, &Arguments) -> BehaviorEffect),
}

impl From<Build> for Kind {
    fn from(build: Build) -> Self {
        match build {
            Build::Network(_) => Self::Network,
            Build::Behavior(_) => Self::Behavior,
        }
    }
}

/// The variables that an effect was given, by kind and in the order of its definition.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    pub attributes: Vec<Scale>,
    pub dyadic: Vec<usize>,
    pub networks: Vec<usize>,
    pub p: f64,
    /// The number of actors, which bounds every count and degree.
    pub actors: usize,
}
