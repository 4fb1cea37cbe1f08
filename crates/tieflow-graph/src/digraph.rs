//! A directed graph that changes one tie at a time, in memory linear in its ties.

use wide::u32x8;

/// Neighbours are stored in blocks of this many, so that a short list is searched or copied
/// with one vector instruction and no branch on its length.
pub const BLOCK: usize = 8;

const VACANT: u32 = u32::MAX;

/// The actors at the other end of one actor's outgoing, or incoming, ties, in ascending order.
#[derive(Debug, PartialEq, Eq)]
pub struct Neighbors {
    /// At least one, and no more than are needed.
    blocks: Vec<[u32; BLOCK]>,
    len: usize,
}

impl Clone for Neighbors {
    fn clone(&self) -> Self {
        Self { blocks: self.blocks.clone(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        self.blocks.clone_from(&source.blocks);
        self.len = source.len;
    }
}

impl Neighbors {
    fn new() -> Self {
        Self { blocks: vec![[VACANT; BLOCK]], len: 0 }
    }

    /// The degree.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the degree is zero.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The neighbours.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.blocks.as_flattened()[..self.len].iter().map(|&actor| actor as usize)
    }

    /// The neighbours as stored. Only the first [`len`](Self::len) entries are actors.
    #[inline]
    pub fn blocks(&self) -> &[[u32; BLOCK]] {
        &self.blocks
    }

    /// Whether `actor` is a neighbour.
    #[inline]
    pub fn contains(&self, actor: usize) -> bool {
        let actor = actor as u32;
        let block = match &self.blocks[..] {
            [only] => only,
            all => &all[all.partition_point(|block| block[0] <= actor).saturating_sub(1)],
        };
        u32x8::from_array(*block).simd_eq(u32x8::splat(actor)).any()
    }

    /// The number of actors in both lists.
    #[inline]
    pub fn count_common(&self, other: &Self) -> usize {
        let ([own], [others]) = (&self.blocks[..], &other.blocks[..]) else {
            return self.iter().filter(|&actor| other.contains(actor)).count();
        };
        let (own, mut found) = (u32x8::from_array(*own), u32x8::ZERO);
        others.iter().for_each(|&actor| found |= own.simd_eq(u32x8::splat(actor)));
        // A match is all ones, or -1. Vacancies match each other, and must not count.
        (found & !own.simd_eq(u32x8::splat(VACANT))).reduce_add().wrapping_neg() as usize
    }

    /// Removes an actor who is `present`, or inserts one who is not.
    #[inline]
    fn toggle(&mut self, actor: usize, present: bool) {
        let (actor, old_len) = (actor as u32, self.len);
        self.len = old_len + 1 - 2 * usize::from(present);
        if let ([block], ..BLOCK) = (&mut self.blocks[..], old_len) {
            // Both outcomes are computed, as a branch between them could not be predicted.
            let mut padded = [VACANT; BLOCK + 2];
            padded[0] = 0;
            padded[1..=BLOCK].copy_from_slice(block);
            let [before, old, after] = [0, 1, 2]
                .map(|shift| u32x8::from_array(std::array::from_fn(|k| padded[k + shift])));
            let (actor, present) =
                (u32x8::splat(actor), u32x8::splat(u32::from(present).wrapping_neg()));
            *block =
                old.simd_lt(actor).select(old, present.select(after, before.max(actor))).to_array();
            return;
        }
        self.blocks.resize(old_len.max(self.len).div_ceil(BLOCK), [VACANT; BLOCK]);
        let slots = self.blocks.as_flattened_mut();
        let place = slots.partition_point(|&slot| slot < actor);
        if present {
            slots.copy_within(place + 1..old_len, place);
            slots[self.len] = VACANT;
        } else {
            slots.copy_within(place..old_len, place + 1);
            slots[place] = actor;
        }
        self.blocks.truncate(self.len.div_ceil(BLOCK));
    }
}

/// A directed graph without loops on the actors `0..n`, or a two-mode one from them to other nodes.
///
/// Actors are indices: as with a slice, one that is out of range panics.
#[derive(Debug, PartialEq, Eq)]
pub struct Digraph {
    outgoing: Vec<Neighbors>,
    incoming: Vec<Neighbors>,
    tie_count: usize,
    two_mode: bool,
}

impl Clone for Digraph {
    fn clone(&self) -> Self {
        Self { outgoing: self.outgoing.clone(), incoming: self.incoming.clone(), ..*self }
    }

    /// Keeps this graph's buffers, so that restarting a simulation allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        self.outgoing.clone_from(&source.outgoing);
        self.incoming.clone_from(&source.incoming);
        (self.tie_count, self.two_mode) = (source.tie_count, source.two_mode);
    }
}

impl Digraph {
    /// A graph with no ties.
    pub fn new(actors: usize) -> Self {
        Self { two_mode: false, ..Self::two_mode(actors, actors) }
    }

    /// A two-mode graph with no ties. Its targets are numbered apart, so nothing in it is a loop.
    pub fn two_mode(actors: usize, nodes: usize) -> Self {
        let lists = |count| vec![Neighbors::new(); count];
        Self { outgoing: lists(actors), incoming: lists(nodes), tie_count: 0, two_mode: true }
    }

    /// A graph with these ties. Loops and repeats are ignored.
    pub fn from_ties(actors: usize, ties: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::new(actors).with_ties(ties)
    }

    /// A graph on the same nodes with only these ties.
    pub fn with_ties(&self, ties: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let empty = Self::two_mode(self.actor_count(), self.alter_count());
        let mut graph = Self { two_mode: self.two_mode, ..empty };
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
    #[inline]
    pub fn toggle(&mut self, source: usize, target: usize) {
        if source != target || self.two_mode {
            let present = self.has_tie(source, target);
            self.outgoing[source].toggle(target, present);
            self.incoming[target].toggle(source, present);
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
