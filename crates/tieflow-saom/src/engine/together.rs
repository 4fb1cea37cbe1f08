//! Running a period in several simulators at once, on one thread.
//!
//! Each stage of a ministep needs the result of the one before, so in a single run the processor
//! mostly waits. Here all runs do a stage before any does the next, and their work overlaps. A run
//! has its own stream, and so does not depend on the others.

use fearless_simd::{Level, Simd};
use tieflow_stats::Stream;

use super::clock::Stretch;
use super::lanes::dispatch;
use super::process::Stop;
use super::simulator::{Simulator, Turn};
use crate::state::{Change, Ministep, State};

/// A simulator on its way to the end of a period.
struct Runner<'a, 'p> {
    simulator: &'a mut Simulator<'p>,
    stream: &'a mut Stream,
    end: f64,
    /// In a conditional period, the change that is still due.
    to_go: Option<isize>,
    /// The opportunities up to the next pause, unless each needs its time.
    stretch: Option<Stretch>,
    /// The ministep under way, and the alter who was chosen in it.
    turn: Turn,
    alter: Option<usize>,
}

impl<'a, 'p> Runner<'a, 'p> {
    fn new(simulator: &'a mut Simulator<'p>, stream: &'a mut Stream, stop: Stop) -> Self {
        let distance = simulator.period.turnover[simulator.model.conditioned].distance() as isize;
        let (end, to_go) = match stop {
            Stop::Conditional { deadline } if distance > 0 => (deadline, Some(distance)),
            _ => (1.0, None),
        };
        let pause = simulator.pause(end);
        let stretch = (!simulator.needs_times()).then(|| simulator.clock.stretch(pause, stream));
        Self { simulator, stream, end, to_go, stretch, turn: Turn::default(), alter: None }
    }

    /// The next opportunity, unless the period is over.
    #[inline(always)]
    fn next_turn(&mut self) -> Option<Turn> {
        let is_reached = self.to_go.is_some_and(|to_go| to_go <= 0);
        if self.stretch.is_some_and(|stretch| is_reached || stretch.left == 0) {
            self.leave_stretch(is_reached)?;
        }
        match &mut self.stretch {
            Some(stretch) => {
                let (variable, actor) = self.simulator.clock.next_in(stretch, self.stream);
                Some(Turn { variable, actor })
            }
            None if is_reached && self.simulator.second_step.is_none() => None,
            None => self.simulator.next_turn(self.end, self.stream),
        }
    }

    /// Sets the time and, unless the period is over, goes on to a stretch with an opportunity.
    #[cold]
    fn leave_stretch(&mut self, is_reached: bool) -> Option<()> {
        let (simulator, stretch) = (&mut *self.simulator, self.stretch.as_mut()?);
        if is_reached {
            simulator.clock.stop_in(*stretch, self.stream);
            return None;
        }
        while stretch.left == 0 {
            simulator.clock.finish(*stretch);
            simulator.change_composition(self.stream)?;
            *stretch = simulator.clock.stretch(simulator.pause(self.end), self.stream);
        }
        Some(())
    }

    /// Goes on to the next choice from a row of alters, and finds its terms. Returns false if the
    /// period ends first.
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S) -> bool {
        while let Some(turn) = self.next_turn() {
            let period = self.simulator.period;
            if self.simulator.chooses_from_row[turn.variable]
                && let Some((chooser, ego)) = self.simulator.dense(turn)
            {
                chooser.find(simd, &ego, &period.networks[turn.variable].restrictions);
                self.turn = turn;
                return true;
            }
            let made = self.simulator.take_turn(turn, self.stream);
            self.count(made);
        }
        false
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S) {
        let period = self.simulator.period;
        if let Some((chooser, ego)) = self.simulator.dense(self.turn) {
            chooser.weigh_found(simd, &ego, &period.networks[ego.network].restrictions);
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S) {
        if let Some((chooser, _)) = self.simulator.dense(self.turn) {
            self.alter = chooser.draw(simd, self.stream);
        }
    }

    #[inline(always)]
    fn conclude<S: Simd>(&mut self, simd: S) {
        if self.simulator.controls.is_some() {
            self.simulator.control_tie(self.turn.variable, self.turn.actor, self.alter);
        }
        if self.simulator.scored
            && let Some((chooser, ego)) = self.simulator.dense(self.turn)
        {
            chooser.score_with(simd, &ego, self.alter);
        }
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
        }
    }
}

impl<'p> Simulator<'p> {
    /// Runs each simulator to the end of its period, with the stream in the same place.
    pub(crate) fn run_together(simulators: &mut [Self], streams: &mut [Stream], stop: Stop) {
        let runs = simulators.iter_mut().zip(streams);
        let mut runners: Vec<_> =
            runs.map(|(own, stream)| Runner::new(own, stream, stop)).collect();
        dispatch!(Level::new(), simd => while !runners.is_empty() {
            for k in (0..runners.len()).rev() {
                if !runners[k].find(simd) {
                    runners.swap_remove(k);
                }
            }
            for runner in runners.iter_mut().rev() {
                runner.weigh(simd);
            }
            for runner in runners.iter_mut().rev() {
                runner.draw(simd);
            }
            for runner in runners.iter_mut().rev() {
                runner.conclude(simd);
            }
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
