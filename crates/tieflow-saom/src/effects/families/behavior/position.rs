//! Effects of an actor's position in one network or two.

use super::friends::Pooling::{self, Average, Total};
use super::friends::{Friends, LeftOut, Weight};
use super::{Build, NETWORK, ONE_MODE, factor};
use crate::effects::behavior::BehaviorEffect;
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::{Argument, Arguments, Definition, Dependence};
use crate::state::{Scale, State};

const PARALLEL: &[Argument] = &[Argument::Network, Argument::Parallel];
const BOTH_ONE_MODE: &[Argument] = &[Argument::OneMode, Argument::OneMode];

pub(crate) const EFFECTS: &[Definition] = &[
    factor("indeg", "indegree", ONE_MODE, |z, a| degree(z, a, In, |degree| degree))
        .personal()
        .formula("z_i x_+i")
        .meaning("Actors whom many name tend upwards."),
    factor("outdeg", "outdegree", NETWORK, |z, a| degree(z, a, Out, |degree| degree))
        .outward()
        .formula("z_i x_i+")
        .meaning("Actors who name many tend upwards."),
    factor("recipDeg", "reciprocated degree", ONE_MODE, |z, a| {
        degree(z, a, Mutual, |degree| degree)
    })
    .personal()
    .formula("z_i r_i")
    .meaning("Actors with many mutual friends tend upwards."),
    factor("isolate", "in-isolate", ONE_MODE, |z, a| degree(z, a, In, is_zero))
        .personal()
        .formula("z_i [x_+i = 0]")
        .meaning("Actors whom nobody names tend upwards."),
    factor("outIsolate", "out-isolate", NETWORK, |z, a| degree(z, a, Out, is_zero))
        .personal()
        .formula("z_i [x_i+ = 0]")
        .meaning("Actors who name nobody tend upwards."),
    factor("popAlt", "alters' average popularity", NETWORK, |z, a| popularity(z, a, Out, Average))
        .formula("z_i (sum_j x_ij x_+j) / x_i+")
        .meaning("Actors whose friends are popular on average tend upwards."),
    factor("totPopAlt", "alters' total popularity", NETWORK, |z, a| popularity(z, a, Out, Total))
        .formula("z_i sum_j x_ij x_+j")
        .meaning("Actors with many friends who are popular tend upwards."),
    factor("behDenseTriads", "dense triads", ONE_MODE, in_dense_triads)
        .formula("z_i times the number of triads of i that have at least p of their 6 ties")
        .meaning("Actors in cohesive subgroups tend upwards.")
        .p_among(&[5.0, 6.0]),
    factor("simDenseTriads", "similarity in dense triads", ONE_MODE, like_dense_triads)
        .formula(
            "sum of sim(z_i, z_j) + sim(z_i, z_h) over the triads {i, j, h} that have at least p \
             of their 6 ties",
        )
        .meaning("Actors move towards the other members of their cohesive subgroups.")
        .p_among(&[5.0, 6.0]),
    two_networks("FFDeg", "double outdegree", PARALLEL, |z, a| double_degree(z, a, Out, Out))
        .formula("z_i sum_j x_ij y_ij, less z_i x_i+ if p >= 2")
        .meaning(
            "Actors tend upwards if many of their friends in the first network are friends in the \
             second.",
        )
        .p_from(0.0, 0.0),
    two_networks("BBDeg", "double indegree", BOTH_ONE_MODE, |z, a| double_degree(z, a, In, In))
        .formula("z_i sum_j x_ji y_ji, less z_i x_+i if p >= 2")
        .meaning(
            "Actors tend upwards if many of their admirers in the first network are admirers in \
             the second.",
        )
        .p_from(0.0, 0.0),
    two_networks("FBDeg", "combined outdegree and indegree", BOTH_ONE_MODE, |z, a| {
        double_degree(z, a, Out, In)
    })
    .formula("z_i sum_j x_ij y_ji, less z_i x_i+ if p >= 2")
    .meaning(
        "Actors tend upwards if many of their friends in the first network are admirers in the \
         second.",
    )
    .p_from(0.0, 0.0),
    two_networks("BFDeg", "combined indegree and outdegree", BOTH_ONE_MODE, |z, a| {
        double_degree(z, a, In, Out)
    })
    .formula("z_i sum_j x_ji y_ij, less z_i x_+i if p >= 2")
    .meaning(
        "Actors tend upwards if many of their admirers in the first network are friends in the \
         second.",
    )
    .p_from(0.0, 0.0),
    two_networks("FRDeg", "combined outdegree and reciprocated degree", BOTH_ONE_MODE, |z, a| {
        double_degree(z, a, Out, Mutual)
    })
    .formula("z_i sum_j x_ij y_ij y_ji, less z_i x_i+ if p >= 2")
    .meaning(
        "Actors tend upwards if many of their friends in the first network are mutual friends in \
         the second.",
    )
    .p_from(0.0, 0.0),
    two_networks("BRDeg", "combined indegree and reciprocated degree", BOTH_ONE_MODE, |z, a| {
        double_degree(z, a, In, Mutual)
    })
    .formula("z_i sum_j x_ji y_ij y_ji, less z_i x_+i if p >= 2")
    .meaning(
        "Actors tend upwards if many of their admirers in the first network are mutual friends in \
         the second.",
    )
    .p_from(0.0, 0.0),
    two_networks("outdegMixedPop", "alters' popularity in another network", PARALLEL, |z, a| {
        popularity(z, a, Out, Total)
    })
    .formula("z_i sum_j x_ij y_+j")
    .meaning(
        "Actors tend upwards if their friends in the first network are popular in the second.",
    ),
    two_networks(
        "indegMixedPop",
        "in-alters' popularity in another network",
        BOTH_ONE_MODE,
        |z, a| popularity(z, a, In, Total),
    )
    .formula("z_i sum_j x_ji y_+j")
    .meaning(
        "Actors tend upwards if their admirers in the first network are popular in the second.",
    ),
];

