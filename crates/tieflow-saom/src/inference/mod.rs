//! What follows the parameter table: goodness of fit, tests, importance, and selection and
//! influence tables.

mod autocorrelation;
mod choices;
mod contrast;
mod decomposition;
mod error;
mod gof;
mod importance;
mod moments;
mod question;
mod score;
mod tables;
mod uncertainty;
mod what_if;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::chi_squared_p;

use crate::data::Constraint;
use crate::engine::Stop;
use crate::estimate::{FitError, conditioned_rates};
use crate::limits;
use crate::model::Model;
use crate::sample::{Design, check_count};
use crate::terms::Method;
pub(crate) use choices::choices_at_waves;
pub use choices::{
    ActorChoices, ActorOption, ByEffect, ChoiceSettings, ChoicesAtWaves, Drift, EffectSize,
    Entropy, MarginalEffect, Move,
};
pub(crate) use contrast::wald_test;
pub use contrast::{WaldTerm, WaldTest};
pub(crate) use decomposition::decompose;
pub use decomposition::{
    AutocorrelationIndex, DecomposeSettings, Decomposition, Decompositions,
    ExpectedAutocorrelation, NestedModel, ReducedModel, ShareIntervals, Shares,
};
pub use error::TestError;
pub use gof::{
    Auxiliary, Candidate, Category, ComparedEnd, GofError, GofSettings, GofTest, GoodnessOfFit,
    Levels, Mend, OwnError, OwnStatistic, OwnValues, Prediction, Statistic,
};
pub(crate) use gof::{Tested, censor, goodness_of_fit};
pub use importance::Importance;
pub(crate) use importance::relative_importance;
pub use moments::{RunMoments, RunTests};
pub use question::QuestionError;
pub(crate) use score::score_tests;
pub use score::{EffectOverTime, ScoreTest, ScoreTests, TimeTest};
pub(crate) use uncertainty::{covariance_of, deviation, drawn_rate, root};
pub(crate) use what_if::what_if;
pub use what_if::{
    ChangedActors, ChangedParameter, ExpectedOutcome, OutcomeActors, OutcomeMeasure,
    ScenarioOutcome, WhatIf, WhatIfSettings,
};

/// How to simulate a fitted model in order to check it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckSettings {
    /// The method of the fit. A conditional one is checked on conditional simulations.
    pub method: Method,
    /// The number of simulations.
    pub runs: usize,
    /// The seed.
    pub seed: u64,
}

impl CheckSettings {
    /// The design of the simulations, and the rates that they are conditioned on.
    fn design(
        &self,
        model: &Model,
        theta: &[f64],
        scored: bool,
    ) -> Result<(Design, Vec<usize>), TestError> {
        check_count("runs", self.runs, limits::CHECK_RUNS)?;
        model.check_values(theta)?;
        let conditioned = match conditioned_rates(model, self.method) {
            Err(FitError::AllFixed) => Vec::new(),
            rates => rates?,
        };
        // A stage that no fit reaches, so that a check never sees the runs that found the estimate.
        let stage = u64::MAX - 1;
        Ok((
            Design {
                stop: Stop::given(model, &conditioned, theta),
                scored,
                seed: self.seed,
                stage,
            },
            conditioned,
        ))
    }
}

/// The tests of a fit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Tests {
    /// Those of the hypotheses that were given.
    pub wald_tests: Vec<WaldTest>,
    /// Those of fixed and left-out effects, and over time.
    #[serde(flatten)]
    pub score: ScoreTests,
    /// The relative importance of the fit's effects.
    pub importance: Vec<Importance>,
}

/// How a fit was simulated for a check.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Simulated {
    /// The number of simulations.
    pub runs: usize,
    /// The seed.
    pub seed: u64,
    /// Whether a period ran until it had the observed amount of change.
    pub conditional: bool,
    /// The periods simulated in one direction only.
    pub constraints: Vec<Constraint>,
    /// See [`Model::notes`].
    pub notes: Vec<String>,
}

impl Simulated {
    fn unconditional(model: &Model, runs: usize, seed: u64) -> Self {
        Self::new(model, runs, Design { stop: Stop::Unconditional, scored: false, seed, stage: 0 })
    }

    fn new(model: &Model, runs: usize, design: Design) -> Self {
        let conditional = design.stop != Stop::Unconditional;
        Self {
            runs,
            seed: design.seed,
            conditional,
            constraints: model.constraints(),
            notes: model.notes().to_vec(),
        }
    }
}

/// A test whose statistic is chi-squared under the null hypothesis.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct ChiSquared {
    /// The statistic.
    pub chi_squared: f64,
    /// Its degrees of freedom; zero if there is nothing to test.
    pub df: usize,
    /// The p-value, unless there is nothing to test.
    pub p: Option<f64>,
}

impl ChiSquared {
    fn new((chi_squared, df): (f64, usize)) -> Self {
        Self { chi_squared, df, p: (df > 0).then(|| chi_squared_p(chi_squared, df)) }
    }
}
