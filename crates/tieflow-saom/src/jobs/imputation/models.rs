//! The effects of the models that impute.

use super::plan::Step;
use super::waves::next_wave_name;
use crate::effects::{Argument, Function};
use crate::estimate::Fit;
use crate::jobs::Inputs;
use crate::model::{Dependent, ModelError};
use crate::state::GroupCentring;
use crate::terms::{Effect, Specification};

/// Which of the analysis's effects a model of one wave estimates.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freedom {
    All,
    /// Only `density`, `linear` and `quad`. The rest are as in the fit of the observed values.
    Shape,
}

/// The analysis's model, to be fitted by plain moments on the scales of the observed data.
pub(super) fn of_analysis(inputs: &Inputs) -> Result<Specification, ModelError> {
    let mut specification = Specification { method: None, conditioned: None, ..inputs.centred()? };
    specification.effects.retain(|listed| !listed.parameter.is_statistic());
    Ok(specification)
}

/// The model of one period or, for the first wave, a stationary one. `inputs` have the analysis's,
/// of which `first` is a fit.
pub(super) fn of_step(
    inputs: &Inputs,
    first: &Fit,
    step: &Step,
    freedom: Freedom,
) -> Result<Specification, ModelError> {
    let (model, is_stationary) = (inputs.model()?, step.wave == 0);
    let centring = step.groups.iter().enumerate().map(|(first_period, &g)| GroupCentring {
        first_period,
        ..inputs.specification.centring[g].clone()
    });
    let mut own = Specification {
        effects: Vec::new(),
        centring: centring.collect(),
        ..inputs.specification.clone()
    };
    for (v, variable) in model.variables.iter().enumerate() {
        let (name, is_drawn) = (&variable.name, !is_stationary || step.variables.contains(&v));
        if is_stationary {
            let rate = if is_drawn { stationary_rate(variable) } else { 0.0 };
            let periods = 0..step.groups.len();
            own = periods.fold(own, |own, m| own.fixed_rate(name, m, rate)).allow_only(name, false);
        }
        if !is_drawn {
            continue;
        }
        let mut shape = match variable.id.behavior() {
            None => vec!["density".to_owned()],
            Some(z) if model.groups[0].data.scale(z).range < 2.0 => vec!["linear".into()],
            Some(_) => vec!["linear".into(), "quad".into()],
        };
        if !is_stationary && variable.intercept.is_none() {
            shape.remove(0);
        }
        if step.ahead.contains(&v) {
            let effect = if variable.id.behavior().is_some() { "effFrom" } else { "X" };
            shape.push(format!("{effect}({})", next_wave_name(v)));
        }
        own = own.parse(name, Function::Evaluation, shape)?;

        let estimates = first.parameters.iter().filter(|own| own.parameter.variable() == name);
        for estimate in estimates {
            let (Some(effect), function) =
                (estimate.parameter.effect(), estimate.parameter.function())
            else {
                continue;
            };
            let names_period =
                effect.definitions().any(|own| own.arguments.contains(&Argument::Period));
            if names_period || is_stationary && function == Function::Rate {
                continue;
            }
            let is_fixed = estimate.fixed || freedom == Freedom::Shape;
            let (function, effect) = match effect.text() {
                _ if is_fixed => (function, effect.clone().fixed(estimate.estimate)),
                // With no start to hold it back, it would fill the network.
                "transTrip" if is_stationary => {
                    (Function::Evaluation, Effect::new("gwespFF").unwrap_or(effect.clone()))
                }
                // No change is observed, so making and keeping a tie cannot be told apart.
                _ if is_stationary => (Function::Evaluation, effect.clone()),
                _ => (function, effect.clone()),
            };
            let is_listed = own.effects.iter().map(|listed| &listed.parameter).any(|own| {
                (own.variable(), own.function()) == (name, function)
                    && own.effect().is_some_and(|own| own.is(&effect))
            });
            if !is_listed {
                own = own.function(name, function, [effect]);
            }
        }
    }
    let uncentered = own.uncentered.iter().filter(|name| own.mentions(name)).cloned().collect();
    Ok(Specification { uncentered, ..own })
}

/// The rates of Krause, Huisman and Snijders. Under a pairwise rule, each pair meets once.
fn stationary_rate(variable: &Dependent) -> f64 {
    match variable.id.behavior() {
        Some(_) => 3.0,
        None if variable.is_pairwise() => 0.5_f64.sqrt(),
        None => 5.0,
    }
}
