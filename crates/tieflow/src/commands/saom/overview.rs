//! What comes before a fit: a starting model, a description of its data, and the effects.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reading::{read_groups, read_study};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::{Remark, Session};
use crate::error::Error;
use crate::saom::{self, Descriptions, Entry, ModelFile, StartingModel, Study, report};

const MODEL_NAME: &str = "model.toml";

/// Writes a commented starting model for some files and folders: as `output`, or else as
/// `model.toml` in the session's folder or the working directory.
pub fn init(
    files: &[PathBuf],
    output: Option<&Path>,
    session: &Session,
) -> Result<Outcome<StartingModel>, Error> {
    let pending = Pending::new("init", session);
    let path = output.map(Into::into).or_else(|| pending.path(MODEL_NAME));
    let start = saom::write_starting_model(files, &path.unwrap_or(MODEL_NAME.into()))?;
    start.doubts.iter().for_each(|guess| session.listener.tell(Remark::Check, guess.clone()));
    Ok(pending.end(None, start))
}

/// Ties, turnover, Jaccard indices, scores and missing values.
pub fn describe(
    model: Input<ModelFile>,
    session: &Session,
) -> Result<Outcome<Descriptions>, Error> {
    let pending = Pending::new("description", session);
    let file = model.read()?;
    let groups = read_groups(&file, session)?;
    pending.check_folder()?;
    let found =
        Study::describe(&groups, &file.specification()?).map_err(|error| file.trace(error))?;
    Ok(pending.end(report::descriptions(&found), found))
}

/// Effects with their formulas.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Catalogue {
    /// The effects.
    pub effects: Vec<Entry>,
}

/// The settings of [`effects`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EffectsSettings {
    /// List only the effects that have all of these words in their name, formula, meaning, source or family
    pub search: Option<String>,
}

/// All effects, or those that the variables of a model can have. A `name` picks one; if it is no
/// effect's, its words are searched for, and if it ends in `.toml` it is the model.
pub fn effects(
    name: Option<&str>,
    model: Option<Input<ModelFile>>,
    settings: &EffectsSettings,
    session: &Session,
) -> Result<Outcome<Catalogue>, Error> {
    let pending = Pending::new("effects", session);
    pending.check_folder()?;
    let (name, model) = match (name, model) {
        (Some(file), None) if file.ends_with(".toml") => (None, Some(file.into())),
        given => given,
    };
    let mut effects = named(name).map_err(saom::Error::from)?;
    effects.retain(|effect| settings.search.as_ref().is_none_or(|words| effect.matches(words)));
    if let Some(model) = model {
        let (_, study) = read_study(model, session)?;
        effects.iter_mut().for_each(|effect| effect.uses = study.uses(effect.definition));
        effects.retain(|effect| !effect.uses.is_empty());
    }
    Ok(pending.end(report::effects(&effects), Catalogue { effects }))
}

fn named(name: Option<&str>) -> Result<Vec<Entry>, saom::ParseError> {
    let all = saom::catalogue().map(Entry::new);
    let Some(name) = name else { return Ok(all.collect()) };
    saom::definition(name).map(|only| vec![Entry::new(only)]).or_else(|unknown| {
        let found: Vec<_> = all.filter(|effect| effect.matches(name)).collect();
        // A model file would refuse a name in the wrong case, so the right one is told.
        let is_misspelt = found.iter().any(|effect| effect.name.eq_ignore_ascii_case(name));
        if found.is_empty() || is_misspelt { Err(unknown) } else { Ok(found) }
    })
}