const fn two_networks(
    name: &'static str,
    title: &'static str,
    arguments: &'static [Argument],
    build: Build,
) -> Definition {
    Definition::behavior(name, title, build).takes(arguments).depends_on(Dependence::Ego)
}

fn is_zero(degree: f64) -> f64 {
    f64::from(degree == 0.0)
}

pub(super) fn degree(z: Scale, a: &Arguments, side: Side, f: fn(f64) -> f64) -> BehaviorEffect {
    let step = side.of(a.networks[0]);
    BehaviorEffect::of_slope(z, move |state, i| f(step.degree(state, i) as f64))
}

fn popularity(z: Scale, a: &Arguments, side: Side, pooling: Pooling) -> BehaviorEffect {
    let friends = Friends::new(a, side, pooling, Weight::Popularity).leaving_out(LeftOut::NOBODY);
    BehaviorEffect::of_slope(z, move |state, i| friends.weights(state, i))
}

fn double_degree(z: Scale, a: &Arguments, first: Side, second: Side) -> BehaviorEffect {
    let (first, second) = (first.of(a.networks[0]), second.of(a.networks[1]));
    let less = f64::from(a.p >= 2.0);
    BehaviorEffect::of_slope(z, move |state, i| {
        first.ends(state, i).map(|j| f64::from(second.leads(state, i, j)) - less).sum()
    })
}

/// The triads that have at least so many ties, which is 5 or 6.
#[derive(Clone, Copy)]
struct DenseTriads {
    network: usize,
    least: u8,
}

impl DenseTriads {
    fn new(a: &Arguments) -> Self {
        Self { network: a.networks[0], least: a.p as u8 }
    }

    /// Visits the two other members of each that an actor is in. One of them is a mutual friend.
    #[inline]
    fn visit(self, state: &State, i: usize, mut visit: impl FnMut([usize; 2])) {
        let ego = state.ego(self.network, i);
        let between = |a, b| u8::from(ego.ties.has_tie(a, b)) + u8::from(ego.ties.has_tie(b, a));
        let admirers = ego.incoming().iter().filter(|&h| !ego.names(h));
        for h in ego.outgoing().iter().chain(admirers) {
            let own = between(i, h);
            for j in Mutual.of(self.network).ends(state, i) {
                if (own == 1 || j < h) && 2 + own + between(j, h) >= self.least {
                    visit([j, h]);
                }
            }
        }
    }
}

fn in_dense_triads(z: Scale, a: &Arguments) -> BehaviorEffect {
    let triads = DenseTriads::new(a);
    BehaviorEffect::of_slope(z, move |state, i| {
        let mut count = 0.0;
        triads.visit(state, i, |_| count += 1.0);
        count
    })
}

fn like_dense_triads(z: Scale, a: &Arguments) -> BehaviorEffect {
    let triads = DenseTriads::new(a);
    let around = move |state: &State, i: usize| {
        let (scores, mut sums) = (&state.attributes[z.index], [0.0; 3]);
        triads.visit(state, i, |others| {
            if others.iter().all(|&j| scores.known[j]) {
                for (sum, step) in sums.iter_mut().zip([-1.0, 0.0, 1.0]) {
                    let similarity =
                        |j: usize| z.similarity(scores.values[i] + step, scores.values[j]);
                    *sum += similarity(others[0]) + similarity(others[1]);
                }
            }
        });
        sums
    };
    BehaviorEffect::of_options(around)
}
