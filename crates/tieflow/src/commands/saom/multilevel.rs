//! The Bayesian multilevel model.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Setting;

use super::reading::read_study;
use super::refit::resumably;
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::{Error, SettingError};
use crate::saom::jobs::{ByGroup, Workers};
use crate::saom::{self, ModelFile, MultilevelFit, limits, report};

/// The settings of [`multilevel`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MultilevelSettings {
    /// The chains, which run in parallel, as do the groups in each (default: 4, or 2 in a large study)
    pub chains: Option<usize>,
    /// Go on until each parameter of the population has this many effective draws, and an R-hat below 1.01
    pub ess: usize,
    /// Stop each chain after this many sweeps
    pub max_sweeps: usize,
}

impl Default for MultilevelSettings {
    fn default() -> Self {
        let saom::MultilevelSettings { chains, ess, max_sweeps, .. } = Default::default();
        Self { chains, ess, max_sweeps }
    }
}

/// Draws from the posterior of the model's `[multilevel]` population. The chains are kept in the
/// folder `keep`, and those of the same data, model and seed continue from it.
pub fn multilevel(
    model: Input<ModelFile>,
    keep: Option<&Path>,
    &MultilevelSettings { chains, ess, max_sweeps }: &MultilevelSettings,
    session: &Session,
) -> Result<Outcome<MultilevelFit>, Error> {
    let mut pending = Pending::new("multilevel", session);
    for (name, value, [least, most]) in [
        ("chains", chains.unwrap_or(limits::CHAINS[0]), limits::CHAINS),
        ("ess", ess, limits::EFFECTIVE_DRAWS),
        ("max_sweeps", max_sweeps, limits::SWEEPS),
    ] {
        SettingError::check(name, value, least..=most)?;
    }
    let (file, study) = read_study(model, session)?;
    let cluster = session.workers.map(ByGroup::new);
    let workers = cluster.as_ref().map(|own| own as &dyn Workers);
    let fit = resumably(keep, &mut pending, &Session { workers, ..session.clone() }, |cached| {
        let settings =
            saom::MultilevelSettings { chains, ess, max_sweeps, workers: cached.workers };
        study.multilevel(&file.population(), &settings, &session.run).map_err(|error| match error {
            saom::Error::Run(_) => error.into(),
            _ => file.trace(error),
        })
    })?;
    if let Some(failure) = &fit.failure {
        pending.fail(Some(format!("{failure}. Raise {:#}", Setting::named("max_sweeps"))));
    }
    Ok(pending.end(report::multilevel(&fit), fit))
}
