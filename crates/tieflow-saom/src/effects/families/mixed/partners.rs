//! Effects of ego's partners: the other actors `k` who share choices with it in another network.

use std::cell::Cell;
use std::sync::Arc;

use tieflow_graph::PairValues;

use super::{Builder, activity, of_ego, of_pair, ratio};
use crate::effects::paths::Side::In;
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Kind};
use crate::state::Ego;

pub(in super::super) const EFFECTS: &[Definition] = &[
    of_partners("sharedTo", "shared choices in the other network leading to agreement", shared_to)
        .formula(
            "sum_j x_ij sum_(k!=i) x_kj (s_ik - c), s_ik = sum_h y_ih y_kh; c is the mean of s if \
             p >= 3, and otherwise 0; the roots of s and c if p = 2 or 4; elementary",
        )
        .meaning("Actors choose what those who share their choices in the other network choose.")
        .p_among(&[3.0, 1.0, 2.0, 4.0]),
    of_partners("avAlt.2M.tie", "average choice of partners in the other network", |a| {
        agreement(Closeness::by_count(a, a.p == 2.0), true)
    })
    .formula("sum_j x_ij (sum_(k!=i) x_kj s_ik^(1/p)) / sum_(k!=i) s_ik^(1/p); elementary")
    .meaning("As sharedTo, however many partners an actor has.")
    .p_among(&[1.0, 2.0]),
    weighted(
        "sharedToU",
        "weighted shared choices in the other network leading to agreement",
        |a| agreement(Closeness::by_weight(a), false),
    )
    .formula(
        "sum_j x_ij sum_(k!=i) x_kj u_ik, u_ik = sum_h y_ih y_kh times w_ih (p = 1), w_kh (2) or \
         both (3); for p = 4, 5, 6 the root of that u; elementary",
    )
    .meaning("As sharedTo, where a shared choice counts by its values."),
    weighted("avAltU.2M.tie", "weighted average choice of partners in the other network", |a| {
        agreement(Closeness::by_weight(a), true)
    })
    .formula("sum_j x_ij (sum_(k!=i) x_kj u_ik) / sum_(k!=i) u_ik, u as in sharedToU; elementary")
    .meaning("As sharedToU, however many partners an actor has."),
    of_ego("nDist2ActIntn", "activity by the number of partners in the other network", strangers)
        .formula("x_i+ #{k != i : sum_h y_ih y_kh > 0, and y_ik = 0 if y is one-mode}^(1/p)")
        .meaning("Actors who share choices in the other network with many want more ties.")
        .p_among(&[1.0, 2.0]),
    of_ego("outOutDist2ActIntn", "total outdegree of partners in the other network", |a| {
        outdegrees(a, false)
    })
    .formula("x_i+ sum_(k!=i) s_ik^(1/p) (x_k+ - mean), s_ik = sum_h y_ih y_kh; elementary")
    .meaning("Actors want more ties if those who share their choices there have many.")
    .p_among(&[1.0, 2.0]),
    average_outdegree("avAlt.2M.tot"),
    average_outdegree("outOutDist2AvIntn").meaning("An earlier name of avAlt.2M.tot."),
];

const fn of_partners(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_pair(name, title, build).takes(&[Argument::Network]).on(Kind::NETWORKS)
}

const fn weighted(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_partners(name, title, build)
        .takes(&[Argument::AnyNetwork, Argument::DyadicOfFirst])
        .p_among(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])
        .refused(negative_root)
}

const fn average_outdegree(name: &'static str) -> Definition {
    of_ego(name, "average outdegree of partners in the other network", |a| outdegrees(a, true))
        .formula("x_i+ sum_(k!=i) s_ik^(1/p) (x_k+ - mean) / sum_(k!=i) s_ik^(1/p); elementary")
        .meaning("As outOutDist2ActIntn, however many partners an actor has.")
        .p_among(&[1.0, 2.0])
}

fn negative_root(a: &Arguments) -> Option<&'static str> {
    let mut periods = a.starts.iter().map(|start| &start.dyadic[a.dyadic[0]]);
    let is_refused =
        a.p >= 4.0 && periods.any(|w| w.common() < 0.0 || w.listed().any(|(_, value)| value < 0.0));
    is_refused.then_some(
        "with `p` of 4 or more it takes a root, so the dyadic covariate needs `centered = false` \
         and no negative values",
    )
}

/// An actor, and how much it counts.
type Partner = (u32, f64);

