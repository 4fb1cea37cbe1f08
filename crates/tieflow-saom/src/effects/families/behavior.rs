//! Effects on a behaviour: its shape, social influence, and other actor variables.

use Pooling::{Average, Total};

use crate::effects::behavior::{BehaviorEffect, Steps};
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::{Argument, Arguments, Definition, Dependence};
use crate::state::{Scale, State};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::behavior("linear", "linear shape", |z, _| BehaviorEffect::of_slope(z, |_, _| 1.0))
        .formula("z_i")
        .meaning("Actors tend towards high scores. This is the intercept of the behaviour.")
        .local()
        .intercept()
        .depends_on(Dependence::Ego),
    Definition::behavior("quad", "quadratic shape", quadratic_shape)
        .formula("z_i^2")
        .meaning("Actors tend towards the ends of the scale.")
        .local(),
    Definition::behavior("avAlt", "average alter", |z, a| alters(z, a, Out, Average))
        .formula("z_i (sum_j x_ij z_j) / x_i+")
        .meaning("Actors whose friends score high on average tend upwards.")
        .local()
        .takes(&[Argument::OneMode])
        .depends_on(Dependence::Ego),
    Definition::behavior("totAlt", "total alter", |z, a| alters(z, a, Out, Total))
        .formula("z_i sum_j x_ij z_j")
        .meaning("Actors with many friends who score high tend upwards.")
        .local()
        .takes(&[Argument::OneMode])
        .depends_on(Dependence::Ego),
    Definition::behavior("avInAlt", "average in-alter", |z, a| alters(z, a, In, Average))
        .formula("z_i (sum_j x_ji z_j) / x_+i")
        .meaning("Actors whose admirers score high on average tend upwards.")
        .takes(&[Argument::Directed])
        .depends_on(Dependence::Ego),
    Definition::behavior("totInAlt", "total in-alter", |z, a| alters(z, a, In, Total))
        .formula("z_i sum_j x_ji z_j")
        .meaning("Actors with many admirers who score high tend upwards.")
        .takes(&[Argument::Directed])
        .depends_on(Dependence::Ego),
    Definition::behavior("avRecAlt", "average reciprocated alter", |z, a| {
        alters(z, a, Mutual, Average)
    })
    .formula("z_i (sum_j x_ij x_ji z_j) / r_i")
    .meaning("Actors whose mutual friends score high on average tend upwards.")
    .takes(&[Argument::Directed])
    .depends_on(Dependence::Ego),
    Definition::behavior("totRecAlt", "total reciprocated alter", |z, a| {
        alters(z, a, Mutual, Total)
    })
    .formula("z_i sum_j x_ij x_ji z_j")
    .meaning("Actors with many mutual friends who score high tend upwards.")
    .takes(&[Argument::Directed])
    .depends_on(Dependence::Ego),
    Definition::behavior("maxAlt", "maximum alter", |z, a| extreme_alter(z, a, f64::max))
        .formula("z_i max {z_j : x_ij = 1}")
        .meaning("Actors follow the friend who scores highest.")
        .takes(&[Argument::OneMode])
        .depends_on(Dependence::Ego),
    Definition::behavior("minAlt", "minimum alter", |z, a| extreme_alter(z, a, f64::min))
        .formula("z_i min {z_j : x_ij = 1}")
        .meaning("Actors follow the friend who scores lowest.")
        .takes(&[Argument::OneMode])
        .depends_on(Dependence::Ego),
    Definition::behavior("avSim", "average similarity", |z, a| {
        similarity(z, a, (Out, Average), [true, true])
    })
    .formula("(sum_j x_ij sim(z_i, z_j)) / x_i+")
    .meaning("Actors move towards their friends, however many they have.")
    .local()
    .takes(&[Argument::OneMode]),
    Definition::behavior("totSim", "total similarity", |z, a| {
        similarity(z, a, (Out, Total), [true, true])
    })
    .formula("sum_j x_ij sim(z_i, z_j)")
    .meaning("Actors move towards their friends, the more so the more they have.")
    .local()
    .takes(&[Argument::OneMode]),
    Definition::behavior("avSimRecip", "average similarity to mutual friends", |z, a| {
        similarity(z, a, (Mutual, Average), [true, true])
    })
    .formula("(sum_j x_ij x_ji sim(z_i, z_j)) / r_i")
    .meaning("Actors move towards their mutual friends.")
    .takes(&[Argument::OneMode]),
    Definition::behavior("totSimRecip", "total similarity to mutual friends", |z, a| {
        similarity(z, a, (Mutual, Total), [true, true])
    })
    .formula("sum_j x_ij x_ji sim(z_i, z_j)")
    .meaning("Actors move towards their mutual friends, the more so the more they have.")
    .takes(&[Argument::OneMode]),
    Definition::behavior("avAttHigher", "average attraction to higher", |z, a| {
        similarity(z, a, (Out, Average), [false, true])
    })
    .formula("(sum_j x_ij (1 - max(z_j - z_i, 0) / range)) / x_i+")
    .meaning("Actors move towards the friends who score higher.")
    .takes(&[Argument::OneMode]),
    Definition::behavior("avAttLower", "average attraction to lower", |z, a| {
        similarity(z, a, (Out, Average), [true, false])
    })
    .formula("(sum_j x_ij (1 - max(z_i - z_j, 0) / range)) / x_i+")
    .meaning("Actors move towards the friends who score lower.")
    .takes(&[Argument::OneMode]),
    Definition::behavior("indeg", "indegree", |z, a| degree(z, a, In, |degree| degree as f64))
        .formula("z_i x_+i")
        .meaning("Actors whom many name tend upwards.")
        .local()
        .takes(&[Argument::OneMode])
        .depends_on(Dependence::Ego),
    Definition::behavior("outdeg", "outdegree", |z, a| degree(z, a, Out, |degree| degree as f64))
        .formula("z_i x_i+")
        .meaning("Actors who name many tend upwards.")
        .local()
        .takes(&[Argument::Network])
        .depends_on(Dependence::Ego),
    Definition::behavior("isolate", "in-isolate", |z, a| {
        degree(z, a, In, |degree| f64::from(degree == 0))
    })
    .formula("z_i [x_+i = 0]")
    .meaning("Actors whom nobody names tend upwards.")
    .takes(&[Argument::OneMode])
    .depends_on(Dependence::Ego),
    Definition::behavior("effFrom", "main effect of a covariate or behaviour", main_effect)
        .formula("z_i v_i")
        .meaning("Actors with high values of the other variable tend upwards.")
        .local()
        .takes(&[Argument::Attribute])
        .depends_on(Dependence::Ego),
    Definition::behavior("avXAlt", "alters' average covariate", |z, a| {
        alters_covariate(z, a, Average)
    })
    .formula("z_i (sum_j x_ij v_j) / x_i+")
    .meaning("Actors whose friends have high values on average tend upwards.")
    .takes(&[Argument::AlterAttribute, Argument::Network])
    .depends_on(Dependence::Ego),
    Definition::behavior("totXAlt", "alters' total covariate", |z, a| {
        alters_covariate(z, a, Total)
    })
    .formula("z_i sum_j x_ij v_j")
    .meaning("Actors with many friends who have high values tend upwards.")
    .takes(&[Argument::AlterAttribute, Argument::Network])
    .depends_on(Dependence::Ego),
];

