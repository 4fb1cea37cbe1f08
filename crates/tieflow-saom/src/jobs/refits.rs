//! Many fits side by side, of which any may fail.

use rand::RngExt;
use tieflow_stats::{Monitor, Progress, stream};

use super::{Inputs, Job, JobOutput, Workers, gather};
use crate::data::DataError;
use crate::estimate::{Fit, FitError, Request};
use crate::model::{GroupValues, ModelError};
use crate::paths::Observed;
use crate::sample::{Activity, RunError, simulate_groups};

/// A converged fit, or why there is none.
type Refit = Result<Fit, String>;

/// The settings of one fit among many, whose seed follows from its number.
pub(super) fn reseeded(settings: &Request, number: usize) -> Request {
    let seed = stream(settings.seed, u64::MAX - 2, number as u64).random();
    Request { seed, ..settings.clone() }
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
        _ => Err(RunError::OtherOutput),
    };
    gather(workers, jobs, Progress::new("fits", jobs.len()), monitor)?
        .into_iter()
        .map(fit)
        .collect()
}

/// Fits a model. A fault of the data is an output like any other, but a fit cut short is none.
pub(crate) fn refit(
    inputs: &Inputs,
    settings: &Request,
    monitor: &dyn Monitor<Activity>,
) -> Result<JobOutput, RunError> {
    Ok(match inputs.fit(settings, None, monitor).map(|found| found.fit) {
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
    template: &Inputs,
    theta: &GroupValues,
    settings: &Request,
    monitor: &dyn Monitor<Activity>,
) -> Result<JobOutput, RunError> {
    let model = template.model()?;
    let groups = simulate_groups(model, &template.groups, theta, Observed::Waves, settings.seed)?;
    // Centred on its own waves, each panel would have another true `linear` and `density`.
    refit(&Inputs::new(groups, template.centred()?), settings, monitor)
}
