//! A pair of nodes with a count.

use rayon::prelude::*;

/// A shorter list is sorted on the calling thread.
const PARALLEL_SORT: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PairCount {
    pub a: u32,
    pub b: u32,
    pub count: u32,
}

impl PairCount {
    fn key(&self) -> u64 {
        u64::from(self.a) << 32 | u64::from(self.b)
    }

    /// The count of the pair with `b`, among one node's pairs in order; zero if there is none.
    pub fn of(pairs: &[Self], b: usize) -> u32 {
        pairs.binary_search_by_key(&(b as u32), |pair| pair.b).map_or(0, |k| pairs[k].count)
    }

    /// Sorts a list, and adds up the counts of each pair.
    pub fn merge(pairs: &mut Vec<Self>) {
        // Rayon's sort is only of use with other threads to share a long list.
        match pairs.len() >= PARALLEL_SORT && rayon::current_num_threads() > 1 {
            true => pairs.par_sort_unstable_by_key(Self::key),
            false => pairs.sort_unstable_by_key(Self::key),
        }
        pairs.dedup_by(|repeat, first| {
            let is_repeat = repeat.key() == first.key();
            first.count += if is_repeat { repeat.count } else { 0 };
            is_repeat
        });
    }
}
