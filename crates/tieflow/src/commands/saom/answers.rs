//! What follows from a fit's estimates: decompositions, choices and scenarios.

use super::reading::{locate, read_study};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::Error;
use crate::saom::{
    self, ChoiceSettings, ChoicesAtWaves, DecomposeSettings, Decompositions, Fit, ModelFile, Study,
    WhatIf, WhatIfSettings, report,
};

/// Reads a model and its fit, and puts a question to them.
fn ask<T>(
    (model, at): (Input<ModelFile>, Input<Fit>),
    pending: &Pending,
    session: &Session,
    question: impl FnOnce(&Study, &Fit) -> Result<T, saom::Error>,
) -> Result<T, Error> {
    let ((name, fit), (_, study)) = (at.read()?, read_study(model, session)?);
    pending.check_folder()?;
    question(&study, &fit).map_err(|error| locate(error, &name))
}

/// Splits the autocorrelation of behaviours on networks into trend, control, selection, influence
/// and an indeterminate part.
pub fn decompose(
    model: Input<ModelFile>,
    at: Input<Fit>,
    settings: &DecomposeSettings,
    session: &Session,
) -> Result<Outcome<Decompositions>, Error> {
    let (mut pending, run) = (Pending::new("decomposition", session), &session.run);
    let found =
        ask((model, at), &pending, session, |study, fit| study.decompose(fit, settings, run))?;
    if let Some(failure) = found.refits.iter().find_map(report::refit_failure) {
        pending.fail(Some(failure));
    }
    Ok(pending.end(report::decompositions(&found), found))
}

/// Gives actors' options at the start of each period, with marginal effects and the entropy measure.
pub fn choices(
    model: Input<ModelFile>,
    at: Input<Fit>,
    settings: &ChoiceSettings,
    session: &Session,
) -> Result<Outcome<ChoicesAtWaves>, Error> {
    let (pending, run) = (Pending::new("choices", session), &session.run);
    let found = ask((model, at), &pending, session, |study, fit| {
        study.choices_at_waves(fit, settings, run)
    })?;
    Ok(pending.end(report::choices(&found), found))
}

/// Compares the outcomes of a fit with those under other parameters, covariates or starting scores.
pub fn what_if(
    model: Input<ModelFile>,
    at: Input<Fit>,
    settings: &WhatIfSettings,
    session: &Session,
) -> Result<Outcome<WhatIf>, Error> {
    let (pending, run) = (Pending::new("what-if", session), &session.run);
    let found =
        ask((model, at), &pending, session, |study, fit| study.what_if(fit, settings, run))?;
    Ok(pending.end(report::what_if(&found), found))
}
