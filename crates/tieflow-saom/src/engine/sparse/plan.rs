//! What tells a network's alters apart, for the sparse back end.

use super::bounds::Bounds;
use super::tallies::TallyPlan;
use crate::effects::feature::Feature;
use crate::effects::part::{Part, Walk, Whose};
use crate::model::Group;
use crate::model::backend::{Hub, Profiles, Shapes, class_keys};

/// Each part and walk is paired with its effect.
pub(in crate::engine) struct SparsePlan<'m> {
    pub(super) network: usize,
    /// The parts that are the same for all members of a class.
    pub(super) by_class: Vec<(usize, &'m Part)>,
    /// The parts of which a class only has an upper bound, if there are any.
    pub(super) bounds: Option<Bounds<'m>>,
    pub(super) walks: Vec<(usize, Walk)>,
    pub(super) tallies: TallyPlan,
    pub(super) hubs: Vec<Hub>,
    pub(super) keys: Vec<Feature>,
    /// One for each of the group's periods.
    pub(super) profiles: Vec<Profiles>,
}

impl<'m> SparsePlan<'m> {
    pub fn new(group: &'m Group, network: usize, shapes: Shapes<'m>) -> Self {
        let Shapes { direct, bounded, mut walks, .. } = shapes;
        let starts = group.data.periods.iter().map(|period| &period.start);
        let profiles =
            starts.map(|start| Profiles::new(start, network, &direct, Whose::Alter)).collect();
        let (hubs, mut tallies) = (Hub::find(group, &walks), TallyPlan::default());
        walks.retain(|(effect, walk)| !tallies.take(*effect, walk, &hubs));
        Self {
            network,
            keys: class_keys(group, network, &direct),
            by_class: direct,
            bounds: (!bounded.is_empty()).then(|| Bounds::new(group, network, bounded)),
            walks,
            tallies,
            hubs,
            profiles,
        }
    }

    pub fn set(&mut self, group: &Group, theta: &[f64]) {
        self.bounds.iter_mut().for_each(|bounds| bounds.set(group, theta));
    }
}
