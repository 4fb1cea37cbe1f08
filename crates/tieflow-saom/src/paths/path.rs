//! A period's path of ministeps, and a simulator that walks along it.
//!
//! The density of a path is the product of each ministep's rate and probability, times
//! `exp(-exposure)`, where the *exposure* is the integral of the total rate.

use std::sync::OnceLock;

use rand::RngExt;
use tieflow_stats::Stream;

use super::MissingValues;
use super::deferred::DeferredToggles;
use super::locality::is_affected;
use crate::engine::Simulator;
use crate::model::Model;
use crate::state::{Change, Ministep, State};

/// A ministep with its time.
#[derive(Clone, Copy, Debug)]
pub struct TimedMinistep {
    /// The time since the start of the period, which ends at 1.
    pub time: f64,
    /// The ministep.
    pub ministep: Ministep,
    /// The probability of the choice, and that times the actor's rate, as last weighed.
    pub(crate) probability: f64,
    intensity: f64,
}

impl TimedMinistep {
    pub(crate) fn new((time, ministep): (f64, Ministep)) -> Self {
        Self { time, ministep, probability: 1.0, intensity: 1.0 }
    }

    fn weighed(mut self, probability: f64, simulator: &Simulator) -> Self {
        let Ministep { variable, actor, .. } = self.ministep;
        self.probability = probability;
        self.intensity = probability * simulator.rate(variable, actor);
        self
    }

    /// Weighs it in the simulator's state, and returns the factor that its intensity changed by.
    #[inline]
    fn reweigh(&mut self, simulator: &mut Simulator) -> f64 {
        let old = self.intensity;
        *self = self.weighed(simulator.probability(self.ministep).unwrap_or(0.0), simulator);
        self.intensity / old
    }
}

/// Everything that happened in a period.
#[derive(Clone, Debug)]
pub struct Path {
    pub(crate) period: usize,
    pub(crate) start: State,
    /// In order of time, from 0 to 1.
    pub(crate) steps: Vec<TimedMinistep>,
    /// Found when it is asked for, and forgotten when a cursor may change the path.
    end: OnceLock<State>,
}

impl Path {
    /// The fewest changes between the waves, at random times; or without `missing`, the timed ones.
    pub(crate) fn initial(
        model: &Model,
        period: usize,
        missing: Option<&MissingValues>,
        stream: &mut Stream,
    ) -> Self {
        let (start, mut steps): (_, Vec<_>) = if let Some(missing) = missing {
            let (start, changes) = missing.shortest_path();
            (start, changes.into_iter().map(|c| TimedMinistep::new((stream.random(), c))).collect())
        } else {
            let seen = model.group_of(period).period(period);
            (
                seen.start.clone(),
                seen.changes.iter().flatten().copied().map(TimedMinistep::new).collect(),
            )
        };
        steps.sort_by(|a, b| a.time.total_cmp(&b.time));
        Self { period, start, steps, end: OnceLock::new() }
    }

    /// The state that it starts from, with a draw of each value that is missing there.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// Its ministeps in order of time, including the decisions to change nothing.
    pub fn ministeps(&self) -> &[TimedMinistep] {
        &self.steps
    }

    /// The state that it leads to, with a draw of each value that is missing there.
    pub fn end(&self) -> &State {
        self.end.get_or_init(|| {
            let mut state = self.start.clone();
            self.steps.iter().for_each(|step| state.apply(step.ministep));
            state
        })
    }
}

/// A proposed change in the history of one tie variable or score.
pub(crate) struct Edit<'a> {
    /// A change of that value.
    pub subject: Ministep,
    /// Whether the subject is to be applied to the start.
    pub moves_start: bool,
    /// The times between which the two paths differ.
    pub span: [f64; 2],
    /// Indices, in ascending order.
    pub removed: &'a [usize],
    pub added: &'a [(f64, Ministep)],
    /// The density of proposing the way back over that of this proposal, times any prior ratio.
    pub odds: f64,
}

pub(crate) struct PathCursor<'a, 'p> {
    pub simulator: Simulator<'p>,
    pub path: &'a mut Path,
    deferred: DeferredToggles,
    /// With the deferred toggles, the simulator's state is the one before this step.
    place: usize,
    draft: Vec<TimedMinistep>,
}

impl<'a, 'p> PathCursor<'a, 'p> {
    /// The path's weights are stale until the first [`redraw_idle`](Self::redraw_idle).
    pub fn new(mut simulator: Simulator<'p>, path: &'a mut Path, is_local: bool) -> Self {
        path.end.take();
        simulator.start_at(&path.start);
        let deferred = DeferredToggles::new(path.start.most_nodes(), is_local);
        Self { simulator, path, deferred, place: 0, draft: Vec::new() }
    }

    /// The number of steps before a time.
    pub fn place_of(&self, time: f64) -> usize {
        self.path.steps.partition_point(|step| step.time < time)
    }

