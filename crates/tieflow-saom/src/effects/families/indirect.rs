//! Network effects of the values of those who are tied to the alter, or to ego.
//!
//! Each builder follows the ties of the first network in the brackets, or else of the dependent one.

use super::categories::{Categories, unnumbered};
use crate::effects::feature::Feature::{Alike, Degree, Sum};
use crate::effects::paths::Side::{self, In, Out};
use crate::effects::paths::TieStep;
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::{Ego, Scale, State};

pub(super) const EFFECTS: &[Definition] = &[
    weighted("inPopX", "indegree popularity weighted by the senders' values", |a| {
        weighted_popularity(a, In)
    })
    .formula("sum_j x_ij sum_h x_hj v_h; the root of the inner sum if p = 2; elementary")
    .meaning("Actors name those who are named by others with high values.")
    .on(Kind::NETWORKS),
    weighted("outPopX", "outdegree popularity weighted by the receivers' values", |a| {
        weighted_popularity(a, Out)
    })
    .formula("sum_j x_ij sum_h x_jh v_h; the root of the inner sum if p = 2; elementary")
    .meaning("Actors name those who name others with high values."),
    weighted("inActX", "indegree activity weighted by the senders' values", |a| {
        weighted_activity(a, In)
    })
    .formula("sum_j x_ij sum_h x_hi v_h; the root of the inner sum if p = 2; elementary")
    .meaning("Actors who are named by others with high values want more ties.")
    .local()
    .depends_on(Dependence::Ego),
    weighted("outActX", "outdegree activity weighted by the receivers' values", |a| {
        weighted_activity(a, Out)
    })
    .formula("sum_j x_ij sum_h x_ih v_h; the root of the inner sum if p = 2; elementary")
    .meaning("Actors who name others with high values want more ties.")
    .local()
    .takes(&[Argument::AlterAttribute])
    .on(Kind::NETWORKS),
    by_category("sameXInPop", "indegree popularity from the same covariate", |a| {
        popularity_among(a, true)
    })
    .formula(
        "sum_j x_ij sum_h x_hj [v_h = v_i]; the inner sum over the number of such actors if p = 3 \
         or 4, and its root if p = 2 or 4",
    )
    .meaning("Actors name those whom others of their own category name."),
    by_category("diffXInPop", "indegree popularity from a different covariate", |a| {
        popularity_among(a, false)
    })
    .formula("sum_j x_ij sum_h x_hj [v_h != v_i]; p as in sameXInPop")
    .meaning("Actors name those whom actors of other categories name."),
    dyadic("altDist2", "average value of the alter's friends", |a| average(a, Out, a.p == 2.0))
        .formula(
            "sum_j x_ij a_j, with a_j the mean of v over those whom j names, or else over all; \
             without ego if p = 2; elementary",
        )
        .meaning("Actors name those whose friends have high values on average.")
        .p_among(&[1.0, 2.0, 0.0]),
    dyadic("totDist2", "total value of the alter's friends", |a| total(a, Out, a.p == 2.0))
        .formula("sum_j x_ij sum_h x_jh v_h; without ego if p = 2; elementary")
        .meaning("Actors name those who have many friends with high values.")
        .p_among(&[1.0, 2.0, 0.0]),
    dyadic("simEgoDist2", "similarity to the alter's friends", |a| similarity(a, Out))
        .formula("sum_j x_ij sim(v_i, a_j), with a_j as in altDist2, without ego")
        .meaning("Actors name those whose friends are like themselves."),
    dyadic("simDist2", "similarity of ego's friends and the alter's", similar_averages)
        .formula("sum_j x_ij sim(a_i, a_j), with a as in altDist2; elementary")
        .meaning("Actors name those whose friends are like their own."),
    dyadic("sameEgoDist2", "same covariate as the alter's friends", |a| proportion_alike(a, Out))
        .formula(
            "sum_j x_ij times the share of the h != i whom j names that have v_h = v_i; if p = 0, \
             whether there is one",
        )
        .meaning("Actors name those whose friends are of their own category.")
        .takes(&[Argument::Category])
        .p_among(&[1.0, 0.0, 2.0]),
    dyadic("altInDist2", "average value of the alter's admirers", |a| average(a, In, true))
        .formula(
            "sum_j x_ij b_j, with b_j the mean of v over the h != i who name j, or else over all",
        )
        .meaning("Actors name those whose admirers have high values on average.")
        .on(Kind::NETWORKS),
    dyadic("totInDist2", "total value of the alter's admirers", |a| total(a, In, true))
        .formula("sum_j x_ij sum_(h!=i) x_hj v_h")
        .meaning("Actors name those who have many admirers with high values.")
        .on(Kind::NETWORKS),
    dyadic("simEgoInDist2", "similarity to the alter's admirers", |a| similarity(a, In))
        .formula("sum_j x_ij sim(v_i, b_j), with b_j as in altInDist2")
        .meaning("Actors choose what others like themselves choose.")
        .on(Kind::NETWORKS),
    dyadic("sameEgoInDist2", "same covariate as the alter's admirers", |a| proportion_alike(a, In))
        .formula(
            "sum_j x_ij times the share of the h != i who name j that have v_h = v_i; if p = 0, \
             whether there is one",
        )
        .meaning("Actors choose what is chosen mainly by their own category.")
        .takes(&[Argument::Category])
        .on(Kind::NETWORKS)
        .p_among(&[1.0, 0.0, 2.0]),
];

