//! The rules by which a dependent variable changes, apart from its effects.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How two actors settle their undirected tie (Snijders and Pickup 2017).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

/// What becomes of the data at a wave from which an actor, or a node, is absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WhileAbsent {
    /// After the first wave its ties are those of the wave before, whatever the data have.
    #[default]
    Ignored,
    /// A missing tie is 0 before joining, and later that of the wave before: RSiena's option 1.
    Filled,
    /// The same, but after leaving for good all its ties are missing: option 2.
    MissingAfter,
    /// All its ties are missing: option 3.
    Missing,
    /// Its values are taken as anyone's are: option 4, and what RSiena does with a behaviour.
    AsGiven,
}

/// The part that an absent actor, or node, has in simulations. It never gets an opportunity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AbsentActors {
    /// It has no ties, and cannot be chosen (Huisman and Snijders 2003).
    #[default]
    Removed,
    /// It keeps the ties that it starts a period with, and can be chosen. One that is present at
    /// a wave stays for the period, unless it leaves within it. RSiena 1.6.5 simulates this.
    Passive,
}

/// What an actor at an end of a behaviour's range chooses from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Boundary {
    /// To stay, or to step inwards.
    #[default]
    Restricted,
    /// Also to step outwards, which is as good as staying and ends as that.
    Absorbing,
}

/// What two networks among the same nodes can be held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relation {
    /// The first has every tie that the second has.
    Higher,
    /// No tie is in both.
    Disjoint,
    /// Every pair has a tie in one or both.
    AtLeastOne,
}

impl Relation {
    /// The values that one tie variable then cannot have in the two.
    pub(crate) fn excluded(self) -> [bool; 2] {
        match self {
            Self::Higher => [false, true],
            Self::Disjoint => [true, true],
            Self::AtLeastOne => [false, false],
        }
    }
}

/// Those of one variable.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub tie_rule: Option<TieRule>,
    pub max_degree: Option<usize>,
    /// Whether it may rise and fall in a period in which it was seen to do only one.
    pub two_way: bool,
    pub while_absent: WhileAbsent,
    pub boundary: Boundary,
    /// Added to the alter's gain when it is asked to confirm a tie.
    pub offset: f64,
    /// The probability that the alter of a toggled tie takes a ministep at once.
    pub double_step: f64,
    /// Whether its evaluation statistics take the other variables from the end of the period.
    pub contemporaneous: bool,
    /// Whether its opportunities fall to a primary and a universal setting.
    pub settings: bool,
    /// Whether each holds towards another network, whatever the data suggest.
    pub relations: Vec<(Relation, String, bool)>,
}

impl Rules {
    /// Whether it has one that only a network can have.
    pub fn needs_network(&self) -> bool {
        self.tie_rule.is_some()
            || self.max_degree.is_some()
            || self.offset != 0.0
            || self.double_step != 0.0
            || self.contemporaneous
            || self.settings
            || !self.relations.is_empty()
            || !matches!(self.while_absent, WhileAbsent::Ignored | WhileAbsent::AsGiven)
    }
}
