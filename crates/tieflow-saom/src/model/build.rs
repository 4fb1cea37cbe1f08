//! From panels and a specification to a model.

use tieflow_graph::{Panel, Suggestion};

use super::backend::Backend;
use super::bind::{Binder, Built};
use super::statistics::Weights;
use super::{Dependent, EffectError, Group, Model, ModelError};
use crate::data::{Data, DataError, Period, Pooled, VariableError};
use crate::effects::{Function, Kind};
use crate::state::VariableId;
use crate::terms::{Boundary, Effect, Listed, Parameter, Specification, Term};

const FUNCTIONS: [Function; 4] =
    [Function::Rate, Function::Evaluation, Function::Endowment, Function::Creation];

impl Model {
    /// Checks the data and the effects, and prepares both for simulation. `groups` is one panel,
    /// or a list of panels that have the same variables.
    pub fn new(
        groups: &(impl AsRef<[Panel]> + ?Sized),
        specification: &Specification,
    ) -> Result<Self, ModelError> {
        Self::changed([groups.as_ref(); 2], specification, &mut |_, _| {})
    }

    /// The same, where `change` alters each group's data once they are centred. Effects that read
    /// a covariate as it was given take it from `changed`.
    pub(crate) fn changed(
        [panels, changed]: [&[Panel]; 2],
        specification: &Specification,
        change: &mut dyn FnMut(usize, &mut Data),
    ) -> Result<Self, ModelError> {
        Self::of_groups(
            [panels, changed],
            specification,
            &Pooled::new(panels, specification)?,
            change,
        )
    }

    /// A model of each of the panels that this one was made from. They are centred alike, and a
    /// period without change keeps its rate.
    pub(crate) fn of_each_group(
        &self,
        panels: &[Panel],
        specification: &Specification,
    ) -> Result<Vec<Self>, ModelError> {
        let groups: Vec<_> = self.groups.iter().map(|group| &group.data).collect();
        let pooled = Pooled::new(panels, specification)?.centred_alike(panels, &groups);
        panels
            .chunks(1)
            .map(|own| Self::of_groups([own; 2], specification, &pooled, &mut |_, _| {}))
            .collect()
    }

    fn of_groups(
        [panels, changed]: [&[Panel]; 2],
        specification: &Specification,
        pooled: &Pooled,
        change: &mut dyn FnMut(usize, &mut Data),
    ) -> Result<Self, ModelError> {
        let mut model = Self::without_backends([panels, changed], specification, pooled, change)?;
        for group in &mut model.groups {
            for (x, variable) in model.variables[..group.network_effects.len()].iter().enumerate() {
                let backend = Backend::choose(group, x, variable, &model.parameters);
                group
                    .backends
                    .push(backend.map_err(|cause| DataError::variable(&variable.name, cause))?);
            }
        }
        model.notes = model.write_notes(panels, true);
        Ok(model)
    }

    /// One that gives statistics, and cannot be simulated.
    pub(crate) fn without_backends(
        [panels, changed]: [&[Panel]; 2],
        specification: &Specification,
        pooled: &Pooled,
        change: &mut dyn FnMut(usize, &mut Data),
    ) -> Result<Self, ModelError> {
        let names = check_names(&panels[0], specification)?;
        let mut model = Self {
            groups: Vec::new(),
            variables: Vec::new(),
            parameters: Vec::new(),
            fixed: Vec::new(),
            conditioned: names
                .iter()
                .position(|&name| Some(name) == specification.conditioned.as_deref())
                .unwrap_or(0),
            exclusions: pooled.exclusions.clone(),
            notes: Vec::new(),
            targets: Default::default(),
        };
        for panel in panels {
            let first = model.period_count();
            let mut data = Data::new(panel, specification, pooled, first)
                .map_err(|error| error.in_group(panel))?;
            change(model.groups.len(), &mut data);
            keep_overlaps(panel, specification, &mut data);
            model.groups.push(Group {
                name: panel.group.clone(),
                periods: first..first + data.periods.len(),
                data,
                network_effects: vec![Vec::new(); panel.networks.len()],
                backends: Vec::new(),
                behavior_effects: panel.behavior_names().map(|_| Vec::new()).collect(),
                drift_effects: panel.behavior_names().map(|_| Vec::new()).collect(),
                rate_effects: names.iter().map(|_| Vec::new()).collect(),
                further: Vec::new(),
                weights: Vec::new(),
            });
        }
        let networks = (0..panels[0].networks.len()).map(VariableId::Network);
        for (id, name) in networks.chain((0..).map(VariableId::Behavior)).zip(names) {
            model.add_variable(changed, specification, id, name)?;
        }
        model.add_statistics(panels, specification)?;
        if pooled.alike.is_none() {
            model.hold_unchanged_periods()?;
        }
        for group in &mut model.groups {
            group.weights = Weights::of_group(group, &model.variables);
        }
        Ok(model)
    }

