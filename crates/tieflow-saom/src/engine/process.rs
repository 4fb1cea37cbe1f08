//! A model at given parameter values.

use std::sync::Arc;

use tieflow_graph::{CHUNK, Digraph, MOST_CHUNKS};

use super::lanes::Blocks;
use super::plan::Plan;
use super::simulator::Simulator;
use crate::model::backend::Backend;
use crate::model::{Group, GroupValues, Model, ModelError, Theta};

/// The most actors for which a thread makes several runs together.
const MOST_ACTORS: usize = 2_000;

/// When a period ends.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Stop {
    /// At time 1.
    Unconditional,
    /// When the conditioned variable has changed as much as in the data, or else at this time. A period
    /// without such change ends at time 1.
    Conditional { deadline: f64 },
}

/// One group's model at one parameter value.
pub(crate) struct GroupProcess<'m> {
    pub model: &'m Model,
    pub group: &'m Group,
    pub theta: Arc<[f64]>,
    /// By network.
    pub(super) plans: Vec<Plan<'m>>,
}

impl<'m> GroupProcess<'m> {
    /// One that is quick to give probabilities. `theta` must have been checked.
    pub fn new(model: &'m Model, group: &'m Group, theta: Arc<[f64]>) -> Self {
        Self::with(model, group, theta, |x| group.backends[x].exact(group, x))
    }

    /// Likewise one that is quick to simulate.
    pub fn simulating(model: &'m Model, group: &'m Group, theta: Arc<[f64]>) -> Self {
        Self::with(model, group, theta, |x| group.backends[x])
    }

    fn with(
        model: &'m Model,
        group: &'m Group,
        theta: Arc<[f64]>,
        backend: impl Fn(usize) -> Backend,
    ) -> Self {
        let plan = |x: usize| {
            Plan::new(group, x, backend(x), &theta[model.variables[x].effect_parameters()])
        };
        Self { model, group, plans: (0..model.network_count()).map(plan).collect(), theta }
    }

    /// Moves to other checked values, and keeps its tables' memory.
    pub fn set(&mut self, theta: &[f64]) {
        if *self.theta != *theta {
            Arc::make_mut(&mut self.theta).copy_from_slice(theta);
            for (plan, variable) in self.plans.iter_mut().zip(&self.model.variables) {
                plan.set(self.group, &theta[variable.effect_parameters()]);
            }
        }
    }
}

/// A model with a parameter value for each group. Threads share it, and each runs its own
/// [`Simulator`].
pub struct Process<'m> {
    pub(crate) model: &'m Model,
    groups: Vec<GroupProcess<'m>>,
}

impl<'m> Process<'m> {
    /// `theta` follows [`Model::parameters`], and holds for every group.
    pub(crate) fn new(model: &'m Model, theta: &[f64]) -> Result<Self, ModelError> {
        Self::by_group(model, &GroupValues::common(theta))
    }

    pub(crate) fn by_group(model: &'m Model, theta: &GroupValues) -> Result<Self, ModelError> {
        theta.own.values().chain([&theta.common]).try_for_each(|own| model.check_values(own))?;
        let common: Arc<[f64]> = theta.common[..].into();
        let process = |(index, group)| {
            let own = theta.own.get(&index).map_or_else(|| common.clone(), |own| own[..].into());
            GroupProcess::simulating(model, group, own)
        };
        Ok(Self { model, groups: model.groups.iter().enumerate().map(process).collect() })
    }

    /// Gives one group the values that `theta` has for it. Only its tables are filled again, in
    /// the memory that they have.
    pub fn set_group(&mut self, group: usize, theta: &Theta) -> Result<(), ModelError> {
        let values = self.model.arrange_group(theta, group)?;
        self.groups[group].set(&values);
        Ok(())
    }

    /// A simulator for each group, at the start of its first period. `scored` makes them keep the
    /// score function, which estimation needs.
    pub fn simulators(&self, scored: bool) -> impl Iterator<Item = Simulator<'_>> {
        self.groups.iter().map(move |group| Simulator::new(group, scored))
    }

    /// The first of the [`simulators`](Self::simulators).
    pub fn simulator(&self, scored: bool) -> Simulator<'_> {
        self.simulator_of(0, scored)
    }

    /// How many of a thread's runs are best made together. Each needs a simulator for every group,
    /// which must be worth setting up, and only a small network waits more than it computes.
    pub(crate) fn runs_together(&self, runs: usize) -> usize {
        let networks = self.model.periods().flat_map(|period| &period.start.networks);
        let alters = networks.map(Digraph::alter_count).max().unwrap_or(0);
        let is_small = alters <= CHUNK * MOST_CHUNKS
            && self.model.groups.iter().all(|own| own.data.actors <= MOST_ACTORS);
        // A row of several blocks has work of its own to overlap, and fills more of the cache.
        let most = if Blocks::of_row(alters).is_single() { 3 } else { 2 };
        if is_small { (runs / 8).clamp(1, most) } else { 1 }
    }

    pub(crate) fn simulator_of(&self, group: usize, scored: bool) -> Simulator<'_> {
        Simulator::new(&self.groups[group], scored)
    }
}
