//! Effects of two-paths that have a step in another network.

use super::super::shared::{geometric_weights, jaccard, of_two_paths, two_paths};
use super::{Builder, SNIJDERS_2013, of_pair};
use crate::effects::count::Count;
use crate::effects::paths::Side::{self, In, Mutual, Out};
use crate::effects::paths::{Route, TieStep};
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::{Ego, State};

pub(in super::super) const EFFECTS: &[Definition] = &[
    of_pair("from", "agreement in the other network", |a| paths(a, other(a, Out, In)))
        .formula("sum_j x_ij sum_h y_ih y_jh; the root of the inner sum if p = 2")
        .meaning("Actors name those who make the same choices in the other network.")
        .source(SNIJDERS_2013)
        .takes(&[Argument::Network])
        .p_among(&[0.0, 1.0, 2.0]),
    of_pair("fromMutual", "mutual agreement in the other network", |a| {
        paths(a, other(a, Mutual, Mutual))
    })
    .formula("sum_j x_ij sum_h y_ih y_hi y_jh y_hj; the root of the inner sum if p = 2")
    .meaning("Actors name those with whom they share mutual ties in the other network.")
    .takes(&[Argument::Directed])
    .p_among(&[0.0, 1.0, 2.0]),
    of_pair("fromAny", "any agreement in the other network", |a| any_path(a, other(a, Out, In)))
        .formula("sum_j x_ij max_h(y_ih y_jh)")
        .meaning("Actors name those with whom they share at least one choice in the other network.")
        .takes(&[Argument::Network]),
    of_pair("from.w.ind", "agreement in the other network, weighted by indegrees", by_indegree)
        .formula(
            "sum_j x_ij sum_h y_ih y_jh d_h^(1/p), d the indegree in the second NETWORK; \
             1 / (d_h + 1) if p = -1; elementary",
        )
        .meaning("Actors name those with whom they share popular choices, or rare ones if p = -1.")
        .takes(&[Argument::AnyNetwork, Argument::ParallelToFirst])
        .p_among(&[1.0, 2.0, -1.0]),
    of_pair("closure", "closure of the other network", |a| two_paths(other(a, Out, Out)))
        .formula("sum_j x_ij sum_h y_ih y_hj")
        .meaning("Actors name those who are two steps away in the other network."),
    of_pair("cyClosure", "cyclic closure of the other network", |a| two_paths(other(a, In, In)))
        .formula("sum_j x_ij sum_h y_jh y_hi")
        .meaning("Actors name those from whom they are two steps away in the other network.")
        .takes(&[Argument::Directed]),
    of_pair("sharedIn", "shared incoming ties in the other network", |a| {
        two_paths(other(a, In, Out))
    })
    .formula("sum_j x_ij sum_h y_hi y_hj")
    .meaning("Actors name those whom the same others name in the other network.")
    .takes(&[Argument::Directed]),
    geometric("gwespFFMix", "GWESP in the other network", |a| gwesp(a, Out, Out))
        .formula("sum_j x_ij g(sum_h y_ih y_hj)")
        .meaning("As closure; each further path counts for less."),
    geometric("gwespBBMix", "cyclic GWESP in the other network", |a| gwesp(a, In, In))
        .formula("sum_j x_ij g(sum_h y_hi y_jh)")
        .meaning("As cyClosure; each further path counts for less."),
    geometric("gwespFBMix", "GWESP of outgoing ties in the other network", |a| gwesp(a, Out, In))
        .formula("sum_j x_ij g(sum_h y_ih y_jh)")
        .meaning("As from; each further shared choice counts for less.")
        .takes(&[Argument::Network]),
    geometric("gwespBFMix", "GWESP of incoming ties in the other network", |a| gwesp(a, In, Out))
        .formula("sum_j x_ij g(sum_h y_hi y_hj)")
        .meaning("As sharedIn; each further shared admirer counts for less."),
    geometric("gwespRRMix", "GWESP of mutual ties in the other network", |a| {
        gwesp(a, Mutual, Mutual)
    })
    .formula("sum_j x_ij g(sum_h y_ih y_hi y_jh y_hj)")
    .meaning("As fromMutual; each further shared partner counts for less."),
    geometric("gwespMix", "GWESP of partners in the other network", |a| gwesp(a, Out, In))
        .formula("sum_j x_ij g(sum_h y_ih y_jh)")
        .meaning("As gwespFBMix, where the other network is undirected or two-mode.")
        .takes(&[Argument::Network]),
    of_pair("JoutMix", "Jaccard similarity of outgoing ties in the other network", |a| {
        jaccard(other(a, Out, In))
    })
    .formula("sum_j x_ij c / (y_i+ + y_j+ - c), c = sum_h y_ih y_jh")
    .meaning("Actors name those who make much the same choices in the other network.")
    .takes(&[Argument::Network]),
    of_pair("JinMix", "Jaccard similarity of incoming ties in the other network", |a| {
        jaccard(other(a, In, Out))
    })
    .formula("sum_j x_ij c / (y_+i + y_+j - c), c = sum_h y_hi y_hj")
    .meaning("Actors name those whom much the same others name in the other network."),
    following("to", "the other network leading to agreement", |a| paths(a, then_own(a, Out)))
        .formula(
            "sum_j x_ij sum_h y_ih x_hj; the root of the inner sum if p = 2, and at most 1 if \
             p = 3; elementary",
        )
        .meaning("Actors choose what those whom they name in the other network choose.")
        .source(SNIJDERS_2013),
    following("toBack", "incoming ties in the other network leading to agreement", |a| {
        paths(a, then_own(a, In))
    })
    .formula("sum_j x_ij sum_h y_hi x_hj; p as in to; elementary")
    .meaning("Actors choose what those who name them in the other network choose."),
    following("toRecip", "mutual ties in the other network leading to agreement", |a| {
        paths(a, then_own(a, Mutual))
    })
    .formula("sum_j x_ij sum_h y_ih y_hi x_hj; p as in to; elementary")
    .meaning("Actors choose what their mutual partners in the other network choose."),
    of_pair("toAny", "the other network leading to any agreement", any_agreement)
        .formula("sum_h y_ih max_j(x_ij x_hj)")
        .meaning("Actors like sharing one choice with each whom they name in the other network.")
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Other),
    of_pair("toU", "the other network, weighted, leading to agreement", weighted_agreement)
        .formula("sum_j x_ij sum_h y_ih w_ih x_hj; elementary")
        .meaning("Actors follow the choices of others the more, the higher their tie's value.")
        .takes(&[Argument::OneMode, Argument::DyadicOfFirst])
        .on(Kind::NETWORKS),
    of_pair("mixedInXW", "shared incoming ties in this and the other network", |a| {
        paths(a, own_then(a, In, Out))
    })
    .formula("sum_j x_ij sum_h x_hi y_hj; p as in to; elementary")
    .meaning("Actors name those whom their admirers name in the other network.")
    .p_among(&[0.0, 1.0, 2.0, 3.0]),
    of_pair("cl.XWX", "XWX closure of the other network", tied_choices)
        .formula("sum_jh x_ij x_ih y_hj; the target counts it twice")
        .meaning("Actors name both ends of a tie in the other network.")
        .depends_on(Dependence::Other),
    of_pair("cl.XWX1", "XWX closure of the other network, closing a two-path", |a| {
        two_paths(own_then(a, Out, Out))
    })
    .formula("sum_j x_ij sum_h x_ih y_hj; elementary")
    .meaning("Actors name those whom their friends name in the other network."),
    of_pair("cl.XWX2", "XWX closure of the other network, closing an in-star", |a| {
        two_paths(own_then(a, Out, In))
    })
    .formula("sum_j x_ij sum_h x_ih y_jh; elementary")
    .meaning("Actors name those who name their friends in the other network."),
    of_pair("WWX.EE", "closure of the other network, either way", |a| {
        linked(Link::Either(a.networks[0]), Link::Either(a.networks[0]))
    })
    .formula("sum_j x_ij sum_h max(y_ih, y_hi) max(y_hj, y_jh)")
    .meaning("Actors name those who are two steps away in the other network, in any direction."),
    of_pair("WWX.FR", "closure of the other network, forward and mutual", |a| {
        two_paths(other(a, Out, Mutual))
    })
    .formula("sum_j x_ij sum_h y_ih y_hj y_jh")
    .meaning("Actors name the mutual partners of their choices in the other network."),
    of_pair("WXX.FE", "WXX closure of the other network, forward and either way", |a| {
        linked(Link::Forward(a.networks[0]), Link::Either(a.own))
    })
    .formula("sum_j x_ij sum_h y_ih max(x_hj, x_jh); elementary")
    .meaning("Actors name those who are tied to their choices in the other network."),
    of_pair("WXX.ER", "WXX closure of the other network, either way and mutual", |a| {
        linked(Link::Either(a.networks[0]), Link::Mutual(a.own))
    })
    .formula("sum_j x_ij sum_h max(y_ih, y_hi) x_hj x_jh; elementary")
    .meaning("Actors name the mutual friends of those tied to them in the other network."),
    of_pair("XWX.ER", "XWX closure of the other network, either way and mutual", |a| {
        linked(Link::Either(a.own), Link::Mutual(a.networks[0]))
    })
    .formula("sum_j x_ij sum_h max(x_ih, x_hi) y_hj y_jh; elementary")
    .meaning("Actors name the mutual partners, in the other network, of those tied to them."),
    of_pair("XWX.FE", "XWX closure of the other network, forward and either way", |a| {
        linked(Link::Forward(a.own), Link::Either(a.networks[0]))
    })
    .formula("sum_j x_ij sum_h x_ih max(y_hj, y_jh); elementary")
    .meaning("Actors name those who are tied to their friends in the other network."),
];

