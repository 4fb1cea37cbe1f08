//! Changes and conditions, as a user writes them.

use crate::inference::QuestionError;

/// What a change does to a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operation {
    Set,
    Add,
    Subtract,
    Multiply,
}

impl Operation {
    pub fn apply(self, old: f64, operand: f64) -> f64 {
        match self {
            Self::Set => operand,
            Self::Add => old + operand,
            Self::Subtract => old - operand,
            Self::Multiply => old * operand,
        }
    }
}

/// The name, the operation and the operand of a text such as `alcohol -= 1`.
pub(super) fn assignment<'t>(
    setting: &'static str,
    text: &'t str,
) -> Result<(&'t str, Operation, &'t str), QuestionError> {
    let parts = text.rsplit_once('=').filter(|(name, _)| name.rfind('(') <= name.rfind(')'));
    let parts = parts.filter(|(name, _)| !name.ends_with(['=', '<', '>', '!', '/']));
    let why = "is no change; write NAME = VALUE, or the same with +=, -= or *=";
    let (name, operand) = parts.ok_or_else(|| QuestionError::unsuited(setting, text, why))?;
    let signs = [('+', Operation::Add), ('-', Operation::Subtract), ('*', Operation::Multiply)];
    let signed = signs.into_iter().find_map(|(sign, own)| Some((name.strip_suffix(sign)?, own)));
    let (name, operation) = signed.unwrap_or((name, Operation::Set));
    Ok((name.trim(), operation, operand.trim()))
}

/// Whether a value that is below, equal to or above an operand meets a condition.
pub(super) type Comparison = [bool; 3];

/// The name, the comparison and the operand of a text such as `alcohol >= 4`.
pub(super) fn condition(text: &str) -> Result<(&str, Comparison, &str), QuestionError> {
    const SIGNS: [(&str, Comparison); 7] = [
        ("<=", [true, true, false]),
        (">=", [false, true, true]),
        ("!=", [true, false, true]),
        ("==", [false, true, false]),
        ("=", [false, true, false]),
        ("<", [true, false, false]),
        (">", [false, false, true]),
    ];
    let why = "is no condition; write NAME = VALUE, or the same with !=, <, <=, > or >=";
    let found = SIGNS.into_iter().find_map(|(sign, own)| Some((text.split_once(sign)?, own)));
    let ((name, operand), comparison) =
        found.ok_or_else(|| QuestionError::unsuited("among", text, why))?;
    Ok((name.trim(), comparison, operand.trim()))
}

/// An operand's number. For a covariate in words, that is the word's place among its `categories`.
pub(super) fn number(
    setting: &'static str,
    operand: &str,
    categories: &[String],
) -> Result<f64, QuestionError> {
    if categories.is_empty() {
        let number = operand.parse().ok().filter(|own: &f64| own.abs() <= crate::limits::MAGNITUDE);
        return number
            .ok_or_else(|| QuestionError::unsuited(setting, operand, "is no ordinary number"));
    }
    let place = categories.iter().position(|word| word == operand.trim_matches(['"', '\'']));
    let why = || format!("is none of the variable's values: {}", categories.join(", "));
    place.map(|k| k as f64).ok_or_else(|| QuestionError::unsuited(setting, operand, why()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_told_from_an_internal_parameter_and_from_a_comparison() {
        let read = |text| assignment("set", text).ok();
        assert_eq!(read("outTrunc(p=2)*=0.5"), Some(("outTrunc(p=2)", Operation::Multiply, "0.5")));
        assert_eq!(read(" z = -1"), Some(("z", Operation::Set, "-1")));
        assert_eq!(read("z -= 1"), Some(("z", Operation::Subtract, "1")));
        assert_eq!(["outTrunc(p=2)", "z", "z >= 1", "z == 1", "z /= 2"].map(read), [None; 5]);
        assert_eq!(condition("z>=-1").unwrap(), ("z", [false, true, true], "-1"));
    }
}
