//! Network effects of triads.

use super::shared::two_paths;
use crate::effects::count::Count;
use crate::effects::paths::Route;
use crate::effects::paths::Side::{In, Mutual, Out};
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("transTrip", "transitive triplets", transitive_triplets)
        .formula("sum_jh x_ij x_ih x_hj")
        .meaning("Actors name their friends' friends, the more so the more paths lead there.")
        .local(),
    Definition::network("transTrip1", "transitive triplets, closing a two-path", |a| {
        two_paths(Route::within(a.own, Out, Out))
    })
    .formula("sum_j x_ij sum_h x_ih x_hj; elementary")
    .meaning("Actors name their friends' friends.")
    .local()
    .depends_on(Dependence::Dyadic),
    Definition::network("transTrip2", "transitive triplets, closing an in-star", |a| {
        // As in RSiena, a triplet is the share of the tie that closes its two-path.
        two_paths(Route::within(a.own, Out, In)).shares(|ego, j| ego.two_paths_to(j) as f64)
    })
    .formula("sum_j x_ij sum_h x_ih x_jh; elementary")
    .meaning("Actors name those who name their friends.")
    .local()
    .depends_on(Dependence::Dyadic),
    Definition::network("transTriads", "transitive triads", transitive_triads)
        .formula("sum_(j<h) x_ij x_ih x_hj")
        .meaning("Actors close triangles.")
        .on(Kind::UNDIRECTED),
    Definition::network("transMedTrip", "transitive mediated triplets", mediated_triplets)
        .formula("sum_jh x_ij x_hi x_hj")
        .meaning("Actors name those whom their admirers name.")
        .local()
        .depends_on(Dependence::Dyadic),
    Definition::network(
        "transRecTrip",
        "transitive reciprocated triplets",
        transitive_reciprocated_triplets,
    )
    .formula("sum_jh x_ij x_ji x_ih x_hj")
    .meaning("Reciprocity and transitivity strengthen each other.")
    .local(),
    Definition::network(
        "transRecTrip2",
        "transitive reciprocated triplets, type 2",
        to_mutual_pairs,
    )
    .formula("sum_j x_ij sum_h x_ih x_hj x_jh; elementary")
    .meaning("Actors name both members of a mutual pair.")
    .local()
    .depends_on(Dependence::Dyadic),
    Definition::network("transTrip.FR", "transitive triplets, forward and mutual", to_mutual_pairs)
        .formula("as transRecTrip2")
        .meaning("Actors name the mutual friends of their friends.")
        .local()
        .depends_on(Dependence::Dyadic),
    Definition::network("transTrip.FE", "transitive triplets, forward and either way", |_| {
        to_adjacent(|ego, h| ego.names(h))
    })
    .formula("sum_j x_ij sum_h x_ih max(x_hj, x_jh); elementary")
    .meaning("Actors name those who have a tie to or from their friends.")
    .local()
    .depends_on(Dependence::Dyadic),
    Definition::network("transTrip.EE", "transitive triplets, both steps either way", |_| {
        to_adjacent(|_, _| true)
    })
    .formula("sum_j x_ij sum_h max(x_ih, x_hi) max(x_hj, x_jh); elementary")
    .meaning("Actors close triangles, whatever the direction of the other two ties.")
    .local()
    .depends_on(Dependence::Dyadic),
    Definition::network("cycle3", "three-cycles", three_cycles)
        .formula("sum_jh x_ij x_jh x_hi")
        .meaning("Actors close cycles: exchange is generalised, and not hierarchical.")
        .local()
        .depends_on(Dependence::Dyadic),
    Definition::network("transTies", "transitive ties", transitive_ties)
        .formula("sum_j x_ij max_h(x_ih x_hj)")
        .meaning("Actors name their friends' friends; one path counts as much as many.")
        .local()
        .on(Kind::ONE_MODE),
    Definition::network("denseTriads", "dense triads", dense_triads)
        .formula("sum_jh x_ij [i, j and h have at least p ties]")
        .meaning("Actors like being in triads that are nearly or wholly complete.")
        .local()
        .p_among(&[5.0, 6.0]),
];

