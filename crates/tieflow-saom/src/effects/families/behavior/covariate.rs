//! Effects of covariates and other behaviours: the actor's own, and those of its friends.

use super::friends::Pooling::{self, Average, Total};
use super::friends::Weight::{self, Dyadic, Same, Value};
use super::friends::{Friends, LeftOut};
use super::{
    ATTRIBUTE_AND_NETWORK, ATTRIBUTE_AND_ONE_MODE, CATEGORY_AND_ONE_MODE, ONE_MODE_AND_DYADIC,
    factor,
};
use crate::effects::behavior::BehaviorEffect;
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::{Argument, Arguments, Definition};
use crate::state::{Scale, State};

const OF_ALTERS: &[Argument] = &[Argument::AlterAttribute, Argument::Network];

pub(crate) const EFFECTS: &[Definition] = &[
    factor(
        "effFrom",
        "main effect of a covariate or behaviour",
        &[Argument::Attribute],
        main_effect,
    )
    .personal()
    .formula("z_i v_i")
    .meaning("Actors with high values of the other variable tend upwards."),
    factor("avXAlt", "alters' average covariate", OF_ALTERS, |z, a| {
        of_friends(z, a, Out, Average, Value)
    })
    .personal()
    .formula("z_i (sum_j x_ij v_j) / x_i+")
    .meaning("Actors whose friends have high values on average tend upwards."),
    factor("totXAlt", "alters' total covariate", OF_ALTERS, |z, a| {
        of_friends(z, a, Out, Total, Value)
    })
    .personal()
    .formula("z_i sum_j x_ij v_j")
    .meaning("Actors with many friends who have high values tend upwards."),
    factor("avXInAlt", "in-alters' average covariate", ATTRIBUTE_AND_ONE_MODE, |z, a| {
        of_friends(z, a, In, Average, Value)
    })
    .formula("z_i (sum_j x_ji v_j) / x_+i")
    .meaning("Actors whose admirers have high values on average tend upwards."),
    factor("totXInAlt", "in-alters' total covariate", ATTRIBUTE_AND_ONE_MODE, |z, a| {
        of_friends(z, a, In, Total, Value)
    })
    .formula("z_i sum_j x_ji v_j")
    .meaning("Actors with many admirers who have high values tend upwards."),
    factor(
        "avXRecAlt",
        "reciprocated alters' average covariate",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| of_friends(z, a, Mutual, Average, Value),
    )
    .formula("z_i (sum_j x_ij x_ji v_j) / r_i")
    .meaning("Actors whose mutual friends have high values on average tend upwards."),
    factor("totXRecAlt", "reciprocated alters' total covariate", ATTRIBUTE_AND_ONE_MODE, |z, a| {
        of_friends(z, a, Mutual, Total, Value)
    })
    .formula("z_i sum_j x_ij x_ji v_j")
    .meaning("Actors with many mutual friends who have high values tend upwards."),
    factor("maxXAlt", "alters' maximum covariate", OF_ALTERS, |z, a| extreme(z, a, f64::max))
        .formula("z_i max {v_j : x_ij = 1}, with the mean of v if there is none")
        .meaning("Actors tend upwards if the highest value among their friends is high."),
    factor("minXAlt", "alters' minimum covariate", OF_ALTERS, |z, a| extreme(z, a, f64::min))
        .formula("z_i min {v_j : x_ij = 1}, with the mean of v if there is none")
        .meaning("Actors tend upwards if the lowest value among their friends is high."),
    factor(
        "avSameXAlt",
        "share of alters with the same covariate",
        CATEGORY_AND_ONE_MODE,
        |z, a| of_friends(z, a, Out, Average, Same),
    )
    .formula("z_i (sum_j x_ij [v_i = v_j]) / x_i+")
    .meaning("Actors tend upwards if most of their friends have the same value as they."),
    factor(
        "totSameXAlt",
        "number of alters with the same covariate",
        CATEGORY_AND_ONE_MODE,
        |z, a| of_friends(z, a, Out, Total, Same),
    )
    .formula("z_i sum_j x_ij [v_i = v_j]")
    .meaning("Actors tend upwards if many of their friends have the same value as they."),
    factor(
        "avSameXInAlt",
        "share of in-alters with the same covariate",
        CATEGORY_AND_ONE_MODE,
        |z, a| of_friends(z, a, In, Average, Same),
    )
    .formula("z_i (sum_j x_ji [v_i = v_j]) / x_+i")
    .meaning("Actors tend upwards if most of their admirers have the same value as they."),
    factor(
        "totSameXInAlt",
        "number of in-alters with the same covariate",
        CATEGORY_AND_ONE_MODE,
        |z, a| of_friends(z, a, In, Total, Same),
    )
    .formula("z_i sum_j x_ji [v_i = v_j]")
    .meaning("Actors tend upwards if many of their admirers have the same value as they."),
    factor(
        "avSameXRecAlt",
        "share of reciprocated alters with the same covariate",
        CATEGORY_AND_ONE_MODE,
        |z, a| of_friends(z, a, Mutual, Average, Same),
    )
    .formula("z_i (sum_j x_ij x_ji [v_i = v_j]) / r_i")
    .meaning("Actors tend upwards if most of their mutual friends have the same value as they."),
    factor(
        "totSameXRecAlt",
        "number of reciprocated alters with the same covariate",
        CATEGORY_AND_ONE_MODE,
        |z, a| of_friends(z, a, Mutual, Total, Same),
    )
    .formula("z_i sum_j x_ij x_ji [v_i = v_j]")
    .meaning("Actors tend upwards if many of their mutual friends have the same value as they."),
    factor(
        "degAbsContrX",
        "absolute contrast of outdegree and covariate",
        ATTRIBUTE_AND_NETWORK,
        |z, a| contrast(z, a, f64::abs),
    )
    .formula("z_i |x_i+ - v_i|")
    .meaning("Actors whose outdegree is far from their value tend upwards."),
    factor(
        "degPosContrX",
        "positive contrast of outdegree and covariate",
        ATTRIBUTE_AND_NETWORK,
        |z, a| contrast(z, a, |gap| gap.max(0.0)),
    )
    .formula("z_i max(x_i+ - v_i, 0)")
    .meaning("Actors whose outdegree is far above their value tend upwards."),
    factor(
        "degNegContrX",
        "negative contrast of outdegree and covariate",
        ATTRIBUTE_AND_NETWORK,
        |z, a| contrast(z, a, |gap| (-gap).max(0.0)),
    )
    .formula("z_i max(v_i - x_i+, 0)")
    .meaning("Actors whose outdegree is far below their value tend upwards."),
    factor(
        "avWAlt",
        "alters' average dyadic covariate",
        &[Argument::Network, Argument::Dyadic],
        |z, a| of_pairs(z, a, Out, Average),
    )
    .formula("z_i (sum_j x_ij w_ij) / x_i+")
    .meaning("Actors tend upwards if their values for their friends are high on average."),
    factor(
        "totWAlt",
        "alters' total dyadic covariate",
        &[Argument::Network, Argument::Dyadic],
        |z, a| of_pairs(z, a, Out, Total),
    )
    .formula("z_i sum_j x_ij w_ij")
    .meaning("Actors tend upwards if their values for their friends are high in total."),
    factor("avWInAlt", "in-alters' average dyadic covariate", ONE_MODE_AND_DYADIC, |z, a| {
        of_pairs(z, a, In, Average)
    })
    .formula("z_i (sum_j x_ji w_ij) / x_+i")
    .meaning("Actors tend upwards if their values for their admirers are high on average."),
    factor("totWInAlt", "in-alters' total dyadic covariate", ONE_MODE_AND_DYADIC, |z, a| {
        of_pairs(z, a, In, Total)
    })
    .formula("z_i sum_j x_ji w_ij")
    .meaning("Actors tend upwards if their values for their admirers are high in total."),
];

