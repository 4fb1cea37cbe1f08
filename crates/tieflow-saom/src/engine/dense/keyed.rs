//! Terms of the log weights that are looked up by a [`Key`] of the alter.
//!
//! The looked-up values are kept spread out as rows of alters, so that a ministep only adds. When
//! an alter's key changes, its column is rewritten.

use aligned_vec::AVec;
use tieflow_graph::Digraph;

use crate::effects::part::Part;
use crate::engine::lanes::{LANES, Lanes, binary, vectors_for, zeros};
use crate::engine::terms::Terms;
use crate::model::backend::{Changed, Key};
use crate::state::{Scale, State, row_length};

/// The sum of all terms with one key. Cells are numbered `key * rows + row`.
pub(super) struct KeyedTable {
    key: Key,
    /// A behaviour has a row for each score of ego, and a degree one for all egos.
    rows: usize,
    terms: Terms,
    logs: Vec<f32>,
    /// For each key, the largest absolute value of that key or a lower one.
    max_abs: Vec<f32>,
}

impl KeyedTable {
    /// A table for each key of these parts, which are paired with their effects.
    pub fn of_parts(parts: &[(usize, &Part)], state: &State) -> Vec<Self> {
        let mut tables: Vec<(Key, Terms)> = Vec::new();
        for &(effect, part) in parts {
            let Some(key) = Key::of_part(part) else { continue };
            let place = tables.iter().position(|table| table.0 == key).unwrap_or_else(|| {
                tables.push((key, Terms::default()));
                tables.len() - 1
            });
            let terms = &mut tables[place].1;
            match part {
                Part::Scores(scale, _, f) => terms.0.push((effect, by_scores(*scale, &**f))),
                Part::AlterDegree(_, f) => {
                    terms.add_by_degree(effect, state.most_nodes() + 1, &**f)
                }
                _ => {}
            }
        }
        tables.into_iter().map(|(key, terms)| Self::new(key, terms)).collect()
    }

    fn new(key: Key, terms: Terms) -> Self {
        let rows = if let Key::Behavior(scale) = key { scale.levels() } else { 1 };
        let cells = terms.0.first().map_or(0, |(_, values)| values.len());
        Self { key, rows, terms, logs: vec![0.0; cells], max_abs: vec![0.0; cells / rows] }
    }

    pub fn set(&mut self, theta: &[f64]) {
        let mut most = 0.0_f32;
        for (cell, log) in self.logs.iter_mut().enumerate() {
            *log = binary(self.terms.log(cell, theta));
            most = most.max(log.abs());
            self.max_abs[cell / self.rows] = most;
        }
    }
}

/// A part's value for each score of the alter and, within that, of ego.
fn by_scores(scale: Scale, f: impl Fn(f64, &[f64], &mut [f64])) -> Vec<f64> {
    let cell = |alter, ego| {
        let mut value = [0.0];
        f(scale.value(ego), &[scale.value(alter)], &mut value);
        value[0]
    };
    (0..scale.levels())
        .flat_map(|alter| (0..scale.levels()).map(move |ego| cell(alter, ego)))
        .collect()
}

/// A [`KeyedTable`] spread over the alters of one simulation.
pub(super) struct KeyedTerms<'p> {
    table: &'p KeyedTable,
    /// By alter.
    keys: Vec<usize>,
    vectors: usize,
    logs: AVec<Lanes>,
    /// Residuals summed since each alter last changed its key.
    residuals: AVec<Lanes>,
    /// Earlier residuals, by the cell that they belonged to.
    flushed: Vec<f64>,
    /// The largest absolute value so far in this period.
    pub max_abs: f32,
}

impl<'p> KeyedTerms<'p> {
    pub fn new(table: &'p KeyedTable, ties: &Digraph) -> Self {
        let vectors = vectors_for(row_length(ties));
        Self {
            table,
            keys: vec![0; ties.alter_count()],
            vectors,
            logs: zeros(table.rows * vectors),
            residuals: zeros(table.rows * vectors),
            flushed: vec![0.0; table.logs.len()],
            max_abs: 0.0,
        }
    }

    pub fn reset(&mut self, state: &State) {
        self.max_abs = 0.0;
        for alter in 0..self.keys.len() {
            self.set_key(alter, self.table.key.of(state, alter));
        }
        self.flushed.fill(0.0);
    }

    /// Follows a change that may have given a node another key.
    #[inline(always)]
    pub fn refresh(&mut self, state: &State, node: usize, changed: Changed) {
        if self.table.key.follows(changed)
            && let Some(&old) = self.keys.get(node)
        {
            let key = self.table.key.of(state, node);
            if key != old {
                self.set_key(node, key);
            }
        }
    }

    #[inline(always)]
    fn set_key(&mut self, alter: usize, key: usize) {
        let (old, rows) = (std::mem::replace(&mut self.keys[alter], key), self.table.rows);
        let (logs, residuals) = (self.logs.as_flattened_mut(), self.residuals.as_flattened_mut());
        for row in 0..rows {
            let cell = row * self.vectors * LANES + alter;
            self.flushed[old * rows + row] += f64::from(std::mem::take(&mut residuals[cell]));
            logs[cell] = self.table.logs[key * rows + row];
        }
        self.max_abs = self.max_abs.max(self.table.max_abs[key]);
    }

    #[inline(always)]
    fn span(&self, ego: usize) -> std::ops::Range<usize> {
        let start = if self.table.rows > 1 { self.keys[ego] * self.vectors } else { 0 };
        start..start + self.vectors
    }

    #[inline(always)]
    pub fn logs(&self, ego: usize) -> &[Lanes] {
        &self.logs[self.span(ego)]
    }

    #[inline(always)]
    pub fn residuals(&mut self, ego: usize) -> &mut [Lanes] {
        let span = self.span(ego);
        &mut self.residuals[span]
    }

    /// Adds the scores that a period's summed residuals give.
    pub fn flush(&mut self, scores: &mut [f64]) {
        (0..self.keys.len()).for_each(|alter| self.set_key(alter, self.keys[alter]));
        self.table.terms.flush(&self.flushed, scores);
    }
}
