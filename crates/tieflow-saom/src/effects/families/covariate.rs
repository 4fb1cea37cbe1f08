//! Network effects of covariates and behaviours, which is social selection.

use std::sync::Arc;

use super::degree::reciprocity;
use crate::effects::part::Whose;
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::{Attribute, Ego};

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
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Ego),
    Definition::network("egoLThresholdX", "covariate ego at most p", |a| {
        threshold(a, Whose::Ego, -1.0)
    })
    .formula("sum_j x_ij [v_i <= p]")
    .meaning("Actors with values up to p name more others.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::NETWORKS)
    .p_any(0.0)
    .depends_on(Dependence::Ego),
    Definition::network("egoRThresholdX", "covariate ego at least p", |a| {
        threshold(a, Whose::Ego, 1.0)
    })
    .formula("sum_j x_ij [v_i >= p]")
    .meaning("Actors with values from p upwards name more others.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::NETWORKS)
    .p_any(0.0)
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
    .local()
    .takes(&[Argument::AlterAttribute])
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Dyadic),
    Definition::network("altLThresholdX", "covariate alter at most p", |a| {
        threshold(a, Whose::Alter, -1.0)
    })
    .formula("sum_j x_ij [v_j <= p]")
    .meaning("Those with values up to p are named more often.")
    .local()
    .takes(&[Argument::AlterAttribute])
    .on(Kind::NETWORKS)
    .p_any(0.0)
    .depends_on(Dependence::Dyadic),
    Definition::network("altRThresholdX", "covariate alter at least p", |a| {
        threshold(a, Whose::Alter, 1.0)
    })
    .formula("sum_j x_ij [v_j >= p]")
    .meaning("Those with values from p upwards are named more often.")
    .local()
    .takes(&[Argument::AlterAttribute])
    .on(Kind::NETWORKS)
    .p_any(0.0)
    .depends_on(Dependence::Dyadic),
    Definition::network("egoPlusAltX", "covariate ego plus alter", |a| {
        scores(a, Whose::Both, |ego, alter| ego + alter)
    })
    .formula("sum_j x_ij (v_i + v_j)")
    .meaning("Ties form where either end has a high value.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("egoPlusAltSqX", "covariate ego squared plus alter squared", |a| {
        scores(a, Whose::Both, |ego, alter| ego * ego + alter * alter)
    })
    .formula("sum_j x_ij (v_i^2 + v_j^2)")
    .meaning("Ties form where either end has an extreme value.")
    .local()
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
        .local()
        .takes(&[Argument::Category])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic),
    Definition::network("diffX", "covariate difference", |a| {
        scores(a, Whose::Both, |ego, alter| alter - ego)
    })
    .formula("sum_j x_ij (v_j - v_i)")
    .meaning("Actors name those with higher values than their own.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("diffSqX", "squared covariate difference", |a| {
        scores(a, Whose::Both, |ego, alter| (alter - ego).powi(2))
    })
    .formula("sum_j x_ij (v_j - v_i)^2")
    .meaning("Actors name those with values far from their own.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("absDiffX", "absolute covariate difference", |a| {
        scores(a, Whose::Both, |ego, alter| (alter - ego).abs())
    })
    .formula("sum_j x_ij |v_j - v_i|")
    .meaning("Actors name those with values unlike their own.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("egoDiffX", "covariate ego times difference", |a| {
        scores(a, Whose::Both, |ego, alter| ego * (alter - ego))
    })
    .formula("sum_j x_ij v_i (v_j - v_i)")
    .meaning("Actors name those who are further from the mean than they are, on the same side.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::ONE_MODE)
    .depends_on(Dependence::Dyadic),
    Definition::network("altHigherEgoX", "sign of the covariate difference", sign)
        .formula("sum_j x_ij sign(v_j - v_i)")
        .meaning("Actors name those with higher values than their own, by however much.")
        .local()
        .takes(&[Argument::Attribute])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic),
    Definition::network("higher", "ego higher than alter", higher)
        .formula("sum_j x_ij ([v_i > v_j] + [v_i = v_j] / 2)")
        .meaning("Actors name those with lower values than their own.")
        .local()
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
    .local()
    .takes(&[Argument::Attribute])
    .depends_on(Dependence::Dyadic),
    Definition::network("sameXRecip", "same covariate times reciprocity", |a| {
        returned(a, equality(a, true))
    })
    .formula("sum_j x_ij x_ji [v_i = v_j]")
    .meaning("Actors return the ties of those with their own value.")
    .local()
    .takes(&[Argument::Category])
    .depends_on(Dependence::Dyadic),
    Definition::network("egoXaltXRecip", "covariate ego times alter times reciprocity", |a| {
        returned(a, scores(a, Whose::Both, |ego, alter| ego * alter))
    })
    .formula("sum_j x_ij x_ji v_i v_j")
    .meaning("Actors return the ties of those on their own side of the mean.")
    .local()
    .takes(&[Argument::Attribute])
    .depends_on(Dependence::Dyadic),
    Definition::network("avGroupEgoX", "group average of the covariate", |a| of_group(a, 1.0))
        .formula("x_i+ times the mean of v in the group")
        .meaning("Actors want more ties in groups, or periods, with high values.")
        .local()
        .takes(&[Argument::Attribute])
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Ego),
    Definition::network("totGroupEgoX", "group total of the covariate", |a| {
        of_group(a, a.actors as f64)
    })
    .formula("x_i+ times the sum of v in the group")
    .meaning("Actors want more ties in groups, or periods, with many high values.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::NETWORKS)
    .depends_on(Dependence::Ego),
];

