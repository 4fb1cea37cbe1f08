//! The list that effects write to as they walk ego's neighbourhood.
//!
//! The lists here are a few entries long, so a mispredicted branch costs more than the work. They
//! are therefore copied in whole blocks.

use tieflow_graph::{BLOCK, Neighbors};

use crate::state::Ego;

/// A loop over a list of neighbours takes so many at a time, as its length could not be predicted.
pub(crate) const AT_ONCE: usize = BLOCK / 2;

/// Contributions to the alters near ego. Those to one alter add up, and ego's own are ignored.
#[derive(Default)]
pub(crate) struct Near {
    /// The list, then room that writes may spill into.
    alters: Vec<u32>,
    values: Vec<f64>,
    len: u32,
    /// By node; all zero between uses.
    sums: Vec<f64>,
}

impl Near {
    /// Adds `value` to the contribution of one alter.
    #[inline]
    pub fn add(&mut self, alter: usize, value: f64) {
        self.add_if(true, alter, value);
    }

    /// [`add`](Self::add) under a condition, without a branch.
    #[inline]
    pub fn add_if(&mut self, condition: bool, alter: usize, value: f64) {
        let at = self.len;
        self.write(at, [alter as u32], value);
        self.len = at + u32::from(condition);
    }

    /// Adds `value` to the contribution of each of `alters`.
    #[inline]
    pub fn add_all(&mut self, alters: &Neighbors, value: f64) {
        self.add_all_if(true, alters, value);
    }

    /// [`add_all`](Self::add_all) under a condition, without a branch.
    #[inline]
    pub fn add_all_if(&mut self, condition: bool, alters: &Neighbors, value: f64) {
        let (at, count) = (self.len, u32::from(condition) * alters.len() as u32);
        match alters.blocks() {
            &[only] => self.write(at, only, value),
            blocks => self.write_blocks(at, blocks, value),
        }
        self.len = at + count;
    }

    /// Adds to the contribution of every alter, which costs a pass over them all.
    #[inline]
    pub fn add_everyone(&mut self, ego: &Ego, value: impl Fn(usize) -> f64) {
        self.add_row(ego).iter_mut().enumerate().for_each(|(j, cell)| *cell = value(j));
    }

    /// Lists every alter, and returns their values to be written.
    #[inline]
    pub fn add_row(&mut self, ego: &Ego) -> &mut [f64] {
        let span = self.mark()..self.mark() + ego.ties.alter_count();
        if self.alters.len() < span.end {
            self.grow_and_write(span.end, [], 0.0);
        }
        self.alters[span.clone()].iter_mut().zip(0..).for_each(|(slot, alter)| *slot = alter);
        self.len = span.end as u32;
        &mut self.values[span]
    }

    /// The place of the next entry.
    #[inline]
    pub fn mark(&self) -> usize {
        self.len as usize
    }

    /// Multiplies each entry since `mark` by a function of its alter.
    #[inline]
    pub fn scale_since(&mut self, mark: usize, factor: impl Fn(usize) -> f64) {
        let span = mark..self.mark();
        for (value, &alter) in self.values[span.clone()].iter_mut().zip(&self.alters[span]) {
            *value *= factor(alter as usize);
        }
    }

    /// Of the entries since `mark`, keeps those whose alters are among `some`, or those that are not.
    #[inline]
    pub fn keep_since(&mut self, mark: usize, some: &Neighbors, among: bool) {
        self.leave_room();
        let span = mark..mark + (self.mark() - mark).next_multiple_of(BLOCK);
        let (alters, values) = (&self.alters[span.clone()], &mut self.values[span]);
        for (&alters, values) in alters.as_chunks().0.iter().zip(values.as_chunks_mut::<BLOCK>().0)
        {
            let mask = some.mask(alters);
            *values =
                std::array::from_fn(|k| if (mask[k] != 0) == among { values[k] } else { 0.0 });
        }
    }

