//! What tells a network's alters apart, for the sparse back end.

use crate::effects::feature::Feature;
use crate::effects::part::{Part, Walk, Whose};
use crate::model::Group;
use crate::model::backend::{Profiles, class_keys};

/// Each part and walk is paired with its effect.
pub(in crate::engine) struct SparsePlan<'m> {
    pub(super) direct: Vec<(usize, &'m Part)>,
    pub(super) walks: Vec<(usize, Walk)>,
    pub(super) keys: Vec<Feature>,
    /// One for each of the group's periods.
    pub(super) profiles: Vec<Profiles>,
}

impl<'m> SparsePlan<'m> {
    pub fn new(
        group: &Group,
        network: usize,
        direct: Vec<(usize, &'m Part)>,
        walks: Vec<(usize, Walk)>,
    ) -> Self {
        let starts = group.data.periods.iter().map(|period| &period.start);
        let profiles =
            starts.map(|start| Profiles::new(start, network, &direct, Whose::Alter)).collect();
        Self { keys: class_keys(group, network, &direct), profiles, direct, walks }
    }
}
