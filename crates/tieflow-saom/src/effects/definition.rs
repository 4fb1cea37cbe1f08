//! An entry of the catalogue.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::DyadicCovariate;

use super::behavior::BehaviorEffect;
use super::brackets::{OfBehavior, OfNetwork};
use super::drift::DriftEffect;
use super::rate::RateEffect;
use super::shape::NetworkEffect;
use crate::state::{Attribute, NetworkCentring, PeriodCentring, Scale, State};

/// An effect, as the catalogue lists it.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Definition {
    /// The short name, which is also RSiena's.
    pub name: &'static str,
    /// The name used in publications.
    pub title: &'static str,
    /// The statistic of actor `i`. `x` is the network, `z` the behaviour, `v` an actor variable,
    /// `w` a dyadic covariate and `y` another network.
    pub formula: &'static str,
    /// What a positive parameter means.
    pub meaning: &'static str,
    /// Where it is defined.
    pub source: &'static str,
    /// The variables that it takes in brackets.
    pub arguments: &'static [Argument],
    /// Its internal parameter, if it has one.
    pub p: Option<InternalParameter>,
    /// The kinds of dependent variable that can have it.
    pub applies_to: &'static [Kind],
    /// Which interactions it can enter.
    pub depends_on: Dependence,
    /// An actor's change statistics depend only on the ties of those within this many ties of it.
    #[serde(skip)]
    pub(crate) radius: Option<u8>,
    /// Whether, of the actor's own ties, it reads only those that the actor sends.
    #[serde(skip)]
    pub(crate) is_outward: bool,
    /// Whether its statistic is the plain sum of all changes, like the intercept of a regression.
    #[serde(skip)]
    pub(crate) is_intercept: bool,
    /// Whether a settings model leaves it out at a universal meeting.
    #[serde(skip)]
    pub(crate) in_primary_only: bool,
    /// Whether it is quicker if its network knows how many actors each two nodes share.
    #[serde(skip)]
    pub(crate) reads_overlaps: bool,
    /// Why it is not defined for these arguments, if it is not.
    #[serde(skip)]
    pub(crate) refusal: fn(&Arguments) -> Option<&'static str>,
    #[serde(rename = "is_rate")]
    #[schemars(with = "bool")]
    pub(crate) build: Build,
}

/// Makes the effect for given arguments; a behaviour effect also gets its own behaviour's scale.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(into = "bool")]
pub(crate) enum Build {
    Network(OnNetwork),
    Behavior(OnBehavior),
    Either(OnNetwork, OnBehavior),
    Rate(fn(&Arguments) -> RateEffect),
    Drift(fn(Scale, &Arguments) -> DriftEffect),
    /// A network's statistic without a parameter.
    Statistic(OnNetwork),
    /// The statistic of the effect with this name, with all variables from the end of the period.
    AtEnd(&'static str),
    OwnNetwork(OfNetwork),
    OwnBehavior(OfBehavior),
}

type OnNetwork = fn(&Arguments) -> NetworkEffect;
type OnBehavior = fn(Scale, &Arguments) -> BehaviorEffect;

impl From<Build> for bool {
    fn from(build: Build) -> Self {
        matches!(build, Build::Rate(_))
    }
}

impl Definition {
    pub(super) const fn new(name: &'static str, title: &'static str, build: Build) -> Self {
        let applies_to = match build {
            Build::Network(_) | Build::OwnNetwork(_) => Kind::DIRECTED,
            Build::Behavior(_) | Build::OwnBehavior(_) => &[Kind::Behavior],
            Build::Drift(_) => &[Kind::Continuous],
            Build::Statistic(_) => Kind::DIRECTED,
            Build::AtEnd(_) => Kind::NETWORKS,
            Build::Either(..) | Build::Rate(_) => Kind::ALL,
        };
        let depends_on = Dependence::Other;
        Self {
            name,
            title,
            formula: "",
            meaning: "",
            source: "RSiena manual",
            arguments: &[],
            p: None,
            applies_to,
            depends_on,
            radius: None,
            is_outward: false,
            is_intercept: false,
            in_primary_only: false,
            reads_overlaps: false,
            refusal: |_| None,
            build,
        }
    }

