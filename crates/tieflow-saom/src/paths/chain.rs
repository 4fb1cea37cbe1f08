//! The state of a Markov chain over one period's paths, as plain data.

use serde::{Deserialize, Serialize};
use tieflow_stats::{Stream, stream};

use crate::engine::Action;
use crate::model::Model;
use crate::state::{CompositionChange, State};

/// A time in a period, which runs from 0 to [`END`]. Steps have odd times, no two the same, and
/// actors join and leave at even ones. The state *at* a time is that just before it.
pub(super) type Time = i32;
pub(super) const END: Time = 1 << 30;

/// The time of a step, from a share of the period.
#[inline]
pub(super) fn step_time(share: f64) -> Time {
    ((share * f64::from(END)) as Time | 1).min(END - 1)
}

pub(super) fn composition_time(change: &CompositionChange) -> Time {
    ((change.time * f64::from(END)) as Time & !1).max(2)
}

/// The share of the period that a time stands for.
#[inline]
pub(super) fn share(time: Time) -> f64 {
    f64::from(time) / f64::from(END)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Step {
    pub time: Time,
    pub action: Action,
}

/// A path, and the place in its random numbers. A sweep depends on nothing else but the parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chain {
    pub period: usize,
    /// The changes that lead from the period's start as the data fill it in to the path's start.
    pub(super) start: Vec<Action>,
    /// Whether the values that are missing at the start stay as they are.
    pub(super) holds_start: bool,
    /// In order of time.
    pub(super) steps: Vec<Step>,
    pub(super) key: u64,
    pub(super) sweeps: u64,
}

impl Chain {
    /// The random numbers of the next sweep.
    pub(super) fn next_stream(&mut self) -> Stream {
        self.sweeps += 1;
        stream(self.key, self.period as u64, self.sweeps)
    }

    /// The number of a variable's ministeps, those that change nothing included.
    pub fn count(&self, variable: usize) -> usize {
        self.steps.iter().filter(|step| step.action.variable == variable).count()
    }

    pub(super) fn start(&self, model: &Model) -> State {
        let mut state = model.group_of(self.period).period(self.period).start.clone();
        self.start.iter().for_each(|&change| apply(model, &mut state, change));
        state
    }

    pub(super) fn end(&self, model: &Model) -> State {
        let start = self.start(model);
        let mut replay = Replay::new(model, &start);
        for step in &self.steps {
            replay.reach(step.time);
            replay.apply(step.action);
        }
        replay.reach(END + 1);
        replay.state
    }
}

/// Makes a change, in both directions if it is of an undirected tie.
pub(super) fn apply(model: &Model, state: &mut State, action: Action) {
    let variable = &model.variables[action.variable];
    state.apply(action.ministep(variable.id));
    if let Some(alter) = action.alter()
        && action.is_change()
        && variable.tie_rule.is_some()
    {
        state.networks[action.variable].toggle(alter, action.actor);
    }
}

/// A state that follows a path from its start.
pub(super) struct Replay<'a> {
    model: &'a Model,
    pub start: &'a State,
    pub state: State,
    coming: &'a [CompositionChange],
}

impl<'a> Replay<'a> {
    pub fn new(model: &'a Model, start: &'a State) -> Self {
        let mut state = start.clone();
        state.take_absences(start);
        let coming = &model.group_of(start.period).period(start.period).composition_changes;
        Self { model, start, state, coming }
    }

    /// Lets the next actor join or leave, if that is before `time`, and says when it was.
    pub fn change_composition(&mut self, time: Time) -> Option<Time> {
        let change = *self.coming.first().filter(|change| composition_time(change) < time)?;
        self.coming = &self.coming[1..];
        self.state.change_composition(change, self.start);
        Some(composition_time(&change))
    }

    /// Lets all join or leave who do so before `time`.
    pub fn reach(&mut self, time: Time) {
        while self.change_composition(time).is_some() {}
    }

    pub fn apply(&mut self, action: Action) {
        apply(self.model, &mut self.state, action);
    }
}
