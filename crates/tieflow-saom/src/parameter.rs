//! Naming parameters, and matching stored values to them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::data::Trend;
use crate::effects::Argument;
use crate::effects::term::{Term, canonical, factors};
use crate::error::{Error, ValueError};
use crate::limits;
use crate::model::Model;

/// The function of the model that a parameter belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Function {
    /// How often actors get an opportunity for change.
    Rate,
    /// Which change they then prefer.
    Evaluation,
    /// What they weigh only when breaking a tie, or lowering a score.
    Endowment,
    /// What they weigh only when making a tie, or raising a score.
    Creation,
}

const PREFIXES: [(Function, &str); 3] = [
    (Function::Rate, "rate,"),
    (Function::Endowment, "endowment,"),
    (Function::Creation, "creation,"),
];

/// The name of a parameter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    /// The dependent variable.
    pub variable: String,
    /// The function.
    pub function: Function,
    /// The effect as it was typed, or `period K` for a basic rate.
    pub effect: String,
}

impl Parameter {
    /// Whether both name one parameter, however its effect is spelt.
    pub fn is(&self, other: &Self) -> bool {
        (&self.variable, self.function) == (&other.variable, other.function)
            && (self.effect == other.effect || canonical(&self.effect) == canonical(&other.effect))
    }

    /// The effect, after its function unless that is evaluation.
    pub fn label(&self) -> String {
        let prefix = PREFIXES.iter().find(|(function, _)| *function == self.function);
        prefix.map_or(self.effect.clone(), |(_, prefix)| format!("{prefix} {}", self.effect))
    }

    /// Whether it is the basic rate of a period.
    pub fn is_basic_rate(&self) -> bool {
        self.function == Function::Rate && self.effect.starts_with("period ")
    }

    /// The effect in the words of publications, such as `alcohol similarity` for `simX(alcohol)`.
    /// One that is not in the catalogue keeps its [`label`](Self::label).
    pub fn title(&self) -> String {
        let Some(factors) = (!self.is_basic_rate()).then(|| factors(&self.effect).ok()).flatten()
        else {
            return self.label();
        };
        let title = factors.iter().map(title).collect::<Vec<_>>().join(" × ");
        match self.function {
            Function::Rate | Function::Evaluation => title,
            Function::Endowment => format!("{title} (endowment)"),
            Function::Creation => format!("{title} (creation)"),
        }
    }

    /// Reads a name as it is displayed, such as `friendship: endowment, recip`. Without the part
    /// before the colon it is of `variable`.
    pub fn parse(text: &str, variable: &str) -> Self {
        let named = text.split_once(':').filter(|(before, _)| !before.contains('('));
        let (variable, label) =
            named.map_or((variable, text.trim()), |(a, b)| (a.trim(), b.trim()));
        let prefixed = PREFIXES
            .iter()
            .find_map(|&(function, prefix)| Some((function, label.strip_prefix(prefix)?)));
        let (function, effect) = prefixed.unwrap_or((Function::Evaluation, label));
        Self { variable: variable.into(), function, effect: effect.trim().into() }
    }
}

/// An effect's title, with its first variable in place of the words that stand for it. Other
/// variables, and an internal parameter that is not the usual one, follow in brackets.
fn title(Term { definition, variables, p }: &Term) -> String {
    let stand_ins: &[&str] = match definition.arguments.first() {
        Some(Argument::Period) => &["dummy"],
        Some(argument) if argument.is_network() => &["the other network"],
        _ => &["a covariate or behaviour", "dyadic covariate", "covariate"],
    };
    let (mut title, mut rest) = (definition.title.replace(" times ", " × "), variables.clone());
    if let Some(words) = stand_ins.iter().find(|&words| title.contains(words) && !rest.is_empty()) {
        title = title.replacen(words, &rest.remove(0), 1);
    }
    rest.extend(p.filter(|_| *p != definition.p.map(|p| p.default)).map(|p| format!("p = {p}")));
    if rest.is_empty() { title } else { format!("{title} ({})", rest.join(", ")) }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.variable, self.label())
    }
}

/// A parameter with a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its value.
    pub estimate: f64,
}

/// A period in which a variable is simulated as only rising, or only falling.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Constraint {
    /// The dependent variable.
    pub variable: String,
    /// The period, from 1.
    pub period: usize,
    /// The one direction of change.
    pub trend: Trend,
}

impl Model {
    /// The value of every parameter, in the model's order. Values of fixed parameters, and of
    /// those that it does not have, are ignored.
    pub fn arrange(&self, values: &[Value]) -> Result<Vec<f64>, Error> {
        self.arrange_or(values, |_| None)
    }

    pub(crate) fn arrange_or(
        &self,
        values: &[Value],
        default: impl Fn(usize) -> Option<f64>,
    ) -> Result<Vec<f64>, Error> {
        let find = |(index, parameter): (usize, &Parameter)| {
            if let Some(fixed) = self.fixed[index] {
                return Ok(fixed);
            }
            let mut matches = values.iter().filter(|value| value.parameter.is(parameter));
            let found = matches.next().map(|value| value.estimate);
            if matches.any(|other| Some(other.estimate) != found) {
                return Err(refuse(parameter, ValueError::Repeated));
            }
            found.or_else(|| default(index)).ok_or_else(|| refuse(parameter, ValueError::Absent))
        };
        let theta: Vec<_> =
            self.parameters().iter().enumerate().map(find).collect::<Result<_, _>>()?;
        self.check_values(&theta)?;
        Ok(theta)
    }

    /// Pairs values in the model's order with their parameters.
    pub fn label(&self, theta: &[f64]) -> Vec<Value> {
        let pairs = self.parameters().iter().zip(theta);
        pairs
            .map(|(parameter, &estimate)| Value { parameter: parameter.clone(), estimate })
            .collect()
    }

    pub(crate) fn check_values(&self, theta: &[f64]) -> Result<(), Error> {
        let expected = self.parameters().len();
        if theta.len() != expected {
            return Err(Error::ValueCount { expected, found: theta.len() });
        }
        for (k, (parameter, &value)) in self.parameters().iter().zip(theta).enumerate() {
            if let Some(most) = self.rate_limit(k)
                && !(value > 0.0 && value <= most || value == 0.0 && self.fixed[k] == Some(0.0))
            {
                return Err(refuse(parameter, ValueError::Rate { value, most }));
            }
            if value.is_nan() || value.abs() > limits::MAGNITUDE {
                return Err(refuse(parameter, ValueError::Magnitude(value)));
            }
        }
        Ok(())
    }
}

fn refuse(parameter: &Parameter, cause: ValueError) -> Error {
    Error::Value { parameter: parameter.to_string(), cause }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_names_the_variables_and_tells_effects_apart() {
        let title = |label: &str| Parameter::parse(label, "x").title();
        assert_eq!(title("rate, period 2"), "rate, period 2");
        assert_eq!(title("egoX(age) * period(2)"), "age ego × period 2");
        assert_eq!(title("endowment, outTrunc(p=3)"), "truncated outdegree (p = 3) (endowment)");
        assert_eq!(title("avXAlt(age, advice)"), "alters' average age (advice)");
        assert_eq!(title("crprod(advice)"), "tie in advice");
        assert_eq!(title("unheard(of)"), "unheard(of)");

        let titles: std::collections::HashSet<_> =
            crate::catalogue().map(|effect| title(&effect.usage())).collect();
        assert_eq!(titles.len(), crate::catalogue().count());
    }
}
