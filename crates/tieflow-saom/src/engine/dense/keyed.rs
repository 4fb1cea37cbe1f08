//! Terms of the log weights that are looked up by a [`Key`] of the alter.
//!
//! The looked-up values are kept spread out as rows of alters, so that a ministep only adds. When
//! an alter's key changes, its column is rewritten.

use aligned_vec::AVec;
use tieflow_graph::Digraph;

use crate::effects::part::Part;
use crate::effects::paths::Side;
use crate::engine::lanes::{LANES, Lanes, Width, binary, zeros};
use crate::engine::terms::Terms;
use crate::model::backend::{Changed, Key};
use crate::state::{Dummy, Scale, State, row_length};

/// The sum of all terms with one key. Cells are numbered `key * rows + row`.
#[derive(Clone)]
pub(super) struct KeyedTable {
    key: Key,
    /// A behaviour has a row for each score of ego, and a degree one for all egos.
    rows: usize,
    /// Whether a degree has a second row, which only counts for those whom ego names.
    has_named: bool,
    terms: Terms,
    logs: Vec<f32>,
    /// For each key, the largest absolute value of that key or a lower one.
    max_abs: Vec<f32>,
}

impl KeyedTable {
    /// A table for each key of these parts, which are paired with their effects. `if_named` has what
    /// an existing tie adds, by the alter's indegree in this network.
    pub fn of_parts(
        parts: &[(usize, &Part)],
        (network, if_named): (usize, &[(usize, Vec<f64>)]),
        state: &State,
    ) -> Vec<Self> {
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
        let indegree = Key::Degree(Side::In.of(network));
        let table =
            |(key, terms)| Self::new(key, terms, if key == indegree { if_named } else { &[] });
        tables.into_iter().map(table).collect()
    }

    fn new(key: Key, mut terms: Terms, if_named: &[(usize, Vec<f64>)]) -> Self {
        let has_named = !if_named.is_empty();
        let rows = if let Key::Behavior(scale) = key {
            scale.levels()
        } else {
            1 + usize::from(has_named)
        };
        if has_named {
            for (_, values) in &mut terms.0 {
                *values = values.iter().flat_map(|&value| [value, 0.0]).collect();
            }
            let second = |values: &[f64]| values.iter().flat_map(|&value| [0.0, value]).collect();
            terms.0.extend(if_named.iter().map(|(effect, values)| (*effect, second(values))));
        }
        let cells = terms.0.first().map_or(0, |(_, values)| values.len());
        let (logs, max_abs) = (vec![0.0; cells], vec![0.0; cells / rows]);
        Self { key, rows, has_named, terms, logs, max_abs }
    }

    /// The same with some effects multiplied by the values that their dummies have in a period.
    pub fn in_period(&self, period: usize, dummies: &[(usize, &[Dummy])]) -> Self {
        let mut table = self.clone();
        for (effect, values) in &mut table.terms.0 {
            let own = dummies.iter().filter(|own| own.0 == *effect).flat_map(|own| own.1);
            let factor: f64 = own.map(|dummy| dummy.at(period)).product();
            values.iter_mut().for_each(|value| *value *= factor);
        }
        table
    }

    pub fn set(&mut self, theta: &[f64]) {
        let mut most = 0.0_f32;
        for (cell, log) in self.logs.iter_mut().enumerate() {
            *log = binary(self.terms.log(cell, theta));
            most = most.max(log.abs() * if self.has_named { 2.0 } else { 1.0 });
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
    /// The first vector of the present ego's row, and that of the row for those whom it names.
    pub row: usize,
    pub named_row: Option<usize>,
    pub logs: AVec<Lanes>,
    /// Residuals summed since each alter last changed its key.
    pub residuals: AVec<Lanes>,
    /// Earlier residuals, by the cell that they belonged to.
    flushed: Vec<f64>,
    /// The largest absolute value so far in this period.
    pub max_abs: f32,
}

impl<'p> KeyedTerms<'p> {
    pub fn new(table: &'p KeyedTable, ties: &Digraph) -> Self {
        let vectors = Width::of_row(row_length(ties)).1;
        Self {
            table,
            keys: vec![0; ties.alter_count()],
            vectors,
            row: 0,
            named_row: table.has_named.then_some(vectors),
            logs: zeros(table.rows * vectors),
            residuals: zeros(table.rows * vectors),
            flushed: vec![0.0; table.logs.len()],
            max_abs: 0.0,
        }
    }

    /// Starts a period with its table, which differs from the last only in its values.
    pub fn reset(&mut self, table: &'p KeyedTable, state: &State) {
        (self.table, self.max_abs) = (table, 0.0);
        let length = self.vectors * LANES;
        for (alter, key) in self.keys.iter_mut().enumerate() {
            *key = table.key.of(state, alter);
            self.max_abs = self.max_abs.max(table.max_abs[*key]);
        }
        for (row, logs) in self.logs.as_flattened_mut().chunks_exact_mut(length).enumerate() {
            let cells = logs.iter_mut().zip(&self.keys);
            cells.for_each(|(log, key)| *log = table.logs[key * table.rows + row]);
        }
        self.residuals.fill([0.0; LANES]);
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

    /// Turns to an ego's row.
    #[inline(always)]
    pub fn find(&mut self, ego: usize) {
        if let Key::Behavior(_) = self.table.key {
            self.row = self.keys[ego] * self.vectors;
        }
    }

    /// Adds the scores that a period's summed residuals give.
    pub fn flush(&mut self, scores: &mut [f64]) {
        let rows = self.residuals.as_flattened_mut().chunks_exact_mut(self.vectors * LANES);
        for (row, residuals) in rows.enumerate() {
            for (residual, key) in residuals.iter_mut().zip(&self.keys) {
                self.flushed[key * self.table.rows + row] += f64::from(std::mem::take(residual));
            }
        }
        self.table.terms.flush(&self.flushed, scores);
    }
}
