//! Which model imputes which wave, and in what order.
//!
//! A first pass goes forward, and knows only each wave's past. A second draws each wave again,
//! with the next one as a covariate. Without that, an actor's imputed wave would be further from
//! its next than an observed one is, and the rates would be too high.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, Stream, stream};

use super::draw::{self, Normal};
use super::models::{self, Freedom};
use super::waves;
use crate::data::Trend;
use crate::estimate::{Fit, FitError, Request};
use crate::jobs::Inputs;
use crate::model::Model;
use crate::sample::{Activity, RunError};
use crate::terms::{Specification, Value};

/// The stage of the random streams, which no fit uses.
const STAGE: u64 = u64::MAX - 21;

/// The fitted models of an imputation, and its steps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ImputationPlan {
    models: Vec<(Specification, Normal)>,
    /// Each with the place of its model.
    steps: Vec<(Step, usize)>,
}

/// A draw of the missing values of one wave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub wave: usize,
    pub groups: Vec<usize>,
    /// The dependent variables that are drawn.
    pub variables: Vec<usize>,
    /// Those whose next wave is a covariate.
    pub ahead: Vec<usize>,
}

impl Step {
    /// Whether its model is the analysis's, of all waves. Otherwise it is of one period.
    pub fn is_whole(&self) -> bool {
        self.wave > 0 && self.ahead.is_empty()
    }
}

/// Whether any value is to be imputed.
pub(super) fn is_needed(groups: &[Panel]) -> bool {
    let has_gaps = |panel: &Panel| {
        let variables = panel.networks.len() + panel.behavior_names().count();
        (0..panel.wave_count()).any(|m| (0..variables).any(|v| waves::has_gaps(panel, v, m)))
    };
    groups.iter().any(has_gaps)
}

/// An imputation under way.
struct Completion<'a> {
    observed: &'a [Panel],
    /// That of the observed data.
    model: &'a Model,
    current: Vec<Panel>,
    stream: Stream,
    monitor: &'a dyn Monitor<Activity>,
}

impl<'a> Completion<'a> {
    fn new(
        inputs: &'a Inputs,
        stream: Stream,
        monitor: &'a dyn Monitor<Activity>,
    ) -> Result<Self, FitError> {
        let observed = &inputs.groups[..];
        Ok(Self { observed, model: inputs.model()?, current: observed.to_vec(), stream, monitor })
    }

    /// The data of a step's model.
    fn panels(&self, step: &Step, specification: &Specification) -> Vec<Panel> {
        if step.is_whole() {
            let mut panels = self.current.clone();
            step.groups
                .iter()
                .for_each(|&g| waves::reopen(&mut panels[g], &self.observed[g], step.wave));
            return panels;
        }
        let cut = |&g: &usize| waves::cut(&self.current[g], &self.observed[g], step, specification);
        step.groups.iter().map(cut).collect()
    }

    fn take(
        &mut self,
        step: &Step,
        specification: &Specification,
        values: &[Value],
    ) -> Result<(), FitError> {
        let model = Model::new(&self.panels(step, specification), specification)?;
        let theta = model.arrange_or(values, |_| None)?;
        for (place, &g) in step.groups.iter().enumerate() {
            let (group, period) = if step.is_whole() { (g, step.wave - 1) } else { (place, 0) };
            let period = model.groups[group].periods.start + period;
            let state = match step.wave {
                0 => draw::stationary(
                    &model,
                    &theta,
                    period,
                    &self.observed[g],
                    &mut self.stream,
                    self.monitor,
                )?,
                _ => draw::end_of_path(&model, &theta, period, self.stream.random(), self.monitor)?,
            };
            waves::fill(&mut self.current[g], (&self.observed[g], self.model, g), step, &state);
        }
        Ok(())
    }
}

impl ImputationPlan {
    /// The panels with their missing values drawn.
    pub(super) fn complete(
        &self,
        inputs: &Inputs,
        seed: u64,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Vec<Panel>, FitError> {
        let mut completion = Completion::new(inputs, stream(seed, STAGE, 0), monitor)?;
        let values: Vec<_> =
            self.models.iter().map(|(_, law)| law.draw(&mut completion.stream)).collect();
        for (step, model) in &self.steps {
            completion.take(step, &self.models[*model].0, &values[*model])?;
        }
        Ok(completion.current)
    }

    /// Fits the models, given a `first` fit of the observed values. It also gives notes on those
    /// that failed.
    pub(super) fn new(
        inputs: &Inputs,
        first: &Fit,
        seed: u64,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(Self, Vec<String>), FitError> {
        let completion = Completion::new(inputs, stream(seed, STAGE, 1), monitor)?;
        let models = vec![(inputs.specification.clone(), Normal::new(first))];
        let plan = Self { models, steps: Vec::new() };
        let mut pilot = Pilot { inputs, first, completion, plan, notes: Vec::new() };
        pilot.forward()?;
        pilot.looking_ahead()?;
        pilot.last_waves()?;
        Ok((pilot.plan, pilot.notes))
    }
}

/// The imputation along which the models are fitted. It takes each at its estimates.
struct Pilot<'a> {
    inputs: &'a Inputs,
    first: &'a Fit,
    completion: Completion<'a>,
    plan: ImputationPlan,
    notes: Vec<String>,
}

impl Pilot<'_> {
    fn waves(&self) -> usize {
        self.inputs.groups.iter().map(Panel::wave_count).max().unwrap_or(0)
    }

