//! A period's path of ministeps, and a simulator that replays it.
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
    /// The probability of the choice, and that times the actor's rate, as last computed.
    pub(crate) probability: f64,
    intensity: f64,
}

impl TimedMinistep {
    pub(crate) fn new((time, ministep): (f64, Ministep)) -> Self {
        Self { time, ministep, probability: 1.0, intensity: 1.0 }
    }

    fn with_probability(mut self, probability: f64, simulator: &Simulator) -> Self {
        let Ministep { variable, actor, .. } = self.ministep;
        self.probability = probability;
        self.intensity = probability * simulator.rate(variable, actor);
        self
    }

    /// Recomputes it in the simulator's state, and returns the new intensity over the old.
    #[inline]
    fn recompute(&mut self, simulator: &mut Simulator) -> f64 {
        let old = self.intensity;
        *self = self.with_probability(simulator.probability_of_valid(self.ministep), simulator);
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
    /// Found when it is asked for, and dropped when a cursor may change the path.
    end: OnceLock<State>,
}

impl Path {
    /// The fewest changes between the waves, at random times; or without `missing`, the timed ones.
    pub(crate) fn initial(
        model: &Model,
        period: usize,
        missing: Option<&MissingValues>,
        given: Option<&State>,
        stream: &mut Stream,
    ) -> Self {
        let (start, mut steps): (_, Vec<_>) = if let Some(missing) = missing {
            let (start, changes) = missing.shortest_path(given);
            (start, changes.into_iter().map(|c| TimedMinistep::new((stream.random(), c))).collect())
        } else {
            let seen = model.group_of(period).period(period);
            (
                seen.start.clone(),
                seen.changes.iter().flatten().copied().map(TimedMinistep::new).collect(),
            )
        };
        steps.sort_by(|a, b| a.time.total_cmp(&b.time));
        Self::new(period, start, steps)
    }

    pub(crate) fn new(period: usize, start: State, steps: Vec<TimedMinistep>) -> Self {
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
pub(crate) struct Proposal<'a> {
    /// A change of that value.
    pub ministep: Ministep,
    /// Whether that change is to be applied to the start.
    pub moves_start: bool,
    /// The times between which the two paths differ.
    pub span: [f64; 2],
    /// Indices, in ascending order.
    pub removed: &'a [usize],
    pub added: &'a [(f64, Ministep)],
    /// The density of the reverse proposal over that of this one, times any prior ratio.
    pub ratio: f64,
}

pub(crate) struct PathCursor<'a, 'p> {
    pub simulator: Simulator<'p>,
    pub path: &'a mut Path,
    deferred: DeferredToggles,
    /// With the deferred toggles, the simulator's state is the one before this step.
    place: usize,
    proposed: Vec<TimedMinistep>,
}

impl<'a, 'p> PathCursor<'a, 'p> {
    /// The path's probabilities are stale until the first [`redraw_idle`](Self::redraw_idle).
    pub fn new(mut simulator: Simulator<'p>, path: &'a mut Path, is_local: bool) -> Self {
        path.end.take();
        simulator.start_at(&path.start);
        let deferred = DeferredToggles::new(path.start.most_nodes(), is_local);
        Self { simulator, path, deferred, place: 0, proposed: Vec::new() }
    }

    /// The number of steps before a time.
    pub fn place_of(&self, time: f64) -> usize {
        self.path.steps.partition_point(|step| step.time < time)
    }

    /// The simulator, with all that an actor's choices depend on as it is at a place.
    pub fn simulator_at(&mut self, place: usize, actor: usize) -> &mut Simulator<'p> {
        self.seek(place);
        self.deferred.update_around(&mut self.simulator, actor);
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
        let Self { simulator, path, proposed, .. } = self;
        simulator.start_at(&path.start);
        proposed.clear();
        let changes = path.steps.iter().filter(|step| step.ministep.change != Change::None);
        for change in changes.map(Some).chain([None]) {
            let end = change.map_or(1.0, |step| step.time);
            while let Some((time, idle, probability)) = simulator.idle_before(end, stream) {
                proposed.push(
                    TimedMinistep::new((time, idle)).with_probability(probability, simulator),
                );
            }
            if let Some(step) = change {
                proposed.push(step.with_probability(simulator.score(step.ministep), simulator));
                simulator.apply(step.ministep);
            }
        }
        std::mem::swap(&mut path.steps, proposed);
        self.place = path.steps.len();
        simulator.finish_scores()
    }