/// How the friends' terms are combined. Without friends, either gives zero.
#[derive(Clone, Copy)]
enum Pooling {
    Average,
    Total,
}

impl Pooling {
    fn divisor(self, friends: usize) -> f64 {
        match self {
            Average => friends.max(1) as f64,
            Total => 1.0,
        }
    }

    #[inline]
    fn pool(self, terms: impl Iterator<Item = f64>) -> f64 {
        let (total, count) = terms.fold((0.0, 0), |(total, count), term| (total + term, count + 1));
        total / self.divisor(count)
    }
}

fn quadratic_shape(z: Scale, _: &Arguments) -> BehaviorEffect {
    let score = move |state: &State, i: usize| state.attributes[z.index].values[i];
    BehaviorEffect::new(
        move |state, i| score(state, i).powi(2),
        move |state, i| Steps {
            down: 1.0 - 2.0 * score(state, i),
            up: 1.0 + 2.0 * score(state, i),
        },
    )
}

fn main_effect(z: Scale, a: &Arguments) -> BehaviorEffect {
    let v = a.attributes[0].index;
    BehaviorEffect::of_slope(z, move |state, i| state.attributes[v].values[i])
}

fn degree(z: Scale, a: &Arguments, side: Side, f: fn(usize) -> f64) -> BehaviorEffect {
    let step = side.of(a.networks[0]);
    BehaviorEffect::of_slope(z, move |state, i| f(step.degree(state, i)))
}

