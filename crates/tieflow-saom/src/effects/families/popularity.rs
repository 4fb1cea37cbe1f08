//! Network effects of the alter's degrees, and of those of both ends.

use std::convert::identity;

use super::degree::{OfDegree, centred, exceeds, excess, excess_of_roots, lagged};
use crate::effects::feature::Feature::Degree;
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("inPop", "indegree popularity", |a| indegree(a, identity))
        .formula("sum_j x_ij x_+j")
        .meaning("Actors name those whom many others name.")
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Dyadic),
    Definition::network("inPop.c", "indegree popularity (centred)", |a| {
        indegree(a, centred(a, a.centring[a.own].indegree))
    })
    .formula("sum_j x_ij (x_+j - mean)")
    .meaning("As inPop, but less correlated with density.")
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Dyadic),
    Definition::network("inPopSqrt", "indegree popularity (square root)", |a| {
        indegree(a, f64::sqrt)
    })
    .formula("sum_j x_ij sqrt(x_+j)")
    .meaning("Actors name those whom many others name, with diminishing returns.")
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Dyadic),
    PRESENT_INDEGREE,
    PRESENT_INDEGREE.again("inPop_ego").on(&[Kind::TwoMode]),
    Definition::network("outPop", "outdegree popularity", |a| outdegree(a, a.p, identity))
        .formula(
            "sum_j x_ij x_j+; the target takes the degree at the end (p = 1), the start (0) or \
             both (-1)",
        )
        .meaning("Actors name those who name many others.")
        .p_among(&[1.0, 0.0, -1.0])
        .depends_on(Dependence::Dyadic),
    Definition::network("outPop.c", "outdegree popularity (centred)", |a| {
        outdegree(a, a.p, centred(a, a.centring[a.own].outdegree))
    })
    .formula("sum_j x_ij (x_j+ - mean); p as in outPop")
    .meaning("As outPop, but less correlated with density.")
    .p_among(&[0.0, 1.0, -1.0])
    .depends_on(Dependence::Dyadic),
    Definition::network("outPopSqrt", "outdegree popularity (square root)", |a| {
        outdegree(a, a.p, f64::sqrt)
    })
    .formula("sum_j x_ij sqrt(x_j+); p as in outPop")
    .meaning("Actors name those who name many others, with diminishing returns.")
    .p_among(&[1.0, 0.0, -1.0])
    .depends_on(Dependence::Dyadic),
    Definition::network("outPopMore", "outdegree popularity beyond p", |a| beyond(a, excess))
        .formula("sum_j x_ij max(x_j+ - p, 0)")
        .meaning("Actors name those who name many more than p others.")
        .p_from(0.0, 0.0)
        .depends_on(Dependence::Dyadic),
    Definition::network("outPopSqrtMore", "outdegree popularity beyond p (square root)", |a| {
        beyond(a, excess_of_roots)
    })
    .formula("sum_j x_ij max(sqrt(x_j+) - sqrt(p), 0)")
    .meaning("Actors name those who name more than p others, with diminishing returns.")
    .p_from(0.0, 0.0)
    .depends_on(Dependence::Dyadic),
    Definition::network("outPopThreshold", "popularity of an outdegree above p", |a| {
        beyond(a, exceeds)
    })
    .formula("sum_j x_ij [x_j+ > p]")
    .meaning("Actors name those who name more than p others.")
    .p_from(0.0, 0.0)
    .depends_on(Dependence::Dyadic),
    Definition::network("reciPop", "reciprocal degree popularity", |a| reciprocal(a, identity))
        .formula("sum_j x_ij r_j")
        .meaning("Actors name those who have many mutual ties.")
        .depends_on(Dependence::Dyadic),
    Definition::network("reciPopSqrt", "reciprocal degree popularity (square root)", |a| {
        reciprocal(a, f64::sqrt)
    })
    .formula("sum_j x_ij sqrt(r_j)")
    .meaning("Actors name those who have many mutual ties, with diminishing returns.")
    .depends_on(Dependence::Dyadic),
    Definition::network("degPlus", "degree activity plus popularity", |a| both_ends(a, a.power()))
        .formula("sum_j x_ij (x_i+ + x_j+); the root of each degree if p = 2")
        .meaning("Ties form where either end has many.")
        .on(Kind::UNDIRECTED)
        .p_among(&[1.0, 2.0, 0.0]),
    Definition::network("degPlus.c", "degree activity plus popularity (centred)", |a| {
        both_ends(a, centred(a, a.centring[a.own].outdegree))
    })
    .formula("sum_j x_ij (x_i+ + x_j+ - 2 mean)")
    .meaning("As degPlus, but less correlated with density.")
    .on(Kind::UNDIRECTED),
    Definition::network("outOutAss", "out-out degree assortativity", |a| {
        assortativity(a, Out, Out)
    })
    .formula("sum_j x_ij (x_i+ x_j+)^(1/p)")
    .meaning("Actors who name many choose others who name many.")
    .p_among(&[2.0, 1.0]),
    Definition::network("outInAss", "out-in degree assortativity", |a| assortativity(a, Out, In))
        .formula("sum_j x_ij (x_i+ x_+j)^(1/p)")
        .meaning("Actors who name many choose others whom many name.")
        .on(Kind::NETWORKS)
        .p_among(&[2.0, 1.0]),
    Definition::network("inOutAss", "in-out degree assortativity", |a| assortativity(a, In, Out))
        .formula("sum_j x_ij (x_+i x_j+)^(1/p)")
        .meaning("Actors whom many name choose others who name many.")
        .p_among(&[2.0, 1.0])
        .depends_on(Dependence::Dyadic),
    Definition::network("inInAss", "in-in degree assortativity", |a| assortativity(a, In, In))
        .formula("sum_j x_ij (x_+i x_+j)^(1/p)")
        .meaning("Actors whom many name choose others whom many name.")
        .p_among(&[2.0, 1.0])
        .depends_on(Dependence::Dyadic),
];

