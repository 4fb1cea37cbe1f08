//! Network effects of triads and two-paths. Ego is `i`, the alter `j`, and a third actor `h`.

use std::sync::Arc;

use tieflow_graph::Direction;

use super::neighborhood::Route;
use super::shape::NetworkEffect;
use super::{Arguments, Build, Definition};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition {
        name: "transTrip",
        title: "transitive triplets",
        formula: "sum_jh x_ij x_ih x_hj",
        meaning: "Actors name their friends' friends, the more so the more paths lead there.",
        arguments: &[],
        default_p: None,
        build: Build::Network(transitive_triplets),
    },
    Definition {
        name: "transRecTrip",
        title: "transitive reciprocated triplets",
        formula: "sum_jh x_ij x_ji x_ih x_hj",
        meaning: "Reciprocity and transitivity strengthen each other.",
        arguments: &[],
        default_p: None,
        build: Build::Network(transitive_reciprocated_triplets),
    },
    Definition {
        name: "cycle3",
        title: "three-cycles",
        formula: "sum_jh x_ij x_jh x_hi",
        meaning: "Actors close cycles: exchange is generalised, and not hierarchical.",
        arguments: &[],
        default_p: None,
        build: Build::Network(three_cycles),
    },
    Definition {
        name: "transTies",
        title: "transitive ties",
        formula: "sum_j x_ij max_h(x_ih x_hj)",
        meaning: "Actors name their friends' friends; one path counts as much as many.",
        arguments: &[],
        default_p: None,
        build: Build::Network(transitive_ties),
    },
    Definition {
        name: "nbrDist2",
        title: "actors at distance two",
        formula: "#{j != i : x_ij = 0, max_h(x_ih x_hj) = 1}",
        meaning: "Actors keep indirect ties indirect. A negative parameter means closure.",
        arguments: &[],
        default_p: None,
        build: Build::Network(distance_two),
    },
    Definition {
        name: "gwespFF",
        title: "geometrically weighted edgewise shared partners",
        formula: "sum_j x_ij e^a (1 - (1 - e^-a)^(sum_h x_ih x_hj)), a = p / 100; elementary",
        meaning: "Actors name their friends' friends; each further path counts for less.",
        arguments: &[],
        default_p: Some(69.0),
        build: Build::Network(|arguments| gwesp(Route::FORWARD, arguments)),
    },
];

fn transitive_triplets(_: &Arguments) -> NetworkEffect {
    NetworkEffect::over_ties(|ego, j| ego.two_paths_to(j) as f64).walk(|ego, near| {
        // The tie closes i -> h -> j, or opens i -> j -> h.
        for h in ego.outgoing().iter() {
            near.add_all(ego.ties.outgoing(h), 1.0);
            near.add_all(ego.ties.incoming(h), 1.0);
        }
    })
}

fn transitive_reciprocated_triplets(_: &Arguments) -> NetworkEffect {
    let closed = |ego: &Ego, j| if ego.is_named_by(j) { ego.two_paths_to(j) as f64 } else { 0.0 };
    NetworkEffect::over_ties(closed).walk(|ego, near| {
        for admirer in ego.incoming().iter() {
            // As j it makes the tie mutual; as h it is the far end of i -> j -> h.
            let paths = ego.two_paths_to(admirer);
            near.add_if(paths > 0, admirer, paths as f64);
            near.add_all_if(ego.names(admirer), ego.ties.incoming(admirer), 1.0);
        }
    })
}

fn three_cycles(_: &Arguments) -> NetworkEffect {
    NetworkEffect::over_ties(|ego, j| ego.ties.outgoing(j).count_common(ego.incoming()) as f64)
        .counted_once_in(3.0)
        .walk(|ego, near| {
            ego.incoming().iter().for_each(|h| near.add_all(ego.ties.incoming(h), 1.0));
        })
}

fn transitive_ties(_: &Arguments) -> NetworkEffect {
    NetworkEffect::over_ties(|ego, j| f64::from(ego.two_paths_to(j) > 0)).walk_paths(
        Route::FORWARD,
        |ego, paths, near| {
            paths.reached().for_each(|j| near.add(j, 1.0));
            // The tie also counts for each i -> h of which it would be, or is, the only support.
            for h in ego.outgoing().iter() {
                near.add_all_if(paths.to(h) == 0, ego.ties.incoming(h), 1.0);
                if paths.to(h) == 1 {
                    ego.ties.incoming(h).iter().for_each(|j| near.add_if(ego.names(j), j, 1.0));
                }
            }
        },
    )
}

fn distance_two(_: &Arguments) -> NetworkEffect {
    let statistic = |ego: &Ego| {
        let mut ends = Vec::with_capacity(64);
        ego.outgoing().iter().for_each(|h| ends.extend(ego.ties.outgoing(h).iter()));
        ends.retain(|&j| j != ego.actor && !ego.names(j) && ego.is_known(j));
        ends.sort_unstable();
        ends.dedup();
        ends.len() as f64
    };
    // A tie brings all j's friends within reach, less those who are within reach already.
    NetworkEffect::of_ego(statistic).alter_degree(Direction::Out, |degree| degree).walk_paths(
        Route::FORWARD,
        |ego, paths, near| {
            let is_stranger = |h: usize| (h != ego.actor) & !ego.names(h);
            near.add_all(ego.incoming(), -1.0);
            for h in paths.reached() {
                near.add_all_if(is_stranger(h), ego.ties.incoming(h), -1.0);
                // Naming h moves h from distance two to one.
                near.add(h, -1.0);
            }
            for j in ego.outgoing().iter() {
                near.add_all(ego.ties.incoming(j), -1.0);
                let only_through_j = |&h: &usize| is_stranger(h) & (paths.to(h) == 1);
                near.add(j, ego.ties.outgoing(j).iter().filter(only_through_j).count() as f64);
            }
        },
    )
}

fn gwesp(route: Route, arguments: &Arguments) -> NetworkEffect {
    // Summed as a geometric series, which stays exact where the closed form would cancel.
    let ratio = 1.0 - (-arguments.p / 100.0).exp();
    let series = std::iter::successors(Some(0.0), |sum| Some(1.0 + ratio * sum));
    let weights: Arc<[f64]> = series.take(arguments.actors).collect();
    let plain_weights = Arc::clone(&weights);
    NetworkEffect::elementary(move |ego, j| {
        let middles = ego.ties.neighbors(ego.actor, route.0).iter();
        plain_weights[middles.filter(|&h| ego.ties.neighbors(h, route.1).contains(j)).count()]
    })
    .walk_paths(route, move |_, paths, near| {
        paths.reached().for_each(|j| near.add(j, weights[paths.to(j)]));
    })
}
