//! The complete-data information of a path.

use nalgebra::{DMatrix, DVector};

use super::path::PathCursor;
use crate::model::{Model, Options};
use crate::state::Ministep;

/// Minus the second derivative of the path's log density, by slot, with basic rates as logarithms.
pub(crate) fn complete(model: &Model, cursor: &mut PathCursor) -> DMatrix<f64> {
    let mut information = DMatrix::zeros(model.slot_count(), model.slot_count());
    let (number, count) = (cursor.path.period, cursor.path.steps.len());
    let group = model.group_of(number);
    cursor.seek(0);
    if cursor.simulator.varying_rate().is_none() {
        add_wait(model, cursor, 1.0, &mut information);
    }
    let mut now = 0.0;
    for place in 0..=count {
        cursor.seek(place);
        let step = cursor.path.steps.get(place).copied();
        if cursor.simulator.varying_rate().is_some() {
            let next = step.map_or(1.0, |step| step.time);
            add_wait(model, cursor, next - std::mem::replace(&mut now, next), &mut information);
        }
        let Some(Ministep { variable, actor, .. }) = step.map(|step| step.ministep) else { break };

        // The covariance of the change statistics over the actor's options.
        let probabilities = cursor.simulator_at(place, actor).probabilities(variable, actor);
        let changes =
            Options::new(group, variable, group.period(number), &cursor.simulator.state, actor)
                .changes;
        let mut weighted = changes.clone();
        weighted
            .column_iter_mut()
            .for_each(|mut column| column.component_mul_assign(&probabilities));
        let mean = changes.tr_mul(&probabilities);
        let slots = model.variables[model.index(variable)].effect_slots();
        let mut block = information.view_range_mut(slots.clone(), slots);
        block += weighted.tr_mul(&changes) - &mean * mean.transpose();
    }
    information
}

/// Adds the information on the rates from a waiting time in the present state.
fn add_wait(model: &Model, cursor: &PathCursor, time: f64, information: &mut DMatrix<f64>) {
    let (period, simulator) = (cursor.path.period, &cursor.simulator);
    let effects = &model.group_of(period).rate_effects;
    for (v, (variable, effects)) in model.variables.iter().zip(effects).enumerate() {
        let slots = variable.slots.start..variable.rate_effect_slots().end;
        let mut values = DVector::from_element(slots.len(), 1.0);
        let mut block = information.view_range_mut(slots.clone(), slots);
        for &actor in model.active(v, period) {
            for (k, effect) in effects.iter().enumerate() {
                values[1 + k] = (effect.value)(&simulator.state, actor);
            }
            block.ger(time * simulator.rate(variable.id, actor), &values, &values, 1.0);
        }
    }
}