/// The actor's value, which statistics take for zero if it is missing at either end of the period.
fn own_value(z: Scale, a: &Arguments) -> BehaviorEffect {
    BehaviorEffect::of_attribute(z, a.attributes[0].index)
}

fn main_effect(z: Scale, a: &Arguments) -> BehaviorEffect {
    let v = a.attributes[0].index;
    own_value(z, a).falls_by_steps(move |state, i, steps| -steps * state.predictor(v).values[i])
}

/// An effect times the actor's value of the attribute.
pub(super) fn moderated(z: Scale, a: &Arguments, effect: BehaviorEffect) -> BehaviorEffect {
    BehaviorEffect::interaction(z.index, vec![own_value(z, a), effect])
}

/// An effect whose slope is pooled over friends, and counts for each step in endowment and creation.
pub(super) fn linear_in(
    z: Scale,
    friends: Friends,
    pooled: impl Fn(&Friends, &State, usize) -> f64 + Copy + Send + Sync + 'static,
) -> BehaviorEffect {
    // There RSiena leaves out only mutual friends for a missing value.
    let of_movers =
        if friends.step.side == Mutual { friends } else { friends.leaving_out(LeftOut::NOBODY) };
    BehaviorEffect::of_slope(z, move |state, i| pooled(&friends, state, i))
        .falls_by_steps(move |state, i, steps| -steps * pooled(&of_movers, state, i))
}

fn of_friends(z: Scale, a: &Arguments, side: Side, pooling: Pooling, by: Weight) -> BehaviorEffect {
    linear_in(z, Friends::new(a, side, pooling, by), Friends::weights)
}

fn of_pairs(z: Scale, a: &Arguments, side: Side, pooling: Pooling) -> BehaviorEffect {
    let friends =
        Friends::new(a, side, pooling, Dyadic).leaving_out(LeftOut { score: false, weight: true });
    BehaviorEffect::of_slope(z, move |state, i| friends.weights(state, i))
}

fn extreme(z: Scale, a: &Arguments, pick: fn(f64, f64) -> f64) -> BehaviorEffect {
    let (v, step) = (a.attributes[0], Out.of(a.networks[0]));
    let found = move |state: &State, i: usize| {
        let v = state.predictor(v.index);
        step.ends(state, i).filter(|&j| v.known[j]).map(|j| v.values[j]).reduce(pick)
    };
    let slope = move |state: &State, i| found(state, i).unwrap_or(v.neutral);
    BehaviorEffect::of_slope(z, slope).falls_by_steps(move |state, i, steps| {
        let are_all_missing = found(state, i).is_none() && step.degree(state, i) > 0;
        if are_all_missing { 0.0 } else { -steps * slope(state, i) }
    })
}

fn contrast(z: Scale, a: &Arguments, f: fn(f64) -> f64) -> BehaviorEffect {
    let (v, step) = (a.attributes[0].index, Out.of(a.networks[0]));
    BehaviorEffect::of_slope(z, move |state, i| {
        let v = &state.attributes[v];
        if v.known[i] { f(step.degree(state, i) as f64 - v.values[i]) } else { 0.0 }
    })
}
