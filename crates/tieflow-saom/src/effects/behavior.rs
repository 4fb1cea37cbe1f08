//! Effects on a behaviour: its shape, social influence, and other actor variables.

use super::shape::{BehaviorEffect, Steps};
use super::{Argument, Arguments, Build, Definition};
use crate::state::{Scale, State};

pub(super) const LINEAR: Definition = Definition {
    name: "linear",
    title: "linear shape",
    formula: "z_i",
    meaning: "Actors tend towards high scores. This is the intercept of the behaviour.",
    arguments: &[],
    default_p: None,
    build: Build::Behavior(|z, _| BehaviorEffect::of_slope(z, |_, _| 1.0)),
};

pub(super) const EFFECTS: &[Definition] = &[
    LINEAR,
    Definition {
        name: "quad",
        title: "quadratic shape",
        formula: "z_i^2",
        meaning: "Actors tend towards the ends of the scale.",
        arguments: &[],
        default_p: None,
        build: Build::Behavior(quadratic_shape),
    },
    Definition {
        name: "avAlt",
        title: "average alter",
        formula: "z_i (sum_j x_ij z_j) / x_i+; 0 without ties",
        meaning: "Actors whose friends score high on average tend upwards.",
        arguments: &[Argument::Network],
        default_p: None,
        build: Build::Behavior(average_alter),
    },
    Definition {
        name: "avSim",
        title: "average similarity",
        formula: "(sum_j x_ij sim(z_i, z_j)) / x_i+; 0 without ties",
        meaning: "Actors move towards their friends, however many they have.",
        arguments: &[Argument::Network],
        default_p: None,
        build: Build::Behavior(|z, arguments| similarity(z, arguments, Pooling::Average)),
    },
    Definition {
        name: "totSim",
        title: "total similarity",
        formula: "sum_j x_ij sim(z_i, z_j)",
        meaning: "Actors move towards their friends, the more so the more they have.",
        arguments: &[Argument::Network],
        default_p: None,
        build: Build::Behavior(|z, arguments| similarity(z, arguments, Pooling::Total)),
    },
    Definition {
        name: "effFrom",
        title: "main effect of a covariate or behaviour",
        formula: "z_i v_i",
        meaning: "Actors with high values of the other variable tend upwards.",
        arguments: &[Argument::Attribute],
        default_p: None,
        build: Build::Behavior(|z, arguments| {
            let v = arguments.attributes[0].index;
            BehaviorEffect::of_slope(z, move |state, i| state.attributes[v].values[i])
        }),
    },
];

/// How the friends' terms are combined.
#[derive(Clone, Copy)]
enum Pooling {
    Average,
    Total,
}

impl Pooling {
    fn divisor(self, friends: usize) -> f64 {
        match self {
            Self::Average => friends.max(1) as f64,
            Self::Total => 1.0,
        }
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

fn average_alter(z: Scale, arguments: &Arguments) -> BehaviorEffect {
    let network = arguments.networks[0];
    // A friend whose score is missing counts as average.
    BehaviorEffect::of_slope(z, move |state, i| {
        let friends = state.networks[network].outgoing(i);
        let total: f64 = friends.iter().map(|j| state.attributes[z.index].values[j]).sum();
        total / Pooling::Average.divisor(friends.len())
    })
}

fn similarity(z: Scale, arguments: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let network = arguments.networks[0];
    let statistic = move |state: &State, i: usize| {
        let scores = &state.attributes[z.index];
        let friends = state.networks[network].outgoing(i).iter().filter(|&j| scores.known[j]);
        let (total, count) = friends.fold((0.0, 0), |(total, count), j| {
            (total + z.similarity(scores.values[i], scores.values[j]), count + 1)
        });
        total / pooling.divisor(count)
    };
    let change = move |state: &State, i: usize| {
        let scores = &state.attributes[z.index].values;
        let friends = state.networks[network].outgoing(i);
        let (lower, higher) = friends.iter().fold((0, 0), |(lower, higher), j| {
            (lower + i32::from(scores[j] < scores[i]), higher + i32::from(scores[j] > scores[i]))
        });
        // A step brings ego one unit nearer to the friends on that side, and further from the rest.
        let unit = (z.range * pooling.divisor(friends.len())).recip();
        let towards = |side: i32| f64::from(2 * side - friends.len() as i32) * unit;
        Steps { down: towards(lower), up: towards(higher) }
    };
    BehaviorEffect::new(statistic, change)
}
