//! A directed graph that changes one tie at a time, in memory linear in its ties unless it
//! is small.

use crate::{CHUNK, MOST_CHUNKS, Neighbors, TieMatrix};

/// A second mode of at most this size also has its overlaps kept.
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
    /// The outgoing and the incoming ties again, if the graph is small.
    matrices: Option<[TieMatrix; 2]>,
    /// For each two nodes of a small second mode, the actors who name both.
    overlaps: Vec<u32>,
}

impl Clone for Digraph {
    fn clone(&self) -> Self {
        let (outgoing, incoming) = (self.outgoing.clone(), self.incoming.clone());
        let (matrices, overlaps) = (self.matrices.clone(), self.overlaps.clone());
        Self { outgoing, incoming, matrices, overlaps, ..*self }
    }

    /// Keeps this graph's buffers, so that restarting a simulation allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        self.outgoing.clone_from(&source.outgoing);
        self.incoming.clone_from(&source.incoming);
        self.matrices.clone_from(&source.matrices);
        self.overlaps.clone_from(&source.overlaps);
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
        let chunks = actors.max(alters + usize::from(two_mode)).div_ceil(CHUNK);
        let matrices = (1..=MOST_CHUNKS)
            .contains(&chunks)
            .then(|| [actors, alters].map(|rows| TieMatrix::new(rows, chunks)));
        let overlaps = vec![0; if two_mode && alters <= FEW_NODES { alters * alters } else { 0 }];
        Self { outgoing, incoming, tie_count: 0, two_mode, matrices, overlaps }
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

    /// The outgoing ties with a row for each actor, and the incoming ones with a row for each alter,
    /// if the graph is small. A two-mode row has at least one cell to spare.
    #[inline]
    pub fn matrices(&self) -> Option<&[TieMatrix; 2]> {
        self.matrices.as_ref()
    }

    /// For each node, the actors who name both it and `node`; if the graph is two-mode with few
    /// nodes. These have too many ties each to compare their lists.
    #[inline]
    pub fn overlaps(&self, node: usize) -> Option<&[u32]> {
        self.overlaps.get(node * self.alter_count()..(node + 1) * self.alter_count())
    }

    /// The actors who name both of two nodes.
    #[inline]
    pub fn overlap(&self, a: usize, b: usize) -> usize {
        let compare = || self.incoming[a].count_common(&self.incoming[b]);
        self.overlaps(a).map_or_else(compare, |overlaps| overlaps[b] as usize)
    }

    /// Whether `source` names `target`.
    #[inline(always)]
    pub fn has_tie(&self, source: usize, target: usize) -> bool {
        match &self.matrices {
            Some([outgoing, _]) => outgoing.has(source, target),
            None => self.outgoing[source].contains(target),
        }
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
            if let Some([outgoing, incoming]) = &mut self.matrices {
                outgoing.toggle(source, target);
                incoming.toggle(target, source);
            }
            if !self.overlaps.is_empty() {
                self.count_overlaps(source, target, if present { -1 } else { 1 });
            }
            self.tie_count = self.tie_count + 1 - 2 * usize::from(present);
        }
    }

    fn count_overlaps(&mut self, actor: usize, node: usize, change: i32) {
        let nodes = self.alter_count();
        let mut count = |a: usize, b: usize| {
            self.overlaps[a * nodes + b] = self.overlaps[a * nodes + b].wrapping_add_signed(change);
        };
        count(node, node);
        for other in self.outgoing[actor].iter().filter(|&other| other != node) {
            count(node, other);
            count(other, node);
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
                let [outgoing, incoming] = graph.matrices().unwrap();
                prop_assert_eq!([outgoing.row(source)[target], incoming.row(target)[source]], [i8::from(present); 2]);
            }
        }

        #[test]
        fn overlaps_follow_the_ties(toggles in prop::collection::vec((0..12usize, 0..4usize), 0..100)) {
            let mut graph = Digraph::two_mode(12, 4);
            toggles.into_iter().for_each(|(actor, node)| graph.toggle(actor, node));
            for (a, b) in (0..4).flat_map(|a| (0..4).map(move |b| (a, b))) {
                prop_assert_eq!(graph.overlap(a, b), graph.incoming(a).count_common(graph.incoming(b)));
            }
        }
    }
}
