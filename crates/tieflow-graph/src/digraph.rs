//! A directed graph that changes one tie at a time, in memory linear in its ties.

use crate::Neighbors;

/// A second mode of at most this size also has its ties kept as columns.
const FEW_NODES: usize = 64;

/// A directed graph without loops on the actors `0..n`, or a two-mode one from them to other nodes.
///
/// Actors are indices: as with a slice, one that is out of range panics.
#[derive(Debug, PartialEq, Eq)]
pub struct Digraph {
    outgoing: Vec<Neighbors>,
    incoming: Vec<Neighbors>,
    tie_count: usize,
    two_mode: bool,
    /// By node and actor, 1 for a tie. It is kept only for a small second mode.
    columns: Vec<u8>,
}

impl Clone for Digraph {
    fn clone(&self) -> Self {
        let (outgoing, incoming) = (self.outgoing.clone(), self.incoming.clone());
        Self { outgoing, incoming, columns: self.columns.clone(), ..*self }
    }

    /// Keeps this graph's buffers, so that restarting a simulation allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        self.outgoing.clone_from(&source.outgoing);
        self.incoming.clone_from(&source.incoming);
        self.columns.clone_from(&source.columns);
        (self.tie_count, self.two_mode) = (source.tie_count, source.two_mode);
    }
}

impl Digraph {
    /// A graph with no ties.
    pub fn new(actors: usize) -> Self {
        Self::empty(actors, actors, false)
    }

    /// A two-mode graph with no ties. Its targets are numbered apart, so nothing in it is a loop.
    pub fn two_mode(actors: usize, nodes: usize) -> Self {
        Self::empty(actors, nodes, true)
    }

    fn empty(actors: usize, alters: usize, two_mode: bool) -> Self {
        let [outgoing, incoming] = [actors, alters].map(|count| vec![Neighbors::new(); count]);
        let columns = vec![0; if two_mode && alters <= FEW_NODES { actors * alters } else { 0 }];
        Self { outgoing, incoming, tie_count: 0, two_mode, columns }
    }

    /// A graph with these ties. Loops and repeats are ignored.
    pub fn from_ties(actors: usize, ties: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::new(actors).with_ties(ties)
    }

    /// A graph on the same nodes with only these ties.
    pub fn with_ties(&self, ties: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut graph = Self::empty(self.actor_count(), self.alter_count(), self.two_mode);
        for (source, target) in ties {
            graph.set(source, target, true);
        }
        graph
    }

    /// The number of actors.
    #[inline]
    pub fn actor_count(&self) -> usize {
        self.outgoing.len()
    }

    /// The number of nodes that ties lead to: the actors, or those of the second mode.
    #[inline]
    pub fn alter_count(&self) -> usize {
        self.incoming.len()
    }

    /// Whether ties lead to other nodes than the actors.
    #[inline]
    pub fn is_two_mode(&self) -> bool {
        self.two_mode
    }

    /// The number of ties that there could be.
    pub fn pair_count(&self) -> usize {
        self.actor_count() * self.alter_count().saturating_sub(usize::from(!self.two_mode))
    }

    /// The number of ties.
    pub fn tie_count(&self) -> usize {
        self.tie_count
    }

    /// Those whom `actor` names.
    #[inline]
    pub fn outgoing(&self, actor: usize) -> &Neighbors {
        &self.outgoing[actor]
    }

    /// Those who name `actor`.
    #[inline]
    pub fn incoming(&self, actor: usize) -> &Neighbors {
        &self.incoming[actor]
    }

    /// For each actor, 1 if it names `node`; if the graph is two-mode with few nodes. These have so
    /// many ties each that a pass over a column is quicker than one over a list.
    #[inline]
    pub fn column(&self, node: usize) -> Option<&[u8]> {
        self.columns.get(node * self.actor_count()..(node + 1) * self.actor_count())
    }

    /// Whether `source` names `target`.
    #[inline]
    pub fn has_tie(&self, source: usize, target: usize) -> bool {
        self.outgoing[source].contains(target)
    }

    /// Every tie, as `(source, target)`, in ascending order.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let lists = self.outgoing.iter().enumerate();
        lists.flat_map(|(source, targets)| targets.iter().map(move |target| (source, target)))
    }

    /// Whether every tie is returned.
    pub fn is_symmetric(&self) -> bool {
        !self.two_mode && self.ties().all(|(source, target)| self.has_tie(target, source))
    }

    /// Makes a tie present or absent. A loop is ignored.
    pub fn set(&mut self, source: usize, target: usize, present: bool) {
        if self.has_tie(source, target) != present {
            self.toggle(source, target);
        }
    }

    /// Creates the tie if it is absent, and dissolves it if it is present. A loop is ignored.
    #[inline(always)]
    pub fn toggle(&mut self, source: usize, target: usize) {
        if source != target || self.two_mode {
            let present = self.has_tie(source, target);
            self.outgoing[source].toggle(target, present);
            self.incoming[target].toggle(source, present);
            if let Some(cell) = self.columns.get_mut(target * self.outgoing.len() + source) {
                *cell ^= 1;
            }
            self.tie_count = self.tie_count + 1 - 2 * usize::from(present);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn behaves_as_a_set_of_pairs(toggles in prop::collection::vec((0..3usize, 0..30usize), 0..400)) {
            let mut graph = Digraph::new(30);
            let mut pairs = BTreeSet::new();
            for (source, target) in toggles {
                graph.toggle(source, target);
                if source != target && !pairs.remove(&(source, target)) {
                    pairs.insert((source, target));
                }
            }
            prop_assert_eq!(graph.tie_count(), pairs.len());
            prop_assert!(graph.ties().eq(pairs.iter().copied()));
            prop_assert_eq!(&graph, &Digraph::from_ties(30, pairs.iter().rev().copied()));
            let common = (0..30).filter(|&j| pairs.contains(&(0, j)) && pairs.contains(&(1, j)));
            prop_assert_eq!(graph.outgoing(0).count_common(graph.outgoing(1)), common.count());
            for (source, target) in (0..3).flat_map(|i| (0..30).map(move |j| (i, j))) {
                let present = pairs.contains(&(source, target));
                prop_assert_eq!(graph.has_tie(source, target), present);
                prop_assert_eq!(graph.incoming(target).contains(source), present);
            }
        }
    }
}