    /// An effect on a directed network, unless [`on`](Self::on) says otherwise.
    pub(super) const fn network(name: &'static str, title: &'static str, build: OnNetwork) -> Self {
        Self::new(name, title, Build::Network(build))
    }

    pub(super) const fn behavior(
        name: &'static str,
        title: &'static str,
        build: OnBehavior,
    ) -> Self {
        Self::new(name, title, Build::Behavior(build))
    }

    /// Gives its statistic, as text.
    pub const fn formula(self, formula: &'static str) -> Self {
        Self { formula, ..self }
    }

    /// Says what a positive parameter means.
    pub const fn meaning(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    /// Names the paper that defines it. That of the catalogue's effects is otherwise RSiena's manual.
    pub const fn source(self, source: &'static str) -> Self {
        Self { source, ..self }
    }

    /// Sets the kinds of network that can have it, which are otherwise directed ones.
    pub const fn on(self, applies_to: &'static [Kind]) -> Self {
        Self { applies_to, ..self }
    }

    /// Sets the variables in its brackets.
    pub const fn takes(self, arguments: &'static [Argument]) -> Self {
        Self { arguments, ..self }
    }

    pub(super) const fn depends_on(self, depends_on: Dependence) -> Self {
        Self { depends_on, ..self }
    }

    /// Lets the sampler of paths skip the actors who are far from a changed tie. An effect that
    /// lacks this only costs more time.
    pub(super) const fn local(self) -> Self {
        Self { radius: Some(1), ..self }
    }

    /// The same for an effect that reads only the actor's own ties. If it is on a behaviour, it
    /// reads no scores but the actor's and its neighbours'.
    pub(super) const fn personal(self) -> Self {
        Self { radius: Some(0), ..self }
    }

    /// The same for an effect on a behaviour that takes no account of who names the actor.
    pub(super) const fn outward(self) -> Self {
        Self { is_outward: true, ..self.personal() }
    }

    pub(super) const fn intercept(self) -> Self {
        Self { is_intercept: true, ..self }
    }

    pub(super) const fn reading_overlaps(self) -> Self {
        Self { reads_overlaps: true, ..self }
    }

    /// The same effect under another of RSiena's names.
    pub(super) const fn again(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Refuses the arguments for which this gives a reason.
    pub(super) const fn refused(self, refusal: fn(&Arguments) -> Option<&'static str>) -> Self {
        Self { refusal, ..self }
    }

    /// Gives it an internal parameter with a few choices, of which the first is the default.
    pub const fn p_among(self, choices: &'static [f64]) -> Self {
        Self { p: Some(InternalParameter { default: choices[0], choices, least: None }), ..self }
    }

    /// Gives it an internal parameter that is any number from `least` up.
    pub const fn p_from(self, least: f64, default: f64) -> Self {
        Self { p: Some(InternalParameter { default, choices: &[], least: Some(least) }), ..self }
    }

    /// Gives it an internal parameter that is any number.
    pub const fn p_any(self, default: f64) -> Self {
        Self { p: Some(InternalParameter { default, choices: &[], least: None }), ..self }
    }

    pub(super) const fn in_primary_only(self) -> Self {
        Self { in_primary_only: true, ..self }
    }

    /// Whether it has no parameter, and is listed under `gmm`.
    pub fn is_statistic(&self) -> bool {
        matches!(self.build, Build::Statistic(_) | Build::AtEnd(_))
    }

    /// Whether it is listed under `rate`.
    pub fn is_rate(&self) -> bool {
        self.build.into()
    }

    /// How the effect is written, such as `simX(ATTRIBUTE)` or `gwespFF(p=69)`.
    pub fn usage(&self) -> String {
        let placeholders = self.arguments.iter().map(|argument| argument.placeholder());
        self.spell(placeholders, self.p.map(|p| p.default))
    }

    /// The effect with these variables and this internal parameter.
    pub(crate) fn spell<'a>(
        &self,
        variables: impl Iterator<Item = &'a str>,
        p: Option<f64>,
    ) -> String {
        let words: Vec<_> =
            variables.map(String::from).chain(p.map(|p| format!("p={p}"))).collect();
        if words.is_empty() {
            self.name.into()
        } else {
            format!("{}({})", self.name, words.join(", "))
        }
    }
}

/// The values that an effect's `p` can have.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct InternalParameter {
    /// Its value unless another is given.
    pub default: f64,
    /// Its values, if they are few.
    pub choices: &'static [f64],
    /// Or else the least, if there is one.
    pub least: Option<f64>,
}

impl InternalParameter {
    pub(crate) fn allows(&self, p: f64) -> bool {
        match self.choices {
            [] => p.is_finite() && self.least.is_none_or(|least| p >= least),
            choices => choices.contains(&p),
        }
    }
}

impl fmt::Display for InternalParameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices: Vec<_> = self.choices.iter().map(f64::to_string).collect();
        match self.least {
            Some(least) => write!(f, "{least} or more"),
            None if choices.is_empty() => f.write_str("any number"),
            None => f.write_str(&choices.join(" or ")),
        }
    }
}

