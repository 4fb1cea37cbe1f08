//! Groups or studies that are fitted apart, and the mean of their parameters (Snijders and
//! Baerveldt 2003).

mod correction;
mod equations;
mod members;
mod population;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, RandomEffects, two_sided_p};

use super::refits::{refits, reseeded};
use super::{Inputs, Job, PoolError, Task, Workers};
use crate::data::notes_of;
use crate::estimate::{Estimator, Fit, ModelRecord, Request, VariableRecord};
use crate::sample::RunError;
use crate::terms::{Parameter, Specification};

/// The groups' fits, and what they have in common.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MetaAnalysis {
    /// Each parameter that two or more groups estimate.
    pub parameters: Vec<Pooled>,
    /// Each group, or each saved fit.
    pub groups: Vec<GroupFit>,
    /// The seed; 0 for saved fits.
    pub seed: u64,
    /// The [notes](Panel::notes) of the groups' data.
    pub notes: Vec<String>,
    /// Whether the bias of small groups is removed. Otherwise the groups' own fits are pooled.
    pub corrected: bool,
    /// Whether anything is pooled, with the correction if one was tried.
    pub converged: bool,
    /// Whether it is of the saved fits of separate studies.
    pub of_saved_fits: bool,
}

/// One group.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GroupFit {
    /// Its name.
    pub group: String,
    /// Why it has no fit.
    pub failure: Option<String>,
    /// Its fit, which converged.
    pub fit: Option<Fit>,
    /// Whether it has a part in the means. The correction needs its data, but not its fit.
    pub pooled: bool,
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
    /// The p-value if it is the same in all groups, by a fixed-effect test; none for a basic rate.
    pub common_p: Option<f64>,
    /// Beside a corrected `estimate`, the mean of the groups' own fits.
    pub uncorrected: Option<f64>,
}

impl GroupFit {
    fn new(group: String, fit: Result<Fit, String>) -> Self {
        Self { group, pooled: fit.is_ok(), failure: fit.as_ref().err().cloned(), fit: fit.ok() }
    }

    /// Its estimate of a parameter, and the standard error.
    pub fn estimate(&self, parameter: &Parameter) -> Option<(f64, f64)> {
        let found = self.fit.as_ref()?.parameters.iter().find(|own| own.parameter.is(parameter))?;
        let is_possible = !found.fixed && (found.estimate > 0.0 || !parameter.is_basic_rate());
        Some((found.estimate, found.se.filter(|&se| is_possible && se > 0.0)?))
    }

    /// The same on the scale of pooling. A basic rate's error is in proportion to its estimate, so
    /// weights would favour the low ones. Its logarithm is pooled instead.
    fn scaled(&self, parameter: &Parameter) -> Option<(f64, f64)> {
        let (value, se) = self.estimate(parameter)?;
        Some(if parameter.is_basic_rate() { (value.ln(), se / value) } else { (value, se) })
    }
}

impl Pooled {
    /// From estimates and standard errors on the scale of pooling.
    fn new(parameter: &Parameter, studies: &[(f64, f64)]) -> Option<Self> {
        let RandomEffects { mean, se, interval, p, tau, q, q_p, i_squared } =
            RandomEffects::new(studies)?;
        let is_rate = parameter.is_basic_rate();
        let restore = |value: f64| if is_rate { value.exp() } else { value };
        let slope = if is_rate { mean.exp() } else { 1.0 };
        let sum = |of: fn(&(f64, f64)) -> f64| studies.iter().map(of).sum::<f64>();
        let z = sum(|(value, se)| value / (se * se)) / sum(|(_, se)| se.powi(-2)).sqrt();
        Some(Self {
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
            common_p: (!is_rate).then(|| two_sided_p(z)),
            uncorrected: None,
        })
    }
}

/// Every parameter of some lists, once. A new one follows the one before it in its own list.
pub fn merged_parameters<'a>(
    lists: impl IntoIterator<Item = impl IntoIterator<Item = &'a Parameter>>,
) -> Vec<Parameter> {
    let mut merged: Vec<Parameter> = Vec::new();
    for list in lists {
        let mut next = merged.len();
        for parameter in list {
            next = 1 + merged.iter().position(|own| own.is(parameter)).unwrap_or_else(|| {
                merged.insert(next, parameter.clone());
                next
            });
        }
    }
    merged
}

fn parameters_of(groups: &[GroupFit]) -> Vec<Parameter> {
    let fits = groups.iter().flat_map(|group| &group.fit);
    merged_parameters(fits.map(|fit| fit.parameters.iter().map(|own| &own.parameter)))
}

/// A variable that both models have, but whose parameters are on other scales.
fn unlike_variable<'a>(one: &'a ModelRecord, other: &ModelRecord) -> Option<&'a String> {
    let kind = |own: &VariableRecord| (own.tie_rule, own.continuous);
    let mut variables = one.network.iter().chain(&one.behavior);
    let is_unlike = |&(name, own): &(&String, &VariableRecord)| {
        let theirs = other.network.get(name).or(other.behavior.get(name));
        theirs.is_some_and(|theirs| kind(theirs) != kind(own))
    };
    variables.find(is_unlike).map(|(name, _)| name)
}

impl MetaAnalysis {
    /// Pools the groups' own fits.
    fn uncorrected(groups: Vec<GroupFit>, seed: u64, notes: Vec<String>) -> Self {
        let pool = |parameter: &Parameter| {
            let studies: Vec<_> = groups.iter().filter_map(|own| own.scaled(parameter)).collect();
            Pooled::new(parameter, &studies)
        };
        let parameters: Vec<_> = parameters_of(&groups).iter().filter_map(pool).collect();
        let converged = !parameters.is_empty();
        Self { parameters, groups, seed, notes, corrected: false, converged, of_saved_fits: false }
    }

