//! Adding and removing changes that are undone, and decisions to change nothing.
//!
//! One pass goes through the period. At each instant it proposes to remove the step that is there,
//! or else to add one as the process would make it. A change comes and goes with its undoing, which
//! is the next change of the same value. If the value is free at the end, there need be none. The
//! first step's intensity cancels, so a decision to change nothing is always accepted. No move alters
//! the path behind the cursor, which therefore scores the new path as it goes.

use rand::RngExt;
use rand_distr::Exp1;
use tieflow_stats::Stream;

use super::controls::Controls;
use super::{Move, by_any_maker, makers, undoes};
use crate::data::Trend;
use crate::engine::Action;
use crate::paths::chain::{END, Step, Time, share, step_time};
use crate::paths::cursor::Cursor;
use crate::paths::editor::{Editor, Proposal};

/// An undoing is proposed at this share of the opportunities, beyond those at which it is likely now.
const LEAST_SHARE: f64 = 0.03;

pub(in crate::paths) struct Pairs<'p> {
    pub cursor: Cursor<'p>,
    /// By variable, those of the last sweep. There are none before the first.
    pub controls: Vec<Controls>,
}

impl Move for Pairs<'_> {
    fn sweep(&mut self, path: &mut Editor, stream: &mut Stream) {
        self.cursor.restart(&path.timeline.start);
        self.controls = vec![Controls::default(); path.timeline.steps.len()];
        loop {
            let next = path.timeline.next_after(self.cursor.now);
            let end = next.map_or(END, |(_, entry)| entry.time);
            if self.add_before(path, end, stream) {
                continue;
            }
            let Some((v, entry)) = next else { break };
            let (step, mut is_weighed) = (path.timeline.steps[v][entry.id()], false);
            if !step.action.is_change() || self.remove(path, step, &mut is_weighed, stream) {
                path.timeline.steps[v].remove(entry.id());
            } else {
                self.controls[v].spare -= 1.0;
                self.cursor.take(step, is_weighed);
            }
        }
    }
}

impl<'p> Pairs<'p> {
    pub fn new(cursor: Cursor<'p>) -> Self {
        Self { cursor, controls: Vec::new() }
    }

    /// Proposes steps until `end`, or until it has added a change, which it then says.
    fn add_before(&mut self, path: &mut Editor, end: Time, stream: &mut Stream) -> bool {
        while let Some(step) = self.cursor.draw_before(end, &path.timeline.start, stream) {
            let (is_change, v) = (step.action.is_change(), step.action.variable);
            self.controls[v].idle += self.cursor.simulator.idle_residual(step.action);
            if !is_change || self.add(path, step, stream) {
                path.insert(step, self.cursor.simulator.chance(step.action));
                self.cursor.take(step, true);
                if is_change {
                    return true;
                }
            } else {
                self.controls[v].spare += 1.0;
            }
        }
        false
    }

    /// The rate at which the undoing of a weighed change is proposed.
    fn hazard(&self, path: &Editor, change: Action) -> f64 {
        let (rate, share) = self.cursor.simulator.undoing(change);
        let trend = path.evidence.period.turnover[change.variable].trend();
        if trend == Trend::Both { rate * (share + LEAST_SHARE) } else { 0.0 }
    }

    fn add(&mut self, path: &mut Editor, Step { time, action }: Step, stream: &mut Stream) -> bool {
        let (hazard, window) = (self.hazard(path, action), path.evidence.window(action, time));
        let wait = stream.sample::<f64, _>(Exp1) / hazard;
        let (rest, controls) = (share(window[1] - time), &mut self.controls[action.variable]);
        controls.undone += (-hazard * rest).exp() - f64::from(wait >= rest);
        if wait >= rest && !path.evidence.is_free(action, window) {
            return false;
        }
        let [_, next] = path.timeline.steps[action.variable].neighbors(action, time, window);
        let added = match next {
            _ if wait < share(next.map_or(window[1], |next| next.time) - time) => {
                let action = by_any_maker(path, action.inverse(), stream);
                Some(Step { time: step_time(share(time) + wait), action })
            }
            None => None,
            Some(_) => return false,
        };
        let span = [time, added.map_or(window[1], |step| step.time)];
        let ratio = density(path, action, hazard, span[1] - time, added.is_some()).recip();
        let flip = path.timeline.flip(action, span);
        let verdict = path.attempt(&Proposal { flip, removed: None, added, ratio }, stream);
        controls.accepted += verdict.residual;
        verdict.is_accepted
    }

    fn remove(
        &mut self,
        path: &mut Editor,
        step: Step,
        is_weighed: &mut bool,
        stream: &mut Stream,
    ) -> bool {
        let Step { time, action } = step;
        let (steps, window) =
            (&path.timeline.steps[action.variable], path.evidence.window(action, time));
        let [_, next] = steps.neighbors(action, time, window);
        *is_weighed = match next {
            Some(next) => undoes(action, steps[next.id()].action),
            None => path.evidence.is_free(action, window),
        };
        if !*is_weighed {
            return false;
        }
        self.cursor.simulator.weigh(action);
        let span = [time, next.map_or(window[1], |next| next.time)];
        let ratio =
            density(path, action, self.hazard(path, action), span[1] - time, next.is_some());
        let (flip, removed) =
            (path.timeline.flip(action.inverse(), span), next.map(|next| next.id()));
        let verdict = path.attempt(&Proposal { flip, removed, added: None, ratio }, stream);
        self.controls[action.variable].accepted -= verdict.residual;
        verdict.is_accepted
    }
}

/// That of proposing an undoing after a wait, or none in that time.
fn density(path: &Editor, change: Action, hazard: f64, wait: Time, is_undone: bool) -> f64 {
    (-hazard * share(wait)).exp() * if is_undone { hazard / makers(path, change) } else { 1.0 }
}
