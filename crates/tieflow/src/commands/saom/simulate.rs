//! Simulating a model at given values.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Setting;
use tieflow_io::{Replace, check_output};

use super::reading::{locate, read_study, read_values};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::{Error, SettingError};
use crate::saom::export::stage_study;
use crate::saom::{Fit, ModelFile, Observed, Simulation, SimulationSettings, report};

/// The settings of [`simulate`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SimulateSettings {
    /// The number of simulations
    pub runs: usize,
    /// Also find the derivative of the expected statistics, from the scores
    pub scores: bool,
    /// With `waves`, also write every change and its time, for a fit in continuous time
    pub changes: bool,
}

impl Default for SimulateSettings {
    fn default() -> Self {
        let SimulationSettings { runs, scores } = SimulationSettings::default();
        Self { runs, scores, changes: false }
    }
}

/// Simulates a model's statistics `at` given values. One simulated panel is written to `waves`, as
/// a new model file with CSV files beside it.
pub fn simulate(
    model: Input<ModelFile>,
    at: Input<Fit>,
    waves: Option<&Path>,
    settings: &SimulateSettings,
    session: &Session,
) -> Result<Outcome<Simulation>, Error> {
    let SimulateSettings { runs, scores, changes } = *settings;
    SettingError::check("runs", runs, 2..=u32::MAX as usize)?;
    if changes && waves.is_none() {
        return Err(SettingError::needs("changes", Setting::named("waves")).into());
    }
    let mut pending = Pending::new("simulation", session);
    let (file, study) = read_study(model, session)?;
    let (name, theta) = read_values(at, &study, &mut pending)?;
    let theta = study.arrange(&theta).map_err(|error| locate(error, &name))?;
    pending.check_folder()?;
    if let Some(path) = waves {
        check_output(path, Replace::Nothing)?;
        let observed = if changes { Observed::Changes } else { Observed::Waves };
        let panels = study.simulate_panels(&theta, observed, &session.run);
        let panel = file.only(panels.map_err(|error| file.trace(error))?)?;
        stage_study(&pending.files.staging, &file, &panel, path, |_| Ok(Replace::Nothing))?;
    }
    let mut simulation =
        study.statistics(&theta, &SimulationSettings { runs, scores }, &session.run)?;
    simulation.notes.append(&mut pending.notes);
    Ok(pending.end(report::simulation(&simulation), simulation))
}
