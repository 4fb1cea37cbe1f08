//! The weights of all options of each step, which can be changed and changed back.

/// The sums of one step's row.
#[derive(Clone, Copy, Default)]
pub(super) struct Head {
    /// Of the weights that create a tie, and of those that dissolve one.
    pub sums: [f64; 2],
    /// What ego's own terms multiply those by.
    pub factors: [f64; 2],
    /// The alter whose tie was toggled, or ego if none was.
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

#[derive(Default)]
pub(super) struct Rows {
    pub width: usize,
    /// By step.
    pub heads: Vec<Head>,
    /// By step and alter: the weight, negated if it dissolves a tie and zero if it is ruled out; and
    /// the number of the code.
    weights: Vec<f64>,
    codes: Vec<u32>,
    saved: Vec<Saved>,
    /// Each after its step.
    saved_heads: Vec<(usize, Head)>,
}

/// What an option had, with the sums of its step.
#[derive(Clone, Copy)]
struct Saved {
    id: u32,
    alter: u32,
    code: u32,
    weight: f64,
    creating: f64,
    dissolving: f64,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// A step's weights and codes, for which it makes room.
    #[inline(always)]
    pub fn row(&mut self, id: usize) -> (&mut [f64], &mut [u32]) {
        if id >= self.heads.len() {
            self.heads.resize(id + 1, Head::default());
            self.weights.resize((id + 1) * self.width, 0.0);
            self.codes.resize((id + 1) * self.width, 0);
        }
        let cells = id * self.width..(id + 1) * self.width;
        (&mut self.weights[cells.clone()], &mut self.codes[cells])
    }

    #[inline(always)]
    pub fn code(&self, id: usize, alter: usize) -> u32 {
        self.codes[id * self.width + alter]
    }

    #[inline(always)]
    pub fn probability(&self, id: usize) -> f64 {
        let head = &self.heads[id];
        let weight = self.weights[id * self.width + head.chosen as usize];
        let weight = weight.abs() * head.factors[usize::from(weight < 0.0)];
        (if head.is_change { weight } else { 1.0 }) / head.total()
    }

    #[inline]
    pub fn sum(&mut self, id: usize) {
        let (chunks, rest) = self.weights[id * self.width..][..self.width].as_chunks::<4>();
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
        self.heads[id].sums = [creating, dissolving].map(|[a, b, c, d]| (a + c) + (b + d));
    }

    /// Multiplies an option's weight by the first factor if it creates a tie, and else by the second.
    /// Returns what that multiplies the step's probability by.
    #[inline(always)]
    pub fn scale(&mut self, id: usize, alter: usize, factors: [f64; 2]) -> f64 {
        let (head, weight) = (&mut self.heads[id], &mut self.weights[id * self.width + alter]);
        let side = usize::from(*weight < 0.0);
        let (old, factor) = (head.total(), factors[side]);
        let gain = weight.abs() * (factor - 1.0);
        let (mut new, is_chosen) = (old + head.factors[side] * gain, head.chosen as usize == alter);
        *weight *= factor;
        head.sums[side] += gain;
        if new < LEAST_SHARE * old {
            new = self.sum_anew(id);
        }
        (if is_chosen { factor * old } else { old }) / new
    }

    #[cold]
    fn sum_anew(&mut self, id: usize) -> f64 {
        self.sum(id);
        self.heads[id].total()
    }

    /// Turns the option of creating a tie into that of dissolving it, or the reverse.
    #[inline(always)]
    pub fn invert(&mut self, id: usize, alter: usize) {
        let (head, weight) = (&mut self.heads[id], &mut self.weights[id * self.width + alter]);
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
    pub fn recode(&mut self, id: usize, alter: usize, code: u32) {
        let (cell, [creating, dissolving]) = (id * self.width + alter, self.heads[id].sums);
        let (code, weight) = (std::mem::replace(&mut self.codes[cell], code), self.weights[cell]);
        self.saved.push(Saved {
            id: id as u32,
            alter: alter as u32,
            code,
            weight,
            creating,
            dissolving,
        });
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
                let cell = own.id as usize * self.width + own.alter as usize;
                (self.weights[cell], self.codes[cell]) = (own.weight, own.code);
                self.heads[own.id as usize].sums = [own.creating, own.dissolving];
            }
        }
        self.saved.clear();
        self.saved_heads.clear();
    }
}
