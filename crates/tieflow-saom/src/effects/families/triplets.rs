//! Transitive triplets `i -> h -> j <- i`, each weighted by the values of its three actors.

use crate::effects::paths::Route;
use crate::effects::paths::Side::{In, Out};
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::{Ego, Scale};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("transTripX", "transitive triplets weighted by the middle actor", middle)
        .formula("sum_jh x_ij x_ih x_hj v_h")
        .meaning("Actors name the friends of those of their friends who have high values.")
        .local()
        .takes(&[Argument::Attribute])
        .on(Kind::ONE_MODE),
    Definition::network("simXTransTrip", "covariate similarity times transitive triplets", |a| {
        triplets::<false>(a, |v, [i, _, j]| v.similarity(i, j))
    })
    .formula("sum_jh x_ij x_ih x_hj sim(v_i, v_j)")
    .meaning("Transitivity is stronger towards those with values near ego's.")
    .local()
    .takes(&[Argument::Attribute])
    .depends_on(Dependence::Dyadic),
    categorical("sameXTransTrip", "same covariate times transitive triplets", |a| {
        triplets::<false>(a, same_ends)
    })
    .formula("sum_jh x_ij x_ih x_hj [v_i = v_j]")
    .meaning("Transitivity is stronger towards those with ego's value.")
    .on(Kind::ONE_MODE),
    categorical("diffXTransTrip", "different covariate times transitive triplets", |a| {
        triplets::<false>(a, different_ends)
    })
    .formula("sum_jh x_ij x_ih x_hj [v_i != v_j]")
    .meaning("Transitivity is stronger towards those with another value than ego's.")
    .on(Kind::ONE_MODE),
    categorical("homXTransTrip", "homogeneous transitive triplets", |a| {
        triplets::<false>(a, all_same)
    })
    .formula("sum_jh x_ij x_ih x_hj [v_i = v_h = v_j]")
    .meaning("Transitivity is stronger within a category.")
    .on(Kind::ONE_MODE),
    categorical("jumpXTransTrip", "transitive triplets jumping to another value", |a| {
        triplets::<false>(a, |v, [i, h, j]| f64::from(v.same(i, h) & !v.same(i, j)))
    })
    .formula("sum_jh x_ij x_ih x_hj [v_i = v_h != v_j]")
    .meaning("Actors follow friends of their own category to other categories.")
    .on(Kind::ONE_MODE),
    categorical(
        "sameXTransRecTrip",
        "same covariate times transitive reciprocated triplets",
        |a| triplets::<true>(a, same_ends),
    )
    .formula("sum_jh x_ij x_ji x_ih x_hj [v_i = v_j]")
    .meaning("Reciprocity and transitivity strengthen each other towards those with ego's value."),
    categorical(
        "diffXTransRecTrip",
        "different covariate times transitive reciprocated triplets",
        |a| triplets::<true>(a, different_ends),
    )
    .formula("sum_jh x_ij x_ji x_ih x_hj [v_i != v_j]")
    .meaning("Reciprocity and transitivity strengthen each other between categories."),
    categorical("homXTransRecTrip", "homogeneous transitive reciprocated triplets", |a| {
        triplets::<true>(a, all_same)
    })
    .formula("sum_jh x_ij x_ji x_ih x_hj [v_i = v_h = v_j]")
    .meaning("Reciprocity and transitivity strengthen each other within a category."),
];

const fn categorical(
    name: &'static str,
    title: &'static str,
    build: fn(&Arguments) -> NetworkEffect,
) -> Definition {
    Definition::network(name, title, build).local().takes(&[Argument::Category])
}

fn same_ends(v: Scale, [i, _, j]: [f64; 3]) -> f64 {
    f64::from(v.same(i, j))
}

fn different_ends(v: Scale, [i, _, j]: [f64; 3]) -> f64 {
    f64::from(!v.same(i, j))
}

fn all_same(v: Scale, [i, h, j]: [f64; 3]) -> f64 {
    f64::from(v.same(i, h) & v.same(i, j))
}

/// If `RETURNED`, only the triplets count in which `j` names ego.
fn triplets<const RETURNED: bool>(
    a: &Arguments,
    f: impl Fn(Scale, [f64; 3]) -> f64 + Copy + Shared,
) -> NetworkEffect {
    let v = a.attributes[0];
    let counts = |ego: &Ego, j| !RETURNED || ego.ties.has_tie(j, ego.actor);
    let closed = move |ego: &Ego, j| {
        let known = &ego.state.attributes[v.index].known;
        let weight = |h| f(v, [ego.actor, h, j].map(|actor| v.filled(ego.state, actor)));
        let middles = ego.outgoing().iter().filter(|&h| ego.ties.has_tie(h, j));
        f64::from(known[ego.actor] && known[j] && counts(ego, j)) * middles.map(weight).sum::<f64>()
    };
    NetworkEffect::over_ties(closed).walk(move |ego, near| {
        let values = &ego.state.attributes[v.index].values;
        let weight = |h: usize, j: usize| f(v, [values[ego.actor], values[h], values[j]]);
        for h in ego.outgoing().iter() {
            ego.ties.outgoing(h).iter().for_each(|j| near.add_if(counts(ego, j), j, weight(h, j)));
            if counts(ego, h) {
                ego.ties.incoming(h).iter().for_each(|j| near.add(j, weight(j, h)));
            }
        }
    })
}

fn middle(a: &Arguments) -> NetworkEffect {
    // As in RSiena, a triplet is the share of the tie to its middle actor.
    let (v, onward) = (a.attributes[0].index, Route::within(a.own, Out, In));
    let opened =
        move |ego: &Ego, h: usize| ego.state.attributes[v].values[h] * onward.count(ego, h) as f64;
    NetworkEffect::over_ties(opened).walk(move |ego, near| {
        let values = &ego.state.attributes[v].values;
        for h in ego.outgoing().iter() {
            near.add_all(ego.ties.outgoing(h), values[h]);
            ego.ties.incoming(h).iter().for_each(|j| near.add(j, values[j]));
        }
    })
}
