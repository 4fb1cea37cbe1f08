//! Rates of adoption that depend on who else has adopted.

use crate::effects::paths::Side::{self, In, Out};
use crate::effects::rate::{Ends, RateEffect, Reads};
use crate::effects::{Argument, Arguments, Build, Definition, Kind};
use crate::state::State;

const GREENAN: &str = "Greenan (2015)";
const NETWORK: &[Argument] = &[Argument::Network];
const ONE_MODE: &[Argument] = &[Argument::OneMode];
const WITH_ATTRIBUTE: &[Argument] = &[Argument::OneMode, Argument::Attribute];

pub(super) const EFFECTS: &[Definition] = &[
    diffusion("avExposure", "average exposure", ONE_MODE, |a| exposure(a, Per::Tie, |_, _| 1.0))
        .formula("totExposure / x_i+")
        .meaning("Actors adopt sooner the larger the share of their friends who have.")
        .source(GREENAN),
    diffusion("totExposure", "total exposure", ONE_MODE, |a| exposure(a, Per::Actor, |_, _| 1.0))
        .formula(
            "sum_j x_ij z_j, not centred; 0 with fewer than |p| adopters, and at most -p if p < 0",
        )
        .meaning("Actors adopt sooner the more of their friends have.")
        .source(GREENAN),
    diffusion("susceptAvIn", "susceptibility by indegree", ONE_MODE, |a| {
        exposure(a, Per::Tie, degree(a, In))
    })
    .formula("x_+i avExposure")
    .meaning("Popular actors respond more to the share of their friends who have adopted.")
    .source(GREENAN),
    diffusion("susceptAvCovar", "susceptibility by a covariate", WITH_ATTRIBUTE, |a| {
        exposure(a, Per::Tie, value(a))
    })
    .formula("v_i avExposure")
    .meaning("Actors with high values respond more to the share of their friends who have adopted.")
    .source(GREENAN),
    diffusion("infectIn", "infection by indegree", ONE_MODE, |a| by_degree(a, In))
        .formula("sum_j x_ij x_+j z_j; z and p as for totExposure")
        .meaning("Actors adopt sooner if popular friends have.")
        .source(GREENAN),
    diffusion("infectOut", "infection by outdegree", ONE_MODE, |a| by_degree(a, Out))
        .formula("sum_j x_ij x_j+ z_j; z and p as for totExposure")
        .meaning("Actors adopt sooner if friends who name many have.")
        .source(GREENAN),
    diffusion("infectDeg", "infection by degree", ONE_MODE, |a| by_degree(a, Out))
        .formula("infectOut, under its name for an undirected network")
        .meaning("Actors adopt sooner if friends with many ties have.")
        .source(GREENAN),
    diffusion("infectCovar", "infection by a covariate", WITH_ATTRIBUTE, |a| {
        infection(a, Reads::Alters(a.networks[0]), value(a))
    })
    .formula("sum_j x_ij v_j z_j; z and p as for totExposure")
    .meaning("Actors adopt sooner if friends with high values have.")
    .source(GREENAN),
    diffusion("totInExposureDist2", "total in-exposure at distance 2", NETWORK, |a| {
        of_peers(a, Per::Actor, |sum, _| sum)
    })
    .formula(
        "sum_j x_ij sum_(h != i) x_hj z_h; z and p as for totExposure, with an adopter for each \
         path",
    )
    .meaning("Actors adopt sooner the more adopters name whom they name."),
    diffusion("avTinExposureDist2", "average total in-exposure at distance 2", NETWORK, |a| {
        of_peers(a, Per::Tie, |sum, _| sum)
    })
    .formula("totInExposureDist2 / x_i+")
    .meaning("Actors adopt sooner the more adopters name their average alter."),
    diffusion("totAInExposureDist2", "total average in-exposure at distance 2", NETWORK, |a| {
        of_peers(a, Per::Actor, |sum, peers| sum / peers.max(1.0))
    })
    .formula("sum_j x_ij (sum_(h != i) x_hj z_h) / (x_+j - 1); z and p as for totInExposureDist2")
    .meaning(
        "Actors adopt sooner the larger the share of adopters among the others who name each \
         alter.",
    ),
    diffusion("anyInExposureDist2", "any in-exposure at distance 2", NETWORK, |a| {
        of_peers(a, Per::Actor, |sum, _| sum.min(1.0))
    })
    .formula("sum_j x_ij min(sum_(h != i) x_hj z_h, 1); z and p as for totInExposureDist2")
    .meaning("Actors adopt sooner the more of their alters are named by some adopter."),
];

