//! Network effects of degrees and reciprocity.

use tieflow_graph::Direction;

use super::shape::NetworkEffect;
use super::{Build, Definition};

pub(super) const DENSITY: Definition = Definition {
    name: "density",
    title: "outdegree (density)",
    formula: "sum_j x_ij",
    meaning: "Actors like having ties, to anyone. This is the intercept of the network.",
    arguments: &[],
    default_p: None,
    build: Build::Network(|_| NetworkEffect::of_outdegree(|degree| degree)),
};

pub(super) const EFFECTS: &[Definition] = &[
    DENSITY,
    Definition {
        name: "recip",
        title: "reciprocity",
        formula: "sum_j x_ij x_ji",
        meaning: "Actors name those who name them.",
        arguments: &[],
        default_p: None,
        build: Build::Network(|_| {
            NetworkEffect::of_ego(|ego| ego.outgoing().count_common(ego.incoming()) as f64)
                .walk(|ego, near| near.add_all(ego.incoming(), 1.0))
        }),
    },
    Definition {
        name: "inPop",
        title: "indegree popularity",
        formula: "sum_j x_ij x_+j",
        meaning: "Actors name those whom many others name.",
        arguments: &[],
        default_p: None,
        build: Build::Network(|_| indegree_popularity(|degree| degree)),
    },
    Definition {
        name: "inPopSqrt",
        title: "indegree popularity (square root)",
        formula: "sum_j x_ij sqrt(x_+j)",
        meaning: "Actors name those whom many others name, with diminishing returns.",
        arguments: &[],
        default_p: None,
        build: Build::Network(|_| indegree_popularity(f64::sqrt)),
    },
    Definition {
        name: "outAct",
        title: "outdegree activity",
        formula: "x_i+^2",
        meaning: "Actors with many ties want more.",
        arguments: &[],
        default_p: None,
        build: Build::Network(|_| NetworkEffect::of_outdegree(|degree| degree * degree)),
    },
    Definition {
        name: "outActSqrt",
        title: "outdegree activity (square root)",
        formula: "x_i+^1.5",
        meaning: "Actors with many ties want more, with diminishing returns.",
        arguments: &[],
        default_p: None,
        build: Build::Network(|_| NetworkEffect::of_outdegree(|degree| degree * degree.sqrt())),
    },
];

fn indegree_popularity(f: impl Fn(f64) -> f64 + Copy + Send + Sync + 'static) -> NetworkEffect {
    NetworkEffect::over_ties(move |ego, j| f(ego.ties.incoming(j).len() as f64))
        .alter_degree(Direction::In, move |degree| f(degree + 1.0))
}
