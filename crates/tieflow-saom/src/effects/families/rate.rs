//! Effects on how often an actor gets an opportunity for change.

use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::rate::{RateEffect, Reads};
use crate::effects::{Argument, Arguments, Build, Definition};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::new(
        "outRate",
        "rate by outdegree",
        Build::Rate(|a| degree(a, Out, |degree| degree)),
    )
    .formula("x_i+")
    .meaning("Actors who name many change more often.")
    .takes(&[Argument::Network]),
    Definition::new(
        "outRateLog",
        "rate by log outdegree",
        Build::Rate(|a| degree(a, Out, f64::ln_1p)),
    )
    .formula("ln(x_i+ + 1)")
    .meaning("Actors who name many change more often, with diminishing returns.")
    .takes(&[Argument::Network]),
    Definition::new(
        "outRateInv",
        "rate by inverse outdegree",
        Build::Rate(|a| degree(a, Out, inverse)),
    )
    .formula("1 / (x_i+ + 1)")
    .meaning("Actors who name many change less often.")
    .takes(&[Argument::Network]),
    Definition::new("inRate", "rate by indegree", Build::Rate(|a| degree(a, In, |degree| degree)))
        .formula("x_+i")
        .meaning("Actors whom many name change more often.")
        .takes(&[Argument::OneMode]),
    Definition::new(
        "inRateLog",
        "rate by log indegree",
        Build::Rate(|a| degree(a, In, f64::ln_1p)),
    )
    .formula("ln(x_+i + 1)")
    .meaning("Actors whom many name change more often, with diminishing returns.")
    .takes(&[Argument::OneMode]),
    Definition::new(
        "inRateInv",
        "rate by inverse indegree",
        Build::Rate(|a| degree(a, In, inverse)),
    )
    .formula("1 / (x_+i + 1)")
    .meaning("Actors whom many name change less often.")
    .takes(&[Argument::OneMode]),
    Definition::new(
        "recipRate",
        "rate by reciprocal degree",
        Build::Rate(|a| degree(a, Mutual, |degree| degree)),
    )
    .formula("r_i")
    .meaning("Actors with many mutual ties change more often.")
    .takes(&[Argument::Directed]),
    Definition::new(
        "recipRateLog",
        "rate by log reciprocal degree",
        Build::Rate(|a| degree(a, Mutual, f64::ln_1p)),
    )
    .formula("ln(r_i + 1)")
    .meaning("Actors with many mutual ties change more often, with diminishing returns.")
    .takes(&[Argument::Directed]),
    Definition::new(
        "recipRateInv",
        "rate by inverse reciprocal degree",
        Build::Rate(|a| degree(a, Mutual, inverse)),
    )
    .formula("1 / (r_i + 1)")
    .meaning("Actors with many mutual ties change less often.")
    .takes(&[Argument::Directed]),
    Definition::new("RateX", "rate by a covariate or behaviour", Build::Rate(attribute))
        .formula("v_i; a behaviour is not centred")
        .meaning("Actors with high values change more often.")
        .takes(&[Argument::Attribute]),
];

fn inverse(degree: f64) -> f64 {
    (degree + 1.0).recip()
}

fn degree(a: &Arguments, side: Side, f: fn(f64) -> f64) -> RateEffect {
    let step = side.of(a.networks[0]);
    let values: Vec<f64> = (0..=a.most_nodes).map(|degree| f(degree as f64)).collect();
    RateEffect::new(Reads::Own, move |state, i| values[step.degree(state, i)])
}

fn attribute(a: &Arguments) -> RateEffect {
    let v = a.attributes[0];
    let (reads, origin) = if v.changes { (Reads::Own, v.mean) } else { (Reads::Nothing, 0.0) };
    RateEffect::new(reads, move |state, i| state.attributes[v.index].values[i] + origin)
}
