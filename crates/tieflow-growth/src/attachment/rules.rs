//! The rules by which a new edge may choose its target. To add one, add it to the list.

use crate::numeric::jet::Jet;
use crate::numeric::newton::Range;

/// A function of a degree or an age, and of the rule's parameter.
pub type Factor = fn(f64, Jet<1>) -> Jet<1>;

/// A node's weight. It is chosen in proportion to this, among all nodes but the source.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    /// The factor of its degree.
    pub by_degree: Factor,
    /// The factor of its age in calendar days, which is 1 on the day of its birth.
    pub by_age: Option<Factor>,
}

/// How a rule gives a node its probability.
#[derive(Clone, Copy, Debug)]
pub enum Choice {
    /// In proportion to a weight.
    Weighted(Weight),
    /// By the first weight with the probability that the parameter gives, and otherwise by the second.
    Blend(Weight, Weight),
}

/// An attachment model with one parameter.
#[derive(Clone, Copy, Debug)]
pub struct AttachmentRule {
    /// Its key in results.
    pub name: &'static str,
    /// Its formula, for reports.
    pub formula: &'static str,
    /// Its parameter.
    pub parameter: Range,
    /// Its definition.
    pub choice: Choice,
}

const TAU: Range = Range::exponent("tau");
const POWER: Factor = |base, tau| tau.power_of(base);

pub(super) const UNIFORM: Weight = Weight { by_degree: |_, _| Jet::ONE, by_age: None };
pub(super) const LINEAR: Weight =
    Weight { by_degree: |degree, _| Jet::constant(degree), by_age: None };

/// The rules that are fitted.
pub const ATTACHMENT_RULES: &[AttachmentRule] = &[
    AttachmentRule {
        name: "D",
        formula: "degree^tau",
        parameter: TAU,
        choice: Choice::Weighted(Weight { by_degree: POWER, by_age: None }),
    },
    AttachmentRule {
        name: "DR",
        formula: "by degree with probability degree_share, else uniform",
        parameter: Range { name: "degree_share", low: 0.0, high: 1.0, start: 0.5 },
        choice: Choice::Blend(LINEAR, UNIFORM),
    },
    AttachmentRule {
        name: "A",
        formula: "age^tau",
        parameter: TAU,
        choice: Choice::Weighted(Weight { by_age: Some(POWER), ..UNIFORM }),
    },
    AttachmentRule {
        name: "DA",
        formula: "degree * age^tau",
        parameter: TAU,
        choice: Choice::Weighted(Weight { by_age: Some(POWER), ..LINEAR }),
    },
];
