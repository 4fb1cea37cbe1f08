//! Conditional periods, which last until one variable has changed as much as in the data.

use super::FitError;
use crate::data::Period;
use crate::engine::Stop;
use crate::model::{Dependent, Model};
use crate::terms::Method;

/// A conditional period is cut off once it has had the opportunities of this many times the
/// default start's rate.
const DEADLINE: f64 = 30.0;
/// The share of conditional runs that may be cut off.
pub(super) const OVERDUE_SHARE: f64 = 0.01;

/// The rates that are found from the time that periods take, if any.
pub(crate) fn conditioned_rates(model: &Model, method: Method) -> Result<Vec<usize>, FitError> {
    let free = model.fixed.iter().filter(|fixed| fixed.is_none()).count();
    if free == 0 {
        return Err(FitError::AllFixed);
    }
    let rates = timing_rates(model, method)?;
    Ok(if free == rates.len() { Vec::new() } else { rates })
}

/// The same, even if that leaves nothing to solve for.
pub(super) fn timing_rates(model: &Model, method: Method) -> Result<Vec<usize>, FitError> {
    let variable = &model.variables[model.conditioned];
    let rates = variable.rate_parameters().filter(|&k| model.fixed[k].is_none()).collect();
    // Conditioning rescales time, which a given rate or moment forbids.
    let mut all_rates = model.variables.iter().flat_map(|variable| variable.rate_parameters());
    let is_timed = all_rates.any(|k| model.fixed[k] > Some(0.0))
        || model.periods().any(Period::has_absences)
        || model.has_continuous()
        || model.has_settings();
    match method {
        Method::Conditional if is_timed => Err(FitError::NotConditional),
        Method::Conditional => Ok(rates),
        Method::Auto if model.variables.len() == 1 && !is_timed => Ok(rates),
        _ => Ok(Vec::new()),
    }
}

/// A variable's rates grow with this power of the unit of time.
pub(super) fn power(variable: &Dependent) -> f64 {
    if variable.is_pairwise() { 0.5 } else { 1.0 }
}

/// The period of a rate that is conditioned on.
pub(super) fn period_of(model: &Model, rate: usize) -> usize {
    rate - model.variables[model.conditioned].parameters.start
}

/// Each rate of a period, and its factor if the unit of time is made `unit` times as long.
pub(super) fn rate_factors(model: &Model, period: usize, unit: f64) -> Vec<(usize, f64)> {
    let factor =
        |variable: &Dependent| (variable.rate_parameter(period), unit.powf(power(variable)));
    model.variables.iter().map(factor).collect()
}

/// The unit of time that turns a conditioned rate into another.
pub(super) fn unit_between(model: &Model, from: f64, to: f64) -> f64 {
    (to / from).powf(power(&model.variables[model.conditioned]).recip())
}

impl Stop {
    /// When the periods end, if they are conditional on these rates.
    pub(crate) fn given(model: &Model, conditioned: &[usize], theta: &[f64]) -> Self {
        let defaults = super::start::default_values(model);
        let units = conditioned.iter().map(|&k| unit_between(model, theta[k], defaults[k]));
        match units.reduce(f64::max) {
            Some(unit) => Self::Conditional { deadline: DEADLINE * unit },
            None => Self::Unconditional,
        }
    }
}
