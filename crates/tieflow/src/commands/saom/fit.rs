//! Estimating a model.

use tieflow_io::release_input;

use super::reading::{read_study, read_values};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::Error;
use crate::saom::fit_file::in_file;
use crate::saom::{Estimator, Fit, FitSettings, Method, ModelFile, report};

/// Estimates a model, `from` some earlier estimates if they are given. A fit that is cancelled
/// gives the estimates that it has reached.
pub fn fit(
    model: Input<ModelFile>,
    from: Option<Input<Fit>>,
    session: &Session,
) -> Result<Outcome<Fit>, Error> {
    let mut pending = Pending::new("fit", session);
    let (file, study) = read_study(model, session)?;
    session.listener.estimation_starts();
    let from = from.map(|values| read_values(values, &study, &mut pending));
    let (start_name, start) = from.transpose()?.unzip();
    start_name.iter().for_each(|path| release_input(path));
    pending.check_folder()?;
    if session.workers.is_some() && study.method(Method::Auto).estimator() != Estimator::Moments {
        session.note("maximum likelihood runs here, and not on the workers");
    }

    let settings = FitSettings { start, workers: session.workers, ..FitSettings::default() };
    let mut fit = study.fit(settings, &session.run).map_err(|error| match &start_name {
        Some(name) if error.is_about_values() => in_file(name, error),
        _ => file.trace(error),
    })?;
    fit.notes.append(&mut pending.notes);
    if let Some(failure) = &fit.failure {
        pending.fail(Some(failure.to_string()));
    }
    Ok(pending.end(report::fit(&fit), fit))
}
