//! Evaluation statistics that take every dependent variable from the end of the period.

use super::Model;
use crate::data::Predictors;
use crate::effects::Function;
use crate::state::State;

impl Model {
    /// Writes them anew for the networks that ask for it. `end` must have been censored.
    pub(super) fn measure_contemporaneous(
        &self,
        m: usize,
        predictors: &mut Predictors,
        end: &mut State,
        statistics: &mut [f64],
    ) {
        let state = &mut predictors.of_networks;
        let swap = |state: &mut State, end: &mut State| {
            let behaviors = state.variables.behaviors.len();
            std::mem::swap(&mut state.networks, &mut end.networks);
            state.attributes[..behaviors].swap_with_slice(&mut end.attributes[..behaviors]);
        };
        for (x, effects) in self.group_of(m).network_effects.iter().enumerate() {
            if self.variables[x].rules.contemporaneous {
                swap(state, end);
                for (slot, effect) in self.variables[x].in_function(Function::Evaluation, effects) {
                    statistics[slot] = effect.total(state, x);
                }
                swap(state, end);
            }
        }
    }
}
