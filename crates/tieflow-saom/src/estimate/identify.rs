//! Refusing, before any simulation, the models whose parameters the data cannot tell apart.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use tieflow_graph::Digraph;

use crate::data::{Period, Trend};
use crate::effects::Kind;
use crate::error::{EffectError, Error, VariableError};
use crate::linalg::first_dependence;
use crate::model::Model;
use crate::options::Options;
use crate::parameter::Parameter;
use crate::state::State;

pub(super) fn check(model: &Model) -> Result<(), Error> {
    for (v, variable) in model.variables.iter().enumerate() {
        let symmetric = |state: &State| state.networks.get(v).is_some_and(Digraph::is_symmetric);
        if variable.kind == Kind::Directed
            && model.periods().all(|period| symmetric(&period.start) && symmetric(&period.end))
        {
            return Err(Error::variable(&variable.name, VariableError::Symmetric));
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
        rates.judge(rates.dependence(&rate_gram(model, v)), EffectError::EqualRates)?;
        let effects = Estimated::new(model, variable.effect_parameters());
        effects.judge(collinear_effects(model, v, &effects), EffectError::Inert)?;
    }
    Ok(())
}

fn refuse(parameter: &Parameter, cause: EffectError) -> Error {
    let Parameter { variable, function, effect } = parameter.clone();
    Error::Effect { variable, function, effect, cause }
}

/// Those of a run of parameters that are not fixed.
struct Estimated<'m> {
    parameters: &'m [Parameter],
    free: Vec<usize>,
}

impl<'m> Estimated<'m> {
    fn new(model: &'m Model, run: Range<usize>) -> Self {
        let free = (0..run.len()).filter(|k| model.fixed[run.start + k].is_none()).collect();
        Self { parameters: &model.parameters()[run], free }
    }

    /// The earliest of them that are collinear, by the cross-products of the whole run.
    fn dependence(&self, gram: &DMatrix<f64>) -> Option<Vec<&'m Parameter>> {
        let found = first_dependence(&gram.select_rows(&self.free).select_columns(&self.free))?;
        Some(found.into_iter().map(|k| &self.parameters[self.free[k]]).collect())
    }

    fn judge(&self, collinear: Option<Vec<&Parameter>>, alone: EffectError) -> Result<(), Error> {
        match collinear.as_deref() {
            None | Some([]) => Ok(()),
            Some([only]) => Err(refuse(only, alone)),
            Some([first, last]) if first.is(last) => Err(refuse(last, EffectError::Repeated)),
            Some([earlier @ .., last]) => {
                let others = earlier.iter().map(|other| other.label()).collect();
                Err(refuse(last, EffectError::Collinear(others)))
            }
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
) -> Option<Vec<&'m Parameter>> {
    let size = effects.parameters.len();
    let mut gram = DMatrix::zeros(size, size);
    let largest = model.groups.iter().max_by_key(|group| group.data.actors)?;
    let stride = largest.data.periods[0].start.stride(largest.data.actors);
    for (seen, actor) in (1_usize..).zip((0..largest.data.actors).step_by(stride)) {
        for group in model.groups.iter().filter(|group| actor < group.data.actors) {
            for period in &group.data.periods {
                for state in [&period.start, &period.end] {
                    let changes = Options::new(group, variable, period, state, actor).changes;
                    gram += changes.tr_mul(&changes);
                }
            }
        }
        // A few actors usually settle it, which spares a large network the pass over all pairs.
        if seen.is_power_of_two() {
            effects.dependence(&gram)?;
        }
    }
    let collinear = effects.dependence(&gram)?;
    // A sample may have missed the few actors who tell them apart, but the totals would then differ.
    (stride == 1 || totals_follow(model, variable, effects, &gram)).then_some(collinear)
}

/// Whether the observed statistics obey a relation that the options of a sample of actors do.
fn totals_follow(model: &Model, variable: usize, effects: &Estimated, gram: &DMatrix<f64>) -> bool {
    let targets =
        DVector::from_row_slice(&model.targets()[model.variables[variable].effect_parameters()]);
    let with_targets =
        gram + &targets * targets.transpose() * (gram.trace() / targets.norm_squared().max(1.0));
    effects.dependence(&with_targets).is_some()
}
