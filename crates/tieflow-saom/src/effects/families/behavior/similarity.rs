//! Influence by the similarity of an actor's score to those of its friends.

use super::alters::variance;
use super::covariate::moderated;
use super::friends::Pooling::{self, Average, PerTie, Total};
use super::friends::Weight::{self, Dyadic, One, Popularity, Value};
use super::friends::{Friends, LeftOut};
use super::position::degree;
use super::{ATTRIBUTE_AND_ONE_MODE, DIRECTED, ONE_MODE, ONE_MODE_AND_DYADIC, factor, nearby};
use crate::effects::behavior::{BehaviorEffect, Steps};
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::{Arguments, Definition};
use crate::state::{Scale, State};

pub(crate) const EFFECTS: &[Definition] = &[
    nearby("avSim", "average similarity", ONE_MODE, |z, a| attraction(z, a, Average, BOTH))
        .outward()
        .formula("(sum_j x_ij sim(z_i, z_j)) / x_i+")
        .meaning("Actors move towards their friends, however many they have."),
    nearby("totSim", "total similarity", ONE_MODE, |z, a| attraction(z, a, Total, BOTH))
        .outward()
        .formula("sum_j x_ij sim(z_i, z_j)")
        .meaning("Actors move towards their friends, the more so the more they have."),
    nearby("avInSim", "average similarity to admirers", DIRECTED, |z, a| {
        to_admirers(z, a, Average)
    })
    .personal()
    .formula("(sum_j x_ji sim(z_i, z_j)) / x_+i")
    .meaning("Actors move towards their admirers, however many they have."),
    nearby("totInSim", "total similarity to admirers", DIRECTED, |z, a| to_admirers(z, a, Total))
        .personal()
        .formula("sum_j x_ji sim(z_i, z_j)")
        .meaning("Actors move towards their admirers, the more so the more they have."),
    nearby("avSimRecip", "average similarity to mutual friends", ONE_MODE, |z, a| {
        weighted(z, a, Mutual, Average, One)
    })
    .personal()
    .formula("(sum_j x_ij x_ji sim(z_i, z_j)) / r_i")
    .meaning("Actors move towards their mutual friends, however many they have."),
    nearby("totSimRecip", "total similarity to mutual friends", ONE_MODE, |z, a| {
        weighted(z, a, Mutual, Total, One)
    })
    .personal()
    .formula("sum_j x_ij x_ji sim(z_i, z_j)")
    .meaning("Actors move towards their mutual friends, the more so the more they have."),
    nearby("avAttHigher", "average attraction to higher", ONE_MODE, |z, a| {
        attraction(z, a, Average, HIGHER)
    })
    .outward()
    .formula("(sum_j x_ij (1 - max(z_j - z_i, 0) / range)) / x_i+")
    .meaning("Actors move towards the friends who score higher."),
    nearby("totAttHigher", "total attraction to higher", ONE_MODE, |z, a| {
        attraction(z, a, Total, HIGHER)
    })
    .formula("sum_j x_ij (1 - max(z_j - z_i, 0) / range)")
    .meaning("Actors move towards the friends who score higher, the more so the more there are."),
    nearby("avAttLower", "average attraction to lower", ONE_MODE, |z, a| {
        attraction(z, a, Average, LOWER)
    })
    .outward()
    .formula("(sum_j x_ij (1 - max(z_i - z_j, 0) / range)) / x_i+")
    .meaning("Actors move towards the friends who score lower."),
    nearby("totAttLower", "total attraction to lower", ONE_MODE, |z, a| {
        attraction(z, a, Total, LOWER)
    })
    .formula("sum_j x_ij (1 - max(z_i - z_j, 0) / range)")
    .meaning("Actors move towards the friends who score lower, the more so the more there are."),
    nearby("avSimPopAlt", "average similarity, weighted by popularity", ONE_MODE, |z, a| {
        weighted(z, a, Out, Average, Popularity)
    })
    .formula("(sum_j x_ij x_+j sim(z_i, z_j)) / x_i+")
    .meaning("Actors move towards their popular friends, however many they have."),
    nearby("totSimPopAlt", "total similarity, weighted by popularity", ONE_MODE, |z, a| {
        weighted(z, a, Out, Total, Popularity)
    })
    .formula("sum_j x_ij x_+j sim(z_i, z_j)")
    .meaning("Actors move towards their popular friends, the more so the more they have."),
    nearby(
        "avInSimPopAlt",
        "average similarity to admirers, weighted by popularity",
        DIRECTED,
        |z, a| weighted(z, a, In, Average, Popularity),
    )
    .formula("(sum_j x_ji x_+j sim(z_i, z_j)) / x_+i")
    .meaning("Actors move towards their popular admirers, however many they have."),
    nearby(
        "totInSimPopAlt",
        "total similarity to admirers, weighted by popularity",
        DIRECTED,
        |z, a| weighted(z, a, In, Total, Popularity),
    )
    .formula("sum_j x_ji x_+j sim(z_i, z_j)")
    .meaning("Actors move towards their popular admirers, the more so the more they have."),
    nearby(
        "avSimRecPop",
        "average similarity to mutual friends, weighted by popularity",
        ONE_MODE,
        |z, a| weighted(z, a, Mutual, Average, Popularity),
    )
    .formula("(sum_j x_ij x_ji x_+j sim(z_i, z_j)) / r_i")
    .meaning("Actors move towards their popular mutual friends, however many they have."),
    nearby(
        "totSimRecPop",
        "total similarity to mutual friends, weighted by popularity",
        ONE_MODE,
        |z, a| weighted(z, a, Mutual, Total, Popularity),
    )
    .formula("sum_j x_ij x_ji x_+j sim(z_i, z_j)")
    .meaning("Actors move towards their popular mutual friends, the more so the more they have."),
    nearby("avSimPopEgo", "average similarity times ego's popularity", ONE_MODE, of_the_popular)
        .formula("x_+i (sum_j x_ij sim(z_i, z_j)) / x_i+")
        .meaning("Popular actors move more towards their friends."),
    nearby(
        "avSimVarAlt",
        "average similarity times the variance of alters",
        ONE_MODE,
        among_the_divided,
    )
    .formula("avSim times (variance of {z_j : x_ij = 1} - variance of z)")
    .meaning("Actors move more towards their friends if these differ much from each other."),
    nearby(
        "avSimEgoX",
        "average similarity times ego's covariate",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| moderated(z, a, attraction(z, a, Average, BOTH)),
    )
    .personal()
    .formula("v_i (sum_j x_ij sim(z_i, z_j)) / x_i+")
    .meaning("Actors with high values move more towards their friends."),
    nearby(
        "totSimEgoX",
        "total similarity times ego's covariate",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| moderated(z, a, attraction(z, a, Total, BOTH)),
    )
    .formula("v_i sum_j x_ij sim(z_i, z_j)")
    .meaning(
        "Actors with high values move more towards their friends, the more so the more they have.",
    ),
    factor(
        "avSimAltX",
        "average similarity, weighted by alter's covariate",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| by_attribute(z, a, Average),
    )
    .formula("(sum_j x_ij v_j sim(z_i, z_j)) / x_i+")
    .meaning("Actors move towards their friends with high values, however many they have."),
    factor(
        "totSimAltX",
        "total similarity, weighted by alter's covariate",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| by_attribute(z, a, Total),
    )
    .formula("sum_j x_ij v_j sim(z_i, z_j)")
    .meaning("Actors move towards their friends with high values, the more so the more they have."),
    factor(
        "avSimW",
        "average similarity, weighted by a dyadic covariate",
        ONE_MODE_AND_DYADIC,
        |z, a| by_dyadic(z, a, Pooling::by_p(a)),
    )
    .formula("(sum_j x_ij w_ij sim(z_i, z_j)) / x_i+ if p = 1, and over sum_j x_ij w_ij if p = 2")
    .meaning(
        "Actors move towards their friends, each weighted by the covariate, however many they \
         have.",
    )
    .p_among(&[2.0, 1.0]),
    factor(
        "totSimW",
        "total similarity, weighted by a dyadic covariate",
        ONE_MODE_AND_DYADIC,
        |z, a| by_dyadic(z, a, Total),
    )
    .formula("sum_j x_ij w_ij sim(z_i, z_j)")
    .meaning("Actors move towards their friends, each weighted by the covariate."),
];

