//! From panels and a specification to a model.

use tieflow_graph::{Panel, Suggestion};

use super::bind::{Binder, Built};
use super::{Dependent, Group, Model};
use crate::data::{Data, Pooled};
use crate::effects::Kind;
use crate::effects::term::{self, Term};
use crate::error::{EffectError, Error, VariableError};
use crate::parameter::{Function, Parameter};
use crate::simulate::Way;
use crate::specification::Specification;
use crate::statistics::Weights;

const FUNCTIONS: [Function; 4] =
    [Function::Rate, Function::Evaluation, Function::Endowment, Function::Creation];

impl Model {
    /// Checks the data and the effects, and prepares both for simulation. `groups` is one panel,
    /// or a list of panels that have the same variables.
    pub fn new(
        groups: &(impl AsRef<[Panel]> + ?Sized),
        specification: &Specification,
    ) -> Result<Self, Error> {
        Self::of_groups(groups.as_ref(), specification)
    }

    fn of_groups(panels: &[Panel], specification: &Specification) -> Result<Self, Error> {
        let pooled = Pooled::new(panels)?;
        let names = check_names(&panels[0], specification)?;
        let mut model = Self {
            groups: Vec::new(),
            variables: Vec::new(),
            parameters: Vec::new(),
            fixed: Vec::new(),
            exclusions: pooled.exclusions.clone(),
            notes: Vec::new(),
        };
        for panel in panels {
            let first = model.period_count();
            let data = Data::new(panel, specification, &pooled, first)
                .map_err(|error| error.in_group(panel))?;
            model.groups.push(Group {
                name: panel.group.clone(),
                periods: first..first + data.periods.len(),
                data,
                network_effects: vec![Vec::new(); panel.networks.len()],
                ways: Vec::new(),
                behavior_effects: vec![Vec::new(); panel.behaviors.len()],
                rate_effects: names.iter().map(|_| Vec::new()).collect(),
                weights: Vec::new(),
            });
        }
        for name in names {
            model.add_variable(panels, specification, name)?;
        }
        model.hold_unchanged_periods()?;
        for group in &mut model.groups {
            for (x, variable) in model.variables[..group.network_effects.len()].iter().enumerate() {
                let way = Way::choose(group, x, variable, &model.parameters);
                group.ways.push(way.map_err(|cause| Error::variable(&variable.name, cause))?);
            }
            group.weights = Weights::of_group(group, &model.variables);
        }
        model.notes = model.write_notes(panels);
        Ok(model)
    }

    fn add_variable(
        &mut self,
        panels: &[Panel],
        specification: &Specification,
        name: &str,
    ) -> Result<(), Error> {
        let (slot, first) = (self.slot_count(), self.parameters.len());
        for period in 1..=self.period_count() {
            self.add_parameter(name, Function::Rate, format!("period {period}"), None);
        }
        let mut variable = Dependent {
            name: name.into(),
            kind: kind_of(&panels[0], specification, name),
            tie_rule: specification.rules_of(name).0,
            slots: slot..slot + 1,
            parameters: first..self.parameters.len(),
            rate_effects: 0,
            functions: Vec::new(),
            intercept: None,
            influenced_by: None,
        };
        for function in FUNCTIONS {
            for (.., text) in
                specification.effects.iter().filter(|e| e.0 == name && e.1 == function)
            {
                self.add_effect(panels, specification, &mut variable, function, text).map_err(
                    |cause| Error::Effect {
                        variable: name.into(),
                        function,
                        effect: text.clone(),
                        cause,
                    },
                )?;
            }
        }
        self.variables.push(variable);
        Ok(())
    }

    fn add_parameter(
        &mut self,
        variable: &str,
        function: Function,
        effect: String,
        fixed: Option<f64>,
    ) {
        self.parameters.push(Parameter { variable: variable.into(), function, effect });
        self.fixed.push(fixed);
    }