const fn diffusion(
    name: &'static str,
    title: &'static str,
    arguments: &'static [Argument],
    build: fn(&Arguments) -> RateEffect,
) -> Definition {
    let definition = Definition::new(name, title, Build::Rate(build));
    definition.takes(arguments).on(&[Kind::Behavior]).p_from(-100.0, 0.0)
}

/// A number for each actor.
trait OfActor: Fn(&State, usize) -> f64 + Send + Sync + 'static {}
impl<F: Fn(&State, usize) -> f64 + Send + Sync + 'static> OfActor for F {}

/// Whether a sum is divided by the actor's outdegree.
#[derive(Clone, Copy, PartialEq)]
enum Per {
    Actor,
    Tie,
}

/// What the diffusion effects have in common.
#[derive(Clone, Copy)]
struct Adoption {
    network: usize,
    behavior: usize,
    /// What turns a centred value into its steps above the lowest score, once it is truncated.
    offset: f64,
    lowest: f64,
    p: f64,
    per: Per,
}

impl Adoption {
    fn new(a: &Arguments, per: Per) -> Self {
        let (offset, lowest) =
            a.behavior.map_or((0.0, 0.0), |z| (z.mean - z.lowest + 0.5, z.lowest));
        Self { network: a.networks[0], behavior: a.own, offset, lowest, p: a.p.round(), per }
    }

    /// The weighted sum of some actors' scores, not centred, and the number who have adopted.
    #[inline]
    fn among(
        self,
        state: &State,
        actors: impl Iterator<Item = usize>,
        weight: impl Fn(usize) -> f64,
    ) -> [f64; 2] {
        let z = &state.attributes[self.behavior];
        actors.fold([0.0; 2], |[sum, adopters], j| {
            let score = f64::from(z.known[j])
                * (f64::from((z.values[j] + self.offset) as i32) + self.lowest);
            [sum + weight(j) * score, adopters + f64::from(score > 0.0)]
        })
    }

    /// An actor's exposure, under the threshold and the cap that `p` sets.
    fn finish(self, state: &State, i: usize, [sum, adopters]: [f64; 2]) -> f64 {
        let sum = match self.p {
            p if adopters < p.abs() => 0.0,
            p @ ..0.0 => sum.min(-p),
            _ => sum,
        };
        let ties = state.networks[self.network].outgoing(i).len().max(1);
        if self.per == Per::Tie { sum / ties as f64 } else { sum }
    }

    #[inline]
    fn of_friends(self, state: &State, i: usize, weight: impl Fn(usize) -> f64) -> f64 {
        let friends = state.networks[self.network].outgoing(i).iter();
        self.finish(state, i, self.among(state, friends, weight))
    }
}

fn degree(a: &Arguments, side: Side) -> impl OfActor + use<> {
    let step = side.of(a.networks[0]);
    move |state: &State, i: usize| step.degree(state, i) as f64
}

fn value(a: &Arguments) -> impl OfActor + use<> {
    let v = a.attributes[0];
    move |state: &State, i: usize| v.filled(state, i)
}

fn exposure(
    a: &Arguments,
    per: Per,
    susceptibility: impl Fn(&State, usize) -> f64 + Send + Sync + 'static,
) -> RateEffect {
    let adoption = Adoption::new(a, per);
    RateEffect::new(Reads::Alters(adoption.network), move |state, i| {
        susceptibility(state, i) * adoption.of_friends(state, i, |_| 1.0)
    })
}

/// The ends of a tie whose degree on this side it alters.
fn ends(a: &Arguments, side: Side) -> Ends {
    [Out, In].map(|own| own == side || a.kinds[a.networks[0]] == Kind::Undirected)
}

fn by_degree(a: &Arguments, side: Side) -> RateEffect {
    infection(a, Reads::AltersTies(a.networks[0], ends(a, side)), degree(a, side))
}

fn infection(a: &Arguments, reads: Reads, weight: impl OfActor) -> RateEffect {
    let adoption = Adoption::new(a, Per::Actor);
    RateEffect::new(reads, move |state, i| adoption.of_friends(state, i, |j| weight(state, j)))
}

/// `term` gets the sum of the scores of the others who name an alter, and their number.
fn of_peers(a: &Arguments, per: Per, term: fn(f64, f64) -> f64) -> RateEffect {
    let adoption = Adoption::new(a, per);
    RateEffect::new(Reads::Peers(adoption.network, ends(a, In)), move |state, i| {
        let ties = &state.networks[adoption.network];
        let sums = ties.outgoing(i).iter().fold([0.0; 2], |[total, all], j| {
            let senders = ties.incoming(j);
            let [sum, adopters] =
                adoption.among(state, senders.iter().filter(|&h| h != i), |_| 1.0);
            [total + term(sum, senders.len() as f64 - 1.0), all + adopters]
        });
        adoption.finish(state, i, sums)
    })
}
