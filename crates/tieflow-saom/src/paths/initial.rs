//! A first path that agrees with the data.

use rand::RngExt;
use tieflow_stats::Stream;

use super::chain::{END, Replay, Step, Time, apply, step_time};
use super::evidence::{Conflict, Evidence};
use super::presence::{Span, WHOLE};
use super::{Observed, PathError};
use crate::engine::{Action, Outcome};
use crate::model::open_steps;
use crate::state::State;

/// A change may need another first, and that one a third, but no more than this many in all.
const MOST_NESTED: usize = 6;

impl Evidence<'_> {
    /// A start, and the timed changes or about the fewest that lead from it to the end. The start
    /// takes its missing values from `given`, if there is one.
    pub fn first_path(
        &self,
        given: Option<&State>,
        stream: &mut Stream,
    ) -> Result<(State, Vec<Step>), PathError> {
        let start = self.first_start(given);
        let mut path = Builder {
            evidence: self,
            replay: Replay::new(self.model, &start),
            steps: Vec::new(),
            due: Vec::new(),
            now: -1,
        };
        let found = match self.observed {
            Observed::Waves => path.lead_to_end(stream),
            Observed::Changes => path.follow(&self.timed_changes()),
        };
        let steps = path.steps;
        found.map(|()| (start, steps)).map_err(|change| PathError::NoPath {
            observed: self.observed,
            variable: self.model.variables[change.variable].name.clone(),
            period: self.period.start.period + 1,
            actor: change.actor + 1,
        })
    }

    /// Those at one time keep their order.
    fn timed_changes(&self) -> Vec<Step> {
        let timed = self.period.changes.iter().flatten();
        let mut last = -1;
        let step = |&(share, ministep): &_| {
            last = step_time(share).max(last + 2);
            Step { time: last, action: Action::new(self.model, ministep) }
        };
        let mut steps: Vec<_> = timed.map(step).collect();
        for (step, latest) in steps.iter_mut().rev().zip((1..END).rev().step_by(2)) {
            step.time = step.time.min(latest);
        }
        steps
    }

    fn first_start(&self, given: Option<&State>) -> State {
        let (model, mut start) = (self.model, self.period.start.clone());
        for &unknown in &self.unknown {
            let ends_known = self.observed == Observed::Waves && !self.is_free(unknown, WHOLE);
            if let Some(wanted) = given.or(ends_known.then_some(&self.period.end)) {
                let changes = self.difference([&start, wanted], unknown);
                changes.for_each(|change| apply(model, &mut start, change));
            }
        }
        // A tie variable that is free at the end can give way at no cost.
        let free_first = [true, false].into_iter().flat_map(|is_free| {
            self.unknown.iter().filter(move |&&own| self.is_free(own, WHOLE) == is_free)
        });
        for &unknown in free_first.filter(|_| given.is_none()) {
            if self.conflict(&start, unknown, self.value(&start, unknown) > 0).is_some() {
                apply(model, &mut start, unknown);
            }
        }
        start
    }
}

/// A path as it is written from its start. An error is the change that could not be made.
struct Builder<'a> {
    evidence: &'a Evidence<'a>,
    replay: Replay<'a>,
    steps: Vec<Step>,
    /// The values that were changed to let another change, and may have to change back.
    due: Vec<Action>,
    now: Time,
}

