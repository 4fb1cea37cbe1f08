//! The few nodes through which so many paths lead that it pays not to list them.

use crate::effects::count::Count;
use crate::effects::part::Walk;
use crate::effects::paths::{Side, TieStep};
use crate::model::Group;
use crate::state::State;

/// The load from which a node is a hub. Each further one doubles the classes, and needs twice as much.
const LEAST_LOAD: usize = 32;

/// A node from which a step leads to many alters.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Hub {
    pub node: usize,
    pub step: TieStep,
    /// The paths through it that the mean actor would list.
    pub load: usize,
}

impl Hub {
    /// Those of some walks, as the group's periods start.
    pub fn find(group: &Group, walks: &[(usize, Walk)]) -> Vec<Self> {
        let tallies = walks.iter().filter_map(|(_, walk)| Some(walk.moderated_tally()?.0));
        let steps = tallies.flat_map(|tally| tally.count.lists()).filter_map(Count::last_step);
        let mut candidates = Vec::new();
        for (middles, step) in steps {
            let Some(back) = middles.cover().map(TieStep::reversed) else { continue };
            for state in group.data.periods.iter().map(|period| &period.start) {
                let hubs = (0..state.most_nodes()).map(|node| {
                    let paths = back.list(state, node).len() * step.list(state, node).len();
                    Self { node, step, load: paths / group.data.actors }
                });
                candidates.extend(hubs.filter(|hub| hub.load >= LEAST_LOAD));
            }
        }
        candidates.sort_by_key(|hub| std::cmp::Reverse(hub.load));
        let mut hubs: Vec<Self> = Vec::new();
        for hub in candidates {
            let is_new = hubs.iter().all(|known| (known.node, known.step) != (hub.node, hub.step));
            hubs.extend((is_new && hub.load >= LEAST_LOAD << hubs.len()).then_some(hub));
        }
        hubs
    }

    /// Whether its step leads to an alter. The alter's own list is the shorter.
    #[inline]
    pub fn reaches(&self, state: &State, alter: usize) -> bool {
        self.step.reversed().list(state, alter).contains(self.node)
            && (self.step.side != Side::Mutual || self.step.leads(state, self.node, alter))
    }
}