    /// The simulator, with all that an actor's choices depend on as it is at a place.
    pub fn look(&mut self, place: usize, actor: usize) -> &mut Simulator<'p> {
        self.seek(place);
        self.deferred.settle_around(&mut self.simulator, actor);
        &mut self.simulator
    }

    pub fn seek(&mut self, place: usize) {
        let (steps, from) = (&self.path.steps, std::mem::replace(&mut self.place, place));
        for step in &steps[from.min(place)..place] {
            self.deferred.apply(&mut self.simulator, step.ministep);
        }
        for step in steps[place..from.max(place)].iter().rev() {
            self.deferred.apply(&mut self.simulator, step.ministep.inverse());
        }
    }

    /// Replaces the decisions to change nothing by a draw from their distribution given the
    /// changes, which is a Poisson process. Returns the new path's score in each slot.
    pub fn redraw_idle(&mut self, stream: &mut Stream) -> &[f64] {
        self.deferred.clear();
        let Self { simulator, path, draft, .. } = self;
        simulator.start_at(&path.start);
        draft.clear();
        let changes = path.steps.iter().filter(|step| step.ministep.change != Change::None);
        for change in changes.map(Some).chain([None]) {
            let end = change.map_or(1.0, |step| step.time);
            while let Some((time, idle, probability)) = simulator.idle_before(end, stream) {
                draft.push(TimedMinistep::new((time, idle)).weighed(probability, simulator));
            }
            if let Some(step) = change {
                draft.push(step.weighed(simulator.score(step.ministep), simulator));
                simulator.apply(step.ministep);
            }
        }
        std::mem::swap(&mut path.steps, draft);
        self.place = path.steps.len();
        simulator.finish_scores()
    }

    /// Accepts or rejects an edit, in two stages (Christen and Fox 2005). On the way out only the
    /// subject's actor is weighed, which decides most cases; the others are on the way back.
    pub fn attempt(&mut self, edit: &Edit, stream: &mut Stream) {
        let steps = &self.path.steps;
        let window =
            self.place_of(edit.span[0])..steps.partition_point(|step| step.time <= edit.span[1]);
        let mut ratio = edit.odds;
        self.draft.clear();
        self.draft.extend_from_slice(&steps[window.clone()]);
        for &index in edit.removed.iter().rev() {
            ratio /= self.draft.remove(index - window.start).intensity;
        }
        for &added in edit.added {
            let place = self.draft.partition_point(|step| step.time < added.0);
            self.draft.insert(place, TimedMinistep::new(added));
        }

        let exposure = self.exposure(window.clone(), edit.span);
        self.seek(window.start);
        if edit.moves_start {
            self.deferred.apply(&mut self.simulator, edit.subject);
        }
        let (walked, own, new_exposure) = self.walk_out(edit);
        let passes = stream.random::<f64>() < ratio * own * (exposure - new_exposure).exp();
        let others = self.walk_back(walked, passes.then_some(edit.subject));
        if passes && stream.random::<f64>() < others {
            self.path.steps.splice(window, self.draft.iter().copied());
            if edit.moves_start {
                for actor in 0..self.path.start.most_nodes() {
                    self.deferred.settle(&mut self.simulator, actor);
                }
                self.path.start.copy_from(&self.simulator.state);
            }
        } else if edit.moves_start {
            self.deferred.apply(&mut self.simulator, edit.subject.inverse());
        }
    }

    /// The exposure in a span that has these steps. It is left at zero if no edit can alter it.
    fn exposure(&mut self, window: std::ops::Range<usize>, [mut now, end]: [f64; 2]) -> f64 {
        let mut exposure = 0.0;
        if self.simulator.varying_rate().is_some() {
            for place in window.start..=window.end {
                self.seek(place);
                let next = if place < window.end { self.path.steps[place].time } else { end };
                exposure += self.simulator.varying_rate().unwrap_or(0.0) * (next - now);
                now = next;
            }
        }
        exposure
    }

    /// Applies the draft, up to any step that is impossible. Returns the number of steps applied,
    /// the factor by which the actor's own intensities changed, and the exposure.
    fn walk_out(&mut self, edit: &Edit) -> (usize, f64, f64) {
        let (mut ratio, mut exposure, [mut now, end]) = (1.0, 0.0, edit.span);
        for (walked, step) in self.draft.iter_mut().enumerate() {
            if let Some(total) = self.simulator.varying_rate() {
                exposure += total * (step.time - std::mem::replace(&mut now, step.time));
            }
            if step.ministep.actor == edit.subject.actor {
                self.deferred.settle_around(&mut self.simulator, edit.subject.actor);
                ratio *= step.reweigh(&mut self.simulator);
                if step.probability == 0.0 {
                    return (walked, 0.0, exposure);
                }
            }
            self.deferred.apply(&mut self.simulator, step.ministep);
        }
        exposure += self.simulator.varying_rate().unwrap_or(0.0) * (end - now);
        (self.draft.len(), ratio, exposure)
    }

    /// Takes the draft back. Given a subject, returns the factor by which the intensities of the
    /// other actors changed.
    fn walk_back(&mut self, walked: usize, subject: Option<Ministep>) -> f64 {
        let Self { simulator, deferred, draft, .. } = self;
        let mut ratio = 1.0;
        for step in draft[..walked].iter_mut().rev() {
            deferred.apply(simulator, step.ministep.inverse());
            let actor = step.ministep.actor;
            let Some(subject) = subject.filter(|subject| subject.actor != actor) else { continue };
            if let (Change::Toggle(alter), true) = (subject.change, deferred.is_local()) {
                deferred.settle(simulator, subject.actor);
                deferred.settle(simulator, alter);
                if !is_affected(&simulator.state, actor, subject) {
                    continue;
                }
            }
            deferred.settle_around(simulator, actor);
            ratio *= step.reweigh(simulator);
        }
        ratio
    }
}