type Build = fn(&Arguments) -> NetworkEffect;

const fn dyadic(name: &'static str, title: &'static str, build: Build) -> Definition {
    Definition::network(name, title, build)
        .takes(&[Argument::Attribute])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic)
}

const fn weighted(name: &'static str, title: &'static str, build: Build) -> Definition {
    dyadic(name, title, build).p_among(&[1.0, 2.0, 0.0]).refused(|a| a.negative_roots())
}

const fn by_category(name: &'static str, title: &'static str, build: Build) -> Definition {
    dyadic(name, title, build)
        .takes(&[Argument::Category])
        .refused(|a| unnumbered(a).filter(|_| a.p >= 3.0))
        .on(Kind::NETWORKS)
        .p_among(&[1.0, 2.0, 3.0, 4.0, 0.0])
}

/// The ties that an effect follows from the alter, and the attribute that it reads at their ends.
#[derive(Clone, Copy)]
struct Around {
    step: TieStep,
    v: Scale,
    /// Whether those ends are actors, so that ego may be one.
    are_actors: bool,
}

/// What is known of the values around one node.
struct Values {
    degree: f64,
    known: f64,
    sum: f64,
}

impl Values {
    /// Whether there are some, and all are missing.
    fn are_missing(&self) -> bool {
        self.degree > 0.0 && self.known == 0.0
    }
}

impl Around {
    fn new(a: &Arguments, side: Side) -> Self {
        let network = a.networks.first().copied().unwrap_or(a.own);
        let are_actors = side == In || a.kinds[network] != Kind::TwoMode;
        Self { step: side.of(network), v: a.attributes[0], are_actors }
    }

    fn values(&self, state: &State, node: usize) -> Values {
        let (attribute, ends) = (&state.attributes[self.v.index], self.step.ends(state, node));
        Values {
            degree: self.step.degree(state, node) as f64,
            known: ends.clone().filter(|&h| attribute.known[h]).count() as f64,
            sum: ends.map(|h| attribute.values[h]).sum(),
        }
    }

    #[inline]
    fn mean(&self, sum: f64, count: f64) -> f64 {
        let mean = sum / count.max(1.0);
        if count > 0.0 { mean } else { self.v.neutral }
    }

    /// Ego's value, if it may be one of the ends.
    #[inline]
    fn own(&self, ego: &Ego) -> f64 {
        if self.are_actors { self.v.filled(ego.state, ego.actor) } else { 0.0 }
    }

