//! Refusing, before any simulation, the models whose parameters the data cannot tell apart.

use std::cell::LazyCell;
use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use tieflow_graph::Digraph;

use crate::data::{DataError, Period, Trend, VariableError};
use crate::effects::shape::Sided;
use crate::effects::{Function, Kind};
use crate::model::{EffectError, Model, ModelError, Options};
use crate::sample::linalg::first_dependence;
use crate::state::State;
use crate::terms::{ListedEffectError, Parameter};

pub(crate) fn check(model: &Model) -> Result<(), ModelError> {
    for (v, variable) in model.variables.iter().enumerate() {
        let symmetric = |state: &State| state.networks.get(v).is_some_and(Digraph::is_symmetric);
        if variable.kind == Kind::Directed
            && model.periods().all(|period| symmetric(&period.start) && symmetric(&period.end))
        {
            return Err(DataError::variable(&variable.name, VariableError::Symmetric).into());
        }
        let has_no_estimate = |(m, period): (usize, &Period)| {
            period.turnover[v].changes() == 0 && model.fixed[variable.rate_parameter(m)].is_none()
        };
        if let Some(m) = model.periods().enumerate().position(has_no_estimate) {
            let cause = VariableError::NoChange { period: m + 1 };
            return Err(DataError::variable(&variable.name, cause).into());
        }
        let is_one_way = |(m, period): (usize, &Period)| {
            let rate = model.fixed[variable.rate_parameter(m)];
            rate == Some(0.0) || rate.is_none() && period.turnover[v].trend() != Trend::Both
        };
        if model.periods().enumerate().all(is_one_way)
            && let Some(intercept) = variable.intercept.filter(|&k| model.fixed[k].is_none())
        {
            return Err(refuse(&model.parameters()[intercept], EffectError::CollinearWithRates));
        }
        let rates = Estimated::new(model, variable.rate_effect_parameters());
        judge(rates.dependence(&rate_gram(model, v)), EffectError::EqualRates)?;
        let mut effects = Estimated::new(model, variable.effect_parameters());
        if let Some(wiener) = model.wiener(variable).filter(|&k| model.fixed[k].is_none()) {
            if variable.rate_parameters().all(|k| model.fixed[k] <= Some(0.0)) {
                return Err(refuse(&model.parameters()[wiener], EffectError::CollinearWithScales));
            }
            // It is no part of the drift.
            effects.free.retain(|k| variable.effect_parameters().start + k != wiener);
        }
        judge(collinear_effects(model, v, &effects), EffectError::Inert)?;
    }
    Ok(())
}

/// Refuses an endowment effect whose statistic no simulation can alter.
pub(crate) fn check_moments(model: &Model) -> Result<(), ModelError> {
    for (variable, effects) in model.variables.iter().zip(&model.groups[0].network_effects) {
        for ((k, effect), &function) in
            variable.effect_parameters().zip(effects).zip(&variable.functions)
        {
            let is_constant =
                function == Function::Endowment && matches!(effect.sided, Sided::Whole);
            if is_constant && model.fixed[k].is_none() {
                return Err(refuse(&model.parameters()[k], EffectError::ConstantStatistic));
            }
        }
    }
    Ok(())
}

fn refuse(parameter: &Parameter, cause: EffectError) -> ModelError {
    let (variable, function) = (parameter.variable().into(), parameter.function());
    ListedEffectError { variable, function, effect: parameter.name(), cause }.into()
}

/// Some of a run of parameters, which are not fixed.
#[derive(Clone)]
struct Estimated<'m> {
    parameters: &'m [Parameter],
    free: Vec<usize>,
}

impl<'m> Estimated<'m> {
    fn new(model: &'m Model, run: Range<usize>) -> Self {
        let free = (0..run.len()).filter(|k| model.fixed[run.start + k].is_none()).collect();
        Self { parameters: &model.parameters()[run], free }
    }

    /// Their part of the cross-products of the whole run.
    fn select(&self, gram: &DMatrix<f64>) -> DMatrix<f64> {
        gram.select_rows(&self.free).select_columns(&self.free)
    }

    /// The earliest of them that are collinear, and so satisfy just one linear relation.
    fn dependence(&self, gram: &DMatrix<f64>) -> Option<Self> {
        let found = first_dependence(&self.select(gram))?;
        Some(Self { free: found.into_iter().map(|k| self.free[k]).collect(), ..*self })
    }

    /// Whether the observed statistics satisfy that relation too.
    fn totals_follow(&self, gram: &DMatrix<f64>, targets: &DVector<f64>) -> bool {
        let (gram, targets) = (self.select(gram), targets.select_rows(&self.free));
        let weight = gram.trace().max(1.0) / targets.norm_squared().max(1.0);
        first_dependence(&(gram + &targets * targets.transpose() * weight)).is_some()
    }
}

fn judge(collinear: Option<Estimated>, alone: EffectError) -> Result<(), ModelError> {
    let Some(Estimated { parameters, free }) = collinear else { return Ok(()) };
    let collinear: Vec<_> = free.into_iter().map(|k| &parameters[k]).collect();
    match &collinear[..] {
        [] => Ok(()),
        [only] => Err(refuse(only, alone)),
        [first, last] if first.is(last) => Err(refuse(last, EffectError::Repeated)),
        [earlier @ .., last] => {
            let others = earlier.iter().map(|other| other.label()).collect();
            Err(refuse(last, EffectError::Collinear(others)))
        }
    }
}

/// The cross-products of the rate effects, as they differ between the actors of a period.
fn rate_gram(model: &Model, variable: usize) -> DMatrix<f64> {
    let size = model.variables[variable].rate_effects;
    let mut gram = DMatrix::zeros(size, size);
    for group in &model.groups {
        for values in group.weights.iter().map(|weights| &weights[variable].of_actors) {
            let gaps =
                DMatrix::from_fn(group.data.actors, size, |i, k| values[k][i] - values[k][0]);
            gram += gaps.tr_mul(&gaps);
        }
    }
    gram
}

/// Effects of which some combination is unchanged by every option of every actor in every wave.
fn collinear_effects<'m>(
    model: &Model,
    variable: usize,
    effects: &Estimated<'m>,
) -> Option<Estimated<'m>> {
    let size = effects.parameters.len();
    let mut gram = DMatrix::zeros(size, size);
    let largest = model.groups.iter().max_by_key(|group| group.data.actors)?;
    let stride = largest.data.periods[0].start.stride(largest.data.actors);
    for (seen, actor) in (1_usize..).zip((0..largest.data.actors).step_by(stride)) {
        for group in model.groups.iter().filter(|group| actor < group.data.actors) {
            for period in &group.data.periods {
                for state in [&period.start, &period.end] {
                    let changes =
                        Options::new(group, model.variables[variable].id, period, state, actor)
                            .changes;
                    gram += changes.tr_mul(&changes);
                }
            }
        }
        // A few actors usually suffice, so a large network needs no pass over all pairs.
        if seen.is_power_of_two() {
            effects.dependence(&gram)?;
        }
    }
    // A sample may have missed the few actors for whom they differ, but their totals would then differ.
    let targets = LazyCell::new(|| {
        DVector::from_row_slice(&model.targets()[model.variables[variable].effect_parameters()])
    });
    let mut candidates = effects.clone();
    loop {
        let collinear = candidates.dependence(&gram)?;
        if stride == 1 || collinear.totals_follow(&gram, &targets) {
            return Some(collinear);
        }
        candidates.free.retain(|k| Some(k) != collinear.free.last());
    }
}
