//! Effects on a behaviour.

pub(super) mod alters;
pub(super) mod covariate;
pub(super) mod distance;
mod friends;
pub(super) mod group;
pub(super) mod position;
pub(super) mod shape;
pub(super) mod similarity;

use crate::effects::behavior::BehaviorEffect;
use crate::effects::{Argument, Arguments, Definition, Dependence};
use crate::state::Scale;

type Build = fn(Scale, &Arguments) -> BehaviorEffect;

const NETWORK: &[Argument] = &[Argument::Network];
const ONE_MODE: &[Argument] = &[Argument::OneMode];
const DIRECTED: &[Argument] = &[Argument::Directed];
const ATTRIBUTE_AND_ONE_MODE: &[Argument] = &[Argument::Attribute, Argument::OneMode];
const ATTRIBUTE_AND_NETWORK: &[Argument] = &[Argument::Attribute, Argument::Network];
const CATEGORY_AND_ONE_MODE: &[Argument] = &[Argument::Category, Argument::OneMode];
const ONE_MODE_AND_DYADIC: &[Argument] = &[Argument::OneMode, Argument::Dyadic];

/// An effect that reads no ties but those of the actor and its neighbours.
const fn nearby(
    name: &'static str,
    title: &'static str,
    arguments: &'static [Argument],
    build: Build,
) -> Definition {
    Definition::behavior(name, title, build).takes(arguments).local()
}

/// One of those that can multiply any other effect.
const fn factor(
    name: &'static str,
    title: &'static str,
    arguments: &'static [Argument],
    build: Build,
) -> Definition {
    nearby(name, title, arguments, build).depends_on(Dependence::Ego)
}
