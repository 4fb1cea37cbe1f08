//! Network effects that also depend on the ties that are absent.

use crate::effects::count::Count;
use crate::effects::paths::Side::{In, Out};
use crate::effects::paths::{PathCounts, Route};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Arguments, Definition, Kind};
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
        .on(Kind::ONE_MODE),
    Definition::network("balance", "balance", balance)
        .formula(
            "sum_j x_ij sum_(h!=i,j) (b - |x_ih - x_jh|), b the observed mean of that difference",
        )
        .meaning("Actors name those who make the same choices as they do.")
        .on(Kind::ONE_MODE),
];

#[inline]
fn is_stranger(ego: &Ego, other: usize) -> bool {
    (other != ego.actor) & !ego.names(other)
}

/// The number of strangers to whom at least `least` two-paths lead.
fn indirect_ties(a: &Arguments, least: usize) -> NetworkEffect {
    let statistic = move |ego: &Ego, paths: &PathCounts| {
        let unknown = ego.unknown().outgoing(ego.actor);
        let counts =
            |&j: &usize| (paths.to(j) >= least) & is_stranger(ego, j) & !unknown.contains(j);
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

fn betweenness(a: &Arguments) -> NetworkEffect {
    // An undirected pair is found from both its ends, and the target counts it twice.
    let weight = a.arcs_per_tie().recip();
    let brokered = move |ego: &Ego, j| {
        let is_open =
            |&h: &usize| h != j && !ego.ties.has_tie(h, j) && !ego.unknown().has_tie(h, j);
        weight * ego.incoming().iter().filter(is_open).count() as f64
    };
    NetworkEffect::over_ties(brokered)
        .counted_once_in(weight)
        .ego(|ego, _| ego.incoming().len() as f64)
        .count(-1.0, Count::from(In.of(a.own)) + Route::within(a.own, In, Out))
}

fn balance(a: &Arguments) -> NetworkEffect {
    let (mean, actors) = (a.centring[a.own].disagreement, a.actors);
    let agreement = move |ego: &Ego, j| {
        let (i, unknown) = (ego.actor, ego.unknown());
        let [own, theirs] = [i, j].map(|actor| unknown.outgoing(actor));
        let unknown_to_either = own.len() + theirs.len()
            - own.count_common(theirs)
            - usize::from(own.contains(j))
            - usize::from(theirs.contains(i));
        let only = |a: usize, b: usize| {
            let differs = |&h: &usize| h != b && !ego.ties.has_tie(b, h) && !unknown.has_tie(b, h);
            ego.ties.outgoing(a).iter().filter(differs).count()
        };
        mean * (actors - 2 - unknown_to_either) as f64 - (only(i, j) + only(j, i)) as f64
    };
    // As if nobody agreed with j, or named j; the counts then find those who do.
    NetworkEffect::over_ties(agreement)
        .ego_outdegree(move |degree| degree * (mean * (actors - 2) as f64 - (degree - 1.0)))
        .alter_degree(Out.of(a.own), |degree| -degree)
        .count(1.0, In.of(a.own))
        .count(2.0, Count::from(Route::within(a.own, Out, Out)) + Route::within(a.own, Out, In))
}
