//! Influence of the actors who are two steps away.

use Term::{RawScores, Scores, Values};

use super::friends::Pooling::{self, Average, Total};
use super::{ATTRIBUTE_AND_NETWORK, ATTRIBUTE_AND_ONE_MODE, NETWORK, ONE_MODE, factor};
use crate::effects::behavior::BehaviorEffect;
use crate::effects::paths::Route;
use crate::effects::paths::Side::{self, In, Out};
use crate::effects::{Arguments, Definition};
use crate::state::{Scale, State};

pub(crate) const EFFECTS: &[Definition] = &[
    factor("avAltDist2", "average alter at distance 2", ONE_MODE, |z, a| {
        two_steps(z, a, Out, [Average, Average], Scores)
    })
    .formula("z_i (sum_j x_ij (sum_(h != i) x_jh z_h / sum_(h != i) x_jh)) / x_i+")
    .meaning("Actors tend upwards if their friends' friends score high, on average."),
    factor("totAltDist2", "total alter at distance 2", ONE_MODE, |z, a| {
        two_steps(z, a, Out, [Total, Total], Scores)
    })
    .formula("z_i sum_j x_ij sum_(h != i) x_jh z_h")
    .meaning("Actors tend upwards if their friends' friends score high, in total."),
    factor("avTAltDist2", "average total alter at distance 2", ONE_MODE, |z, a| {
        two_steps(z, a, Out, [Average, Total], Scores)
    })
    .formula("z_i (sum_j x_ij sum_(h != i) x_jh z_h) / x_i+")
    .meaning(
        "Actors tend upwards if their friends' friends score high, in total for the average tie.",
    ),
    factor("totAAltDist2", "total average alter at distance 2", ONE_MODE, |z, a| {
        two_steps(z, a, Out, [Total, Average], Scores)
    })
    .formula("z_i sum_j x_ij (sum_(h != i) x_jh z_h / sum_(h != i) x_jh)")
    .meaning(
        "Actors tend upwards if their friends' friends score high, on average, summed over their \
         ties.",
    ),
    factor(
        "avXAltDist2",
        "average alter covariate at distance 2",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| two_steps(z, a, Out, [Average, Average], Values),
    )
    .formula("z_i (sum_j x_ij (sum_(h != i) x_jh v_h / sum_(h != i) x_jh)) / x_i+")
    .meaning("Actors tend upwards if their friends' friends have high values, on average."),
    factor(
        "totXAltDist2",
        "total alter covariate at distance 2",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| two_steps(z, a, Out, [Total, Total], Values),
    )
    .formula("z_i sum_j x_ij sum_(h != i) x_jh v_h")
    .meaning("Actors tend upwards if their friends' friends have high values, in total."),
    factor(
        "avTXAltDist2",
        "average total alter covariate at distance 2",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| two_steps(z, a, Out, [Average, Total], Values),
    )
    .formula("z_i (sum_j x_ij sum_(h != i) x_jh v_h) / x_i+")
    .meaning(
        "Actors tend upwards if their friends' friends have high values, in total for the average \
         tie.",
    ),
    factor(
        "totAXAltDist2",
        "total average alter covariate at distance 2",
        ATTRIBUTE_AND_ONE_MODE,
        |z, a| two_steps(z, a, Out, [Total, Average], Values),
    )
    .formula("z_i sum_j x_ij (sum_(h != i) x_jh v_h / sum_(h != i) x_jh)")
    .meaning(
        "Actors tend upwards if their friends' friends have high values, on average, summed over \
         their ties.",
    ),
    factor("avInAltDist2", "average in-alter at distance 2", NETWORK, |z, a| {
        two_steps(z, a, In, [Average, Average], Scores)
    })
    .formula("z_i (sum_j x_ij (sum_(h != i) x_hj z_h / sum_(h != i) x_hj)) / x_i+")
    .meaning("Actors tend upwards if the others who name whom they name score high, on average."),
    factor("totInAltDist2", "total in-alter at distance 2", NETWORK, |z, a| {
        two_steps(z, a, In, [Total, Total], Scores)
    })
    .formula("z_i sum_j x_ij sum_(h != i) x_hj z_h")
    .meaning("Actors tend upwards if the others who name whom they name score high, in total."),
    factor("avTInAltDist2", "average total in-alter at distance 2", NETWORK, |z, a| {
        two_steps(z, a, In, [Average, Total], Scores)
    })
    .formula("z_i (sum_j x_ij sum_(h != i) x_hj z_h) / x_i+")
    .meaning(
        "Actors tend upwards if the others who name whom they name score high, in total for the \
         average tie.",
    ),
    factor("totAInAltDist2", "total average in-alter at distance 2", NETWORK, |z, a| {
        two_steps(z, a, In, [Total, Average], Scores)
    })
    .formula("z_i sum_j x_ij (sum_(h != i) x_hj z_h / sum_(h != i) x_hj)")
    .meaning(
        "Actors tend upwards if the others who name whom they name score high, on average, summed \
         over their ties.",
    ),
    factor("avInAltDist2_nc", "average in-alter at distance 2, not centred", NETWORK, |z, a| {
        two_steps(z, a, In, [Average, Average], RawScores)
    })
    .formula("z_i (sum_j x_ij (sum_(h != i) x_hj z_h / sum_(h != i) x_hj)) / x_i+, not centred")
    .meaning("Actors tend upwards if the others who name whom they name score high, on average."),
    factor("totInAltDist2_nc", "total in-alter at distance 2, not centred", NETWORK, |z, a| {
        two_steps(z, a, In, [Total, Total], RawScores)
    })
    .formula("z_i sum_j x_ij sum_(h != i) x_hj z_h, not centred")
    .meaning("Actors tend upwards if the others who name whom they name score high, in total."),
    factor(
        "avTInAltDist2_nc",
        "average total in-alter at distance 2, not centred",
        NETWORK,
        |z, a| two_steps(z, a, In, [Average, Total], RawScores),
    )
    .formula("z_i (sum_j x_ij sum_(h != i) x_hj z_h) / x_i+, not centred")
    .meaning(
        "Actors tend upwards if the others who name whom they name score high, in total for the \
         average tie.",
    ),
    factor(
        "totAInAltDist2_nc",
        "total average in-alter at distance 2, not centred",
        NETWORK,
        |z, a| two_steps(z, a, In, [Total, Average], RawScores),
    )
    .formula("z_i sum_j x_ij (sum_(h != i) x_hj z_h / sum_(h != i) x_hj), not centred")
    .meaning(
        "Actors tend upwards if the others who name whom they name score high, on average, summed \
         over their ties.",
    ),
    factor(
        "avXInAltDist2",
        "average in-alter covariate at distance 2",
        ATTRIBUTE_AND_NETWORK,
        |z, a| two_steps(z, a, In, [Average, Average], Values),
    )
    .formula("z_i (sum_j x_ij (sum_(h != i) x_hj v_h / sum_(h != i) x_hj)) / x_i+")
    .meaning(
        "Actors tend upwards if the others who name whom they name have high values, on average.",
    ),
    factor(
        "totXInAltDist2",
        "total in-alter covariate at distance 2",
        ATTRIBUTE_AND_NETWORK,
        |z, a| two_steps(z, a, In, [Total, Total], Values),
    )
    .formula("z_i sum_j x_ij sum_(h != i) x_hj v_h")
    .meaning(
        "Actors tend upwards if the others who name whom they name have high values, in total.",
    ),
    factor(
        "avTXInAltDist2",
        "average total in-alter covariate at distance 2",
        ATTRIBUTE_AND_NETWORK,
        |z, a| two_steps(z, a, In, [Average, Total], Values),
    )
    .formula("z_i (sum_j x_ij sum_(h != i) x_hj v_h) / x_i+")
    .meaning(
        "Actors tend upwards if the others who name whom they name have high values, in total for \
         the average tie.",
    ),
    factor(
        "totAXInAltDist2",
        "total average in-alter covariate at distance 2",
        ATTRIBUTE_AND_NETWORK,
        |z, a| two_steps(z, a, In, [Total, Average], Values),
    )
    .formula("z_i sum_j x_ij (sum_(h != i) x_hj v_h / sum_(h != i) x_hj)")
    .meaning(
        "Actors tend upwards if the others who name whom they name have high values, on average, \
         summed over their ties.",
    ),
    factor("avInSimDist2", "average similarity to in-alters at distance 2", NETWORK, |z, a| {
        like_peers(z, a, Average)
    })
    .formula(
        "(sum_j x_ij sim(z_i, m_j)) / x_i+; m_j is the mean score of the others who name j, and \
         without any the term is 0",
    )
    .meaning("Actors move towards the average of the others who name whom they name."),
    factor("totInSimDist2", "total similarity to in-alters at distance 2", NETWORK, |z, a| {
        like_peers(z, a, Total)
    })
    .formula(
        "sum_j x_ij sim(z_i, m_j); m_j is the mean score of the others who name j, and without \
         any the term is 0",
    )
    .meaning(
        "Actors move towards the average of the others who name whom they name, the more so the \
         more ties they have.",
    ),
    factor("totGwdspFFAlt", "geometrically weighted alter at distance 2", ONE_MODE, |z, a| {
        by_shared_partners(z, a, Out, Scores)
    })
    .formula("z_i sum_(h != i) g(sum_j x_ij x_jh) z_h")
    .meaning("Actors follow their friends' friends, and each further path to one adds less.")
    .p_from(0.0, 69.0),
    factor(
        "totGwdspFFAlt_nc",
        "geometrically weighted alter at distance 2, not centred",
        ONE_MODE,
        |z, a| by_shared_partners(z, a, Out, RawScores),
    )
    .formula("z_i sum_(h != i) g(sum_j x_ij x_jh) z_h, not centred")
    .meaning("Actors follow their friends' friends, and each further path to one adds less.")
    .p_from(0.0, 69.0),
    factor("totGwdspFBAlt", "geometrically weighted in-alter at distance 2", NETWORK, |z, a| {
        by_shared_partners(z, a, In, Scores)
    })
    .formula("z_i sum_(h != i) g(sum_j x_ij x_hj) z_h")
    .meaning(
        "Actors follow the others who name whom they name, and each further path to one adds less.",
    )
    .p_from(0.0, 69.0),
    factor(
        "totGwdspFBAlt_nc",
        "geometrically weighted in-alter at distance 2, not centred",
        NETWORK,
        |z, a| by_shared_partners(z, a, In, RawScores),
    )
    .formula("z_i sum_(h != i) g(sum_j x_ij x_hj) z_h, not centred")
    .meaning(
        "Actors follow the others who name whom they name, and each further path to one adds less.",
    )
    .p_from(0.0, 69.0),
];

