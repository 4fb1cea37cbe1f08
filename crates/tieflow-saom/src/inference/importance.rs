//! The relative importance of effects (Indlekofer and Brandes 2013).

use nalgebra::DVector;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::inference::TestError;
use crate::model::{Model, Options};
use crate::terms::Parameter;

/// How much one effect shapes actors' choices, beside the variable's other effects.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Importance {
    /// The effect.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// At the start of each period, the mean over actors of its share. A variable's shares sum to 1.
    pub shares: Vec<Option<f64>>,
}

/// An effect's importance to an actor is the total change in the probabilities of the actor's
/// options when its parameter is set to zero. In a large group, evenly spaced actors stand for all.
pub(crate) fn relative_importance(
    model: &Model,
    theta: &[f64],
) -> Result<Vec<Importance>, TestError> {
    model.check_values(theta)?;
    let mut all = Vec::new();
    for (v, variable) in model
        .variables
        .iter()
        .enumerate()
        .filter(|(_, own)| !own.is_continuous() && !own.rules.settings)
    {
        let own = DVector::from_row_slice(&theta[variable.effect_parameters()]);
        let of_period = |m: usize| {
            let (group, actors) = (model.group_of(m), model.active(v, m));
            let (period, mut state) = (group.period(m), group.period(m).start.clone());
            state.take_absences(&period.start);
            let sample = actors.par_iter().step_by(state.stride(actors.len()));
            let present = sample.filter(|actor| !state.absent.contains(actor));
            present
                .filter_map(|&actor| {
                    shares(&Options::new(group, variable.id, period, &state, actor), &own)
                })
                .collect()
        };
        let periods: Vec<Vec<_>> = (0..model.period_count()).map(of_period).collect();
        let parameters = model.parameters()[variable.effect_parameters()].iter().enumerate();
        all.extend(parameters.map(|(k, parameter)| {
            Importance {
                parameter: parameter.clone(),
                shares: periods
                    .iter()
                    .map(|actors| tieflow_stats::mean(actors.iter().map(|shares| shares[k])))
                    .collect(),
            }
        }));
    }
    Ok(all)
}

/// None if no effect matters to the actor.
pub(super) fn shares(options: &Options, theta: &DVector<f64>) -> Option<DVector<f64>> {
    let utilities = &options.changes * theta;
    let full = options.probabilities(&utilities);
    let importance = |k: usize, _| {
        (options.probabilities(&(&utilities - options.changes.column(k) * theta[k])) - &full)
            .abs()
            .sum()
    };
    let importances = DVector::from_fn(theta.len(), importance);
    Some(importances.sum()).filter(|&total| total > 0.0).map(|total| importances / total)
}
