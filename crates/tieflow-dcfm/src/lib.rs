//! The Dynamic Contextual Friendship Model (Goldenberg and Zheng 2006).
//!
//! Actors move between contexts and meet those in their own. A meeting tends to raise a pair's
//! weight, and without one the weight decays. [`simulate`] runs the model, and [`fit`] samples its
//! posterior. The [`Run`] has the seed, threads and monitor.
//!
//! The default [`Model`] is the paper's, and so is the fit of [`FitSettings::paper`]. By default a fit
//! chooses its number of contexts and its [`Variant`], in which actors may also meet across contexts.
//!
//! ```
//! use tieflow_dcfm::{FitSettings, History, Model, Population, Run, Simulation, fit};
//!
//! let population = Population { actors: 30, steps: 40, initial_actors: 30, arrivals: 0 };
//! let model = Model { contexts: 3, switch_every: 10, friend_b: 3.0, ..Model::default() };
//! let history = History::record(&mut Simulation::new(&population, &model, 1, 0)?);
//! let fit = fit(&history, &model, &FitSettings::paper(), &Run::new())?;
//! assert!(fit.converged && (fit.gamma_low.mean - 0.5).abs() < 0.1);
//! # Ok::<(), tieflow_dcfm::Error>(())
//! ```
//!
//! | To add | Change |
//! |---|---|
//! | A statistic of your own | Nothing: [`replicate`] gives each [`Simulation`] to a closure |
//! | A statistic of [`Summary`] | An entry of `STATISTICS` in `simulate/summary.rs` |
//! | A predictive check | `SERIES` and `measure` in `fit/checks.rs` |
//! | A part of the model | `simulate/` and its conditional in `gibbs/` or `crossing/`; the `validation.rs` there tests that they agree |

mod crossing;
mod error;
mod fit;
mod gibbs;
mod history;
mod holes;
mod labels;
pub mod limits;
mod links;
mod louvain;
mod model;
mod simulate;
mod state;
mod steps;
#[cfg(test)]
mod validation;

use std::fmt;

pub use error::Error;
pub use fit::{
    Actor, Band, CHOICE_ERRORS, Candidate, Check, Choice, Companion, Draws, Fit, FitSettings,
    LEAST_ESS, Louvain, MAX_RHAT, Move, Posterior, SURE, Shortfall, Unidentified, Verdict, fit,
};
pub use gibbs::Known;
pub use history::{Design, History};
pub use links::{Link, Pair};
pub use model::{Model, Population, Variant};
pub use simulate::{
    DEFAULT_REPLICATES, Estimate, Simulation, Snapshot, Summary, Turnover, check_size, replicate,
    simulate,
};
pub use steps::StepLength;
pub use tieflow_stats::Run;

/// What a long computation is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Running replicates.
    Simulating,
    /// Short fits that predict held-out pairs.
    Choosing,
    /// The chains' first sweeps.
    WarmingUp,
    /// Their later ones.
    Sampling,
    /// Simulating from the posterior.
    Checking,
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Simulating => "simulating",
            Self::Choosing => "comparing models on held-out pairs",
            Self::WarmingUp => "warming up",
            Self::Sampling => "sampling until the chains agree",
            Self::Checking => "predictive checks",
        })
    }
}

/// The stages of a seed's random streams.
mod stage {
    pub const REPLICATE: u64 = 0;
    pub const CHAIN: u64 = 1;
    pub const CHECK: u64 = 2;
    pub const FOLD: u64 = 3;
    pub const TRIAL: u64 = 4;
    pub const LOUVAIN: u64 = 5;
}
