//! One actor's ties in one direction.

use std::hint::select_unpredictable;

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

/// A list of up to this many blocks is compared whole, which is quicker than searching it.
const FEW_BLOCKS: usize = 4;

/// A short list once an actor is inserted or removed, given with the entry on either side of it.
#[inline(always)]
fn toggled(entries: &[u32; BLOCK + 2], actor: u32, is_removed: bool) -> [u32; BLOCK] {
    // Both are done, one of them to no effect, as a branch between them could not be predicted.
    let inserted = select_unpredictable(is_removed, VACANT, actor);
    let last_kept = select_unpredictable(is_removed, actor.wrapping_sub(1), VACANT);
    let (old, after) = (lanes(|k| entries[k + 1]), lanes(|k| entries[k + 2]));
    let before = lanes(|k| entries[k]) & lanes(|k| if k == 0 { 0 } else { !0 });
    let grown = before.max(old.min(lanes(|_| inserted)));
    old.simd_gt(lanes(|_| last_kept)).select(after, grown).to_array().map(|own| own as u32)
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

/// The actors at the other end of one actor's outgoing, or incoming, ties, in ascending order.
#[derive(Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Neighbors {
    /// The degree, a block, and a vacancy, so that the block can be read shifted either way. It is
    /// the list if that fits, which in a large graph spares a second wait for memory, or else vacant.
    short: [u32; BLOCK + 2],
    /// The list otherwise, in no more blocks than are needed.
    long: Vec<[u32; BLOCK]>,
}

impl Clone for Neighbors {
    fn clone(&self) -> Self {
        Self { long: self.long.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if self.len().max(source.len()) > BLOCK {
            self.long.clone_from(&source.long);
        }
        self.short = source.short;
    }
}

impl Neighbors {
    pub(crate) const fn new() -> Self {
        let mut short = [VACANT; BLOCK + 2];
        short[0] = 0;
        Self { short, long: Vec::new() }
    }

    /// The degree.
    #[inline]
    pub fn len(&self) -> usize {
        self.short[0] as usize
    }

    /// Whether the degree is zero.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The neighbours.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.blocks().as_flattened()[..self.len()].iter().map(|&actor| actor as usize)
    }

    /// The neighbours as stored. Only the first [`len`](Self::len) entries are actors.
    #[inline]
    pub fn blocks(&self) -> &[[u32; BLOCK]] {
        if self.len() <= BLOCK { self.short[1..=BLOCK].as_chunks().0 } else { &self.long }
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
        if self.len().max(other.len()) > BLOCK {
            return self.count_common_by_search(other);
        }
        count_among(&self.blocks()[0], &other.short[1..=BLOCK])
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
        let (shorter, longer) =
            if self.len() <= other.len() { (self, other) } else { (other, self) };
        if longer.len() > FEW_BLOCKS * BLOCK {
            return shorter.iter().filter(|&actor| longer.contains(actor)).count();
        }
        shorter.blocks().iter().map(|own| count_among(own, longer.blocks().as_flattened())).sum()
    }

    /// Inserts an actor who is absent, with a `growth` of 1, or removes one who is present, with -1.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, actor: usize, growth: i32) {
        let (actor, old_len) = (actor as u32, self.short[0]);
        let len = old_len.wrapping_add_signed(growth);
        if old_len + len > 2 * BLOCK as u32 {
            self.toggle_in_long(actor, [old_len as usize, len as usize]);
        } else {
            let block = toggled(&self.short, actor, growth < 0);
            self.short[1..=BLOCK].copy_from_slice(&block);
        }
        self.short[0] = len;
    }

    /// The same for a list that is long before or after.
    fn toggle_in_long(&mut self, actor: u32, [old_len, len]: [usize; 2]) {
        let short = &mut self.short[1..=BLOCK].as_chunks_mut().0[0];
        if old_len == BLOCK {
            self.long.push(std::mem::replace(short, [VACANT; BLOCK]));
        }
        if len > self.long.len() * BLOCK {
            self.long.push([VACANT; BLOCK]);
        }
        let (slots, is_removed) = (self.long.as_flattened_mut(), len < old_len);
        let place = slots.partition_point(|&slot| slot < actor);
        slots.copy_within(
            place + usize::from(is_removed)..old_len,
            place + usize::from(!is_removed),
        );
        let (place, entry) = select_unpredictable(is_removed, (len, VACANT), (place, actor));
        slots[place] = entry;
        self.long.truncate(len.div_ceil(BLOCK));
        if len == BLOCK {
            *short = self.long.remove(0);
        }
    }
}