/// What is taken from those two steps away.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    Scores,
    /// Their scores and the actor's own, not centred.
    RawScores,
    /// Their values of the attribute in the brackets.
    Values,
}

/// The actor's score times `slope`, which gets every actor's term less a constant, and that.
fn linear_in(
    z: Scale,
    a: &Arguments,
    term: Term,
    slope: impl Fn(&State, usize, &[f64], f64) -> f64 + Copy + Send + Sync + 'static,
) -> BehaviorEffect {
    let attribute = (term == Values).then(|| a.attributes[0].index);
    let origin = if term == RawScores { z.mean } else { 0.0 };
    let slope = move |state: &State, i| {
        let terms = attribute.map_or(&state.attributes[z.index], |v| state.predictor(v));
        slope(state, i, &terms.values, origin)
    };
    match term {
        RawScores => BehaviorEffect::of_slope_from(z, origin, slope),
        _ => BehaviorEffect::of_slope(z, slope),
    }
}

/// For each alter of an actor, the sum and the number of the others one step further.
#[inline]
fn beyond<'a>(
    state: &'a State,
    Route(first, second): Route,
    i: usize,
    terms: &'a [f64],
) -> impl Iterator<Item = (f64, f64)> + 'a {
    first.list(state, i).iter().map(move |j| {
        let others = second.list(state, j).iter().filter(|&h| h != i);
        others.fold((0.0, 0.0), |(sum, count), h| (sum + terms[h], count + 1.0))
    })
}