    /// The step for a wave of the groups with some numbers of waves, if they lack any value there.
    fn step(&self, wave: usize, has_waves: impl Fn(usize) -> bool) -> Option<Step> {
        let panels = &self.inputs.groups;
        let groups: Vec<_> =
            (0..panels.len()).filter(|&g| has_waves(panels[g].wave_count())).collect();
        let has_gaps = |&v: &usize| groups.iter().any(|&g| waves::has_gaps(&panels[g], v, wave));
        let variables: Vec<_> =
            (0..self.completion.model.variables.len()).filter(has_gaps).collect();
        (!variables.is_empty()).then_some(Step { wave, groups, variables, ahead: Vec::new() })
    }

    /// A step for each variable of the first wave, given the others.
    fn first_wave(&self) -> Vec<Step> {
        let Some(all) = self.step(0, |_| true) else { return Vec::new() };
        all.variables.iter().map(|&v| Step { variables: vec![v], ..all.clone() }).collect()
    }

    fn add(&mut self, step: Step, model: usize) -> Result<(), FitError> {
        let (specification, law) = &self.plan.models[model];
        self.completion.take(&step, specification, &law.mean)?;
        self.plan.steps.push((step, model));
        Ok(())
    }

    /// Adds a model, if it can be fitted to these data.
    fn fit(
        &mut self,
        panels: Vec<Panel>,
        specification: Specification,
    ) -> Result<Option<usize>, FitError> {
        let start =
            self.first.theta().named().into_iter().filter(|own| !own.parameter.is_basic_rate());
        let seed = self.completion.stream.random();
        let request = Request { seed, start: start.collect(), ..Request::default() };
        let found =
            Inputs::new(panels, specification.clone()).fit(&request, None, self.completion.monitor);
        if self.completion.monitor.is_cancelled() {
            return Err(RunError::Cancelled.into());
        }
        let Some(found) = found.ok().filter(|found| found.fit.has_converged()) else {
            return Ok(None);
        };
        self.plan.models.push((specification, Normal::new(&found.fit)));
        Ok(Some(self.plan.models.len() - 1))
    }

    /// Adds a step with a model of its own, if one can be fitted.
    fn add_fitted(&mut self, step: &Step) -> Result<bool, FitError> {
        for freedom in [Freedom::All, Freedom::Shape] {
            let specification = models::of_step(self.inputs, self.first, step, freedom)?;
            let panels = self.completion.panels(step, &specification);
            if let Some(model) = self.fit(panels, specification)? {
                return self.add(step.clone(), model).map(|()| true);
            }
        }
        Ok(false)
    }

    fn forward(&mut self) -> Result<(), FitError> {
        for step in self.first_wave() {
            self.add_fitted(&step)?;
        }
        for wave in 1..self.waves() {
            self.step(wave, |count| count > wave).map_or(Ok(()), |step| self.add(step, 0))?;
        }
        Ok(())
    }

    fn looking_ahead(&mut self) -> Result<(), FitError> {
        let later = (1..self.waves()).filter_map(|wave| self.step(wave, |count| count > wave + 1));
        for plain in self.first_wave().into_iter().chain(later.collect::<Vec<_>>()) {
            // In a one-way period, the next wave is a bound and no covariate.
            let (model, wave) = (self.completion.model, plain.wave);
            let is_two_way = |&v: &usize| {
                let mut turnovers =
                    plain.groups.iter().map(|&g| model.groups[g].data.periods[wave].turnover[v]);
                turnovers.any(|own| own.trend() == Trend::Both && own.changes() > 0)
            };
            let ahead: Vec<_> = plain.variables.iter().copied().filter(is_two_way).collect();
            if !ahead.is_empty() {
                let names: Vec<_> = ahead.iter().map(|&v| &*model.variables[v].name).collect();
                if self.add_fitted(&Step { ahead: ahead.clone(), ..plain.clone() })? {
                    continue;
                }
                self.notes.push(format!(
                    "No model of `{}` at wave {} given the next could be fitted, so it is imputed without that wave. The rate of period {} may be too high.",
                    names.join("`, `"), wave + 1, wave + 1
                ));
            }
            if wave > 0 {
                self.add(plain, 0)?;
            }
        }
        let is_left = |v: usize| {
            !self.plan.steps.iter().any(|(own, _)| own.wave == 0 && own.variables == [v])
        };
        for step in self.first_wave().into_iter().filter(|step| is_left(step.variables[0])) {
            let name = &self.completion.model.variables[step.variables[0]].name;
            self.notes.push(format!("The missing values of `{name}` at wave 1 are not imputed, and have the default treatment."));
        }
        Ok(())
    }

    /// The analysis's model is fitted again for these, now that the other waves are complete.
    fn last_waves(&mut self) -> Result<(), FitError> {
        let steps = (1..self.waves()).filter_map(|wave| self.step(wave, |count| count == wave + 1));
        let steps: Vec<_> = steps.collect();
        if self.plan.steps.len() == steps.len() || steps.is_empty() {
            return Ok(());
        }
        let mut panels = self.completion.current.clone();
        for (panel, observed) in panels.iter_mut().zip(&self.inputs.groups) {
            waves::reopen(panel, observed, observed.wave_count() - 1);
        }
        let model = self.fit(panels, self.inputs.specification.clone())?.unwrap_or(0);
        steps.into_iter().try_for_each(|step| self.add(step, model))
    }
}
