//! The catalogue of effects.
//!
//! An effect is one [`Definition`] in the file of its family: its name, formula and meaning, its
//! plain definition, and the shape of its change statistic. A property test holds the last two
//! equal for everything registered.

pub(crate) mod behavior;
mod brackets;
mod combine;
pub(crate) mod count;
mod custom;
mod definition;
pub(crate) mod drift;
mod families;
pub(crate) mod feature;
pub(crate) mod neighborhood;
pub(crate) mod part;
pub(crate) mod paths;
pub(crate) mod rate;
pub(crate) mod shape;

pub use brackets::Brackets;
pub use definition::{Argument, Definition, Dependence, Function, InternalParameter, Kind};
pub(crate) use definition::{Arguments, Build};
pub(crate) use families::PrimarySetting;
pub use families::{FAMILIES, Family};

/// Every effect that a model can use.
pub fn catalogue() -> impl Iterator<Item = &'static Definition> {
    FAMILIES.iter().flat_map(|family| family.effects)
}
