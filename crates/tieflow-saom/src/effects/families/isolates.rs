//! Network effects of having no ties, or very few.

use tieflow_graph::Digraph;

use crate::effects::feature::Feature::Degree;
use crate::effects::paths::Side::{In, Out};
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("outIso", "out-isolate", |_| out_isolate().sided_whole())
        .formula("[x_i+ = 0]")
        .meaning("Actors like naming nobody.")
        .local()
        .on(Kind::NETWORKS),
    Definition::network("isolateNet", "network isolate", network_isolate)
        .formula("[x_i+ = x_+i = 0]")
        .meaning("Actors whom nobody names like naming nobody.")
        .local()
        .on(Kind::ONE_MODE),
    Definition::network("inIsDegree", "outdegree of in-isolates", |_| {
        NetworkEffect::of_activity(|ego| f64::from(ego.incoming().is_empty()))
    })
    .formula("x_i+ [x_+i = 0]")
    .meaning("Actors whom nobody names want more ties.")
    .local()
    .depends_on(Dependence::Ego),
    Definition::network("isolatePop", "isolate popularity", |a| {
        let is_alone =
            |ties: &Digraph, j| ties.incoming(j).len() == 1 && ties.outgoing(j).is_empty();
        to_isolates(a, NetworkEffect::over_ties(move |ego, j| f64::from(is_alone(ego.ties, j))))
    })
    .formula("sum_j x_ij [x_+j = 1, x_j+ = 0]")
    .meaning("Actors name those who have no other tie at all.")
    .depends_on(Dependence::Dyadic),
    Definition::network("antiIso", "anti isolates", |a| {
        to_isolates(a, named_nodes(|ties, j| ties.outgoing(j).is_empty())).sided_whole()
    })
    .formula("sum_j [x_+j > 0, x_j+ = 0], j != i")
    .meaning("Actors name those who would otherwise have no tie at all.")
    .depends_on(Dependence::Dyadic),
    Definition::network("antiInIso", "anti in-isolates", |a| indegree_at_least(a, 1))
        .formula("sum_j [x_+j > 0], j != i")
        .meaning("Actors name those whom nobody else names.")
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Dyadic),
    NAMED_TWICE,
    NAMED_TWICE.again("in2Plus"),
    Definition::network("in3Plus", "indegree at least 3", |a| {
        indegree_at_least(a, 3).sided_whole()
    })
    .formula("sum_j [x_+j >= 3], j != i")
    .meaning("Actors name those whom just two others name.")
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Dyadic),
];

const NAMED_TWICE: Definition = Definition::network("antiInIso2", "indegree at least 2", |a| {
    indegree_at_least(a, 2).sided_whole()
})
.formula("sum_j [x_+j >= 2], j != i")
.meaning("Actors name those whom just one other names.")
.on(Kind::NETWORKS)
.depends_on(Dependence::Dyadic);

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

/// The number of nodes that are named, and of which something more holds.
fn named_nodes(holds: impl Fn(&Digraph, usize) -> bool + Copy + Shared) -> NetworkEffect {
    let count = move |ego: &Ego| {
        let others = (0..ego.ties.alter_count()).filter(|&j| j != ego.blank());
        others.filter(|&j| !ego.ties.incoming(j).is_empty() && holds(ego.ties, j)).count() as f64
    };
    // The target counts each such node once, so its ties share it.
    NetworkEffect::of_ego(count).targeting(move |ego, j| {
        f64::from(holds(ego.ties, j)) / ego.ties.incoming(j).len().max(1) as f64
    })
}

fn indegree_at_least(a: &Arguments, least: usize) -> NetworkEffect {
    named_nodes(move |ties, j| ties.incoming(j).len() >= least)
        .alter_degree(In.of(a.own), move |degree| f64::from(degree + 1.0 == least as f64))
}

/// Adds one for an alter who has no tie but perhaps ego's.
fn to_isolates(a: &Arguments, effect: NetworkEffect) -> NetworkEffect {
    let degrees = [In, Out].map(|side| Degree(side.of(a.own)));
    effect.by_features_and_tie(degrees, Out.of(a.own), |_| {
        |[indegree, outdegree], is_named| f64::from(indegree + outdegree == f64::from(is_named))
    })
}