fn transitive_triplets(a: &Arguments) -> NetworkEffect {
    // The tie closes i -> h -> j, or opens i -> j -> h.
    let paths = Count::from(Route::within(a.own, Out, Out)) + Route::within(a.own, Out, In);
    NetworkEffect::over_ties(|ego, j| ego.two_paths_to(j) as f64).count(1.0, paths)
}

fn transitive_triads(a: &Arguments) -> NetworkEffect {
    NetworkEffect::over_ties(|ego, j| 0.5 * ego.two_paths_to(j) as f64)
        .counted_once_in(3.0)
        .count(1.0, Route::within(a.own, Out, Out))
}

fn mediated_triplets(a: &Arguments) -> NetworkEffect {
    two_paths(Route::within(a.own, In, Out))
}

fn transitive_reciprocated_triplets(a: &Arguments) -> NetworkEffect {
    let closed = |ego: &Ego, j| if ego.is_named_by(j) { ego.two_paths_to(j) as f64 } else { 0.0 };
    // The tie returns one that closes a two-path, or opens a two-path to a mutual friend.
    let returns = Count::from(Route::within(a.own, Out, Out)).among(In.of(a.own));
    NetworkEffect::over_ties(closed).count(1.0, returns + Route::within(a.own, Mutual, In))
}

fn to_mutual_pairs(a: &Arguments) -> NetworkEffect {
    two_paths(Route::within(a.own, Out, Mutual))
}

/// The two-paths in any direction whose middle counts.
fn to_adjacent(counts: impl Fn(&Ego, usize) -> bool + Copy + Shared) -> NetworkEffect {
    let paths = move |ego: &Ego, j| {
        let is_middle = |&h: &usize| ego.ties.has_tie(h, j) || ego.ties.has_tie(j, h);
        adjacent(ego, ego.actor).filter(|&h| counts(ego, h)).filter(is_middle).count() as f64
    };
    NetworkEffect::elementary(paths).walk(move |ego, near| {
        adjacent(ego, ego.actor).filter(|&h| counts(ego, h)).for_each(|h| {
            near.add_all(ego.ties.outgoing(h), 1.0);
            ego.ties.incoming(h).iter().for_each(|j| near.add_if(!ego.ties.has_tie(h, j), j, 1.0));
        })
    })
}

fn three_cycles(a: &Arguments) -> NetworkEffect {
    NetworkEffect::over_ties(|ego, j| {
        ego.ties.sent(j).count_common(ego.ties.received(ego.actor)) as f64
    })
    .counted_once_in(3.0)
    .count(1.0, Route::within(a.own, In, In))
}

fn transitive_ties(a: &Arguments) -> NetworkEffect {
    let [named, back] = [Out, In].map(|side| side.of(a.own));
    let paths = || Count::from(Route(named, named));
    // The tie also counts for each i -> h of which it would be, or is, the only support.
    let would_support = Count::from(named).except(paths()).then(back);
    let supports = paths().exactly(1).among(named).then(back).among(named);
    NetworkEffect::over_ties(|ego, j| f64::from(ego.two_paths_to(j) > 0))
        .count(1.0, paths().at_least(1) + would_support + supports)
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
        adjacent(ego, ego.actor).for_each(|h| {
            let (own, is_named) = (between(ego, ego.actor, h), ego.names(h));
            let mut add = |counts: bool, j, onward: usize| {
                // A triad that this tie makes dense also starts to count for the tie to h.
                let ties = usize::from(ego.ties.has_tie(j, ego.actor)) + own + onward + 1;
                near.add_if(
                    counts & (ties >= least),
                    j,
                    1.0 + f64::from((ties == least) & is_named),
                );
            };
            // Ego and j have at most two ties, and h and j two or, if h does not name j, one.
            if own + 4 >= least {
                ego.ties
                    .outgoing(h)
                    .iter()
                    .for_each(|j| add(true, j, 1 + usize::from(ego.ties.has_tie(j, h))));
            }
            if own + 3 >= least {
                ego.ties.incoming(h).iter().for_each(|j| add(!ego.ties.has_tie(h, j), j, 1));
            }
        })
    })
}

/// Those with a tie to or from an actor.
fn adjacent<'a>(ego: &Ego<'a>, actor: usize) -> impl Iterator<Item = usize> + 'a {
    let (named, admirers) = (ego.ties.outgoing(actor), ego.ties.incoming(actor));
    named.iter().chain(admirers.iter().filter(|&other| !named.contains(other)))
}
