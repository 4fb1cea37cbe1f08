//! Terms of the log weights that are looked up by ego's and the alter's scores on a behaviour.
//!
//! The looked-up values are kept spread out as a row of alters for each score of ego, so that a
//! ministep only adds. When an alter's score changes, its column is rewritten.

use aligned_vec::AVec;

use crate::effects::part::Part;
use crate::engine::lanes::{LANES, Lanes, binary, zeros};
use crate::engine::terms::Terms;
use crate::model::backend::Shapes;
use crate::state::{Scale, State};

/// The sum of all terms of one behaviour. Its cells are by the alter's score, and within that by ego's.
pub(super) struct KeyedTable {
    scale: Scale,
    terms: Terms,
    logs: Vec<f32>,
    pub max_abs: f32,
}

impl KeyedTable {
    /// A table for each behaviour that a network's parts read, in one period.
    pub fn find_all(shapes: &Shapes, period: usize) -> Vec<Self> {
        let mut tables: Vec<Self> = Vec::new();
        for &(effect, part) in &shapes.direct {
            let &Part::Scores(scale @ Scale { changes: true, .. }, _, ref f) = part else {
                continue;
            };
            let place = tables.iter().position(|table| table.scale == scale).unwrap_or_else(|| {
                let logs = vec![0.0; scale.levels().pow(2)];
                tables.push(Self { scale, terms: Terms::default(), logs, max_abs: 0.0 });
                tables.len() - 1
            });
            let factor: f64 = shapes.dummies_of(effect).map(|dummy| dummy.at(period)).product();
            let cell = |cell: usize| {
                let [alter, ego] = [cell / scale.levels(), cell % scale.levels()];
                factor * crate::effects::part::of_pair(f, [scale.value(ego), scale.value(alter)])
            };
            tables[place].terms.0.push((effect, (0..scale.levels().pow(2)).map(cell).collect()));
        }
        tables
    }

    pub fn set(&mut self, theta: &[f64]) {
        self.max_abs = 0.0;
        for (cell, log) in self.logs.iter_mut().enumerate() {
            *log = binary(self.terms.log(cell, theta));
            self.max_abs = self.max_abs.max(log.abs());
        }
    }
}

/// A [`KeyedTable`] spread over the alters of one simulation.
pub(super) struct KeyedTerms<'p> {
    table: &'p KeyedTable,
    /// The number of scores, and each actor's above the lowest.
    levels: usize,
    keys: Vec<u32>,
    vectors: u32,
    /// The first vector of the present ego's row.
    pub row: u32,
    pub logs: AVec<Lanes>,
    /// Residuals summed since each alter last changed its score.
    pub residuals: AVec<Lanes>,
    /// Earlier residuals, by the cell that they belonged to.
    flushed: Vec<f64>,
}

impl<'p> KeyedTerms<'p> {
    pub fn new(table: &'p KeyedTable, actors: usize, vectors: usize) -> Self {
        let levels = table.scale.levels();
        Self {
            table,
            levels,
            keys: vec![0; actors],
            vectors: vectors as u32,
            row: 0,
            logs: zeros(levels * vectors),
            residuals: zeros(levels * vectors),
            flushed: vec![0.0; table.logs.len()],
        }
    }

    /// Starts a period with its table, which differs from the last only in its values.
    pub fn reset(&mut self, table: &'p KeyedTable, state: &State) {
        self.table = table;
        for (key, &value) in self.keys.iter_mut().zip(&state.attributes[table.scale.index].values) {
            *key = table.scale.level(value) as u32;
        }
        let length = self.vectors as usize * LANES;
        for (row, logs) in self.logs.as_flattened_mut().chunks_exact_mut(length).enumerate() {
            let cells = logs.iter_mut().zip(&self.keys);
            cells.for_each(|(log, &key)| *log = table.logs[key as usize * self.levels + row]);
        }
        self.residuals.fill([0.0; LANES]);
        self.flushed.fill(0.0);
    }

    /// Follows a change in an actor's score on the attribute with this index.
    #[inline(always)]
    pub fn follow(&mut self, state: &State, attribute: usize, actor: usize) {
        if self.table.scale.index == attribute {
            self.set_key(actor, self.table.scale.level(state.attributes[attribute].values[actor]));
        }
    }

    #[inline(never)]
    fn set_key(&mut self, alter: usize, key: usize) {
        let old = std::mem::replace(&mut self.keys[alter], key as u32) as usize;
        let flushed = &mut self.flushed[old * self.levels..][..self.levels];
        let (mut vector, lane) = (alter / LANES, alter % LANES);
        for (flushed, &log) in flushed.iter_mut().zip(&self.table.logs[key * self.levels..]) {
            *flushed += f64::from(std::mem::take(&mut self.residuals[vector][lane]));
            self.logs[vector][lane] = log;
            vector += self.vectors as usize;
        }
    }

    /// Turns to an ego's row.
    #[inline(always)]
    pub fn find(&mut self, ego: usize) {
        self.row = self.keys[ego] * self.vectors;
    }

    /// Adds the scores that a period's summed residuals give.
    pub fn flush(&mut self, scores: &mut [f64]) {
        let length = self.vectors as usize * LANES;
        for (row, residuals) in
            self.residuals.as_flattened_mut().chunks_exact_mut(length).enumerate()
        {
            for (residual, &key) in residuals.iter_mut().zip(&self.keys) {
                self.flushed[key as usize * self.levels + row] +=
                    f64::from(std::mem::take(residual));
            }
        }
        self.table.terms.flush(&self.flushed, scores);
    }
}
