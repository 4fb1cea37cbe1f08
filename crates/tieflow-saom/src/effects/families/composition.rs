//! Network effects of how many of ego's ties go to others with certain values.

use super::categories::{CATEGORIES, Categories, unnumbered};
use crate::effects::feature::ByFeatures;
use crate::effects::feature::Feature::Value;
use crate::effects::part::Part;
use crate::effects::paths::Side::Out;
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Kind};
use crate::state::{Ego, Scale};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("sameXOutAct", "outdegree activity to the same covariate", |a| {
        activity(a, true)
    })
    .formula("s^2, or s^1.5 if p = 2, with s = sum_j x_ij [v_i = v_j]")
    .meaning("Actors with many ties to their own category want more of them.")
    .local()
    .takes(&[Argument::Category])
    .on(Kind::ONE_MODE)
    .p_among(&[1.0, 2.0, 0.0]),
    Definition::network("diffXOutAct", "outdegree activity to a different covariate", |a| {
        activity(a, false)
    })
    .formula("d^2, or d^1.5 if p = 2, with d = sum_j x_ij [v_i != v_j]")
    .meaning("Actors with many ties to other categories want more of them.")
    .local()
    .takes(&[Argument::Category])
    .on(Kind::ONE_MODE)
    .p_among(&[1.0, 2.0, 0.0]),
    Definition::network("crossXOutAct", "outdegree activity, same times different", crossed)
        .formula(
            "s d, as in sameXOutAct and diffXOutAct; the root of d if p = 2, and of s if p = 3",
        )
        .meaning("Ties to ego's own category and to others call for each other.")
        .local()
        .takes(&[Argument::Category])
        .on(Kind::ONE_MODE)
        .p_among(&[1.0, 2.0, 3.0, 0.0]),
    Definition::network("sameXReciAct", "reciprocal degree activity to the same covariate", |a| {
        reciprocal(a, true)
    })
    .formula("x_i+ sum_h x_ih x_hi [v_i = v_h]; the root of the sum if p = 2")
    .meaning("Actors with many mutual ties in their own category want more ties.")
    .local()
    .takes(&[Argument::Category])
    .p_among(&[1.0, 2.0, 0.0]),
    Definition::network(
        "diffXReciAct",
        "reciprocal degree activity to a different covariate",
        |a| reciprocal(a, false),
    )
    .formula("x_i+ sum_h x_ih x_hi [v_i != v_h]; the root of the sum if p = 2")
    .meaning("Actors with many mutual ties in other categories want more ties.")
    .local()
    .takes(&[Argument::Category])
    .p_among(&[1.0, 2.0, 0.0]),
    Definition::network("homXOutAct", "outdegree activity within categories", homogeneous)
        .formula("sum_jh x_ij x_ih [v_j = v_h]")
        .meaning("Actors make their choices within a few categories.")
        .local()
        .takes(&[Argument::AlterCategory])
        .on(Kind::NETWORKS),
    Definition::network("homXOutAct2", "outdegree activity within numbered categories", numbered)
        .formula(
            "sum_j x_ij sum_h x_ih [v_j = v_h > 0]; the inner sum over the size of the category if \
             p = 3 or 4, and its root if p = 2 or 4",
        )
        .meaning("Actors make their choices within a few categories. Category 0 does not count.")
        .local()
        .takes(&[Argument::AlterAttribute])
        .refused(unnumbered)
        .on(Kind::NETWORKS)
        .p_among(&[3.0, 1.0, 2.0, 4.0, 0.0]),
    Definition::network(
        "altXOutAct",
        "outdegree activity weighted by the alters' values",
        weighted,
    )
    .formula("(sum_j x_ij v_j)^2")
    .meaning("Actors who name others with high values want more of them.")
    .local()
    .takes(&[Argument::AlterAttribute])
    .on(Kind::NETWORKS),
    Definition::network("outXMore", "outdegree to positive values beyond p", more_positive)
        .formula("max(sum_j x_ij [v_j > 0] - p, 0)")
        .meaning("Actors want further ties to those with positive values more than their first p.")
        .local()
        .takes(&[Argument::AlterAttribute])
        .on(Kind::NETWORKS)
        .p_from(0.0, 0.0),
    Definition::network("degAbsDiffX", "outdegree's distance from the covariate", |a| {
        against_value(a, f64::abs)
    })
    .formula("|x_i+ - floor(v_i)|")
    .meaning("With a negative parameter, actors want as many ties as their value.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::NETWORKS),
    Definition::network("degPosDiffX", "outdegree above the covariate", |a| {
        against_value(a, |gap| gap.max(0.0))
    })
    .formula("max(x_i+ - floor(v_i), 0)")
    .meaning("Actors like having more ties than their value.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::NETWORKS),
    Definition::network("degNegDiffX", "outdegree below the covariate", |a| {
        against_value(a, |gap| (-gap).max(0.0))
    })
    .formula("max(floor(v_i) - x_i+, 0)")
    .meaning("Actors like having fewer ties than their value.")
    .local()
    .takes(&[Argument::Attribute])
    .on(Kind::NETWORKS),
];

fn known<'a>(ego: &Ego<'a>, v: &Scale) -> &'a [bool] {
    &ego.state.attributes[v.index].known
}

