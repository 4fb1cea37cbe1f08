//! Stochastic actor-oriented models of networks and behaviours.
//!
//! A [`Study`] joins one or more [`Panel`](tieflow_graph::Panel)s with a [`Specification`]. Its
//! methods fit, simulate and test the model. They read no file and print nothing, and each gives
//! one result for a [`Run`]'s seed, whatever its threads.
//!
//! ```
//! use tieflow_graph::ndarray::Array3;
//! use tieflow_graph::{Panel, TieCodes};
//! use tieflow_saom::{Effect, Method, Run, Specification, Study};
//!
//! // Forty actors on a ring name their next neighbour. Later some drop that tie, some name the
//! // one before, and some a stranger.
//! let waves = Array3::from_shape_fn((2, 40, 40), |(wave, i, j)| match (wave, (40 + j - i) % 40) {
//!     (0, ahead) => ahead == 1,
//!     (_, ahead) => ahead == 1 && i > 8 || ahead == 39 && i % 3 == 1 || ahead == 17 && i % 5 == 0,
//! });
//! let panel = Panel::builder((1..=40).map(|id| format!("a{id}")))
//!     .network("advice", waves.view(), &TieCodes::default())
//!     .build()?;
//! let effects = [Effect::new("density")?, Effect::new("recip")?];
//! let study = Study::new([panel], Specification::new().evaluation("advice", effects))?;
//!
//! let run = Run::new().seed(2);
//! let fit = study.fit(Method::Auto, &run)?;
//! assert!(fit.has_converged() && fit.parameters[2].estimate > 0.0);
//! for end in study.simulate(&fit.theta(), 10, &run) {
//!     assert!(end?.network("advice")?.tie_count() > 20);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Extending it
//!
//! The modules are layers, and each imports only those before it: `state`, `effects`, `terms`,
//! `data`, `model`, `engine`, `paths`, `sample`, `estimate`, `inference`, `multilevel`, `jobs` and
//! `study`.
//!
//! | To add | Write |
//! |---|---|
//! | An effect | One [`Definition`] in `effects/families`. Parsing, interactions and tests follow from it |
//! | An effect in your own crate | [`Definition::of_tie`], [`of_actor`](Definition::of_actor) or [`of_scores`](Definition::of_scores), for [`Effect::with`] |
//! | A statistic of your own | An [`OwnStatistic`] for [`Study::gof`], or a function of the [`State`]s of [`Study::simulate`] |
//! | An estimator on paths | A loop over [`PathSampler::sweep`] and [`PathSampler::log_density`] |
//! | Another place to compute | An implementation of [`jobs::Workers`] |

mod data;
mod effects;
mod engine;
mod estimate;
mod inference;
pub mod jobs;
pub mod limits;
mod model;
mod multilevel;
mod paths;
mod sample;
mod state;
mod study;
mod terms;
#[cfg(test)]
mod testing;

pub use data::{
    BehaviorChange, BehaviorWave, Constraint, ContinuousChange, ContinuousWave, CovariateSummary,
    DataError, Described, Description, Descriptions, NetworkChange, NetworkWave, Trend,
    VariableError, data_digest, describe,
};
pub use effects::{
    Argument, Brackets, Definition, Dependence, FAMILIES, Family, Function, InternalParameter,
    Kind, catalogue,
};
pub use engine::{Choices, Process, Simulator};
pub use estimate::{
    Contrast, Estimate, EstimationRecord, Estimator, Failure, Fit, FitError, FitWithRuns,
    InfluenceTable, MAX_CONVERGENCE_RATIO, MAX_T_RATIO, ModelRecord, Reason, SelectionTable,
    VariableRecord,
};
pub use inference::{
    ActorChoices, ActorOption, AutocorrelationIndex, Auxiliary, ByEffect, Candidate, Category,
    ChangedActors, ChangedParameter, ChiSquared, ChoiceSettings, ChoicesAtWaves, ComparedEnd,
    DecomposeSettings, Decomposition, Decompositions, Drift, EffectOverTime, EffectSize, Entropy,
    ExpectedAutocorrelation, ExpectedOutcome, GofError, GofSettings, GofTest, GoodnessOfFit,
    Importance, Levels, MarginalEffect, Mend, Move, NestedModel, OutcomeActors, OutcomeMeasure,
    OwnError, OwnStatistic, OwnValues, Prediction, QuestionError, ReducedModel, RunMoments,
    RunTests, ScenarioOutcome, ScoreTest, ScoreTests, ShareIntervals, Shares, Simulated, Statistic,
    TestError, Tests, TimeTest, WaldTerm, WaldTest, WhatIf, WhatIfSettings,
};
pub use jobs::{
    GroupFit, MetaAnalysis, PoolError, Pooled, Power, PowerStudy, merged_parameters,
    pool_imputations,
};
pub use model::{Cost, EffectError, Entry, Model, ModelError, Theta, Use, ValueError};
pub use multilevel::{
    Correlation, GroupEstimate, GroupEstimates, MAX_RHAT, MultilevelError, MultilevelFit,
    Population, PopulationParameter, Posterior, PredictiveCheck, Prior, Slope,
};
pub use paths::{Observed, Path, PathError, PathSampler, TimedMinistep};
pub use sample::{
    Activity, End, RunError, Runs, SimulatedStatistic, Simulation, SimulationSettings,
};
pub use state::{Change, Ministep, State, UnknownVariable, VariableId};
pub use study::{
    Error, FitSettings, MetaSettings, MultilevelSettings, PeriodEnd, PowerSettings, RunSettings,
    Study, TestSettings,
};
pub use terms::{
    AbsentActors, Boundary, Effect, Hypothesis, ListedEffectError, Method, Parameter, ParseError,
    Relation, Specification, TieRule, Value, WhileAbsent, definition,
};
pub use tieflow_stats::{Monitor, Progress, Run};
