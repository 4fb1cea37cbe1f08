//! Network effects of the number of partners that ego shares with another.

use std::sync::Arc;

use crate::effects::count::{Tally, Weighting};
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::paths::{PathCounts, Route};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("gwespFF", "geometrically weighted edgewise shared partners", |a| {
        gwesp(a, Out, Out)
    })
    .formula("sum_j x_ij g(sum_h x_ih x_hj); elementary")
    .meaning("Actors name their friends' friends; each further path counts for less.")
    .local()
    .p_from(0.0, 69.0)
    .depends_on(Dependence::Dyadic),
    Definition::network("gwespBB", "GWESP, cyclic", |a| gwesp(a, In, In))
        .formula("sum_j x_ij g(sum_h x_hi x_jh); elementary")
        .meaning("Actors close cycles; each further path counts for less.")
        .local()
        .p_from(0.0, 69.0)
        .depends_on(Dependence::Dyadic),
    Definition::network("gwespFB", "GWESP, shared outgoing ties", |a| gwesp(a, Out, In))
        .formula("sum_j x_ij g(sum_h x_ih x_jh); elementary")
        .meaning("Actors name those who name the same others.")
        .local()
        .p_from(0.0, 69.0)
        .depends_on(Dependence::Dyadic),
    Definition::network("gwespBF", "GWESP, shared incoming ties", |a| gwesp(a, In, Out))
        .formula("sum_j x_ij g(sum_h x_hi x_hj); elementary")
        .meaning("Actors name those whom the same others name.")
        .local()
        .p_from(0.0, 69.0)
        .depends_on(Dependence::Dyadic),
    Definition::network("gwespRR", "GWESP, shared mutual ties", |a| gwesp(a, Mutual, Mutual))
        .formula("sum_j x_ij g(sum_h x_ih x_hi x_hj x_jh); elementary")
        .meaning("Actors name those with whom they share mutual friends.")
        .local()
        .p_from(0.0, 69.0)
        .depends_on(Dependence::Dyadic),
    Definition::network("gwesp", "GWESP, undirected", |a| gwesp(a, Out, Out))
        .formula("sum_j x_ij g(sum_h x_ih x_hj); elementary")
        .meaning("Actors close triangles; each further one counts for less.")
        .p_from(0.0, 69.0)
        .depends_on(Dependence::Dyadic)
        .on(Kind::UNDIRECTED),
    Definition::network("gwdspFF", "geometrically weighted dyadwise shared partners", |a| {
        gwdsp(a, Out)
    })
    .formula("sum_(k!=i) g(sum_j x_ij x_jk)")
    .meaning("Actors like reaching many others in two steps.")
    .p_from(0.0, 69.0),
    Definition::network("gwdspFB", "GWDSP, shared outgoing ties", |a| gwdsp(a, In))
        .formula("sum_(k!=i) g(sum_j x_ij x_kj)")
        .meaning("Actors like sharing a choice with many others.")
        .p_from(0.0, 69.0)
        .on(&[Kind::Directed, Kind::TwoMode]),
    Definition::network("Jout", "Jaccard similarity of outgoing ties", |a| {
        jaccard(Route::within(a.own, Out, In))
    })
    .formula("sum_j x_ij c / (x_i+ + x_j+ - c), c = sum_h x_ih x_jh; elementary")
    .meaning("Actors name those who name much the same others.")
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("Jin", "Jaccard similarity of incoming ties", |a| {
        jaccard(Route::within(a.own, In, Out))
    })
    .formula("sum_j x_ij c / (x_+i + x_+j - c), c = sum_h x_hi x_hj; elementary")
    .meaning("Actors name those whom much the same others name.")
    .depends_on(Dependence::Dyadic),
];

/// The elementary effect of the number of two-paths to the alter.
pub(super) fn two_paths(route: Route) -> NetworkEffect {
    NetworkEffect::elementary(move |ego, j| route.count(ego, j) as f64).count(1.0, route)
}

/// The elementary effect of a value for each number of two-paths, which is zero for none.
pub(super) fn of_two_paths(route: Route, values: Arc<[f64]>) -> NetworkEffect {
    let tally = Tally { count: route.into(), weighting: Weighting::Table(Arc::clone(&values)) };
    NetworkEffect::elementary(move |ego, j| values[route.count(ego, j)]).with(tally.into())
}

/// `e^a (1 - (1 - e^-a)^count)` for each count, with `a = p / 100`. It is summed as a geometric
/// series, which stays exact where the closed form would cancel.
pub(super) fn geometric_weights(a: &Arguments) -> Arc<[f64]> {
    let ratio = 1.0 - (-a.p / 100.0).exp();
    let series = std::iter::successors(Some(0.0), |sum| Some(1.0 + ratio * sum));
    series.take(a.most_nodes + 2).collect()
}

fn gwesp(a: &Arguments, first: Side, second: Side) -> NetworkEffect {
    of_two_paths(Route::within(a.own, first, second), geometric_weights(a))
}

pub(super) fn jaccard(route: Route) -> NetworkEffect {
    let index = move |ego: &Ego, j, shared: usize| {
        let degree = |actor| route.0.degree(ego.state, actor);
        shared as f64 / (degree(ego.actor) + degree(j) - shared).max(1) as f64
    };
    NetworkEffect::elementary(move |ego, j| index(ego, j, route.count(ego, j))).walk_paths(
        route,
        move |ego, paths, near| {
            paths.reached().for_each(|j| near.add(j, index(ego, j, paths.to(j))))
        },
    )
}

/// Those whom ego's two-paths reach, other than ego.
fn others<'a>(ego: &'a Ego, paths: &'a PathCounts) -> impl Iterator<Item = usize> + 'a {
    paths.reached().filter(|&k| k != ego.actor)
}

fn gwdsp(a: &Arguments, second: Side) -> NetworkEffect {
    let (route, weights) = (Route::within(a.own, Out, second), geometric_weights(a));
    let gains: Vec<f64> = weights.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let statistic =
        move |ego: &Ego, paths: &PathCounts| others(ego, paths).map(|k| weights[paths.to(k)]).sum();
    // A tie to j gains one for each actor beyond j, and less for those who are reached already.
    NetworkEffect::of_paths(route, statistic)
        .sided_whole()
        .alter_degree(route.1, |degree| degree)
        .walk_paths(route, move |ego, paths, near| {
            if second == Out {
                near.add_all(ego.incoming(), -1.0);
            }
            for k in others(ego, paths) {
                near.add_all(route.1.reversed().list(ego.state, k), gains[paths.to(k)] - 1.0);
            }
            for j in ego.outgoing().iter() {
                let beyond = route.1.ends(ego.state, j).filter(|&k| k != ego.actor);
                near.add(j, beyond.map(|k| gains[paths.to(k) - 1] - gains[paths.to(k)]).sum());
            }
        })
}