/// Whether the distance to friends who score lower counts, and to those who score higher.
type Sides = [bool; 2];
const BOTH: Sides = [true, true];
const LOWER: Sides = [true, false];
const HIGHER: Sides = [false, true];

/// One actor's pooled similarity.
fn statistic(z: Scale, friends: Friends, sides: Sides) -> impl Fn(&State, usize) -> f64 + Copy {
    let nearest = if sides == BOTH { 1.0 - z.mean_similarity } else { 1.0 };
    let [below, above] = sides.map(|counts| f64::from(counts) / z.range);
    move |state, i| {
        let scores = &state.attributes[z.index].values;
        let similarity = |gap: f64| [nearest - (above * gap).max(-below * gap)];
        friends.pool_all(state, i, |j| similarity(scores[j] - scores[i]))[0]
    }
}

fn similarity(z: Scale, friends: Friends, sides: Sides) -> BehaviorEffect {
    let [below, above] = sides.map(|counts| f64::from(counts) / z.range);
    let change = move |state: &State, i: usize| {
        let scores = &state.attributes[z.index].values;
        let place =
            |j: usize| [f64::from(scores[j] < scores[i]), f64::from(scores[j] > scores[i]), 1.0];
        let [lower, higher, all] = friends.pool_all(state, i, place);
        // A step brings ego one unit nearer to the friends on that side, and further from the rest.
        Steps {
            down: below * lower - above * (all - lower),
            up: above * higher - below * (all - higher),
        }
    };
    let statistic = statistic(z, friends, sides);
    // RSiena's endowment statistic is the change in distance, not in similarity.
    BehaviorEffect::new(statistic, change)
        .falls_by_change(move |state, i| -z.range * statistic(state, i))
}

