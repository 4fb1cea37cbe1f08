//! The public entry.

mod error;

use std::sync::Arc;

use tieflow_graph::Panel;
use tieflow_stats::Monitor;

use crate::estimate::{Fit, FitSettings};
use crate::jobs::{self, MetaAnalysis, PowerStudy, Remote, Study, Workers};
use crate::model::Model;
use crate::sample::Activity;
use crate::terms::Specification;
pub use error::Error;

/// Fits a model, continuing until it has converged or is found unable to.
pub fn fit(
    model: &Model,
    settings: &FitSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<Fit, Error> {
    Ok(jobs::fit(model, model, settings, monitor)?)
}

/// The same [`fit`], with the simulations of the method of moments done by `workers`.
pub fn fit_on(
    workers: &dyn Workers,
    study: &Arc<Study>,
    settings: &FitSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<Fit, Error> {
    let model = study.model()?;
    Ok(jobs::fit(model, &Remote { workers, study, model }, settings, monitor)?)
}

/// Fits one model to each group, and pools each parameter by a random-effects model.
pub fn meta_analysis(
    workers: &dyn Workers,
    groups: Vec<Result<Panel, (String, String)>>,
    specification: &Specification,
    settings: &FitSettings,
    monitor: &dyn Monitor<&'static str>,
) -> Result<MetaAnalysis, Error> {
    if groups.len() < 2 {
        return Err(Error::OneGroup);
    }
    Ok(jobs::meta_analysis(workers, groups, specification, settings, monitor)?)
}

/// Simulates `panels` studies from the design of `template`, and fits each.
pub fn power_study(
    workers: &dyn Workers,
    template: &Arc<Study>,
    theta: &[f64],
    panels: usize,
    settings: &FitSettings,
    monitor: &dyn Monitor<&'static str>,
) -> Result<PowerStudy, Error> {
    Ok(jobs::power_study(workers, template, theta, panels, settings, monitor)?)
}
