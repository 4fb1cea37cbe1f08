//! How contacts become links, and what of that comes from the data.

use tieflow_graph::{EventLog, Sampling};

use crate::error::Error;
use crate::links::TieRule;

/// The paper's longest pause within a record, in seconds.
const USUAL_STEP: f64 = 20.0;

/// How contacts become links.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// The longest pause within one record, in the unit of the times. By default it is the interval
    /// at which the contacts were logged.
    pub step: Option<f64>,
    /// The tie rule. Where ids are not integers, [`TieRule::Paper`] gives way to [`TieRule::All`].
    pub ties: TieRule,
}

impl Settings {
    /// The settings that are used on any window of a log, and the notes of its results.
    pub fn settled(&self, log: &EventLog) -> Result<(Self, Vec<String>), Error> {
        let mut notes = log.unweighted_notes();
        let ties = self.tie_rule(log);
        if ties != self.ties {
            notes.push("the ids are not integers, so the tie rule is `all`".into());
        }
        let (step, note) = self.step(log)?;
        notes.extend(note);
        // The error of an `f64` is not worth a note.
        let rounding = log.rounding();
        notes.extend((rounding > 1e-6 * step).then(|| {
            format!("the times are rounded, so a pause may exceed the step by {rounding:.1e}")
        }));
        Ok((Self { step: Some(step), ties }, notes))
    }

    pub(crate) fn tie_rule(&self, log: &EventLog) -> TieRule {
        if self.ties == TieRule::Paper && !log.has_integer_ids() { TieRule::All } else { self.ties }
    }

    /// The step, with a note if it is neither given nor the paper's.
    pub(crate) fn step(&self, log: &EventLog) -> Result<(f64, Option<String>), Error> {
        if let Some(step) = self.step {
            return if step >= 0.0 { Ok((step, None)) } else { Err(Error::Step(step)) };
        }
        match log.sampling() {
            Sampling::Spells => {
                Ok((0.0, Some("spells that touch or overlap are one record".into())))
            }
            Sampling::Grid(USUAL_STEP) => Ok((USUAL_STEP, None)),
            Sampling::Grid(step) => Ok((
                step,
                Some(format!("contacts are logged at intervals of {step}, so that is the step")),
            )),
            Sampling::Unclear(pause) => Err(Error::UnclearStep(pause)),
            Sampling::Separate(shortest) => {
                let step = match log.time_unit() {
                    Ok(unit) => USUAL_STEP / unit.seconds(),
                    Err(_) if shortest > USUAL_STEP => USUAL_STEP,
                    Err(_) => return Err(Error::UnclearStep(shortest)),
                };
                let note =
                    "contacts repeat at no fixed interval, so the step is the paper's 20 seconds";
                Ok((step, (shortest <= step).then(|| note.into())))
            }
        }
    }
}
