//! Density, reciprocity, and other functions of ego's outdegree.

use std::convert::identity;

use crate::effects::paths::Side::In;
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Arguments, Definition, Dependence, Kind};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("density", "outdegree (density)", |a| {
        NetworkEffect::of_outdegree(identity).shares(|_, _| 1.0).counted_once_in(a.arcs_per_tie())
    })
    .formula("sum_j x_ij")
    .meaning("Actors like having ties, to anyone. This is the intercept of the network.")
    .local()
    .intercept()
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Ego),
    Definition::network("recip", "reciprocity", reciprocity)
        .formula("sum_j x_ij x_ji")
        .meaning("Actors name those who name them.")
        .local()
        .depends_on(Dependence::Dyadic),
    TRUNCATED,
    TRUNCATED.again("outTrunc2").p_from(1.0, 5.0),
    MORE,
    MORE.again("outMore2"),
    MORE.again("outMore3"),
    THRESHOLD,
    THRESHOLD.again("outThreshold2"),
    Definition::network("outInv", "inverse outdegree", |&Arguments { p, .. }| {
        inverse(move |degree| degree + p)
    })
    .formula("1 / (x_i+ + p)")
    .meaning("Actors with few ties want them least.")
    .local()
    .on(Kind::NETWORKS)
    .p_from(1.0, 1.0),
    Definition::network("outSqInv", "inverse squared outdegree", |&Arguments { p, .. }| {
        inverse(move |degree| (degree + p) * (degree + p + 1.0))
    })
    .formula("1 / ((x_i+ + p) (x_i+ + p + 1))")
    .meaning("Actors with no tie, or hardly any, want them least.")
    .local()
    .on(Kind::NETWORKS)
    .p_from(1.0, 1.0),
    Definition::network("avDeg", "average degree", average_degree)
        .formula("x_i+ (x_++ / n - p)")
        .meaning("Actors want more ties where there are many. It needs many groups or periods.")
        .on(Kind::NETWORKS)
        .p_any(2.0),
];

const TRUNCATED: Definition =
    Definition::network("outTrunc", "truncated outdegree", |a| cut(a, f64::min))
        .formula("min(x_i+, p)")
        .meaning("Actors want their first p ties more than further ones.")
        .local()
        .on(Kind::NETWORKS)
        .p_from(1.0, 1.0);

const MORE: Definition = Definition::network("outMore", "outdegree beyond p", |a| cut(a, excess))
    .formula("max(x_i+ - p, 0)")
    .meaning("Actors want further ties more than their first p.")
    .local()
    .on(Kind::NETWORKS)
    .p_from(1.0, 1.0);

const THRESHOLD: Definition =
    Definition::network("outThreshold", "outdegree above p", |a| cut(a, exceeds))
        .formula("[x_i+ > p]")
        .meaning("Actors like having more than p ties.")
        .local()
        .on(Kind::NETWORKS)
        .p_from(1.0, 1.0);

/// A function of a degree.
pub(super) trait OfDegree: Fn(f64) -> f64 + Copy + Shared {}
impl<F: Fn(f64) -> f64 + Copy + Shared> OfDegree for F {}

/// A degree, or its square root if `p` is 2, less the same of its mean.
pub(super) fn centred(a: &Arguments, mean: f64) -> impl OfDegree + use<> {
    let f = a.power();
    let centre = f(mean);
    move |degree| f(degree) - centre
}

pub(super) fn excess(degree: f64, p: f64) -> f64 {
    (degree - p).max(0.0)
}

pub(super) fn excess_of_roots(degree: f64, p: f64) -> f64 {
    excess(degree.sqrt(), p.sqrt())
}

pub(super) fn exceeds(degree: f64, p: f64) -> f64 {
    f64::from(degree > p)
}

/// A degree as the target takes it: at the end of the period, at its start, or the sum of both.
pub(super) fn lagged(p: f64, now: usize, at_start: usize) -> f64 {
    (usize::from(p != 0.0) * now + usize::from(p <= 0.0) * at_start) as f64
}

pub(super) fn reciprocity(a: &Arguments) -> NetworkEffect {
    NetworkEffect::of_ego(|ego| ego.two_paths_to(ego.actor) as f64)
        .shares(|ego, j| f64::from(ego.is_named_by(j)))
        .count(1.0, In.of(a.own))
}

/// A function of the outdegree and the whole part of `p`.
fn cut(a: &Arguments, f: fn(f64, f64) -> f64) -> NetworkEffect {
    let p = a.p.floor();
    NetworkEffect::of_outdegree(move |degree| f(degree, p)).sided_whole()
}

fn inverse(f: impl OfDegree) -> NetworkEffect {
    NetworkEffect::of_outdegree(move |degree| f(degree).recip())
        .sided(move |ego, ties| f(ties.outgoing(ego.actor).len() as f64).recip())
}

fn average_degree(a: &Arguments) -> NetworkEffect {
    let (p, actors, arcs) = (a.p, a.actors as f64, a.arcs_per_tie());
    let mean = move |ties: usize| ties as f64 / actors - p;
    NetworkEffect::over_ties(move |ego, _| mean(ego.ties.tie_count()))
        .sided(move |ego, ties| ties.outgoing(ego.actor).len() as f64 * mean(ties.tie_count()))
        .ego(move |ego, others| {
            // The tie raises the mean for itself, and for ego's other ties.
            let is_new = others == ego.outgoing().len() as f64;
            mean(ego.ties.tie_count()) + arcs * (others + f64::from(is_new)) / actors
        })
}