const PRESENT_INDEGREE: Definition =
    Definition::network("inPop_dya", "indegree popularity, as it is before the change", |a| {
        let f = centred(a, a.centring[a.own].indegree);
        NetworkEffect::elementary(move |ego, j| f(ego.ties.incoming(j).len() as f64))
            .by_features([Degree(In.of(a.own))], move |_| move |[degree]| f(degree))
    })
    .formula("sum_j x_ij (x_+j - mean); the root of each if p = 2; elementary")
    .meaning("Actors name those whom many name. It is meant for interactions.")
    .on(Kind::NETWORKS)
    .p_among(&[0.0, 1.0, 2.0])
    .depends_on(Dependence::Dyadic);

fn indegree(a: &Arguments, f: impl OfDegree) -> NetworkEffect {
    NetworkEffect::over_ties(move |ego, j| f(ego.ties.incoming(j).len() as f64))
        .alter_degree(In.of(a.own), move |degree| f(degree + 1.0))
}

fn outdegree(&Arguments { own, .. }: &Arguments, lag: f64, f: impl OfDegree) -> NetworkEffect {
    NetworkEffect::over_ties(move |ego, j| f(ego.ties.outgoing(j).len() as f64))
        .alter_degree(Out.of(own), f)
        .targeting(move |ego, j| {
            f(lagged(lag, ego.ties.outgoing(j).len(), ego.state.origins[own].outgoing(j).len()))
        })
}

/// Popularity by a function of the outdegree and `p`.
fn beyond(a: &Arguments, f: fn(f64, f64) -> f64) -> NetworkEffect {
    let p = a.p;
    outdegree(a, 1.0, move |degree| f(degree, p))
}

fn reciprocal(a: &Arguments, f: impl OfDegree) -> NetworkEffect {
    let mutual = Mutual.of(a.own);
    NetworkEffect::over_ties(move |ego, j| f(mutual.degree(ego.state, j) as f64))
        .alter_degree(mutual, f)
        .walk(move |ego, near| {
            for j in ego.incoming().iter().filter(|&j| !ego.names(j)) {
                let degree = mutual.degree(ego.state, j) as f64;
                near.add(j, f(degree + 1.0) - f(degree));
            }
        })
}

fn both_ends(a: &Arguments, f: impl OfDegree) -> NetworkEffect {
    let degree = move |ego: &Ego, actor| f(ego.ties.outgoing(actor).len() as f64);
    // RSiena's statistics of lost and gained ties count a root at one end only.
    let (own, ends) = (a.own, if a.p == 2.0 { 1.0 } else { 2.0 });
    NetworkEffect::over_ties(move |ego, j| degree(ego, ego.actor) + degree(ego, j))
        .ego_outdegree(move |degree| degree * f(degree))
        .alter_degree(In.of(a.own), move |degree| f(degree + 1.0))
        .sided_by_ego(move |ego| ends * f(ego.state.origins[own].outgoing(ego.actor).len() as f64))
}

fn assortativity(a: &Arguments, of_ego: Side, of_alter: Side) -> NetworkEffect {
    let (f, of_ego, of_alter) = (a.power(), of_ego.of(a.own), of_alter.of(a.own));
    // What the tie adds to each degree.
    let [own_gain, alter_gain] = [of_ego.side == Out, of_alter.side == In].map(f64::from);
    let degree = move |ego: &Ego| of_ego.degree(ego.state, ego.actor) as f64;
    let alter = move |ego: &Ego, j| f(of_alter.degree(ego.state, j) as f64);
    let effect = NetworkEffect::over_ties(move |ego, j| f(degree(ego)) * alter(ego, j));
    effect.by_features_and_tie([Degree(of_alter)], Out.of(a.own), move |ego| {
        let d = degree(ego);
        let (fewer, now, more) = (f((d - own_gain).max(0.0)), f(d), f(d + own_gain));
        let sum: f64 = ego.outgoing().iter().map(|h| alter(ego, h)).sum();
        move |[degree], is_named| match is_named {
            true => (now - fewer) * sum + fewer * f(degree),
            false => (more - now) * sum + more * f(degree + alter_gain),
        }
    })
}
