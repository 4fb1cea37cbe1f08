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
//! let model = Model::new(&panel, &Specification::new().evaluation("advice", ["density".parse()?, "recip".parse()?]))?;
//!
//! let fit = fit(&model, &FitSettings::default(), &())?;
//! assert!(fit.converged && fit.parameters[2].estimate > 0.0);
//! # Ok::<(), tieflow_saom::Error>(())
//! ```

mod data;
mod effects;
mod engine;
mod estimate;
mod inference;
pub mod jobs;
pub mod limits;
mod model;
mod paths;
mod sample;
mod state;
mod study;
mod terms;
#[cfg(test)]
mod testing;

pub use data::{
    BehaviorChange, BehaviorWave, Constraint, CovariateSummary, DataError, Described, Description,
    NetworkChange, NetworkWave, Trend, VariableError, describe,
};
pub use effects::{
    Argument, Definition, Dependence, FAMILIES, Family, Function, InternalParameter, Kind,
    catalogue,
};
pub use engine::{Process, Simulator};
pub use estimate::{
    Contrast, Estimate, Estimator, Failure, Fit, FitError, FitSettings, InfluenceTable,
    MAX_CONVERGENCE_RATIO, MAX_T_RATIO, Reason, SelectionTable,
};
pub use inference::{
    Category, CheckSettings, ChiSquared, EffectOverTime, GofTest, GoodnessOfFit, Importance,
    ScoreTest, ScoreTests, Simulated, Statistic, TestError, TimeTest, WaldTerm, WaldTest,
    goodness_of_fit, relative_importance, score_tests, wald_test,
};
pub use jobs::{GroupFit, MetaAnalysis, Pooled, Power, PowerStudy};
pub use model::{EffectError, Model, ModelError, ValueError};
pub use paths::{Observed, PathError};
pub use sample::{
    Activity, RunError, SimulatedStatistic, Simulation, SimulationSettings, simulate,
    simulate_changes, simulate_waves,
};
pub use state::{Change, Ministep, VariableId};
pub use study::{Error, fit, fit_on, meta_analysis, power_study};
pub use terms::{
    Effect, Hypothesis, ListedEffectError, Method, Parameter, ParseError, Specification, TieRule,
    Value, definition,
};
pub use tieflow_stats::{Monitor, Progress};
