//! The model and the values that a command is given.

use std::path::{Path, PathBuf};

use tieflow_graph::{Panel, Setting};

use crate::commands::input::Input;
use crate::commands::outcome::Pending;
use crate::commands::session::Session;
use crate::error::{Error, SettingError};
use crate::saom::fit_file::in_file;
use crate::saom::{self, Fit, ModelFile, Study, Theta};

/// A model's data. Their notes are told before the work starts.
pub(super) fn read_groups(file: &ModelFile, session: &Session) -> Result<Vec<Panel>, Error> {
    let groups = file.groups()?;
    groups.iter().flat_map(|panel| &panel.notes).for_each(|note| session.note(note));
    Ok(groups)
}

pub(super) fn read_study(
    model: Input<ModelFile>,
    session: &Session,
) -> Result<(ModelFile, Study), Error> {
    let file = model.read()?;
    let study = file.study_of(read_groups(&file, session)?)?;
    Ok((file, study))
}

/// The name of some values, and the values. Those that the study does not use get a note.
pub(super) fn read_values(
    values: Input<Fit>,
    study: &Study,
    pending: &mut Pending,
) -> Result<(PathBuf, Theta), Error> {
    let (name, fit) = values.read()?;
    let theta = fit.theta();
    for parameter in study.unused(&theta) {
        pending.note(format!("`{parameter}` of {} is not in the model", name.display()));
    }
    Ok((name, theta))
}

/// Adds the name of the values, or the setting, that is at fault.
pub(super) fn locate(error: saom::Error, values: &Path) -> Error {
    match error {
        saom::Error::Added(_) | saom::Error::AlreadyInModel(_) => {
            SettingError::Unsuited(Setting::named("add"), error.into()).into()
        }
        _ if error.is_about_values() => in_file(values, error),
        _ => error.into(),
    }
}
