//! Simulating a model at given values.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Setting;
use tieflow_io::{Replace, check_output, write_stream};

use super::reading::{locate, read_study, read_values};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::{Error, SettingError};
use crate::extension::{has_extension, names_a_store, names_another_format};
use crate::saom::export::stage_groups;
use crate::saom::networks::{self, MOST_KEPT, TidyTable};
use crate::saom::{
    Fit, ModelFile, Observed, PeriodEnd, SimulatedVariable, Simulation, SimulationSettings, Study,
    Theta, report,
};

const NETWORKS: Replace = Replace::Earlier("saom-networks");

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
    /// With `networks`, give the data as run 0, and leave their missing values out of every run
    pub as_observed: bool,
}

impl Default for SimulateSettings {
    fn default() -> Self {
        let SimulationSettings { runs, scores } = SimulationSettings::default();
        Self { runs, scores, changes: false, as_observed: false }
    }
}

/// Where the networks and scores go that end each period of each run.
#[derive(Clone, Copy, Debug)]
pub enum Networks<'a> {
    /// Into a CSV file, which is gzipped if its name ends in `.gz`.
    File(&'a Path),
    /// Into the result.
    Memory,
}

/// The result of [`simulate`].
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Simulated {
    /// The statistics, which are its JSON.
    pub statistics: Simulation,
    /// By period and then by variable, if they were to be kept in memory.
    #[serde(skip)]
    pub networks: Vec<SimulatedVariable>,
}

/// Simulates a model's statistics `at` given values. One simulated panel of each group is written
/// to `waves`, as a new model file with CSV files beside it.
pub fn simulate(
    model: Input<ModelFile>,
    at: Input<Fit>,
    waves: Option<&Path>,
    networks: Option<Networks>,
    settings: &SimulateSettings,
    session: &Session,
) -> Result<Outcome<Simulated>, Error> {
    let SimulateSettings { runs, scores, changes, as_observed } = *settings;
    SettingError::check("runs", runs, 2..=u32::MAX as usize)?;
    if changes && waves.is_none() {
        return Err(SettingError::needs("changes", Setting::named("waves")).into());
    } else if as_observed && networks.is_none() {
        return Err(SettingError::needs("as_observed", Setting::named("networks")).into());
    }
    let mut pending = Pending::new("simulation", session);
    let (file, study) = read_study(model, session)?;
    let (name, theta) = read_values(at, &study, &mut pending)?;
    let theta = study.arrange(&theta).map_err(|error| locate(error, &name))?;
    pending.check_folder()?;
    match networks {
        Some(Networks::File(path)) if promises_other_format(path) => {
            let reason = "the networks are written as CSV; name the file .csv or .csv.gz";
            return Err(Error::Output { path: path.into(), reason });
        }
        Some(Networks::File(path)) => check_output(path, NETWORKS)?,
        Some(Networks::Memory) => check_memory(&study, runs)?,
        None => {}
    }
    if let Some(path) = waves {
        check_output(path, Replace::Nothing)?;
        let observed = if changes { Observed::Changes } else { Observed::Waves };
        let panels = study.simulate_panels(&theta, observed, &session.run);
        stage_groups(&pending.files.staging, &file, &panels.map_err(|own| file.trace(own))?, path)?;
    }
    let (own, mut kept) = (SimulationSettings { runs, scores }, Vec::new());
    let mut statistics = match networks {
        None => study.statistics(&theta, &own, &session.run)?,
        Some(Networks::Memory) => {
            study.statistics_with_ends(&theta, &own, as_observed, &session.run, |end| {
                networks::keep(&mut kept, &study, &end);
                ControlFlow::Continue(())
            })?
        }
        Some(Networks::File(path)) => {
            write_networks(path, (&study, &theta), (&own, as_observed), &pending, session)?
        }
    };
    statistics.notes.append(&mut pending.notes);
    Ok(pending.end(report::simulation(&statistics), Simulated { statistics, networks: kept }))
}

fn promises_other_format(path: &Path) -> bool {
    let inner = if has_extension(path, &["gz"]) { path.with_extension("") } else { path.into() };
    names_a_store(&inner)
        || names_another_format(&inner)
        || has_extension(&inner, &["tsv", "tab", "json"])
}

fn check_memory(study: &Study, runs: usize) -> Result<(), SettingError> {
    let most = MOST_KEPT / networks::size_of_run(study).max(1);
    let reason = format!(
        "the networks of at most {most} runs are kept in memory; for more, give {:#} a file",
        Setting::named("networks")
    );
    if runs <= most { Ok(()) } else { Err(SettingError::invalid("runs", runs, reason)) }
}

fn write_networks(
    path: &Path,
    (study, theta): (&Study, &Theta),
    (settings, as_observed): (&SimulationSettings, bool),
    pending: &Pending,
    session: &Session,
) -> Result<Simulation, Error> {
    let (staging, mut table, mut statistics) =
        (&pending.files.staging, TidyTable::new(study), None);
    let write = |output: &mut (dyn Write + Send)| {
        let (mut output, mut written) = (BufWriter::with_capacity(1 << 16, output), Ok(()));
        let add = |end: PeriodEnd| {
            written = table.write(&end, &mut output);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let found = study.statistics_with_ends(theta, settings, as_observed, &session.run, add);
        written?;
        statistics = Some(found);
        output.flush()
    };
    staging.write(path, NETWORKS, |draft| write_stream(draft, write))?;
    match statistics {
        Some(found) => Ok(found?),
        // The disk has failed, which the commit reports.
        None => Err(staging.commit().map_or_else(Into::into, |()| Error::Panic)),
    }
}
