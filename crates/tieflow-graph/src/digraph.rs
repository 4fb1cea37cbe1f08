//! A directed graph that changes one tie at a time, in memory linear in its ties unless it
//! is small.

use aligned_vec::{AVec, avec};

use crate::matrix::count_in_both;
use crate::{BLOCK, CHUNK, MOST_CHUNKS, Neighbors, TieMatrix};

/// A second mode of at most this size also has its overlaps kept.
const FEW_NODES: usize = 64;

/// Above this degree, a tie is looked for in the list of its other end, if that is shorter.
const HUB_DEGREE: usize = 4 * BLOCK;

/// Those of a node that does not exist.
static NO_NEIGHBORS: Neighbors = Neighbors::new();

/// A tie from or to a node that its graph does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tie {tie:?} is out of range: the graph has {} actors and {} alters, counted from 0", shape[0], shape[1])]
pub struct TieOutOfRange {
    /// Its source and target.
    pub tie: (usize, usize),
    /// The numbers of actors and of alters.
    pub shape: [usize; 2],
}

/// A directed graph without loops on the actors `0..n`, or a two-mode one from them to other nodes.
///
/// A node that does not exist has no ties and no neighbours. To give it a tie is an error in the
/// `try_` methods, and a panic in the others, which are for nodes that are known to exist.
#[derive(Debug, Eq)]
pub struct Digraph {
    outgoing: Vec<Neighbors>,
    incoming: Vec<Neighbors>,
    tie_count: usize,
    two_mode: bool,
    /// The outgoing and the incoming ties again, if the graph is small.
    matrices: Option<[TieMatrix; 2]>,
    /// For each two alters, the actors who name both, if that is kept.
    overlaps: AVec<[i32; CHUNK]>,
}

/// All else follows from the lists.
impl PartialEq for Digraph {
    fn eq(&self, other: &Self) -> bool {
        (self.two_mode, self.alter_count()) == (other.two_mode, other.alter_count())
            && self.outgoing == other.outgoing
    }
}

/// One node's ties in one direction, in each form that its graph has.
#[derive(Clone, Copy)]
pub struct NodeTies<'a> {
    list: &'a Neighbors,
    matrix: Option<&'a TieMatrix>,
    node: usize,
}

