//! What a model is to have, apart from its data.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::effect::split_fixed;
use super::parameter::basic_rate;
use super::{
    AbsentActors, Boundary, Effect, ListedEffectError, Parameter, ParseError, Relation, Rules,
    TieRule, WhileAbsent,
};
use crate::effects::Function;
use crate::state::GroupCentring;

/// How to estimate: by the method of moments, whose simulated periods end in one of two ways, or
/// by maximum likelihood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The method of the [`Specification`], if it has one. Otherwise continuous time if the data
    /// have timed changes; and else conditional with one dependent variable, and unconditional with
    /// more, or with joiners, leavers or a fixed rate.
    #[default]
    Auto,
    /// A period ends when the first dependent variable, or the one that the [`Specification`]
    /// conditions on, has changed as much as in the data.
    Conditional,
    /// A period ends after one unit of time.
    Unconditional,
    /// Maximum likelihood, from the waves.
    Likelihood,
    /// Maximum likelihood, from the panel's timed changes.
    Continuous,
}

/// An effect, or a fixed basic rate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub parameter: Parameter,
    pub fixed: Option<f64>,
    /// Both, as a model file has them.
    pub text: String,
}

impl Listed {
    pub fn refuse<C>(&self, cause: C) -> ListedEffectError<C> {
        let (variable, function) = (self.parameter.variable().into(), self.parameter.function());
        ListedEffectError { variable, function, effect: self.text.clone(), cause }
    }
}

/// The effects of each dependent variable, and the rules of change.
///
/// ```
/// use tieflow_saom::{Effect, Function, Specification};
///
/// let specification = Specification::new()
///     .evaluation("friends", [Effect::new("density")?, "simX(alcohol)".parse()?])
///     .evaluation("alcohol", [Effect::new("linear")?, Effect::new("quad")?.fixed(0.0)])
///     .parse("alcohol", Function::Rate, ["RateX(age)", "period 2 = 1.5"])?;
/// # Ok::<(), tieflow_saom::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Specification {
    pub(crate) effects: Vec<Listed>,
    pub(crate) rules: Vec<(String, Rules)>,
    pub(crate) absent_actors: AbsentActors,
    pub(crate) uncentered: Vec<String>,
    pub(crate) method: Option<Method>,
    pub(crate) conditioned: Option<String>,
    /// For groups that are not to be centred on their own waves.
    pub(crate) centring: Vec<GroupCentring>,
}

impl Specification {
    /// One with no effects yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds effects to the evaluation function of a network or behaviour.
    pub fn evaluation(self, variable: &str, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.function(variable, Function::Evaluation, effects)
    }

    /// Adds effects to any function of a network or behaviour.
    pub fn function(
        mut self,
        variable: &str,
        function: Function,
        effects: impl IntoIterator<Item = Effect>,
    ) -> Self {
        for effect in effects {
            self.list(variable, function, effect.to_string(), effect);
        }
        self
    }

    fn list(&mut self, variable: &str, function: Function, text: String, mut effect: Effect) {
        let fixed = effect.value.take();
        let parameter = Parameter::Effect { variable: variable.into(), function, effect };
        self.effects.push(Listed { parameter, fixed, text });
    }

    /// Holds the basic rate of a period, counted from 0, at a value. That of period 0 has the name
    /// `period 1`.
    pub fn fixed_rate(mut self, variable: &str, period: usize, rate: f64) -> Self {
        let period = period.saturating_add(1);
        let parameter = Parameter::BasicRate { variable: variable.into(), period };
        let text = format!("{} = {rate}", parameter.name());
        self.effects.push(Listed { parameter, fixed: Some(rate), text });
        self
    }

