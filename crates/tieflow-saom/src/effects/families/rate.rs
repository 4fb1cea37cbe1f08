//! Effects on how often an actor gets an opportunity for change.

use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::rate::{RateEffect, Reads};
use crate::effects::{Argument, Arguments, Build, Definition, Kind};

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
    Definition::new("avExposure", "average exposure", Build::Rate(|a| exposure(a, true)))
        .formula("totExposure / x_i+")
        .meaning("Actors adopt sooner the larger the share of their friends who have.")
        .takes(&[Argument::OneMode])
        .on(&[Kind::Behavior])
        .p_from(-100.0, 0.0),
    Definition::new("totExposure", "total exposure", Build::Rate(|a| exposure(a, false)))
        .formula(
            "sum_j x_ij z_j, not centred; 0 with fewer than |p| adopters, and at most -p if p < 0",
        )
        .meaning("Actors adopt sooner the more of their friends have.")
        .takes(&[Argument::OneMode])
        .on(&[Kind::Behavior])
        .p_from(-100.0, 0.0),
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

fn exposure(a: &Arguments, average: bool) -> RateEffect {
    let (network, own, p) = (a.networks[0], a.own, a.p.round());
    let mean = a.behavior.map_or(0.0, |z| z.mean);
    RateEffect::new(Reads::Alters(network), move |state, i| {
        let (friends, z) = (state.networks[network].outgoing(i), &state.attributes[own]);
        let scores = friends.iter().filter(|&j| z.known[j]).map(|j| (z.values[j] + mean).round());
        let (total, adopters) =
            scores.fold((0.0, 0.0), |(t, n), z| (t + z, n + f64::from(z > 0.0)));
        let total = match p {
            _ if adopters < p.abs() => 0.0,
            ..0.0 => total.min(-p),
            _ => total,
        };
        if average { total / friends.len().max(1) as f64 } else { total }
    })
}