    fn add_variable(
        &mut self,
        panels: &[Panel],
        specification: &Specification,
        id: VariableId,
        name: &str,
    ) -> Result<(), ModelError> {
        let (slot, first) = (self.slot_count(), self.parameters.len());
        for period in 1..=self.period_count() {
            self.parameters.push(Parameter::BasicRate { variable: name.into(), period });
            self.fixed.push(None);
        }
        let has_settings = specification.rules_of(name).settings;
        for period in (1..=self.period_count()).filter(|_| has_settings) {
            self.parameters.push(Parameter::UniversalRate { variable: name.into(), period });
            self.fixed.push(None);
        }
        let mut variable = Dependent {
            id,
            name: name.into(),
            kind: kind_of(&panels[0], specification, name),
            tie_rule: specification.rules_of(name).tie_rule,
            rules: specification.rules_of(name),
            slots: slot..slot + 1 + usize::from(has_settings),
            parameters: first..self.parameters.len(),
            rate_effects: 0,
            functions: Vec::new(),
            intercept: None,
            influenced_by: None,
        };
        for function in FUNCTIONS {
            let is_own = |p: &Parameter| p.variable() == name && p.function() == function;
            for listed in specification.effects.iter().filter(|listed| is_own(&listed.parameter)) {
                let added = self.add_effect(panels, specification, &mut variable, listed);
                added.map_err(|cause| listed.refuse(cause))?;
            }
        }
        self.variables.push(variable);
        Ok(())
    }