fn values<'a>(ego: &Ego<'a>, v: &Scale) -> &'a [f64] {
    &ego.state.attributes[v.index].values
}

/// Whether an alter is known to have ego's value or, unless `same`, another.
#[inline]
fn matches(ego: &Ego, v: &Scale, same: bool, j: usize) -> bool {
    let (values, known) = (values(ego, v), known(ego, v));
    (v.same(values[ego.actor], values[j]) == same) & known[ego.actor] & known[j]
}

fn activity(a: &Arguments, same: bool) -> NetworkEffect {
    let (v, f) = (a.attributes[0], a.power());
    let degree = move |ego: &Ego| {
        ego.outgoing().iter().filter(|&h| matches(ego, &v, same, h)).count() as f64
    };
    let effect = NetworkEffect::over_ties(move |ego, j| {
        f64::from(matches(ego, &v, same, j)) * f(degree(ego))
    });
    effect.by_features_and_tie([Value(v)], Out.of(a.own), move |ego| {
        let (own, d) = (values(ego, &v)[ego.actor], degree(ego));
        let [fewer, now, more] = [(d - 1.0).max(0.0), d, d + 1.0].map(|d| d * f(d));
        move |[value], is_named| {
            f64::from(v.same(own, value) == same) * if is_named { now - fewer } else { more - now }
        }
    })
}

fn crossed(&Arguments { ref attributes, p, own, .. }: &Arguments) -> NetworkEffect {
    let v = attributes[0];
    let statistic = move |same: f64, other: f64| match p {
        2.0 => same * other.sqrt(),
        3.0 => same.sqrt() * other,
        _ => same * other,
    };
    let degrees = move |ego: &Ego| {
        let value = |actor| v.filled(ego.state, actor);
        let same = ego.outgoing().iter().filter(|&h| v.same(value(ego.actor), value(h))).count();
        (same as f64, (ego.outgoing().len() - same) as f64)
    };
    let effect = NetworkEffect::of_ego(move |ego| {
        let (same, other) = degrees(ego);
        statistic(same, other)
    });
    effect.by_features_and_tie([Value(v)], Out.of(own), move |ego| {
        let (own, (same, other)) = (values(ego, &v)[ego.actor], degrees(ego));
        let now = statistic(same, other);
        let [new, existing] = [1.0, -1.0].map(|step: f64| {
            [statistic((same + step).max(0.0), other), statistic(same, (other + step).max(0.0))]
                .map(|then| step * (then - now))
        });
        move |[value], is_named| {
            let [to_same, to_other] = if is_named { existing } else { new };
            if v.same(own, value) { to_same } else { to_other }
        }
    })
}

fn reciprocal(a: &Arguments, same: bool) -> NetworkEffect {
    let (v, f) = (a.attributes[0], a.power());
    let degree = move |ego: &Ego| {
        let counts = |&h: &usize| matches(ego, &v, same, h) & ego.ties.has_tie(h, ego.actor);
        ego.outgoing().iter().filter(counts).count() as f64
    };
    NetworkEffect::over_ties(move |ego, j| f64::from(known(ego, &v)[j]) * f(degree(ego)))
        .ego(move |ego, _| f(degree(ego)))
        .walk(move |ego, near| {
            // A tie to such an admirer also raises that degree, for all of ego's ties.
            let (all, returned) = (ego.outgoing().len() as f64, degree(ego));
            for j in ego.incoming().iter().filter(|&j| matches(ego, &v, same, j)) {
                let [d, r] = [all, returned].map(|degree| degree - f64::from(ego.names(j)));
                near.add(j, (d + 1.0) * f(r + 1.0) - d * f(r) - f(returned));
            }
        })
}