const fn geometric(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_pair(name, title, build).p_from(0.0, 69.0)
}

const fn following(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_pair(name, title, build).on(Kind::NETWORKS).p_among(&[0.0, 1.0, 2.0, 3.0])
}

/// Two steps in the other network.
pub(super) fn other(a: &Arguments, first: Side, second: Side) -> Route {
    Route::within(a.networks[0], first, second)
}

/// A step in the other network, and then a tie in the dependent one.
pub(super) fn then_own(a: &Arguments, first: Side) -> Route {
    Route(first.of(a.networks[0]), Out.of(a.own))
}

/// A step in the dependent network, and then one in the other.
pub(super) fn own_then(a: &Arguments, first: Side, second: Side) -> Route {
    Route(first.of(a.own), second.of(a.networks[0]))
}

/// The number of paths, its root if `p` is 2, or whether there is any if `p` is 3.
fn paths(a: &Arguments, route: Route) -> NetworkEffect {
    match a.p {
        2.0 => of_two_paths(route, (0..=a.most_nodes).map(|count| (count as f64).sqrt()).collect()),
        3.0 => any_path(a, route),
        _ => two_paths(route),
    }
}

fn any_path(a: &Arguments, route: Route) -> NetworkEffect {
    of_two_paths(route, (0..=a.most_nodes).map(|count| f64::from(count > 0)).collect())
}

