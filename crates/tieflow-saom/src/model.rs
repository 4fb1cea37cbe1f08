//! A panel joined with the effects that are to explain it.

use std::ops::Range;

use tieflow_graph::{Panel, Suggestion};

use crate::data::{Data, Trend};
use crate::effects::shape::{BehaviorEffect, NetworkEffect};
use crate::effects::term::Term;
use crate::effects::{Argument, Arguments, Build};
use crate::error::{EffectError, Error, VariableError};
use crate::parameter::{Constraint, Function, Parameter};

/// The effects of each dependent variable, written as in a model file.
#[derive(Clone, Debug, Default)]
pub struct Specification {
    evaluation: Vec<(String, String)>,
}

impl Specification {
    /// Adds effects to the evaluation function of a network or behaviour.
    pub fn effects(
        mut self,
        variable: &str,
        effects: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.evaluation.extend(effects.into_iter().map(|effect| (variable.into(), effect.into())));
        self
    }
}

/// A network or behaviour, as far as both are alike.
pub(crate) struct Dependent {
    pub name: String,
    /// Its place among one period's parameters, statistics and scores: the rate, then the effects.
    pub slots: Range<usize>,
    /// Its place among the model's parameters: a rate for each period, then the effects.
    pub parameters: Range<usize>,
    /// The variables that each effect takes.
    pub arguments: Vec<Arguments>,
    /// The parameter of `density` or `linear`.
    pub intercept: Option<usize>,
}

impl Dependent {
    pub fn effect_slots(&self) -> Range<usize> {
        self.slots.start + 1..self.slots.end
    }

    pub fn effect_parameters(&self) -> Range<usize> {
        self.parameters.end - self.arguments.len()..self.parameters.end
    }

    pub fn rate_parameter(&self, period: usize) -> usize {
        self.parameters.start + period
    }
}

/// A checked model, ready to simulate or fit.
pub struct Model {
    pub(crate) data: Data,
    /// The networks, then the behaviours.
    pub(crate) variables: Vec<Dependent>,
    pub(crate) network_effects: Vec<Vec<NetworkEffect>>,
    pub(crate) behavior_effects: Vec<Vec<BehaviorEffect>>,
    parameters: Vec<Parameter>,
}

impl Model {
    /// Checks the data and the effects, and prepares both for simulation.
    pub fn new(panel: &Panel, specification: &Specification) -> Result<Self, Error> {
        let data = Data::new(panel)?;
        if let Some(second) = panel.networks.get(1) {
            return Err(Error::variable(&second.name, VariableError::SecondNetwork));
        }
        let networks = panel.networks.iter().map(|network| &network.name);
        let names: Vec<_> = networks.chain(panel.behaviors.iter().map(|z| &z.name)).collect();
        if let Some((name, _)) = specification.evaluation.iter().find(|(v, _)| !names.contains(&v))
        {
            let nearest = Suggestion::nearest(name, &names);
            return Err(Error::variable(name, VariableError::NotDependent(nearest)));
        }

        let mut model = Self {
            data,
            variables: Vec::new(),
            network_effects: panel.networks.iter().map(|_| Vec::new()).collect(),
            behavior_effects: panel.behaviors.iter().map(|_| Vec::new()).collect(),
            parameters: Vec::new(),
        };
        for name in names {
            let effects = specification.evaluation.iter().filter(|(variable, _)| variable == name);
            model.add_variable(panel, name, effects.map(|(_, effect)| effect.as_str()))?;
        }
        for (m, period) in model.data.periods.iter().enumerate() {
            if let Some(v) = period.turnover.iter().position(|change| change.distance() == 0) {
                let cause = VariableError::NoChange { period: m + 1 };
                return Err(Error::variable(&model.variables[v].name, cause));
            }
        }
        Ok(model)
    }

