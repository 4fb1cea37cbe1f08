//! Whom ego names, and to whom it may change its tie, as a bit for each alter.

use fearless_simd::i8x64;
use fearless_simd::prelude::*;
use tieflow_graph::{CHUNK, Digraph, MOST_CHUNKS};

use crate::data::Restrictions;
use crate::engine::lanes::{LANES, Mask, block};
use crate::state::Ego;

/// The bits of one chunk of a row.
type Chunk = [Mask; CHUNK / LANES];

/// One period's restrictions, with what they settle beforehand.
pub(super) struct Rules<'m> {
    pub restrictions: &'m Restrictions,
    depend_on_ties: bool,
    full_degree: usize,
    /// A row for each actor of a network with matrices, of the alters to whom its tie is not fixed.
    /// Otherwise one row of all alters.
    free: Vec<u64>,
}

impl<'m> Rules<'m> {
    pub fn new(restrictions: &'m Restrictions) -> Self {
        let shape: &Digraph = &restrictions.fixed;
        let of_matrices = shape.matrices().map(|[outgoing, _]| outgoing.chunks());
        let chunks = of_matrices.unwrap_or(shape.alter_count().div_ceil(CHUNK));
        let mut free = vec![0; chunks];
        (0..shape.alter_count()).for_each(|alter| free[alter / CHUNK] |= 1 << (alter % CHUNK));
        if of_matrices.is_some() {
            free = free.repeat(shape.actor_count());
            for (actor, row) in free.chunks_mut(chunks).enumerate() {
                restrictions
                    .fixed_for(actor, |alter| row[alter / CHUNK] &= !(1 << (alter % CHUNK)));
            }
        }
        let (depend_on_ties, full_degree) =
            (restrictions.depend_on_ties(), restrictions.full_degree());
        Self { restrictions, depend_on_ties, full_degree, free }
    }
}

pub(super) struct Alters<'p> {
    pub rules: &'p Rules<'p>,
    named: Vec<Chunk>,
    open: Vec<Chunk>,
}

impl<'p> Alters<'p> {
    /// For a row of so many vectors.
    pub fn new(rules: &'p Rules<'p>, vectors: usize) -> Self {
        let none = vec![Chunk::default(); (vectors * LANES).div_ceil(CHUNK).max(MOST_CHUNKS)];
        Self { rules, named: none.clone(), open: none }
    }

    /// By vector of a block, those whom ego names.
    #[inline(always)]
    pub fn named<const W: usize>(&self, first: u32) -> &[Mask] {
        block::<_, W>(self.named.as_flattened(), first)
    }

    /// Likewise those whose ties may change.
    #[inline(always)]
    pub fn open<const W: usize>(&self, first: u32) -> &[Mask] {
        block::<_, W>(self.open.as_flattened(), first)
    }

    /// Finds both, from ego's row of `N` chunks in the network's matrix.
    #[inline(always)]
    pub fn find_in_row<S: Simd, const N: usize>(&mut self, ego: &Ego, ties: [i8x64<S>; N]) {
        let creatable = u64::from(ego.outgoing().len() < self.rules.full_degree).wrapping_neg();
        let free = block::<_, N>(&self.rules.free, (ego.actor * N) as u32);
        let (named, open) = (&mut self.named[..N], &mut self.open[..N]);
        for chunk in 0..N {
            let bits = ties[chunk].simd_gt(0).to_bitmask();
            (named[chunk], open[chunk]) = (split(bits), split(free[chunk] & (bits | creatable)));
        }
        if self.rules.depend_on_ties || ego.state.has_absent() {
            self.close_by_state(ego);
        }
    }

    /// Likewise in a network without matrices.
    #[inline(never)]
    pub fn find_in_list(&mut self, ego: &Ego) {
        self.named.fill(Chunk::default());
        let named = self.named.as_flattened_mut();
        ego.outgoing().iter().for_each(|alter| named[alter / LANES] |= 1 << (alter % LANES));
        match self.rules.restrictions.may_create(ego) {
            true => {
                self.open.iter_mut().zip(&self.rules.free).for_each(|(own, &all)| *own = split(all))
            }
            false => self.open.clone_from(&self.named),
        }
        self.rules.restrictions.fixed_for(ego.actor, |alter| self.close(alter));
        self.close_by_state(ego);
    }

    #[inline(never)]
    fn close_by_state(&mut self, ego: &Ego) {
        let restrictions = self.rules.restrictions;
        restrictions.absent(ego, |alter| self.close(alter));
        restrictions.rule_out_by_ties(ego, 0..ego.ties.alter_count(), |alter| self.close(alter));
    }

    #[inline(always)]
    fn close(&mut self, alter: usize) {
        self.open.as_flattened_mut()[alter / LANES] &= !(1 << (alter % LANES));
    }
}

#[inline(always)]
fn split(bits: u64) -> Chunk {
    [bits as Mask, (bits >> 16) as Mask, (bits >> 32) as Mask, (bits >> 48) as Mask]
}
