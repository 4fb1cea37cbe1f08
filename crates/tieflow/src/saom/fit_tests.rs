//! Every test of one fit.

use serde::Serialize;
use tieflow_saom::{Importance, ScoreTests, WaldTest};

/// The tests of a fit.
#[derive(Clone, Debug, Serialize)]
pub struct Tests {
    /// Those of the hypotheses that were given.
    pub wald_tests: Vec<WaldTest>,
    /// Those of fixed and left-out effects, and over time.
    #[serde(flatten)]
    pub score: ScoreTests,
    /// The relative importance of the fit's effects.
    pub importance: Vec<Importance>,
}
