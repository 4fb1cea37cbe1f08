//! Several saved fits: their names, and Rubin's rules for those of a user's own imputations.

use std::collections::HashSet;

use tieflow_graph::Setting;

use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::{Error, ModelFileError, SettingError};
use crate::saom::fit_file::in_file;
use crate::saom::{self, Fit, pool_imputations, report};

/// The given names, or else those of the files, or else a word with each fit's number.
pub(super) fn headings(
    names: &[String],
    fits: &[Input<Fit>],
    word: &str,
) -> Result<Vec<String>, SettingError> {
    let (given, needed) = (names.len(), fits.len());
    if given == needed {
        return Ok(names.to_vec());
    } else if given > 0 {
        return Err(SettingError::ForEachFit { setting: Setting::named("name"), given, needed });
    }
    let names: Vec<_> = fits.iter().filter_map(heading).collect();
    let are_distinct = names.iter().collect::<HashSet<_>>().len() == needed;
    Ok(if are_distinct { names } else { (1..=needed).map(|k| format!("{word} {k}")).collect() })
}

/// A saved fit is called `fit.json`, so there it is the folder that tells them apart.
fn heading(fit: &Input<Fit>) -> Option<String> {
    let Input::File(path) = fit else { return None };
    let stem = path.file_stem()?;
    let name = if stem == "fit" { path.parent()?.file_name()? } else { stem };
    Some(name.to_string_lossy().into())
}

/// Each fit, with its name in messages.
pub(super) fn read_named(fits: Vec<Input<Fit>>) -> Result<Vec<(String, Fit)>, Error> {
    let read = |fit: Input<Fit>| {
        let (name, fit) = fit.read()?;
        if fit.parameters.is_empty() {
            let why = "not the JSON of a fit: it has no parameters".into();
            return Err(in_file(&name, ModelFileError::Syntax(why)));
        }
        Ok((name.display().to_string(), fit))
    };
    fits.into_iter().map(read).collect()
}

/// Pools the fits of one model to several imputations of one panel, by Rubin's rules.
pub fn pool(fits: Vec<Input<Fit>>, session: &Session) -> Result<Outcome<Fit>, Error> {
    let pending = Pending::new("fit", session);
    let fits = read_named(fits)?;
    pending.check_folder()?;
    let fit = pool_imputations(&fits).map_err(saom::Error::from)?;
    Ok(pending.end(report::fit(&fit), fit))
}
