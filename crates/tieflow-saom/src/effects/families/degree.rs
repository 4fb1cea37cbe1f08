//! Network effects of degrees and reciprocity.

use std::convert::identity;

use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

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
    Definition::network("inPop", "indegree popularity", |a| indegree_popularity(a, identity))
        .formula("sum_j x_ij x_+j")
        .meaning("Actors name those whom many others name.")
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Dyadic),
    Definition::network("inPopSqrt", "indegree popularity (square root)", |a| {
        indegree_popularity(a, f64::sqrt)
    })
    .formula("sum_j x_ij sqrt(x_+j)")
    .meaning("Actors name those whom many others name, with diminishing returns.")
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Dyadic),
    Definition::network("outPop", "outdegree popularity", |a| outdegree_popularity(a, identity))
        .formula(
            "sum_j x_ij x_j+; the target takes the degree at the end (p = 1), the start (0) or \
             both (-1)",
        )
        .meaning("Actors name those who name many others.")
        .p_among(&[1.0, 0.0, -1.0])
        .depends_on(Dependence::Dyadic),
    Definition::network("outPopSqrt", "outdegree popularity (square root)", |a| {
        outdegree_popularity(a, f64::sqrt)
    })
    .formula("sum_j x_ij sqrt(x_j+); p as in outPop")
    .meaning("Actors name those who name many others, with diminishing returns.")
    .p_among(&[1.0, 0.0, -1.0])
    .depends_on(Dependence::Dyadic),
    Definition::network("reciPop", "reciprocal degree popularity", |a| {
        reciprocal_popularity(a, identity)
    })
    .formula("sum_j x_ij r_j")
    .meaning("Actors name those who have many mutual ties.")
    .depends_on(Dependence::Dyadic),
    Definition::network("reciPopSqrt", "reciprocal degree popularity (square root)", |a| {
        reciprocal_popularity(a, f64::sqrt)
    })
    .formula("sum_j x_ij sqrt(r_j)")
    .meaning("Actors name those who have many mutual ties, with diminishing returns.")
    .depends_on(Dependence::Dyadic),
    Definition::network("inAct", "indegree activity", |a| indegree_activity(a, identity))
        .formula("x_i+ x_+i; p as in outPop")
        .meaning("Actors whom many name want more ties.")
        .local()
        .p_among(&[1.0, 0.0, -1.0])
        .depends_on(Dependence::Ego),
    Definition::network("inActSqrt", "indegree activity (square root)", |a| {
        indegree_activity(a, f64::sqrt)
    })
    .formula("x_i+ sqrt(x_+i); p as in outPop")
    .meaning("Actors whom many name want more ties, with diminishing returns.")
    .local()
    .p_among(&[1.0, 0.0, -1.0])
    .depends_on(Dependence::Ego),
    Definition::network("outAct", "outdegree activity", |_| outdegree_activity(identity))
        .formula("x_i+^2")
        .meaning("Actors with many ties want more.")
        .local()
        .on(Kind::NETWORKS),
    Definition::network("outActSqrt", "outdegree activity (square root)", |_| {
        outdegree_activity(f64::sqrt)
    })
    .formula("x_i+^1.5")
    .meaning("Actors with many ties want more, with diminishing returns.")
    .local()
    .on(Kind::NETWORKS),
    Definition::network("reciAct", "reciprocal degree activity", reciprocal_activity)
        .formula("x_i+ r_i^(1/p)")
        .meaning("Actors with many mutual ties want more ties.")
        .p_among(&[1.0, 2.0]),
    Definition::network("degPlus", "degree activity plus popularity", degree_of_both)
        .formula("sum_j x_ij (x_i+^(1/p) + x_j+^(1/p))")
        .meaning("Ties form where either end has many.")
        .on(Kind::UNDIRECTED)
        .p_among(&[1.0, 2.0]),
    Definition::network("outTrunc", "truncated outdegree", truncated_outdegree)
        .formula("min(x_i+, p)")
        .meaning("Actors want their first p ties more than further ones.")
        .local()
        .on(Kind::NETWORKS)
        .p_from(1.0, 1.0),
    Definition::network("outInv", "inverse outdegree", |&Arguments { p, .. }| {
        NetworkEffect::of_outdegree(move |degree| (degree + p).recip())
    })
    .formula("1 / (x_i+ + p)")
    .meaning("Actors with few ties want them least.")
    .on(Kind::NETWORKS)
    .p_from(1.0, 1.0),
    Definition::network("outIso", "out-isolate", |_| out_isolate())
        .formula("[x_i+ = 0]")
        .meaning("Actors like naming nobody.")
        .on(Kind::NETWORKS),
    Definition::network("isolateNet", "network isolate", network_isolate)
        .formula("[x_i+ = x_+i = 0]")
        .meaning("Actors whom nobody names like naming nobody.")
        .on(Kind::ONE_MODE),
    Definition::network("antiInIso", "anti in-isolates", against_isolates)
        .formula("sum_j [x_+j > 0], j != i")
        .meaning("Actors name those whom nobody else names.")
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Dyadic),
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

/// A degree's identity or square root.
trait Power: Fn(f64) -> f64 + Copy + Shared {}
impl<F: Fn(f64) -> f64 + Copy + Shared> Power for F {}

