//! Scratch space for the effects that walk ego's neighbourhood.
//!
//! The lists here are a few entries long, so a mispredicted branch costs more than the work. They
//! are therefore copied in whole blocks and walked in one flat loop.

use tieflow_graph::{BLOCK, Direction, Neighbors};

use crate::state::Ego;

/// Contributions to the alters near ego. Those to one alter add up, and ego's own are ignored.
#[derive(Default)]
pub(crate) struct Near {
    /// The list, then room that writes may spill into.
    alters: Vec<u32>,
    values: Vec<f32>,
    len: u32,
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
        self.write(at, [alter as u32], value as f32);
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
            &[only] => self.write(at, only, value as f32),
            blocks => self.write_blocks(at, blocks, value as f32),
        }
        self.len = at + count;
    }

    /// Fills the last block with entries of value zero, and returns the number of blocks.
    #[inline]
    pub fn pad(&mut self, filler: [u32; BLOCK]) -> usize {
        let at = self.len;
        self.write(at, filler, 0.0);
        self.len = at.next_multiple_of(BLOCK as u32);
        self.len as usize / BLOCK
    }

    #[inline]
    fn write<const N: usize>(&mut self, at: u32, alters: [u32; N], value: f32) {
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
    fn write_blocks(&mut self, at: u32, blocks: &[[u32; BLOCK]], value: f32) {
        (at..).step_by(BLOCK).zip(blocks).for_each(|(at, &block)| self.write(at, block, value));
    }

    #[cold]
    fn grow_and_write<const N: usize>(&mut self, at: usize, alters: [u32; N], value: f32) {
        self.alters.resize(2 * (at + N), 0);
        self.values.resize(2 * (at + N), 0.0);
        self.write(at as u32, alters, value);
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The alters, and the value of each.
    #[inline]
    pub fn entries(&self) -> (&[u32], &[f32]) {
        (&self.alters[..self.len as usize], &self.values[..self.len as usize])
    }
}

/// The directions of the two steps of a two-path from ego.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Route(pub Direction, pub Direction);

impl Route {
    /// `ego -> h -> alter`.
    pub const FORWARD: Self = Self(Direction::Out, Direction::Out);
}

/// The number of two-paths of one route from ego to each actor, ego included.
pub(crate) struct PathCounts {
    pub route: Route,
    counts: Vec<u32>,
    /// The end of every path, then compacted to each end once.
    ends: Vec<u32>,
    reached: usize,
}

impl PathCounts {
    pub fn new(route: Route, actors: usize) -> Self {
        Self { route, counts: vec![0; actors], ends: Vec::new(), reached: 0 }
    }

    pub fn count_from(&mut self, ego: &Ego) {
        self.ends[..self.reached].iter().for_each(|&end| self.counts[end as usize] = 0);
        self.ends.clear();
        for middle in ego.ties.neighbors(ego.actor, self.route.0).iter() {
            let (before, ends) = (self.ends.len(), ego.ties.neighbors(middle, self.route.1));
            ends.blocks().iter().for_each(|block| self.ends.extend_from_slice(block));
            self.ends.truncate(before + ends.len());
        }
        let (ends, counts) = (&mut self.ends[..], &mut self.counts[..]);
        let mut distinct = 0;
        for path in 0..ends.len() {
            let end = ends[path];
            let count = &mut counts[end as usize];
            ends[distinct] = end;
            distinct += usize::from(*count == 0);
            *count += 1;
        }
        self.reached = distinct;
    }

    /// The number of paths to `actor`.
    #[inline]
    pub fn to(&self, actor: usize) -> usize {
        self.counts[actor] as usize
    }

    /// The actors with at least one path.
    #[inline]
    pub fn reached(&self) -> impl Iterator<Item = usize> + '_ {
        self.ends[..self.reached].iter().map(|&end| end as usize)
    }
}