fn attraction(z: Scale, a: &Arguments, pooling: Pooling, sides: Sides) -> BehaviorEffect {
    similarity(z, Friends::new(a, Out, pooling, One), sides).reflected()
}

fn weighted(z: Scale, a: &Arguments, side: Side, pooling: Pooling, by: Weight) -> BehaviorEffect {
    similarity(z, Friends::new(a, side, pooling, by), BOTH)
}

fn to_admirers(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let of_movers = Friends::new(a, In, if pooling == Total { Total } else { PerTie }, One);
    weighted(z, a, In, pooling, One).falls_by_change(statistic(z, of_movers, BOTH)).reflected()
}

fn of_the_popular(z: Scale, a: &Arguments) -> BehaviorEffect {
    let indegree = degree(z, a, In, |degree| degree);
    BehaviorEffect::interaction(z.index, vec![indegree, attraction(z, a, Average, BOTH)])
}

fn among_the_divided(z: Scale, a: &Arguments) -> BehaviorEffect {
    BehaviorEffect::interaction(z.index, vec![variance(z, a), weighted(z, a, Out, PerTie, One)])
}

fn by_attribute(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let all = Friends::new(a, Out, pooling, Value).leaving_out(LeftOut::NOBODY);
    let (v, step) = (a.attributes[0].index, all.step);
    // A move counts for what it does to the similarity with the friends' scores at the start.
    weighted(z, a, Out, pooling, Value).falls_by_steps(move |state, i, _| {
        let scores = &state.predictor(z.index).values;
        let moved = state.attributes[z.index].values[i] - scores[i];
        let loss = |gap: f64| [moved.signum() * ((gap - moved).abs() - gap.abs()) / z.range];
        let any_known = step.ends(state, i).any(|j| state.predictor(v).known[j]);
        f64::from(any_known) * all.pool_all(state, i, |j| loss(scores[j] - scores[i]))[0]
    })
}

fn by_dyadic(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let friends = Friends::new(a, Out, pooling, Dyadic);
    similarity(z, friends.leaving_out(LeftOut { score: true, weight: false }), BOTH)
}
