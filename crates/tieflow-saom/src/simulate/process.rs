//! The ministep loop, which every command runs.

use tieflow_stats::Stream;

use super::behavior::ScoreChooser;
use super::clock::Clock;
use super::network::TieChooser;
use super::plan::Plan;
use crate::data::Period;
use crate::error::Error;
use crate::model::Model;
use crate::state::State;

/// What an actor does with one opportunity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Nothing.
    None,
    /// Creates or dissolves the tie to this alter.
    Toggle(usize),
    /// Lowers the behaviour by one.
    Down,
    /// Raises the behaviour by one.
    Up,
}

/// One opportunity for change, and what became of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ministep {
    /// The dependent variable, counting the networks and then the behaviours from 0.
    pub variable: usize,
    /// The actor.
    pub actor: usize,
    /// The change.
    pub change: Change,
}

/// When a period ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// At time 1.
    Unconditional,
    /// When the first variable has changed as much as in the data, or else at this time.
    Conditional { deadline: f64 },
}

/// A model at one parameter value. Threads share it, and each runs its own [`Simulator`].
pub struct Process<'m> {
    pub(crate) model: &'m Model,
    theta: Vec<f64>,
    plans: Vec<Plan<'m>>,
}

impl<'m> Process<'m> {
    /// `theta` follows [`Model::parameters`].
    pub fn new(model: &'m Model, theta: &[f64]) -> Result<Self, Error> {
        model.check_values(theta)?;
        let plan = |x: usize| Plan::new(model, x, &theta[model.variables[x].effect_parameters()]);
        let plans = (0..model.network_effects.len()).map(plan).collect();
        Ok(Self { model, theta: theta.to_vec(), plans })
    }

    /// A simulator at the start of the first period. `scored` makes it keep the score function,
    /// which estimation needs.
    pub fn simulator(&self, scored: bool) -> Simulator<'_> {
        let (model, data) = (self.model, &self.model.data);
        let behaviors = model.behavior_effects.iter().zip(&model.variables[self.plans.len()..]);
        let behaviors = behaviors.enumerate().map(|(z, (effects, variable))| {
            ScoreChooser::new(data.scale(z), effects, &self.theta[variable.effect_parameters()])
        });
        let mut simulator = Simulator {
            process: self,
            period: &data.periods[0],
            state: data.periods[0].start.clone(),
            clock: Clock::default(),
            networks: self.plans.iter().map(|plan| TieChooser::new(plan, data.actors)).collect(),
            behaviors: behaviors.collect(),
            scored,
            scores: vec![0.0; model.slot_count()],
        };
        simulator.resume(0);
        simulator
    }
}

/// One path of a [`Process`].
pub struct Simulator<'p> {
    process: &'p Process<'p>,
    period: &'p Period,
    pub(crate) state: State,
    clock: Clock,
    networks: Vec<TieChooser<'p>>,
    behaviors: Vec<ScoreChooser<'p>>,
    scored: bool,
    scores: Vec<f64>,
}

