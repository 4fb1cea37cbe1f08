//! The statistics of effects that a model need not have.

use tieflow_graph::Panel;

use crate::data::{Pooled, Predictors};
use crate::model::{Group, Model, ModelError};
use crate::state::State;
use crate::terms::{Listed, Parameter, Specification};

const MOST_SLOWDOWN: usize = 5;

/// A model with the data and the effects that it was built from.
#[derive(Clone, Copy)]
pub(crate) struct Tested<'a> {
    pub model: &'a Model,
    pub groups: &'a [Panel],
    pub specification: &'a Specification,
}

impl Tested<'_> {
    fn with_zeros(self, added: &[Parameter]) -> Specification {
        let mut specification = self.specification.clone();
        for parameter in added {
            let listed = specification.effects.iter().map(|listed| &listed.parameter);
            if !listed.chain(self.model.parameters()).any(|own| own.is(parameter)) {
                let fixed = (!parameter.is_statistic()).then_some(0.0);
                let (parameter, text) = (parameter.clone(), parameter.name());
                specification.effects.push(Listed { parameter, fixed, text });
            }
        }
        specification
    }

    /// A parameter without a variable is of the first.
    pub(super) fn complete(self, parameter: &Parameter) -> Parameter {
        let mut parameter = parameter.clone();
        let (Parameter::BasicRate { variable, .. }
        | Parameter::UniversalRate { variable, .. }
        | Parameter::Effect { variable, .. }
        | Parameter::Other { variable, .. }) = &mut parameter;
        if variable.is_empty() {
            variable.clone_from(&self.model.variables[0].name);
        }
        parameter
    }
}

/// The model with further effects, whose parameters are fixed at zero.
pub(super) struct Larger(pub Model);

impl Larger {
    /// One that measures the ends of the model's runs, and is not simulated.
    pub fn new(tested: Tested, added: &[Parameter]) -> Result<Self, ModelError> {
        let (groups, specification) = (tested.groups, tested.with_zeros(added));
        let pooled = Pooled::new(groups, &specification)?;
        Model::without_backends([groups; 2], &specification, &pooled, &mut |_, _| {}).map(Self)
    }

    /// One that can be simulated too, unless its ministeps would take much longer than the model's.
    pub fn simulated(tested: Tested, added: &[Parameter]) -> Option<Self> {
        let cost = |model: &Model| -> usize {
            let of_group = |group: &Group| {
                let backends = group.backends.iter().enumerate();
                group.data.actors * backends.map(|(x, own)| own.cost(group, x)).sum::<usize>()
            };
            model.groups.iter().map(of_group).sum()
        };
        let larger = Model::new(tested.groups, &tested.with_zeros(added)).ok()?;
        (cost(&larger) <= MOST_SLOWDOWN * cost(tested.model)).then_some(Self(larger))
    }

    /// The place of a parameter that it has.
    pub fn place(&self, parameter: &Parameter) -> usize {
        self.0.parameters().iter().position(|own| own.is(parameter)).unwrap_or_default()
    }

    /// What a thread needs in order to [`measure`](Self::measure).
    pub fn scratch(&self) -> Vec<Predictors> {
        self.0.periods().map(|period| period.predictors.clone()).collect()
    }

    /// Writes the statistic of each slot. `end` is left censored.
    pub fn measure(&self, scratch: &mut [Predictors], end: &mut State, statistics: &mut [f64]) {
        let m = end.period;
        self.0.measure(m, &mut scratch[m], end, statistics);
    }
}