fn scores(
    a: &Arguments,
    whose: Whose,
    f: impl Fn(f64, f64) -> f64 + Copy + Shared,
) -> NetworkEffect {
    NetworkEffect::of_scores(a.attributes[0], (whose, 0.0), f)
}

/// Whether a value is at least `p` or, if `side` is negative, at most.
fn threshold(a: &Arguments, whose: Whose, side: f64) -> NetworkEffect {
    let p = a.p;
    let holds = move |value: f64| f64::from(side * (value - p) >= -1e-12);
    scores(a, whose, move |ego, alter| holds(if whose == Whose::Ego { ego } else { alter }))
}

fn sign(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    scores(a, Whose::Both, move |ego, alter| {
        f64::from(!v.same(ego, alter)) * (alter - ego).signum()
    })
}

fn similarity(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    scores(a, Whose::Both, move |ego, alter| v.similarity(ego, alter))
}

fn equality(a: &Arguments, equal: bool) -> NetworkEffect {
    let v = a.attributes[0];
    let [same, other] = [equal, !equal].map(f64::from);
    scores(a, Whose::Both, move |ego, alter| if v.same(ego, alter) { same } else { other })
}

fn higher(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    let rank = move |ego, alter| if v.same(ego, alter) { 0.5 } else { f64::from(ego > alter) };
    NetworkEffect::of_scores(v, (Whose::Both, 0.5), rank)
}

fn returned(a: &Arguments, effect: NetworkEffect) -> NetworkEffect {
    NetworkEffect::interaction(vec![reciprocity(a), effect])
}

/// Each tie counts for `times` the mean value of all actors.
fn of_group(a: &Arguments, times: f64) -> NetworkEffect {
    let (v, first) = (a.attributes[0], a.first_period);
    if v.changes {
        let value = move |ego: &Ego| {
            let attribute = &ego.state.attributes[v.index];
            let missing = attribute.known.iter().filter(|&&known| !known).count() as f64;
            // A missing behaviour counts as a score of zero, as in `Scale::filled`.
            let sum = attribute.values.iter().sum::<f64>() - missing * v.mean;
            times * sum / attribute.values.len() as f64
        };
        return NetworkEffect::over_ties(move |ego, _| value(ego))
            .measured(move |ego, ties| value(ego) * ties.outgoing(ego.actor).len() as f64)
            .costly_ego(value)
            .scanning(true);
    }
    let mean = |Attribute { values, known }: &Attribute| {
        times * values.iter().sum::<f64>()
            / known.iter().filter(|&&known| known).count().max(1) as f64
    };
    let means: Arc<[f64]> = a.observed[0].iter().map(mean).collect();
    let value = move |ego: &Ego| means[ego.state.period - first];
    let of_tie = value.clone();
    NetworkEffect::over_ties(move |ego, _| of_tie(ego)).ego(move |ego, _| value(ego))
}