fn alters(z: Scale, a: &Arguments, side: Side, pooling: Pooling) -> BehaviorEffect {
    let step = side.of(a.networks[0]);
    BehaviorEffect::of_slope(z, move |state, i| {
        // In a statistic, a named friend whose score is missing is average; others are left out.
        let scores = &state.attributes[z.index];
        let counted = step.ends(state, i).filter(|&j| side == Out || scores.known[j]);
        pooling.pool(counted.map(|j| scores.values[j]))
    })
}

fn extreme_alter(z: Scale, a: &Arguments, pick: fn(f64, f64) -> f64) -> BehaviorEffect {
    let step = Out.of(a.networks[0]);
    BehaviorEffect::of_slope(z, move |state, i| {
        let scores = step.ends(state, i).map(|j| state.attributes[z.index].values[j]);
        scores.reduce(pick).unwrap_or(0.0)
    })
}

fn alters_covariate(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let (v, network) = (a.attributes[0].index, a.networks[0]);
    BehaviorEffect::of_slope(z, move |state, i| {
        let (ties, v) = (&state.networks[network], &state.attributes[v]);
        let is_known =
            |&j: &usize| v.known[j] && (ties.is_two_mode() || state.attributes[z.index].known[j]);
        pooling.pool(ties.outgoing(i).iter().filter(is_known).map(|j| v.values[j]))
    })
}

/// Similarity, which counts the distance to friends who score lower, higher, or both.
fn similarity(
    z: Scale,
    a: &Arguments,
    (side, pooling): (Side, Pooling),
    [to_lower, to_higher]: [bool; 2],
) -> BehaviorEffect {
    let step = side.of(a.networks[0]);
    let nearest = if to_lower && to_higher { 1.0 - z.mean_similarity } else { 1.0 };
    let [below, above] = [to_lower, to_higher].map(|counts| f64::from(counts) / z.range);
    let statistic = move |state: &State, i: usize| {
        let scores = &state.attributes[z.index];
        let friends = step.ends(state, i).filter(|&j| scores.known[j]);
        let gaps = friends.map(|j| scores.values[j] - scores.values[i]);
        pooling.pool(gaps.map(|gap| nearest - (above * gap).max(-below * gap)))
    };
    let change = move |state: &State, i: usize| {
        let scores = &state.attributes[z.index].values;
        let [lower, higher, all] = step.ends(state, i).fold([0; 3], |[lower, higher, all], j| {
            let (own, other) = (scores[i], scores[j]);
            [lower + u32::from(other < own), higher + u32::from(other > own), all + 1]
        });
        // A step brings ego one unit nearer to the friends on that side, and further from the rest.
        let unit = pooling.divisor(all as usize).recip();
        Steps {
            down: unit * (below * f64::from(lower) - above * f64::from(all - lower)),
            up: unit * (above * f64::from(higher) - below * f64::from(all - higher)),
        }
    };
    // RSiena's endowment statistic is the change in distance, not in similarity.
    BehaviorEffect { sided_scale: -z.range, ..BehaviorEffect::new(statistic, change) }
}