    /// Accepts or rejects a proposal by delayed acceptance (Christen and Fox 2005). The first stage
    /// uses only the ministeps of the proposal's actor, and rejects most proposals. The second uses
    /// those of the other actors.
    pub fn attempt(&mut self, proposal: &Proposal, stream: &mut Stream) {
        let steps = &self.path.steps;
        let window = self.place_of(proposal.span[0])
            ..steps.partition_point(|step| step.time <= proposal.span[1]);
        let mut ratio = proposal.ratio;
        self.proposed.clear();
        self.proposed.extend_from_slice(&steps[window.clone()]);
        for &index in proposal.removed.iter().rev() {
            ratio /= self.proposed.remove(index - window.start).intensity;
        }
        for &added in proposal.added {
            let place = self.proposed.partition_point(|step| step.time < added.0);
            self.proposed.insert(place, TimedMinistep::new(added));
        }

        let exposure = self.exposure(window.clone(), proposal.span);
        self.seek(window.start);
        if proposal.moves_start {
            self.deferred.apply(&mut self.simulator, proposal.ministep);
        }
        let (applied, own, new_exposure) = self.apply_proposed(proposal);
        let passes = stream.random::<f64>() < ratio * own * (exposure - new_exposure).exp();
        let others = self.undo_proposed(applied, passes.then_some(proposal.ministep));
        if passes && stream.random::<f64>() < others {
            self.path.steps.splice(window, self.proposed.iter().copied());
            if proposal.moves_start {
                for actor in 0..self.path.start.most_nodes() {
                    self.deferred.update(&mut self.simulator, actor);
                }
                self.path.start.copy_from(&self.simulator.state);
            }
        } else if proposal.moves_start {
            self.deferred.apply(&mut self.simulator, proposal.ministep.inverse());
        }
    }

    /// The exposure in a span that has these steps. It is left at zero if no proposal can alter it.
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

    /// Applies the proposed steps, up to any that is impossible. Returns the number applied,
    /// the factor by which the actor's own intensities changed, and the exposure.
    fn apply_proposed(&mut self, proposal: &Proposal) -> (usize, f64, f64) {
        let (mut ratio, mut exposure, [mut now, end]) = (1.0, 0.0, proposal.span);
        for (applied, step) in self.proposed.iter_mut().enumerate() {
            if let Some(total) = self.simulator.varying_rate() {
                exposure += total * (step.time - std::mem::replace(&mut now, step.time));
            }
            if step.ministep.actor == proposal.ministep.actor {
                self.deferred.update_around(&mut self.simulator, proposal.ministep.actor);
                ratio *= step.recompute(&mut self.simulator);
                if step.probability == 0.0 {
                    return (applied, 0.0, exposure);
                }
            }
            self.deferred.apply(&mut self.simulator, step.ministep);
        }
        exposure += self.simulator.varying_rate().unwrap_or(0.0) * (end - now);
        (self.proposed.len(), ratio, exposure)
    }

    /// Undoes the applied steps. Given the proposal's change, returns the factor by which the
    /// intensities of the other actors changed.
    fn undo_proposed(&mut self, applied: usize, ministep: Option<Ministep>) -> f64 {
        let Self { simulator, deferred, proposed, .. } = self;
        let mut ratio = 1.0;
        for step in proposed[..applied].iter_mut().rev() {
            deferred.apply(simulator, step.ministep.inverse());
            let actor = step.ministep.actor;
            let Some(ministep) = ministep.filter(|ministep| ministep.actor != actor) else {
                continue;
            };
            if let (Change::Toggle(alter), true) = (ministep.change, deferred.is_local()) {
                deferred.update(simulator, ministep.actor);
                deferred.update(simulator, alter);
                if !is_affected(&simulator.state, actor, ministep) {
                    continue;
                }
            }
            deferred.update_around(simulator, actor);
            ratio *= step.recompute(simulator);
        }
        ratio
    }
}