impl Builder<'_> {
    fn follow(&mut self, timed: &[Step]) -> Result<(), Action> {
        for step in timed {
            self.now = step.time - 2;
            self.make(step.action)?;
        }
        self.replay.reach(END);
        self.differences(&self.replay.state).first().map_or(Ok(()), |&(change, _)| Err(change))
    }

    fn lead_to_end(&mut self, stream: &mut Stream) -> Result<(), Action> {
        let mut at_end = Replay::new(self.evidence.model, self.replay.start);
        at_end.reach(END);
        let differences = self.differences(&at_end.state).into_iter();
        let mut planned: Vec<_> = differences
            .map(|(change, [from, to])| (stream.random_range(from..to) | 1, change))
            .collect();
        planned.sort_by_key(|&(time, _)| time);
        for (time, change) in planned {
            self.now = self.now.max(time - 2);
            self.replay.reach(self.now + 2);
            self.settle(change)?;
        }
        self.replay.reach(END);
        self.now = self.now.max(self.evidence.presence.epochs.last().map_or(0, |e| e.from) - 1);
        for _ in 0..MOST_NESTED {
            std::mem::take(&mut self.due).into_iter().try_for_each(|change| self.settle(change))?;
        }
        self.differences(&self.replay.state).first().map_or(Ok(()), |&(change, _)| Err(change))
    }

    /// The changes that lead from a state at the end of the period to the observed values, each
    /// with the times at which it can be made.
    fn differences(&self, state: &State) -> Vec<(Action, Span)> {
        let (evidence, end) = (self.evidence, &self.evidence.period.end);
        let mut values = Vec::new();
        for (variable, (now, then)) in state.networks.iter().zip(&end.networks).enumerate() {
            let rules = &evidence.period.networks[variable].restrictions;
            let pairs = now
                .ties()
                .chain(then.ties())
                .filter(|&(i, j)| (i < j || !rules.undirected) && !rules.fixed.has_tie(i, j));
            let toggle = |(actor, j)| Action { variable, actor, outcome: Outcome::Toggle(j) };
            values.extend(pairs.map(toggle));
        }
        for variable in state.networks.len()..evidence.model.variables.len() {
            let actors = evidence.model.active(variable, state.period).iter();
            values.extend(actors.map(|&actor| Action { variable, actor, outcome: Outcome::Up }));
        }
        let changes = values.into_iter().flat_map(|value| evidence.difference([state, end], value));
        let timed = changes.filter_map(|change| {
            let window = evidence
                .windows(change)
                .last()
                .map(|own| own.span)
                .filter(|&w| !evidence.is_free(change, w))?;
            let is_undirected = evidence.model.variables[change.variable].tie_rule.is_some();
            let actors = change.alter().filter(|_| is_undirected).into_iter().chain([change.actor]);
            let joined = actors.filter_map(|own| evidence.presence.spells(None, own).last());
            let joined = joined.map(|spell| spell[0]).max()?;
            Some((change, [window[0].max(joined), END]))
        });
        timed.collect()
    }

    fn is_free(&self, change: Action) -> bool {
        self.evidence.is_free(change, self.evidence.window(change, self.now + 2))
    }

    /// Makes a change, unless its value has come to be as it ends.
    fn settle(&mut self, change: Action) -> Result<(), Action> {
        let states = [&self.replay.state, &self.evidence.period.end];
        match self.evidence.difference(states, change).next() {
            Some(change) if !self.is_free(change) => self.force(change, MOST_NESTED),
            _ => Ok(()),
        }
    }

    /// Makes a change, after any that the restrictions ask for first.
    fn force(&mut self, change: Action, depth: usize) -> Result<(), Action> {
        let (evidence, value) = (self.evidence, self.evidence.value(&self.replay.state, change));
        while let Some(conflict) = evidence.conflict(&self.replay.state, change, value == 0) {
            let first =
                match conflict {
                    Conflict::Tie(other) => other,
                    Conflict::Degree(actor) => {
                        let fixed = &evidence.period.networks[change.variable].restrictions.fixed;
                        let named =
                            self.replay.state.networks[change.variable].outgoing(actor).iter();
                        let mut ties = (named.filter(|&j| !fixed.has_tie(actor, j)))
                            .map(|j| Action { actor, outcome: Outcome::Toggle(j), ..change });
                        let end = &evidence.period.end;
                        ties.find(|&tie| self.is_free(tie) || evidence.value(end, tie) == 0)
                            .ok_or(change)?
                    }
                };
            // A cycle of needs ends in the depth, or in more steps than any path needs.
            if depth == 0 || self.due.len() > evidence.period.start.most_nodes().pow(2) {
                return Err(change);
            }
            self.force(first, depth - 1)?;
            self.due.push(first);
        }
        self.make(change)
    }

    /// Makes a change at the next time, if the process could.
    fn make(&mut self, action: Action) -> Result<(), Action> {
        let Evidence { model, period, presence, .. } = self.evidence;
        self.now += 2;
        self.replay.reach(self.now);
        let (state, variable) = (&self.replay.state, &model.variables[action.variable]);
        let is_open = if let Some(alter) = action.alter() {
            let ego = state.ego(action.variable, action.actor);
            period.networks[action.variable].restrictions.allow(&ego, alter)
        } else {
            let scale = state.variables.behaviors[variable.id.position()].1;
            let (down, up) = open_steps(state, scale, period.trend(variable.id), action.actor);
            if action.outcome == Outcome::Up { up } else { down }
        };
        let has_rate = model.fixed[variable.rate_parameter(state.period)] != Some(0.0);
        let partner = action.alter().filter(|_| variable.is_pairwise());
        let mut actors = partner.into_iter().chain([action.actor]);
        if !(is_open && has_rate && actors.all(|actor| presence.has_actor(actor, self.now))) {
            return Err(action);
        }
        self.replay.apply(action);
        self.steps.push(Step { time: self.now, action });
        Ok(())
    }
}