    /// Adds effects, and fixed basic rates such as `period 2 = 1.5`, as a model file lists them.
    pub fn parse(
        mut self,
        variable: &str,
        function: Function,
        texts: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self, ListedEffectError<ParseError>> {
        for text in texts.into_iter().map(Into::<String>::into) {
            let refuse = |cause| ListedEffectError {
                variable: variable.into(),
                function,
                effect: text.clone(),
                cause,
            };
            let (name, value) = split_fixed(&text).map_err(refuse)?;
            if let Some(parameter) = basic_rate(variable, function, name) {
                let fixed = Some(value.ok_or(ParseError::FixedValue).map_err(refuse)?);
                self.effects.push(Listed { parameter, fixed, text });
            } else {
                let effect = Effect::new(&text).map_err(refuse)?;
                self.list(variable, function, text, effect);
            }
        }
        Ok(self)
    }

    fn with_rules(mut self, variable: &str, change: impl FnOnce(&mut Rules)) -> Self {
        let place = self.rules.iter().position(|(name, _)| name == variable).unwrap_or_else(|| {
            self.rules.push((variable.into(), Rules::default()));
            self.rules.len() - 1
        });
        change(&mut self.rules[place].1);
        self
    }

    /// Makes a network undirected.
    pub fn tie_rule(self, network: &str, rule: TieRule) -> Self {
        self.with_rules(network, |rules| rules.tie_rule = Some(rule))
    }

    /// Lets no actor make a tie beyond this many.
    pub fn max_degree(self, network: &str, degree: usize) -> Self {
        self.with_rules(network, |rules| rules.max_degree = Some(degree))
    }

    /// Whether a period in which a variable only rose, or only fell, is simulated under that
    /// constraint, as it is by default.
    pub fn allow_only(self, variable: &str, allowed: bool) -> Self {
        self.with_rules(variable, |rules| rules.two_way = !allowed)
    }

    /// Says what becomes of the data of joiners and leavers. A behaviour's are `Ignored` or `AsGiven`.
    pub fn while_absent(self, variable: &str, treatment: WhileAbsent) -> Self {
        self.with_rules(variable, |rules| rules.while_absent = treatment)
    }

    /// Says what part those who are absent have in simulations.
    pub fn absent_actors(self, absent_actors: AbsentActors) -> Self {
        Self { absent_actors, ..self }
    }

    /// Says what an actor at an end of a behaviour's range chooses from.
    pub fn boundary(self, behavior: &str, boundary: Boundary) -> Self {
        self.with_rules(behavior, |rules| rules.boundary = boundary)
    }

    /// Adds a number to the gain of an actor who is asked for a tie under [`TieRule::Confirmation`].
    pub fn offset(self, network: &str, offset: f64) -> Self {
        self.with_rules(network, |rules| rules.offset = offset)
    }

    /// Lets the alter of a toggled tie take a ministep at once, with this probability.
    pub fn double_step(self, network: &str, probability: f64) -> Self {
        self.with_rules(network, |rules| rules.double_step = probability)
    }

    /// Whether a directed network's opportunities fall to a primary and a universal setting, each
    /// with its own rate.
    pub fn settings(self, network: &str, settings: bool) -> Self {
        self.with_rules(network, |rules| rules.settings = settings)
    }

    /// Whether a network's evaluation statistics take the other dependent variables from the end
    /// of the period, and not from its start.
    pub fn contemporaneous(self, network: &str, contemporaneous: bool) -> Self {
        self.with_rules(network, |rules| rules.contemporaneous = contemporaneous)
    }

    /// Says whether simulations keep a relation of two networks. By default they keep those that
    /// hold in every wave.
    pub fn relation(self, network: &str, relation: Relation, other: &str, kept: bool) -> Self {
        self.with_rules(network, |rules| {
            rules.relations.retain(|own| (own.0, &*own.1) != (relation, other));
            rules.relations.push((relation, other.into(), kept));
        })
    }

    /// Keeps an actor or dyadic covariate's values as they are, without subtracting their mean.
    pub fn uncentered(mut self, covariate: &str) -> Self {
        self.uncentered.push(covariate.into());
        self
    }

    /// Sets the method that [`Method::Auto`] stands for.
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Makes conditional periods end by the change in this network or behaviour, and not in the
    /// first. Unless another method is set, [`Method::Auto`] is then conditional.
    pub fn condition_on(self, variable: &str) -> Self {
        Self { conditioned: Some(variable.into()), ..self }
    }

    /// The method that was asked for, here or in a call.
    pub(crate) fn asked(&self, method: Method) -> Option<Method> {
        if method == Method::Auto { self.method } else { Some(method) }
    }

    /// Whether any effect names a variable.
    pub(crate) fn mentions(&self, variable: &str) -> bool {
        let effects = self.effects.iter().filter_map(|listed| listed.parameter.effect());
        effects
            .flat_map(|own| &own.factors)
            .flat_map(|term| &term.variables)
            .any(|own| own == variable)
    }

    pub(crate) fn rules_of(&self, variable: &str) -> Rules {
        let own = self.rules.iter().find(|(name, _)| name == variable);
        own.map(|(_, rules)| rules.clone()).unwrap_or_default()
    }
}
