//! Network effects that also depend on the ties that are absent.

use tieflow_graph::Digraph;

use crate::effects::count::Count;
use crate::effects::feature::Feature::Sum;
use crate::effects::paths::Side::{self, In, Out};
use crate::effects::paths::{PathCounts, Route};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Kind};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("nbrDist2", "actors at distance two", distance_two)
        .formula("#{j != i : x_ij = 0, sum_h x_ih x_hj >= 1}")
        .meaning("Actors keep indirect ties indirect. A negative parameter means closure.")
        .on(Kind::ONE_MODE),
    Definition::network("nbrDist2twice", "actors at distance two by two paths", distance_two_twice)
        .formula("#{j != i : x_ij = 0, sum_h x_ih x_hj >= 2}")
        .meaning("Actors keep doubly indirect ties indirect. A negative parameter means closure.")
        .on(Kind::ONE_MODE),
    Definition::network("between", "betweenness", betweenness)
        .formula("sum_(j!=h) x_hi x_ij (1 - x_hj); halved if undirected")
        .meaning("Actors like standing between others who have no tie.")
        .local()
        .on(Kind::ONE_MODE),
    Definition::network("balance", "balance", balance)
        .formula(
            "sum_j x_ij sum_(h!=i,j) (b - |x_ih - x_jh|), b the observed mean of that difference",
        )
        .meaning("Actors name those who make the same choices as they do.")
        .on(Kind::ONE_MODE),
    Definition::network("inStructEq", "structural equivalence of incoming ties", equivalence)
        .formula(
            "sum_j x_ij sum_(h!=i,j) (b - |x_hi - x_hj|), b the observed mean of that difference",
        )
        .meaning("Actors name those who are chosen by the same others as they are."),
    Definition::network("IndTies", "covariate of those at distance two", weighted_distance_two)
        .formula("sum_(j!=i) (1 - x_ij) max_h(x_ih x_hj) v_j")
        .meaning("Actors like having indirect ties to those with high values.")
        .takes(&[Argument::Attribute])
        .on(Kind::ONE_MODE),
];

#[inline]
fn is_stranger(ego: &Ego, other: usize) -> bool {
    (other != ego.actor) & !ego.names(other)
}

/// The number of strangers to whom at least `least` two-paths lead.
fn indirect_ties(a: &Arguments, least: usize) -> NetworkEffect {
    let statistic = move |ego: &Ego, paths: &PathCounts| {
        let is_known = |j| !ego.unknown().has_tie(ego.actor, j);
        let counts = |&j: &usize| (paths.to(j) >= least) & is_stranger(ego, j) & is_known(j);
        paths.reached().filter(counts).count() as f64
    };
    NetworkEffect::of_paths(Route::within(a.own, Out, Out), statistic)
        .counted_once_in(a.arcs_per_tie())
}

/// For each alter, the strangers whom it names and to whom exactly `count` two-paths lead.
fn strangers_beyond(x: usize, count: i32) -> Count {
    let to_strangers = Count::from(Route::within(x, Out, Out)).except(Count::Ego + Out.of(x));
    to_strangers.exactly(count).then(In.of(x))
}

fn distance_two(a: &Arguments) -> NetworkEffect {
    let (named, paths) = (Out.of(a.own), Route::within(a.own, Out, Out));
    // A tie brings all j's friends within reach, less those who are so without it. It also moves j
    // from distance two to one.
    let reached = (Count::from(paths) + (Count::Ego + named)).then(In.of(a.own));
    let lost = Count::from(paths).at_least(1) + reached - strangers_beyond(a.own, 1).among(named);
    indirect_ties(a, 1).alter_degree(named, |degree| degree).count(-1.0, lost)
}

fn distance_two_twice(a: &Arguments) -> NetworkEffect {
    let (named, paths) = (Out.of(a.own), Count::from(Route::within(a.own, Out, Out)));
    // A new tie would be the second path to a stranger; an existing one is.
    let gained = strangers_beyond(a.own, 1).except(named) + strangers_beyond(a.own, 2).among(named);
    indirect_ties(a, 2).count(1.0, gained - paths.at_least(2))
}

