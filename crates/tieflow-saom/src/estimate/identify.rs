//! Refusing, before any simulation, the models whose parameters the data cannot tell apart.

use nalgebra::DMatrix;
use tieflow_graph::Digraph;

use crate::data::{Period, Trend};
use crate::error::{EffectError, Error, VariableError};
use crate::linalg::first_dependence;
use crate::model::Model;
use crate::simulate::{forbid, open_steps};
use crate::state::State;

pub(super) fn check(model: &Model) -> Result<(), Error> {
    for (v, variable) in model.variables.iter().enumerate() {
        let periods = &model.data.periods;
        let symmetric = |state: &State| state.networks.get(v).is_some_and(Digraph::is_symmetric);
        if periods.iter().all(|period| symmetric(&period.start) && symmetric(&period.end)) {
            return Err(Error::variable(&variable.name, VariableError::Symmetric));
        }

        let effects = &model.parameters()[variable.effect_parameters()];
        let refuse =
            |k: usize, cause| Err(Error::effect(&variable.name, &effects[k].effect, cause));
        if periods.iter().all(|period| period.turnover[v].trend() != Trend::Both)
            && let Some(intercept) = variable.intercept
        {
            return refuse(
                intercept - variable.effect_parameters().start,
                EffectError::CollinearWithRates,
            );
        }

        match collinear_effects(model, v).as_deref() {
            None | Some([]) => {}
            Some(&[k]) => return refuse(k, EffectError::Inert),
            Some(&[first, k]) if effects[first].is(&effects[k]) => {
                return refuse(k, EffectError::Repeated);
            }
            Some([earlier @ .., k]) => {
                let others = earlier.iter().map(|&other| effects[other].effect.clone()).collect();
                return refuse(*k, EffectError::Collinear(others));
            }
        }
    }
    Ok(())
}

/// Effects of which some combination is unchanged by every option of every actor in every wave.
fn collinear_effects(model: &Model, variable: usize) -> Option<Vec<usize>> {
    let size = model.variables[variable].arguments.len();
    let mut gram = DMatrix::zeros(size, size);
    for actor in 0..model.data.actors {
        for period in &model.data.periods {
            for state in [&period.start, &period.end] {
                let changes = changes(model, variable, period, state, actor);
                gram += changes.tr_mul(&changes);
            }
        }
        // A few actors usually settle it, which spares a large network the pass over all pairs.
        if (actor + 1).is_power_of_two() {
            first_dependence(&gram)?;
        }
    }
    first_dependence(&gram)
}

/// The change that each option (row) makes to each effect (column); zero if it is not open.
fn changes(
    model: &Model,
    variable: usize,
    period: &Period,
    state: &State,
    actor: usize,
) -> DMatrix<f64> {
    let (options, columns): (usize, Vec<Vec<f64>>) = if let Some(z) = model.behavior_of(variable) {
        let trend = period.turnover[variable].trend();
        let (may_fall, may_rise) = open_steps(state, model.data.scale(z), trend, actor);
        let steps = model.behavior_effects[z].iter().map(|effect| (effect.change)(state, actor));
        (2, steps.map(|s| vec![s.down * f64::from(may_fall), s.up * f64::from(may_rise)]).collect())
    } else {
        let ego = state.ego(variable, actor);
        let columns = model.network_effects[variable].iter().map(|effect| {
            let mut changes = effect.changes(&ego);
            forbid(&ego, period, variable, &mut changes, 0.0);
            changes
        });
        (model.data.actors, columns.collect())
    };
    DMatrix::from_vec(options, columns.len(), columns.concat())
}
