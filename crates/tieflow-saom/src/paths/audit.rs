//! Holds the probabilities that an [`Editor`] keeps to those of a simulator that follows its path.

use nalgebra::DVector;
use tieflow_stats::stream;

use super::chain::{END, Replay, Step, share};
use super::cursor::Cursor;
use super::editor::{Editor, Weigher};
use super::evidence::Evidence;
use super::moves::{Move, Pairs, Shifts, StartValues};
use super::table::Room;
use super::{Expansion, GroupSampler, Observed};
use crate::engine::GroupProcess;
use crate::model::{Model, Options};
use crate::state::State;

/// Sweeps the first period, with tables if the model has any or else without, and returns the
/// number of steps that it compared.
pub(crate) fn audit(model: &Model, theta: &[f64], has_tables: bool) -> Result<usize, String> {
    let (compared, _) = sweep(model, theta, has_tables.then_some(Room::USUAL))?;
    audit_changes(model, theta).map(|()| compared)
}

/// Likewise with sparse rows, with the fixed factors kept and without. The first network must have
/// a table. As the ratios of the proposals are the same too, the paths must be those of dense rows.
pub(crate) fn audit_sparse_rows(model: &Model, theta: &[f64]) -> Result<usize, String> {
    let (compared, path) = sweep(model, theta, Some(Room::USUAL))?;
    for fixed in [Room::USUAL.fixed, 0.0] {
        if sweep(model, theta, Some(Room { dense: 0.0, fixed }))?.1 != path {
            return Err(format!("another path with room for {fixed} fixed factors"));
        }
    }
    Ok(compared)
}

/// Returns the number of steps that it compared, and the last path. Without room there are no tables.
fn sweep(model: &Model, theta: &[f64], room: Option<Room>) -> Result<(usize, Vec<Step>), String> {
    let (group, stream) = (&model.groups[0], &mut stream(1, 0, 0));
    let process = GroupProcess::new(model, group, theta.into());
    let evidence = Evidence::new(model, 0, Observed::Waves);
    let mut weighers: Vec<_> =
        (0..model.variables.len()).map(|v| Weigher::new(model, group, v)).collect();
    for Weigher { table, .. } in &mut weighers {
        match (table.as_mut(), room) {
            (Some(table), Some(room)) => table.room = room,
            _ => *table = None,
        }
    }
    let (start, steps) = evidence.first_path(None, stream).map_err(|error| error.to_string())?;
    let mut path = Editor::new(&process, &evidence, &mut weighers, (start, &steps));
    let (mut pairs, mut shifts) = (Pairs::new(Cursor::new(&process, false)), Shifts::new(1.0));
    let (mut cursor, mut compared) = (Cursor::new(&process, false), 0);
    for sweep in 0..9 {
        let moves: [&mut dyn Move; 3] = [&mut pairs, &mut shifts, &mut StartValues];
        moves.into_iter().skip(sweep % 3).take(1).for_each(|own| own.sweep(&mut path, stream));
        cursor.restart(&path.timeline.start);
        while let Some((v, entry)) = path.timeline.next_after(cursor.now) {
            let step @ Step { time, action } = path.timeline.steps[v][entry.id()];
            while cursor.draw_before(time, &path.timeline.start, stream).is_some() {}
            let (kept, plain) = (path.probability(v, entry.id()), cursor.simulator.weigh(action));
            if !(plain > 0.0 && (kept / plain - 1.0).abs() < 1e-4) {
                return Err(format!("{kept} for {plain} in sweep {sweep}, at {step:?}"));
            }
            cursor.take(step, true);
            compared += 1;
        }
    }
    let is_sparse = weighers[0].table.as_ref().is_some_and(|table| table.is_sparse());
    match is_sparse == room.is_some_and(|room| room.dense == 0.0) {
        true => Ok((compared, cursor.steps)),
        false => Err("the rows are not of the kind that was to be tested".into()),
    }
}

/// Holds a likelihood without some decisions to change nothing to the one with them, whose factors
/// are found by weighing every actor after every event.
fn audit_changes(model: &Model, theta: &[f64]) -> Result<(), String> {
    let (group, mut sampler) = (&model.groups[0], GroupSampler::new(model, 0, Observed::Waves));
    let values: Vec<_> = model.slot_parameters(0).into_iter().map(|k| theta[k]).collect();
    let mut chain = sampler.chain(0, 1, None).map_err(|error| error.to_string())?;
    sampler.sweep(&mut chain, &values);
    let (data, start) = (sampler.complete_data(&chain), chain.start(model));
    let mut plain = Expansion::of_path(model, &chain, &values, false).log_likelihood;
    for (v, variable) in
        model.variables.iter().enumerate().filter(|own| data.has_only_changes(own.0))
    {
        let idle_rate = |state: &State, actor| {
            let options = Options::new(group, variable.id, group.period(0), state, actor);
            let effects = DVector::from_column_slice(&values[variable.effect_slots()]);
            values[variable.slots.start] * options.probabilities(&(&options.changes * effects))[2]
        };
        let total = |state: &State| -> f64 {
            let present = model.active(v, 0).iter().filter(|actor| !state.absent.contains(actor));
            present.map(|&actor| idle_rate(state, actor)).sum()
        };
        let (mut replay, mut now) = (Replay::new(model, &start), 0);
        for step in chain.steps.iter().map(Some).chain([None]) {
            let end = step.map_or(END, |step| step.time);
            while now < end {
                let rate = total(&replay.state);
                let time = replay.change_composition(end).unwrap_or(end);
                plain += rate * share(time - std::mem::replace(&mut now, time));
            }
            let Some(&Step { action, .. }) = step else { break };
            if action.variable == v && !action.is_change() {
                plain -= idle_rate(&replay.state, action.actor).ln();
            }
            replay.apply(action);
        }
    }

    let found = data.expand(&values, false);
    let along = |step: f64| {
        let is_rate = |slot| model.variables.iter().any(|own| own.slots.start == slot);
        let moved = values.iter().enumerate();
        let moved =
            moved.map(|(slot, own)| if is_rate(slot) { own * step.exp() } else { own + step });
        data.expand(&moved.collect::<Vec<_>>(), false).log_likelihood
    };
    let pairs =
        [(found.log_likelihood, plain), (found.score.sum(), (along(1e-6) - along(-1e-6)) / 2e-6)];
    match pairs.iter().all(|(a, b)| (a - b).abs() < 1e-4 * (1.0 + b.abs().sqrt())) {
        true => Ok(()),
        false => Err(format!("the log likelihood and its slope are {pairs:?}")),
    }
}
