//! Where a fit starts: rates and density from the observed turnover, and all else at zero.

use super::conditioning::{period_of, rate_factors, unit_between};
use crate::data::{NetworkPeriod, Trend};
use crate::model::Model;
use crate::terms::TieRule;

pub(crate) fn default_values(model: &Model) -> Vec<f64> {
    let mut theta = vec![0.0; model.parameters().len()];
    for (v, variable) in model.variables.iter().enumerate() {
        for (m, period) in model.periods().enumerate() {
            // About half of all opportunities leave no net change: they are declined, or undone.
            let changes_per_actor =
                period.turnover[v].changes() as f64 / model.active(v, m).len() as f64;
            theta[variable.rate_parameter(m)] = match variable.tie_rule {
                None | Some(TieRule::Confirmation) => 2.0 * changes_per_actor,
                // An undirected change counts twice in the distance.
                Some(TieRule::Forcing) => changes_per_actor,
                Some(_) => pairwise_rate(&period.networks[v]),
            };
        }
        if let (Some(k), None) = (variable.intercept, variable.id.behavior()) {
            theta[k] = density_of_turnover(model, v);
        }
        if variable.rules.settings {
            model.start_settings(v, &mut theta);
        }
        if variable.is_continuous() {
            model.start_continuous(variable, &mut theta);
        }
    }
    let limited = |(k, value): (usize, f64)| value.min(model.rate_limit(k).unwrap_or(f64::MAX));
    let values = theta.into_iter().enumerate().map(limited);
    values.zip(&model.fixed).map(|(value, fixed)| fixed.unwrap_or(value)).collect()
}

/// Brings given rates near enough to the defaults for a search to start from them.
pub(super) fn moderate(model: &Model, conditioned: &[usize], defaults: &[f64], start: &mut [f64]) {
    // A conditioned rate only sets the unit of time, which the other rates of its period follow.
    for &rate in conditioned {
        let unit = unit_between(model, start[rate], defaults[rate]);
        for (k, factor) in rate_factors(model, period_of(model, rate), unit) {
            start[k] =
                if k == rate || start[k] == defaults[k] { defaults[k] } else { start[k] * factor };
        }
    }
    for (k, (rate, default)) in start.iter_mut().zip(defaults).enumerate() {
        if let (Some(limit), None) = (model.rate_limit(k), model.fixed[k]) {
            *rate = rate.clamp(0.25 * default, limit.min(10.0 * default));
        }
    }
}

/// The shares of the absent ties that were made, and of the present ones that were broken.
fn shares<'a>(periods: impl Iterator<Item = &'a NetworkPeriod>) -> (f64, f64) {
    let [mut made, mut absent, mut broken, mut present] = [0.5, 1.0, 0.5, 1.0];
    for period in periods {
        let (ties, others) = period.at_risk();
        made += period.turnover.up as f64;
        broken += period.turnover.down as f64;
        absent += others as f64;
        present += ties as f64;
    }
    (made / absent, broken / present)
}

/// A pair meets at twice the square of the rate, and its new tie does not depend on the old.
fn pairwise_rate(period: &NetworkPeriod) -> f64 {
    let (made, broken) = shares([period].into_iter());
    (-0.5 * (1.0 - (made + broken).min(0.9)).ln()).sqrt()
}

/// With no other effect, a tie is made `exp(k density)` times as readily as one is broken, where
/// `k` is the number of times that `density` enters the two decisions.
fn density_of_turnover(model: &Model, network: usize) -> f64 {
    let periods = model.periods().map(|period| &period.networks[network]);
    let (made, broken) = shares(periods.filter(|period| period.turnover.trend() == Trend::Both));
    let times = match model.variables[network].tie_rule {
        Some(TieRule::PairwiseForcing) => 1.0,
        Some(TieRule::Confirmation) => 3.0,
        _ => 2.0,
    };
    (made / broken).ln() / times
}