    /// Adds an effect to the variable that is being added.
    fn add_effect(
        &mut self,
        panels: &[Panel],
        specification: &Specification,
        variable: &mut Dependent,
        Listed { parameter, fixed, .. }: &Listed,
    ) -> Result<(), EffectError> {
        let (index, periods) = (self.variables.len(), self.period_count());
        if let Parameter::Other { name, .. } = parameter {
            // An effect of another crate has come through serde, which keeps only its name.
            Effect::new(name)?;
        }
        let Parameter::Effect { function, ref effect, .. } = *parameter else {
            if matches!(parameter, Parameter::UniversalRate { .. }) && !variable.rules.settings {
                return Err(EffectError::NoSettings);
            }
            let rate = variable.rate_parameters().find(|&k| self.parameters[k].is(parameter));
            self.fixed[rate.ok_or(EffectError::Period(periods))?] = *fixed;
            return Ok(());
        };
        let factors = &effect.factors;
        for (group, panel) in self.groups.iter_mut().zip(panels) {
            let binder = Binder {
                panel,
                specification,
                data: &group.data,
                variable: variable.id,
                kind: variable.kind,
                periods,
            };
            match binder.build(factors, function)? {
                Built::Network(effect) => group.network_effects[index].push(effect),
                Built::Behavior(effect) => {
                    group.behavior_effects[variable.id.position()].push(effect)
                }
                Built::Drift(effect) => group.drift_effects[variable.id.position()].push(effect),
                Built::Rate(effect) => group.rate_effects[index].push(effect),
            }
        }
        if function == Function::Evaluation {
            let is_intercept =
                matches!(factors[..], [Term { definition, .. }] if definition.is_intercept);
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
        self.parameters.push(parameter.clone());
        self.fixed.push(*fixed);
        Ok(())
    }

    /// A period without change has a rate of zero. Other groups can make up for it; a lone panel
    /// with such a period is more likely to have one wave twice, unless it has `allow_only = false`.
    /// Then a variable that never changes keeps its rates, for simulating from its start.
    fn hold_unchanged_periods(&mut self) -> Result<(), DataError> {
        for (v, variable) in self.variables.iter().enumerate() {
            let unchanged =
                self.periods().enumerate().filter(|(_, period)| period.turnover[v].changes() == 0);
            let unchanged: Vec<_> = unchanged.map(|(m, _)| m).collect();
            let two_way = self.periods().all(|period| period.turnover[v].two_way);
            let changes = unchanged.len() < self.period_count();
            if two_way && !changes {
                continue;
            }
            let is_excused = changes && (two_way || self.groups.len() > 1);
            for (m, k) in
                unchanged.into_iter().flat_map(|m| variable.rates_of(m).map(move |k| (m, k)))
            {
                let rate = &mut self.fixed[k];
                if rate.is_none() && !is_excused {
                    return Err(DataError::variable(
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

/// Makes a small network keep its overlaps if an effect reads them, unless it has so few ties that
/// listing its paths of three steps is quicker than a pass over the alters.
fn keep_overlaps(panel: &Panel, specification: &Specification, data: &mut Data) {
    for (x, network) in panel.networks.iter().enumerate() {
        let parameters = specification.effects.iter().map(|listed| &listed.parameter);
        let own =
            parameters.filter(|own| own.variable() == network.name).filter_map(Parameter::effect);
        let has_many_paths = |period: &Period| {
            let ties = &period.end.networks[x];
            let shared: usize =
                (0..ties.alter_count()).map(|j| ties.incoming(j).len().pow(2)).sum();
            2 * shared * ties.tie_count() > ties.actor_count().pow(2) * ties.alter_count()
        };
        if own.flat_map(Effect::definitions).any(|definition| definition.reads_overlaps)
            && data.periods[0].start.networks[x].matrices().is_some()
            && data.periods.iter().any(has_many_paths)
        {
            let states =
                data.periods.iter_mut().flat_map(|period| [&mut period.start, &mut period.end]);
            states.for_each(|state| state.networks[x].keep_overlaps());
        }
    }
}

pub(super) fn kind_of(panel: &Panel, specification: &Specification, name: &str) -> Kind {
    match panel.networks.iter().find(|network| network.name == name) {
        None if panel.continuous.iter().any(|z| z.name == name) => Kind::Continuous,
        None => Kind::Behavior,
        Some(network) if network.nodes.is_some() => Kind::TwoMode,
        Some(_) if specification.rules_of(name).tie_rule.is_some() => Kind::Undirected,
        Some(_) => Kind::Directed,
    }
}

/// The names of the dependent variables, once the specification is found to use no others.
fn check_names<'a>(
    panel: &'a Panel,
    specification: &Specification,
) -> Result<Vec<&'a str>, DataError> {
    let networks: Vec<_> = panel.networks.iter().map(|network| &*network.name).collect();
    let dependent: Vec<_> =
        networks.iter().copied().chain(panel.behavior_names().map(String::as_str)).collect();
    let behaviors: Vec<_> = panel.behaviors.iter().map(|z| &*z.name).collect();
    let covariates = panel.covariates.iter().map(|v| &*v.name);
    let covariates: Vec<_> = covariates.chain(panel.dyadic.iter().map(|w| &*w.name)).collect();

    let uses = (specification
        .effects
        .iter()
        .map(|effect| (effect.parameter.variable(), &dependent, "a network or behaviour")))
    .chain(
        specification
            .conditioned
            .as_deref()
            .map(|name| (name, &dependent, "a network or behaviour")),
    )
    .chain(specification.rules.iter().map(|(name, rules)| match rules.needs_network() {
        true if rules.boundary == Boundary::Restricted || !networks.contains(&name.as_str()) => {
            (name.as_str(), &networks, "a network")
        }
        _ if rules.boundary == Boundary::Absorbing => (name.as_str(), &behaviors, "a behaviour"),
        _ => (name.as_str(), &dependent, "a network or behaviour"),
    }))
    .chain(specification.uncentered.iter().map(|name| (name.as_str(), &covariates, "a covariate")));
    for (name, known, needed) in uses {
        if !known.contains(&name) {
            let nearest = Suggestion::nearest(name, known);
            return Err(DataError::variable(name, VariableError::Unknown { needed, nearest }));
        }
    }
    Ok(dependent)
}
