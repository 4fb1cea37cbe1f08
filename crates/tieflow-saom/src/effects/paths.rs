//! Following ties, and counting the two-paths from ego.

use tieflow_graph::{Neighbors, NodeTies, TieMatrix};

use crate::state::{Ego, State};

/// Which of a node's ties are followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    /// To those whom it names.
    Out,
    /// To those who name it.
    In,
    /// To those of whom both hold.
    Mutual,
}

/// One step along the ties of a network.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TieStep {
    pub network: usize,
    pub side: Side,
}

impl Side {
    pub fn of(self, network: usize) -> TieStep {
        TieStep { network, side: self }
    }
}

impl TieStep {
    pub fn reversed(self) -> Self {
        let side = match self.side {
            Side::Out => Side::In,
            Side::In => Side::Out,
            Side::Mutual => Side::Mutual,
        };
        side.of(self.network)
    }

    /// Where the step leads from a node; for a mutual step, where it may lead.
    #[inline]
    pub fn list(self, state: &State, node: usize) -> &Neighbors {
        let ties = &state.networks[self.network];
        if self.side == Side::In { ties.incoming(node) } else { ties.outgoing(node) }
    }

    /// The same, to compare with another.
    #[inline(always)]
    pub fn ties(self, state: &State, node: usize) -> NodeTies<'_> {
        let ties = &state.networks[self.network];
        if self.side == Side::In { ties.received(node) } else { ties.sent(node) }
    }

    /// Where the step leads from a node.
    #[inline]
    pub fn ends(self, state: &State, node: usize) -> impl Iterator<Item = usize> + Clone {
        let returned =
            (self.side == Side::Mutual).then(|| state.networks[self.network].incoming(node));
        self.list(state, node).iter().filter(move |&end| returned.is_none_or(|r| r.contains(end)))
    }

    /// The same as a row of bytes for each node, if the network is small and the step is not mutual.
    #[inline]
    pub fn matrix(self, state: &State) -> Option<&TieMatrix> {
        let matrices = state.networks[self.network].matrices()?;
        (self.side != Side::Mutual).then(|| &matrices[usize::from(self.side == Side::In)])
    }

    #[inline(always)]
    pub fn degree(self, state: &State, node: usize) -> usize {
        match self.side {
            Side::Mutual => {
                self.ties(state, node).count_common(state.networks[self.network].received(node))
            }
            _ => self.list(state, node).len(),
        }
    }

    #[inline]
    pub fn leads(self, state: &State, from: usize, to: usize) -> bool {
        let ties = &state.networks[self.network];
        (self.side == Side::In || ties.has_tie(from, to))
            && (self.side == Side::Out || ties.has_tie(to, from))
    }
}

/// The two steps of a two-path from ego.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Route(pub TieStep, pub TieStep);

impl Route {
    /// Two steps in one network.
    pub fn within(network: usize, first: Side, second: Side) -> Self {
        Self(first.of(network), second.of(network))
    }

    /// The number of paths from ego to one node.
    #[inline]
    pub fn count(self, ego: &Ego, end: usize) -> usize {
        let (Self(first, second), state) = (self, ego.state);
        let back = second.reversed();
        if first.side != Side::Mutual && second.side != Side::Mutual {
            return first.ties(state, ego.actor).count_common(back.ties(state, end));
        }
        // Either end may be a hub.
        match first.list(state, ego.actor).len() <= back.list(state, end).len() {
            true => first.ends(state, ego.actor).filter(|&h| second.leads(state, h, end)).count(),
            false => back.ends(state, end).filter(|&h| first.leads(state, ego.actor, h)).count(),
        }
    }
}

/// The number of two-paths of one route from ego to each node, ego included.
pub(crate) struct PathCounts {
    route: Route,
    counts: Vec<u32>,
    /// The end of every path, then compacted to each end once.
    ends: Vec<u32>,
    reached: usize,
}

impl PathCounts {
    pub fn new(route: Route, state: &State) -> Self {
        Self { route, counts: vec![0; state.most_nodes()], ends: Vec::new(), reached: 0 }
    }

    pub fn count_from(&mut self, ego: &Ego) {
        self.ends[..self.reached].iter().for_each(|&end| self.counts[end as usize] = 0);
        let (Route(first, second), state) = (self.route, ego.state);
        self.ends.clear();
        if first.side == Side::Mutual || second.side == Side::Mutual {
            let ends = first.ends(state, ego.actor).flat_map(|middle| second.ends(state, middle));
            self.ends.extend(ends.map(|end| end as u32));
        } else {
            for middle in first.list(state, ego.actor).iter() {
                let (before, ends) = (self.ends.len(), second.list(state, middle));
                ends.blocks().iter().for_each(|block| self.ends.extend_from_slice(block));
                self.ends.truncate(before + ends.len());
            }
        }
        let (ends, counts) = (&mut self.ends[..], &mut self.counts[..]);
        let mut distinct = 0;
        for path in 0..ends.len() {
            let end = ends[path];
            let count = &mut counts[end as usize];
            ends[distinct] = end;
            distinct += usize::from(*count == 0);
            *count += 1;
        }
        self.reached = distinct;
    }

    /// The number of paths to `node`.
    #[inline]
    pub fn to(&self, node: usize) -> usize {
        self.counts[node] as usize
    }

    /// The nodes with at least one path.
    #[inline]
    pub fn reached(&self) -> impl Iterator<Item = usize> + '_ {
        self.ends[..self.reached].iter().map(|&end| end as usize)
    }
}

/// The counts for several routes, each found once however many effects ask for it.
#[derive(Default)]
pub(crate) struct Paths(Vec<PathCounts>);

impl Paths {
    pub fn new(routes: impl IntoIterator<Item = Route>, state: &State) -> Self {
        let mut all: Vec<PathCounts> = Vec::new();
        for route in routes {
            if all.iter().all(|counts| counts.route != route) {
                all.push(PathCounts::new(route, state));
            }
        }
        Self(all)
    }

    #[inline]
    pub fn count_from(&mut self, ego: &Ego) {
        self.0.iter_mut().for_each(|counts| counts.count_from(ego));
    }

    #[inline]
    pub fn along(&self, route: Route) -> Option<&PathCounts> {
        self.0.iter().find(|counts| counts.route == route)
    }
}
