//! Network effects of covariates and behaviours: social selection.

use super::shape::{NetworkEffect, Part, Whose};
use super::{Argument, Build, Definition};

pub(super) const EFFECTS: &[Definition] = &[
    Definition {
        name: "egoX",
        title: "covariate ego",
        formula: "sum_j x_ij v_i",
        meaning: "Actors with high values name more others.",
        arguments: &[Argument::Attribute],
        default_p: None,
        build: Build::Network(|arguments| {
            NetworkEffect::of_scores(arguments.attributes[0], Whose::Ego, |ego, _| ego)
        }),
    },
    Definition {
        name: "altX",
        title: "covariate alter",
        formula: "sum_j x_ij v_j",
        meaning: "Actors with high values are named more often.",
        arguments: &[Argument::Attribute],
        default_p: None,
        build: Build::Network(|arguments| {
            NetworkEffect::of_scores(arguments.attributes[0], Whose::Alter, |_, alter| alter)
        }),
    },
    Definition {
        name: "simX",
        title: "covariate similarity",
        formula: "sum_j x_ij sim(v_i, v_j)",
        meaning: "Actors name those with values near their own.",
        arguments: &[Argument::Attribute],
        default_p: None,
        build: Build::Network(|arguments| {
            let v = arguments.attributes[0];
            NetworkEffect::of_scores(v, Whose::Both, move |ego, alter| v.similarity(ego, alter))
        }),
    },
    Definition {
        name: "sameX",
        title: "same covariate",
        formula: "sum_j x_ij [v_i = v_j]",
        meaning: "Actors name those with the same value as their own.",
        arguments: &[Argument::Attribute],
        default_p: None,
        build: Build::Network(|arguments| {
            let v = arguments.attributes[0];
            let same = move |ego: f64, alter: f64| f64::from((ego - alter).abs() < 1e-12 * v.range);
            NetworkEffect::of_scores(v, Whose::Both, same)
        }),
    },
    Definition {
        name: "X",
        title: "dyadic covariate",
        formula: "sum_j x_ij w_ij",
        meaning: "Actors name those with whom they have a high value.",
        arguments: &[Argument::Dyadic],
        default_p: None,
        build: Build::Network(|arguments| {
            let w = arguments.dyadic[0];
            NetworkEffect::over_ties(move |ego, j| ego.state.dyadic[w][[ego.actor, j]])
                .with(Part::Dyadic(w))
        }),
    },
];
