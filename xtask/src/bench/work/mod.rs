//! What is measured, and the goals.

mod answers;
mod circle;
mod dcfm;
pub mod effects;
mod features;
mod growth;
mod large;
mod likelihood;
mod multilevel;
mod saom;
mod studies;
mod threads;

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::harness::Harness;
use super::row::Row;

/// A part of the benchmarks. The slow ones come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Name {
    /// One actor-oriented simulation with scores, beside RSiena
    Simulation,
    /// The same, on 3,000 and 30,000 actors
    Large,
    /// Two threads against one, for each family of models
    Threads,
    /// Circle links beside a plain implementation, and by size
    Circle,
    /// Growth fits beside a plain implementation and by size; the generator beside networkx
    Growth,
    /// The DCFM's simulator beside a plain implementation, and by size
    Dcfm,
    /// The effective draws of a multilevel model of four schools
    Multilevel,
    /// A decomposition, beside the fit that it starts from
    Answers,
    /// Each feature from the command line, Python and R, at a usual size and ten times it (slow)
    Features,
    /// Each effect, added to a model of 130 actors, beside RSiena (slow with RSiena)
    Effects,
    /// Whole actor-oriented fits, beside RSiena (slow)
    Fit,
    /// Fits by maximum likelihood beside those by moments, and a sweep of a path by size (slow)
    Likelihood,
    /// Published studies from R, beside RSiena (slow)
    Studies,
    /// A fit of 100,000 actors (slow)
    LargeFit,
}

impl Name {
    pub fn measure(self, harness: &Harness) -> Vec<Row> {
        match self {
            Self::Simulation => saom::simulations(harness),
            Self::Large => large::simulations(harness),
            Self::Threads => threads::rows(harness),
            Self::Circle => circle::rows(harness),
            Self::Growth => growth::rows(harness),
            Self::Dcfm => dcfm::rows(harness),
            Self::Multilevel => multilevel::rows(harness),
            Self::Answers => answers::rows(harness),
            Self::Features => features::rows(harness),
            Self::Effects => effects::rows(harness),
            Self::Fit => saom::fits(harness),
            Self::Likelihood => likelihood::rows(harness),
            Self::Studies => studies::rows(harness),
            Self::LargeFit => large::fit(harness),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}