    /// The elementary effect of `f(ego's value, sum, count)` of the values around the alter, which
    /// is zero in statistics if all of them are missing. There, as in RSiena, a missing value is
    /// taken as the mean of the others if `imputes`, and otherwise as zero.
    fn effect(
        self,
        without_ego: bool,
        imputes: bool,
        f: impl Fn(f64, f64, f64) -> f64 + Copy + Shared,
    ) -> NetworkEffect {
        let without_ego = without_ego && self.are_actors;
        let of_ego = move |ego: &Ego| {
            let own = self.own(ego);
            move |[sum, degree]: [f64; 2], has_ego: bool| match has_ego {
                true => f(own, sum - own, degree - 1.0),
                false => f(own, sum, degree),
            }
        };
        let effect = NetworkEffect::elementary(move |ego, j| {
            let values = self.values(ego.state, j);
            let Values { degree, known, sum } = values;
            let sum = if imputes { degree * self.mean(sum, known) } else { sum };
            let has_ego = without_ego && self.step.leads(ego.state, j, ego.actor);
            if values.are_missing() { 0.0 } else { of_ego(ego)([sum, degree], has_ego) }
        });
        let features = [Sum(self.step, self.v), Degree(self.step)];
        if without_ego {
            return effect.by_features_and_tie(features, self.step.reversed(), of_ego);
        }
        effect.by_features(features, move |ego| {
            let f = of_ego(ego);
            move |features| f(features, false)
        })
    }
}

/// The mean value around the alter.
pub(super) fn average(a: &Arguments, side: Side, without_ego: bool) -> NetworkEffect {
    let around = Around::new(a, side);
    around.effect(without_ego, true, move |_, sum, count| around.mean(sum, count))
}

/// The sum of the values around the alter.
pub(super) fn total(a: &Arguments, side: Side, without_ego: bool) -> NetworkEffect {
    Around::new(a, side).effect(without_ego, false, |_, sum, _| sum)
}

/// Ego's similarity to the mean value of the others around the alter.
pub(super) fn similarity(a: &Arguments, side: Side) -> NetworkEffect {
    let around = Around::new(a, side);
    around.effect(true, false, move |own, sum, count| {
        around.v.similarity(own, around.mean(sum, count))
    })
}

/// The similarity of the mean values of those whom ego and the alter name.
pub(super) fn similar_averages(a: &Arguments) -> NetworkEffect {
    let around @ Around { step, v, .. } = Around::new(a, Out);
    let effect = NetworkEffect::elementary(move |ego, j| {
        let both = [ego.actor, j].map(|actor| around.values(ego.state, actor));
        let [own, other] = both.each_ref().map(|values| around.mean(values.sum, values.known));
        if both.iter().any(Values::are_missing) { 0.0 } else { v.similarity(own, other) }
    });
    effect.by_features([Sum(step, v), Degree(step)], move |ego| {
        let Values { degree, sum, .. } = around.values(ego.state, ego.actor);
        let own = around.mean(sum, degree);
        move |[sum, degree]| v.similarity(own, around.mean(sum, degree))
    })
}

/// A sum of values as an effect, whose statistics leave out the ties to those who have no value.
fn of_sums(
    a: &Arguments,
    around: Around,
    sum: impl Fn(&Ego, usize) -> f64 + Shared,
) -> NetworkEffect {
    let describes_alters = around.are_actors != (a.kind == Kind::TwoMode);
    NetworkEffect::elementary(move |ego, j| {
        let known = &ego.state.attributes[around.v.index].known;
        if describes_alters && known.get(j) == Some(&false) { 0.0 } else { sum(ego, j) }
    })
}

