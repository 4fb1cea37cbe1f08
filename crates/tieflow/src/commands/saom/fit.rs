//! Estimating a model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_io::release_input;

use super::reading::{read_study, read_values};
use super::refit::resumably;
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::{Error, SettingError};
use crate::saom::fit_file::in_file;
use crate::saom::{self, Fit, ModelFile, limits, report};

/// The settings of [`fit`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FitSettings {
    /// Impute the missing ties and scores this many times, fit each completed panel, and pool the
    /// fits by Rubin's rules; 20 to 50 are usual
    #[schemars(title = "M")]
    pub imputations: Option<usize>,
}

/// Estimates a model, `from` some earlier estimates if they are given. A fit that is cancelled
/// gives the estimates that it has reached; one of imputations resumes from those that it has fitted.
pub fn fit(
    model: Input<ModelFile>,
    from: Option<Input<Fit>>,
    &FitSettings { imputations }: &FitSettings,
    session: &Session,
) -> Result<Outcome<Fit>, Error> {
    let [fewest, most] = limits::IMPUTATIONS;
    imputations.map_or(Ok(()), |count| SettingError::check("imputations", count, fewest..=most))?;
    let mut pending = Pending::new("fit", session);
    let (file, study) = read_study(model, session)?;
    if imputations.is_none() {
        session.listener.estimation_starts();
    }
    let from = from.map(|values| read_values(values, &study, &mut pending));
    let (start_name, start) = from.transpose()?.unzip();
    start_name.iter().for_each(|path| release_input(path));
    pending.check_folder()?;

    let locate = |error: saom::Error| match &start_name {
        Some(name) if error.is_about_values() => in_file(name, error),
        _ => file.trace(error),
    };
    let mut fit = match imputations {
        Some(count) => resumably(None, &mut pending, session, |own| {
            study
                .fit_imputed(count, &saom::FitSettings { start, ..own }, &session.run)
                .map_err(locate)
        })?,
        None => {
            let settings =
                saom::FitSettings { start, workers: session.workers, ..Default::default() };
            study.fit(settings, &session.run).map_err(locate)?
        }
    };
    fit.notes.append(&mut pending.notes);
    if let Some(failure) = &fit.failure {
        pending.fail(Some(failure.to_string()));
    }
    Ok(pending.end(report::fit(&fit), fit))
}
