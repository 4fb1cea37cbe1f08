//! What tells a network's alters apart, for the sparse way.

use crate::effects::part::{Part, Walk, Whose};
use crate::effects::paths::Side;
use crate::model::Group;
use crate::simulate::kinds::{Key, Kinds};

/// Each part and walk is paired with its effect.
pub(in crate::simulate) struct SparsePlan<'m> {
    pub(super) direct: Vec<(usize, &'m Part)>,
    pub(super) walks: Vec<(usize, Walk)>,
    pub(super) keys: Vec<Key>,
    /// One for each of the group's periods.
    pub(super) kinds: Vec<Kinds>,
}

/// What can change an alter's class during a period.
pub(in crate::simulate) fn class_keys(
    group: &Group,
    network: usize,
    direct: &[(usize, &Part)],
) -> Vec<Key> {
    let limits_alters = group.data.periods[0].networks[network].restrictions.limits_alters();
    let limited = limits_alters.then_some(Key::Degree(Side::Out.of(network)));
    let mut keys = Vec::new();
    for key in direct.iter().filter_map(|(_, part)| Key::of_part(part)).chain(limited) {
        keys.extend((!keys.contains(&key)).then_some(key));
    }
    keys
}

impl<'m> SparsePlan<'m> {
    pub fn new(
        group: &Group,
        network: usize,
        direct: Vec<(usize, &'m Part)>,
        walks: Vec<(usize, Walk)>,
    ) -> Self {
        let starts = group.data.periods.iter().map(|period| &period.start);
        let kinds = starts.map(|start| Kinds::new(start, network, &direct, Whose::Alter)).collect();
        Self { keys: class_keys(group, network, &direct), kinds, direct, walks }
    }
}
