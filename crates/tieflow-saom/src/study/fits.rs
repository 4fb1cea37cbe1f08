//! Fitting a study, and testing its fit.

use tieflow_stats::Run;

use super::{Error, FitSettings, Study, TestSettings};
use crate::data::data_digest;
use crate::estimate::{Fit, FitWithRuns, ModelRecord, Request, check_model};
use crate::inference::{self, CheckSettings, GofSettings, GoodnessOfFit, Tested, Tests};
use crate::jobs::Remote;
use crate::limits;
use crate::model::{Model, Theta};
use crate::sample::check_count;
use crate::terms::{Method, Parameter};

impl Study {
    /// The method that [`fit`](Self::fit) takes this one for. It stays [`Method::Auto`] if it is the
    /// method of moments, and the model decides whether that is conditional.
    pub fn method(&self, method: Method) -> Method {
        self.inputs.method(method)
    }

    /// Makes the checks that come before a fit's first simulation, such as for collinear effects.
    pub fn check(&self, method: Method) -> Result<(), Error> {
        Ok(check_model(&self.model, self.method(method)).map(drop)?)
    }

    /// Estimates the parameters, continuing until the fit has converged or is found unable to. A
    /// fit that fails or is cancelled is no error, but says so.
    pub fn fit<'a>(&self, settings: impl Into<FitSettings<'a>>, run: &Run) -> Result<Fit, Error> {
        Ok(self.fit_by(&settings.into(), None, run)?.fit)
    }

    /// The same fit, with the runs that judged it. The first `ends` of those keep the end of each
    /// period, unless they are paths of maximum likelihood, which end in the data.
    pub fn fit_with_runs(
        &self,
        settings: &FitSettings,
        ends: usize,
        run: &Run,
    ) -> Result<FitWithRuns, Error> {
        self.fit_by(settings, Some(ends), run)
    }

    fn fit_by(
        &self,
        settings: &FitSettings,
        kept_ends: Option<usize>,
        run: &Run,
    ) -> Result<FitWithRuns, Error> {
        check_count("final runs", settings.final_runs, [0, limits::KEPT_RUNS])?;
        let request = Request { kept_ends, ..settings.request(run) };
        let remote = settings.workers.map(|workers| Remote {
            workers,
            inputs: &self.inputs,
            model: &self.model,
        });
        Ok(run.install(|| self.inputs.fit(&request, remote.as_ref(), run))?)
    }

    /// Compares statistics of the data with those of simulations from a fit, which must be one of
    /// this study, and ranks the effects that might mend a misfit.
    pub fn gof(
        &self,
        fit: &Fit,
        settings: &GofSettings,
        run: &Run,
    ) -> Result<GoodnessOfFit, Error> {
        let (theta, check) = self.simulating_as(fit, settings.runs, run)?;
        let (groups, specification) = (self.groups(), self.specification());
        let tested = Tested { model: &self.model, groups, specification };
        let test = || inference::goodness_of_fit(tested, theta.values(), &check, settings, run);
        Ok(run.install(test)?)
    }

    /// Wald and score tests, tests of change over time, and the relative importance of effects.
    /// The fit must be one of this study.
    pub fn test(&self, fit: &Fit, settings: &TestSettings, run: &Run) -> Result<Tests, Error> {
        let (theta, check) = self.simulating_as(fit, settings.runs, run)?;
        let wald = |hypothesis| {
            let covariance = fit.covariance.as_ref().ok_or(Error::NoCovariance)?;
            Ok(inference::wald_test(&fit.theta().named(), covariance, hypothesis)?)
        };
        let wald_tests = settings.wald.iter().map(wald).collect::<Result<_, Error>>()?;
        let larger = self.with_zeros(&settings.add)?;
        let values = larger.arrange(&theta)?;
        run.install(|| {
            let score = inference::score_tests(&larger, values.values(), &check, run)?;
            let importance = inference::relative_importance(&self.model, theta.values())?;
            Ok(Tests { wald_tests, score, importance })
        })
    }

    /// The model with further effects that are fixed at zero.
    fn with_zeros(&self, added: &[Parameter]) -> Result<Model, Error> {
        let (mut specification, mut known) =
            (self.specification().clone(), self.parameters().to_vec());
        for parameter in added {
            let named = Some(parameter.variable()).filter(|name| !name.is_empty());
            let variable = named.unwrap_or(self.parameters()[0].variable());
            let parameter = Parameter::new(variable, parameter.function(), &parameter.name());
            if known.iter().any(|known| known.is(&parameter)) {
                return Err(Error::AlreadyInModel(parameter.to_string()));
            }
            let text = format!("{} = 0", parameter.name());
            let longer = specification.parse(variable, parameter.function(), [text]);
            specification = longer.map_err(|error| Error::Added(error.into()))?;
            known.push(parameter);
        }
        Model::new(self.groups(), &specification).map_err(Error::Added)
    }

    /// The values of a fit that is to be tested, and how to simulate as it did. It must not have
    /// failed, and must be of this very model and data as far as it says.
    pub(super) fn simulating_as(
        &self,
        fit: &Fit,
        runs: usize,
        run: &Run,
    ) -> Result<(Theta, CheckSettings), Error> {
        // A covariate that only one of the two has is in none of the fit's effects.
        let digest = data_digest(self.groups());
        let shared = fit.data_digest.iter().filter(|(name, _)| digest.contains_key(*name));
        if let Some((name, _)) = shared.clone().find(|&(name, own)| digest[name] != *own) {
            return Err(Error::OtherData(name.clone()));
        }
        let (theta, record) =
            (fit.theta(), ModelRecord::new(&self.groups()[0], self.specification(), Method::Auto));
        let other_rules =
            shared.map(|(name, _)| name).find(|name| fit.model.rules(name) != record.rules(name));
        if let Some(name) =
            other_rules.cloned().or(self.unused(&theta).next().map(Parameter::to_string))
        {
            return Err(Error::OtherModel(name));
        } else if fit.has_failed() {
            return Err(Error::NotConverged);
        }
        // An effect may be added at zero, to be tested. Otherwise what is fixed must be as it was.
        let is_whole = fit.estimator.is_some();
        let differs = |&(parameter, &fixed): &(&Parameter, &Option<f64>)| match (
            fit.parameters.iter().find(|saved| saved.parameter.is(parameter)),
            fixed,
        ) {
            (Some(saved), Some(value)) => saved.estimate != value || is_whole && !saved.fixed,
            (Some(saved), None) => saved.fixed,
            (None, _) => is_whole && fixed != Some(0.0),
        };
        if let Some((changed, _)) = self.parameters().iter().zip(&self.model.fixed).find(differs) {
            return Err(Error::OtherModel(changed.to_string()));
        }
        let conditioned = &self.model.variables[self.model.conditioned].name;
        if fit.conditioned_on.as_ref().is_some_and(|name| name != conditioned) {
            return Err(Error::OtherModel("condition_on".into()));
        }
        let method = fit.simulation_method().unwrap_or(self.method(Method::Auto));
        Ok((self.arrange(&theta)?, CheckSettings { method, runs, seed: run.seed }))
    }
}
