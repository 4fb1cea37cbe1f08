//! The weights of the options of each step, which can be changed and changed back.
//!
//! A dense row has a *cell* for every alter. A sparse row has one for each alter near ego and for the
//! chosen one, and keeps only the sum of the weights of the others, who are *far*.

use std::ops::Range;

use super::lists::Lists;

/// The sums of one step's row.
#[derive(Clone, Copy, Default)]
pub(super) struct Head {
    /// Of the weights that create a tie, and of those that dissolve one.
    pub sums: [f64; 2],
    /// What ego's own terms multiply those by.
    pub factors: [f64; 2],
    /// The cell of the alter whose tie was toggled, or ego's if none was.
    pub chosen: u32,
    pub is_change: bool,
    pub outdegree: u16,
}

impl Head {
    #[inline(always)]
    fn total(&self) -> f64 {
        1.0 + self.factors[0] * self.sums[0] + self.factors[1] * self.sums[1]
    }
}

/// A total that falls to this share of itself has lost too many digits, and is summed anew.
const LEAST_SHARE: f64 = 1e-4;

/// Whether a difference of two sums is precise enough, given the greater of them.
#[inline(always)]
pub(super) fn has_digits(difference: f64, greater: f64) -> bool {
    difference >= LEAST_SHARE * greater
}

/// The sums of the positive weights and, negated, of the negative ones.
#[inline(always)]
pub(super) fn signed_sums(weights: &[f64]) -> [f64; 2] {
    let (chunks, rest) = weights.as_chunks::<4>();
    let mut last = [0.0; 4];
    last[..rest.len()].copy_from_slice(rest);
    let (mut creating, mut dissolving) = ([0.0; 4], [0.0; 4]);
    for chunk in chunks.iter().chain([&last]) {
        for lane in 0..4 {
            let positive = if chunk[lane] > 0.0 { chunk[lane] } else { 0.0 };
            creating[lane] += positive;
            dissolving[lane] += positive - chunk[lane];
        }
    }
    [creating, dissolving].map(|[a, b, c, d]| (a + c) + (b + d))
}

#[derive(Default)]
pub(super) struct Rows {
    actors: usize,
    /// By step.
    pub heads: Vec<Head>,
    /// By cell: the weight, negated if it dissolves a tie and zero if it is ruled out; and the number
    /// of the code.
    weights: Vec<f64>,
    codes: Vec<u32>,
    pub is_sparse: bool,
    /// Empty unless the rows are sparse.
    pub lists: Lists,
    saved: Vec<Saved>,
    /// Each after its step.
    saved_heads: Vec<(usize, Head)>,
    /// The steps that have got a cell, each with the sum that its far alters had.
    saved_lists: Vec<(usize, f64)>,
}

/// What an option had, with the sums of its step.
#[derive(Clone, Copy)]
struct Saved {
    id: u32,
    cell: u32,
    code: u32,
    weight: f64,
    creating: f64,
    dissolving: f64,
}

impl Rows {
    pub fn new(actors: usize, is_sparse: bool) -> Self {
        Self { actors, is_sparse, ..Self::default() }
    }

    #[inline(always)]
    fn cells(&self, id: usize) -> Range<usize> {
        if self.is_sparse { self.lists.cells(id) } else { id * self.actors..(id + 1) * self.actors }
    }

    #[inline(always)]
    pub fn dense_cell(&self, id: usize, alter: usize) -> usize {
        id * self.actors + alter
    }

    /// Makes room for a step, and returns its weights and codes. A sparse row has just these alters.
    #[inline(always)]
    pub fn open(&mut self, id: usize, near: &[u32]) -> (&mut [f64], &mut [u32]) {
        if id >= self.heads.len() {
            self.heads.resize(id + 1, Head::default());
        }
        if self.is_sparse {
            self.lists.write(id, near);
        }
        self.make_room(id);
        let cells = self.cells(id);
        (&mut self.weights[cells.clone()], &mut self.codes[cells])
    }

    #[inline(always)]
    fn make_room(&mut self, id: usize) {
        let count = if self.is_sparse { self.lists.cell_count() } else { self.cells(id).end };
        if count > self.weights.len() {
            self.weights.resize(count, 0.0);
            self.codes.resize(count, 0);
        }
    }

    /// Gives a far alter, which has this weight, a cell.
    #[inline(always)]
    pub fn add(&mut self, id: usize, alter: usize, weight: f64) -> usize {
        if self.lists.is_full(id) {
            self.grow(id);
        }
        let cell = self.lists.push(id, alter);
        (self.weights[cell], self.codes[cell]) = (weight, 0);
        self.saved_lists.push((id, *self.lists.far(id)));
        *self.lists.far(id) -= weight;
        cell
    }

    /// Moves a sparse row to more cells.
    #[cold]
    fn grow(&mut self, id: usize) {
        let old = self.cells(id);
        self.lists.grow(id);
        self.make_room(id);
        let first = self.cells(id).start;
        self.weights.copy_within(old.clone(), first);
        self.codes.copy_within(old.clone(), first);
        let options = self.saved.iter_mut().filter(|own| own.id as usize == id);
        let heads = self.saved_heads.iter_mut().filter(|own| own.0 == id).map(|own| &mut own.1);
        let chosen = heads.chain([&mut self.heads[id]]).map(|head| &mut head.chosen);
        for cell in options.map(|own| &mut own.cell).chain(chosen) {
            *cell = *cell - old.start as u32 + first as u32;
        }
    }

