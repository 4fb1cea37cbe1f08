//! A linear hypothesis on the parameters.

use std::str::FromStr;

use super::effect::split_fixed;
use super::{Parameter, ParseError};

/// A hypothesis such as `egoX(v); altX(v)` or `recip + 2 * density = 1`: combinations, apart by
/// semicolons, that are each zero unless a value is given.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    pub(crate) text: String,
    pub(crate) combinations: Vec<Combination>,
}

#[derive(Clone, Debug)]
pub(crate) struct Combination {
    pub text: String,
    /// Each weight, with its parameter as typed and as read. The variable is empty unless named.
    pub terms: Vec<(f64, String, Parameter)>,
    pub value: f64,
}

impl FromStr for Hypothesis {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let combinations = text.split(';').map(str::trim).map(combination);
        Ok(Self { text: text.into(), combinations: combinations.collect::<Result<_, _>>()? })
    }
}

/// Names may hold hyphens, so a sign counts only at the start or between spaces.
fn combination(text: &str) -> Result<Combination, ParseError> {
    let (sum, value) = split_fixed(text).map_err(|_| ParseError::HypothesisValue(text.into()))?;
    let terms = sum.replace(" - ", " + -").split(" + ").map(str::trim).map(term).collect();
    Ok(Combination { text: text.into(), terms, value: value.unwrap_or(0.0) })
}

fn term(text: &str) -> (f64, String, Parameter) {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest.trim_start()));
    let scaled = text.split_once(['*', ' ']).and_then(|(number, name)| {
        let factor = number.parse().ok().filter(|x: &f64| x.is_finite())?;
        Some((factor, name.trim_start_matches(['*', ' '])))
    });
    let (factor, name) = scaled.unwrap_or((1.0, text));
    (sign * factor, name.into(), Parameter::parse(name, ""))
}
