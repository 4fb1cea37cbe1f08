//! The kinds of Metropolis-Hastings move, each of which keeps a path consistent with the data.

mod controls;
mod pairs;
mod shifts;
mod start;

use rand::RngExt;
use tieflow_stats::Stream;

use super::chain::{END, Step, Time};
use super::cursor::Cursor;
use super::editor::Editor;
use super::presence::Span;
use crate::engine::{Action, Outcome};
use crate::state::State;
pub(super) use controls::CONTROLS;
pub(super) use pairs::Pairs;
pub(super) use shifts::Shifts;
pub(super) use start::StartValues;

/// A kind of move. It makes its proposals through [`Editor::attempt`], which knows the density.
pub(super) trait Move {
    /// Proposes to change, about once, each part of the path that this kind can. The distribution
    /// of paths given the data must stay as it is.
    fn sweep(&mut self, path: &mut Editor, stream: &mut Stream);
}

/// Follows the changes of a path, and draws the decisions to change nothing anew. Given the
/// changes, those are a Poisson process. The variables before the `first` keep theirs.
pub(super) fn redraw_idle(
    cursor: &mut Cursor,
    (start, path): (&State, &[Step]),
    first: usize,
    stream: &mut Stream,
) {
    cursor.restart(start);
    cursor.first_drawn = first;
    let kept = path.iter().filter(|step| step.action.is_change() || step.action.variable < first);
    for change in kept.map(Some).chain([None]) {
        while let Some(step) = cursor.draw_before(change.map_or(END, |own| own.time), start, stream)
        {
            if !step.action.is_change() {
                cursor.take(step, true);
            }
        }
        change.into_iter().for_each(|&step| cursor.take(step, false));
    }
}

/// A time for a step, from all that lie strictly inside a span.
fn time_inside([from, to]: Span, stream: &mut Stream) -> Option<Time> {
    let time = (from < to).then(|| stream.random_range(from..to) | 1)?;
    (from < time && time < to).then_some(time)
}

/// The number of actors who can make a change: both ends of an undirected tie, and otherwise one.
fn makers(path: &Editor, change: Action) -> f64 {
    1.0 + f64::from(path.timeline.steps[change.variable].is_undirected)
}

/// The change as one of those makes it, at random.
fn by_any_maker(path: &Editor, change: Action, stream: &mut Stream) -> Action {
    match change.alter() {
        Some(actor) if makers(path, change) > 1.0 && stream.random() => {
            Action { actor, outcome: Outcome::Toggle(change.actor), ..change }
        }
        _ => change,
    }
}

/// Whether the second of two successive changes of one value takes back the first.
fn undoes(first: Action, second: Action) -> bool {
    first.rise() + second.rise() == 0
}
