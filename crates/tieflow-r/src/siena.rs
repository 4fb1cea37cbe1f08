//! RSiena's `siena07` and `siena`.

use tieflow::commands::{Status, saom};
use tieflow::io::SienaCall;

use crate::call::{Answer, Call, Reply};

/// Takes the arguments as R has serialised them.
pub fn answer(call: &Call) -> Answer {
    let arguments = call.required("serialised")?.raw().cloned().unwrap_or_default();
    call.compute(move |session| {
        let outcome = saom::siena(&SienaCall::read(&arguments)?, session)?;
        let failure = match &outcome.status {
            Status::Done => None,
            Status::NotConverged(why) => why.clone(),
        };
        let report = outcome.report.as_ref().map(|report| report.terminal(None));
        let value = outcome.finish()?.value.with("report", report);
        Ok(Reply { value, failure, error: None })
    })
}