    fn add_variable<'a>(
        &mut self,
        panel: &Panel,
        name: &str,
        effects: impl Iterator<Item = &'a str>,
    ) -> Result<(), Error> {
        let (first_slot, first_parameter) = (self.slot_count(), self.parameters.len());
        let parameter = |function, effect| Parameter { variable: name.into(), function, effect };
        for period in 1..=self.period_count() {
            self.parameters.push(parameter(Function::Rate, format!("period {period}")));
        }
        let (mut arguments, mut intercept) = (Vec::new(), None);
        for effect in effects {
            let refuse = |cause| Error::effect(name, effect, cause);
            let term = Term::parse(effect).map_err(refuse)?;
            arguments.push(self.add_effect(panel, &term).map_err(refuse)?);
            intercept =
                intercept.or(term.definition.is_intercept().then_some(self.parameters.len()));
            self.parameters.push(parameter(Function::Evaluation, effect.into()));
        }
        self.variables.push(Dependent {
            name: name.into(),
            slots: first_slot..first_slot + 1 + arguments.len(),
            parameters: first_parameter..self.parameters.len(),
            arguments,
            intercept,
        });
        Ok(())
    }

    /// Adds an effect to the variable that is being added.
    fn add_effect(&mut self, panel: &Panel, term: &Term) -> Result<Arguments, EffectError> {
        let variable = self.variables.len();
        match (term.definition.build, self.behavior_of(variable)) {
            (Build::Network(build), None) => {
                let arguments = self.bind(panel, term)?;
                self.network_effects[variable].push(build(&arguments));
                Ok(arguments)
            }
            (Build::Behavior(build), Some(behavior)) => {
                let arguments = self.bind(panel, term)?;
                if arguments.attributes.iter().any(|scale| scale.index == behavior) {
                    return Err(EffectError::OwnVariable);
                }
                self.behavior_effects[behavior].push(build(self.data.scale(behavior), &arguments));
                Ok(arguments)
            }
            _ => Err(EffectError::WrongKind(term.definition.applies_to())),
        }
    }

    /// Finds the variables that a term names.
    fn bind(&self, panel: &Panel, term: &Term) -> Result<Arguments, EffectError> {
        let names = |kind| -> Vec<&String> {
            match kind {
                Argument::Attribute => self.data.columns.iter().map(|v| &v.name).collect(),
                Argument::Dyadic => panel.dyadic.iter().map(|w| &w.name).collect(),
                Argument::Network => panel.networks.iter().map(|x| &x.name).collect(),
            }
        };
        let p = term.p.unwrap_or_default();
        let mut arguments = Arguments { p, actors: self.data.actors, ..Arguments::default() };
        for (name, &needed) in term.variables.iter().zip(term.definition.arguments) {
            let Some(index) = names(needed).iter().position(|&known| known == name) else {
                let kinds = [Argument::Attribute, Argument::Dyadic, Argument::Network];
                return Err(if kinds.into_iter().flat_map(names).any(|known| known == name) {
                    EffectError::WrongVariable { name: name.clone(), needed }
                } else {
                    let nearest = Suggestion::nearest(name, names(needed));
                    EffectError::UnknownVariable { name: name.clone(), needed, nearest }
                });
            };
            match needed {
                Argument::Attribute => arguments.attributes.push(self.data.scale(index)),
                Argument::Dyadic => arguments.dyadic.push(index),
                Argument::Network => arguments.networks.push(index),
            }
        }
        Ok(arguments)
    }

    /// The parameters, variable by variable: its rates, then its effects as they were listed.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The number of periods: one less than the number of waves.
    pub fn period_count(&self) -> usize {
        self.data.periods.len()
    }

    /// The periods in which a variable only rose or only fell, and is simulated that way.
    pub fn constraints(&self) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for (v, variable) in self.variables.iter().enumerate() {
            for (period, data) in (1..).zip(&self.data.periods) {
                let trend = data.turnover[v].trend();
                if trend != Trend::Both {
                    constraints.push(Constraint { variable: variable.name.clone(), period, trend });
                }
            }
        }
        constraints
    }

    /// Which behaviour a dependent variable is, unless it is a network.
    pub(crate) fn behavior_of(&self, variable: usize) -> Option<usize> {
        variable.checked_sub(self.network_effects.len())
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.variables.last().map_or(0, |variable| variable.slots.end)
    }

    /// The parameter in each slot of a period.
    pub(crate) fn slot_parameters(&self, period: usize) -> Vec<usize> {
        let of =
            |v: &Dependent| std::iter::once(v.rate_parameter(period)).chain(v.effect_parameters());
        self.variables.iter().flat_map(of).collect()
    }

    /// The number of actors who get opportunities to change a variable in a period.
    pub(crate) fn active_count(&self, variable: usize, period: usize) -> usize {
        let network = self.data.periods[period].networks.get(variable);
        network.map_or(self.data.actors, |network| network.active.len())
    }
}
