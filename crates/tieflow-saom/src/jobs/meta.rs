//! Each group fitted apart, and the estimates pooled (Snijders and Baerveldt 2003).

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, RandomEffects};

use super::refits::{refits, reseeded};
use super::{Inputs, Job, Task, Workers};
use crate::data::notes_of;
use crate::estimate::{Fit, Request};
use crate::sample::RunError;
use crate::terms::{Parameter, Specification};

/// The groups' fits, and what they have in common.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MetaAnalysis {
    /// Each parameter that two or more groups estimate.
    pub parameters: Vec<Pooled>,
    /// Each group.
    pub groups: Vec<GroupFit>,
    /// The seed.
    pub seed: u64,
    /// The [notes](Panel::notes) of the groups' data.
    pub notes: Vec<String>,
}

/// One group.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GroupFit {
    /// Its name.
    pub group: String,
    /// Why it has no fit, and so no part in the pooling.
    pub failure: Option<String>,
    /// Its fit, which converged.
    pub fit: Option<Fit>,
}

/// One parameter over the groups. [`RandomEffects`] explains the fields.
#[derive(Clone, Debug, Serialize, JsonSchema)]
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

/// Fits one model to each group, and pools each parameter by a random-effects model. A group may be
/// given as its name and the reason why it has no data.
pub(crate) fn meta_analysis(
    workers: &dyn Workers,
    groups: Vec<Result<Panel, (String, String)>>,
    specification: &Specification,
    settings: &Request,
    monitor: &dyn Monitor<&'static str>,
) -> Result<MetaAnalysis, RunError> {
    let notes = notes_of(groups.iter().flatten());
    let (mut jobs, mut places, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for (number, group) in groups.into_iter().enumerate() {
        let (group, failure) = match group {
            Ok(panel) => {
                let name = panel.group.clone();
                let inputs = Inputs::new(vec![panel], specification.clone());
                jobs.push(Job { inputs, task: Task::Fit(reseeded(settings, number)) });
                places.push(number);
                (name, None)
            }
            Err((name, reason)) => (name, Some(reason)),
        };
        found.push(GroupFit { group, failure, fit: None });
    }
    let fits = refits(workers, &jobs, monitor)?;

    // The group with the most waves has every parameter.
    let sizes = jobs.iter().zip(&fits);
    let sizes = sizes.filter_map(|(job, fit)| Some((job, fit.as_ref().ok()?.parameters.len())));
    let fullest = sizes.max_by_key(|&(_, size)| size).map(|(job, _)| job.inputs.model());
    for (place, fit) in places.into_iter().zip(fits) {
        match fit {
            Ok(fit) => found[place].fit = Some(fit),
            Err(reason) => found[place].failure = Some(reason),
        }
    }
    let mut parameters = Vec::new();
    if let Some(model) = fullest.transpose()? {
        let pool = |(k, parameter)| pool(&found, parameter, model.is_basic_rate(k));
        parameters.extend(model.parameters().iter().enumerate().filter_map(pool));
    }
    Ok(MetaAnalysis { parameters, groups: found, seed: settings.seed, notes })
}

/// A basic rate's error is in proportion to its estimate, so weights would favour the low ones.
/// Its logarithm is pooled instead.
fn pool(groups: &[GroupFit], parameter: &Parameter, is_rate: bool) -> Option<Pooled> {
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
