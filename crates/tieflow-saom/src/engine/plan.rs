//! A network's effects sorted by shape, with everything precomputed that a parameter value allows.

use super::dense::DensePlan;
use super::ego::EgoPlan;
use super::sparse::SparsePlan;
use crate::effects::shape::NetworkEffect;
use crate::model::Group;
use crate::model::backend::{Backend, Shapes};

pub(super) struct Plan<'m> {
    pub network: usize,
    pub effects: &'m [NetworkEffect],
    pub theta: Vec<f64>,
    pub ego: EgoPlan<'m>,
    pub alters: AlterPlan<'m>,
}

/// The terms that differ between alters.
pub(super) enum AlterPlan<'m> {
    Dense(Box<DensePlan<'m>>),
    Sparse(Box<SparsePlan<'m>>),
}

impl<'m> Plan<'m> {
    pub fn new(group: &'m Group, network: usize, backend: Backend, theta: &[f64]) -> Self {
        let effects = &group.network_effects[network];
        let shapes = Shapes::new(group, network, backend);
        let degrees = group.data.periods[0].start.most_nodes() + 1;
        let ego = EgoPlan::new(degrees, shapes.ego.clone(), shapes.if_existing.clone());
        let alters = match backend.is_sparse() {
            true => AlterPlan::Sparse(SparsePlan::new(group, network, shapes).into()),
            false => AlterPlan::Dense(DensePlan::new(group, network, shapes).into()),
        };
        let mut plan = Self { network, effects, theta: theta.to_vec(), ego, alters };
        plan.set(group, theta);
        plan
    }

    /// Fills the tables that depend on the parameters.
    pub fn set(&mut self, group: &Group, theta: &[f64]) {
        self.theta.copy_from_slice(theta);
        self.ego.set(theta);
        match &mut self.alters {
            AlterPlan::Dense(own) => own.set(group, self.network, theta),
            AlterPlan::Sparse(own) => own.set(group, theta),
        }
    }
}
