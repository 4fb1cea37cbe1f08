//! The shape of the preference for scores, whatever others do.

use super::{factor, nearby};
use crate::effects::behavior::{BehaviorEffect, Steps};
use crate::effects::{Arguments, Definition};
use crate::state::{Scale, State};

pub(crate) const EFFECTS: &[Definition] = &[
    factor("linear", "linear shape", &[], |z, _| BehaviorEffect::of_score(z))
        .personal()
        .formula("z_i")
        .meaning("Actors tend towards high scores. This is the intercept of the behaviour.")
        .intercept(),
    nearby("quad", "quadratic shape", &[], |z, _| BehaviorEffect::of_square(z, 0.0).reflected())
        .personal()
        .formula("z_i^2")
        .meaning("Actors tend towards the ends of the scale."),
    nearby("quad_nc", "quadratic shape, not centred", &[], |z, _| {
        BehaviorEffect::of_square(z, z.mean)
    })
    .formula("z_i^2, not centred")
    .meaning("Actors tend away from a score of zero."),
    threshold("threshold"),
    threshold("threshold2"),
    threshold("threshold3"),
    threshold("threshold4"),
    factor("constant", "constant score", &[], unchanged)
        .formula("[z_i does not change]")
        .meaning("Actors tend to keep their score. It does much the same as a low rate."),
];

/// It has four names, so that RSiena's models can have four thresholds.
const fn threshold(name: &'static str) -> Definition {
    nearby(name, "threshold shape", &[], reaches)
        .formula("[z_i >= p], not centred")
        .meaning("Actors tend towards scores of at least p.")
        .p_any(0.0)
}

fn reaches(z: Scale, a: &Arguments) -> BehaviorEffect {
    let least = a.p.round();
    let is_high = move |score: f64| f64::from((score + z.mean).round() >= least);
    BehaviorEffect::of_curve(z, move |_, _| is_high)
        .falls_by_steps(move |state, i, _| is_high(state.attributes[z.index].values[i]))
}

fn unchanged(z: Scale, _: &Arguments) -> BehaviorEffect {
    let statistic = move |state: &State, i: usize| {
        let moved = state.attributes[z.index].values[i] - state.predictor(z.index).values[i];
        f64::from(moved.abs() < 0.5)
    };
    BehaviorEffect::new(statistic, |_, _| Steps { down: -1.0, up: -1.0 })
        .elementary()
        .falls_by_steps(|_, _, steps| -steps)
}
