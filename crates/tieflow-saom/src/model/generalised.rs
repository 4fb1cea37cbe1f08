//! Statistics without a parameter, for generalised moments.
//!
//! Each is listed after all parameters as one that is fixed at zero, and has a slot after those of
//! all variables. No simulation depends on it, and its score is zero.

use std::mem::swap;
use std::ops::Range;

use tieflow_graph::Panel;

use super::bind::{Binder, Built};
use super::{EffectError, Model, ModelError};
use crate::data::Predictors;
use crate::effects::{Build, Function, Kind};
use crate::state::{Attribute, State, VariableId};
use crate::terms::{Specification, Term, definition};

/// One of them in one group.
pub(crate) struct FurtherStatistic {
    variable: VariableId,
    effect: Built,
    /// Whether it takes the other variables from the end of the period too.
    at_end: bool,
    /// The changing covariates that it then takes from the next period, by their index.
    covariates: Vec<usize>,
}

impl Binder<'_> {
    pub(super) fn statistic(&self, factors: &[Term]) -> Result<FurtherStatistic, EffectError> {
        let (variable, mut at_end, mut plain) = (self.variable, false, Vec::new());
        if self.kind == Kind::Continuous {
            return Err(EffectError::NotOfDrift);
        }
        for term @ &Term { definition: own, p, .. } in factors {
            if !own.applies_to.contains(&self.kind) {
                return Err(EffectError::WrongKind { definition: own, found: self.kind });
            }
            plain.push(match own.build {
                Build::Statistic(build) if factors.len() == 1 => {
                    let effect = Built::Network(build(&self.arguments(term)?));
                    return Ok(FurtherStatistic {
                        variable,
                        effect,
                        at_end,
                        covariates: Vec::new(),
                    });
                }
                Build::Statistic(_) => return Err(EffectError::NetworkInteraction),
                Build::AtEnd(name) => {
                    let definition = definition(name)?;
                    at_end = true;
                    Term { definition, p: p.or(definition.p.map(|p| p.default)), ..term.clone() }
                }
                _ => term.clone(),
            });
        }
        let is_read = |name| at_end && factors.iter().any(|term| term.variables.contains(name));
        let all = (self.panel.behavior_names().count()..).zip(&self.panel.covariates);
        let changing = all.filter(|(_, v)| v.periods.len() > 1 && is_read(&v.name));
        let covariates = changing.map(|(index, _)| index).collect();
        let effect = self.build(&plain, Function::Evaluation)?;
        Ok(FurtherStatistic { variable, effect, at_end, covariates })
    }
}

impl Model {
    /// Adds those that are listed, once the model has all its variables.
    pub(super) fn add_statistics(
        &mut self,
        panels: &[Panel],
        specification: &Specification,
    ) -> Result<(), ModelError> {
        let periods = self.period_count();
        for variable in &self.variables {
            let own = specification
                .effects
                .iter()
                .filter(|own| own.parameter.variable() == variable.name);
            for listed in own.filter(|own| own.parameter.is_statistic()) {
                let Some(effect) = listed.parameter.effect().filter(|_| listed.fixed.is_none())
                else {
                    return Err(listed.refuse(EffectError::FixedStatistic).into());
                };
                if self.parameters.iter().any(|known| known.is(&listed.parameter)) {
                    return Err(listed.refuse(EffectError::Repeated).into());
                }
                for (group, panel) in self.groups.iter_mut().zip(panels) {
                    let (data, kind) = (&group.data, variable.kind);
                    let binder =
                        Binder { panel, specification, data, variable: variable.id, kind, periods };
                    let statistic = binder.statistic(&effect.factors);
                    group.further.push(statistic.map_err(|cause| listed.refuse(cause))?);
                }
                self.parameters.push(listed.parameter.clone());
                self.fixed.push(Some(0.0));
            }
        }
        Ok(())
    }

    /// Their places among the parameters.
    pub(crate) fn further_statistics(&self) -> Range<usize> {
        self.parameters.len() - self.groups[0].further.len()..self.parameters.len()
    }

    /// A covariate in the period after `m`. After a group's last one it is missing for everyone.
    fn next_values(&self, m: usize, covariate: usize) -> Attribute {
        let group = self.group_of(m);
        let next = group.period((m + 1).min(group.periods.end - 1));
        let mut values = next.predictors.of_networks.attributes[covariate].clone();
        values.restrict(std::iter::repeat(m + 1 < group.periods.end));
        values
    }

    /// Writes them into the last slots. `end` must have been censored.
    pub(super) fn measure_further(
        &self,
        m: usize,
        predictors: &mut Predictors,
        end: &mut State,
        statistics: &mut [f64],
    ) {
        for (own, slot) in self.group_of(m).further.iter().rev().zip(statistics.iter_mut().rev()) {
            let state = match own.variable {
                VariableId::Network(_) => &mut predictors.of_networks,
                VariableId::Behavior(_) => &mut predictors.of_behaviors,
            };
            let mut later: Vec<_> =
                own.covariates.iter().map(|&v| (v, self.next_values(m, v))).collect();
            let mut exchange = |state: &mut State| {
                later.iter_mut().for_each(|(v, values)| swap(&mut state.attributes[*v], values));
                for variable in self.variables.iter().filter(|v| own.at_end || v.id == own.variable)
                {
                    match variable.id {
                        VariableId::Network(x) => {
                            swap(&mut state.networks[x], &mut end.networks[x])
                        }
                        VariableId::Behavior(z) => {
                            swap(&mut state.attributes[z], &mut end.attributes[z])
                        }
                    }
                }
            };
            exchange(state);
            *slot = match &own.effect {
                Built::Network(effect) => effect.total(state, own.variable.position()),
                Built::Behavior(effect) => effect.total(state, own.variable.position()),
                Built::Rate(_) | Built::Drift(_) => 0.0,
            };
            exchange(state);
        }
    }
}
