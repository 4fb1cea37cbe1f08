//! Building an effect for one variable of one group, if it is defined there.

use tieflow_graph::{Actors, DyadicCovariate, Panel, Suggestion};

use super::EffectError;
use super::build::kind_of;
use crate::data::Data;
use crate::effects::behavior::BehaviorEffect;
use crate::effects::drift::DriftEffect;
use crate::effects::rate::RateEffect;
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Build, Dependence, Function, Kind};
use crate::state::{Scale, VariableId};
use crate::terms::{ParseError, Specification, Term};

pub(super) enum Built {
    Network(NetworkEffect),
    Behavior(BehaviorEffect),
    Rate(RateEffect),
    Drift(DriftEffect),
}

pub(super) struct Binder<'a> {
    pub panel: &'a Panel,
    pub specification: &'a Specification,
    pub data: &'a Data,
    pub variable: VariableId,
    pub kind: Kind,
    /// The number of periods in the model.
    pub periods: usize,
}

impl Binder<'_> {
    /// The product of the factors, as an effect of one function.
    pub fn build(&self, factors: &[Term], function: Function) -> Result<Built, EffectError> {
        if self.kind == Kind::Continuous {
            return self.build_drift(factors, function).map(Built::Drift);
        }
        let mut factors: Vec<_> = factors.iter().collect();
        factors.sort_by_key(|term| term.definition.depends_on);
        let (mut networks, mut behaviors) = (Vec::new(), Vec::new());
        for term in &factors {
            let definition = term.definition;
            if !definition.applies_to.contains(&self.kind) {
                return Err(EffectError::WrongKind { definition, found: self.kind });
            } else if definition.is_statistic() {
                return Err(EffectError::OnlyStatistic);
            } else if definition.is_rate() != (function == Function::Rate) {
                return Err(EffectError::WrongFunction { definition });
            }
            let arguments = self.arguments(term)?;
            if let Some(reason) = (definition.refusal)(&arguments) {
                return Err(EffectError::Undefined(reason));
            }
            match (definition.build, arguments.behavior) {
                (Build::Rate(build), _) if factors.len() == 1 => {
                    return Ok(Built::Rate(build(&arguments)));
                }
                (Build::Network(build) | Build::Either(build, _), None) => {
                    networks.push(build(&arguments))
                }
                (Build::Behavior(build) | Build::Either(_, build), Some(z)) => {
                    behaviors.push(build(z, &arguments))
                }
                (Build::OwnNetwork(own), None) => {
                    networks.push(own.build(&arguments).map_err(EffectError::Undefined)?)
                }
                (Build::OwnBehavior(own), Some(z)) => {
                    behaviors.push(own.build(z, &arguments).map_err(EffectError::Undefined)?)
                }
                (Build::OwnNetwork(_) | Build::OwnBehavior(_), _) => {
                    return Err(EffectError::WrongKind { definition, found: self.kind });
                }
                _ => return Err(EffectError::RateInteraction),
            }
        }
        self.check_interaction(&factors)?;

        if self.kind == Kind::Behavior {
            let effect = if factors.len() == 1 {
                behaviors.remove(0)
            } else {
                BehaviorEffect::interaction(self.variable.position(), behaviors)
            };
            return Ok(Built::Behavior(effect.in_function(function)));
        }
        let effect = if factors.len() == 1 {
            networks.remove(0)
        } else {
            NetworkEffect::interaction(networks)
        };
        if function != Function::Evaluation && !effect.is_sided() {
            return Err(EffectError::NotOfTies);
        }
        Ok(Built::Network(effect.in_function(function, self.variable.position())))
    }

    /// RSiena's rules: all factors but one depend on ego alone, or none is more than dyadic.
    fn check_interaction(&self, sorted: &[&Term]) -> Result<(), EffectError> {
        let dependences: Vec<_> = sorted.iter().map(|term| term.definition.depends_on).collect();
        match dependences[..] {
            [_, _, _, _, ..] => Err(EffectError::LongInteraction),
            [_] | [.., Dependence::Ego, _] | [.., Dependence::Dyadic] => Ok(()),
            _ if self.kind == Kind::Behavior => Err(EffectError::BehaviorInteraction),
            _ => Err(EffectError::NetworkInteraction),
        }
    }

    /// Finds the variables that a term names.
    pub fn arguments(&self, term: &Term) -> Result<Arguments<'_>, EffectError> {
        let (behavior, position) = (self.variable.behavior(), self.variable.position());
        let start = &self.data.periods[0].start;
        let mut arguments = Arguments {
            p: term.p.unwrap_or_default(),
            own: position,
            first_period: start.period,
            kind: self.kind,
            behavior: behavior.map(|z| self.data.scale(z)),
            kinds: (self.panel.networks.iter())
                .map(|x| kind_of(self.panel, self.specification, &x.name))
                .collect(),
            starts: self.data.periods.iter().map(|period| &period.start).collect(),
            dyadic_as_given: &self.panel.dyadic,
            centring: self.data.centring.clone(),
            actors: self.data.actors,
            most_nodes: start.most_nodes(),
            keeps_overlaps: behavior.is_none() && start.networks[position].overlaps(0).is_some(),
            sparse_dyadic: (0..start.dyadic.len())
                .map(|w| self.data.periods.iter().all(|period| period.start.dyadic[w].is_sparse()))
                .collect(),
            ..Arguments::default()
        };
        let own = behavior.is_none().then(|| &self.panel.networks[position]);
        let mut names = term.variables.iter().chain(own.map(|network| &network.name));
        let named = term.definition.arguments.iter().map(|&needed| Some((names.next()?, needed)));
        let named: Vec<_> = named
            .collect::<Option<_>>()
            .ok_or_else(|| ParseError::Usage(term.definition.usage()))?;
        let network = |name: &String| self.panel.networks.iter().find(|x| x.name == *name);
        let first = term.variables.iter().find_map(network);

        for (name, needed) in named {
            // Ties lead to the alters of the dependent network or, for a behaviour, of the one named.
            let described = match needed {
                Argument::DyadicOfFirst | Argument::ParallelToFirst => first,
                _ => own.or(first),
            };
            let index = self.find(name, needed, described.and_then(|x| x.nodes.as_ref()))?;
            let may_be_own = term.definition.is_rate() || needed.may_be_own();
            match needed {
                Argument::Period => {
                    arguments.period =
                        self.data.period_centring(index, arguments.attributes.first())
                }
                _ if needed.is_dyadic() => arguments.dyadic.push(index),
                _ if !needed.is_network() && Some(index) == behavior && !may_be_own => {
                    return Err(EffectError::OwnVariable);
                }
                _ if !needed.is_network() => arguments.attributes.push(self.data.scale(index)),
                _ if VariableId::Network(index) == self.variable && !may_be_own => {
                    return Err(EffectError::OwnNetwork);
                }
                _ => arguments.networks.push(index),
            }
        }
        let periods = || self.data.periods.iter().map(|period| &period.predictors.of_networks);
        let observed = |v: &Scale| periods().map(|at| at.attributes[v.index].clone()).collect();
        arguments.observed = arguments.attributes.iter().map(observed).collect();
        Ok(arguments)
    }

    /// The index of a variable among those of its kind.
    fn find(
        &self,
        name: &str,
        needed: Argument,
        alters: Option<&Actors>,
    ) -> Result<usize, EffectError> {
        if needed == Argument::Period {
            let number = name.parse().ok().filter(|number| (1..=self.periods).contains(number));
            return number.map(|number: usize| number - 1).ok_or(EffectError::Period(self.periods));
        }
        let candidates = self.candidates(needed, alters);
        let Some(index) = candidates.iter().position(|&(known, suits)| suits && known == name)
        else {
            let all = [Argument::Attribute, Argument::Dyadic, Argument::Network]
                .map(|kind| self.candidates(kind, None));
            return Err(if all.iter().flatten().any(|(known, _)| *known == name) {
                EffectError::WrongVariable { name: name.into(), needed }
            } else {
                let nearest =
                    Suggestion::nearest(name, candidates.iter().filter(|c| c.1).map(|c| c.0));
                EffectError::UnknownVariable { name: name.into(), needed, nearest }
            });
        };
        if needed.is_category() && self.data.scale(index).continuous {
            return Err(EffectError::ContinuousCategory(name.into()));
        }
        let covariate = self.panel.covariates.iter().find(|covariate| covariate.name == name);
        match covariate.map_or(0, |covariate| covariate.categories.len()) {
            count @ 3.. if !needed.is_category() => {
                Err(EffectError::Categorical { name: name.into(), count })
            }
            _ => Ok(index),
        }
    }

    /// Each variable of the kind that is needed, and whether it suits.
    fn candidates(&self, needed: Argument, alters: Option<&Actors>) -> Vec<(&String, bool)> {
        let Panel { networks, covariates, dyadic, .. } = self.panel;
        let nodes = |second_mode: &Option<String>| {
            networks.iter().find(|x| Some(&x.name) == second_mode.as_ref())?.nodes.as_ref()
        };
        if needed.is_dyadic() {
            let is_two_mode = alters.is_some() && needed != Argument::AlterPairs;
            let suits = |w: &DyadicCovariate| {
                nodes(&w.second_mode) == alters && w.is_two_mode() == is_two_mode
            };
            dyadic.iter().map(|w| (&w.name, suits(w))).collect()
        } else if needed.is_network() {
            let suits = |name, nodes: Option<&Actors>| match needed {
                Argument::OneMode => nodes.is_none(),
                Argument::Directed => {
                    kind_of(self.panel, self.specification, name) == Kind::Directed
                }
                Argument::Parallel | Argument::ParallelToFirst => nodes == alters,
                _ => true,
            };
            networks.iter().map(|x| (&x.name, suits(&x.name, x.nodes.as_ref()))).collect()
        } else {
            let described = alters
                .filter(|_| matches!(needed, Argument::AlterAttribute | Argument::AlterCategory));
            let covariates =
                covariates.iter().map(|v| (&v.name, nodes(&v.second_mode) == described));
            self.panel
                .behavior_names()
                .map(|name| (name, described.is_none()))
                .chain(covariates)
                .collect()
        }
    }
}
