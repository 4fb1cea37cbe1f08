//! Effects of the tie between the same two actors in another network.

use super::degrees::centred_activity;
use super::{SNIJDERS_2013, of_pair};
use crate::effects::paths::Side::{In, Mutual, Out};
use crate::effects::paths::TieStep;
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

pub(in super::super) const EFFECTS: &[Definition] = &[
    of_pair("crprod", "tie in the other network", |a| tie(Out.of(a.networks[0])))
        .formula("sum_j x_ij y_ij")
        .meaning("Actors name those whom they name in the other network.")
        .source(SNIJDERS_2013)
        .takes(&[Argument::Parallel])
        .on(Kind::NETWORKS),
    of_pair("crprodRecip", "reciprocity with the other network", |a| tie(In.of(a.networks[0])))
        .formula("sum_j x_ij y_ji")
        .meaning("Actors name those who name them in the other network.")
        .takes(&[Argument::Directed]),
    of_pair("crprodMutual", "mutual tie in the other network", |a| tie(Mutual.of(a.networks[0])))
        .formula("sum_j x_ij y_ij y_ji")
        .meaning("Actors name those with whom they have a mutual tie in the other network.")
        .takes(&[Argument::Directed]),
    of_pair("crprodInActIntn", "tie times indegree activity in the other network", |a| {
        NetworkEffect::interaction(vec![centred_activity(a, In), tie(Out.of(a.networks[0]))])
    })
    .formula("sum_j x_ij y_ij (y_+i^(1/p) - mean^(1/p))")
    .meaning("Actors whom many name in the other network make more of its ties in this one too.")
    .p_among(&[2.0, 1.0]),
    of_pair("doubleOutAct", "outdegree activity in this and the other network", double_activity)
        .formula("c c^(1/p), c = sum_j x_ij y_ij")
        .meaning("Actors with many ties that are in both networks want more such ties.")
        .takes(&[Argument::Parallel])
        .on(Kind::NETWORKS)
        .p_among(&[2.0, 1.0])
        .depends_on(Dependence::Other),
    of_pair("doubleInPop", "indegree popularity in this and the other network", double_popularity)
        .formula("sum_j x_ij y_ij (sum_h x_hj y_hj)^(1/p)")
        .meaning("Actors name in both networks those whom many name in both.")
        .takes(&[Argument::Parallel])
        .on(Kind::NETWORKS)
        .p_among(&[2.0, 1.0]),
];

/// The elementary effect of a step from ego to the alter.
pub(super) fn tie(step: TieStep) -> NetworkEffect {
    NetworkEffect::elementary(move |ego, j| f64::from(step.leads(ego.state, ego.actor, j)))
        .count(1.0, step)
}

fn double_activity(a: &Arguments) -> NetworkEffect {
    let (f, other) = (a.power(), Out.of(a.networks[0]));
    let both =
        move |ego: &Ego| ego.outgoing().count_common(other.list(ego.state, ego.actor)) as f64;
    let share = move |ego: &Ego, j| f64::from(other.leads(ego.state, ego.actor, j)) * f(both(ego));
    NetworkEffect::over_ties(share).walk(move |ego, near| {
        let gain = |count: f64| (count + 1.0) * f(count + 1.0) - count * f(count);
        let count = both(ego);
        let gains = [gain(count), gain((count - 1.0).max(0.0))];
        other
            .ends(ego.state, ego.actor)
            .for_each(|j| near.add(j, gains[usize::from(ego.names(j))]));
    })
}

fn double_popularity(a: &Arguments) -> NetworkEffect {
    let (f, other) = (a.power(), Out.of(a.networks[0]));
    let both = move |ego: &Ego, j| {
        ego.ties.incoming(j).count_common(other.reversed().list(ego.state, j)) as f64
    };
    let share =
        move |ego: &Ego, j| f64::from(other.leads(ego.state, ego.actor, j)) * f(both(ego, j));
    NetworkEffect::over_ties(share).walk(move |ego, near| {
        for j in other.ends(ego.state, ego.actor) {
            near.add(j, f(both(ego, j) + f64::from(!ego.names(j))));
        }
    })
}