fn homogeneous(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    let alike = move |ego: &Ego, j: usize| {
        let (values, known) = (values(ego, &v), known(ego, &v));
        let counts = |&h: &usize| known[h] && known[j] && v.same(values[h], values[j]);
        ego.outgoing().iter().filter(counts).count() as f64
    };
    let pairs = ByFeatures::of_rows([Value(v)], move |ego, rows, row| {
        for (cells, alters) in row.chunks_mut(32).zip(rows[0].chunks(32)) {
            let mut sums = [1.0; 32];
            for own in ego.outgoing().iter().map(|h| values(ego, &v)[h]) {
                for (sum, &value) in sums.iter_mut().zip(alters) {
                    *sum += if v.same(own, value) { 2.0 } else { 0.0 };
                }
            }
            cells.iter_mut().zip(sums).for_each(|(cell, sum)| *cell *= sum);
        }
    });
    // An existing tie makes no pair with itself.
    NetworkEffect::over_ties(alike).with(Part::Features(pairs)).count(-2.0, Out.of(a.own))
}

fn numbered(a: &Arguments) -> NetworkEffect {
    let (v, categories, form) = (a.attributes[0], Categories::of(a, 0), a.proportion());
    let of_ties = categories.clone();
    let effect = NetworkEffect::over_ties(move |ego, j| {
        let now = of_ties.at(ego.state);
        let alike = ego.outgoing().iter().filter(|&h| now.of(h) == now.of(j)).count();
        f64::from(known(ego, &v)[j] && now.of(j) > 0) * form(alike as f64, now.size(now.of(j)))
    });
    effect.by_features_and_tie([Value(v)], Out.of(a.own), move |ego| {
        let (now, mut ties) = (categories.at(ego.state), [0.0; CATEGORIES]);
        ego.outgoing().iter().for_each(|h| ties[now.of(h)] += 1.0);
        let mut gains = [[0.0; 2]; CATEGORIES];
        for k in now.positive() {
            let [fewer, present, more] = [-1.0, 0.0, 1.0]
                .map(|step| f64::max(ties[k] + step, 0.0))
                .map(|d| d * form(d, now.size(k)));
            gains[k] = [more - present, present - fewer];
        }
        move |[value], is_named| gains[Categories::number(&v, value)][usize::from(is_named)]
    })
}

fn weighted(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    let total = move |ego: &Ego| ego.outgoing().iter().map(|h| values(ego, &v)[h]).sum::<f64>();
    let effect = NetworkEffect::over_ties(move |ego, j| values(ego, &v)[j] * total(ego));
    effect.by_features_and_tie([Value(v)], Out.of(a.own), move |ego| {
        let twice = 2.0 * total(ego);
        move |[value], is_named| value * if is_named { twice - value } else { twice + value }
    })
}

fn more_positive(a: &Arguments) -> NetworkEffect {
    let (v, p) = (a.attributes[0], a.p.floor());
    let excess = move |ego: &Ego| {
        ego.outgoing().iter().filter(|&h| v.filled(ego.state, h) > 0.0).count() as f64 - p
    };
    NetworkEffect::of_ego(move |ego| excess(ego).max(0.0)).sided_whole().by_features_and_tie(
        [Value(v)],
        Out.of(a.own),
        move |ego| {
            let excess = excess(ego);
            move |[value], is_named| f64::from((value > 0.0) & (excess >= f64::from(is_named)))
        },
    )
}

/// A function of ego's outdegree less its value.
fn against_value(a: &Arguments, f: fn(f64) -> f64) -> NetworkEffect {
    let v = a.attributes[0];
    let statistic = move |ego: &Ego, degree: f64| {
        f64::from(known(ego, &v)[ego.actor]) * f(degree - values(ego, &v)[ego.actor].floor())
    };
    NetworkEffect::of_ego(move |ego| statistic(ego, ego.outgoing().len() as f64))
        .ego(move |ego, degree| statistic(ego, degree + 1.0) - statistic(ego, degree))
}
