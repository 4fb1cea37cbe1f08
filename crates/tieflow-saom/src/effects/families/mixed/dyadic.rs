//! Effects of a dyadic covariate, by itself and as a weighted network in triads.

use super::matrix::{Matrix, Weights};
use super::ties::tie;
use super::{Builder, of_pair};
use crate::effects::part::Part;
use crate::effects::paths::Side::{self, In, Out};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};

pub(in super::super) const EFFECTS: &[Definition] = &[
    of_dyadic("X", "dyadic covariate", main_effect)
        .formula("sum_j x_ij w_ij")
        .meaning("Actors name those with whom they have a high value.")
        .local()
        .on(Kind::NETWORKS),
    of_dyadic("XRecip", "dyadic covariate times reciprocity", |a| {
        NetworkEffect::interaction(vec![tie(In.of(a.own)), main_effect(a)])
    })
    .formula("sum_j x_ij x_ji w_ij; elementary")
    .meaning("Actors return the ties of those with whom they have a high value.")
    .local(),
    of_dyadic("WWX", "closure of dyadic covariate", |a| closure(a, |w| w.times(w)))
        .formula("sum_jh x_ij w_ih w_hj, w not centred")
        .meaning("Actors name those who are two steps away by the covariate.")
        .local(),
    of_dyadic("cyWWX", "cyclic closure of dyadic covariate", |a| {
        closure(a, |w| w.times(w).transposed())
    })
    .formula("sum_jh x_ij w_jh w_hi, w not centred")
    .meaning("Actors name those from whom they are two steps away by the covariate.")
    .local(),
    of_dyadic("InWWX", "shared incoming dyadic covariate", |a| {
        closure(a, |w| w.transposed().times(w))
    })
    .formula("sum_jh x_ij w_hi w_hj, w not centred")
    .meaning("Actors name those to whom the same others have high values.")
    .local(),
    of_dyadic("OutWWX", "shared outgoing dyadic covariate", |a| {
        closure(a, |w| w.times(&w.transposed()))
    })
    .formula("sum_jh x_ij w_ih w_jh, w not centred")
    .meaning("Actors name those who have high values to the same others.")
    .local(),
    of_dyadic("WXX", "WXX closure of dyadic covariate", |a| through_ties(a, In))
        .formula("sum_jh x_ij w_ih x_hj, w not centred")
        .meaning("Actors choose what those to whom they have a high value choose."),
    of_dyadic("XXW", "two-paths weighted by dyadic covariate", |a| through_ties(a, Out))
        .formula("sum_jh x_ij x_jh w_ih, w not centred")
        .meaning("Actors name the admirers of those to whom they have a high value."),
    among_choices("XWX", "XWX closure of dyadic covariate", both_choices)
        .formula("sum_(j!=h) x_ij x_ih w_hj, w not centred")
        .meaning("Actors choose both of two alters between whom the value is high.")
        .depends_on(Dependence::Other),
    among_choices("XWX1", "XWX closure of dyadic covariate, closing a two-path", |a| {
        from_choices(Weights::uncentred(a))
    })
    .formula("sum_j x_ij sum_(h!=j) x_ih w_hj, w not centred; elementary")
    .meaning("Actors choose those to whom their other choices have high values."),
    among_choices("XWX2", "XWX closure of dyadic covariate, closing an in-star", |a| {
        from_choices(Weights::uncentred(a).map(Matrix::transposed))
    })
    .formula("sum_j x_ij sum_(h!=j) x_ih w_jh, w not centred; elementary")
    .meaning("Actors choose those who have high values to their other choices."),
];

const fn of_dyadic(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_pair(name, title, build).takes(&[Argument::Dyadic])
}

const fn among_choices(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_pair(name, title, build).takes(&[Argument::AlterPairs]).on(Kind::NETWORKS).local()
}

fn main_effect(a: &Arguments) -> NetworkEffect {
    let w = a.dyadic[0];
    let effect = NetworkEffect::over_ties(move |ego, j| ego.state.dyadic[w][[ego.actor, j]]);
    if !a.sparse_dyadic[w] {
        return effect.with(Part::Dyadic(w));
    }
    // The simulator then needs no table of all pairs either.
    effect.ego(move |ego, _| ego.state.dyadic[w].common()).walk(move |ego, near| {
        let values = &ego.state.dyadic[w];
        values.listed_from(ego.actor).for_each(|(j, value)| near.add(j, value - values.common()));
    })
}

/// The effect of a product of the covariate with itself.
fn closure(a: &Arguments, product: fn(&Matrix) -> Matrix) -> NetworkEffect {
    let w = Weights::uncentred(a).map(product);
    let of_ties = w.clone();
    let effect =
        NetworkEffect::over_ties(move |ego, j| of_ties.observed(ego.state).get(ego.actor, j));
    if w.is_sparse() {
        return effect.walk(move |ego, near| w.simulated(ego.state).add_to_list(ego.actor, near));
    }
    effect.row(move |ego, row| {
        row.fill(0.0);
        w.simulated(ego.state).add_to_row(ego.actor, row);
    })
}

/// Ego's values for those who name the alter, or whom the alter names.
fn through_ties(a: &Arguments, side: Side) -> NetworkEffect {
    let (w, step) = (Weights::uncentred(a), side.of(a.own));
    let of_ties = w.clone();
    let effect = NetworkEffect::over_ties(move |ego, j| {
        step.ends(ego.state, j).map(|h| of_ties.observed(ego.state).get(ego.actor, h)).sum()
    });
    if w.is_sparse() {
        return effect.walk(move |ego, near| {
            let add = |h, value| near.add_all(step.reversed().list(ego.state, h), value);
            w.simulated(ego.state).for_each(ego.actor, add);
        });
    }
    effect.row(move |ego, row| {
        let (w, ties) = (w.simulated(ego.state), ego.ties);
        match side {
            In => w.sum_over(ego.actor, |j| ties.incoming(j), row),
            _ => w.sum_over(ego.actor, |j| ties.outgoing(j), row),
        }
    })
}

fn both_choices(a: &Arguments) -> NetworkEffect {
    let w = Weights::uncentred(a);
    let either_way = w.map(|w| w.plus(&w.transposed()));
    let effect = NetworkEffect::over_ties(move |ego, j| {
        ego.outgoing().iter().map(|h| w.observed(ego.state).get(h, j)).sum()
    });
    add_rows_of_choices(effect, either_way)
}

fn from_choices(w: Weights) -> NetworkEffect {
    let of_ties = w.clone();
    let effect = NetworkEffect::elementary(move |ego, j| {
        ego.outgoing().iter().map(|h| of_ties.observed(ego.state).get(h, j)).sum()
    });
    add_rows_of_choices(effect, w)
}

fn add_rows_of_choices(effect: NetworkEffect, w: Weights) -> NetworkEffect {
    if w.is_sparse() {
        return effect.walk(move |ego, near| {
            ego.outgoing().iter().for_each(|h| w.simulated(ego.state).add_to_list(h, near));
        });
    }
    effect.row(move |ego, row| {
        row.fill(0.0);
        ego.outgoing().iter().for_each(|h| w.simulated(ego.state).add_to_row(h, row));
    })
}
