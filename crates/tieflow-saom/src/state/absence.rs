//! Actors and nodes that join and leave.

use tieflow_graph::Digraph;

use super::State;

/// An actor or a node joins or leaves during a period.
#[derive(Clone, Copy)]
pub(crate) struct CompositionChange {
    pub time: f64,
    /// The two-mode network that has the node, unless it is an actor.
    pub network: Option<usize>,
    pub node: usize,
    pub event: Event,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Event {
    Join,
    Leave,
    /// One who is absent as the period ends gets its starting ties and scores back.
    SetBack,
}

impl State {
    /// Makes absent just those who are so in another state.
    pub(crate) fn take_absences(&mut self, other: &Self) {
        self.absent.clone_from(&other.absent);
        self.absent_nodes.clone_from(&other.absent_nodes);
        if !self.absent_are_passive {
            other.absent.iter().for_each(|&actor| self.isolate(None, actor));
            other.absent_nodes.iter().for_each(|&(x, node)| self.isolate(Some(x), node));
        }
    }

    /// A leaver loses its ties. A joiner gets those of its ties in `start` that are to others who
    /// are present.
    pub(crate) fn change_composition(&mut self, change: CompositionChange, start: &Self) {
        for (x, (i, j)) in self.begin_change(change, start) {
            self.networks[x].toggle(i, j);
        }
    }

    /// The same, but it returns the ties that are still to be toggled, each after its network.
    pub(crate) fn begin_change(
        &mut self,
        CompositionChange { network, node, event, .. }: CompositionChange,
        start: &Self,
    ) -> Vec<(usize, (usize, usize))> {
        match (event, network) {
            (Event::SetBack, None) => {
                let behaviors = &mut self.attributes[..self.variables.behaviors.len()];
                for (own, start) in behaviors.iter_mut().zip(&start.attributes) {
                    own.values[node] = start.values[node];
                }
            }
            (Event::SetBack, Some(_)) => {}
            (_, None) => set_member(&mut self.absent, node, event == Event::Leave),
            (_, Some(x)) => set_member(&mut self.absent_nodes, (x, node), event == Event::Leave),
        }
        let mut toggles = Vec::new();
        for (x, (now, start)) in self.networks.iter().zip(&start.networks).enumerate() {
            let lost = ties_of(now, x, network, node).into_iter().filter(|_| event != Event::Join);
            let is_gained = |&(i, j): &(usize, usize)| match event {
                Event::Join => {
                    !now.has_tie(i, j)
                        && self.absent.binary_search(&i).is_err()
                        && !self.is_absent(x, j)
                }
                _ => event == Event::SetBack,
            };
            let gained = ties_of(start, x, network, node).into_iter().filter(is_gained);
            toggles.extend(lost.chain(gained).map(|tie| (x, tie)));
        }
        toggles
    }

    /// Whether any actor or node is absent.
    #[inline(always)]
    pub(crate) fn has_absent(&self) -> bool {
        !(self.absent.is_empty() && self.absent_nodes.is_empty())
    }

    /// Whether an alter of a network cannot be chosen, being absent.
    #[inline]
    pub(crate) fn lacks_alter(&self, network: usize, alter: usize) -> bool {
        self.has_absent() && !self.absent_are_passive && self.is_absent(network, alter)
    }

    fn is_absent(&self, network: usize, alter: usize) -> bool {
        match self.networks[network].is_two_mode() {
            true => self.absent_nodes.binary_search(&(network, alter)).is_ok(),
            false => self.absent.binary_search(&alter).is_ok(),
        }
    }

    fn isolate(&mut self, network: Option<usize>, node: usize) {
        for (x, ties) in self.networks.iter_mut().enumerate() {
            ties_of(ties, x, network, node).into_iter().for_each(|(i, j)| ties.toggle(i, j));
        }
    }
}

/// Adds an item to a list in ascending order, or takes it out.
pub(crate) fn set_member<T: Ord>(list: &mut Vec<T>, item: T, is_member: bool) {
    match list.binary_search(&item) {
        Err(place) if is_member => list.insert(place, item),
        Ok(place) if !is_member => drop(list.remove(place)),
        _ => {}
    }
}

/// The ties in network `x` of an actor, or of a node of `network`.
pub(crate) fn ties_of(
    ties: &Digraph,
    x: usize,
    network: Option<usize>,
    node: usize,
) -> Vec<(usize, usize)> {
    let mut own = Vec::new();
    if network.is_none() {
        own.extend(ties.outgoing(node).iter().map(|alter| (node, alter)));
    }
    if network.map_or(!ties.is_two_mode(), |network| network == x) {
        own.extend(ties.incoming(node).iter().map(|sender| (sender, node)));
    }
    own
}
