//! The Bayesian multilevel model of a study's groups.

use tieflow_stats::Run;

use super::{Error, Study};
use crate::estimate::check_model;
use crate::jobs::{self, Plan, Threads, Workers};
use crate::limits;
use crate::multilevel::{
    Members, MultilevelFit, Population, Resolved, predictive_checks, with_features,
};
use crate::paths::Observed;
use crate::sample::{RunError, check_count};
use crate::terms::Method;

/// The ministeps in all paths of a study whose posterior is narrow, and whose sweeps are dear. Each
/// further chain needs a warm-up, and raises the effective draws that bring R-hat to its bound.
const LARGE_STUDY: usize = 10_000;

/// How to sample a [multilevel model](Study::multilevel).
#[derive(Clone, Copy)]
pub struct MultilevelSettings<'a> {
    /// The number of chains. Without one, a large study has 2 and any other 4.
    pub chains: Option<usize>,
    /// The effective draws that every parameter of the population must have.
    pub ess: usize,
    /// The sweeps after which a chain stops in any case.
    pub max_sweeps: usize,
    /// What runs the chains, if not the run's own threads. The result is the same.
    pub workers: Option<&'a dyn Workers>,
}

impl Default for MultilevelSettings<'_> {
    fn default() -> Self {
        Self { chains: None, ess: 400, max_sweeps: 50_000, workers: None }
    }
}

impl Study {
    /// Draws from the posterior of a model in which each group has its own rates, and its own value
    /// of some effects. With one group, that is a plain Bayesian fit.
    ///
    /// All groups are centred alike, and periods count within each. It covers the models that
    /// maximum likelihood does. Chains that do not converge are no error, but the result says so.
    pub fn multilevel(
        &self,
        population: &Population,
        &MultilevelSettings { chains, ess, max_sweeps, workers }: &MultilevelSettings,
        run: &Run,
    ) -> Result<MultilevelFit, Error> {
        check_count("effective draws", ess, limits::EFFECTIVE_DRAWS)?;
        check_count("sweeps", max_sweeps, limits::SWEEPS)?;
        let (method, observed) = match self.method(Method::Auto) {
            Method::Continuous => (Method::Continuous, Observed::Changes),
            _ => (Method::Likelihood, Observed::Waves),
        };
        check_model(&self.model, method)?;
        let members = self.inputs.members()?;
        let chains = chains.unwrap_or(if members.ministeps() > LARGE_STUDY { 2 } else { 4 });
        check_count("chains", chains, limits::CHAINS)?;
        check_count("free parameters", members.parameters.len(), limits::POPULATION_PARAMETERS)?;
        let resolved = Resolved::new(population, members, self.groups(), self.specification())?;
        let features = with_features(&self.model, self.specification());
        // A very large network may not allow them.
        let checked = Members::new(&self.model, self.groups(), &features).ok();
        let (plan, workers) =
            (Plan { observed, chains, ess, max_sweeps }, workers.unwrap_or(&Threads));
        run.install(|| {
            let draws = jobs::sample(workers, &self.inputs, &resolved, plan, run)?;
            let checks = predictive_checks(checked.as_ref().unwrap_or(members), &draws, run)?;
            let notes = self.multilevel_notes(population);
            let fit = MultilevelFit { checks, notes, ..draws.summarise(ess, run) };
            run.check().map_err(|_| RunError::Cancelled)?;
            Ok(fit)
        })
    }

    fn multilevel_notes(&self, population: &Population) -> Vec<String> {
        let mut notes = self.model.write_notes(self.groups(), false);
        match (self.groups().len() > 1, population.varying.is_empty()) {
            (false, false) => notes.push("With one group, no parameter varies.".into()),
            (true, true) => notes.push(
                "Only the rates differ between groups. List any other parameter that may under `varying`."
                    .into(),
            ),
            _ => {}
        }
        let fixed = self.specification().effects.iter().filter(|own| own.fixed.is_some());
        let held = |own: &crate::terms::Listed| {
            format!("`{}` is fixed at {}.", own.parameter, own.fixed.unwrap_or_default())
        };
        notes.extend(fixed.map(held));
        notes
    }
}
