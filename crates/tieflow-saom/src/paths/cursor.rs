//! A simulator that goes through a period once, writes the path that it takes, and scores it.

use tieflow_stats::Stream;

use super::chain::{Step, Time, composition_time, share, step_time};
use crate::engine::{GroupProcess, Simulator};
use crate::model::Model;
use crate::state::{CompositionChange, State};

pub(super) struct Cursor<'p> {
    model: &'p Model,
    pub simulator: Simulator<'p>,
    coming: &'p [CompositionChange],
    /// No step is taken at this time or before.
    pub now: Time,
    /// Nothing is drawn for the variables before this one, until the next restart.
    pub first_drawn: usize,
    /// Whether the choices are scored. The opportunities always are.
    scores_choices: bool,
    pub steps: Vec<Step>,
}

impl<'p> Cursor<'p> {
    pub fn new(process: &'p GroupProcess, scores_choices: bool) -> Self {
        let (model, simulator) = (process.model, Simulator::new(process, true));
        Self {
            model,
            simulator,
            coming: &[],
            now: 0,
            first_drawn: 0,
            scores_choices,
            steps: Vec::new(),
        }
    }

    pub fn restart(&mut self, start: &State) {
        self.simulator.start_at(start);
        self.coming = &self.simulator.group.period(start.period).composition_changes;
        (self.now, self.first_drawn) = (0, 0);
        self.steps.clear();
    }

    /// Draws what the process would do next from the present state, and leaves it weighed. If
    /// nothing comes before `end`, it moves there instead.
    #[inline]
    pub fn draw_before(&mut self, end: Time, start: &State, stream: &mut Stream) -> Option<Step> {
        loop {
            let change = self.coming.first().filter(|change| composition_time(change) < end);
            let pause = change.map_or(end, composition_time);
            if let Some(action) =
                self.simulator.decide_before(share(pause), self.first_drawn, stream)
            {
                let time = step_time(self.simulator.time());
                if self.now < time && time < pause {
                    self.now = time;
                    return Some(Step { time, action });
                }
            } else {
                self.now = pause;
                self.simulator.change_presence(*change?, start);
                self.coming = &self.coming[1..];
            }
        }
    }

    /// Makes a step part of the path.
    #[inline]
    pub fn take(&mut self, step @ Step { action, .. }: Step, is_weighed: bool) {
        self.simulator.score_opportunity(action);
        if self.scores_choices {
            if !is_weighed {
                self.simulator.weigh(action);
            }
            self.simulator.score_choice(action);
        }
        self.simulator.apply(action.ministep(self.model.variables[action.variable].id));
        self.steps.push(step);
    }
}
