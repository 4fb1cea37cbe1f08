//! Naming parameters, and matching stored values to them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::data::Trend;
use crate::effects::term::canonical;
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
#[derive(Clone, Debug, PartialEq, Serialize)]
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
