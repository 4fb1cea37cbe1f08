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
        let CompositionChange { network, node, event, .. } = change;
        match (event, network) {
            (Event::Join, None) => self.absent.retain(|&other| other != node),
            (Event::Join, Some(x)) => self.absent_nodes.retain(|&other| other != (x, node)),
            (Event::Leave, None) => self.absent.push(node),
            (Event::Leave, Some(x)) => self.absent_nodes.push((x, node)),
            (Event::SetBack, None) => {
                let behaviors = &mut self.attributes[..self.variables.behaviors.len()];
                for (own, start) in behaviors.iter_mut().zip(&start.attributes) {
                    own.values[node] = start.values[node];
                }
            }
            (Event::SetBack, Some(_)) => {}
        }
        if event != Event::Join {
            self.isolate(network, node);
        }
        for (x, start) in start.networks.iter().enumerate().filter(|_| event != Event::Leave) {
            for (i, j) in ties_of(start, x, network, node) {
                if event == Event::SetBack || !self.absent.contains(&i) && !self.is_absent(x, j) {
                    self.networks[x].set(i, j, true);
                }
            }
        }
    }

    /// Whether an alter of a network cannot be chosen, being absent.
    pub(crate) fn lacks_alter(&self, network: usize, alter: usize) -> bool {
        !self.absent_are_passive && self.is_absent(network, alter)
    }

    fn is_absent(&self, network: usize, alter: usize) -> bool {
        match self.networks[network].is_two_mode() {
            true => self.absent_nodes.contains(&(network, alter)),
            false => self.absent.contains(&alter),
        }
    }

    fn isolate(&mut self, network: Option<usize>, node: usize) {
        for (x, ties) in self.networks.iter_mut().enumerate() {
            ties_of(ties, x, network, node).into_iter().for_each(|(i, j)| ties.toggle(i, j));
        }
    }
}

/// The ties in network `x` of an actor, or of a node of `network`.
fn ties_of(ties: &Digraph, x: usize, network: Option<usize>, node: usize) -> Vec<(usize, usize)> {
    let mut own = Vec::new();
    if network.is_none() {
        own.extend(ties.outgoing(node).iter().map(|alter| (node, alter)));
    }
    if network.map_or(!ties.is_two_mode(), |network| network == x) {
        own.extend(ties.incoming(node).iter().map(|sender| (sender, node)));
    }
    own
}
