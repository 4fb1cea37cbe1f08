//! Factors of the choice weights that are looked up by a small whole number of the alter, its
//! *key*: a behaviour score or a degree.
//!
//! The looked-up values are kept spread out as rows of alters, so that a ministep only multiplies.
//! When an alter's key changes, its column is rewritten.

use super::kernels::{LANES, Lanes, vectors_for};
use super::named::{named_blocks, update_named};
use super::terms::Terms;
use crate::effects::paths::{Side, Step};
use crate::state::{Ego, Scale, State, row_length};

/// What a factor is looked up by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    /// The alter's score on a behaviour, in a row for each score of ego.
    Behavior(Scale),
    /// The alter's degree, in one row for all egos.
    Degree(Step),
}

impl Key {
    fn rows(self) -> usize {
        match self {
            Self::Behavior(scale) => scale.levels(),
            Self::Degree(_) => 1,
        }
    }

    #[inline]
    fn of(self, state: &State, actor: usize) -> usize {
        match self {
            Self::Behavior(scale) => scale.level(state.attributes[scale.index].values[actor]),
            Self::Degree(step) => step.degree(state, actor),
        }
    }
}

/// The factor of all effects with one key. Cells are numbered `key * rows + row`.
pub(super) struct KeyedTable {
    key: Key,
    terms: Terms,
    factors: Vec<f32>,
    /// For a degree, the factor of one key lower over that of this key.
    step_down: Vec<f32>,
    /// Whether every effect is linear in the key, so that all steps down are alike.
    is_linear: bool,
    /// For each key, the largest absolute logarithm of a factor of that key or a lower one.
    reach: Vec<f32>,
}

impl KeyedTable {
    pub fn new(key: Key, terms: Terms, theta: &[f64]) -> Self {
        let logs = terms.logs(terms.0.first().map_or(0, |(_, values)| values.len()), theta);
        let mut most = 0.0_f32;
        let reach = |logs: &[f64]| {
            most = logs.iter().fold(most, |most, log| most.max(log.abs() as f32));
            most
        };
        Self {
            key,
            is_linear: terms.0.iter().all(|(_, values)| {
                values.windows(2).all(|pair| pair[1] - pair[0] == values[1] - values[0])
            }),
            factors: logs.iter().map(|log| log.exp() as f32).collect(),
            step_down: (0..logs.len())
                .map(|k| (logs[k.saturating_sub(1)] - logs[k]).exp() as f32)
                .collect(),
            reach: logs.chunks(key.rows()).map(reach).collect(),
            terms,
        }
    }
}

/// A [`KeyedTable`] spread over the alters of one simulation.
pub(super) struct KeyedFactor<'p> {
    table: &'p KeyedTable,
    /// By place in the row of alters.
    keys: Vec<usize>,
    alters: usize,
    /// Whether the key of someone whom ego names counts ego's own tie, which it should not.
    pub counts_own_tie: bool,
    rows: usize,
    vectors: usize,
    weights: Vec<Lanes>,
    /// Residuals summed since each alter last changed its key.
    residuals: Vec<Lanes>,
    /// Earlier residuals, by the cell that they belonged to.
    settled: Vec<f64>,
    /// By key, the residuals that belong one key lower.
    discounted: Vec<f32>,
    /// The largest absolute logarithm of any weight so far in this period.
    pub reach: f32,
}

impl<'p> KeyedFactor<'p> {
    pub fn new(table: &'p KeyedTable, state: &State, network: usize) -> Self {
        let ties = &state.networks[network];
        let (rows, vectors) = (table.key.rows(), vectors_for(row_length(ties)));
        let zeros = vec![[0.0; LANES]; rows * vectors];
        Self {
            table,
            keys: vec![0; row_length(ties)],
            alters: ties.alter_count(),
            counts_own_tie: table.key == Key::Degree(Side::In.of(network)),
            rows,
            vectors,
            weights: zeros.clone(),
            residuals: zeros,
            settled: vec![0.0; table.factors.len()],
            discounted: vec![0.0; table.factors.len()],
            reach: 0.0,
        }
    }

    pub fn reset(&mut self, state: &State) {
        self.reach = 0.0;
        for alter in 0..self.alters {
            self.set_key(alter, self.table.key.of(state, alter));
        }
        self.settled.fill(0.0);
        self.discounted.fill(0.0);
    }

    /// Follows a change that may have given a node another key. It may be of the other mode.
    #[inline(always)]
    pub fn refresh(&mut self, state: &State, node: usize) {
        if node < self.alters {
            let key = self.table.key.of(state, node);
            if key != self.keys[node] {
                self.set_key(node, key);
            }
        }
    }

    #[inline]
    fn set_key(&mut self, alter: usize, key: usize) {
        let old = std::mem::replace(&mut self.keys[alter], key);
        for row in 0..self.rows {
            let (vector, lane) = (row * self.vectors + alter / LANES, alter % LANES);
            let residual = std::mem::take(&mut self.residuals[vector][lane]);
            self.settled[old * self.rows + row] += f64::from(residual);
            self.weights[vector][lane] = self.table.factors[key * self.rows + row];
        }
        self.reach = self.reach.max(self.table.reach[key]);
    }

    #[inline]
    fn span(&self, ego: usize) -> std::ops::Range<usize> {
        let row = if self.rows > 1 { self.keys[ego] } else { 0 };
        row * self.vectors..(row + 1) * self.vectors
    }

    #[inline]
    pub fn weights(&self, ego: usize) -> &[Lanes] {
        &self.weights[self.span(ego)]
    }

    #[inline]
    pub fn residuals(&mut self, ego: usize) -> &mut [Lanes] {
        let span = self.span(ego);
        &mut self.residuals[span]
    }

    /// Gives those whom ego names the factor of one key lower. What is the same for all of them is
    /// returned, and not applied.
    #[inline(always)]
    pub fn discount(&self, ego: &Ego, weights: &mut [f32]) -> f32 {
        if self.table.is_linear {
            return self.table.step_down[1];
        }
        let blank = weights[ego.blank()];
        update_named(ego, weights, |alter, weight| weight * self.table.step_down[self.keys[alter]]);
        weights[ego.blank()] = blank;
        1.0
    }

    /// Moves the residuals of those whom ego names, whose sum is `all`, one key lower. The blank one
    /// must be zero.
    #[inline(always)]
    pub fn discount_residuals(&mut self, ego: &Ego, all: f32, residual: impl Fn(usize) -> f32) {
        if self.table.is_linear {
            self.discounted[1] += all;
            return;
        }
        for alters in named_blocks(ego) {
            alters
                .into_iter()
                .for_each(|alter| self.discounted[self.keys[alter]] += residual(alter));
        }
    }

    /// Adds the scores that a period's summed residuals give.
    pub fn settle(&mut self, scores: &mut [f64]) {
        (0..self.alters).for_each(|alter| self.set_key(alter, self.keys[alter]));
        for (key, &residual) in self.discounted.iter().enumerate().skip(1) {
            self.settled[key] -= f64::from(residual);
            self.settled[key - 1] += f64::from(residual);
        }
        self.table.terms.settle(&self.settled, scores);
    }
}
