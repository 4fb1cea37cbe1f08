//! Network effects of ego's degrees on its wish for ties.

use std::convert::identity;

use super::degree::{OfDegree, centred, exceeds, excess, excess_of_roots, lagged};
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("inAct", "indegree activity", |a| indegree(a, identity))
        .formula("x_i+ x_+i; p as in outPop")
        .meaning("Actors whom many name want more ties.")
        .personal()
        .p_among(&[1.0, 0.0, -1.0])
        .depends_on(Dependence::Ego),
    Definition::network("inAct.c", "indegree activity (centred)", |a| {
        indegree(a, centred(a, a.centring[a.own].indegree))
    })
    .formula("x_i+ (x_+i - mean); p as in outPop")
    .meaning("As inAct, but less correlated with density.")
    .personal()
    .p_among(&[0.0, 1.0, -1.0])
    .depends_on(Dependence::Ego),
    Definition::network("inActSqrt", "indegree activity (square root)", |a| indegree(a, f64::sqrt))
        .formula("x_i+ sqrt(x_+i); p as in outPop")
        .meaning("Actors whom many name want more ties, with diminishing returns.")
        .personal()
        .p_among(&[1.0, 0.0, -1.0])
        .depends_on(Dependence::Ego),
    Definition::network("outAct", "outdegree activity", |a| outdegree(a, identity, identity))
        .formula("x_i+^2")
        .meaning("Actors with many ties want more.")
        .local()
        .on(Kind::NETWORKS),
    Definition::network("outAct.c", "outdegree activity (centred)", |a| {
        // RSiena's statistics of lost and gained ties drop the fraction.
        outdegree(a, centred(a, a.centring[a.own].outdegree), f64::trunc)
    })
    .formula("x_i+ (x_i+ - mean)")
    .meaning("As outAct, but less correlated with density.")
    .local()
    .on(Kind::NETWORKS),
    Definition::network("outActSqrt", "outdegree activity (square root)", |a| {
        outdegree(a, f64::sqrt, identity)
    })
    .formula("x_i+^1.5")
    .meaning("Actors with many ties want more, with diminishing returns.")
    .local()
    .on(Kind::NETWORKS),
    Definition::network("reciAct", "reciprocal degree activity", reciprocal)
        .formula("x_i+ r_i; the root of r_i if p = 2")
        .meaning("Actors with many mutual ties want more ties.")
        .local()
        .p_among(&[1.0, 2.0, 0.0]),
    moderator("inAct_ego", "ego's indegree", |a| {
        present(a, In, centred(a, a.centring[a.own].indegree))
    })
    .formula("sum_j x_ij (x_+i - mean); the root of each if p = 2; elementary")
    .meaning("Actors whom many name want more ties. It is meant for interactions.")
    .on(Kind::DIRECTED),
    moderator("outAct_ego", "ego's outdegree", |a| {
        present(a, Out, centred(a, a.centring[a.own].outdegree))
    })
    .formula("sum_j x_ij (x_i+ - mean); the root of each if p = 2; elementary")
    .meaning("Actors with many ties want more. It is meant for interactions."),
    moderator("reciAct_ego", "ego's reciprocal degree", |a| {
        present(a, Mutual, centred(a, a.centring[a.own].mutual_degree))
    })
    .formula("sum_j x_ij (r_i - mean); the root of each if p = 2; elementary")
    .meaning("Actors with many mutual ties want more ties. It is meant for interactions.")
    .on(Kind::DIRECTED),
    moderator("divIn_ego", "one over ego's indegree", |a| divided(a, In))
        .formula("sum_j x_ij / x_+i, or 0; the root of the degree if p = 2; elementary")
        .meaning("In an interaction, it divides the other effect by ego's indegree.")
        .on(Kind::DIRECTED),
    moderator("divOut_ego", "one over ego's outdegree", |a| divided(a, Out))
        .formula("sum_j x_ij / x_i+, or 0; the root of the degree if p = 2; elementary")
        .meaning("In an interaction, it divides the other effect by ego's outdegree."),
    moderator("outActMore_ego", "ego's outdegree beyond p", |a| beyond(a, excess))
        .formula("sum_j x_ij max(x_i+ - p, 0); elementary")
        .meaning("Actors with many more than p ties want more. It is meant for interactions.")
        .p_from(0.0, 0.0),
    moderator("outActSqrtMore_ego", "ego's outdegree beyond p (square root)", |a| {
        beyond(a, excess_of_roots)
    })
    .formula("sum_j x_ij max(sqrt(x_i+) - sqrt(p), 0); elementary")
    .meaning("As outActMore_ego, with diminishing returns.")
    .p_from(0.0, 0.0),
    moderator("outMore_ego", "ego's outdegree above p", |a| beyond(a, exceeds))
        .formula("sum_j x_ij [x_i+ > p]; elementary")
        .meaning("Actors with more than p ties want more. It is meant for interactions.")
        .p_from(0.0, 0.0),
];

/// An effect of one of ego's degrees as it is before the change, which can enter any interaction.
const fn moderator(
    name: &'static str,
    title: &'static str,
    build: fn(&Arguments) -> NetworkEffect,
) -> Definition {
    Definition::network(name, title, build)
        .personal()
        .on(Kind::NETWORKS)
        .p_among(&[0.0, 1.0, 2.0])
        .depends_on(Dependence::Ego)
}

fn present(a: &Arguments, side: Side, f: impl OfDegree) -> NetworkEffect {
    let step = side.of(a.own);
    NetworkEffect::of_present(move |ego| f(step.degree(ego.state, ego.actor) as f64))
}

fn divided(a: &Arguments, side: Side) -> NetworkEffect {
    let f = a.power();
    present(a, side, move |degree| if degree > 0.0 { f(degree).recip() } else { 0.0 })
}

fn beyond(a: &Arguments, f: fn(f64, f64) -> f64) -> NetworkEffect {
    let p = a.p.round();
    present(a, Out, move |degree| f(degree, p))
}

fn indegree(&Arguments { own, p, .. }: &Arguments, f: impl OfDegree) -> NetworkEffect {
    let at_start = move |ego: &Ego| ego.state.origins[own].incoming(ego.actor).len();
    NetworkEffect::of_activity(move |ego| f(ego.incoming().len() as f64))
        .targeting(move |ego, _| f(lagged(p, ego.incoming().len(), at_start(ego))))
        .sided_by_ego(move |ego| f(at_start(ego) as f64))
}

/// A lost or gained tie counts for `sided` of what each tie counted for at the start.
fn outdegree(a: &Arguments, f: impl OfDegree, sided: fn(f64) -> f64) -> NetworkEffect {
    let own = a.own;
    NetworkEffect::of_outdegree(move |degree| degree * f(degree))
        .shares(move |ego, _| f(ego.outgoing().len() as f64))
        .sided_by_ego(move |ego| sided(f(ego.state.origins[own].outgoing(ego.actor).len() as f64)))
}

fn reciprocal(a: &Arguments) -> NetworkEffect {
    let (f, mutual) = (a.power(), Mutual.of(a.own));
    let degree = move |ego: &Ego| mutual.degree(ego.state, ego.actor) as f64;
    NetworkEffect::of_activity(move |ego| f(degree(ego))).walk(move |ego, near| {
        // A tie to an admirer also raises the reciprocal degree, for all of ego's ties.
        let (all, returned) = (ego.outgoing().len() as f64, degree(ego));
        for j in ego.incoming().iter() {
            let [d, r] = [all, returned].map(|degree| degree - f64::from(ego.names(j)));
            near.add(j, (d + 1.0) * f(r + 1.0) - d * f(r) - f(returned));
        }
    })
}
