//! Effects on the network `x` of another network `y`, or of a dyadic covariate `w`.

pub(super) mod attributes;
pub(super) mod categories;
pub(super) mod degrees;
pub(super) mod dyadic;
mod matrix;
pub(super) mod partners;
pub(super) mod ties;
pub(super) mod triads;

use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::Ego;

const SNIJDERS_2013: &str = "Snijders, Lomi and Torló (2013)";

type Builder = fn(&Arguments) -> NetworkEffect;

/// A dyadic effect between two one-mode networks, unless it goes on to say otherwise.
const fn of_pair(name: &'static str, title: &'static str, build: Builder) -> Definition {
    Definition::network(name, title, build)
        .takes(&[Argument::OneMode])
        .on(Kind::ONE_MODE)
        .depends_on(Dependence::Dyadic)
}

/// An effect of ego's place in any network on any other, unless it goes on to say otherwise.
const fn of_ego(name: &'static str, title: &'static str, build: Builder) -> Definition {
    Definition::network(name, title, build)
        .takes(&[Argument::Network])
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Ego)
}

/// The elementary effect to which each tie adds the same property of ego, which is slow to find.
fn activity(f: impl Fn(&Ego) -> f64 + Clone + Shared) -> NetworkEffect {
    let of_ties = f.clone();
    NetworkEffect::elementary(move |ego, _| of_ties(ego)).costly_ego(f)
}

/// A quotient that is zero if its divisor is.
#[inline]
fn ratio(dividend: f64, divisor: f64) -> f64 {
    if divisor == 0.0 { 0.0 } else { dividend / divisor }
}
