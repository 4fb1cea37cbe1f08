//! Maximum likelihood, by Markov chain Monte Carlo over the paths of ministeps that agree with the
//! data (Snijders, Koskinen and Schweinberger 2010).
//!
//! Between two waves, all of a path is unseen. In continuous time, only the decisions to change
//! nothing are. One search serves both.

mod backlog;
mod batch;
mod chains;
mod gaps;
mod information;
mod moves;
mod path;
mod reach;
mod search;

use tieflow_stats::Monitor;

use super::{Ending, Estimator, search_twice};
use crate::activity::Activity;
use crate::data::Period;
use crate::error::Error;
use crate::model::{Group, Model};
use batch::Batch;
pub(crate) use chains::Chains;
#[cfg(test)]
pub(crate) use reach::{LOCAL_EFFECTS, feels};
use search::Search;

/// Refuses the kinds of model whose paths the chains cannot draw.
pub(crate) fn check(model: &Model, estimator: Estimator) -> Result<(), Error> {
    let networks = || model.periods().flat_map(|period| &period.networks);
    let rules = || networks().map(|network| &network.restrictions);
    let from_waves = estimator == Estimator::Likelihood;
    let is_large = |group: &Group| group.data.periods[0].start.stride(group.data.actors) > 1;
    let kinds = [
        (model.groups.iter().any(is_large), "a group of more than 5,000 actors"),
        (rules().any(|rules| rules.undirected), "an undirected network (`tie_rule`)"),
        (model.periods().any(Period::has_absences), "joiners and leavers (`composition`)"),
        (from_waves && rules().any(|rules| rules.max_degree < usize::MAX), "a `max_degree`"),
        (
            rules().any(|rules| !rules.exclusions.is_empty()),
            "two networks of which one excludes or contains the other",
        ),
    ];
    match kinds.into_iter().find(|&(found, _)| found) {
        Some((_, kind)) => Err(Error::NotCovered { estimator, kind }),
        None => Ok(()),
    }
}

pub(super) fn estimate(
    model: &Model,
    estimator: Estimator,
    [start, defaults]: [&[f64]; 2],
    seed: u64,
    monitor: &dyn Monitor<Activity>,
) -> Result<Ending, Error> {
    let continuous = estimator == Estimator::Continuous;
    if continuous && model.periods().any(|period| period.changes.is_none()) {
        return Err(Error::NoChanges);
    }
    for (v, variable) in model.variables.iter().enumerate() {
        let is_impossible = |&(m, period): &(usize, &Period)| {
            model.fixed[variable.rate_parameter(m)] == Some(0.0) && period.turnover[v].changes() > 0
        };
        if let Some((m, _)) = model.periods().enumerate().find(is_impossible) {
            return Err(Error::ChangeAtRateZero { variable: variable.name.clone(), period: m + 1 });
        }
    }
    let mut search = Search::new(model, Chains::new(model, continuous, seed), defaults, monitor);
    let verdict = search_twice(start, defaults, |start| search.run(start))?;

    let Search { free, chains, theta, batch, .. } = search;
    // From the logarithms of the basic rates to the rates themselves.
    let slope = |k: usize| if model.is_basic_rate(free[k]) { theta[free[k]] } else { 1.0 };
    let verdict = verdict.map(|mut precision| {
        precision.covariance =
            precision.covariance.map_with_location(|k, l, value| value * slope(k) * slope(l));
        precision
    });
    let t_ratio = if verdict.is_ok() { Batch::residual_t_ratio } else { Batch::t_ratio };
    Ok(Ending {
        estimator,
        t_ratios: (0..free.len()).map(|k| t_ratio(batch.as_ref()?, k)).collect(),
        ratio: batch.map(|batch| if verdict.is_ok() { batch.residual_ratio } else { batch.ratio }),
        simulations: chains.simulations,
        durations: Vec::new(),
        conditioned: Vec::new(),
        theta,
        free,
        verdict,
    })
}
