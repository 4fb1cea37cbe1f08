//! Tests of a fit.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reading::{locate, read_study};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::Error;
use crate::saom::{self, Fit, ModelFile, Parameter, Tests, report};

/// The settings of [`test()`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TestSettings {
    /// The number of simulations
    pub runs: usize,
    /// A Wald test that these are zero, as in 'egoX(v); altX(v)' or 'egoX(v) - altX(v)'. There may
    /// be several
    #[schemars(title = "HYPOTHESIS")]
    pub wald: Vec<String>,
    /// A score test of an effect that was left out, as in cycle3 or 'alcohol: indeg(friendship)'.
    /// There may be several
    #[schemars(title = "EFFECT")]
    pub add: Vec<String>,
}

impl Default for TestSettings {
    fn default() -> Self {
        Self { runs: saom::TestSettings::default().runs, wald: Vec::new(), add: Vec::new() }
    }
}

/// Wald and score tests, heterogeneity over time, and the relative importance of effects.
pub fn test(
    model: Input<ModelFile>,
    at: Input<Fit>,
    settings: &TestSettings,
    session: &Session,
) -> Result<Outcome<Tests>, Error> {
    let pending = Pending::new("tests", session);
    let ((name, fit), (_, study)) = (at.read()?, read_study(model, session)?);
    let wald = settings.wald.iter().map(|text| text.parse().map_err(saom::Error::Parse));
    let settings = saom::TestSettings {
        runs: settings.runs,
        wald: wald.collect::<Result<_, _>>()?,
        add: settings.add.iter().map(|text| Parameter::parse(text, "")).collect(),
    };
    pending.check_folder()?;
    let tests = study.test(&fit, &settings, &session.run).map_err(|error| locate(error, &name))?;
    Ok(pending.end(report::tests(&tests), tests))
}
