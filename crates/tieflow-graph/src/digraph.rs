//! A directed graph that changes one tie at a time, in memory linear in its ties.

use smallvec::{SmallVec, smallvec};

/// Neighbours are stored in blocks of this many, so that a short list is searched or copied
/// with one vector instruction and no branch on its length.
pub const BLOCK: usize = 8;

const VACANT: u32 = u32::MAX;

/// The actors at the other end of one actor's outgoing, or incoming, ties, in no set order.
#[derive(Clone, Debug)]
pub struct Neighbors {
    blocks: SmallVec<[[u32; BLOCK]; 1]>,
    len: usize,
}

impl Neighbors {
    fn new() -> Self {
        Self { blocks: smallvec![[VACANT; BLOCK]], len: 0 }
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
        self.blocks.iter().fold(false, |found, block| found | block.contains(&actor))
    }

    #[inline]
    fn push(&mut self, actor: usize) {
        if self.len == self.blocks.len() * BLOCK {
            self.blocks.push([VACANT; BLOCK]);
        }
        self.blocks.as_flattened_mut()[self.len] = actor as u32;
        self.len += 1;
    }

    #[inline]
    fn remove(&mut self, actor: usize) {
        self.len -= 1;
        let slots = self.blocks.as_flattened_mut();
        let last = std::mem::replace(&mut slots[self.len], VACANT);
        for slot in slots {
            *slot = if *slot == actor as u32 { last } else { *slot };
        }
        self.blocks.truncate(self.len.div_ceil(BLOCK).max(1));
    }
}

/// Which way a tie is followed from an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To those whom the actor names.
    Out,
    /// To those who name the actor.
    In,
}

/// A directed graph without loops on the actors `0..n`.
///
/// Actors are indices: as with a slice, one that is out of range panics.
#[derive(Clone, Debug)]
pub struct Digraph {
    outgoing: Vec<Neighbors>,
    incoming: Vec<Neighbors>,
    tie_count: usize,
}

impl Digraph {
    /// A graph with no ties.
    pub fn new(actors: usize) -> Self {
        let lists = vec![Neighbors::new(); actors];
        Self { outgoing: lists.clone(), incoming: lists, tie_count: 0 }
    }

    /// A graph with these ties. Loops and repeats are ignored.
    pub fn from_ties(actors: usize, ties: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut graph = Self::new(actors);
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

    /// The neighbours of `actor` in one direction.
    #[inline]
    pub fn neighbors(&self, actor: usize, direction: Direction) -> &Neighbors {
        match direction {
            Direction::Out => self.outgoing(actor),
            Direction::In => self.incoming(actor),
        }
    }

    /// Whether `source` names `target`.
    #[inline]
    pub fn has_tie(&self, source: usize, target: usize) -> bool {
        self.outgoing[source].contains(target)
    }

    /// Every tie, as `(source, target)`.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let lists = self.outgoing.iter().enumerate();
        lists.flat_map(|(source, targets)| targets.iter().map(move |target| (source, target)))
    }

    /// Whether every tie is returned.
    pub fn is_symmetric(&self) -> bool {
        self.ties().all(|(source, target)| self.has_tie(target, source))
    }

    /// Makes a tie present or absent. A loop is ignored.
    #[inline]
    pub fn set(&mut self, source: usize, target: usize, present: bool) {
        if source == target || self.has_tie(source, target) == present {
            return;
        }
        if present {
            self.outgoing[source].push(target);
            self.incoming[target].push(source);
            self.tie_count += 1;
        } else {
            self.outgoing[source].remove(target);
            self.incoming[target].remove(source);
            self.tie_count -= 1;
        }
    }

    /// Creates the tie if it is absent, and dissolves it if it is present.
    #[inline]
    pub fn toggle(&mut self, source: usize, target: usize) {
        self.set(source, target, !self.has_tie(source, target));
    }
}

impl PartialEq for Digraph {
    fn eq(&self, other: &Self) -> bool {
        self.actor_count() == other.actor_count()
            && self.tie_count == other.tie_count
            && self.ties().all(|(source, target)| other.has_tie(source, target))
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
            prop_assert_eq!(&graph.ties().collect::<BTreeSet<_>>(), &pairs);
            for (source, target) in (0..3).flat_map(|i| (0..30).map(move |j| (i, j))) {
                let present = pairs.contains(&(source, target));
                prop_assert_eq!(graph.has_tie(source, target), present);
                prop_assert_eq!(graph.incoming(target).contains(source), present);
            }
        }
    }
}
