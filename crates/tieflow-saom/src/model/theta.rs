//! Values of the parameters, which may differ between groups.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::terms::{Parameter, Value};

/// A value for each of some parameters. All groups share them, but for those that are given their
/// own.
///
/// A [`Study`](crate::Study) matches them to its parameters by name. It ignores those that it does
/// not have or holds fixed.
#[derive(Clone, Debug, PartialEq)]
pub struct Theta {
    pub(super) parameters: Arc<[Parameter]>,
    pub(crate) values: GroupValues,
}

/// The numbers of a [`Theta`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupValues {
    pub(crate) common: Vec<f64>,
    pub(crate) own: BTreeMap<usize, Vec<f64>>,
}

impl GroupValues {
    pub(crate) fn common(values: &[f64]) -> Self {
        Self { common: values.to_vec(), own: BTreeMap::new() }
    }
}

impl Theta {
    /// The parameters, which every list of values follows.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The values of the groups that have none of their own.
    pub fn values(&self) -> &[f64] {
        &self.values.common
    }

    /// The same, to change.
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values.common
    }

    /// The values of a group, counted from 0.
    pub fn group(&self, group: usize) -> &[f64] {
        self.values.own.get(&group).unwrap_or(&self.values.common)
    }

    /// The same, to change for that group alone. The first call gives it a copy of the shared ones.
    pub fn group_mut(&mut self, group: usize) -> &mut [f64] {
        self.values.own.entry(group).or_insert_with(|| self.values.common.clone())
    }

    /// The shared values, each with its parameter.
    pub fn named(&self) -> Vec<Value> {
        self.name(self.values())
    }

    pub(super) fn name(&self, values: &[f64]) -> Vec<Value> {
        let pairs = self.parameters.iter().cloned().zip(values);
        pairs.map(|(parameter, &estimate)| Value { parameter, estimate }).collect()
    }
}

impl FromIterator<Value> for Theta {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let (parameters, values): (Vec<_>, Vec<_>) =
            values.into_iter().map(|value| (value.parameter, value.estimate)).unzip();
        Self { parameters: parameters.into(), values: GroupValues::common(&values) }
    }
}