fn gwesp(a: &Arguments, first: Side, second: Side) -> NetworkEffect {
    of_two_paths(other(a, first, second), geometric_weights(a))
}

/// The elementary effect of the two-paths to the alter, each weighted by its middle.
fn weighted(
    Route(first, second): Route,
    weight: impl Fn(&Ego, usize) -> f64 + Copy + Shared,
) -> NetworkEffect {
    NetworkEffect::elementary(move |ego, j| {
        let middles = first.ends(ego.state, ego.actor).filter(|&h| second.leads(ego.state, h, j));
        middles.map(|h| weight(ego, h)).sum()
    })
    .walk(move |ego, near| {
        for h in first.ends(ego.state, ego.actor) {
            near.add_all(second.list(ego.state, h), weight(ego, h));
        }
    })
}

fn by_indegree(a: &Arguments) -> NetworkEffect {
    let (f, is_inverse, naming) = (a.power(), a.p == -1.0, In.of(a.networks[1]));
    weighted(other(a, Out, In), move |ego, h| {
        let degree = naming.degree(ego.state, h) as f64;
        if is_inverse { (degree + 1.0).recip() } else { f(degree) }
    })
}

fn weighted_agreement(a: &Arguments) -> NetworkEffect {
    let w = a.dyadic[0];
    weighted(then_own(a, Out), move |ego, h| ego.state.dyadic[w][[ego.actor, h]])
}

