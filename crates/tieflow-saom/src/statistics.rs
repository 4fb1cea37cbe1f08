//! The statistics of the method of moments, computed alike for the data and for a simulation.

use crate::data::{Period, Predictors};
use crate::model::Model;
use crate::state::State;

impl Model {
    /// The observed statistic of each parameter, summed over the periods.
    pub fn targets(&self) -> Vec<f64> {
        let mut targets = vec![0.0; self.parameters().len()];
        for period in 0..self.period_count() {
            let statistics = self.period_targets(period);
            for (parameter, statistic) in self.slot_parameters(period).into_iter().zip(statistics) {
                targets[parameter] += statistic;
            }
        }
        targets
    }

    /// The observed statistic in each slot of a period.
    pub(crate) fn period_targets(&self, period: usize) -> Vec<f64> {
        let period = &self.data.periods[period];
        let mut targets = vec![0.0; self.slot_count()];
        self.measure(period, &mut period.predictors.clone(), &mut period.end.clone(), &mut targets);
        targets
    }

    /// Writes the statistic in each slot for a period that ended in `end`, which is left censored.
    ///
    /// Each variable in turn is swapped into `predictors` and out again, to spare a copy.
    pub(crate) fn measure(
        &self,
        period: &Period,
        predictors: &mut Predictors,
        end: &mut State,
        statistics: &mut [f64],
    ) {
        let (networks, behaviors) = self.variables.split_at(self.network_effects.len());

        let state = &mut predictors.of_networks;
        for (x, (variable, effects)) in networks.iter().zip(&self.network_effects).enumerate() {
            let ties = &mut end.networks[x];
            period.networks[x].censor(ties);
            statistics[variable.slots.start] =
                period.networks[x].turnover_to(ties).distance() as f64;
            std::mem::swap(&mut state.networks[x], ties);
            for (slot, effect) in variable.effect_slots().zip(effects) {
                statistics[slot] = effect.total(state, x);
            }
            std::mem::swap(&mut state.networks[x], ties);
        }

        let state = &mut predictors.of_behaviors;
        for (z, (variable, effects)) in behaviors.iter().zip(&self.behavior_effects).enumerate() {
            let (before, after) = (&state.attributes[z], &mut end.attributes[z]);
            after.restrict(before.known.iter().copied());
            let steps = before.values.iter().zip(&after.values).map(|(a, b)| (a - b).abs());
            statistics[variable.slots.start] = steps.sum::<f64>().round();
            std::mem::swap(&mut state.attributes[z], after);
            for (slot, effect) in variable.effect_slots().zip(effects) {
                statistics[slot] = effect.total(state, z);
            }
            std::mem::swap(&mut state.attributes[z], after);
        }
    }
}
