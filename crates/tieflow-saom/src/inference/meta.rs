//! Each group fitted apart, and the estimates pooled (Snijders and Baerveldt 2003).

use serde::Serialize;
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, RandomEffects};

use super::refits::refits;
use crate::error::Error;
use crate::estimate::{Estimate, Fit, FitSettings};
use crate::parameter::Parameter;
use crate::specification::Specification;

/// The groups' fits, and what they have in common.
#[derive(Clone, Debug, Serialize)]
pub struct MetaAnalysis {
    /// Each parameter that two or more groups estimate.
    pub parameters: Vec<Pooled>,
    /// Each group.
    pub groups: Vec<GroupFit>,
    /// The seed.
    pub seed: u64,
}

/// One group.
#[derive(Clone, Debug, Serialize)]
pub struct GroupFit {
    /// Its name.
    pub group: String,
    /// Why it has no fit, and so no part in the pooling.
    pub failure: Option<String>,
    /// Its fit, which converged.
    pub fit: Option<Fit>,
}

/// One parameter over the groups. [`RandomEffects`] explains the fields.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "they are those of `RandomEffects`")]
pub struct Pooled {
    #[serde(flatten)]
    pub parameter: Parameter,
    /// The groups that estimate it.
    pub groups: usize,
    /// Its mean; of a basic rate, the geometric one.
    pub estimate: f64,
    pub se: f64,
    pub interval: [f64; 2],
    /// None for a basic rate.
    pub p: Option<f64>,
    pub tau: f64,
    pub q: f64,
    pub q_p: f64,
    pub i_squared: f64,
}

impl GroupFit {
    /// Its estimate of a parameter, and the standard error.
    pub fn estimate(&self, parameter: &Parameter) -> Option<(f64, f64)> {
        let found = self.fit.as_ref()?.parameters.iter().find(|own| own.parameter == *parameter)?;
        Some((found.estimate, found.se?))
    }
}

/// Fits one model to each group in parallel, and pools each parameter by a random-effects model.
pub fn meta_analysis(
    groups: &[Panel],
    specification: &Specification,
    settings: &FitSettings,
    monitor: &dyn Monitor<&'static str>,
) -> Result<MetaAnalysis, Error> {
    if groups.len() < 2 {
        return Err(Error::OneGroup);
    }
    let fits =
        refits(groups.len(), |k, _| Ok(vec![groups[k].clone()]), specification, settings, monitor)?;
    let describe = |(panel, fit): (&Panel, Result<Fit, String>)| GroupFit {
        group: panel.group.clone(),
        failure: fit.as_ref().err().cloned(),
        fit: fit.ok(),
    };
    let groups: Vec<_> = groups.iter().zip(fits).map(describe).collect();

    // The group with the most waves has every parameter.
    let fullest =
        groups.iter().filter_map(|group| group.fit.as_ref()).max_by_key(|fit| fit.parameters.len());
    let parameters = fullest
        .iter()
        .flat_map(|fit| &fit.parameters)
        .filter_map(|own| pool(&groups, own))
        .collect();
    Ok(MetaAnalysis { parameters, groups, seed: settings.seed })
}

/// A basic rate's error is in proportion to its estimate, so weights would favour the low ones.
/// Its logarithm is pooled instead.
fn pool(groups: &[GroupFit], example: &Estimate) -> Option<Pooled> {
    let (parameter, is_rate) = (&example.parameter, example.p.is_none());
    let studies = groups.iter().filter_map(|group| group.estimate(parameter));
    let studies: Vec<_> = studies
        .map(|(value, se)| if is_rate { (value.ln(), se / value) } else { (value, se) })
        .collect();
    let RandomEffects { mean, se, interval, p, tau, q, q_p, i_squared } =
        RandomEffects::new(&studies)?;
    let restore = |value: f64| if is_rate { value.exp() } else { value };
    let slope = if is_rate { mean.exp() } else { 1.0 };
    Some(Pooled {
        parameter: parameter.clone(),
        groups: studies.len(),
        estimate: restore(mean),
        se: slope * se,
        interval: interval.map(restore),
        p: (!is_rate).then_some(p),
        tau: slope * tau,
        q,
        q_p,
        i_squared,
    })
}
