//! Changing the values that are missing at the start.

use rand::RngExt;
use tieflow_stats::Stream;

use super::{Move, by_any_maker, makers, time_inside, undoes};
use crate::engine::Action;
use crate::paths::Observed;
use crate::paths::chain::{Step, apply, share};
use crate::paths::editor::{Editor, Proposal};
use crate::paths::presence::Span;
use crate::paths::timeline::Flip;

/// A tie that the data give no hint of is proposed with this many times its prior odds.
const BOLDNESS: f64 = 6.0;

/// A move makes up for a change at the start by adding or removing the value's first change. If the
/// value has none and is free at the end, that is not needed.
pub(in crate::paths) struct StartValues;

impl Move for StartValues {
    fn sweep(&mut self, path: &mut Editor, stream: &mut Stream) {
        let evidence = path.evidence;
        for &unknown in &evidence.unknown {
            let Some(window) = evidence.windows(unknown).next().map(|own| own.span) else {
                continue;
            };
            for _ in 0..2 {
                let change = if stream.random() { unknown } else { unknown.inverse() };
                if let Some(proposal) = propose(path, change, window, stream)
                    && path.attempt(&proposal, stream).is_accepted
                {
                    let change = if proposal.flip.rise < 0 { unknown.inverse() } else { unknown };
                    for _ in 0..proposal.flip.rise.abs() {
                        apply(evidence.model, &mut path.timeline.start, change);
                    }
                }
            }
        }
    }
}

fn propose(path: &Editor, change: Action, window: Span, stream: &mut Stream) -> Option<Proposal> {
    let (evidence, timeline) = (path.evidence, &path.timeline);
    let mut ratio = 1.0;
    if let Some(alter) = change.alter() {
        // Most missing ties are absent throughout, so few are proposed.
        let share = boldness(path, change, alter);
        match evidence.value(&timeline.start, change) {
            0 if stream.random::<f64>() >= share => return None,
            0 => ratio /= share,
            _ => ratio *= share,
        }
    }
    let steps = &timeline.steps[change.variable];
    let next_after = |time| steps.neighbors(change, time, window)[1];
    let first = next_after(window[0]).map(|entry| (entry.id(), steps[entry.id()]));
    let until = |time: Option<_>| [window[0], time.unwrap_or(window[1])];
    let mut span = until(first.map(|(_, step)| step.time));
    let is_timed = evidence.observed == Observed::Changes;
    let (mut removed, mut added, mut times) = (None, None, 1);
    match first {
        _ if !is_timed && stream.random() => {
            ratio *= makers(path, change) * share(span[1] - span[0]);
            span[1] = time_inside(span, stream)?;
            added =
                Some(Step { time: span[1], action: by_any_maker(path, change.inverse(), stream) });
        }
        None if evidence.is_free(change, window) => {}
        Some((id, step)) if undoes(change.inverse(), step.action) && !is_timed => {
            let [from, to] = until(next_after(step.time).map(|entry| entry.time));
            ratio /= makers(path, change) * share(to - from);
            removed = Some(id);
        }
        // A logged score may have been reached from either side.
        Some((id, step)) if step.action == change && change.alter().is_none() => {
            (removed, added, times) =
                (Some(id), Some(Step { action: change.inverse(), ..step }), 2);
        }
        _ => return None,
    }
    let flip = timeline.flip(change, span);
    let flip = Flip { rise: times * flip.rise, ..flip };
    ratio *= evidence.prior_ratio(&timeline.start, change, flip.rise);
    (ratio > 0.0).then_some(Proposal { flip, removed, added, ratio })
}

/// The chance of proposing a tie where there is none.
fn boldness(path: &Editor, change: Action, alter: usize) -> f64 {
    let (period, x, actor) = (path.evidence.period, change.variable, change.actor);
    let [start, end] = [&period.start, &period.end].map(|state| &state.networks[x]);
    let is_returned =
        !end.is_two_mode() && (start.has_tie(alter, actor) || end.has_tie(alter, actor));
    match is_returned || end.has_tie(actor, alter) {
        true => 1.0,
        false => (BOLDNESS * path.evidence.odds(x)).min(1.0),
    }
}