/// The sum of the values around the alter, or its root.
pub(super) fn weighted_popularity(a: &Arguments, side: Side) -> NetworkEffect {
    let (around, f) = (Around::new(a, side), a.power());
    let sum = Sum(around.step, around.v);
    of_sums(a, around, move |ego, j| f(sum.of(ego.state, ego.actor, j)))
        .by_features([sum], move |_| move |[sum]| f(sum))
}

/// The sum of the values around ego, or its root.
pub(super) fn weighted_activity(a: &Arguments, side: Side) -> NetworkEffect {
    let (around, f) = (Around::new(a, side), a.power());
    let sum = move |ego: &Ego| f(Sum(around.step, around.v).of(ego.state, ego.actor, ego.actor));
    of_sums(a, around, move |ego, _| sum(ego)).ego(move |ego, _| sum(ego))
}

/// The others than ego around a node: those known to have ego's value, and those known to have another.
fn others_by_likeness(ego: &Ego, Around { step, v, .. }: &Around, node: usize) -> [f64; 2] {
    let (attribute, mut counts) = (&ego.state.attributes[v.index], [0.0; 2]);
    for h in step.ends(ego.state, node).filter(|&h| h != ego.actor && attribute.known[h]) {
        counts[usize::from(!v.same(attribute.values[h], attribute.values[ego.actor]))] += 1.0;
    }
    counts
}

/// The alter's indegree from those with ego's value or, unless `same`, with another.
pub(super) fn popularity_among(a: &Arguments, same: bool) -> NetworkEffect {
    let (around @ Around { step, v, .. }, form) = (Around::new(a, In), a.proportion());
    let (categories, actors) = ((a.p >= 3.0).then(|| Categories::of(a, 0)), a.actors as f64);
    let senders = move |ego: &Ego| {
        let now = categories.as_ref().map(|categories| categories.at(ego.state));
        let alike = now.map_or(1.0, |now| now.size(now.of(ego.actor)));
        if same { alike } else { actors - alike }
    };
    // In the dependent network, the tie makes ego one of them.
    let (of_ties, is_own) = (senders.clone(), step.network == a.own);
    let effect = NetworkEffect::over_ties(move |ego, j| {
        let [alike, unlike] = others_by_likeness(ego, &around, j);
        let count = if same {
            alike + f64::from(is_own || step.leads(ego.state, j, ego.actor))
        } else {
            unlike
        };
        f64::from(ego.state.attributes[v.index].known[ego.actor]) * form(count, of_ties(ego))
    });
    if !same {
        return effect.by_features([Alike(step, v), Degree(step)], move |ego| {
            let senders = senders(ego);
            move |[alike, degree]| form(degree - alike, senders)
        });
    }
    effect.by_features_and_tie([Alike(step, v)], Out.of(a.own), move |ego| {
        let senders = senders(ego);
        move |[alike], is_named| form(alike + f64::from(is_own & !is_named), senders)
    })
}

/// The share of the others around the alter who have ego's value or, if `p` is 0, whether any has.
fn proportion_alike(a: &Arguments, side: Side) -> NetworkEffect {
    let (around @ Around { step, v, .. }, is_any) = (Around::new(a, side), a.p == 0.0);
    let share =
        move |alike: f64, all: f64| if is_any { alike.min(1.0) } else { alike / all.max(1.0) };
    // As in RSiena, an actor whose value is missing at the start has no such preference.
    let (first, observed) = (a.first_period, a.observed[0].clone());
    let counts = move |ego: &Ego| f64::from(observed[ego.state.period - first].known[ego.actor]);
    let of_ties = counts.clone();
    let effect = NetworkEffect::over_ties(move |ego, j| {
        let [alike, unlike] = others_by_likeness(ego, &around, j);
        of_ties(ego) * share(alike, alike + unlike)
    });
    effect.by_features_and_tie([Alike(step, v), Degree(step)], step.reversed(), move |ego| {
        let counts = counts(ego);
        move |[alike, degree], has_ego| {
            counts * share(alike - f64::from(has_ego), degree - f64::from(has_ego))
        }
    })
}