fn weighted_distance_two(a: &Arguments) -> NetworkEffect {
    let (v, route) = (a.attributes[0], Route::within(a.own, Out, Out));
    let statistic = move |ego: &Ego, paths: &PathCounts| {
        let is_known = |j| !ego.unknown().has_tie(ego.actor, j);
        let strangers = paths.reached().filter(|&j| is_stranger(ego, j) && is_known(j));
        strangers.map(|j| v.filled(ego.state, j)).sum()
    };
    // As in `distance_two`, with each actor counting for its value.
    let effect = NetworkEffect::of_paths(route, statistic);
    effect.by_features([Sum(route.0, v)], |_| |[sum]| sum).walk_paths(
        route,
        move |ego, paths, near| {
            let values = &ego.state.attributes[v.index].values;
            for k in paths.reached() {
                near.add(k, -values[k]);
                near.add_all_if(is_stranger(ego, k), ego.ties.incoming(k), -values[k]);
            }
            near.add_all(ego.incoming(), -values[ego.actor]);
            for j in ego.outgoing().iter() {
                near.add_all(ego.ties.incoming(j), -values[j]);
                let only_by_j = |k| f64::from((paths.to(k) == 1) & is_stranger(ego, k)) * values[k];
                near.add(j, ego.ties.outgoing(j).iter().map(only_by_j).sum());
            }
        },
    )
}

fn betweenness(a: &Arguments) -> NetworkEffect {
    // An undirected pair is found from both its ends, and the target counts it twice.
    let weight = a.arcs_per_tie().recip();
    let brokered = move |ego: &Ego, j| {
        if ego.unknown().tie_count() == 0 {
            let closed =
                ego.ties.overlap(ego.actor, j) + usize::from(ego.ties.has_tie(j, ego.actor));
            return weight * (ego.incoming().len() - closed) as f64;
        }
        let is_open =
            |&h: &usize| h != j && !ego.ties.has_tie(h, j) && !ego.unknown().has_tie(h, j);
        weight * ego.incoming().iter().filter(is_open).count() as f64
    };
    NetworkEffect::over_ties(brokered)
        .counted_once_in(weight)
        .ego(|ego, _| ego.incoming().len() as f64)
        .count(-1.0, Count::from(In.of(a.own)) + Route::within(a.own, In, Out))
}

/// For each third actor, `mean` less whether ego and `j` differ in their tie on one side.
fn agreement(ego: &Ego, j: usize, side: Side, mean: f64) -> f64 {
    let (i, unknown) = (ego.actor, ego.unknown());
    let ends = if side == Out { Digraph::outgoing } else { Digraph::incoming };
    let unknown_to_either = match side {
        _ if unknown.tie_count() == 0 => 0,
        Out => unknown.count_from([i, j]),
        _ => unknown.count_to([i, j]),
    };
    let is_known = |a, h| !if side == Out { unknown.has_tie(a, h) } else { unknown.has_tie(h, a) };
    let only = |a: usize, b: usize| {
        let differs = |&h: &usize| {
            h != b && !ends(ego.ties, b).contains(h) && is_known(a, h) && is_known(b, h)
        };
        ends(ego.ties, a).iter().filter(differs).count()
    };
    let thirds = ego.ties.actor_count() - 2 - unknown_to_either;
    mean * thirds as f64 - (only(i, j) + only(j, i)) as f64
}

fn equivalence(a: &Arguments) -> NetworkEffect {
    let (mean, thirds) = (a.centring[a.own].incoming_disagreement, a.actors as f64 - 2.0);
    NetworkEffect::over_ties(move |ego, j| agreement(ego, j, In, mean))
        .ego(move |ego, _| mean * thirds - ego.incoming().len() as f64)
        .alter_degree(In.of(a.own), |degree| -degree)
        .count(1.0, In.of(a.own))
        .count(2.0, Route::within(a.own, In, Out))
}

fn balance(a: &Arguments) -> NetworkEffect {
    let (mean, actors) = (a.centring[a.own].disagreement, a.actors);
    // As if nobody agreed with j, or named j; the counts then find those who do.
    NetworkEffect::over_ties(move |ego, j| agreement(ego, j, Out, mean))
        .ego_outdegree(move |degree| degree * (mean * (actors - 2) as f64 - (degree - 1.0)))
        .alter_degree(Out.of(a.own), |degree| -degree)
        .count(1.0, In.of(a.own))
        .count(2.0, Count::from(Route::within(a.own, Out, Out)) + Route::within(a.own, Out, In))
}
