//! What follows from a fit's estimates: decompositions, choices and scenarios.

use nalgebra::DMatrix;
use tieflow_stats::Run;

use super::{Error, Study};
use crate::estimate::Fit;
use crate::inference::{
    self, ChoiceSettings, ChoicesAtWaves, DecomposeSettings, Decompositions, WhatIf, WhatIfSettings,
};

impl Study {
    /// Splits the autocorrelation of each behaviour on each network into trend, control, selection,
    /// influence and an indeterminate part. The fit must be one of this study. A refit that fails
    /// is no error, but leaves out the shares that need it.
    pub fn decompose(
        &self,
        fit: &Fit,
        settings: &DecomposeSettings,
        run: &Run,
    ) -> Result<Decompositions, Error> {
        let (theta, covariance) = self.estimates(fit, run)?;
        let study = (self.groups(), self.specification(), self.model());
        Ok(run.install(|| inference::decompose(study, (&theta, covariance), settings, run))?)
    }

    /// Actors' options at the start of each period, with marginal effects, the entropy measure and
    /// the sizes of effects. The fit must be one of this study.
    pub fn choices_at_waves(
        &self,
        fit: &Fit,
        settings: &ChoiceSettings,
        run: &Run,
    ) -> Result<ChoicesAtWaves, Error> {
        let ((theta, covariance), study) =
            (self.estimates(fit, run)?, (self.groups(), self.model()));
        Ok(run
            .install(|| inference::choices_at_waves(study, (&theta, covariance), settings, run))?)
    }

    /// Simulates each period with some parameters, covariates or starting scores changed, and
    /// compares the outcomes with those of the fit, which must be one of this study.
    pub fn what_if(
        &self,
        fit: &Fit,
        settings: &WhatIfSettings,
        run: &Run,
    ) -> Result<WhatIf, Error> {
        let (theta, covariance) = self.estimates(fit, run)?;
        let study = (self.groups(), self.specification(), self.model());
        Ok(run.install(|| inference::what_if(study, (&theta, covariance), settings, run))?)
    }

    /// A fit's values and any covariance, in the order of the parameters.
    fn estimates(&self, fit: &Fit, run: &Run) -> Result<(Vec<f64>, Option<DMatrix<f64>>), Error> {
        let (theta, _) = self.simulating_as(fit, 0, run)?;
        Ok((theta.values().to_vec(), inference::covariance_of(fit, self.model())))
    }
}
