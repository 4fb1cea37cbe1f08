//! The ways in which a model's variables can have an effect.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Panel;

use super::bind::Binder;
use super::{Dependent, Model};
use crate::effects::{Argument, Definition, Function};
use crate::terms::{Specification, Term};

/// An effect as one dependent variable can have it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Use {
    /// The network or behaviour.
    pub variable: String,
    /// The effect with its variables, as a model file spells it.
    pub effect: String,
}

/// A model, with the first of its panels and its specification.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub model: &'a Model,
    pub panel: &'a Panel,
    pub specification: &'a Specification,
}

impl<'a> Context<'a> {
    pub(super) fn binder(self, variable: &Dependent) -> Binder<'a> {
        Binder {
            panel: self.panel,
            specification: self.specification,
            data: &self.model.groups[0].data,
            variable: variable.id,
            kind: variable.kind,
            periods: self.model.period_count(),
        }
    }

    /// The names that may stand for an argument, before a closer look.
    fn names(self, argument: Argument) -> Vec<String> {
        let (panel, periods) = (self.panel, self.model.period_count());
        if argument == Argument::Period {
            (1..=periods).filter(|_| periods > 1).map(|period| period.to_string()).collect()
        } else if argument.is_dyadic() {
            panel.dyadic.iter().map(|w| w.name.clone()).collect()
        } else if argument.is_network() {
            panel.networks.iter().map(|x| x.name.clone()).collect()
        } else {
            let covariates = panel.covariates.iter().map(|v| &v.name);
            covariates.chain(panel.behavior_names()).cloned().collect()
        }
    }

    /// The effect with each list of variables that a dependent variable accepts, at the default
    /// `p` or else the first that will do.
    pub(super) fn terms(
        self,
        definition: &'static Definition,
        variable: &Dependent,
    ) -> impl Iterator<Item = Term> + use<'a> {
        let extend = |lists: Vec<Vec<String>>, &argument| {
            let names = self.names(argument);
            let longer =
                |list: &Vec<String>, name| [&list[..], std::slice::from_ref(name)].concat();
            lists.iter().flat_map(|list| names.iter().map(move |name| longer(list, name))).collect()
        };
        let lists = definition.arguments.iter().fold(vec![Vec::new()], extend);
        let binder = self.binder(variable);
        lists.into_iter().filter_map(move |variables| {
            let mut terms =
                definition.some_p().map(|p| Term { definition, variables: variables.clone(), p });
            terms.find(|term| match (definition.function(), std::slice::from_ref(term)) {
                (Function::Gmm, factors) => binder.statistic(factors).is_ok(),
                (function, factors) => binder.build(factors, function).is_ok(),
            })
        })
    }

    pub fn uses(self, definition: &'static Definition) -> Vec<Use> {
        let of_variable = |variable: &'a Dependent| {
            self.terms(definition, variable).map(move |Term { variables, p, .. }| {
                let p = p.filter(|&p| definition.p.is_some_and(|range| range.default != p));
                let effect = definition.spell(variables.iter().map(String::as_str), p);
                Use { variable: variable.name.clone(), effect }
            })
        };
        self.model.variables.iter().flat_map(of_variable).collect()
    }
}

impl Definition {
    /// The function that it is listed under, unless it is under endowment or creation.
    pub fn function(&self) -> Function {
        match self {
            _ if self.is_rate() => Function::Rate,
            _ if self.is_statistic() => Function::Gmm,
            _ => Function::Evaluation,
        }
    }

    /// Its default `p`, and then its other choices if they are few.
    pub(super) fn some_p(&self) -> impl Iterator<Item = Option<f64>> + use<> {
        let others = self.p.into_iter().flat_map(|p| p.choices.iter().skip(1).map(|&p| Some(p)));
        std::iter::once(self.p.map(|p| p.default)).chain(others)
    }
}
