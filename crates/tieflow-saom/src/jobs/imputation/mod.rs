//! Multiple imputation of missing ties and scores (Krause, Huisman and Snijders 2018).
//!
//! The models that impute are fitted once, along a pilot imputation. Each imputation then draws
//! their parameters from the normal approximation, completes the waves, and is fitted.

mod draw;
mod models;
mod plan;
mod waves;

use std::sync::Arc;

use tieflow_stats::{Monitor, Progress};

use super::refits::reseeded;
use super::{Inputs, Job, JobOutput, Task, Workers, gather, pool_imputations};
use crate::estimate::{Estimate, Fit, FitError, ModelRecord, Request};
use crate::paths::{self, Observed, PathError};
use crate::sample::{Activity, RunError, check_count};
use crate::{data_digest, limits};
pub use plan::ImputationPlan;

/// Imputes, fits each completed panel, and pools the fits.
pub(crate) fn multiple_imputation<M: Monitor<Activity> + Monitor<&'static str>>(
    workers: &dyn Workers,
    inputs: &Arc<Inputs>,
    imputations: usize,
    settings: &Request,
    monitor: &M,
) -> Result<Fit, FitError> {
    check_count("imputations", imputations, limits::IMPUTATIONS)?;
    let model = inputs.model()?;
    if !plan::is_needed(&inputs.groups) {
        let mut fit = inputs.fit(settings, None, monitor)?.fit;
        let estimated = fit.parameters.iter_mut().filter(|own| own.se.is_some());
        estimated.for_each(|own: &mut Estimate| own.missing_information = Some(0.0));
        fit.notes.push("No tie or score is missing, so nothing is imputed.".into());
        return Ok(fit);
    } else if model.has_changes() {
        return Err(FitError::NotImputable("timed changes"));
    }
    let imputing = Inputs::new(inputs.groups.clone(), models::of_analysis(inputs)?);
    paths::check(imputing.model()?, Observed::Waves).map_err(|error| match error {
        PathError::NotCovered { kind, .. } => FitError::NotImputable(kind),
        other => other.into(),
    })?;
    crate::estimate::check_model(model, inputs.method(settings.method))?;

    let first =
        Request { seed: settings.seed, start: settings.start.clone(), ..Request::default() };
    let first = imputing.fit(&first, None, monitor)?.fit;
    if Monitor::<Activity>::is_cancelled(monitor) {
        return Err(RunError::Cancelled.into());
    }
    let own = |fit: Fit| Fit {
        seed: settings.seed,
        selection: model.selection_tables(&fit),
        influence: model.influence_tables(&fit),
        model: ModelRecord::new(&inputs.groups[0], &inputs.specification, settings.method),
        data_digest: data_digest(&inputs.groups),
        ..fit
    };
    if first.has_failed() {
        let mut fit = own(first);
        fit.notes.push("Nothing is imputed, as that needs a fit of the observed values.".into());
        return Ok(fit);
    }
    let (plan, mut notes) = ImputationPlan::new(&imputing, &first, settings.seed, monitor)?;

    let settings = Request { start: first.theta().named(), ..settings.clone() };
    let job = |number| Job {
        inputs: inputs.clone(),
        task: Task::Impute { plan: plan.clone(), settings: reseeded(&settings, number) },
    };
    let jobs: Vec<_> = (0..imputations).map(job).collect();
    let (mut fits, mut failed) = (Vec::new(), Vec::new());
    for output in gather(workers, &jobs, Progress::new("imputations", imputations), monitor)? {
        match output {
            JobOutput::Fit(fit) if fit.has_failed() => failed.push(*fit),
            JobOutput::Fit(fit) => fits.push((String::new(), *fit)),
            JobOutput::NoFit(reason) => return Err(FitError::Imputation(reason)),
            _ => return Err(RunError::OtherOutput.into()),
        }
    }
    let failures = failed.len();
    if let Some(failure) = failed.first().and_then(|fit| fit.failure.as_ref()) {
        notes.push(format!(
            "The fits of {failures} of the {imputations} completed panels failed, and are left out. In the first, {failure}."
        ));
    }
    // Those that are left would be a selected few.
    let pooled = pool_imputations(&fits).ok().filter(|_| 4 * failures <= imputations);
    let mut fit = own(pooled.or(failed.into_iter().next()).ok_or(RunError::OtherOutput)?);
    fit.notes.append(&mut notes);
    Ok(fit)
}

/// Completes the panels once, and fits them. That fit may have failed.
pub(super) fn impute(
    inputs: &Inputs,
    plan: &ImputationPlan,
    settings: &Request,
    monitor: &dyn Monitor<Activity>,
) -> Result<JobOutput, RunError> {
    let fit = || {
        let groups = plan.complete(inputs, settings.seed, monitor)?;
        // Centred on its own values, each panel would have another `linear` and `density`.
        Inputs::new(groups, inputs.centred()?).fit(settings, None, monitor)
    };
    match fit() {
        _ if monitor.is_cancelled() => Err(RunError::Cancelled),
        Ok(found) => Ok(JobOutput::Fit(found.fit.into())),
        Err(error) => Ok(JobOutput::NoFit(error.to_string())),
    }
}
