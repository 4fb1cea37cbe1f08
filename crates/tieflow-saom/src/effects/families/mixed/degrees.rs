//! Effects of the degrees in another network.

use super::{SNIJDERS_2013, activity, of_ego, of_pair, ratio};
use crate::effects::feature::Feature;
use crate::effects::paths::Side::{self, In, Out};
use crate::effects::paths::TieStep;
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Argument, Arguments, Definition, Kind};
use crate::state::Ego;

pub(in super::super) const EFFECTS: &[Definition] = &[
    of_pair("inPopIntn", "popularity by indegree in the other network", |a| {
        centred_popularity(a, In)
    })
    .formula("sum_j x_ij (y_+j^(1/p) - mean^(1/p))")
    .meaning("Actors name those whom many name in the other network.")
    .source(SNIJDERS_2013)
    .takes(&[Argument::Parallel])
    .on(Kind::NETWORKS)
    .p_among(&[2.0, 1.0]),
    of_pair("outPopIntn", "popularity by outdegree in the other network", |a| {
        centred_popularity(a, Out)
    })
    .formula("sum_j x_ij (y_j+^(1/p) - mean^(1/p))")
    .meaning("Actors name those who name many in the other network.")
    .source(SNIJDERS_2013)
    .takes(&[Argument::Network])
    .p_among(&[2.0, 1.0]),
    of_ego("inActIntn", "activity by indegree in the other network", |a| centred_activity(a, In))
        .formula("x_i+ (y_+i^(1/p) - mean^(1/p))")
        .meaning("Actors whom many name in the other network want more ties.")
        .source(SNIJDERS_2013)
        .takes(&[Argument::OneMode])
        .p_among(&[2.0, 1.0]),
    of_ego("outActIntn", "activity by outdegree in the other network", |a| {
        centred_activity(a, Out)
    })
    .formula("x_i+ (y_i+^(1/p) - mean^(1/p)); logarithms if p = 0, with ln 0 = 0")
    .meaning("Actors who name many in the other network want more ties.")
    .source(SNIJDERS_2013)
    .p_among(&[2.0, 1.0, 0.0]),
    of_pair("both", "both indegrees in the other network", |a| {
        NetworkEffect::interaction(vec![centred_activity(a, In), centred_popularity(a, In)])
    })
    .formula("sum_j x_ij (y_+i^(1/p) - mean^(1/p)) (y_+j^(1/p) - mean^(1/p))")
    .meaning("Actors whom many name in the other network choose others of whom that holds.")
    .p_among(&[2.0, 1.0]),
    of_pair("absOutDiffIntn", "absolute difference of outdegrees in the other network", difference)
        .formula("sum_j x_ij |y_i+^(1/p) - y_j+^(1/p)|")
        .meaning("Actors name those who name many more, or many fewer, in the other network.")
        .takes(&[Argument::Network])
        .p_among(&[1.0, 2.0]),
    of_ego("divOutEgoIntn", "inverse of ego's outdegree in the other network", |a| {
        of_ego_degree(Out.of(a.networks[0]), inverse(a))
    })
    .formula("x_i+ / y_i+^(1/p); 0 if y_i+ = 0")
    .meaning("In an interaction, it turns a sum over those whom ego names there into an average.")
    .p_among(&[2.0, 1.0]),
    of_ego("divInEgoIntn", "inverse of ego's indegree in the other network", |a| {
        of_ego_degree(In.of(a.networks[0]), inverse(a))
    })
    .formula("x_i+ / y_+i^(1/p); 0 if y_+i = 0")
    .meaning("In an interaction, it turns a sum over those who name ego there into an average.")
    .takes(&[Argument::OneMode])
    .p_among(&[2.0, 1.0]),
    of_pair("divOutAltIntn", "inverse of alter's outdegree in the other network", |a| {
        of_alter_degree(Out.of(a.networks[0]), inverse(a))
    })
    .formula("sum_j x_ij / y_j+^(1/p); 0 where y_j+ = 0")
    .meaning("In an interaction, it turns a sum over those whom alter names there into an average.")
    .takes(&[Argument::Network])
    .p_among(&[2.0, 1.0]),
    of_pair("divInAltIntn", "inverse of alter's indegree in the other network", |a| {
        of_alter_degree(In.of(a.networks[0]), inverse(a))
    })
    .formula("sum_j x_ij / y_+j^(1/p); 0 where y_+j = 0")
    .meaning("In an interaction, it turns a sum over those who name alter there into an average.")
    .takes(&[Argument::Parallel])
    .on(Kind::NETWORKS)
    .p_among(&[2.0, 1.0]),
    of_ego("avDegIntn", "average degree in the other network", average_degree)
        .formula("x_i+ (y_++ / n - p)")
        .meaning(
            "Actors want more ties in the groups and periods where the other network is dense.",
        )
        .p_any(2.0),
    of_pair("betweenPop", "popularity by betweenness in the other network", betweenness)
        .formula("sum_j x_ij (sum_(h!=k) y_hj y_jk (1 - y_hk))^(1/p)")
        .meaning("Actors name those who stand between others in the other network.")
        .p_among(&[2.0, 1.0]),
    of_pair(
        "inPopOutW",
        "indegree popularity weighted by outdegree in the other network",
        admirers,
    )
    .formula(
        "sum_j x_ij sum_(k!=i) x_kj (y_k+ - c); c is the mean degree if p >= 3, and otherwise \
             0; the roots of y_k+ and c if p = 2 or 4; elementary",
    )
    .meaning("Actors choose what is chosen by those who name many in the other network.")
    .takes(&[Argument::Network])
    .on(Kind::NETWORKS)
    .p_among(&[1.0, 2.0, 3.0, 4.0]),
    of_ego("dist2OutInActIntn", "activity by the indegrees of choices in the other network", |a| {
        degrees_of_choices(a, In.of(a.networks[0]), false)
    })
    .formula("x_i+ sum_h y_ih (y_+h^(1/p) - mean^(1/p))")
    .meaning("Actors whose choices in the other network are popular there want more ties.")
    .p_among(&[1.0, 2.0]),
    of_ego(
        "outOutActIntn",
        "activity by the total outdegree of choices in the other network",
        |a| degrees_of_choices(a, Out.of(a.own), false),
    )
    .formula("x_i+ sum_h y_ih (x_h+^(1/p) - mean^(1/p)); elementary")
    .meaning("Actors want more ties if those whom they name in the other network have many.")
    .takes(&[Argument::OneMode])
    .p_among(&[1.0, 2.0]),
    of_ego("outOutAvIntn", "activity by the mean outdegree of choices in the other network", |a| {
        degrees_of_choices(a, Out.of(a.own), true)
    })
    .formula("x_i+ sum_h y_ih (x_h+^(1/p) - mean^(1/p)) / y_i+; elementary")
    .meaning("Actors want more ties if their choices in the other network have many on average.")
    .takes(&[Argument::OneMode])
    .p_among(&[1.0, 2.0]),
];

