//! Each node's events, in order.

use super::{Event, WeightedGraph};

/// One event, as one of its two nodes sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encounter {
    /// The rank of its time among the distinct times.
    pub moment: u32,
    /// The other node.
    pub partner: u32,
}

/// The encounters of every node.
#[derive(Clone, Debug)]
pub struct Timelines {
    offsets: Vec<usize>,
    encounters: Vec<Encounter>,
}

impl Timelines {
    /// The timelines of time-ordered events among the nodes `0..nodes`.
    pub fn new(nodes: usize, events: &[Event]) -> Self {
        let mut offsets = vec![0; nodes + 1];
        events
            .iter()
            .flat_map(|e| [e.source, e.target])
            .for_each(|node| offsets[node as usize + 1] += 1);
        (0..nodes).for_each(|node| offsets[node + 1] += offsets[node]);
        let (mut next, mut encounters) =
            (offsets.clone(), vec![Encounter::default(); offsets[nodes]]);
        for (moment, simultaneous) in (0..).zip(events.chunk_by(|a, b| a.time == b.time)) {
            for (node, partner) in
                simultaneous.iter().flat_map(|e| [(e.source, e.target), (e.target, e.source)])
            {
                encounters[next[node as usize]] = Encounter { moment, partner };
                next[node as usize] += 1;
            }
        }
        Self { offsets, encounters }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// One node's encounters, in the order of the events.
    pub fn of(&self, node: usize) -> &[Encounter] {
        &self.encounters[self.offsets[node]..self.offsets[node + 1]]
    }

    /// The same, to reorder.
    pub fn of_mut(&mut self, node: usize) -> &mut [Encounter] {
        &mut self.encounters[self.offsets[node]..self.offsets[node + 1]]
    }

    /// The undirected graph whose weights count each pair's events.
    pub fn aggregate(&self) -> WeightedGraph {
        let mut graph = WeightedGraph::with_capacity(self.node_count(), self.encounters.len());
        let most = self.offsets.windows(2).map(|ends| ends[1] - ends[0]).max();
        let mut partners = Vec::with_capacity(most.unwrap_or(0));
        for node in 0..self.node_count() {
            partners.clear();
            partners.extend(self.of(node).iter().map(|encounter| encounter.partner));
            partners.sort_unstable();
            graph.push_node(partners.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)));
        }
        graph
    }
}
