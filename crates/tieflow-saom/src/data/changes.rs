//! Changes whose times are known, as the ministeps of each period.

use tieflow_graph::{Changed, Moment, Panel, TieValue, TimedChange};

use super::{DataError, Period, VariableError};
use crate::state::{Change, Ministep, VariableId};

/// Refuses a panel with a missing value, from which no change could be told.
pub(crate) fn check_complete(panel: &Panel) -> Result<(), DataError> {
    let networks = (panel.networks.iter())
        .map(|x| (&x.name, x.waves.iter().position(|wave| wave.missing().tie_count() > 0)));
    let behaviors = (panel.behaviors.iter())
        .map(|z| (&z.name, z.waves.iter().position(|wave| wave.contains(&None))));
    match networks.chain(behaviors).find_map(|(name, wave)| Some((name, wave?))) {
        Some((name, m)) => {
            Err(DataError::variable(name, VariableError::MissingBesideChanges(m + 1)))
        }
        None => Ok(()),
    }
}

/// The scores that a behaviour passes through.
pub(super) fn scores(panel: &Panel, z: usize) -> impl Iterator<Item = f64> + '_ {
    panel.changes.iter().flatten().filter_map(move |change| match change.value {
        Changed::Score { behavior, score } if behavior == z => Some(score.into()),
        _ => None,
    })
}

/// Gives each period its changes, which must lead from its first wave to its second.
pub(super) fn add(panel: &Panel, periods: &mut [Period]) -> Result<(), DataError> {
    let Some(mut rest) = panel.changes.as_deref() else { return Ok(()) };
    if let Some(z) = panel.continuous.first() {
        return Err(DataError::variable(&z.name, VariableError::ContinuousBesideChanges));
    }
    check_complete(panel)?;
    let study = 1.0..=1.0 + periods.len() as f64;
    if !rest.is_sorted_by_key(|c| c.time) || !rest.iter().all(|c| study.contains(&c.time)) {
        return Err(DataError::ChangeTimes);
    }
    for (m, period) in periods.iter_mut().enumerate() {
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|change| change.time <= (m + 2) as f64));
        let mut moment = panel.moment(m);
        let mut ministeps = Vec::new();
        let mut counts = vec![0_usize; period.turnover.len()];
        for change @ &TimedChange { time, actor, value } in own {
            let rose = moment.apply(change).map_err(|cause| DataError::Change { time, cause })?;
            let (variable, change) = match value {
                Changed::Tie { network, alter, .. } => {
                    (VariableId::Network(network), Change::Toggle(alter))
                }
                Changed::Score { behavior, .. } => {
                    (VariableId::Behavior(behavior), if rose { Change::Up } else { Change::Down })
                }
            };
            counts[variable.index(panel.networks.len())] += 1;
            ministeps.push((time - (m + 1) as f64, Ministep { variable, actor, change }));
            if let VariableId::Network(x) = variable
                && moment.networks[x].ties().outgoing(actor).len()
                    > period.networks[x].restrictions.max_degree
            {
                let cause = VariableError::ChangeAboveMaxDegree(panel.actors.ids()[actor].clone());
                return Err(DataError::variable(&panel.networks[x].name, cause));
            }
        }
        check_end(panel, &moment, m + 1)?;
        for (turnover, count) in period.turnover.iter_mut().zip(counts) {
            turnover.undone = count.saturating_sub(turnover.distance());
        }
        for (network, turnover) in period.networks.iter_mut().zip(&period.turnover) {
            (network.turnover, network.restrictions.trend) = (*turnover, turnover.trend());
        }
        period.changes = Some(ministeps);
    }
    Ok(())
}

/// That the changes have led to a wave. Structural values come and go by design, unlisted.
fn check_end(panel: &Panel, moment: &Moment, wave: usize) -> Result<(), DataError> {
    let networks = panel.networks.iter().zip(&moment.networks).map(|(network, reached)| {
        let seen = &network.waves[wave];
        let differs = |&(i, j): &(usize, usize)| match (seen.get(i, j), reached.get(i, j)) {
            (TieValue::Observed(one), TieValue::Observed(other)) => one != other,
            _ => false,
        };
        (&network.name, seen.ties().ties().chain(reached.ties().ties()).find(differs).map(|t| t.0))
    });
    let behaviors = panel.behaviors.iter().zip(&moment.behaviors).map(|(behavior, reached)| {
        (&behavior.name, behavior.waves[wave].iter().zip(reached).position(|(a, b)| a != b))
    });
    match networks.chain(behaviors).find_map(|(name, actor)| Some((name, actor?))) {
        Some((name, actor)) => {
            let actor = panel.actors.ids()[actor].clone();
            Err(DataError::variable(name, VariableError::ChangesMissWave { wave: wave + 1, actor }))
        }
        None => Ok(()),
    }
}
