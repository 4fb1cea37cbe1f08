//! Network effects of triads.

use super::shared::two_paths;
use crate::effects::paths::Route;
use crate::effects::paths::Side::{In, Out};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("transTrip", "transitive triplets", transitive_triplets)
        .formula("sum_jh x_ij x_ih x_hj")
        .meaning("Actors name their friends' friends, the more so the more paths lead there."),
    Definition::network("transTrip1", "transitive triplets, closing a two-path", |a| {
        two_paths(Route::within(a.own, Out, Out))
    })
    .formula("sum_j x_ij sum_h x_ih x_hj; elementary")
    .meaning("Actors name their friends' friends.")
    .depends_on(Dependence::Dyadic),
    Definition::network("transTrip2", "transitive triplets, closing an in-star", |a| {
        two_paths(Route::within(a.own, Out, In))
    })
    .formula("sum_j x_ij sum_h x_ih x_jh; elementary")
    .meaning("Actors name those who name their friends.")
    .depends_on(Dependence::Dyadic),
    Definition::network("transTriads", "transitive triads", transitive_triads)
        .formula("sum_(j<h) x_ij x_ih x_hj")
        .meaning("Actors close triangles.")
        .on(Kind::UNDIRECTED),
    Definition::network("transMedTrip", "transitive mediated triplets", mediated_triplets)
        .formula("sum_jh x_ij x_hi x_hj")
        .meaning("Actors name those whom their admirers name.")
        .depends_on(Dependence::Dyadic),
    Definition::network(
        "transRecTrip",
        "transitive reciprocated triplets",
        transitive_reciprocated_triplets,
    )
    .formula("sum_jh x_ij x_ji x_ih x_hj")
    .meaning("Reciprocity and transitivity strengthen each other."),
    Definition::network("cycle3", "three-cycles", three_cycles)
        .formula("sum_jh x_ij x_jh x_hi")
        .meaning("Actors close cycles: exchange is generalised, and not hierarchical.")
        .depends_on(Dependence::Dyadic),
    Definition::network("transTies", "transitive ties", transitive_ties)
        .formula("sum_j x_ij max_h(x_ih x_hj)")
        .meaning("Actors name their friends' friends; one path counts as much as many.")
        .on(Kind::ONE_MODE),
    Definition::network("denseTriads", "dense triads", dense_triads)
        .formula("sum_jh x_ij [i, j and h have at least p ties]")
        .meaning("Actors like being in triads that are nearly or wholly complete.")
        .p_among(&[5.0, 6.0]),
];

fn transitive_triplets(_: &Arguments) -> NetworkEffect {
    NetworkEffect::over_ties(|ego, j| ego.two_paths_to(j) as f64).walk(|ego, near| {
        // The tie closes i -> h -> j, or opens i -> j -> h.
        let ties = ego.ties;
        for h in ego.outgoing().iter() {
            near.add_all(ties.outgoing(h), 1.0);
            near.add_all(ties.incoming(h), 1.0);
        }
    })
}

fn transitive_triads(_: &Arguments) -> NetworkEffect {
    NetworkEffect::over_ties(|ego, j| 0.5 * ego.two_paths_to(j) as f64).counted_once_in(3.0).walk(
        |ego, near| ego.outgoing().iter().for_each(|h| near.add_all(ego.ties.outgoing(h), 1.0)),
    )
}

fn mediated_triplets(a: &Arguments) -> NetworkEffect {
    two_paths(Route::within(a.own, In, Out))
}

fn transitive_reciprocated_triplets(_: &Arguments) -> NetworkEffect {
    let closed = |ego: &Ego, j| if ego.is_named_by(j) { ego.two_paths_to(j) as f64 } else { 0.0 };
    NetworkEffect::over_ties(closed).walk(|ego, near| {
        let (ties, friends) = (ego.ties, ego.outgoing());
        for admirer in ego.incoming().iter() {
            // As j it makes the tie mutual; as h it is the far end of i -> j -> h.
            let paths = friends.count_common(ties.incoming(admirer));
            near.add_if(paths > 0, admirer, paths as f64);
            near.add_all_if(friends.contains(admirer), ties.incoming(admirer), 1.0);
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

fn transitive_ties(a: &Arguments) -> NetworkEffect {
    NetworkEffect::over_ties(|ego, j| f64::from(ego.two_paths_to(j) > 0)).walk_paths(
        Route::within(a.own, Out, Out),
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

fn dense_triads(a: &Arguments) -> NetworkEffect {
    let least = a.p as usize;
    let between =
        |ego: &Ego, a, b| usize::from(ego.ties.has_tie(a, b)) + usize::from(ego.ties.has_tie(b, a));
    // The ties of a triad, but for that from i to j.
    let others = move |ego: &Ego, j, h| {
        usize::from(ego.is_named_by(j)) + between(ego, ego.actor, h) + between(ego, h, j)
    };
    let triads = move |ego: &Ego, j| {
        let thirds = adjacent(ego, ego.actor).filter(|&h| h != j);
        thirds.filter(|&h| others(ego, j, h) + 1 >= least).count() as f64
    };
    NetworkEffect::over_ties(triads).walk(move |ego, near| {
        for h in adjacent(ego, ego.actor) {
            for j in adjacent(ego, h) {
                // A triad that this tie makes dense also starts to count for the tie to h.
                let ties = others(ego, j, h) + 1;
                near.add_if(ties >= least, j, 1.0 + f64::from(ties == least && ego.names(h)));
            }
        }
    })
}

/// Those with a tie to or from an actor.
fn adjacent<'a>(ego: &Ego<'a>, actor: usize) -> impl Iterator<Item = usize> + 'a {
    let (named, admirers) = (ego.ties.outgoing(actor), ego.ties.incoming(actor));
    named.iter().chain(admirers.iter().filter(|&other| !named.contains(other)))
}