    #[inline(always)]
    pub fn code(&self, cell: usize) -> u32 {
        self.codes[cell]
    }

    #[inline(always)]
    pub fn probability(&self, id: usize) -> f64 {
        let head = &self.heads[id];
        let weight = self.weights[head.chosen as usize];
        let weight = weight.abs() * head.factors[usize::from(weight < 0.0)];
        (if head.is_change { weight } else { 1.0 }) / head.total()
    }

    #[inline]
    pub fn sum(&mut self, id: usize) {
        let [creating, dissolving] = signed_sums(&self.weights[self.cells(id)]);
        let far = if self.is_sparse { *self.lists.far(id) } else { 0.0 };
        self.heads[id].sums = [creating + far, dissolving];
    }

    /// Multiplies an option's weight by the first factor if it creates a tie, and else by the second.
    /// Returns what that multiplies the step's probability by.
    #[inline(always)]
    pub fn scale(&mut self, id: usize, cell: usize, factors: [f64; 2]) -> f64 {
        let (head, weight) = (&mut self.heads[id], &mut self.weights[cell]);
        let side = usize::from(*weight < 0.0);
        let (old, factor) = (head.total(), factors[side]);
        let gain = weight.abs() * (factor - 1.0);
        let (mut new, is_chosen) = (old + head.factors[side] * gain, head.chosen as usize == cell);
        *weight *= factor;
        head.sums[side] += gain;
        if new < LEAST_SHARE * old {
            new = self.sum_anew(id);
        }
        (if is_chosen { factor * old } else { old }) / new
    }

    /// Likewise gives the far alters of a step another sum.
    #[inline(always)]
    pub fn set_far(&mut self, id: usize, far: f64) -> f64 {
        let head = &mut self.heads[id];
        let old = head.total();
        head.sums[0] += far - std::mem::replace(self.lists.far(id), far);
        let new = head.total();
        old / if has_digits(new, old) { new } else { self.sum_anew(id) }
    }

    /// Scales each cell of a step by the factors of its alter's key. The sums are left as they were.
    #[inline(always)]
    pub fn scale_all(&mut self, id: usize, keys: &[u16], factors: &[[f64; 2]]) {
        let cells = self.cells(id);
        let weights = self.weights[cells].iter_mut();
        let scale = |(weight, &key): (&mut f64, &u16)| {
            *weight *= factors[usize::from(key)][usize::from(*weight < 0.0)];
        };
        match self.is_sparse {
            true => weights.zip(self.lists.alters(id).map(|alter| &keys[alter])).for_each(scale),
            false => weights.zip(keys).for_each(scale),
        }
    }

    #[cold]
    fn sum_anew(&mut self, id: usize) -> f64 {
        self.sum(id);
        self.heads[id].total()
    }

    /// Turns the option of creating a tie into that of dissolving it, or the reverse.
    #[inline(always)]
    pub fn invert(&mut self, id: usize, cell: usize) {
        let (head, weight) = (&mut self.heads[id], &mut self.weights[cell]);
        let (side, old) = (usize::from(*weight < 0.0), weight.abs());
        *weight = -weight.recip();
        head.sums[side] -= old;
        head.sums[1 - side] += weight.abs();
        if head.total() < LEAST_SHARE * old * head.factors[side] {
            self.sum_anew(id);
        }
    }

    /// Saves an option and its step's sums, and gives the option a code.
    #[inline(always)]
    pub fn recode(&mut self, id: usize, cell: usize, code: u32) {
        let [creating, dissolving] = self.heads[id].sums;
        let (code, weight) = (std::mem::replace(&mut self.codes[cell], code), self.weights[cell]);
        let (id, cell) = (id as u32, cell as u32);
        self.saved.push(Saved { id, cell, code, weight, creating, dissolving });
    }

    /// Saves ego's part of a step, and returns it to be changed.
    #[inline(always)]
    pub fn edit_head(&mut self, id: usize) -> &mut Head {
        self.saved_heads.push((id, self.heads[id]));
        &mut self.heads[id]
    }

    /// Forgets what was saved, after restoring it if asked to.
    #[inline]
    pub fn conclude(&mut self, restores: bool) {
        if restores {
            self.saved_heads.iter().rev().for_each(|&(id, head)| self.heads[id] = head);
            for own in self.saved.iter().rev() {
                let cell = own.cell as usize;
                (self.weights[cell], self.codes[cell]) = (own.weight, own.code);
                self.heads[own.id as usize].sums = [own.creating, own.dissolving];
            }
            for &(id, far) in self.saved_lists.iter().rev() {
                self.lists.pop(id);
                *self.lists.far(id) = far;
            }
        }
        self.saved.clear();
        self.saved_heads.clear();
        self.saved_lists.clear();
    }
}
