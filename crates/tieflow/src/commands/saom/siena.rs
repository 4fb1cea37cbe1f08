//! Estimating or simulating as RSiena's `siena07` and `siena` do.

use tieflow_io::SienaCall;

use super::reading::read_study;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::Error;
use crate::saom::{ModelFile, Reason, SienaFit, SienaModel, report};

/// Answers a call of `siena07` or `siena`. A fit that is cancelled gives the estimates that it has
/// reached.
pub fn siena(call: &SienaCall, session: &Session) -> Result<Outcome<SienaFit>, Error> {
    let mut pending = Pending::new("fit", session);
    let model = SienaModel::of_call(call)?;
    let file = ModelFile::of_siena(&model, call.study.data.clone())?;
    let (_, study) = read_study(file.into(), session)?;
    session.listener.estimation_starts();
    let answer = model.answer(call, &study, &session.run)?;
    let failure = answer.fit.as_ref().and_then(|fit| fit.failure.as_ref());
    // Values that were given need not meet the criteria.
    if let Some(failure) =
        failure.filter(|own| model.estimates() || own.reason == Reason::Interrupted)
    {
        pending.fail(Some(failure.to_string()));
    }
    Ok(pending.end(answer.fit.as_ref().map(report::fit), answer))
}
