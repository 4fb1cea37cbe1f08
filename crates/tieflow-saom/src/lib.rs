//! Stochastic actor-oriented models of networks and ordinal behaviours.
//!
//! A [`Model`] joins a [`Panel`](tieflow_graph::Panel) with a [`Specification`]; [`fit`] estimates
//! it and [`simulate`] runs it. Both use rayon's current pool, and give one result per seed
//! whatever its size.
//!
//! ```
//! use tieflow_graph::{Actors, Digraph, Network, Panel};
//! use tieflow_saom::{FitSettings, Model, Specification, fit};
//!
//! // Forty actors on a ring name their next neighbour; later some also name the one before.
//! let next = (0..40).map(|i| (i, (i + 1) % 40));
//! let returned = (0..40).step_by(3).map(|i| ((i + 1) % 40, i));
//! let strangers = (0..40).step_by(5).map(|i| (i, (i + 17) % 40));
//! let first = Digraph::from_ties(40, next.clone());
//! let second = Digraph::from_ties(40, next.skip(9).chain(returned).chain(strangers));
//!
//! let mut panel = Panel::new(Actors::numbered(40));
//! panel.networks.push(Network::new("advice", vec![first.into(), second.into()]));
//! let model = Model::new(&panel, &Specification::default().effects("advice", ["density", "recip"]))?;
//!
//! let fit = fit(&model, &FitSettings::default(), &())?;
//! assert!(fit.converged && fit.parameters[2].estimate > 0.0);
//! # Ok::<(), tieflow_saom::Error>(())
//! ```

mod activity;
mod data;
mod describe;
mod effects;
mod error;
mod estimate;
mod inference;
pub mod limits;
mod linalg;
mod model;
mod options;
mod parameter;
mod simulate;
mod specification;
mod state;
mod statistics;
mod tables;
#[cfg(test)]
mod testing;
pub mod work;

pub use activity::Activity;
pub use data::Trend;
pub use describe::{
    BehaviorChange, BehaviorWave, CovariateSummary, Described, Description, NetworkChange,
    NetworkWave, describe,
};
pub use effects::term::definition;
pub use effects::{
    Argument, Definition, Dependence, FAMILIES, Family, InternalParameter, Kind, catalogue,
};
pub use error::{EffectError, Error, ValueError, VariableError};
pub use estimate::{
    Contrast, Estimate, Estimator, Failure, Fit, FitSettings, MAX_CONVERGENCE_RATIO, MAX_T_RATIO,
    Method, Reason, fit, fit_on,
};
pub use inference::{
    Category, CheckSettings, ChiSquared, EffectOverTime, GofTest, GoodnessOfFit, GroupFit,
    Importance, MetaAnalysis, Pooled, Power, PowerStudy, ScoreTest, ScoreTests, Simulated,
    Statistic, TimeTest, WaldTerm, WaldTest, goodness_of_fit, meta_analysis, power_study,
    relative_importance, score_tests, wald_test,
};
pub use model::Model;
pub use parameter::{Constraint, Function, Parameter, Value};
pub use simulate::{
    Change, Ministep, Process, SimulatedStatistic, Simulation, SimulationSettings, Simulator,
    simulate, simulate_changes, simulate_waves,
};
pub use specification::{Specification, TieRule};
pub use tables::{InfluenceTable, SelectionTable};
pub use tieflow_stats::{Monitor, Progress};
