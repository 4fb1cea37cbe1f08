//! Influence by the product of an actor's score and those of its friends.

use super::covariate::{linear_in, moderated};
use super::friends::Pooling::{self, Average, Total};
use super::friends::Weight::{Dyadic, One, OnlySame, Popularity, Value};
use super::friends::{Friends, LeftOut};
use super::{
    ATTRIBUTE_AND_ONE_MODE, CATEGORY_AND_ONE_MODE, DIRECTED, ONE_MODE, ONE_MODE_AND_DYADIC, factor,
    nearby,
};
use crate::effects::behavior::BehaviorEffect;
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::{Arguments, Definition};
use crate::state::{Scale, State};

pub(crate) const EFFECTS: &[Definition] = &[
    factor("avAlt", "average alter", ONE_MODE, |z, a| alters(z, a, Out, Average))
        .outward()
        .formula("z_i (sum_j x_ij z_j) / x_i+")
        .meaning("Actors whose friends score high on average tend upwards."),
    factor("totAlt", "total alter", ONE_MODE, |z, a| alters(z, a, Out, Total))
        .outward()
        .formula("z_i sum_j x_ij z_j")
        .meaning("Actors with many friends who score high tend upwards."),
    factor("avInAlt", "average in-alter", DIRECTED, |z, a| alters(z, a, In, Average))
        .personal()
        .formula("z_i (sum_j x_ji z_j) / x_+i")
        .meaning("Actors whose admirers score high on average tend upwards."),
    factor("totInAlt", "total in-alter", DIRECTED, |z, a| alters(z, a, In, Total))
        .personal()
        .formula("z_i sum_j x_ji z_j")
        .meaning("Actors with many admirers who score high tend upwards."),
    factor("avRecAlt", "average reciprocated alter", DIRECTED, |z, a| {
        alters(z, a, Mutual, Average)
    })
    .personal()
    .formula("z_i (sum_j x_ij x_ji z_j) / r_i")
    .meaning("Actors whose mutual friends score high on average tend upwards."),
    factor("totRecAlt", "total reciprocated alter", DIRECTED, |z, a| alters(z, a, Mutual, Total))
        .personal()
        .formula("z_i sum_j x_ij x_ji z_j")
        .meaning("Actors with many mutual friends who score high tend upwards."),
    factor("maxAlt", "maximum alter", ONE_MODE, |z, a| extreme(z, a, f64::max))
        .outward()
        .formula("z_i max {z_j : x_ij = 1}")
        .meaning("Actors follow the friend who scores highest."),
    factor("minAlt", "minimum alter", ONE_MODE, |z, a| extreme(z, a, f64::min))
        .outward()
        .formula("z_i min {z_j : x_ij = 1}")
        .meaning("Actors follow the friend who scores lowest."),
    factor("varAlt", "variance of alters", ONE_MODE, |z, a| variance(z, a).reflected())
        .formula("z_i (variance of {z_j : x_ij = 1} - variance of z); 0 without friends")
        .meaning("Actors whose friends differ much from each other tend upwards."),
    factor("avAltPop", "average alter, weighted by popularity", ONE_MODE, |z, a| {
        popular(z, a, Average)
    })
    .formula("z_i (sum_j x_ij x_+j z_j) / x_i+")
    .meaning("Actors follow their popular friends, however many friends they have."),
    factor("totAltPop", "total alter, weighted by popularity", ONE_MODE, |z, a| {
        popular(z, a, Total)
    })
    .formula("z_i sum_j x_ij x_+j z_j")
    .meaning("Actors follow their popular friends, the more so the more they have."),
    nearby("avAltEgoX", "average alter times ego's covariate", ATTRIBUTE_AND_ONE_MODE, |z, a| {
        moderated(z, a, alters(z, a, Out, Average))
    })
    .outward()
    .formula("v_i z_i (sum_j x_ij z_j) / x_i+")
    .meaning("Actors with high values are more drawn by the average of their friends' scores."),
    nearby("totAltEgoX", "total alter times ego's covariate", ATTRIBUTE_AND_ONE_MODE, |z, a| {
        moderated(z, a, alters(z, a, Out, Total))
    })
    .formula("v_i z_i sum_j x_ij z_j")
    .meaning("Actors with high values are more drawn by the total of their friends' scores."),
    factor(
        "avAltAltX",
        "average alter, weighted by alter's covariate",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| by_attribute(z, Friends::new(a, Out, Average, Value)),
    )
    .formula("z_i (sum_j x_ij v_j z_j) / x_i+")
    .meaning("Friends with high values have more influence."),
    factor("avAltSameX", "average alter with the same covariate", CATEGORY_AND_ONE_MODE, |z, a| {
        by_attribute(z, Friends::new(a, Out, Average, OnlySame))
    })
    .formula("z_i (sum_j x_ij [v_i = v_j] z_j) / sum_j x_ij [v_i = v_j]")
    .meaning("Actors follow the average of the friends who have the same value as they."),
    factor("totAltSameX", "total alter with the same covariate", CATEGORY_AND_ONE_MODE, |z, a| {
        by_attribute(z, Friends::new(a, Out, Total, OnlySame))
    })
    .formula("z_i sum_j x_ij [v_i = v_j] z_j")
    .meaning("Actors follow the total of the friends who have the same value as they."),
    factor(
        "avRecAltSameX",
        "average reciprocated alter with the same covariate",
        CATEGORY_AND_ONE_MODE,
        |z, a| by_attribute(z, Friends::new(a, Mutual, Average, OnlySame)),
    )
    .formula("z_i (sum_j x_ij x_ji [v_i = v_j] z_j) / sum_j x_ij x_ji [v_i = v_j]")
    .meaning("Actors follow the average of the mutual friends who have the same value as they."),
    factor(
        "totRecAltSameX",
        "total reciprocated alter with the same covariate",
        CATEGORY_AND_ONE_MODE,
        |z, a| by_attribute(z, Friends::new(a, Mutual, Total, OnlySame)),
    )
    .formula("z_i sum_j x_ij x_ji [v_i = v_j] z_j")
    .meaning("Actors follow the total of the mutual friends who have the same value as they."),
    factor(
        "avAltW",
        "average alter, weighted by a dyadic covariate",
        ONE_MODE_AND_DYADIC,
        |z, a| by_dyadic(z, a, Out, Pooling::by_p(a)),
    )
    .formula("z_i (sum_j x_ij w_ij z_j) / x_i+ if p = 1, and over sum_j x_ij w_ij if p = 2")
    .meaning("Actors follow the average of their friends, weighted by the covariate.")
    .p_among(&[2.0, 1.0]),
    factor(
        "totAltW",
        "total alter, weighted by a dyadic covariate",
        ONE_MODE_AND_DYADIC,
        |z, a| by_dyadic(z, a, Out, Total),
    )
    .formula("z_i sum_j x_ij w_ij z_j")
    .meaning("Actors follow the total of their friends, weighted by the covariate."),
    factor(
        "avInAltW",
        "average in-alter, weighted by a dyadic covariate",
        ONE_MODE_AND_DYADIC,
        |z, a| by_dyadic(z, a, In, Pooling::by_p(a)),
    )
    .formula("z_i (sum_j x_ji w_ij z_j) / x_+i if p = 1, and over sum_j x_ji w_ij if p = 2")
    .meaning("Actors follow the average of their admirers, weighted by the covariate.")
    .p_among(&[2.0, 1.0]),
    factor(
        "totInAltW",
        "total in-alter, weighted by a dyadic covariate",
        ONE_MODE_AND_DYADIC,
        |z, a| by_dyadic(z, a, In, Total),
    )
    .formula("z_i sum_j x_ji w_ij z_j")
    .meaning("Actors follow the total of their admirers, weighted by the covariate."),
];

