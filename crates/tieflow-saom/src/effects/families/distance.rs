//! Network effects that also depend on the ties that are absent.

use crate::effects::paths::Side::Out;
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
fn indirect_ties(a: &Arguments, least: usize) -> (Route, NetworkEffect) {
    let statistic = move |ego: &Ego, paths: &PathCounts| {
        let unknown = ego.unknown().outgoing(ego.actor);
        let counts =
            |&j: &usize| (paths.to(j) >= least) & is_stranger(ego, j) & !unknown.contains(j);
        paths.reached().filter(counts).count() as f64
    };
    let route = Route::within(a.own, Out, Out);
    (route, NetworkEffect::of_paths(route, statistic).counted_once_in(a.arcs_per_tie()))
}

/// The strangers who would have too few paths without ego's tie to `j`.
#[inline]
fn kept_by(ego: &Ego, paths: &PathCounts, j: usize, least: usize) -> f64 {
    let needs_j = |&h: &usize| is_stranger(ego, h) & (paths.to(h) == least);
    ego.ties.outgoing(j).iter().filter(needs_j).count() as f64
}

fn distance_two(a: &Arguments) -> NetworkEffect {
    let (route, effect) = indirect_ties(a, 1);
    // A tie brings all j's friends within reach, less those who are within reach already.
    effect.alter_degree(route.1, |degree| degree).walk_paths(route, |ego, paths, near| {
        near.add_all(ego.incoming(), -1.0);
        for h in paths.reached() {
            near.add_all_if(is_stranger(ego, h), ego.ties.incoming(h), -1.0);
            // Naming h moves h from distance two to one.
            near.add(h, -1.0);
        }
        for j in ego.outgoing().iter() {
            near.add_all(ego.ties.incoming(j), -1.0);
            near.add(j, kept_by(ego, paths, j, 1));
        }
    })
}

fn distance_two_twice(a: &Arguments) -> NetworkEffect {
    let (route, effect) = indirect_ties(a, 2);
    effect.walk_paths(route, |ego, paths, near| {
        for h in paths.reached() {
            near.add_all_if(is_stranger(ego, h) & (paths.to(h) == 1), ego.ties.incoming(h), 1.0);
            near.add_if(paths.to(h) >= 2, h, -1.0);
        }
        // An existing tie is the one path of those just counted, and not a second.
        for j in ego.outgoing().iter() {
            near.add(j, kept_by(ego, paths, j, 2) - kept_by(ego, paths, j, 1));
        }
    })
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
        .walk(|ego, near| {
            near.add_all(ego.incoming(), -1.0);
            ego.incoming().iter().for_each(|h| near.add_all(ego.ties.outgoing(h), -1.0));
        })
}

fn balance(a: &Arguments) -> NetworkEffect {
    let (mean, actors) = (a.norms[a.own].disagreement, a.actors);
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
    // As if nobody agreed with j, or named j; the walk then finds those who do.
    NetworkEffect::over_ties(agreement)
        .ego_outdegree(move |degree| degree * (mean * (actors - 2) as f64 - (degree - 1.0)))
        .alter_degree(Out.of(a.own), |degree| -degree)
        .walk(|ego, near| {
            near.add_all(ego.incoming(), 1.0);
            for h in ego.outgoing().iter() {
                near.add_all(ego.ties.outgoing(h), 2.0);
                near.add_all(ego.ties.incoming(h), 2.0);
            }
        })
}
