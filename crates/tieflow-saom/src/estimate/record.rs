//! What a fit records of its model, under the keys of a model file.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Panel;

use crate::effects::Function;
use crate::terms::{AbsentActors, Boundary, Method, Relation, Specification, TieRule, WhileAbsent};

/// The effects, rules and method of a fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ModelRecord {
    /// The part of those who are absent, unless they are removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absent_actors: Option<AbsentActors>,
    /// Each network.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub network: IndexMap<String, VariableRecord>,
    /// Each behaviour.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub behavior: IndexMap<String, VariableRecord>,
    /// The actor covariates that are not centred.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub covariate: IndexMap<String, VariableRecord>,
    /// The dyadic covariates that are not centred.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub dyadic: IndexMap<String, VariableRecord>,
    /// The method, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimation: Option<EstimationRecord>,
}

/// The method that a fit was asked to use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EstimationRecord {
    /// The method.
    pub method: Method,
}

/// One variable of a [`ModelRecord`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[expect(missing_docs, reason = "they are the keys of a model file")]
pub struct VariableRecord {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rate: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effects: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub endowment: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub creation: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gmm: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tie_rule: Option<TieRule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_degree: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub while_absent: Option<WhileAbsent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boundary: Option<Boundary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub double_step: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contemporaneous: Option<bool>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub higher: IndexMap<String, bool>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub disjoint: IndexMap<String, bool>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub at_least_one: IndexMap<String, bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub centered: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continuous: Option<bool>,
}

fn unless_default<T: Default + PartialEq>(value: T) -> Option<T> {
    Some(value).filter(|value| *value != T::default())
}

impl ModelRecord {
    /// That of a specification for any of its groups. `method` overrules its own, unless it is `Auto`.
    pub fn new(panel: &Panel, specification: &Specification, method: Method) -> Self {
        let dependent = |name: &String| {
            let listed = |function: Function| -> Vec<_> {
                let own = specification.effects.iter().filter(|listed| {
                    listed.parameter.variable() == name && listed.parameter.function() == function
                });
                own.map(|listed| listed.text.clone()).collect()
            };
            let rules = specification.rules_of(name);
            let related = |relation: Relation| {
                let own = rules.relations.iter().filter(|own| own.0 == relation);
                own.map(|(_, other, kept)| (other.clone(), *kept)).collect()
            };
            let record = VariableRecord {
                rate: listed(Function::Rate),
                effects: Some(listed(Function::Evaluation)),
                endowment: listed(Function::Endowment),
                creation: listed(Function::Creation),
                gmm: listed(Function::Gmm),
                tie_rule: rules.tie_rule,
                max_degree: rules.max_degree,
                allow_only: rules.two_way.then_some(false),
                while_absent: unless_default(rules.while_absent),
                boundary: unless_default(rules.boundary),
                offset: unless_default(rules.offset),
                settings: unless_default(rules.settings),
                double_step: unless_default(rules.double_step),
                contemporaneous: unless_default(rules.contemporaneous),
                higher: related(Relation::Higher),
                disjoint: related(Relation::Disjoint),
                at_least_one: related(Relation::AtLeastOne),
                centered: None,
                continuous: panel.continuous.iter().any(|z| z.name == *name).then_some(true),
            };
            (name.clone(), record)
        };
        let uncentered = |name: &String| {
            let record = VariableRecord { centered: Some(false), ..VariableRecord::default() };
            specification.uncentered.contains(name).then(|| (name.clone(), record))
        };
        Self {
            absent_actors: unless_default(specification.absent_actors),
            network: panel.networks.iter().map(|x| dependent(&x.name)).collect(),
            behavior: panel.behavior_names().map(dependent).collect(),
            covariate: panel.covariates.iter().filter_map(|v| uncentered(&v.name)).collect(),
            dyadic: panel.dyadic.iter().filter_map(|w| uncentered(&w.name)).collect(),
            estimation: specification.asked(method).map(|method| EstimationRecord { method }),
        }
    }

    /// The keys of a variable that change what a parameter means.
    pub(crate) fn rules(&self, name: &str) -> impl PartialEq + use<> {
        let kinds = [&self.network, &self.behavior, &self.covariate, &self.dyadic];
        let own = kinds.into_iter().find_map(|kind| kind.get(name));
        let (rate, endowment, creation) = Default::default();
        let own = VariableRecord {
            rate,
            effects: None,
            endowment,
            creation,
            ..own.cloned().unwrap_or_default()
        };
        (own, self.absent_actors)
    }
}
