//! Influence of all actors in the group, tied or not.

use super::friends::Pooling::{self, Average, Total};
use super::friends::{Friends, LeftOut, Weight};
use super::{ONE_MODE, factor, nearby};
use crate::effects::behavior::{BehaviorEffect, Steps};
use crate::effects::paths::Side::Out;
use crate::effects::{Arguments, Definition};
use crate::state::{Scale, State};

pub(crate) const EFFECTS: &[Definition] = &[
    factor("avGroup", "group average", &[], |z, a| group(z, a, Average))
        .formula("z_i (mean_h z_h - c); c is 0 if p <= 0.5, and otherwise p, centred like z")
        .meaning("Actors in a group that scores high on average tend upwards.")
        .p_any(1.0),
    factor("totGroup", "group total", &[], |z, a| group(z, a, Total))
        .formula("z_i (sum_h z_h - c), with c as for avGroup")
        .meaning("Actors in a group with many high scores tend upwards.")
        .p_any(1.0),
    Definition::behavior("indegAvGroup", "group average, weighted by indegree", |z, a| {
        popular_group(z, a, Average)
    })
    .takes(ONE_MODE)
    .formula("z_i (sum_h x_+h z_h / sum_h x_+h - c), with c as for avGroup")
    .meaning("Actors follow the average of the group, in which the popular count for more.")
    .p_any(1.0),
    Definition::behavior("indegTotGroup", "group total, weighted by indegree", |z, a| {
        popular_group(z, a, Total)
    })
    .takes(ONE_MODE)
    .formula("z_i (sum_h x_+h z_h - c), with c as for avGroup")
    .meaning("Actors tend upwards if those who score high get many ties.")
    .p_any(1.0),
    nearby("simAllNear", "similarity to all who are near", &[], |z, a| closeness(z, a.p, f64::max))
        .formula("sum_(j != i) max(p - |z_i - z_j|, 0)")
        .meaning("Actors move towards all whose scores are less than p away.")
        .p_from(1.0, 2.0),
    nearby("simAllFar", "similarity to all who are far", &[], |z, a| closeness(z, a.p, f64::min))
        .formula("sum_(j != i) min(p - |z_i - z_j|, 0)")
        .meaning("Actors move towards all whose scores are more than p away.")
        .p_from(0.0, 4.0),
    nearby("quad_cc", "quadratic shape about the current mean", &[], square_about_mean)
        .formula("(z_i - m)^2; m is the mean score before the step")
        .meaning("Actors tend away from the current mean of the group."),
    factor("avAlt_cc", "average alter about the current mean", ONE_MODE, |z, a| {
        alters_about_mean(z, a, Average)
    })
    .formula("(z_i - m) (sum_j x_ij (z_j - m)) / x_i+; m is the mean score before the step")
    .meaning("Actors whose friends are above the current mean on average tend upwards."),
    factor("totAlt_cc", "total alter about the current mean", ONE_MODE, |z, a| {
        alters_about_mean(z, a, Total)
    })
    .formula("(z_i - m) sum_j x_ij (z_j - m); m is the mean score before the step")
    .meaning("Actors with many friends above the current mean tend upwards."),
];

/// A sum over the values in several lanes, so that no addition waits for the last.
#[inline]
fn sum(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let add = |sums: [f64; 8], block: &[f64; 8]| std::array::from_fn(|k| sums[k] + term(block[k]));
    let lanes = blocks.iter().fold([0.0; 8], add);
    lanes.into_iter().chain(rest.iter().map(|&value| term(value))).sum()
}

fn mean(state: &State, z: Scale) -> f64 {
    let scores = &state.attributes[z.index].values;
    sum(scores, |score| score) / scores.len() as f64
}

fn centre(z: Scale, a: &Arguments) -> f64 {
    if a.p <= 0.5 { 0.0 } else { a.p - z.mean }
}

/// The actor's score times a weighted sum of all scores. `pooled` gives that, and the actor's weight.
fn times_pooled(
    z: Scale,
    centre: f64,
    pooled: impl Fn(&State, usize) -> [f64; 2] + Copy + Send + Sync + 'static,
) -> BehaviorEffect {
    let curve = move |state: &State, i: usize| {
        let ([all, own], now) = (pooled(state, i), state.attributes[z.index].values[i]);
        move |score: f64| score * (all + own * (score - now) - centre)
    };
    BehaviorEffect::of_curve(z, curve)
        .falls_by_steps(move |state, i, steps| {
            steps * curve(state, i)(state.attributes[z.index].values[i])
        })
        .reading_everyone()
}

fn group(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let (actors, total) = (a.actors as f64, if pooling == Total { a.actors as f64 } else { 1.0 });
    times_pooled(z, centre(z, a), move |state, _| [total * mean(state, z), total / actors])
}

fn popular_group(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let network = a.networks[0];
    times_pooled(z, centre(z, a), move |state, i| {
        let (ties, scores) = (&state.networks[network], &state.attributes[z.index].values);
        let indegree = |h: usize| ties.incoming(h).len() as f64;
        let total: f64 = scores.iter().enumerate().map(|(h, score)| indegree(h) * score).sum();
        let divisor = if pooling == Total { 1.0 } else { ties.tie_count().max(1) as f64 };
        [total / divisor, indegree(i) / divisor]
    })
}

/// `bound` keeps the positive or the negative part of `reach` less the distance.
fn closeness(
    z: Scale,
    reach: f64,
    bound: impl Fn(f64, f64) -> f64 + Copy + Send + Sync + 'static,
) -> BehaviorEffect {
    let at = move |state: &State, i: usize, step: f64| {
        let scores = &state.attributes[z.index].values;
        let own = scores[i] + step;
        let term = |other: f64| bound(reach - (own - other).abs(), 0.0);
        sum(scores, term) - term(scores[i])
    };
    let change = move |state: &State, i: usize| {
        let now = at(state, i, 0.0);
        Steps { down: at(state, i, -1.0) - now, up: at(state, i, 1.0) - now }
    };
    BehaviorEffect::new(move |state, i| at(state, i, 0.0), change).reading_everyone()
}

fn square_about_mean(z: Scale, _: &Arguments) -> BehaviorEffect {
    let curve = move |state: &State, _| {
        let mean = mean(state, z);
        move |score: f64| (score - mean).powi(2)
    };
    BehaviorEffect::of_curve(z, curve).elementary().reading_everyone()
}

fn alters_about_mean(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let friends = Friends::new(a, Out, pooling, Weight::One).leaving_out(LeftOut::NOBODY);
    let curve = move |state: &State, i: usize| {
        let (mean, scores) = (mean(state, z), &state.attributes[z.index].values);
        let [slope] = friends.pool_all(state, i, |j| [scores[j] - mean]);
        move |score: f64| (score - mean) * slope
    };
    BehaviorEffect::of_curve(z, curve).elementary().reading_everyone()
}
