//! The *sign* of each alter: 1 if ego may create the tie, -1 if it may dissolve it, and otherwise 0.

use aligned_vec::{AVec, avec};
use fearless_simd::prelude::*;
use fearless_simd::{i8x64, mask8x64};
use tieflow_graph::{CHUNK, Digraph, MOST_CHUNKS};

use crate::data::Restrictions;
use crate::engine::lanes::{LANES, block};
use crate::state::Ego;

/// One period's restrictions, with what they settle beforehand.
pub(super) struct Rules<'m> {
    pub restrictions: &'m Restrictions,
    depend_on_ties: bool,
    full_degree: usize,
    /// For each actor of a network with matrices, a bit for each alter to whom its tie is not fixed.
    free: Vec<u64>,
}

impl<'m> Rules<'m> {
    pub fn new(restrictions: &'m Restrictions) -> Self {
        let shape: &Digraph = &restrictions.fixed;
        let mut free = Vec::new();
        if let Some(chunks) = shape.matrices().map(|[outgoing, _]| outgoing.chunks()) {
            free.resize(chunks, 0);
            (0..shape.alter_count()).for_each(|alter| free[alter / CHUNK] |= 1 << (alter % CHUNK));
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
    signs: AVec<[i8; CHUNK]>,
}

impl<'p> Alters<'p> {
    /// For a row of so many vectors.
    pub fn new(rules: &'p Rules<'p>, vectors: usize) -> Self {
        Self { rules, signs: avec![[0; CHUNK]; (vectors * LANES).div_ceil(CHUNK).max(MOST_CHUNKS)] }
    }

    /// By vector, the signs that were found last.
    #[inline(always)]
    pub fn signs(&self) -> &[[i8; LANES]] {
        self.signs.as_flattened().as_chunks().0
    }

    /// Finds them from ego's row of `N` chunks in the network's matrix.
    #[inline(always)]
    pub fn find_in_row<S: Simd, const N: usize>(&mut self, ego: &Ego, ties: [i8x64<S>; N]) {
        let (simd, creates) = (ties[0].simd, ego.outgoing().len() < self.rules.full_degree);
        let free = block::<_, N>(&self.rules.free, (ego.actor * N) as u32);
        for ((signs, &ties), &free) in self.signs[..N].iter_mut().zip(&ties).zip(free) {
            let all = -ties | i8::from(creates);
            mask8x64::from_bitmask(simd, free)
                .select(all, i8x64::splat(simd, 0))
                .store_array(signs);
        }
        if self.rules.depend_on_ties || ego.state.has_absent() {
            self.close_by_state(ego);
        }
    }

    /// Likewise in a network without matrices.
    #[inline(never)]
    pub fn find_in_list(&mut self, ego: &Ego) {
        let (restrictions, signs) = (self.rules.restrictions, self.signs.as_flattened_mut());
        signs[..ego.ties.alter_count()].fill(restrictions.may_create(ego).into());
        ego.outgoing().iter().for_each(|alter| signs[alter] = -1);
        restrictions.fixed_for(ego.actor, |alter| signs[alter] = 0);
        self.close_by_state(ego);
    }

    #[inline(never)]
    fn close_by_state(&mut self, ego: &Ego) {
        let (restrictions, signs) = (self.rules.restrictions, self.signs.as_flattened_mut());
        restrictions.absent(ego, |alter| signs[alter] = 0);
        restrictions.rule_out_by_ties(ego, 0..ego.ties.alter_count(), |alter| signs[alter] = 0);
    }
}
