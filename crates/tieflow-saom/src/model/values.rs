//! Matching values to a model's parameters.

use super::{Model, ModelError, ValueError};
use crate::limits;
use crate::terms::{Parameter, Value};

impl Model {
    /// The value of every parameter, in the model's order. Values of fixed parameters, and of
    /// those that it does not have, are ignored.
    pub fn arrange(&self, values: &[Value]) -> Result<Vec<f64>, ModelError> {
        self.arrange_or(values, |_| None)
    }

    pub(crate) fn arrange_or(
        &self,
        values: &[Value],
        default: impl Fn(usize) -> Option<f64>,
    ) -> Result<Vec<f64>, ModelError> {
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

    pub(crate) fn check_values(&self, theta: &[f64]) -> Result<(), ModelError> {
        let expected = self.parameters().len();
        if theta.len() != expected {
            return Err(ModelError::ValueCount { expected, found: theta.len() });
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

fn refuse(parameter: &Parameter, cause: ValueError) -> ModelError {
    ModelError::Value { parameter: parameter.to_string(), cause }
}
