//! What a model is to have, apart from its data.

use serde::{Deserialize, Serialize};

use crate::data::Centring;
use crate::parameter::Function;

/// How two actors settle their undirected tie (Snijders and Pickup 2017).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TieRule {
    /// One actor chooses a tie to change, and imposes it.
    Forcing,
    /// One actor chooses a tie to change; a new one needs the other's consent.
    Confirmation,
    /// Two actors meet, and one of them decides.
    PairwiseForcing,
    /// Two actors meet, and have a tie only if both want it.
    PairwiseAgreement,
    /// Two actors meet, and decide by the sum of their objective functions.
    PairwiseJoint,
}

impl TieRule {
    /// Whether opportunities come to pairs, at the product of the two actors' rates.
    pub fn is_pairwise(self) -> bool {
        !matches!(self, Self::Forcing | Self::Confirmation)
    }
}

/// The effects of each dependent variable, written as in a model file, and the rules of change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Specification {
    pub(crate) effects: Vec<(String, Function, String)>,
    tie_rules: Vec<(String, TieRule)>,
    max_degrees: Vec<(String, usize)>,
    pub(crate) uncentered: Vec<String>,
    /// For simulated panels, that of the model that they came from.
    #[serde(skip)]
    pub(crate) centring: Vec<Centring>,
}

impl Specification {
    /// Adds effects to the evaluation function of a network or behaviour.
    pub fn effects(
        self,
        variable: &str,
        effects: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.function(variable, Function::Evaluation, effects)
    }

    /// Adds effects to any function of a network or behaviour.
    pub fn function(
        mut self,
        variable: &str,
        function: Function,
        effects: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.effects
            .extend(effects.into_iter().map(|text| (variable.into(), function, text.into())));
        self
    }

    /// Makes a network undirected.
    pub fn tie_rule(mut self, network: &str, rule: TieRule) -> Self {
        self.tie_rules.push((network.into(), rule));
        self
    }

    /// Lets no actor make a tie beyond this many.
    pub fn max_degree(mut self, network: &str, degree: usize) -> Self {
        self.max_degrees.push((network.into(), degree));
        self
    }

    /// Keeps an actor or dyadic covariate's values as they are, without subtracting their mean.
    pub fn uncentered(mut self, covariate: &str) -> Self {
        self.uncentered.push(covariate.into());
        self
    }

    /// The tie rule and the greatest degree of a network.
    pub(crate) fn rules_of(&self, network: &str) -> (Option<TieRule>, Option<usize>) {
        fn find<T: Copy>(list: &[(String, T)], name: &str) -> Option<T> {
            list.iter().rfind(|entry| entry.0 == name).map(|entry| entry.1)
        }
        (find(&self.tie_rules, network), find(&self.max_degrees, network))
    }

    /// The names that must be those of networks.
    pub(crate) fn ruled_networks(&self) -> impl Iterator<Item = &String> {
        self.tie_rules.iter().map(|rule| &rule.0).chain(self.max_degrees.iter().map(|most| &most.0))
    }
}
