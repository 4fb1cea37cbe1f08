//! Changes whose times are known, as the ministeps of each period.

use tieflow_graph::{Changed, Moment, Panel, TieValue, TimedChange};

use super::{DataError, Period, Trend, VariableError};
use crate::state::{Change, Event, Ministep, State, VariableId, ties_of};

/// The first variable with a missing value, and that wave.
fn first_missing(panel: &Panel) -> Option<(&String, usize)> {
    let networks = (panel.networks.iter())
        .map(|x| (&x.name, x.waves.iter().position(|wave| wave.missing().tie_count() > 0)));
    let behaviors = (panel.behaviors.iter())
        .map(|z| (&z.name, z.waves.iter().position(|wave| wave.contains(&None))));
    networks.chain(behaviors).find_map(|(name, wave)| Some((name, wave?)))
}

/// Refuses a panel with a missing value, whose simulated changes nobody could have seen.
pub(crate) fn check_complete(panel: &Panel) -> Result<(), DataError> {
    first_missing(panel).map_or(Ok(()), |(name, m)| {
        Err(DataError::variable(name, VariableError::MissingBesideChanges(m + 1)))
    })
}

/// The scores that a behaviour passes through.
pub(super) fn scores(panel: &Panel, z: usize) -> impl Iterator<Item = f64> + '_ {
    panel.changes.iter().flatten().filter_map(move |change| match change.value {
        Changed::Score { behavior, score } if behavior == z => Some(score.into()),
        _ => None,
    })
}

/// Those of a period, counted from 0, if all are in order of time.
fn of_period(changes: &[TimedChange], m: usize) -> &[TimedChange] {
    let end = |m: usize| changes.partition_point(|change| change.time <= (m + 2) as f64);
    &changes[m.checked_sub(1).map_or(0, end)..end(m)]
}

/// Checks a panel's timed changes. If it has missing values too, returns it with those filled in
/// that follow from the changes and the other waves.
pub(super) fn complete(panel: &Panel, periods: usize) -> Result<Option<Panel>, DataError> {
    let Some(changes) = &panel.changes else { return Ok(None) };
    if let Some(z) = panel.continuous.first() {
        return Err(DataError::variable(&z.name, VariableError::ContinuousBesideChanges));
    }
    let study = 1.0..=1.0 + periods as f64;
    if !changes.is_sorted_by_key(|c| c.time) || !changes.iter().all(|c| study.contains(&c.time)) {
        return Err(DataError::ChangeTimes);
    } else if first_missing(panel).is_none() {
        return Ok(None);
    }
    let mut full = panel.clone();
    for m in 0..periods {
        let mut moment = full.moment(m);
        for change @ &TimedChange { time, .. } in of_period(changes, m) {
            full.replay(&mut moment, change).map_err(|cause| DataError::Change { time, cause })?;
        }
        fill_in(&mut full, m + 1, &moment);
    }
    for m in (0..periods).rev() {
        let mut moment = full.moment(m + 1);
        for &TimedChange { actor, value, .. } in of_period(changes, m).iter().rev() {
            match value {
                Changed::Tie { network, alter, present } => {
                    moment.networks[network].set(actor, alter, TieValue::Observed(!present))
                }
                // A score may have come from either side.
                Changed::Score { behavior, .. } => moment.behaviors[behavior][actor] = None,
            }
        }
        fill_in(&mut full, m, &moment);
    }
    Ok(Some(full))
}

/// Gives the values that are missing in a wave those that a moment has.
fn fill_in(panel: &mut Panel, wave: usize, moment: &Moment) {
    for (network, known) in panel.networks.iter_mut().zip(&moment.networks) {
        let wave = &mut network.waves[wave];
        let unknown = known.missing().union(&known.structural().clone().into());
        let found = wave.missing().without(&unknown);
        wave.set_missing(wave.missing().without(&found));
        for (i, j) in known.ties().ties().filter(|&(i, j)| found.has_tie(i, j)) {
            wave.set(i, j, TieValue::Observed(true));
        }
    }
    for (behavior, known) in panel.behaviors.iter_mut().zip(&moment.behaviors) {
        behavior.waves[wave].iter_mut().zip(known).for_each(|(own, known)| *own = own.or(*known));
    }
}

