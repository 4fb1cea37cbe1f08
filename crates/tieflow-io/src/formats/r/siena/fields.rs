//! The kinds of value that RSiena's objects have.

use crate::error::Cause;
use crate::formats::r::object::Object;

/// An object, with its name in its file or list.
pub(super) type Named<'a> = (String, &'a Object);

/// A variable's name as an effect can have it in brackets. R names a variable by the expression
/// that gave it, such as `traits[, 2]`.
pub(super) fn variable_name(name: &str) -> String {
    name.trim().replace([',', '*', '='], "_")
}

/// `NA` is none.
pub(super) fn number(value: Option<&Object>) -> Option<f64> {
    value?.number().filter(|number| !number.is_nan())
}

pub(super) fn flag(value: Option<&Object>) -> Option<bool> {
    number(value).map(|number| number != 0.0)
}

pub(super) fn text(value: Option<&Object>) -> String {
    value.and_then(Object::texts).into_iter().flatten().next().unwrap_or_default()
}

pub(super) fn numbers(value: Option<&Object>) -> &[f64] {
    value.and_then(Object::numbers).unwrap_or_default()
}

pub(super) fn unusable(name: &str, why: &'static str) -> Cause {
    Cause::SienaVariable { name: name.into(), why }
}
