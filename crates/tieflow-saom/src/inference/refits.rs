//! Many fits side by side, of which any may fail.

use rand::RngExt;
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, Progress, stream};

use crate::activity::Activity;
use crate::data::Centring;
use crate::error::Error;
use crate::estimate::{Fit, FitSettings, fit};
use crate::model::{Group, Model};
use crate::simulate::simulate_groups;
use crate::specification::Specification;
use crate::work::{Job, Product, Study, Workers, gather};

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
) -> Result<Vec<Refit>, Error> {
    let fit = |product| match product {
        Product::Fit(fit) => Ok(Ok(*fit)),
        Product::NoFit(reason) => Ok(Err(reason)),
        Product::Records(_) => Err(Error::OtherProduct),
    };
    gather(workers, jobs, Progress::new("fits", jobs.len()), monitor)?
        .into_iter()
        .map(fit)
        .collect()
}

/// Fits a model. A fault of the data is a product like any other, but a fit cut short is none.
pub(crate) fn refit(
    groups: &[Panel],
    specification: &Specification,
    settings: &FitSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<Product, Error> {
    Ok(match Model::new(groups, specification).and_then(|model| fit(&model, settings, monitor)) {
        _ if monitor.is_cancelled() => return Err(Error::Cancelled),
        Ok(Fit { failure: Some(failure), .. }) => Product::NoFit(failure.to_string()),
        Ok(fit) => Product::Fit(fit.into()),
        Err(Error::Group { cause, .. }) => Product::NoFit(cause.to_string()),
        Err(error) => Product::NoFit(error.to_string()),
    })
}

/// Simulates a study anew, and fits that.
pub(crate) fn replicate(
    template: &Study,
    theta: &[f64],
    settings: &FitSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<Product, Error> {
    let model = template.model()?;
    let groups = simulate_groups(model, template.groups(), theta, settings.seed)?;
    // Centred on its own waves, each panel would have another true `linear` and `density`.
    let centring = |group: &Group| Centring {
        first_period: group.periods.start,
        behaviors: (0..group.behavior_effects.len()).map(|z| group.data.scale(z)).collect(),
        norms: group.data.norms.clone(),
    };
    let mut centred = template.specification().clone();
    centred.centring = model.groups.iter().map(centring).collect();
    refit(&groups, &centred, settings, monitor)
}
