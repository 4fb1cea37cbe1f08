//! How far a model settles actors' choices, and how large each effect is in them.

use nalgebra::DVector;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Run, central_moment, mean};

use super::starts::Start;
use crate::inference::importance::shares;
use crate::sample::RunError;
use crate::terms::Parameter;

/// The entropy measure of explained variation (Snijders 2004), at the start of a period.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Entropy {
    /// The network or behaviour.
    pub variable: String,
    /// The period, from 1.
    pub period: usize,
    /// The mean over actors of `1 + sum p ln p / ln c`, for `c` options. It is 0 if all options are
    /// equally likely, and 1 if one is certain.
    pub r_squared: f64,
    /// The actors in that mean, who have more than one option.
    pub actors: usize,
}

/// The size of an effect at the start of a period.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct EffectSize {
    /// The effect.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// The period, from 1.
    pub period: usize,
    /// Its relative [importance](crate::Importance), unless the network has settings.
    pub importance: Option<f64>,
    /// The root mean square over actors of its change statistic's standard deviation over options.
    pub sigma: f64,
}

/// There are none if no actor has a choice.
pub(super) fn sizes(
    start: &Start,
    run: &Run,
) -> Result<Option<(Entropy, Vec<EffectSize>)>, RunError> {
    let (variable, period) = (start.variable, start.period + 1);
    let theta = DVector::from_row_slice(&start.theta[variable.effect_parameters()]);
    let actors = start.each(&start.sample, run, |_, decision| {
        let count = Some(decision.open.len() + 1).filter(|&count| count > 1)?;
        let probabilities = decision.weigh(&theta).probabilities();
        let entropy: f64 = probabilities.iter().filter(|&&p| p > 0.0).map(|p| -p * p.ln()).sum();
        let variance = |k| {
            let changes = Vec::from_iter((0..count).map(|j| decision.statistic(j, k)));
            central_moment(&changes, 2) * count as f64 / (count - 1) as f64
        };
        let variances = Vec::from_iter((0..theta.len()).map(variance));
        let importance = shares(&decision.own, &theta).filter(|_| !variable.rules.settings);
        Some((1.0 - entropy / (count as f64).ln(), importance, variances))
    })?;
    let actors: Vec<_> = actors.into_iter().flatten().collect();
    let Some(r_squared) = mean(actors.iter().map(|own| own.0)) else { return Ok(None) };
    let parameters = start.model.parameters()[variable.effect_parameters()].iter().enumerate();
    let sizes = parameters.map(|(k, parameter)| EffectSize {
        parameter: parameter.clone(),
        period,
        importance: mean(actors.iter().filter_map(|own| Some(own.1.as_ref()?[k]))),
        sigma: mean(actors.iter().map(|own| own.2[k])).unwrap_or(0.0).sqrt(),
    });
    let entropy =
        Entropy { variable: variable.name.clone(), period, r_squared, actors: actors.len() };
    Ok(Some((entropy, sizes.collect())))
}