    /// Adds an effect to the variable that is being added.
    fn add_effect(
        &mut self,
        panels: &[Panel],
        specification: &Specification,
        variable: &mut Dependent,
        function: Function,
        text: &str,
    ) -> Result<(), EffectError> {
        let (text, fixed) = term::split_fixed(text)?;
        let is_named =
            |&k: &usize| function == Function::Rate && self.parameters[k].effect == text.trim();
        if let Some(rate) = variable.rate_parameters().find(is_named) {
            self.fixed[rate] = Some(fixed.ok_or(EffectError::FixedValue)?);
            return Ok(());
        }

        let (factors, index, periods) =
            (term::factors(text)?, self.variables.len(), self.period_count());
        for (group, panel) in self.groups.iter_mut().zip(panels) {
            let binder = Binder {
                panel,
                specification,
                data: &group.data,
                variable: index,
                kind: variable.kind,
                periods,
            };
            match binder.build(&factors, function)? {
                Built::Network(effect) => group.network_effects[index].push(effect),
                Built::Behavior(effect) => {
                    group.behavior_effects[index - panel.networks.len()].push(effect)
                }
                Built::Rate(effect) => group.rate_effects[index].push(effect),
            }
        }
        if function == Function::Evaluation {
            let is_intercept =
                matches!(factors[..], [Term { definition, .. }] if definition.is_intercept());
            variable.intercept =
                variable.intercept.or(is_intercept.then_some(self.parameters.len()));
            let is_used = |name| factors.iter().any(|term| term.variables.contains(name));
            let network =
                panels[0].networks.iter().position(|x| x.nodes.is_none() && is_used(&x.name));
            variable.influenced_by = variable.influenced_by.or(network);
        }
        match function {
            Function::Rate => variable.rate_effects += 1,
            _ => variable.functions.push(function),
        }
        variable.slots.end += 1;
        variable.parameters.end += 1;
        self.add_parameter(&variable.name, function, text.into(), fixed);
        Ok(())
    }

    /// A period without change has a rate of zero. Other groups can make up for it; a lone panel
    /// with such a period is more likely to have one wave twice.
    fn hold_unchanged_periods(&mut self) -> Result<(), Error> {
        for (v, variable) in self.variables.iter().enumerate() {
            let unchanged =
                self.periods().enumerate().filter(|(_, period)| period.turnover[v].changes() == 0);
            let unchanged: Vec<_> = unchanged.map(|(m, _)| m).collect();
            let is_excused = self.groups.len() > 1 && unchanged.len() < self.period_count();
            for m in unchanged {
                let rate = &mut self.fixed[variable.rate_parameter(m)];
                if rate.is_none() && !is_excused {
                    return Err(Error::variable(
                        &variable.name,
                        VariableError::NoChange { period: m + 1 },
                    ));
                }
                rate.get_or_insert(0.0);
            }
        }
        Ok(())
    }
}

pub(super) fn kind_of(panel: &Panel, specification: &Specification, name: &str) -> Kind {
    match panel.networks.iter().find(|network| network.name == name) {
        None => Kind::Behavior,
        Some(network) if network.nodes.is_some() => Kind::TwoMode,
        Some(_) if specification.rules_of(name).0.is_some() => Kind::Undirected,
        Some(_) => Kind::Directed,
    }
}

/// The names of the dependent variables, once the specification is found to use no others.
fn check_names<'a>(
    panel: &'a Panel,
    specification: &Specification,
) -> Result<Vec<&'a String>, Error> {
    let networks: Vec<_> = panel.networks.iter().map(|network| &network.name).collect();
    let dependent: Vec<_> =
        networks.iter().copied().chain(panel.behaviors.iter().map(|z| &z.name)).collect();
    let covariates = panel.covariates.iter().map(|v| &v.name);
    let covariates: Vec<_> = covariates.chain(panel.dyadic.iter().map(|w| &w.name)).collect();

    let uses = (specification
        .effects
        .iter()
        .map(|effect| (&effect.0, &dependent, "a network or behaviour")))
    .chain(specification.ruled_networks().map(|name| (name, &networks, "a network")))
    .chain(specification.uncentered.iter().map(|name| (name, &covariates, "a covariate")));
    for (name, known, needed) in uses {
        if !known.contains(&name) {
            let nearest = Suggestion::nearest(name, known);
            return Err(Error::variable(name, VariableError::Unknown { needed, nearest }));
        }
    }
    Ok(dependent)
}
