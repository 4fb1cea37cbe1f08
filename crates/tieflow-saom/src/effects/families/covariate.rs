//! Network effects of covariates and behaviours, which is social selection.

use super::degree::reciprocity;
use crate::effects::part::{Part, Whose};
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::{Ego, Scale};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("egoX", "covariate ego", |a| scores(a, Whose::Ego, |ego, _| ego))
        .formula("sum_j x_ij v_i")
        .meaning("Actors with high values name more others.")
        .local()
        .takes(&[Argument::Attribute])
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Ego),
    Definition::network("egoSqX", "covariate ego squared", |a| {
        scores(a, Whose::Ego, |ego, _| ego * ego)
    })
    .formula("sum_j x_ij v_i^2")
    .meaning("Actors with extreme values name more others.")
    .takes(&[Argument::Attribute])
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Ego),
    Definition::network("altX", "covariate alter", |a| scores(a, Whose::Alter, |_, alter| alter))
        .formula("sum_j x_ij v_j")
        .meaning("Those with high values are named more often.")
        .local()
        .takes(&[Argument::AlterAttribute])
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Dyadic),
    Definition::network("altSqX", "covariate alter squared", |a| {
        scores(a, Whose::Alter, |_, alter| alter * alter)
    })
    .formula("sum_j x_ij v_j^2")
    .meaning("Those with extreme values are named more often.")
    .takes(&[Argument::AlterAttribute])
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Dyadic),
    Definition::network("egoPlusAltX", "covariate ego plus alter", |a| {
        scores(a, Whose::Both, |ego, alter| ego + alter)
    })
    .formula("sum_j x_ij (v_i + v_j)")
    .meaning("Ties form where either end has a high value.")
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("simX", "covariate similarity", similarity)
        .formula("sum_j x_ij sim(v_i, v_j)")
        .meaning("Actors name those with values near their own.")
        .local()
        .takes(&[Argument::Attribute])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic),
    Definition::network("sameX", "same covariate", |a| equality(a, true))
        .formula("sum_j x_ij [v_i = v_j]")
        .meaning("Actors name those with the same value as their own.")
        .local()
        .takes(&[Argument::Category])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic),
    Definition::network("unequalX", "unequal covariate", |a| equality(a, false))
        .formula("sum_j x_ij [v_i != v_j]")
        .meaning("Actors name those with another value than their own.")
        .takes(&[Argument::Category])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic),
    Definition::network("diffX", "covariate difference", |a| {
        scores(a, Whose::Both, |ego, alter| alter - ego)
    })
    .formula("sum_j x_ij (v_j - v_i)")
    .meaning("Actors name those with higher values than their own.")
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("diffSqX", "squared covariate difference", |a| {
        scores(a, Whose::Both, |ego, alter| (alter - ego).powi(2))
    })
    .formula("sum_j x_ij (v_j - v_i)^2")
    .meaning("Actors name those with values far from their own.")
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("absDiffX", "absolute covariate difference", |a| {
        scores(a, Whose::Both, |ego, alter| (alter - ego).abs())
    })
    .formula("sum_j x_ij |v_j - v_i|")
    .meaning("Actors name those with values unlike their own.")
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("higher", "ego higher than alter", higher)
        .formula("sum_j x_ij ([v_i > v_j] + [v_i = v_j] / 2)")
        .meaning("Actors name those with lower values than their own.")
        .takes(&[Argument::Attribute])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic),
    Definition::network("egoXaltX", "covariate ego times alter", |a| {
        scores(a, Whose::Both, |ego, alter| ego * alter)
    })
    .formula("sum_j x_ij v_i v_j")
    .meaning("Actors name those on their own side of the mean.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("simRecipX", "covariate similarity times reciprocity", |a| {
        returned(a, similarity(a))
    })
    .formula("sum_j x_ij x_ji sim(v_i, v_j)")
    .meaning("Actors return the ties of those with values near their own.")
    .takes(&[Argument::Attribute])
    .depends_on(Dependence::Dyadic),
    Definition::network("sameXRecip", "same covariate times reciprocity", |a| {
        returned(a, equality(a, true))
    })
    .formula("sum_j x_ij x_ji [v_i = v_j]")
    .meaning("Actors return the ties of those with their own value.")
    .takes(&[Argument::Category])
    .depends_on(Dependence::Dyadic),
    Definition::network("simXTransTrip", "covariate similarity times transitive triplets", |a| {
        triplets(a, |v, [i, _, j]| v.similarity(i, j))
    })
    .formula("sum_jh x_ij x_ih x_hj sim(v_i, v_j)")
    .meaning("Transitivity is stronger towards those with values near ego's.")
    .takes(&[Argument::Attribute]),
    Definition::network("sameXTransTrip", "same covariate times transitive triplets", |a| {
        triplets(a, |v, [i, _, j]| f64::from(same(v, i, j)))
    })
    .formula("sum_jh x_ij x_ih x_hj [v_i = v_j]")
    .meaning("Transitivity is stronger towards those with ego's value.")
    .takes(&[Argument::Category])
    .on(Kind::ONE_MODE),
    Definition::network("homXTransTrip", "homogeneous transitive triplets", |a| {
        triplets(a, |v, [i, h, j]| f64::from(same(v, i, h) && same(v, i, j)))
    })
    .formula("sum_jh x_ij x_ih x_hj [v_i = v_h = v_j]")
    .meaning("Transitivity is stronger within a category.")
    .takes(&[Argument::Category])
    .on(Kind::ONE_MODE),
    Definition::network("jumpXTransTrip", "transitive triplets jumping to another value", |a| {
        triplets(a, |v, [i, h, j]| f64::from(same(v, i, h) && !same(v, i, j)))
    })
    .formula("sum_jh x_ij x_ih x_hj [v_i = v_h != v_j]")
    .meaning("Actors follow friends of their own category to other categories.")
    .takes(&[Argument::Category])
    .on(Kind::ONE_MODE),
    Definition::network("X", "dyadic covariate", dyadic)
        .formula("sum_j x_ij w_ij")
        .meaning("Actors name those with whom they have a high value.")
        .local()
        .takes(&[Argument::Dyadic])
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Dyadic),
    Definition::network("XRecip", "dyadic covariate times reciprocity", |a| returned(a, dyadic(a)))
        .formula("sum_j x_ij x_ji w_ij")
        .meaning("Actors return the ties of those with whom they have a high value.")
        .takes(&[Argument::Dyadic])
        .depends_on(Dependence::Dyadic),
];