thread_local! {
    /// Room for [`Closeness::with_partners`]. The sums are by actor, and all zero between uses.
    static ROOM: Cell<(Vec<f64>, Vec<Partner>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

/// How much a partner counts: a sum over the choices that it shares with ego, or the root of that.
#[derive(Clone)]
struct Closeness {
    network: usize,
    weights: Option<Weights>,
    is_root: bool,
}

/// The dyadic covariate that weights the choices.
#[derive(Clone)]
struct Weights {
    index: usize,
    /// Whether it weights ego's choice, and the partner's.
    are_used: [bool; 2],
    /// If it changes, its values in each period from the first. As in RSiena, even a statistic
    /// then takes the period's mean for a missing value.
    filled: Vec<Arc<PairValues>>,
    first_period: usize,
}

impl Closeness {
    fn by_count(a: &Arguments, is_root: bool) -> Self {
        Self { network: a.networks[0], weights: None, is_root }
    }

    fn by_weight(a: &Arguments) -> Self {
        let index = a.dyadic[0];
        let starts = a.starts.iter().filter(|_| a.dyadic_as_given[index].periods.len() > 1);
        let weights = Weights {
            index,
            are_used: [[2.0, 5.0], [1.0, 4.0]].map(|others| !others.contains(&a.p)),
            filled: starts.map(|start| Arc::clone(&start.dyadic[index])).collect(),
            first_period: a.first_period,
        };
        Self { weights: Some(weights), ..Self::by_count(a, a.p >= 4.0) }
    }

    /// The weight of each of ego's choices, and of a partner's.
    #[inline]
    fn weights<'a>(&'a self, ego: &Ego<'a>) -> [impl Fn([usize; 2]) -> f64 + 'a; 2] {
        let state = ego.state;
        [0, 1].map(|whose| {
            let values = self.weights.as_ref().filter(|w| w.are_used[whose]).map(|w| {
                &**w.filled.get(state.period - w.first_period).unwrap_or(&state.dyadic[w.index])
            });
            move |pair| values.map_or(1.0, |values| values[pair])
        })
    }

    #[inline]
    fn finish(&self, sum: f64) -> f64 {
        if self.is_root { sum.sqrt() } else { sum }
    }

    /// That of one other actor.
    fn of(&self, ego: &Ego, k: usize) -> f64 {
        let (i, y) = (ego.actor, &ego.state.networks[self.network]);
        if self.weights.is_none() {
            return self.finish(y.outgoing(i).count_common(y.outgoing(k)) as f64);
        }
        let ([own, theirs], choices) = (self.weights(ego), y.outgoing(i).iter());
        let shared = choices.filter(|&h| y.has_tie(k, h));
        self.finish(shared.map(|h| own([i, h]) * theirs([k, h])).sum())
    }

    /// The sum of it, less a constant, over the others who name an alter.
    fn of_admirers(&self, ego: &Ego, j: usize, centre: f64) -> f64 {
        let others = ego.ties.incoming(j).iter().filter(|&k| k != ego.actor);
        others.map(|k| self.of(ego, k) - centre).sum()
    }

    /// Calls `f` with each partner for whom it is not zero, and that value.
    #[inline]
    fn with_partners<T>(&self, ego: &Ego, f: impl FnOnce(&[Partner]) -> T) -> T {
        let (i, y) = (ego.actor, &ego.state.networks[self.network]);
        let [own, theirs] = self.weights(ego);
        let (mut sums, mut partners) = ROOM.take();
        sums.resize(sums.len().max(y.actor_count()), 0.0);
        partners.clear();
        for h in y.outgoing(i).iter() {
            let own = own([i, h]);
            let term = |k: usize| (k as u32, own * theirs([k, h]));
            partners.extend(y.incoming(h).iter().map(term));
        }
        partners.iter().for_each(|&(k, term)| sums[k as usize] += term);
        sums[i] = 0.0;
        let mut found = 0;
        for path in 0..partners.len() {
            let k = partners[path].0;
            let sum = std::mem::take(&mut sums[k as usize]);
            partners[found] = (k, sum);
            found += usize::from(sum != 0.0);
        }
        if self.is_root {
            partners[..found].iter_mut().for_each(|(_, sum)| *sum = sum.sqrt());
        }
        let result = f(&partners[..found]);
        ROOM.set((sums, partners));
        result
    }
}

fn total(partners: &[Partner]) -> f64 {
    let (sum, size) = partners.iter().fold((0.0, 0.0), |(s, a), (_, c)| (s + c, a + c.abs()));
    // Centred weights can cancel but for rounding, and nothing may be divided by that.
    if f64::abs(sum) < 1e-12 * size { 0.0 } else { sum }
}

/// Adds the closeness of the partners who name the alter, as a total or a share.
fn add_choices(effect: NetworkEffect, closeness: Closeness, is_average: bool) -> NetworkEffect {
    effect.walk(move |ego, near| {
        closeness.with_partners(ego, |partners| {
            let scale = if is_average { ratio(1.0, total(partners)) } else { 1.0 };
            for &(k, value) in partners {
                near.add_all(ego.ties.outgoing(k as usize), scale * value);
            }
        })
    })
}

fn agreement(closeness: Closeness, is_average: bool) -> NetworkEffect {
    let plain = closeness.clone();
    let effect = NetworkEffect::elementary(move |ego, j| match plain.of_admirers(ego, j, 0.0) {
        sum if is_average && sum != 0.0 => ratio(sum, plain.with_partners(ego, total)),
        sum => sum,
    });
    add_choices(effect, closeness, is_average)
}

fn shared_to(a: &Arguments) -> NetworkEffect {
    let closeness = Closeness::by_count(a, [2.0, 4.0].contains(&a.p));
    if a.p < 3.0 {
        return agreement(closeness, false);
    }
    let (centre, plain) =
        (closeness.finish(a.centring[a.networks[0]].shared_choices), closeness.clone());
    let effect = NetworkEffect::elementary(move |ego, j| plain.of_admirers(ego, j, centre));
    add_choices(effect, closeness, false).alter_degree(In.of(a.own), move |others| -centre * others)
}

fn strangers(a: &Arguments) -> NetworkEffect {
    let (f, closeness) = (a.power(), Closeness::by_count(a, false));
    activity(move |ego| {
        let y = &ego.state.networks[closeness.network];
        let is_stranger = |k: u32| y.is_two_mode() || !y.has_tie(ego.actor, k as usize);
        f(closeness.with_partners(ego, |all| all.iter().filter(|k| is_stranger(k.0)).count())
            as f64)
    })
}

fn outdegrees(a: &Arguments, is_average: bool) -> NetworkEffect {
    let (closeness, mean) = (Closeness::by_count(a, a.p == 2.0), a.centring[a.own].outdegree);
    activity(move |ego| {
        closeness.with_partners(ego, |partners| {
            let centred = |k: u32| ego.ties.outgoing(k as usize).len() as f64 - mean;
            let sum = partners.iter().map(|&(k, value)| value * centred(k)).sum();
            if is_average { ratio(sum, total(partners)) } else { sum }
        })
    })
}