impl NodeTies<'_> {
    /// The number of nodes at the other end of both.
    #[inline(always)]
    pub fn count_common(self, other: Self) -> usize {
        match (self.matrix, other.matrix) {
            (Some(own), Some(theirs)) => count_in_both(own.row(self.node), theirs.row(other.node)),
            _ => self.list.count_common(other.list),
        }
    }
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
        self.overlaps.clear();
        self.overlaps.extend_from_slice(&source.overlaps);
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
        let mut graph =
            Self { outgoing, incoming, tie_count: 0, two_mode, matrices, overlaps: avec![] };
        if two_mode && alters <= FEW_NODES {
            graph.clear_overlaps();
        }
        graph
    }

    fn clear_overlaps(&mut self) {
        self.overlaps = avec![[0; CHUNK]; (self.alter_count() + 1) * self.overlap_rows().1];
    }

    /// A graph with these ties. Loops and repeats are ignored.
    ///
    /// # Panics
    /// If a node is out of range, for which [`try_from_ties`](Self::try_from_ties) has an error.
    pub fn from_ties(actors: usize, ties: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::new(actors).with_ties(ties)
    }

    /// A graph with these ties, if all are in range. Loops and repeats are ignored.
    pub fn try_from_ties(
        actors: usize,
        ties: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, TieOutOfRange> {
        let mut graph = Self::new(actors);
        ties.into_iter().try_for_each(|(source, target)| graph.try_set(source, target, true))?;
        Ok(graph)
    }

    /// A graph on the same nodes with only these ties.
    ///
    /// # Panics
    /// If a node is out of range.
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
    #[inline]
    pub fn tie_count(&self) -> usize {
        self.tie_count
    }

    /// Those whom `actor` names.
    #[inline]
    pub fn outgoing(&self, actor: usize) -> &Neighbors {
        self.outgoing.get(actor).unwrap_or(&NO_NEIGHBORS)
    }

    /// Those who name `actor`.
    #[inline]
    pub fn incoming(&self, actor: usize) -> &Neighbors {
        self.incoming.get(actor).unwrap_or(&NO_NEIGHBORS)
    }

    /// The [`outgoing`](Self::outgoing) ties, to compare with others.
    #[inline(always)]
    pub fn sent(&self, node: usize) -> NodeTies<'_> {
        NodeTies { list: self.outgoing(node), matrix: self.matrices().map(|both| &both[0]), node }
    }

    /// Likewise the [`incoming`](Self::incoming) ones.
    #[inline(always)]
    pub fn received(&self, node: usize) -> NodeTies<'_> {
        NodeTies { list: self.incoming(node), matrix: self.matrices().map(|both| &both[1]), node }
    }

    /// Makes a graph that has [`matrices`](Self::matrices) keep its [`overlaps`](Self::overlaps).
    pub fn keep_overlaps(&mut self) {
        if self.matrices.is_some() && self.overlaps.is_empty() {
            self.clear_overlaps();
            let length = self.overlap_rows().1 * CHUNK;
            for named in &self.outgoing {
                for (a, b) in named.iter().flat_map(|a| named.iter().map(move |b| (a, b))) {
                    self.overlaps.as_flattened_mut()[a * length + b] += i32::from(a != b);
                }
            }
        }
    }

    /// The outgoing ties with a row for each actor, and the incoming ones with a row for each alter,
    /// if the graph is small. A two-mode row has at least one cell to spare.
    #[inline]
    pub fn matrices(&self) -> Option<&[TieMatrix; 2]> {
        self.matrices.as_ref()
    }

    /// For each other node, the actors who name both it and `node`; if the graph was told to keep
    /// them, or is two-mode with few nodes. These have too many ties each to compare their lists.
    #[inline]
    pub fn overlaps(&self, node: usize) -> Option<&[i32]> {
        let (nodes, (rows, chunks)) = (self.alter_count(), self.overlap_rows());
        (node < nodes).then(|| rows.as_flattened().get(node * chunks * CHUNK..)?.get(..nodes))?
    }

    /// All those rows and then one of zeros, or none, with the chunks that each is padded to. A
    /// two-mode row has at least one cell to spare.
    #[inline(always)]
    pub fn overlap_rows(&self) -> (&[[i32; CHUNK]], usize) {
        (&self.overlaps, (self.alter_count() + usize::from(self.two_mode)).div_ceil(CHUNK))
    }

    /// The actors who name both of two nodes.
    #[inline]
    pub fn overlap(&self, a: usize, b: usize) -> usize {
        match self.overlaps(a) {
            _ if a == b => self.incoming(a).len(),
            Some(row) => row.get(b).map_or(0, |&count| count as usize),
            None => self.received(a).count_common(self.received(b)),
        }
    }

    /// Whether both nodes exist.
    #[inline(always)]
    pub(crate) fn has_pair(&self, source: usize, target: usize) -> bool {
        source < self.actor_count() && target < self.alter_count()
    }

    /// Whether `source` names `target`.
    #[inline(always)]
    pub fn has_tie(&self, source: usize, target: usize) -> bool {
        self.has_pair(source, target) && self.has_tie_in_range(source, target)
    }

    #[inline(always)]
    fn has_tie_in_range(&self, source: usize, target: usize) -> bool {
        match &self.matrices {
            Some([outgoing, _]) => outgoing.has(source, target),
            // Either may be a hub.
            None => match &self.outgoing[source] {
                long if long.len() > HUB_DEGREE && self.incoming[target].len() < long.len() => {
                    self.incoming[target].contains(source)
                }
                own => own.contains(target),
            },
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
    ///
    /// # Panics
    /// If a node is out of range, for which [`try_set`](Self::try_set) has an error.
    pub fn set(&mut self, source: usize, target: usize, present: bool) {
        if let Err(error) = self.try_set(source, target, present) {
            panic!("{error}");
        }
    }

    /// Makes a tie present or absent, if it is in range. A loop is ignored.
    pub fn try_set(
        &mut self,
        source: usize,
        target: usize,
        present: bool,
    ) -> Result<(), TieOutOfRange> {
        if !self.has_pair(source, target) {
            let shape = [self.actor_count(), self.alter_count()];
            return Err(TieOutOfRange { tie: (source, target), shape });
        }
        if self.has_tie(source, target) != present {
            self.toggle(source, target);
        }
        Ok(())
    }

    /// Creates the tie if it is absent, and dissolves it if it is present. A loop is ignored.
    ///
    /// # Panics
    /// If a node is out of range.
    #[inline(always)]
    pub fn toggle(&mut self, source: usize, target: usize) {
        assert!(self.has_pair(source, target), "a tie is out of range");
        if source != target || self.two_mode {
            let growth = match &mut self.matrices {
                Some([outgoing, incoming]) => {
                    incoming.toggle(target, source);
                    outgoing.toggle(source, target)
                }
                None => 1 - 2 * i32::from(self.has_tie_in_range(source, target)),
            };
            self.outgoing[source].toggle(target, growth);
            self.incoming[target].toggle(source, growth);
            if !self.overlaps.is_empty() {
                self.count_overlaps(source, target, growth);
            }
            self.tie_count = self.tie_count.wrapping_add_signed(growth as isize);
        }
    }

    fn count_overlaps(&mut self, actor: usize, node: usize, change: i32) {
        let (length, cells) = (self.overlap_rows().1 * CHUNK, self.overlaps.as_flattened_mut());
        for other in self.outgoing[actor].iter() {
            cells[node * length + other] += change;
            cells[other * length + node] += change;
        }
        cells[node * length + node] = 0;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{TieValue, Wave};

    #[test]
    fn rows_and_kept_overlaps_agree_with_the_lists() {
        let ties = (0..150).flat_map(|i| (0..i % 40).map(move |k| (i, (7 * i + k * k) % 150)));
        let mut graph = Digraph::from_ties(150, ties);
        let plain = graph.clone();
        graph.keep_overlaps();
        assert_eq!(graph, plain);
        (0..900).for_each(|k| graph.toggle(k % 150, k * k % 149));
        for (a, b) in (0..150).flat_map(|a| (0..150).map(move |b| (a, b))) {
            let paths = graph.outgoing(a).count_common(graph.incoming(b));
            assert_eq!(graph.sent(a).count_common(graph.received(b)), paths);
            let shared = graph.incoming(a).count_common(graph.incoming(b));
            assert_eq!(graph.overlaps(a).unwrap()[b] as usize, shared * usize::from(a != b));
        }
    }

    #[test]
    fn a_node_that_does_not_exist_has_no_ties() {
        // With and without matrices and overlaps.
        for empty in [Digraph::new(40), Digraph::new(300), Digraph::two_mode(40, 5)] {
            let (actors, alters) = (empty.actor_count(), empty.alter_count());
            let mut graph = empty.with_ties((0..actors).flat_map(|i| [(i, 0), (i, 2)]));
            let (before, wave) = (graph.clone(), Wave::from(graph.clone()));
            for node in
                [actors, actors + 26, 999, i32::MAX as usize, usize::MAX / 2 + 1, usize::MAX]
            {
                assert!(graph.outgoing(node).is_empty() && graph.incoming(node).is_empty());
                assert!(!graph.outgoing(1).contains(node) && graph.overlaps(node).is_none());
                assert!(graph.matrices().is_none_or(|[rows, _]| !rows.row(node).contains(&1)));
                for (i, j) in [(1, node), (node, 0), (node, node), (0, alters)] {
                    assert!(!graph.has_tie(i, j) && graph.overlap(i, j) == 0);
                    assert_eq!(wave.get(i, j), TieValue::Structural(false));
                    let error = TieOutOfRange { tie: (i, j), shape: [actors, alters] };
                    assert_eq!(graph.try_set(i, j, true), Err(error));
                }
            }
            assert_eq!(graph, before);
        }
        assert_eq!(Digraph::try_from_ties(3, [(0, 2)]), Ok(Digraph::from_ties(3, [(0, 2)])));
        assert!(Digraph::try_from_ties(3, [(0, 3)]).is_err());
    }

    #[test]
    #[should_panic(expected = "the tie (0, 66) is out of range: the graph has 40 actors")]
    fn a_tie_out_of_range_is_not_ignored() {
        Digraph::from_ties(40, [(1, 2), (0, 66)]);
    }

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
