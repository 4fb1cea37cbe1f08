//! Studies of many fits: of groups, of imputations and of simulated panels.

use tieflow_graph::Panel;
use tieflow_stats::Run;

use super::{Error, FitSettings, MetaSettings, PowerSettings, Study};
use crate::estimate::Fit;
use crate::jobs::{self, MetaAnalysis, PowerStudy};
use crate::limits;
use crate::model::{Model, ModelError, Theta};
use crate::sample::check_count;
use crate::terms::{Parameter, Specification};

impl Study {
    /// Imputes the missing ties and scores this many times, fits each completed study, and pools
    /// the fits by Rubin's rules. Unlike [`fit`](Self::fit), it has no result if it is cancelled.
    pub fn fit_imputed(
        &self,
        imputations: usize,
        settings: &FitSettings,
        run: &Run,
    ) -> Result<Fit, Error> {
        let (workers, request) = (settings.workers(), settings.request(run));
        let fit = || jobs::multiple_imputation(workers, &self.inputs, imputations, &request, run);
        Ok(run.install(fit)?)
    }

    /// Fits one model to each group apart, and pools each parameter by a random-effects model.
    ///
    /// The groups need not make one study: a fault in one group's data is that group's failure. A
    /// group may also be given as its name and the reason why it has no data.
    pub fn meta(
        groups: Vec<Result<Panel, (String, String)>>,
        specification: &Specification,
        MetaSettings { uncorrected, fit }: &MetaSettings,
        run: &Run,
    ) -> Result<MetaAnalysis, Error> {
        let panels: Vec<_> = groups.iter().flatten().cloned().collect();
        if let Err(error @ ModelError::Effect(_)) = Model::new(&panels, specification) {
            return Err(error.into());
        } else if groups.len() < 2 {
            return Err(Error::OneGroup);
        }
        let settings = (&fit.request(run), !uncorrected);
        Ok(run
            .install(|| jobs::meta_analysis(fit.workers(), groups, specification, settings, run))?)
    }

    /// Power, bias and coverage: simulates many panels as [`simulate_panels`](Self::simulate_panels)
    /// does, and fits each.
    pub fn power(
        &self,
        theta: &Theta,
        settings: &PowerSettings,
        run: &Run,
    ) -> Result<PowerStudy, Error> {
        let (values, PowerSettings { panels, fit }) = (self.arrange(theta)?.values, settings);
        let study = || {
            jobs::power_study(fit.workers(), &self.inputs, &values, *panels, &fit.request(run), run)
        };
        Ok(run.install(study)?)
    }

    /// A study to simulate from groups that have only their first wave. The groups share out the
    /// periods for which `theta` has rates, and the later waves lack the values that the first lacks.
    pub fn planned(
        mut groups: Vec<Panel>,
        specification: Specification,
        theta: &Theta,
    ) -> Result<Self, Error> {
        let fixed = specification.effects.iter().map(|listed| &listed.parameter);
        let periods = theta.parameters().iter().chain(fixed).filter_map(|own| match own {
            Parameter::BasicRate { period, .. } => Some(*period),
            _ => None,
        });
        let waves = periods.max().unwrap_or(1).div_ceil(groups.len().max(1)).saturating_add(1);
        check_count("waves", waves, [2, limits::WAVES])?;
        fn repeat<T: Clone>(waves: &mut Vec<T>, count: usize) {
            if let [first] = &waves[..] {
                *waves = vec![first.clone(); count];
            }
        }
        for panel in &mut groups {
            panel.networks.iter_mut().for_each(|x| repeat(&mut x.waves, waves));
            panel.behaviors.iter_mut().for_each(|z| repeat(&mut z.waves, waves));
            panel.continuous.iter_mut().for_each(|z| repeat(&mut z.waves, waves));
            let behaviors: Vec<_> = panel.behavior_names().cloned().collect();
            let imputed = panel.imputed.iter_mut().filter(|own| behaviors.contains(&own.variable));
            imputed.for_each(|own| repeat(&mut own.values, waves));
        }
        let names = groups
            .iter()
            .take(1)
            .flat_map(|panel| panel.networks.iter().map(|x| &x.name).chain(panel.behavior_names()));
        let two_way = names.fold(specification.clone(), |own, name| own.allow_only(name, false));
        let study = Self::new(groups, two_way)?;
        // A model of a variable that only rises or only falls has no intercept.
        let doubtful = study.model.variables.iter().find(|own| {
            own.intercept.is_none()
                && !own.is_continuous()
                && !specification.rules_of(&own.name).two_way
        });
        match doubtful {
            Some(variable) => Err(Error::UnknownDirection(variable.name.clone())),
            None => Ok(study),
        }
    }
}