fn divide(pooling: Pooling, sum: f64, count: f64) -> f64 {
    if pooling == Total { sum } else { sum / count.max(1.0) }
}

/// `outer` pools over the actor's alters, and `inner` over those beyond each.
fn two_steps(
    z: Scale,
    a: &Arguments,
    second: Side,
    [outer, inner]: [Pooling; 2],
    term: Term,
) -> BehaviorEffect {
    let route = Route::within(a.networks[0], Out, second);
    linear_in(z, a, term, move |state, i, terms, origin| {
        let each =
            beyond(state, route, i, terms).map(|(sum, n)| divide(inner, sum + n * origin, n));
        divide(outer, each.sum(), route.0.degree(state, i) as f64)
    })
}

fn like_peers(z: Scale, a: &Arguments, pooling: Pooling) -> BehaviorEffect {
    let route = Route::within(a.networks[0], Out, In);
    let around = move |state: &State, i: usize| {
        let (scores, mut sums) = (&state.attributes[z.index].values, [0.0; 3]);
        for (sum, count) in beyond(state, route, i, scores).filter(|&(_, count)| count > 0.0) {
            let similarity = |step: f64| z.similarity(scores[i] + step, sum / count);
            sums.iter_mut().zip([-1.0, 0.0, 1.0]).for_each(|(all, step)| *all += similarity(step));
        }
        sums.map(|sum| divide(pooling, sum, route.0.degree(state, i) as f64))
    };
    BehaviorEffect::of_options(around)
}

fn by_shared_partners(z: Scale, a: &Arguments, second: Side, term: Term) -> BehaviorEffect {
    let (first, second) = (Out.of(a.networks[0]), second.of(a.networks[0]));
    let ratio = 1.0 - (-a.p / 100.0).exp();
    // g(k) is the sum of the first k powers of the ratio, which the k paths to a node share evenly.
    let share = move |k: usize| (1..k).fold(1.0, |sum, _| 1.0 + ratio * sum) / k as f64;
    let shares: [f64; 8] = std::array::from_fn(|k| share(k + 1));
    linear_in(z, a, term, move |state, i, terms, origin| {
        let alters = first.list(state, i);
        let ends = alters.iter().flat_map(|j| second.list(state, j).iter()).filter(|&h| h != i);
        let each = ends.map(|h| {
            let paths = alters.count_common(second.reversed().list(state, h));
            (terms[h] + origin) * shares.get(paths - 1).map_or_else(|| share(paths), |&s| s)
        });
        each.sum()
    })
}
