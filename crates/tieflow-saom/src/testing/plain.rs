//! A ministep computed literally: change the state, and evaluate the plain definitions again.

use crate::data::Trend;
use crate::effects::shape::Plain;
use crate::state::State;
use crate::{Change, Model};

/// One thing that an actor may do.
pub struct Alternative {
    pub change: Change,
    pub result: State,
    /// What it does to each effect's statistic.
    pub differences: Vec<f64>,
    pub probability: f64,
}

pub fn alternatives(
    model: &Model,
    theta: &[f64],
    period: usize,
    state: &State,
    (variable, actor): (usize, usize),
) -> Vec<Alternative> {
    let theta = &theta[model.variables[variable].effect_parameters()];
    let trend = model.data.periods[period].turnover[variable].trend();
    let allows = |up: bool| trend != if up { Trend::DownOnly } else { Trend::UpOnly };
    let mut options = vec![(Change::None, state.clone(), vec![0.0; theta.len()])];
    if let Some(z) = model.behavior_of(variable) {
        let scale = model.data.scale(z);
        for (change, step) in [(Change::Down, -1.0), (Change::Up, 1.0)] {
            let score = (state.attributes[z].values[actor] + scale.mean).round() + step;
            if allows(step > 0.0) && (scale.lowest..=scale.lowest + scale.range).contains(&score) {
                let mut result = state.clone();
                result.attributes[z].values[actor] = score - scale.mean;
                let statistics = model.behavior_effects[z].iter().map(|effect| &effect.statistic);
                let differences = statistics.map(|s| s(&result, actor) - s(state, actor)).collect();
                options.push((change, result, differences));
            }
        }
    } else {
        let fixed = &model.data.periods[period].networks[variable].fixed;
        for alter in (0..model.data.actors).filter(|&j| j != actor && !fixed.has_tie(actor, j)) {
            let creates = !state.networks[variable].has_tie(actor, alter);
            let mut result = state.clone();
            result.networks[variable].toggle(actor, alter);
            let (before, after) = (state.ego(variable, actor), result.ego(variable, actor));
            let difference = |plain: &Plain| match plain {
                Plain::Actor(statistic) => statistic(&after) - statistic(&before),
                Plain::Elementary(contribution) if creates => contribution(&after, alter),
                Plain::Elementary(contribution) => -contribution(&before, alter),
            };
            let effects = &model.network_effects[variable];
            let differences = effects.iter().map(|effect| difference(&effect.plain)).collect();
            if allows(creates) {
                options.push((Change::Toggle(alter), result, differences));
            }
        }
    }

    let utility =
        |differences: &[f64]| differences.iter().zip(theta).map(|(d, t)| d * t).sum::<f64>();
    let best = options.iter().map(|option| utility(&option.2)).fold(0.0, f64::max);
    let total: f64 = options.iter().map(|option| (utility(&option.2) - best).exp()).sum();
    let alternative = |(change, result, differences): (Change, State, Vec<f64>)| {
        let probability = (utility(&differences) - best).exp() / total;
        Alternative { change, result, differences, probability }
    };
    options.into_iter().map(alternative).collect()
}
