//! Actors and nodes that join and leave. Those who are absent have no ties.

use tieflow_graph::Digraph;

use super::State;

/// An actor or a node joins or leaves during a period.
#[derive(Clone, Copy)]
pub(crate) struct CompositionChange {
    pub time: f64,
    /// The two-mode network that has the node, unless it is an actor.
    pub network: Option<usize>,
    pub node: usize,
    pub joins: bool,
}

impl State {
    /// Makes absent just those who are so in another state.
    pub(crate) fn take_absences(&mut self, other: &Self) {
        self.absent.clear();
        self.absent_nodes.clear();
        other.absent.iter().for_each(|&actor| self.leave(None, actor));
        other.absent_nodes.iter().for_each(|&(x, node)| self.leave(Some(x), node));
    }

    /// A joiner gets those of its ties in `start` that are to others who are present.
    pub(crate) fn change_composition(&mut self, change: CompositionChange, start: &Self) {
        let CompositionChange { network, node, joins, .. } = change;
        if !joins {
            return self.leave(network, node);
        }
        match network {
            None => self.absent.retain(|&other| other != node),
            Some(x) => self.absent_nodes.retain(|&other| other != (x, node)),
        }
        for (x, start) in start.networks.iter().enumerate() {
            for (i, j) in ties_of(start, x, network, node) {
                let is_present = !self.absent.contains(&i) && !self.lacks_alter(x, j);
                self.networks[x].set(i, j, is_present);
            }
        }
    }

    /// Whether an alter of a network is absent.
    pub(crate) fn lacks_alter(&self, network: usize, alter: usize) -> bool {
        match self.networks[network].is_two_mode() {
            true => self.absent_nodes.contains(&(network, alter)),
            false => self.absent.contains(&alter),
        }
    }

    fn leave(&mut self, network: Option<usize>, node: usize) {
        for (x, ties) in self.networks.iter_mut().enumerate() {
            ties_of(ties, x, network, node).into_iter().for_each(|(i, j)| ties.toggle(i, j));
        }
        match network {
            None => self.absent.push(node),
            Some(x) => self.absent_nodes.push((x, node)),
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
