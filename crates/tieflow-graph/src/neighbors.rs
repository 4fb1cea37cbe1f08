//! One actor's ties in one direction.

use wide::i32x8;

/// Neighbours are stored in blocks of this many, so that a short list is searched or copied
/// with one vector instruction and no branch on its length.
pub const BLOCK: usize = 8;

/// The largest value that is also positive when signed, as which every processor can compare it.
const VACANT: u32 = i32::MAX as u32;

#[inline(always)]
fn lanes(actor: impl Fn(usize) -> u32) -> i32x8 {
    i32x8::from_array(std::array::from_fn(|lane| actor(lane) as i32))
}

/// A list of up to this many blocks is rewritten whole, which is quicker than finding a place in it.
const FEW_BLOCKS: usize = 8;

/// A block of a list from which an actor who is `present` is removed, or into which one is
/// inserted, given the entries on either side of the block.
#[inline(always)]
fn toggled(
    block: [u32; BLOCK],
    [previous, next]: [u32; 2],
    actor: u32,
    present: bool,
) -> [u32; BLOCK] {
    // Both outcomes are computed, as a branch between them could not be predicted.
    let (actor, mask, mut new) = (actor as i32, -i32::from(present), [0; BLOCK]);
    for k in 0..BLOCK {
        let before = if k > 0 { block[k - 1] } else { previous } as i32;
        let after = if k + 1 < BLOCK { block[k + 1] } else { next } as i32;
        let (old, shifted) = (block[k] as i32, after & mask | before.max(actor) & !mask);
        new[k] = if old < actor { old } else { shifted } as u32;
    }
    new
}

/// The actors of a block who are among some others.
#[inline(always)]
fn count_among(block: &[u32; BLOCK], others: &[u32]) -> usize {
    let (own, mut found) = (lanes(|k| block[k]), i32x8::ZERO);
    for &actor in others {
        found |= own.simd_eq(lanes(|_| actor));
    }
    // A match is -1. Vacancies match each other, and must not count.
    -(found & !own.simd_eq(lanes(|_| VACANT))).reduce_add() as usize
}

/// Removes an actor who is `present` from a list, or inserts one for whom it has room.
#[inline(always)]
fn rewrite(blocks: &mut [[u32; BLOCK]], actor: u32, present: bool) {
    let mut previous = 0;
    for k in 0..blocks.len() {
        let (block, next) = (blocks[k], blocks.get(k + 1).map_or(VACANT, |next| next[0]));
        blocks[k] = toggled(block, [previous, next], actor, present);
        previous = block[BLOCK - 1];
    }
}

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
    pub(crate) const fn new() -> Self {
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
        if actor >= VACANT as usize {
            return false;
        }
        let actor = actor as u32;
        let block = match self.blocks() {
            [only] => only,
            all => &all[all.partition_point(|block| block[0] <= actor).saturating_sub(1)],
        };
        lanes(|k| block[k]).simd_eq(lanes(|_| actor)).any()
    }

    /// For each of a block of actors, -1 if it is a neighbour, and otherwise 0. An entry of
    /// [`blocks`](Self::blocks) that is no actor may give either.
    #[inline]
    pub fn mask(&self, actors: [u32; BLOCK]) -> [i32; BLOCK] {
        let (actors, mut found) = (lanes(|k| actors[k]), i32x8::ZERO);
        for &actor in self.blocks().as_flattened() {
            found |= actors.simd_eq(lanes(|_| actor));
        }
        found.to_array()
    }

    /// The number of actors in both lists.
    #[inline(always)]
    pub fn count_common(&self, other: &Self) -> usize {
        if self.len.max(other.len) > BLOCK {
            return self.count_common_by_search(other);
        }
        count_among(&self.short[0], &other.short[0])
    }

    /// Has the processor fetch the list from memory while it does other work.
    #[inline(always)]
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "no safe call prefetches"))]
    pub fn prefetch(&self) {
        // SAFETY: every x86-64 processor has the instruction, which cannot fault.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(self).cast());
        }
    }

    fn count_common_by_search(&self, other: &Self) -> usize {
        // Going through a hub's list for each of its ties would cost the square of its degree.
        let (shorter, longer) = if self.len <= other.len { (self, other) } else { (other, self) };
        if longer.len > FEW_BLOCKS / 2 * BLOCK {
            return shorter.iter().filter(|&actor| longer.contains(actor)).count();
        }
        shorter.blocks().iter().map(|own| count_among(own, longer.blocks().as_flattened())).sum()
    }

    /// Removes an actor who is `present`, or inserts one who is not.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, actor: usize, present: bool) {
        let (actor, old_len) = (actor as u32, self.len);
        self.len = old_len + 1 - 2 * usize::from(present);
        let most = old_len.max(self.len);
        if most > BLOCK && (most % BLOCK == 1 || most > FEW_BLOCKS * BLOCK) {
            return self.toggle_in_long(actor, old_len);
        }
        rewrite(if most > BLOCK { &mut self.long } else { &mut self.short }, actor, present);
    }

    /// The same for a list that gains or loses a block, or has many.
    fn toggle_in_long(&mut self, actor: u32, old_len: usize) {
        if old_len == BLOCK {
            self.long.push(std::mem::replace(&mut self.short[0], [VACANT; BLOCK]));
        }
        self.long.resize(old_len.max(self.len).div_ceil(BLOCK), [VACANT; BLOCK]);
        let present = self.len < old_len;
        if self.long.len() <= FEW_BLOCKS {
            rewrite(&mut self.long, actor, present);
        } else {
            let slots = self.long.as_flattened_mut();
            let place = slots.partition_point(|&slot| slot < actor);
            if present {
                slots.copy_within(place + 1..old_len, place);
                slots[self.len] = VACANT;
            } else {
                slots.copy_within(place..old_len, place + 1);
                slots[place] = actor;
            }
        }
        self.long.truncate(self.len.div_ceil(BLOCK));
        if self.len == BLOCK {
            self.short[0] = self.long.remove(0);
        }
    }
}
