//! Studies of many fits, which resume where they were stopped.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{Panel, Setting};
use tieflow_io::{Replace, check_output};

use super::reading::{locate, read_groups, read_values};
use super::saved::{headings, read_named};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::{Error, SettingError};
use crate::saom::jobs::Threads;
use crate::saom::{
    self, Cache, Fit, FitSettings, MetaAnalysis, ModelFile, PowerStudy, Study, report,
};

/// The folder of finished fits, unless one is given to keep them in.
const UNFINISHED: &str = "tieflow-unfinished";

/// Runs a study whose finished fits are on disk: for good in `keep`, or else until its result is safe.
pub(super) fn resumably<T>(
    keep: Option<&Path>,
    pending: &mut Pending,
    session: &Session,
    study: impl FnOnce(FitSettings) -> Result<T, Error>,
) -> Result<T, Error> {
    pending.check_folder()?;
    keep.iter().try_for_each(|folder| check_output(&folder.join("each.fit"), Replace::Anything))?;
    let folder = keep.map(Into::into).or(pending.path(UNFINISHED)).unwrap_or(UNFINISHED.into());
    // A result does not say how it was resumed, so that it is the same either way.
    let note = |message| session.note(message);
    let cache = Cache::new(&folder, session.workers.unwrap_or(&Threads), &note);
    let result = study(FitSettings { workers: Some(&cache), ..FitSettings::default() })?;
    pending.files.cached = keep.is_none().then(|| cache.into_jobs());
    Ok(result)
}

/// A group's data, or its name and why it has none.
type Group = Result<Panel, (String, String)>;

/// A fault of one group is that group's failure, but one that all have is the file's.
fn each_group(
    file: &ModelFile,
    pending: &mut Pending,
    session: &Session,
) -> Result<Vec<Group>, Error> {
    let mut groups = file.each_group()?;
    if groups.iter().all(|(_, panel)| panel.is_err()) {
        groups.remove(0).1?;
    }
    let read = groups.iter().flat_map(|(_, panel)| panel);
    read.flat_map(|panel| &panel.notes).for_each(|note| session.note(note));
    let mut left_out = |name: String, error: Error| {
        pending.note(format!("the group `{name}` is left out: {error}"));
        (name, error.to_string())
    };
    Ok(groups.into_iter().map(|(name, own)| own.map_err(|error| left_out(name, error))).collect())
}

/// The settings of [`meta`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MetaSettings {
    /// Pool the groups' own fits, with the bias that small groups give them
    pub uncorrected: bool,
    /// The name of a saved fit's study; give one for each (default: the name of its file or folder)
    pub name: Vec<String>,
}

/// Fits each group of a `model` apart and pools the estimates, or else pools the saved `fits` of
/// separate studies. Finished fits are kept in the folder `keep`, and those of the same data, model
/// and seed are taken from it.
pub fn meta(
    model: Option<Input<ModelFile>>,
    fits: Vec<Input<Fit>>,
    keep: Option<&Path>,
    &MetaSettings { uncorrected, ref name }: &MetaSettings,
    session: &Session,
) -> Result<Outcome<MetaAnalysis>, Error> {
    let mut pending = Pending::new("meta", session);
    let both = || ["model", "fits"].map(Setting::named).into();
    let mut meta = match model {
        None if fits.is_empty() => return Err(SettingError::Either(both()).into()),
        Some(_) if !fits.is_empty() => return Err(SettingError::Conflict(both()).into()),
        Some(_) if !name.is_empty() => {
            return Err(SettingError::OnlyFor(Setting::named("name"), "saved fits").into());
        }
        None if keep.is_some() => {
            return Err(SettingError::OnlyFor(Setting::named("keep"), "a model's groups").into());
        }
        None => {
            let names = headings(name, &fits, "Study")?;
            let fits = names.into_iter().zip(read_named(fits)?).map(|(name, (_, fit))| (name, fit));
            pending.check_folder()?;
            MetaAnalysis::of_fits(fits.collect()).map_err(saom::Error::from)?
        }
        Some(model) => {
            let file = model.read()?;
            let (groups, specification) =
                (each_group(&file, &mut pending, session)?, file.specification()?);
            resumably(keep, &mut pending, session, |fit| {
                let settings = saom::MetaSettings { uncorrected, fit };
                Study::meta(groups, &specification, &settings, &session.run)
                    .map_err(|error| file.trace(error))
            })?
        }
    };
    meta.notes.append(&mut pending.notes);
    if !meta.converged {
        pending.fail(None);
    }
    Ok(pending.end(report::meta(&meta), meta))
}

/// The settings of [`power`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PowerSettings {
    /// The number of panels to simulate and fit
    pub panels: usize,
}

impl Default for PowerSettings {
    fn default() -> Self {
        Self { panels: saom::PowerSettings::default().panels }
    }
}

/// Simulates and refits many panels `at` assumed values, for power, bias and coverage. The model's data
/// may have only their first wave. `keep` is as for [`meta`].
pub fn power(
    model: Input<ModelFile>,
    at: Input<Fit>,
    keep: Option<&Path>,
    &PowerSettings { panels }: &PowerSettings,
    session: &Session,
) -> Result<Outcome<PowerStudy>, Error> {
    let mut pending = Pending::new("power", session);
    let (file, (name, values)) = (model.read()?, at.read()?);
    let groups = read_groups(&file, session)?;
    let template = match groups.iter().all(|panel| panel.wave_count() == 1) {
        true => {
            let study = Study::planned(groups, file.specification()?, &values.theta());
            let study = study.map_err(|error| file.trace(error))?;
            let waves = study.groups()[0].wave_count();
            pending.notes.push(format!(
                "The data have one wave, and the assumed rates make a study of {waves} waves. What is missing at the first is missing at each."
            ));
            study
        }
        false => file.study_of(groups)?,
    };
    let at = Input::Memory(name.display().to_string(), values.into());
    let (name, theta) = read_values(at, &template, &mut pending)?;
    let mut study = resumably(keep, &mut pending, session, |fit| {
        let study = template.power(&theta, &saom::PowerSettings { panels, fit }, &session.run);
        study.map_err(|error| locate(error, &name))
    })?;
    study.notes.append(&mut pending.notes);
    if study.parameters.is_empty() {
        pending.fail(None);
    }
    Ok(pending.end(report::power(&study), study))
}
