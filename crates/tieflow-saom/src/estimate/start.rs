//! Where a fit starts: rates and density from the observed turnover, and all else at zero.

use crate::data::Trend;
use crate::model::Model;

pub(super) fn default_values(model: &Model) -> Vec<f64> {
    let mut theta = vec![0.0; model.parameters().len()];
    for (v, variable) in model.variables.iter().enumerate() {
        for (m, period) in model.data.periods.iter().enumerate() {
            // About half of all opportunities leave no trace: they are declined, or undone.
            let changes_per_actor =
                period.turnover[v].distance() as f64 / model.active_count(v, m) as f64;
            theta[variable.rate_parameter(m)] = 2.0 * changes_per_actor;
        }
        if let (Some(k), None) = (variable.intercept, model.behavior_of(v)) {
            theta[k] = density_of_turnover(model, v);
        }
    }
    theta
}

/// With no other effect, a tie is made `exp(2 density)` times as readily as one is broken.
fn density_of_turnover(model: &Model, network: usize) -> f64 {
    let [mut made, mut absent, mut broken, mut present] = [0.5, 1.0, 0.5, 1.0];
    let periods = model.data.periods.iter().map(|period| &period.networks[network]);
    for period in periods.filter(|period| period.turnover.trend() == Trend::Both) {
        let (ties, others) = period.at_risk();
        made += period.turnover.up as f64;
        broken += period.turnover.down as f64;
        absent += others as f64;
        present += ties as f64;
    }
    0.5 * ((made / absent) / (broken / present)).ln()
}