fn following(z: Scale, friends: Friends) -> BehaviorEffect {
    BehaviorEffect::of_slope(z, move |state, i| friends.scores(state, i))
}

fn alters(z: Scale, a: &Arguments, side: Side, pooling: Pooling) -> BehaviorEffect {
    let known = Friends::new(a, side, pooling, One);
    // RSiena takes a friend whose score is missing for average, but leaves out an admirer.
    let all = known.leaving_out(LeftOut::NOBODY);
    match side {
        Out => following(z, all).reflected(),
        In => following(z, known)
            .falls_by_change(move |state, i| {
                state.attributes[z.index].values[i] * all.scores(state, i)
            })
            .reflected(),
        _ => following(z, known),
    }
}

fn popular(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    following(z, Friends::new(a, Out, pooling, Popularity).leaving_out(LeftOut::NOBODY))
}

fn by_attribute(z: Scale, friends: Friends) -> BehaviorEffect {
    linear_in(z, friends, Friends::scores)
}

fn by_dyadic(z: Scale, a: &Arguments, side: Side, pooling: Pooling) -> BehaviorEffect {
    let friends = Friends::new(a, side, pooling, Dyadic);
    following(z, friends.leaving_out(LeftOut { score: false, weight: true }))
}

fn extreme(z: Scale, a: &Arguments, pick: fn(f64, f64) -> f64) -> BehaviorEffect {
    let step = Out.of(a.networks[0]);
    BehaviorEffect::of_slope(z, move |state, i| {
        let scores = step.ends(state, i).map(|j| state.attributes[z.index].values[j]);
        scores.reduce(pick).unwrap_or(0.0)
    })
}

pub(super) fn variance(z: Scale, a: &Arguments) -> BehaviorEffect {
    let friends = Friends::new(a, Out, Average, One).leaving_out(LeftOut::NOBODY);
    BehaviorEffect::of_slope(z, move |state: &State, i| {
        let scores = &state.attributes[z.index].values;
        let powers = |j: usize| [1.0, scores[j], scores[j].powi(2)];
        let [any, mean, square] = friends.pool_all(state, i, powers);
        square - mean * mean - any * z.variance
    })
}
