//! Moving each change to another time.

use rand::RngExt;
use rand::seq::SliceRandom;
use tieflow_stats::Stream;

use super::{Move, by_any_maker, time_inside, undoes};
use crate::paths::chain::Step;
use crate::paths::editor::{Editor, Proposal};
use crate::paths::presence::WHOLE;

/// Of the changes that can be removed with their undoing, only this share is moved.
const PAIRED_SHARE: f64 = 0.15;

/// A change may go anywhere between the one before and the one after it of the same value. In an
/// undirected network it may also pass to the other actor.
pub(in crate::paths) struct Shifts {
    /// The variable and id of each change.
    changes: Vec<(usize, usize)>,
    /// The share of the changes of ties that are tried.
    share: f64,
}

impl Shifts {
    pub fn new(share: f64) -> Self {
        Self { changes: Vec::new(), share }
    }
}

impl Move for Shifts {
    fn sweep(&mut self, path: &mut Editor, stream: &mut Stream) {
        self.changes.clear();
        for (v, steps) in path.timeline.steps.iter().enumerate() {
            steps.within(WHOLE, |entry| {
                self.changes.extend(steps[entry.id()].action.is_change().then_some((v, entry.id())))
            });
        }
        // The order of the proposals must not depend on the times that they change.
        self.changes.shuffle(stream);
        for &(v, id) in &self.changes {
            let steps = &path.timeline.steps[v];
            let Step { time: old, action } = steps[id];
            if action.alter().is_some() && !stream.random_bool(self.share) {
                continue;
            }
            let window = path.evidence.window(action, old);
            let neighbors = steps.neighbors(action, old, window);
            let is_paired =
                neighbors.iter().flatten().any(|own| undoes(action, steps[own.id()].action));
            if is_paired && !stream.random_bool(PAIRED_SHARE) {
                continue;
            }
            let room = [0, 1].map(|side| neighbors[side].map_or(window[side], |entry| entry.time));
            let Some(time) = time_inside(room, stream) else { continue };
            let flip = match time < old {
                true => path.timeline.flip(action, [time, old]),
                false => path.timeline.flip(action.inverse(), [old, time]),
            };
            let added = Some(Step { time, action: by_any_maker(path, action, stream) });
            path.attempt(&Proposal { flip, removed: Some(id), added, ratio: 1.0 }, stream);
        }
    }
}