/// The function of the model that an effect belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Function {
    /// How often actors get an opportunity for change.
    Rate,
    /// Which change they then prefer.
    Evaluation,
    /// What they weigh only when breaking a tie, or lowering a score.
    Endowment,
    /// What they weigh only when making a tie, or raising a score.
    Creation,
    /// None: a further statistic for generalised moments, whose parameter is always zero.
    Gmm,
}

/// A kind of dependent variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A directed network among the actors.
    #[default]
    Directed,
    /// A network with a tie rule.
    Undirected,
    /// A network from the actors to other nodes.
    TwoMode,
    /// An ordinal behaviour.
    Behavior,
    /// A behaviour with real values.
    Continuous,
}

impl Kind {
    pub(super) const DIRECTED: &[Self] = &[Self::Directed];
    pub(super) const UNDIRECTED: &[Self] = &[Self::Undirected];
    pub(super) const ONE_MODE: &[Self] = &[Self::Directed, Self::Undirected];
    pub(super) const NETWORKS: &[Self] = &[Self::Directed, Self::Undirected, Self::TwoMode];
    const ALL: &[Self] = &[Self::Directed, Self::Undirected, Self::TwoMode, Self::Behavior];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Directed => "a directed network",
            Self::Undirected => "an undirected network",
            Self::TwoMode => "a two-mode network",
            Self::Behavior => "a behaviour",
            Self::Continuous => "a continuous behaviour",
        })
    }
}

/// What an effect's change statistic depends on, which decides the interactions that are defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Dependence {
    /// For a network, not on the alter. For a behaviour, not on the actor's score.
    Ego,
    /// On the alter, but the tie changes nothing about ego's other ties.
    Dyadic,
    /// Anything else.
    Other,
}

/// A kind of variable that an effect takes in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    /// An actor covariate or a behaviour.
    Attribute,
    /// The same, of which only equality matters, so that it may be categorical.
    Category,
    /// An attribute of the nodes that ties lead to.
    AlterAttribute,
    /// The same, of which only equality matters.
    AlterCategory,
    /// A dyadic covariate of the network's pairs.
    Dyadic,
    /// One of the pairs of the first network in the brackets.
    DyadicOfFirst,
    /// One of the pairs of nodes that ties lead to.
    AlterPairs,
    /// A dependent network.
    Network,
    /// One among the actors.
    OneMode,
    /// A directed one among the actors.
    Directed,
    /// One whose ties lead to the same nodes.
    Parallel,
    /// Any network, which may be the one that is explained.
    AnyNetwork,
    /// The same, if its ties lead to the same nodes as those of the first in the brackets.
    ParallelToFirst,
    /// The number of a period.
    Period,
}

