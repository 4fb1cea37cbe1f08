//! Matching values to a model's parameters.

use super::{GroupValues, Model, ModelError, Theta, ValueError, check_range};
use crate::limits;
use crate::terms::{Parameter, Value};

impl Model {
    /// The same values in the model's order, with its fixed ones.
    pub(crate) fn arrange(&self, theta: &Theta) -> Result<Theta, ModelError> {
        let mut values = GroupValues::common(&self.arrange_values(theta, theta.values())?);
        for &group in theta.values.own.keys() {
            values.own.insert(group, self.arrange_group(theta, group)?);
        }
        Ok(Theta { parameters: self.parameters().into(), values })
    }

    /// Likewise for one group.
    pub(crate) fn arrange_group(
        &self,
        theta: &Theta,
        group: usize,
    ) -> Result<Vec<f64>, ModelError> {
        check_range("group", group, 0..self.groups.len())?;
        self.arrange_values(theta, theta.group(group))
    }

    fn arrange_values(&self, theta: &Theta, values: &[f64]) -> Result<Vec<f64>, ModelError> {
        if theta.parameters() != self.parameters() {
            return self.arrange_or(&theta.name(values), |_| None);
        }
        let values = values.iter().zip(&self.fixed).map(|(&value, fixed)| fixed.unwrap_or(value));
        let values: Vec<_> = values.collect();
        self.check_values(&values).map(|()| values)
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

    /// Names values that are in the model's order.
    pub(crate) fn theta(&self, values: &[f64]) -> Result<Theta, ModelError> {
        self.check_values(values)?;
        Ok(Theta { parameters: self.parameters().into(), values: GroupValues::common(values) })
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
