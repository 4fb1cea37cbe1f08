//! One actor's ties in one direction.

use wide::u32x8;

/// Neighbours are stored in blocks of this many, so that a short list is searched or copied
/// with one vector instruction and no branch on its length.
pub const BLOCK: usize = 8;

const VACANT: u32 = u32::MAX;

/// The actors at the other end of one actor's outgoing, or incoming, ties, in ascending order.
#[derive(Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Neighbors {
    /// The list if it fits, which in a large graph spares a second wait for memory. Otherwise vacant.
    short: [[u32; BLOCK]; 1],
    /// The list otherwise, in no more blocks than are needed.
    long: Vec<[u32; BLOCK]>,
    len: usize,
}

impl Clone for Neighbors {
    fn clone(&self) -> Self {
        Self { long: self.long.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if self.len.max(source.len) > BLOCK {
            self.long.clone_from(&source.long);
        }
        (self.short, self.len) = (source.short, source.len);
    }
}

impl Neighbors {
    pub(crate) fn new() -> Self {
        Self { short: [[VACANT; BLOCK]], long: Vec::new(), len: 0 }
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
        self.blocks().as_flattened()[..self.len].iter().map(|&actor| actor as usize)
    }

    /// The neighbours as stored. Only the first [`len`](Self::len) entries are actors.
    #[inline]
    pub fn blocks(&self) -> &[[u32; BLOCK]] {
        if self.len <= BLOCK { &self.short } else { &self.long }
    }

    /// Whether `actor` is a neighbour.
    #[inline]
    pub fn contains(&self, actor: usize) -> bool {
        let actor = actor as u32;
        let block = match self.blocks() {
            [only] => only,
            all => &all[all.partition_point(|block| block[0] <= actor).saturating_sub(1)],
        };
        u32x8::from_array(*block).simd_eq(u32x8::splat(actor)).any()
    }

    /// For each of a block of actors, all ones if it is a neighbour, and otherwise zero.
    #[inline]
    pub fn mask(&self, actors: [u32; BLOCK]) -> [u32; BLOCK] {
        let (actors, mut found) = (u32x8::from_array(actors), u32x8::ZERO);
        for block in self.blocks() {
            block.iter().for_each(|&actor| found |= actors.simd_eq(u32x8::splat(actor)));
        }
        found.to_array()
    }

    /// The number of actors in both lists.
    #[inline(always)]
    pub fn count_common(&self, other: &Self) -> usize {
        let ([own], [others]) = (self.blocks(), other.blocks()) else {
            return self.count_common_by_search(other);
        };
        let (own, mut found) = (u32x8::from_array(*own), u32x8::ZERO);
        others.iter().for_each(|&actor| found |= own.simd_eq(u32x8::splat(actor)));
        // A match is all ones, or -1. Vacancies match each other, and must not count.
        (found & !own.simd_eq(u32x8::splat(VACANT))).reduce_add().wrapping_neg() as usize
    }

    fn count_common_by_search(&self, other: &Self) -> usize {
        self.iter().filter(|&actor| other.contains(actor)).count()
    }

    /// Removes an actor who is `present`, or inserts one who is not.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, actor: usize, present: bool) {
        let (actor, old_len) = (actor as u32, self.len);
        self.len = old_len + 1 - 2 * usize::from(present);
        if old_len.max(self.len) > BLOCK {
            return self.toggle_in_long(actor, old_len);
        }
        // Both outcomes are computed, as a branch between them could not be predicted.
        let mut padded = [VACANT; BLOCK + 2];
        padded[0] = 0;
        padded[1..=BLOCK].copy_from_slice(&self.short[0]);
        let [before, old, after] =
            [0, 1, 2].map(|shift| u32x8::from_array(std::array::from_fn(|k| padded[k + shift])));
        let (actor, present) =
            (u32x8::splat(actor), u32x8::splat(u32::from(present).wrapping_neg()));
        self.short[0] =
            old.simd_lt(actor).select(old, present.select(after, before.max(actor))).to_array();
    }

    fn toggle_in_long(&mut self, actor: u32, old_len: usize) {
        if old_len == BLOCK {
            self.long.push(std::mem::replace(&mut self.short[0], [VACANT; BLOCK]));
        }
        self.long.resize(old_len.max(self.len).div_ceil(BLOCK), [VACANT; BLOCK]);
        let slots = self.long.as_flattened_mut();
        let place = slots.partition_point(|&slot| slot < actor);
        if self.len < old_len {
            slots.copy_within(place + 1..old_len, place);
            slots[self.len] = VACANT;
        } else {
            slots.copy_within(place..old_len, place + 1);
            slots[place] = actor;
        }
        self.long.truncate(self.len.div_ceil(BLOCK));
        if self.len == BLOCK {
            self.short[0] = self.long.remove(0);
        }
    }
}