impl Argument {
    fn placeholder(self) -> &'static str {
        match self {
            Self::Period => "NUMBER",
            _ if self.is_dyadic() => "DYADIC",
            _ if self.is_network() => "NETWORK",
            _ => "ATTRIBUTE",
        }
    }

    pub(crate) fn is_network(self) -> bool {
        matches!(self, Self::Network | Self::OneMode | Self::Directed | Self::Parallel)
            || self.may_be_own()
    }

    pub(crate) fn is_dyadic(self) -> bool {
        matches!(self, Self::Dyadic | Self::DyadicOfFirst | Self::AlterPairs)
    }

    /// Whether the dependent network itself will do.
    pub(crate) fn may_be_own(self) -> bool {
        matches!(self, Self::AnyNetwork | Self::ParallelToFirst)
    }

    /// Whether its values need no order.
    pub(crate) fn is_category(self) -> bool {
        matches!(self, Self::Category | Self::AlterCategory)
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Attribute | Self::Category => "a covariate or behaviour of the actors",
            Self::AlterAttribute | Self::AlterCategory => {
                "a covariate or behaviour of the nodes that ties lead to"
            }
            Self::Dyadic => "a dyadic covariate of this network's pairs",
            Self::DyadicOfFirst => "a dyadic covariate of the pairs of the network in the brackets",
            Self::AlterPairs => "a dyadic covariate among the nodes that ties lead to",
            Self::Network | Self::AnyNetwork => "a network",
            Self::ParallelToFirst => "a network whose ties lead to the same nodes as the first's",
            Self::OneMode => "a one-mode network",
            Self::Directed => "a directed one-mode network",
            Self::Parallel => "a network whose ties lead to the same nodes",
            Self::Period => "the number of a period",
        })
    }
}

/// What an effect is built from. Variables are by kind, in the order of its definition.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments<'a> {
    pub attributes: Vec<Scale>,
    /// What is known of each at the start of each of the group's periods, and the first of those.
    pub observed: Vec<Arc<[Attribute]>>,
    pub first_period: usize,
    pub dyadic: Vec<usize>,
    pub networks: Vec<usize>,
    pub period: PeriodCentring,
    pub p: f64,
    /// The index of the dependent variable among the networks, or among the behaviours.
    pub own: usize,
    pub kind: Kind,
    /// The scale of the dependent variable, if it is a behaviour.
    pub behavior: Option<Scale>,
    /// The kind of each network.
    pub kinds: Vec<Kind>,
    /// The constants of each network.
    pub centring: Vec<NetworkCentring>,
    pub actors: usize,
    /// The size of the largest set of nodes, which bounds every count and degree.
    pub most_nodes: usize,
    /// Whether the network knows how many actors each two share.
    pub keeps_overlaps: bool,
    /// For each dyadic covariate, whether it stores only its listed pairs in every period.
    pub sparse_dyadic: Vec<bool>,
    /// Each dyadic covariate, before it is centred and filled in.
    pub dyadic_as_given: &'a [DyadicCovariate],
    /// The start of each of the group's periods.
    pub starts: Vec<&'a State>,
}

impl Arguments<'_> {
    /// The square root if `p` is 2, and otherwise the identity.
    pub fn power(&self) -> impl Fn(f64) -> f64 + Copy + use<> {
        let root = self.p == 2.0;
        move |value| if root { value.sqrt() } else { value }
    }

    /// A count, or its share of a number if `p` is 3 or 4; and the root of that if `p` is 2 or 4.
    pub fn proportion(&self) -> impl Fn(f64, f64) -> f64 + Copy + use<> {
        let (is_share, root) = (self.p >= 3.0, self.p == 2.0 || self.p == 4.0);
        move |count, among: f64| {
            let value = if is_share { count * among.max(1.0).recip() } else { count };
            if root { value.sqrt() } else { value }
        }
    }

    /// Why sums of the first attribute have no root, if `p` asks for it.
    pub fn negative_roots(&self) -> Option<&'static str> {
        let reason = "p=2 takes roots, so it needs a covariate with `centered = false` and no \
            negative value";
        (self.p == 2.0 && self.attributes[0].lowest < self.attributes[0].mean).then_some(reason)
    }

    /// The number of directed ties that one tie is stored as.
    pub fn arcs_per_tie(&self) -> f64 {
        if self.kind == Kind::Undirected { 2.0 } else { 1.0 }
    }
}
