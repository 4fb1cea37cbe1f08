//! A model at one parameter value, and the steps that it can take.

use super::plan::Plan;
use super::simulator::Simulator;
use crate::model::{Group, Model, ModelError};

/// When a period ends.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Stop {
    /// At time 1.
    Unconditional,
    /// When the first variable has changed as much as in the data, or else at this time. A period
    /// without such change ends at time 1.
    Conditional { deadline: f64 },
}

/// A model at one parameter value. Threads share it, and each runs its own [`Simulator`].
pub struct Process<'m> {
    pub(crate) model: &'m Model,
    pub(crate) theta: Vec<f64>,
    /// By group and network.
    plans: Vec<Vec<Plan<'m>>>,
}

impl<'m> Process<'m> {
    /// `theta` follows [`Model::parameters`].
    pub fn new(model: &'m Model, theta: &[f64]) -> Result<Self, ModelError> {
        model.check_values(theta)?;
        let plans = |group: &'m Group| {
            let plan =
                |x: usize| Plan::new(group, x, &theta[model.variables[x].effect_parameters()]);
            (0..model.network_count()).map(plan).collect()
        };
        Ok(Self { model, theta: theta.to_vec(), plans: model.groups.iter().map(plans).collect() })
    }

    /// A simulator for each group, at the start of its first period. `scored` makes them keep the
    /// score function, which estimation needs.
    pub fn simulators(&self, scored: bool) -> impl Iterator<Item = Simulator<'_>> {
        let groups = self.model.groups.iter().zip(&self.plans);
        groups.map(move |(group, plans)| Simulator::new(self, group, plans, scored))
    }

    /// The first of the [`simulators`](Self::simulators).
    pub fn simulator(&self, scored: bool) -> Simulator<'_> {
        self.simulator_of(0, scored)
    }

    pub(crate) fn simulator_of(&self, group: usize, scored: bool) -> Simulator<'_> {
        Simulator::new(self, &self.model.groups[group], &self.plans[group], scored)
    }
}
