//! Running a period in several simulators at once, on one thread.
//!
//! Each stage of a ministep needs the result of the one before, so in a single run the processor
//! mostly waits. Here all runs do a stage before any does the next, and their work overlaps. A run
//! has its own stream, and so does not depend on the others.

use fearless_simd::Simd;
use rand::RngExt;
use tieflow_stats::Stream;

use super::clock::Turn;
use super::process::Stop;
use super::simd::{dispatch, level};
use super::simulator::Simulator;
use super::stretch::Stretch;
use crate::state::{Change, Ministep, State};

/// A simulator on its way to the end of a period.
struct Runner<'a, 'p> {
    simulator: &'a mut Simulator<'p>,
    stream: &'a mut Stream,
    end: f64,
    /// In a conditional period, the change that is still due.
    to_go: Option<isize>,
    /// The opportunities up to the next pause, unless each needs its time.
    stretch: Stretch,
    is_timed: bool,
    /// The ministep under way, the uniform number for its choice, and the alter who was chosen.
    turn: Turn,
    uniform: f32,
    alter: Option<usize>,
}

impl<'a, 'p> Runner<'a, 'p> {
    fn new(simulator: &'a mut Simulator<'p>, stream: &'a mut Stream, stop: Stop) -> Self {
        let distance = simulator.period.turnover[simulator.model.conditioned].distance() as isize;
        let (end, to_go) = match stop {
            Stop::Conditional { deadline } if distance > 0 => (deadline, Some(distance)),
            _ => (1.0, None),
        };
        let is_timed = simulator.needs_times();
        let stretch = match is_timed {
            true => Stretch::default(),
            false => Stretch::new(&simulator.clock, simulator.pause(end), stream),
        };
        let turn = Turn::default();
        Self { simulator, stream, end, to_go, stretch, is_timed, turn, uniform: 0.0, alter: None }
    }

    /// The next opportunity, when the stretch has none at hand, unless the period is over.
    #[inline(never)]
    fn draw_turn(&mut self) -> Option<(Turn, f32)> {
        let Self { simulator, stream, stretch, .. } = self;
        let is_reached = self.to_go.is_some_and(|to_go| to_go <= 0);
        if self.is_timed {
            let goes_on = !is_reached || simulator.second_step.is_some();
            let turn = goes_on.then(|| simulator.next_turn(self.end, stream))??;
            let is_needed = simulator.is_dense_row[turn.variable];
            return Some((turn, if is_needed { stream.random() } else { 0.0 }));
        } else if is_reached {
            stretch.stop(&mut simulator.clock, stream);
            return None;
        }
        while !stretch.refill(&mut simulator.clock, stream) {
            simulator.change_composition(stream)?;
            *stretch = Stretch::new(&simulator.clock, simulator.pause(self.end), stream);
        }
        stretch.take()
    }

    /// Goes on to the next choice from a row of alters. Returns false if the period ends first.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        while let Some((turn, uniform)) = self.stretch.take().or_else(|| self.draw_turn()) {
            if self.simulator.is_dense_row[turn.variable] {
                (self.turn, self.uniform) = (turn, uniform);
                return true;
            }
            let made = self.simulator.take_turn(turn, self.stretch.next_actor(), self.stream);
            self.count(made);
        }
        false
    }

    #[inline(always)]
    fn find(&mut self) {
        if let Some((chooser, ego)) = self.simulator.dense(self.turn) {
            chooser.find(&ego);
        }
    }

    #[inline(always)]
    fn weigh(&mut self) {
        if let Some(chooser) = self.simulator.networks[self.turn.variable].dense() {
            chooser.weigh_found();
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&mut self, simd: S) {
        let (simulator, Turn { variable, actor }) = (&mut *self.simulator, self.turn);
        if let Some(chooser) = simulator.networks[variable].dense() {
            chooser.sum(simd, &simulator.state, actor);
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S) {
        if let Some(chooser) = self.simulator.networks[self.turn.variable].dense() {
            self.alter = chooser.draw(simd, self.uniform);
        }
    }

    #[inline(always)]
    fn score(&mut self) {
        if self.simulator.controls.is_some() {
            self.simulator.control_tie(self.turn.variable, self.turn.actor, self.alter);
        }
        if self.simulator.scored
            && let Some(chooser) = self.simulator.networks[self.turn.variable].dense()
        {
            chooser.score(self.alter);
        }
    }

    #[inline(always)]
    fn conclude(&mut self) {
        let made = self.simulator.conclude_choice(self.turn, self.alter, self.stream);
        self.count(made);
    }

    #[inline(always)]
    fn count(&mut self, made: Ministep) {
        let simulator = &*self.simulator;
        if let Some(to_go) = &mut self.to_go
            && made.variable.index(simulator.networks.len()) == simulator.model.conditioned
        {
            *to_go -= simulator.distance_added(made);
            if *to_go <= 0 {
                self.stretch.close();
            }
        }
    }
}

/// Has every runner do a stage. Unlike a closure, this keeps the caller's vector instructions.
macro_rules! each {
    ($runners:ident.$stage:ident($($simd:ident)?)) => {
        for runner in $runners.iter_mut().rev() {
            runner.$stage($($simd)?);
        }
    };
}

impl<'p> Simulator<'p> {
    /// Runs each simulator to the end of its period, with the stream in the same place.
    pub(crate) fn run_together(simulators: &mut [Self], streams: &mut [Stream], stop: Stop) {
        let runs = simulators.iter_mut().zip(streams);
        let mut runners: Vec<_> =
            runs.map(|(own, stream)| Runner::new(own, stream, stop)).collect();
        dispatch!(level(), simd => while !runners.is_empty() {
            for k in (0..runners.len()).rev() {
                if !runners[k].advance() {
                    runners.swap_remove(k);
                }
            }
            each!(runners.find());
            each!(runners.weigh());
            each!(runners.sum(simd));
            each!(runners.draw(simd));
            each!(runners.score());
            each!(runners.conclude());
        })
    }

    /// Runs to the end of the period, and returns the time that it took.
    #[cfg(test)]
    pub(crate) fn run(&mut self, stop: Stop, stream: &mut Stream) -> f64 {
        Self::run_together(std::slice::from_mut(self), std::slice::from_mut(stream), stop);
        self.time()
    }

    /// How much further from the start of the period the ministep just made has led.
    #[inline]
    fn distance_added(&self, Ministep { variable, actor, change }: Ministep) -> isize {
        let (start, variable) = (&self.period.start, variable.position());
        let (size, led_away) = match change {
            Change::None => return 0,
            Change::Toggle(alter) => {
                let has_tie = |state: &State| state.networks[variable].has_tie(actor, alter);
                let counts = self.period.networks[variable].counts(actor, alter);
                (
                    isize::from(counts) * (1 + isize::from(self.pairs[variable].is_some())),
                    has_tie(&self.state) != has_tie(start),
                )
            }
            Change::Down | Change::Up => {
                let z = variable;
                let moved =
                    self.state.attributes[z].values[actor] - start.attributes[z].values[actor];
                let counts = self.period.predictors.of_behaviors.attributes[z].known[actor];
                (isize::from(counts), if change == Change::Up { moved > 0.0 } else { moved < 0.0 })
            }
        };
        size * if led_away { 1 } else { -1 }
    }
}
