//! Finding the cause of a failed fit in the statistics themselves.
//!
//! A search only finds that a rate grows, or that a target is not reached. Here the
//! observed statistics are compared with those of other possible ends of each period. The moment
//! equations have no single solution if a linear combination of the statistics is the same for all
//! of them, and no finite one if the data have its least value.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rayon::prelude::*;
use tieflow_stats::{Monitor, Progress, stream};

use super::check::Diagnosis;
use super::result::{Estimator, Reason};
use crate::data::Trend;
use crate::engine::Stop;
use crate::model::{GroupValues, Model};
use crate::sample::linalg::{first_dependence, separating_direction};
use crate::sample::{Activity, Design, RunError, Sample};
use crate::state::{Change, Ministep, State, VariableId};

/// The simulations that add ends far from the observed one.
const RUNS: usize = 200;
/// Each variable is tried with at most about this many single changes.
const MOST_CHANGES: usize = 40_000;
/// The stage of their random streams, which no search uses.
const STAGE: u64 = u64::MAX - 3;

pub(super) enum Finding {
    Cause(Diagnosis),
    /// Possible ends lie on all sides of the observed ones.
    Inside,
    /// There are too many ties to try.
    Unknown,
}

/// The cause of a failure, if the statistics show one. `theta` gives no effect much weight.
pub(super) fn diagnose(
    model: &Model,
    estimator: &Estimator,
    theta: &[f64],
    seed: u64,
    monitor: &dyn Monitor<Activity>,
) -> Result<Finding, RunError> {
    let design = Design { stop: Stop::Unconditional, scored: false, seed, stage: STAGE };
    let mut sample = Sample::new(model, GroupValues::common(theta), design);
    sample.extend(Progress::new(Activity::Checking, RUNS), monitor)?;

    let mut finding = Finding::Inside;
    for (v, variable) in model.variables.iter().enumerate().filter(|(_, own)| !own.is_continuous())
    {
        let Some(mut rows) = neighbours(model, v, seed, monitor)? else {
            finding = Finding::Unknown;
            continue;
        };
        rows.extend(sample.deviations.iter().map(|run| run[variable.parameters.clone()].to_vec()));
        let first = variable.parameters.start;
        let table = |parameters: &[usize]| {
            // Sums of centred values leave rounding errors, which are no variation.
            let cell = |row: usize, k: usize| Some(rows[row][parameters[k] - first]);
            let exact = |row, k| cell(row, k).filter(|x| x.abs() > 1e-8).unwrap_or(0.0);
            DMatrix::from_fn(rows.len(), parameters.len(), exact)
        };
        let varies = |&k: &usize| model.fixed[k].is_none() && table(&[k]).amax() > 0.0;
        let all: Vec<_> = variable.parameters.clone().filter(varies).collect();
        let pick = |among: &[usize], places: Vec<usize>| -> Vec<_> {
            places.into_iter().map(|place| among[place]).collect()
        };
        if *estimator == Estimator::Moments
            && let Some(places) = first_dependence(&table(&all).tr_mul(&table(&all)))
        {
            return Ok(Finding::Cause((pick(&all, places), Reason::Collinear)));
        }

        let (rates, effects): (Vec<_>, Vec<_>) = all.iter().partition(|&&k| model.is_basic_rate(k));
        let intercept = variable.intercept.filter(|k| effects.contains(k));
        let turnover: Vec<_> = rates.iter().copied().chain(intercept).collect();
        for (among, named, reason) in [
            (&effects, &effects, Reason::Boundary),
            (&turnover, &rates, Reason::RateUnbounded),
            (&all, &effects, Reason::Boundary),
        ] {
            let Some(direction) = separating_direction(table(among)) else { continue };
            let mut extreme = pick(among, weighty(&direction));
            extreme.retain(|k| named.contains(k));
            if !extreme.is_empty() {
                return Ok(Finding::Cause((extreme, reason)));
            }
        }
    }
    Ok(finding)
}

fn weighty(direction: &DVector<f64>) -> Vec<usize> {
    (0..direction.len()).filter(|&k| direction[k].abs() > 1e-4 * direction.amax()).collect()
}

