//! Many fits side by side, of which any may fail.

use rand::RngExt;
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, Progress, stream};

use super::{Job, JobOutput, Study, Workers, fit, gather};
use crate::data::DataError;
use crate::estimate::{Fit, FitError, FitSettings};
use crate::model::{Group, Model, ModelError};
use crate::sample::{Activity, RunError, simulate_groups};
use crate::state::GroupCentring;
use crate::terms::Specification;

/// A converged fit, or why there is none.
type Refit = Result<Fit, String>;

/// The settings of one fit among many, whose seed follows from its number.
pub(super) fn reseeded(settings: &FitSettings, number: usize) -> FitSettings {
    let seed = stream(settings.seed, u64::MAX - 2, number as u64).random();
    FitSettings { seed, ..settings.clone() }
}

/// The fit of each job.
pub(super) fn refits(
    workers: &dyn Workers,
    jobs: &[Job],
    monitor: &dyn Monitor<&'static str>,
) -> Result<Vec<Refit>, RunError> {
    let fit = |output| match output {
        JobOutput::Fit(fit) => Ok(Ok(*fit)),
        JobOutput::NoFit(reason) => Ok(Err(reason)),
        JobOutput::Records(_) => Err(RunError::OtherOutput),
    };
    gather(workers, jobs, Progress::new("fits", jobs.len()), monitor)?
        .into_iter()
        .map(fit)
        .collect()
}

/// Fits a model. A fault of the data is an output like any other, but a fit cut short is none.
pub(crate) fn refit(
    groups: &[Panel],
    specification: &Specification,
    settings: &FitSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<JobOutput, RunError> {
    let model = Model::new(groups, specification).map_err(FitError::from);
    Ok(match model.and_then(|model| fit(&model, &model, settings, monitor)) {
        _ if monitor.is_cancelled() => return Err(RunError::Cancelled),
        Ok(Fit { failure: Some(failure), .. }) => JobOutput::NoFit(failure.to_string()),
        Ok(fit) => JobOutput::Fit(fit.into()),
        Err(FitError::Model(ModelError::Data(DataError::Group { cause, .. }))) => {
            JobOutput::NoFit(cause.to_string())
        }
        Err(error) => JobOutput::NoFit(error.to_string()),
    })
}

/// Simulates a study anew, and fits that.
pub(crate) fn replicate(
    template: &Study,
    theta: &[f64],
    settings: &FitSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<JobOutput, RunError> {
    let model = template.model()?;
    let groups = simulate_groups(model, template.groups(), theta, settings.seed)?;
    // Centred on its own waves, each panel would have another true `linear` and `density`.
    let centring = |group: &Group| GroupCentring {
        first_period: group.periods.start,
        behaviors: (0..group.behavior_effects.len()).map(|z| group.data.scale(z)).collect(),
        centring: group.data.centring.clone(),
    };
    let mut centred = template.specification().clone();
    centred.centring = model.groups.iter().map(centring).collect();
    refit(&groups, &centred, settings, monitor)
}
