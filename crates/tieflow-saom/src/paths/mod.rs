//! Paths of ministeps that agree with the data, and a Markov chain over them (Snijders, Koskinen
//! and Schweinberger 2010).

#[cfg(test)]
mod audit;
mod chain;
mod complete;
mod cursor;
mod editor;
mod error;
mod evidence;
mod group;
mod initial;
mod moves;
mod presence;
mod probe;
mod rates;
mod reach;
mod sampler;
mod table;
mod timeline;

use serde::{Deserialize, Serialize};

use crate::data::Period;
use crate::model::{Group, Model};
#[cfg(test)]
pub(crate) use audit::{audit, audit_sparse_rows};
pub(crate) use chain::Chain;
pub(crate) use complete::{CompleteData, Expansion};
pub use error::PathError;
pub(crate) use group::{GroupSampler, record_width};
pub use sampler::{Path, PathSampler, TimedMinistep};

/// What a path must agree with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Observed {
    /// The two waves of its period. All its ministeps are unobserved.
    Waves,
    /// The timed changes. Only the decisions to change nothing are unobserved.
    Changes,
}

impl Observed {
    /// The name of the estimator that uses such paths.
    pub(crate) fn estimator(self) -> &'static str {
        match self {
            Self::Waves => "maximum likelihood",
            Self::Changes => "maximum likelihood in continuous time",
        }
    }
}

/// Refuses the kinds of model whose paths the chains cannot draw.
pub(crate) fn check(model: &Model, observed: Observed) -> Result<(), PathError> {
    let is_undirected = model.variables.iter().any(|own| own.tie_rule.is_some());
    let is_large = |group: &Group| group.data.periods[0].start.stride(group.data.actors) > 1;
    let kinds = [
        (model.has_continuous(), "a continuous behaviour"),
        (model.has_settings(), "`settings`"),
        (!model.further_statistics().is_empty(), "statistics under `gmm`"),
        (model.groups.iter().any(is_large), "a group of more than 5,000 actors"),
        (is_undirected && observed == Observed::Changes, "an undirected network (`tie_rule`)"),
        (model.variables.iter().any(|own| own.rules.double_step > 0.0), "a `double_step`"),
    ];
    match kinds.into_iter().find(|&(found, _)| found) {
        Some((_, kind)) => Err(PathError::NotCovered { observed, kind }),
        None => Ok(()),
    }
}

/// Refuses data that no path agrees with.
pub(crate) fn check_data(model: &Model, observed: Observed) -> Result<(), PathError> {
    if observed == Observed::Changes && model.periods().any(|period| period.changes.is_none()) {
        return Err(PathError::NoChanges);
    }
    for (v, variable) in model.variables.iter().enumerate() {
        let is_impossible = |&(m, period): &(usize, &Period)| {
            model.fixed[variable.rate_parameter(m)] == Some(0.0) && period.turnover[v].changes() > 0
        };
        if let Some((m, _)) = model.periods().enumerate().find(is_impossible) {
            return Err(PathError::ChangeAtRateZero {
                variable: variable.name.clone(),
                period: m + 1,
            });
        }
    }
    Ok(())
}