/// A degree, its root or its logarithm, less that of the mean degree over all waves.
fn centred(a: &Arguments, step: TieStep) -> impl Fn(f64) -> f64 + Copy + use<> {
    let (power, is_log, centring) = (a.power(), a.p == 0.0, a.centring[step.network]);
    let f = move |degree: f64| if is_log && degree > 0.0 { degree.ln() } else { power(degree) };
    let centre = f(if step.side == In { centring.indegree } else { centring.outdegree });
    move |degree| f(degree) - centre
}

fn inverse(a: &Arguments) -> impl Fn(f64) -> f64 + Copy + use<> {
    let f = a.power();
    move |degree| ratio(1.0, f(degree))
}

fn of_alter_degree(step: TieStep, f: impl Fn(f64) -> f64 + Copy + Shared) -> NetworkEffect {
    NetworkEffect::over_ties(move |ego, j| f(step.degree(ego.state, j) as f64))
        .alter_degree(step, f)
}

fn of_ego_degree(step: TieStep, f: impl Fn(f64) -> f64 + Copy + Shared) -> NetworkEffect {
    NetworkEffect::of_present(move |ego| f(step.degree(ego.state, ego.actor) as f64))
}

fn centred_popularity(a: &Arguments, side: Side) -> NetworkEffect {
    let step = side.of(a.networks[0]);
    of_alter_degree(step, centred(a, step))
}

pub(super) fn centred_activity(a: &Arguments, side: Side) -> NetworkEffect {
    let step = side.of(a.networks[0]);
    of_ego_degree(step, centred(a, step))
}

fn difference(a: &Arguments) -> NetworkEffect {
    let (f, step) = (a.power(), Out.of(a.networks[0]));
    let degree = move |ego: &Ego, actor| f(step.degree(ego.state, actor) as f64);
    NetworkEffect::over_ties(move |ego, j| (degree(ego, ego.actor) - degree(ego, j)).abs())
        .by_features([Feature::Degree(step)], move |ego| {
            let own = degree(ego, ego.actor);
            move |[other]| (own - f(other)).abs()
        })
}

fn average_degree(a: &Arguments) -> NetworkEffect {
    let (y, p, actors) = (a.networks[0], a.p, a.actors as f64);
    NetworkEffect::of_present(move |ego| ego.state.networks[y].tie_count() as f64 / actors - p)
}

fn betweenness(a: &Arguments) -> NetworkEffect {
    let (f, y) = (a.power(), a.networks[0]);
    let brokered = move |ego: &Ego, j| {
        let ties = &ego.state.networks[y];
        let open = |h| ties.outgoing(j).iter().filter(|&k| k != h && !ties.has_tie(h, k)).count();
        f(ties.incoming(j).iter().map(open).sum::<usize>() as f64)
    };
    NetworkEffect::over_ties(brokered)
        .by_features([Feature::Betweenness { network: y, is_root: a.p == 2.0 }], |_| {
            |[value]| value
        })
}

/// The outdegrees in the other network of the others who name the alter.
fn admirers(a: &Arguments) -> NetworkEffect {
    let (step, degree, is_root) = (In.of(a.own), Out.of(a.networks[0]), [2.0, 4.0].contains(&a.p));
    let f = move |degree: f64| if is_root { degree.sqrt() } else { degree };
    let centre = if a.p >= 3.0 { f(a.centring[degree.network].outdegree) } else { 0.0 };
    let weight = move |ego: &Ego, k| f(degree.degree(ego.state, k) as f64) - centre;
    let features = [Feature::DegreeSum { step, degree, is_root }, Feature::Degree(step)];
    NetworkEffect::elementary(move |ego, j| {
        ego.ties.incoming(j).iter().filter(|&k| k != ego.actor).map(|k| weight(ego, k)).sum()
    })
    .by_features(features, move |_| move |[sum, admirers]| sum - centre * admirers)
    .walk(move |ego, near| near.add_all(ego.outgoing(), -weight(ego, ego.actor)))
}

/// The total or average of a centred degree of those whom ego names in the other network.
fn degrees_of_choices(a: &Arguments, degree: TieStep, is_average: bool) -> NetworkEffect {
    let (f, choices) = (centred(a, degree), Out.of(a.networks[0]));
    activity(move |ego| {
        let choices = choices.list(ego.state, ego.actor);
        let total = choices.iter().map(|h| f(degree.degree(ego.state, h) as f64)).sum();
        if is_average { ratio(total, choices.len() as f64) } else { total }
    })
}
