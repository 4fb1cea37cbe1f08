//! Following a given path of ministeps, forwards and back, in place of drawing one.

use nalgebra::DVector;
use tieflow_stats::Stream;

use super::simulator::Simulator;
use crate::state::{Change, Ministep, VariableId, row_length};

impl Simulator<'_> {
    /// An actor's rate of opportunities now.
    #[inline]
    pub(crate) fn rate(&self, variable: VariableId, actor: usize) -> f64 {
        self.clock.rate(self.index(variable), actor)
    }

    /// The sum of all rates now.
    pub(crate) fn total_rate(&self) -> f64 {
        self.clock.total
    }

    /// Lets time pass without an opportunity.
    pub(crate) fn wait_until(&mut self, time: f64) {
        self.clock.time = time;
    }

    /// The sum of all rates now, if a ministep can change it.
    #[inline]
    pub(crate) fn varying_rate(&self) -> Option<f64> {
        self.clock.varies.then_some(self.clock.total)
    }

    /// Draws an actor's choice, with its probability, and does not carry it out.
    pub(crate) fn propose(
        &mut self,
        variable: VariableId,
        actor: usize,
        stream: &mut Stream,
    ) -> (Ministep, f64) {
        let (change, probability) = if let Some(z) = variable.behavior() {
            let chooser = &mut self.behaviors[z];
            chooser.weigh(&self.state, self.period.trend(variable), actor);
            let step = chooser.draw(stream);
            (
                [Change::Down, Change::None, Change::Up][(step + 1) as usize],
                chooser.probability(step),
            )
        } else {
            let chooser = &mut self.networks[variable.position()];
            let restrictions = &self.period.networks[variable.position()].restrictions;
            let alter = chooser.choose(
                &self.state.ego(variable.position(), actor),
                restrictions,
                Some(stream),
                false,
            );
            (alter.map_or(Change::None, Change::Toggle), chooser.probability(alter))
        };
        (Ministep { variable, actor, change }, probability)
    }

    /// Draws and scores the next decision to change nothing, if one comes before `end` while the
    /// state stays as it is. Returns its time and probability too.
    pub(crate) fn idle_before(
        &mut self,
        end: f64,
        stream: &mut Stream,
    ) -> Option<(f64, Ministep, f64)> {
        loop {
            let opportunity = self.clock.advance(end, stream)?;
            let (ministep, probability) =
                self.propose(self.clock.id(opportunity.variable), opportunity.actor, stream);
            if ministep.change == Change::None {
                self.score_choice(ministep);
                return Some((self.clock.time, ministep, probability));
            }
            self.clock.count(opportunity.variable, ministep.actor, -1.0);
        }
    }

    /// Scores a ministep as if it had been drawn now, and returns its probability.
    pub(crate) fn score(&mut self, ministep: Ministep) -> f64 {
        let probability = self.probability(ministep).unwrap_or(0.0);
        self.clock.count(self.index(ministep.variable), ministep.actor, 1.0);
        self.score_choice(ministep);
        probability
    }

    /// The actor's options must have been weighed.
    fn score_choice(&mut self, Ministep { variable, actor, change }: Ministep) {
        if let Some(z) = variable.behavior() {
            let step = isize::from(change == Change::Up) - isize::from(change == Change::Down);
            let slots = self.model.variables[self.index(variable)].effect_slots();
            self.behaviors[z].score(step, &mut self.scores[slots]);
        } else {
            let alter = if let Change::Toggle(alter) = change { Some(alter) } else { None };
            self.networks[variable.position()]
                .score(&self.state.ego(variable.position(), actor), alter);
        }
    }

    /// The probability of toggling each tie in a row of alters, or of a step down and of one up.
    pub(crate) fn probabilities(&mut self, variable: VariableId, actor: usize) -> DVector<f64> {
        if let Some(z) = variable.behavior() {
            let chooser = &mut self.behaviors[z];
            chooser.weigh(&self.state, self.period.trend(variable), actor);
            return DVector::from_iterator(2, [-1, 1].map(|step| chooser.probability(step)));
        }
        let (ego, chooser) =
            (self.state.ego(variable.position(), actor), &mut self.networks[variable.position()]);
        chooser.weigh(&ego, &self.period.networks[variable.position()].restrictions);
        DVector::from_fn(row_length(ego.ties), |alter, _| chooser.probability(Some(alter)))
    }
}