fn any_agreement(a: &Arguments) -> NetworkEffect {
    let (others, named) = (Out.of(a.networks[0]), Out.of(a.own));
    let agreeing = move |ego: &Ego| {
        let agrees = |&h: &usize| ego.outgoing().count_common(ego.ties.outgoing(h)) > 0;
        others.ends(ego.state, ego.actor).filter(agrees).count() as f64
    };
    // A tie counts for each other with whom it would be, or is, the only shared choice.
    let shared = || Count::from(Route(named, named.reversed()));
    let first = Count::from(others).except(shared()).then(named);
    let only = shared().exactly(1).among(others).then(named).among(named);
    NetworkEffect::of_ego(agreeing).count(1.0, first + only)
}

fn tied_choices(a: &Arguments) -> NetworkEffect {
    let [closed, opened] = [Out, In].map(|second| own_then(a, Out, second));
    NetworkEffect::over_ties(move |ego, j| closed.count(ego, j) as f64)
        .targeting(move |ego, j| (closed.count(ego, j) + opened.count(ego, j)) as f64)
        .count(1.0, Count::from(closed) + opened)
}

/// The ties of a network that join one node to the next.
#[derive(Clone, Copy)]
enum Link {
    Forward(usize),
    Mutual(usize),
    Either(usize),
}

impl Link {
    /// The steps of which any one makes the link.
    fn steps(self) -> [TieStep; 2] {
        match self {
            Self::Forward(network) => [Out.of(network); 2],
            Self::Mutual(network) => [Mutual.of(network); 2],
            Self::Either(network) => [Out.of(network), In.of(network)],
        }
    }

    fn leads(self, state: &State, from: usize, to: usize) -> bool {
        self.steps().iter().any(|step| step.leads(state, from, to))
    }

    /// Visits each node that it leads to, once.
    #[inline]
    fn for_each_end(self, state: &State, from: usize, mut visit: impl FnMut(usize)) {
        let [one, another] = self.steps();
        one.ends(state, from).for_each(&mut visit);
        if one != another {
            another.ends(state, from).filter(|&to| !one.leads(state, from, to)).for_each(visit);
        }
    }
}

/// The elementary effect of the number of paths of two links to the alter.
fn linked(first: Link, second: Link) -> NetworkEffect {
    let paths = move |ego: &Ego, j| {
        let (state, mut count) = (ego.state, 0.0);
        first.for_each_end(state, ego.actor, |h| count += f64::from(second.leads(state, h, j)));
        count
    };
    NetworkEffect::elementary(paths).walk(move |ego, near| {
        let ties = &ego.state.networks[second.steps()[0].network];
        first.for_each_end(ego.state, ego.actor, |h| {
            let is_mutual = matches!(second, Link::Mutual(_));
            near.add_all_if(!is_mutual, ties.outgoing(h), 1.0);
            // Of those who name the middle, a mutual link keeps the ones that it names too. Either
            // way adds the others.
            let mark = near.mark();
            near.add_all_if(!matches!(second, Link::Forward(_)), ties.incoming(h), 1.0);
            near.keep_since(mark, ties.outgoing(h), is_mutual);
        })
    })
}
