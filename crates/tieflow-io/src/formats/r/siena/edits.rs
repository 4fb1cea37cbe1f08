//! Signs that a variable was changed after its data object was made.

use super::fields::numbers;
use crate::formats::r::object::Object;

fn known(variable: &Object) -> impl Iterator<Item = f64> + Clone {
    numbers(Some(variable)).iter().copied().filter(|value| !value.is_nan())
}

/// Whether the values of a covariate that was centred do not sum to 0.
pub(super) fn is_off_centre(covariate: &Object) -> bool {
    known(covariate).sum::<f64>().abs() > 1e-6 * known(covariate).map(f64::abs).sum::<f64>()
}

/// Whether a behaviour's lowest and highest scores are not those that its attributes have.
pub(super) fn has_other_range(behavior: &Object) -> bool {
    let found = [f64::min, f64::max].map(|extreme| known(behavior).reduce(extreme));
    matches!(*numbers(behavior.attribute("range2")), [low, high] if found != [Some(low), Some(high)])
}