    /// Makes one entry of those since `mark` that have the same node. Their sum, which must be whole,
    /// is replaced by `f` of it, unless it is zero.
    #[inline]
    pub fn merge_since(&mut self, ego: &Ego, mark: usize, f: impl Fn(i32) -> f64) {
        let span = mark..self.mark();
        self.sum_by_node(ego, mark);
        self.len = mark as u32;
        for k in span {
            let node = self.alters[k] as usize;
            let sum = std::mem::take(&mut self.sums[node]) as i32;
            let kept = self.mark();
            (self.alters[kept], self.values[kept]) = (node as u32, f(sum));
            self.len += u32::from(sum != 0);
        }
    }

    /// Replaces each entry since `mark` by those that `add` makes for its node.
    #[inline]
    pub fn expand_since(&mut self, mark: usize, add: impl Fn(&mut Self, usize)) {
        let old = mark..self.mark();
        old.clone().for_each(|k| add(self, self.alters[k] as usize));
        let new = old.end..self.mark();
        self.alters.copy_within(new.clone(), mark);
        self.values.copy_within(new, mark);
        self.len -= old.len() as u32;
    }

    #[inline]
    fn sum_by_node(&mut self, ego: &Ego, mark: usize) {
        if self.sums.is_empty() {
            self.sums = vec![0.0; ego.state.most_nodes()];
        }
        let span = mark..self.mark();
        for (&node, value) in self.alters[span.clone()].iter().zip(&self.values[span]) {
            self.sums[node as usize] += value;
        }
    }

    /// Removes the entries since `factor`. Each from `mark` up to there is multiplied by what they
    /// gave its alter, plus `rest` of that alter.
    pub fn scale_by_tail(
        &mut self,
        ego: &Ego,
        [mark, factor]: [usize; 2],
        rest: impl Fn(usize) -> f64,
    ) {
        self.sum_by_node(ego, factor);
        let (mut sums, tail) = (std::mem::take(&mut self.sums), factor..self.mark());
        self.len = factor as u32;
        self.scale_since(mark, |alter| sums[alter] + rest(alter));
        tail.for_each(|k| sums[self.alters[k] as usize] = 0.0);
        self.sums = sums;
    }

    #[inline]
    fn write<const N: usize>(&mut self, at: u32, alters: [u32; N], value: f64) {
        let at = at as usize;
        match (self.alters.get_mut(at..at + N), self.values.get_mut(at..at + N)) {
            (Some(slots), Some(values)) => {
                slots.copy_from_slice(&alters);
                values.fill(value);
            }
            _ => self.grow_and_write(at, alters, value),
        }
    }

    #[inline(never)]
    fn write_blocks(&mut self, at: u32, blocks: &[[u32; BLOCK]], value: f64) {
        (at..).step_by(BLOCK).zip(blocks).for_each(|(at, &block)| self.write(at, block, value));
    }

    #[cold]
    fn grow_and_write<const N: usize>(&mut self, at: usize, alters: [u32; N], value: f64) {
        self.alters.resize(2 * (at + N), 0);
        self.values.resize(2 * (at + N), 0.0);
        self.write(at as u32, alters, value);
    }

    /// Makes sure that a block can be read from any entry on.
    #[inline]
    pub fn leave_room(&mut self) {
        if self.alters.len() < self.mark() + BLOCK {
            self.grow_and_write(self.mark() + BLOCK, [], 0.0);
        }
    }

    /// The values of the entries, and whatever follows them.
    #[inline]
    pub fn values_and_room(&self) -> &[f64] {
        &self.values
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The contribution of one alter.
    #[inline]
    pub fn sum_for(&self, alter: usize) -> f64 {
        let (alters, values) = self.entries();
        let own = alters.iter().zip(values).filter(|&(&other, _)| other as usize == alter);
        own.map(|(_, &value)| value).sum()
    }

    /// The alters, and the value of each.
    #[inline]
    pub fn entries(&self) -> (&[u32], &[f64]) {
        (&self.alters[..self.len as usize], &self.values[..self.len as usize])
    }
}