pub(super) fn reciprocity(a: &Arguments) -> NetworkEffect {
    NetworkEffect::of_ego(|ego| ego.outgoing().count_common(ego.incoming()) as f64)
        .shares(|ego, j| f64::from(ego.is_named_by(j)))
        .count(1.0, In.of(a.own))
}

fn indegree_popularity(a: &Arguments, f: impl Power) -> NetworkEffect {
    NetworkEffect::over_ties(move |ego, j| f(ego.ties.incoming(j).len() as f64))
        .alter_degree(In.of(a.own), move |degree| f(degree + 1.0))
}

/// A degree as the target takes it: at the end of the period, at its start, or the sum of both.
fn lagged(p: f64, now: usize, at_start: usize) -> f64 {
    (usize::from(p != 0.0) * now + usize::from(p <= 0.0) * at_start) as f64
}

fn outdegree_popularity(&Arguments { own, p, .. }: &Arguments, f: impl Power) -> NetworkEffect {
    NetworkEffect::over_ties(move |ego, j| f(ego.ties.outgoing(j).len() as f64))
        .alter_degree(Out.of(own), f)
        .targeting(move |ego, j| {
            f(lagged(p, ego.ties.outgoing(j).len(), ego.state.origins[own].outgoing(j).len()))
        })
}

fn reciprocal_popularity(a: &Arguments, f: impl Power) -> NetworkEffect {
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

fn indegree_activity(&Arguments { own, p, .. }: &Arguments, f: impl Power) -> NetworkEffect {
    let share = move |ego: &Ego, _| {
        f(lagged(p, ego.incoming().len(), ego.state.origins[own].incoming(ego.actor).len()))
    };
    NetworkEffect::of_activity(move |ego| f(ego.incoming().len() as f64))
        .targeting(share)
        .credited_at_start()
}

fn outdegree_activity(f: impl Power) -> NetworkEffect {
    NetworkEffect::of_outdegree(move |degree| degree * f(degree))
        .shares(move |ego, _| f(ego.outgoing().len() as f64))
        .credited_at_start()
}

fn reciprocal_activity(a: &Arguments) -> NetworkEffect {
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

fn degree_of_both(a: &Arguments) -> NetworkEffect {
    let f = a.power();
    let degree = move |ego: &Ego, actor| f(ego.ties.outgoing(actor).len() as f64);
    NetworkEffect::over_ties(move |ego, j| degree(ego, ego.actor) + degree(ego, j))
        .ego_outdegree(move |degree| degree * f(degree))
        .alter_degree(In.of(a.own), move |degree| f(degree + 1.0))
}

fn truncated_outdegree(&Arguments { p, .. }: &Arguments) -> NetworkEffect {
    NetworkEffect::of_outdegree(move |degree| degree.min(p.floor()))
}

fn out_isolate() -> NetworkEffect {
    NetworkEffect::of_outdegree(|degree| f64::from(degree == 0.0))
}

fn network_isolate(a: &Arguments) -> NetworkEffect {
    if a.kind == Kind::Undirected {
        return out_isolate();
    }
    NetworkEffect::of_ego(|ego| f64::from(ego.outgoing().is_empty() && ego.incoming().is_empty()))
        .ego(|ego, degree| -f64::from(degree == 0.0 && ego.incoming().is_empty()))
}

fn against_isolates(a: &Arguments) -> NetworkEffect {
    let named = |ego: &Ego| {
        let others = (0..ego.ties.alter_count()).filter(|&j| j != ego.blank());
        others.filter(|&j| !ego.ties.incoming(j).is_empty()).count() as f64
    };
    // The target counts each node that is named once.
    NetworkEffect::of_ego(named)
        .alter_degree(In.of(a.own), |degree| f64::from(degree == 0.0))
        .targeting(|ego, j| (ego.ties.incoming(j).len().max(1) as f64).recip())
}

fn assortativity(a: &Arguments, of_ego: Side, of_alter: Side) -> NetworkEffect {
    let (f, of_ego, of_alter) = (a.power(), of_ego.of(a.own), of_alter.of(a.own));
    // The alter's factor once the tie exists.
    let alter = move |ego: &Ego, j| {
        f((of_alter.degree(ego.state, j) + usize::from(of_alter.side == In && !ego.names(j)))
            as f64)
    };
    let degree = move |ego: &Ego| of_ego.degree(ego.state, ego.actor) as f64;
    NetworkEffect::over_ties(move |ego, j| f(degree(ego)) * alter(ego, j)).row(move |ego, row| {
        let d = degree(ego);
        let (fewer, now, more) = (f((d - 1.0).max(0.0)), f(d), f(d + 1.0));
        let sum: f64 = ego.outgoing().iter().map(|h| alter(ego, h)).sum();
        let change = |j| match (of_ego.side, ego.names(j)) {
            (Out, true) => now * sum - fewer * (sum - alter(ego, j)),
            (Out, false) => more * (sum + alter(ego, j)) - now * sum,
            _ => now * alter(ego, j),
        };
        row.iter_mut().enumerate().for_each(|(j, cell)| *cell = change(j));
    })
}
