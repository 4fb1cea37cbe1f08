//! Simulated networks and scores, one period at a time.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tieflow_stats::Run;

use super::{Error, Study};
use crate::inference::censor;
use crate::model::{Model, Theta};
use crate::sample::{self, End, RunError, Simulation, SimulationSettings, Streamed};
use crate::state::State;

/// The end of one period of one run.
#[derive(Clone, Debug)]
pub struct PeriodEnd {
    /// The run, from 1. The data are run 0.
    pub run: usize,
    /// The group, from 0.
    pub group: usize,
    /// The period, from 0 through all groups.
    pub period: usize,
    /// The actors who have left, or have not yet joined.
    pub absent: Vec<usize>,
    /// The ties, ascending, and the scores. That of an actor who is absent is not a number.
    pub end: End,
}

impl Study {
    /// [`statistics`](Self::statistics), which also hands the end of each period to a receiver: by
    /// run, and then by period. Only a few runs are held at once. Breaking off cancels the rest.
    ///
    /// `as_observed` puts the data first, and treats missing and structural values in all runs as
    /// estimation does: a missing tie is none, and a missing score not a number.
    pub fn statistics_with_ends(
        &self,
        theta: &Theta,
        settings: &SimulationSettings,
        as_observed: bool,
        run: &Run,
        mut receiver: impl FnMut(PeriodEnd) -> ControlFlow<()> + Send,
    ) -> Result<Simulation, Error> {
        let (model, values) = (self.model(), self.arrange(theta)?.values);
        let absent: Vec<_> = (0..model.period_count()).map(|m| absent_at_end(model, m)).collect();
        let mut hand_on = move |run: usize, period: usize, mut end: End| {
            if as_observed {
                end = censored(model, period, &end);
            }
            end.ties.iter_mut().for_each(|ties| ties.sort_unstable());
            for scores in &mut end.scores {
                absent[period].iter().for_each(|&actor| scores[actor] = f64::NAN);
            }
            let (group, absent) = (model.group_index(period), absent[period].clone());
            receiver(PeriodEnd { run, group, period, absent, end })
        };
        for (m, period) in model.periods().enumerate().filter(|_| as_observed) {
            if hand_on(0, m, End::from(&period.end)).is_break() {
                return Err(RunError::Cancelled.into());
            }
        }
        Ok(run.install(move || {
            let receiver = &mut |run: usize, period, end| hand_on(run + 1, period, end);
            let source = Streamed { model, receiver: RefCell::new(receiver) };
            sample::simulate(model, &source, &values, settings, run)
        })?)
    }
}

fn absent_at_end(model: &Model, m: usize) -> Vec<usize> {
    let period = model.group_of(m).period(m);
    if !period.has_absences() {
        return Vec::new();
    }
    let mut state = period.start.clone();
    period.composition_changes.iter().for_each(|&own| state.change_composition(own, &period.start));
    state.absent
}

fn censored(model: &Model, m: usize, end: &End) -> End {
    let observed = &model.group_of(m).period(m).end;
    let networks = observed.networks.iter().zip(&end.ties).map(|(shape, ties)| {
        shape.with_ties(ties.iter().map(|&[actor, alter]| (actor as usize, alter as usize)))
    });
    let mut state = State { networks: networks.collect(), ..observed.clone() };
    for ((_, scale), scores) in observed.variables.behaviors.iter().zip(&end.scores) {
        state.attributes[scale.index].values = scores.iter().map(|own| own - scale.mean).collect();
    }
    censor(model, m, &mut state);
    let mut end = End::from(&state);
    for (scores, attribute) in end.scores.iter_mut().zip(&state.attributes) {
        let unknown = scores.iter_mut().zip(&attribute.known).filter(|own| !own.1);
        unknown.for_each(|(score, _)| *score = f64::NAN);
    }
    end
}
