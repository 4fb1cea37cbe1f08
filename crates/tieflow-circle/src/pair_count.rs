//! A pair of nodes with a count.

use rayon::prelude::*;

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

    /// Sorts a list, and adds up the counts of each pair.
    pub fn merge(pairs: &mut Vec<Self>) {
        // Rayon sorts a short list on the calling thread.
        pairs.par_sort_unstable_by_key(Self::key);
        pairs.dedup_by(|repeat, first| {
            let is_repeat = repeat.key() == first.key();
            first.count += if is_repeat { repeat.count } else { 0 };
            is_repeat
        });
    }
}