/// What each single change to the end of a period does to a variable's statistics, unless there
/// are too many to try.
fn neighbours(
    model: &Model,
    v: usize,
    seed: u64,
    monitor: &dyn Monitor<Activity>,
) -> Result<Option<Vec<Vec<f64>>>, RunError> {
    let (variable, mut rows) = (&model.variables[v], Vec::new());
    for (m, period) in model.periods().enumerate() {
        if variable.rates_of(m).all(|k| model.fixed[k] == Some(0.0)) {
            continue;
        }
        let Some(changes) = single_changes(model, variable.id, m, seed) else { return Ok(None) };
        let (targets, parameters) = (model.period_targets(m), model.slot_parameters(m));
        let buffers = || (period.predictors.clone(), period.end.clone());
        let found = changes.par_iter().map_init(buffers, |(predictors, end), &change| {
            if monitor.is_cancelled() {
                return Err(RunError::Cancelled);
            }
            end.copy_from(&period.end);
            end.apply(change);
            if let (Change::Toggle(alter), Some(_)) = (change.change, variable.tie_rule) {
                end.networks[v].toggle(alter, change.actor);
            }
            let (mut statistics, mut row) =
                (targets.to_vec(), vec![0.0; variable.parameters.len()]);
            model.measure(m, predictors, end, &mut statistics);
            for slot in variable.slots.clone() {
                row[parameters[slot] - variable.parameters.start] =
                    statistics[slot] - targets[slot];
            }
            Ok(row)
        });
        rows.extend(found.collect::<Result<Vec<_>, _>>()?);
    }
    Ok(Some(rows))
}

/// The changes to the observed end of a period that lead to another end that its start can reach.
/// In a large network they are the loss of every tie, and a sample of the new ones.
fn single_changes(
    model: &Model,
    variable: VariableId,
    m: usize,
    seed: u64,
) -> Option<Vec<Ministep>> {
    let (group, most) = (model.group_of(m), MOST_CHANGES / model.period_count().min(10));
    let (period, actors) = (group.period(m), 0..group.data.actors);
    // A step against the trend must reverse one that was observed.
    let is_open = |up: bool, since_start: isize| match period.trend(variable) {
        Trend::UpOnly => up || since_start > 0,
        Trend::DownOnly => !up || since_start < 0,
        Trend::Both => true,
    };
    let mut changes = Vec::new();
    if let Some(z) = variable.behavior() {
        let scale = group.data.scale(z);
        for actor in actors {
            let level = |state: &State| scale.level(state.attributes[z].values[actor]) as isize;
            let (now, moved) = (level(&period.end), level(&period.end) - level(&period.start));
            for (change, next) in [(Change::Down, now - 1), (Change::Up, now + 1)] {
                if (0..scale.levels() as isize).contains(&next) && is_open(next > now, moved) {
                    changes.push(Ministep { variable, actor, change });
                }
            }
        }
        return (changes.len() <= most).then_some(changes);
    }
    let [start, end] =
        [&period.start, &period.end].map(|state| &state.networks[variable.position()]);
    let mut pairs: Vec<_> = end.ties().collect();
    if 2 * pairs.len() > most {
        return None;
    } else if end.pair_count() <= most {
        pairs = actors.flat_map(|i| (0..end.alter_count()).map(move |j| (i, j))).collect();
    } else {
        let mut stream = stream(seed, STAGE - 1, m as u64);
        let mut any = |count| stream.random_range(0..count);
        pairs.extend((0..most / 2).map(|_| (any(end.actor_count()), any(end.alter_count()))));
    }
    let rules = &period.networks[variable.position()].restrictions;
    let has_room = |node| end.outgoing(node).len() < rules.max_degree;
    for (actor, alter) in pairs.into_iter().filter(|(i, j)| i != j || end.is_two_mode()) {
        let [before, now] = [start, end].map(|ties| ties.has_tie(actor, alter));
        if is_open(!now, isize::from(now) - isize::from(before))
            && (now || has_room(actor) && (!rules.undirected || has_room(alter)))
        {
            changes.push(Ministep { variable, actor, change: Change::Toggle(alter) });
        }
    }
    Some(changes)
}