impl Simulator<'_> {
    /// Goes to the observed start of a period, counted from 0.
    pub fn restart(&mut self, period: usize) -> Result<(), Error> {
        let period_data = self.process.model.data.periods.get(period).ok_or(Error::OutOfRange)?;
        self.state.copy_from(&period_data.start);
        self.resume(period);
        Ok(())
    }

    /// Starts a period from the present state.
    pub(crate) fn resume(&mut self, period: usize) {
        let Process { model, theta, .. } = self.process;
        self.period = &model.data.periods[period];
        self.clock.reset(model, theta, period);
        self.networks.iter_mut().for_each(|chooser| chooser.reset(period, &self.state));
        self.scores.fill(0.0);
    }

    /// Makes the next ministep, unless the period reaches time 1 first.
    pub fn step(&mut self, stream: &mut Stream) -> Option<Ministep> {
        self.step_before(1.0, stream)
    }

    #[inline]
    fn step_before(&mut self, end: f64, stream: &mut Stream) -> Option<Ministep> {
        let (variable, rank) = self.clock.advance(end, stream)?;
        let (actor, change) = if let Some(z) = variable.checked_sub(self.networks.len()) {
            let chooser = &mut self.behaviors[z];
            chooser.weigh(&self.state, self.period.turnover[variable].trend(), rank);
            let step = chooser.draw(stream);
            if self.scored {
                chooser.score(
                    step,
                    &mut self.scores[self.process.model.variables[variable].effect_slots()],
                );
            }
            (rank, [Change::Down, Change::None, Change::Up][(step + 1) as usize])
        } else {
            let ego = self.state.ego(variable, self.period.networks[variable].active[rank]);
            let chooser = &mut self.networks[variable];
            chooser.weigh(&ego, self.period);
            let choice = chooser.draw(stream);
            if self.scored {
                chooser.score(&ego, choice);
            }
            (ego.actor, choice.map_or(Change::None, Change::Toggle))
        };
        let ministep = Ministep { variable, actor, change };
        self.apply(ministep);
        Some(ministep)
    }

    #[inline]
    fn apply(&mut self, Ministep { variable, actor, change }: Ministep) {
        match change {
            Change::None => return,
            Change::Toggle(alter) => {
                self.state.networks[variable].toggle(actor, alter);
                self.networks[variable].refresh(&self.state, alter);
            }
            Change::Down | Change::Up => {
                let scale = self.behaviors[variable - self.networks.len()].scale;
                let value = &mut self.state.attributes[scale.index].values[actor];
                let level = scale.level(*value);
                *value = scale.value(if change == Change::Up { level + 1 } else { level - 1 });
            }
        }
        self.networks.iter_mut().for_each(|chooser| chooser.refresh(&self.state, actor));
    }

    /// The probability that the actor, given an opportunity now, makes this change.
    pub fn probability(
        &mut self,
        Ministep { variable, actor, change }: Ministep,
    ) -> Result<f64, Error> {
        let model = self.process.model;
        if variable >= model.variables.len() || actor >= model.data.actors {
            return Err(Error::OutOfRange);
        }
        if let Some(z) = model.behavior_of(variable) {
            let step = match change {
                Change::Down => -1,
                Change::None => 0,
                Change::Up => 1,
                Change::Toggle(_) => return Err(Error::OutOfRange),
            };
            self.behaviors[z].weigh(&self.state, self.period.turnover[variable].trend(), actor);
            return Ok(self.behaviors[z].probability(step));
        }
        let choice = match change {
            Change::None => None,
            Change::Toggle(alter) if alter != actor && alter < model.data.actors => Some(alter),
            _ => return Err(Error::OutOfRange),
        };
        self.networks[variable].weigh(&self.state.ego(variable, actor), self.period);
        Ok(self.networks[variable].probability(choice))
    }

    /// Runs to the end of the period, and returns the time that it took.
    pub(crate) fn run(&mut self, stop: Stop, stream: &mut Stream) -> f64 {
        let (end, mut to_go) = match stop {
            Stop::Unconditional => (1.0, None),
            Stop::Conditional { deadline } => {
                (deadline, Some(self.period.turnover[0].distance() as isize))
            }
        };
        while to_go != Some(0)
            && let Some(ministep) = self.step_before(end, stream)
        {
            if let (Some(to_go), 0) = (&mut to_go, ministep.variable) {
                *to_go -= self.distance_added(ministep);
            }
        }
        self.clock.time
    }

    /// How much further from the start of the period the ministep just made has led.
    fn distance_added(&self, Ministep { variable, actor, change }: Ministep) -> isize {
        let start = &self.period.start;
        let (counts, led_away) = match change {
            Change::None => return 0,
            Change::Toggle(alter) => {
                let has_tie = |state: &State| state.networks[variable].has_tie(actor, alter);
                let counts = self.period.networks[variable].counts(actor, alter);
                (counts, has_tie(&self.state) != has_tie(start))
            }
            Change::Down | Change::Up => {
                let z = variable - self.networks.len();
                let moved =
                    self.state.attributes[z].values[actor] - start.attributes[z].values[actor];
                let counts = self.period.predictors.of_behaviors.attributes[z].known[actor];
                (counts, if change == Change::Up { moved > 0.0 } else { moved < 0.0 })
            }
        };
        isize::from(counts) * if led_away { 1 } else { -1 }
    }

    /// The score in each slot, once the period has ended.
    pub(crate) fn finish_scores(&mut self) -> &[f64] {
        if self.scored {
            let variables = &self.process.model.variables;
            for (variable, score) in variables.iter().zip(self.clock.scores()) {
                self.scores[variable.slots.start] = score;
            }
            for (variable, chooser) in variables.iter().zip(&mut self.networks) {
                chooser.settle(&self.state, &mut self.scores[variable.effect_slots()]);
            }
        }
        &self.scores
    }
}
