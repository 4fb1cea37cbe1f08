//! Effects of another network `y` on the network `x`.

use super::shared::{of_two_paths, two_paths};
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::paths::{Route, TieStep};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("crprod", "tie in the other network", |a| tie(a, Out))
        .formula("sum_j x_ij y_ij")
        .meaning("Actors name those whom they name in the other network.")
        .takes(&[Argument::Parallel])
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Dyadic),
    Definition::network("crprodRecip", "reciprocity with the other network", |a| tie(a, In))
        .formula("sum_j x_ij y_ji")
        .meaning("Actors name those who name them in the other network.")
        .takes(&[Argument::Directed])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic),
    Definition::network("crprodMutual", "mutual tie in the other network", |a| tie(a, Mutual))
        .formula("sum_j x_ij y_ij y_ji")
        .meaning("Actors name those with whom they have a mutual tie in the other network.")
        .takes(&[Argument::Directed])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic),
    Definition::network("from", "agreement in the other network", |a| {
        paths(a, Route::within(a.networks[0], Out, In))
    })
    .formula("sum_j x_ij sum_h y_ih y_jh; the root of the inner sum if p = 2")
    .meaning("Actors name those who make the same choices in the other network.")
    .takes(&[Argument::Network])
    .on(Kind::ONE_MODE)
    .p_among(&[0.0, 1.0, 2.0])
    .depends_on(Dependence::Dyadic),
    Definition::network("fromMutual", "mutual agreement in the other network", |a| {
        paths(a, Route::within(a.networks[0], Mutual, Mutual))
    })
    .formula("sum_j x_ij sum_h y_ih y_hi y_jh y_hj; the root of the inner sum if p = 2")
    .meaning("Actors name those with whom they share mutual ties in the other network.")
    .takes(&[Argument::Directed])
    .on(Kind::ONE_MODE)
    .p_among(&[0.0, 1.0, 2.0])
    .depends_on(Dependence::Dyadic),
    Definition::network("to", "the other network leading to agreement", |a| {
        paths(a, Route(Out.of(a.networks[0]), Out.of(a.own)))
    })
    .formula(
        "sum_j x_ij sum_h y_ih x_hj; the root of the inner sum if p = 2, and at most 1 if p = 3; \
         elementary",
    )
    .meaning("Actors choose what those whom they name in the other network choose.")
    .takes(&[Argument::OneMode])
    .on(Kind::NETWORKS)
    .p_among(&[0.0, 1.0, 2.0, 3.0])
    .depends_on(Dependence::Dyadic),
    Definition::network("closure", "closure of the other network", |a| {
        two_paths(Route::within(a.networks[0], Out, Out))
    })
    .formula("sum_j x_ij sum_h y_ih y_hj")
    .meaning("Actors name those who are two steps away in the other network.")
    .takes(&[Argument::OneMode])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("cyClosure", "cyclic closure of the other network", |a| {
        two_paths(Route::within(a.networks[0], In, In))
    })
    .formula("sum_j x_ij sum_h y_jh y_hi")
    .meaning("Actors name those from whom they are two steps away in the other network.")
    .takes(&[Argument::Directed])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("sharedIn", "shared incoming ties in the other network", |a| {
        two_paths(Route::within(a.networks[0], In, Out))
    })
    .formula("sum_j x_ij sum_h y_hi y_hj")
    .meaning("Actors name those whom the same others name in the other network.")
    .takes(&[Argument::Directed])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("inPopIntn", "popularity by indegree in the other network", |a| {
        popularity(a, In)
    })
    .formula("sum_j x_ij (y_+j^(1/p) - mean^(1/p))")
    .meaning("Actors name those whom many name in the other network.")
    .takes(&[Argument::Parallel])
    .on(Kind::NETWORKS)
    .p_among(&[2.0, 1.0])
    .depends_on(Dependence::Dyadic),
    Definition::network("outPopIntn", "popularity by outdegree in the other network", |a| {
        popularity(a, Out)
    })
    .formula("sum_j x_ij (y_j+^(1/p) - mean^(1/p))")
    .meaning("Actors name those who name many in the other network.")
    .takes(&[Argument::Network])
    .on(Kind::ONE_MODE)
    .p_among(&[2.0, 1.0])
    .depends_on(Dependence::Dyadic),
    Definition::network("inActIntn", "activity by indegree in the other network", |a| {
        activity(a, In)
    })
    .formula("x_i+ (y_+i^(1/p) - mean^(1/p))")
    .meaning("Actors whom many name in the other network want more ties.")
    .takes(&[Argument::OneMode])
    .on(Kind::NETWORKS)
    .p_among(&[2.0, 1.0])
    .depends_on(Dependence::Ego),
    Definition::network("outActIntn", "activity by outdegree in the other network", |a| {
        activity(a, Out)
    })
    .formula("x_i+ (y_i+^(1/p) - mean^(1/p))")
    .meaning("Actors who name many in the other network want more ties.")
    .takes(&[Argument::Network])
    .on(Kind::NETWORKS)
    .p_among(&[2.0, 1.0])
    .depends_on(Dependence::Ego),
];

fn tie(a: &Arguments, side: Side) -> NetworkEffect {
    let step = side.of(a.networks[0]);
    NetworkEffect::over_ties(move |ego, j| f64::from(step.leads(ego.state, ego.actor, j)))
        .count(1.0, step)
}

fn paths(a: &Arguments, route: Route) -> NetworkEffect {
    if a.p < 2.0 {
        return two_paths(route);
    }
    let (f, most) = (a.power(), if a.p == 3.0 { 1 } else { usize::MAX });
    of_two_paths(route, (0..=a.most_nodes).map(|count| f(count.min(most) as f64)).collect())
}

fn mean_degree(a: &Arguments, step: TieStep) -> f64 {
    let centring = a.centring[step.network];
    if step.side == In { centring.indegree } else { centring.outdegree }
}

/// A degree in the other network, centred on its mean over all waves.
fn centred(a: &Arguments, side: Side) -> impl Fn(f64) -> f64 + Copy + use<> {
    let f = a.power();
    let centre = f(mean_degree(a, side.of(a.networks[0])));
    move |degree| f(degree) - centre
}

fn popularity(a: &Arguments, side: Side) -> NetworkEffect {
    let (f, step) = (centred(a, side), side.of(a.networks[0]));
    NetworkEffect::over_ties(move |ego, j| f(step.degree(ego.state, j) as f64))
        .alter_degree(step, f)
}

fn activity(a: &Arguments, side: Side) -> NetworkEffect {
    let (f, step) = (centred(a, side), side.of(a.networks[0]));
    NetworkEffect::of_activity(move |ego| f(step.degree(ego.state, ego.actor) as f64))
}
