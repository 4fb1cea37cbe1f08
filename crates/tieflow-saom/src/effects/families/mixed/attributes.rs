//! Effects of the values of those who are tied to the alter, or to ego, in another network.

use super::super::categories::{Categories, unnumbered};
use super::super::indirect::{
    average, popularity_among, similar_averages, similarity, total, weighted_activity,
    weighted_popularity,
};
use super::{Builder, activity, of_pair};
use crate::effects::feature::Feature::Alike;
use crate::effects::paths::Side::{self, In, Out};
use crate::effects::paths::TieStep;
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::{Ego, Scale};

pub(in super::super) const EFFECTS: &[Definition] = &[
    weighted("inPopIntnX", "popularity by weighted indegree in the other network", |a| {
        weighted_popularity(a, In)
    })
    .formula("sum_j x_ij (sum_h y_hj v_h)^(1/p)")
    .meaning("Actors name those whom others with high values name in the other network."),
    weighted("outPopIntnX", "popularity by weighted outdegree in the other network", |a| {
        weighted_popularity(a, Out)
    })
    .formula("sum_j x_ij (sum_h y_jh v_h)^(1/p)")
    .meaning("Actors name those who name others with high values in the other network."),
    weighted("inActIntnX", "activity by weighted indegree in the other network", |a| {
        weighted_activity(a, In)
    })
    .formula("x_i+ (sum_h y_hi v_h)^(1/p)")
    .meaning("Actors whom others with high values name in the other network want more ties.")
    .depends_on(Dependence::Ego),
    weighted("outActIntnX", "activity by weighted outdegree in the other network", |a| {
        weighted_activity(a, Out)
    })
    .formula("x_i+ (sum_h y_ih v_h)^(1/p)")
    .meaning("Actors who name others with high values in the other network want more ties.")
    .depends_on(Dependence::Ego),
    by_category("sameXInPopIntn", "popularity in the other network among the same value", |a| {
        popularity_among(a, true)
    })
    .formula("sum_j x_ij sum_h y_hj [v_h = v_i]; p as in sameXInPop")
    .meaning("Actors name those whom their own category names in the other network.")
    .p_among(&[1.0, 2.0, 3.0, 4.0]),
    by_category(
        "sameXOutPopIntn",
        "popularity by ties in the other network to the same value",
        naming_alike,
    )
    .formula("sum_j x_ij (sum_h y_jh [v_h = v_i])^(1/p)")
    .meaning("Actors name those who name their category in the other network."),
    by_category(
        "sameXInActIntn",
        "activity by ties in the other network from the same value",
        |a| activity_by_alike(a, In),
    )
    .formula("x_i+ sum_h y_hi [v_h = v_i]; p as in sameXInPop")
    .meaning("Actors whom their own category names in the other network want more ties.")
    .on(Kind::NETWORKS)
    .p_among(&[1.0, 2.0, 3.0, 4.0])
    .depends_on(Dependence::Ego),
    by_category(
        "sameXOutActIntn",
        "activity by ties in the other network to the same value",
        |a| activity_by_alike(a, Out),
    )
    .formula("x_i+ (sum_h y_ih [v_h = v_i])^(1/p)")
    .meaning("Actors who name their own category in the other network want more ties.")
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Ego),
    around("altDist2W", "average value of the alter's choices in the other network", |a| {
        average(a, Out, a.p == 2.0)
    })
    .formula(
        "sum_j x_ij a_j, with a_j the mean of v over those whom j names in y, or else over all; \
         without ego if p = 2",
    )
    .meaning("Actors name those whose choices in the other network have high values on average.")
    .p_among(&[1.0, 2.0]),
    around("totDist2W", "total value of the alter's choices in the other network", |a| {
        total(a, Out, a.p == 2.0)
    })
    .formula("sum_j x_ij sum_h y_jh v_h; without ego if p = 2")
    .meaning("Actors name those who make many choices with high values in the other network.")
    .p_among(&[1.0, 2.0]),
    around("simEgoDist2W", "similarity to the alter's choices in the other network", |a| {
        similarity(a, Out)
    })
    .formula("sum_j x_ij sim(v_i, a_j), with a_j as in altDist2W, without ego")
    .meaning("Actors name those whose choices in the other network are like themselves."),
    around(
        "simDist2W",
        "similarity of both actors' choices in the other network",
        similar_averages,
    )
    .formula("sum_j x_ij sim(a_i, a_j), with a as in altDist2W")
    .meaning("Actors name those whose choices in the other network are like their own."),
    around("altInDist2W", "average value of the alter's admirers in the other network", |a| {
        average(a, In, true)
    })
    .formula("sum_j x_ij b_j, with b_j the mean of v over the h != i who name j in y, or else all")
    .meaning("Actors name those whose admirers in the other network have high values on average."),
    around("totInDist2W", "total value of the alter's admirers in the other network", |a| {
        total(a, In, true)
    })
    .formula("sum_j x_ij sum_(h!=i) y_hj v_h")
    .meaning("Actors name those who have many admirers with high values in the other network."),
    around("simEgoInDist2W", "similarity to the alter's admirers in the other network", |a| {
        similarity(a, In)
    })
    .formula("sum_j x_ij sim(v_i, b_j), with b_j as in altInDist2W")
    .meaning("Actors name those whose admirers in the other network are like themselves."),
];

const fn around(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_pair(name, title, build).takes(&[Argument::OneMode, Argument::Attribute])
}

const fn weighted(name: &'static str, title: &'static str, build: Builder) -> Definition {
    around(name, title, build).p_among(&[1.0, 2.0]).refused(|a| a.negative_roots())
}

const fn by_category(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_pair(name, title, build)
        .takes(&[Argument::OneMode, Argument::Category])
        .p_among(&[1.0, 2.0])
        .refused(|a| unnumbered(a).filter(|_| a.p >= 3.0))
}

/// Those to whom a step leads from a node, and who are known to have ego's value.
fn alike(ego: &Ego, step: TieStep, v: Scale, node: usize) -> f64 {
    let (i, attribute) = (ego.actor, &ego.state.attributes[v.index]);
    let is_alike = |&h: &usize| {
        attribute.known[i] & attribute.known[h] & v.same(attribute.values[h], attribute.values[i])
    };
    step.ends(ego.state, node).filter(is_alike).count() as f64
}

fn naming_alike(a: &Arguments) -> NetworkEffect {
    let (f, step, v) = (a.power(), Out.of(a.networks[0]), a.attributes[0]);
    NetworkEffect::over_ties(move |ego, j| f(alike(ego, step, v, j)))
        .by_features([Alike(step, v)], move |_| move |[count]| f(count))
}

fn activity_by_alike(a: &Arguments, side: Side) -> NetworkEffect {
    let (form, step, v) = (a.proportion(), side.of(a.networks[0]), a.attributes[0]);
    let categories = (a.p >= 3.0).then(|| Categories::of(a, 0));
    activity(move |ego| {
        let now = categories.as_ref().map(|categories| categories.at(ego.state));
        form(alike(ego, step, v, ego.actor), now.map_or(1.0, |now| now.size(now.of(ego.actor))))
    })
}
