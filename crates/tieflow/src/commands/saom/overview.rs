//! What comes before a fit: a starting model, a description of its data, and the effects.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::reading::read_groups;
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::{Remark, Session};
use crate::error::Error;
use crate::saom::{self, Definition, Descriptions, ModelFile, StartingModel, Study, report};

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
    pub effects: Vec<&'static Definition>,
}

/// All effects, or the one with this name.
pub fn effects(name: Option<&str>, session: &Session) -> Result<Outcome<Catalogue>, Error> {
    let pending = Pending::new("effects", session);
    pending.check_folder()?;
    let effects = match name {
        Some(name) => vec![saom::definition(name).map_err(saom::Error::from)?],
        None => saom::catalogue().collect(),
    };
    Ok(pending.end(report::effects(&effects), Catalogue { effects }))
}