/// Gives each period its changes, which must lead from its first wave to its second. The panel
/// must be as [`complete`] leaves it.
pub(super) fn add(panel: &Panel, periods: &mut [Period]) -> Result<(), DataError> {
    let Some(changes) = &panel.changes else { return Ok(()) };
    for (m, period) in periods.iter_mut().enumerate() {
        let (mut moment, mut ministeps) = (panel.moment(m), Vec::new());
        // Each variable's falls and rises, and the place and score of the changes that may be either.
        let (mut counts, mut unsure) = (vec![[0_usize; 2]; period.turnover.len()], Vec::new());
        let start = &period.start;
        let absent = start.absent.iter().map(|&actor| (0.0, None, actor));
        let nodes = start.absent_nodes.iter().map(|&(x, node)| (0.0, Some(x), node));
        let leavers = period.composition_changes.iter().filter(|own| own.event == Event::Leave);
        let all = absent.chain(nodes).chain(leavers.map(|own| (own.time, own.network, own.node)));
        let mut absences = all.filter(|_| !start.absent_are_passive).peekable();
        for change @ &TimedChange { time, actor, value } in of_period(changes, m) {
            while let Some((_, x, node)) = absences.next_if(|own| (m + 1) as f64 + own.0 < time) {
                give_starting_ties(&mut moment, start, x, node);
            }
            let before = match value {
                Changed::Score { behavior: z, .. } => {
                    moment.behaviors.get(z).and_then(|z| z.get(actor))
                }
                Changed::Tie { .. } => None,
            };
            let was_missing = before == Some(&None);
            let rose = moment.apply(change).map_err(|cause| DataError::Change { time, cause })?;
            let (variable, change) = match value {
                Changed::Tie { network, alter, .. } => {
                    (VariableId::Network(network), Change::Toggle(alter))
                }
                Changed::Score { behavior, .. } => {
                    (VariableId::Behavior(behavior), if rose { Change::Up } else { Change::Down })
                }
            };
            match value {
                Changed::Score { score, .. } if was_missing => {
                    unsure.push((ministeps.len(), score))
                }
                _ => counts[variable.index(panel.networks.len())][usize::from(rose)] += 1,
            }
            ministeps.push((time - (m + 1) as f64, Ministep { variable, actor, change }));
            if let VariableId::Network(x) = variable
                && moment.networks[x].ties().outgoing(actor).len()
                    > period.networks[x].restrictions.max_degree
            {
                let cause = VariableError::ChangeAboveMaxDegree(panel.actors.ids()[actor].clone());
                return Err(DataError::variable(&panel.networks[x].name, cause));
            }
        }
        absences.for_each(|(_, x, node)| give_starting_ties(&mut moment, start, x, node));
        check_end(panel, period, &moment, m + 1)?;
        for (place, score) in unsure {
            choose_direction(period, &mut ministeps[place].1, score, &mut counts);
        }
        for (turnover, [falls, rises]) in period.turnover.iter_mut().zip(counts) {
            let is_one_way = falls.min(rises) == 0 && turnover.trend() != Trend::Both;
            let unseen = (falls + rises).saturating_sub(turnover.distance());
            turnover.undone = if is_one_way { 0 } else { unseen };
        }
        for (network, turnover) in period.networks.iter_mut().zip(&period.turnover) {
            (network.turnover, network.restrictions.trend) = (*turnover, turnover.trend());
        }
        period.changes = Some(ministeps);
    }
    Ok(())
}

/// Gives one who is absent the ties that it will join with, whatever the wave or its last spell left it.
fn give_starting_ties(moment: &mut Moment, start: &State, network: Option<usize>, node: usize) {
    for (x, (wave, start)) in moment.networks.iter_mut().zip(&start.networks).enumerate() {
        for (i, j) in [wave.ties(), start].map(|ties| ties_of(ties, x, network, node)).concat() {
            if matches!(wave.get(i, j), TieValue::Observed(_)) {
                wave.set(i, j, TieValue::Observed(start.has_tie(i, j)));
            }
        }
    }
}

/// Makes the first change of a score that was missing go as the others do, if its range allows, and
/// starts the period accordingly.
fn choose_direction(
    period: &mut Period,
    ministep: &mut Ministep,
    score: i32,
    counts: &mut [[usize; 2]],
) {
    let z = ministep.variable.position();
    let scale = period.start.variables.behaviors[z].1;
    let counts = &mut counts[ministep.variable.index(period.networks.len())];
    let level = scale.level(f64::from(score) - scale.mean);
    let rose = level > 0 && (level + 1 == scale.levels() || counts[1] >= counts[0]);
    counts[usize::from(rose)] += 1;
    ministep.change = if rose { Change::Up } else { Change::Down };
    period.start.attributes[z].values[ministep.actor] =
        scale.value(if rose { level - 1 } else { level + 1 });
}

/// That the changes have led to a wave. Structural values come and go by design, unlisted, and so do
/// the values of those who are absent.
fn check_end(
    panel: &Panel,
    period: &Period,
    moment: &Moment,
    wave: usize,
) -> Result<(), DataError> {
    let networks = panel.networks.iter().zip(&moment.networks).zip(&period.networks);
    let networks = networks.map(|((network, reached), own)| {
        let seen = &network.waves[wave];
        let differs = |&(i, j): &(usize, usize)| match (seen.get(i, j), reached.get(i, j)) {
            (TieValue::Observed(one), TieValue::Observed(other)) => {
                one != other && own.counts(i, j)
            }
            _ => false,
        };
        (&network.name, seen.ties().ties().chain(reached.ties().ties()).find(differs).map(|t| t.0))
    });
    let behaviors = panel.behaviors.iter().enumerate().map(|(z, behavior)| {
        let counts = &period.predictors.of_behaviors.attributes[z].known;
        let differs = |&i: &usize| {
            let scores = behavior.waves[wave][i].zip(moment.behaviors[z][i]);
            scores.is_some_and(|(a, b)| a != b)
                && (counts[i] || behavior.waves[wave - 1][i].is_none())
        };
        (&behavior.name, (0..counts.len()).find(differs))
    });
    match networks.chain(behaviors).find_map(|(name, actor)| Some((name, actor?))) {
        Some((name, actor)) => {
            let actor = panel.actors.ids()[actor].clone();
            Err(DataError::variable(name, VariableError::ChangesMissWave { wave: wave + 1, actor }))
        }
        None => Ok(()),
    }
}