fn scores(
    a: &Arguments,
    whose: Whose,
    f: impl Fn(f64, f64) -> f64 + Copy + Shared,
) -> NetworkEffect {
    NetworkEffect::of_scores(a.attributes[0], (whose, 0.0), f)
}

#[inline]
fn same(v: Scale, a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-12 * v.range
}

fn similarity(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    scores(a, Whose::Both, move |ego, alter| v.similarity(ego, alter))
}

fn equality(a: &Arguments, equal: bool) -> NetworkEffect {
    let v = a.attributes[0];
    scores(a, Whose::Both, move |ego, alter| f64::from(same(v, ego, alter) == equal))
}

fn higher(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    let rank = move |ego, alter| if same(v, ego, alter) { 0.5 } else { f64::from(ego > alter) };
    NetworkEffect::of_scores(v, (Whose::Both, 0.5), rank)
}

fn dyadic(a: &Arguments) -> NetworkEffect {
    let w = a.dyadic[0];
    let effect = NetworkEffect::over_ties(move |ego, j| ego.state.dyadic[w][[ego.actor, j]]);
    if !a.sparse_dyadic[w] {
        return effect.with(Part::Dyadic(w));
    }
    // The simulator then needs no table of all pairs either.
    effect.ego(move |ego, _| ego.state.dyadic[w].common()).walk(move |ego, near| {
        let values = &ego.state.dyadic[w];
        values.listed_from(ego.actor).for_each(|(j, value)| near.add(j, value - values.common()));
    })
}

fn returned(a: &Arguments, effect: NetworkEffect) -> NetworkEffect {
    NetworkEffect::interaction(vec![reciprocity(a), effect])
}

/// Transitive triplets `i -> h -> j`, each weighted by the values of the three.
fn triplets(a: &Arguments, f: impl Fn(Scale, [f64; 3]) -> f64 + Copy + Shared) -> NetworkEffect {
    let v = a.attributes[0];
    let weight = move |ego: &Ego, h, j| {
        f(v, [ego.actor, h, j].map(|actor: usize| ego.state.attributes[v.index].values[actor]))
    };
    let closed = move |ego: &Ego, j| {
        let known = &ego.state.attributes[v.index].known;
        let middles = ego.outgoing().iter().filter(|&h| ego.ties.has_tie(h, j));
        f64::from(known[ego.actor] && known[j]) * middles.map(|h| weight(ego, h, j)).sum::<f64>()
    };
    NetworkEffect::over_ties(closed).walk(move |ego, near| {
        for h in ego.outgoing().iter() {
            ego.ties.outgoing(h).iter().for_each(|j| near.add(j, weight(ego, h, j)));
            ego.ties.incoming(h).iter().for_each(|j| near.add(j, weight(ego, j, h)));
        }
    })
}