    /// Pools the named fits of separate studies. One that has failed is listed and left out.
    /// Without their data, the bias of small groups cannot be removed.
    pub fn of_fits(fits: Vec<(String, Fit)>) -> Result<Self, PoolError> {
        PoolError::check(&fits)?;
        for (k, (name, fit)) in fits.iter().enumerate() {
            // Two models of one panel may differ in their covariates and behaviours.
            let is_same = |other: &Fit| {
                let mut networks = fit.model.network.keys().map(|x| (x, fit.data_digest.get(x)));
                networks.any(|(x, digest)| digest.is_some() && digest == other.data_digest.get(x))
                    || !fit.data_digest.is_empty() && fit.data_digest == other.data_digest
            };
            if let Some((first, _)) = fits[..k].iter().find(|(_, other)| is_same(other)) {
                return Err(PoolError::SameData([first.clone(), name.clone()]));
            }
            for (first, other) in &fits[..k] {
                if let Some(variable) = unlike_variable(&fit.model, &other.model) {
                    let fits = [first.clone(), name.clone()];
                    return Err(PoolError::OtherKind { fits, variable: variable.clone() });
                }
            }
        }
        let study = |(name, fit): (String, Fit)| match &fit.failure {
            Some(failure) => GroupFit::new(name, Err(failure.to_string())),
            None if fit.has_failed() => GroupFit::new(name, Err("it did not converge".into())),
            None => GroupFit::new(name, Ok(fit)),
        };
        let mut meta = Self::uncorrected(fits.into_iter().map(study).collect(), 0, Vec::new());
        let fitted = meta.groups.iter().filter(|own| own.pooled).count();
        if fitted >= 2 && meta.parameters.is_empty() {
            return Err(PoolError::NothingShared);
        }
        let is_partial = |parameter: &&Parameter| {
            let count = meta.groups.iter().filter_map(|own| own.estimate(parameter)).count();
            !parameter.is_basic_rate() && (1..fitted).contains(&count)
        };
        let all = parameters_of(&meta.groups);
        let partial: Vec<_> = all.iter().filter(is_partial).map(|own| format!("`{own}`")).collect();
        if !partial.is_empty() {
            meta.notes.push(format!(
                "The models differ: not all estimate {}. An effect's parameter depends on the other effects beside it.",
                partial.join(", ")
            ));
        }
        Ok(Self { of_saved_fits: true, ..meta })
    }
}

/// A covariate of the groups is constant in each, for which its own fit would be refused.
fn without_unused_covariates<E>(
    mut groups: Vec<Result<Panel, E>>,
    specification: &Specification,
) -> (Vec<Result<Panel, E>>, Specification) {
    let mut own = specification.clone();
    for panel in groups.iter_mut().flatten() {
        for unused in panel.covariates.extract_if(.., |v| !specification.mentions(&v.name)) {
            own.uncentered.retain(|name| *name != unused.name);
            panel.imputed.retain(|imputed| imputed.variable != unused.name);
        }
    }
    (groups, own)
}

/// Fits one model to each group, and pools each parameter by a random-effects model. A group may be
/// given as its name and the reason why it has no data.
pub(crate) fn meta_analysis(
    workers: &dyn Workers,
    groups: Vec<Result<Panel, (String, String)>>,
    specification: &Specification,
    (settings, corrects): (&Request, bool),
    monitor: &dyn Monitor<&'static str>,
) -> Result<MetaAnalysis, RunError> {
    let notes = notes_of(groups.iter().flatten());
    let (groups, specification) = &without_unused_covariates(groups, specification);
    let panels = groups.iter().enumerate().filter_map(|(k, own)| Some((k, own.as_ref().ok()?)));
    let job = |(number, panel): (usize, &Panel)| Job {
        inputs: Inputs::new(vec![panel.clone()], specification.clone()),
        task: Task::Fit(reseeded(settings, number)),
    };
    let jobs: Vec<_> = panels.clone().map(job).collect();
    let mut fits = refits(workers, &jobs, monitor)?.into_iter();
    let found = groups.iter().map(|group| match group {
        Ok(panel) => fits.next().map(|fit| GroupFit::new(panel.group.clone(), fit)),
        Err((name, reason)) => Some(GroupFit::new(name.clone(), Err(reason.clone()))),
    });
    let found = found.collect::<Option<_>>().ok_or(RunError::OtherOutput)?;
    let mut meta = MetaAnalysis::uncorrected(found, settings.seed, notes);

    let is_timed =
        |job: &Job| job.inputs.method(settings.method).estimator() == Estimator::Continuous;
    if !corrects || !meta.groups.iter().any(|group| group.pooled) {
        return Ok(meta);
    } else if jobs.iter().any(is_timed) {
        meta.notes.push("The correction for small groups does not cover timed changes.".into());
        return Ok(meta);
    }
    let members = members::members(panels, specification);
    if members.len() < 2 {
        return Ok(meta);
    }
    let corrected = correction::pool(workers, &members, &meta.groups, settings.seed, monitor)?;
    let Some(mut parameters) = corrected else {
        return Ok(MetaAnalysis { converged: false, ..meta });
    };
    for pooled in &mut parameters {
        let plain = meta.parameters.iter().find(|own| own.parameter == pooled.parameter);
        pooled.uncorrected = plain.map(|own| own.estimate);
    }
    for (place, group) in meta.groups.iter_mut().enumerate() {
        group.pooled = members.iter().any(|member| member.place == place);
    }
    Ok(MetaAnalysis { converged: !parameters.is_empty(), parameters, corrected: true, ..meta })
}
