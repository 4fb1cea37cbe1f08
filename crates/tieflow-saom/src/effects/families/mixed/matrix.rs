//! A dyadic covariate as a weighted network: not centred, and with products formed in advance.

use std::sync::Arc;

use tieflow_graph::{Neighbors, PairValues};

use crate::effects::Arguments;
use crate::effects::neighborhood::Near;
use crate::state::State;

/// Rows are listed if fewer than one in so many of all cells are other than zero.
const SPARSITY: usize = 8;

type Row = Vec<(u32, f64)>;

/// A square matrix with zeros on its diagonal.
#[derive(Clone)]
pub(super) enum Matrix {
    /// Every cell.
    Dense(Vec<Vec<f64>>),
    /// The cells that are not zero, in ascending order.
    Sparse(Vec<Row>),
}

impl Matrix {
    /// `terms` gives the columns and values of one row. Those of one column add up.
    fn new(size: usize, terms: impl Fn(usize, &mut dyn FnMut(usize, f64))) -> Self {
        let (mut sums, mut columns) = (vec![0.0; size], Vec::new());
        let row = |i| {
            terms(i, &mut |j, value| {
                columns.extend((sums[j] == 0.0).then_some(j as u32));
                sums[j] += value;
            });
            sums[i] = 0.0;
            columns.sort_unstable();
            let cells = columns.drain(..).map(|j| (j, std::mem::take(&mut sums[j as usize])));
            cells.filter(|&(_, value)| value != 0.0).collect()
        };
        let rows: Vec<Row> = (0..size).map(row).collect();
        if SPARSITY * rows.iter().map(Vec::len).sum::<usize>() < size * size {
            return Self::Sparse(rows);
        }
        let filled = |row: Row| {
            let mut cells = vec![0.0; size];
            row.into_iter().for_each(|(j, value)| cells[j as usize] = value);
            cells
        };
        Self::Dense(rows.into_iter().map(filled).collect())
    }

    fn of_values(values: &PairValues, if_missing: f64) -> Self {
        let (size, known) = (values.shape()[0], |v: f64| if v.is_nan() { if_missing } else { v });
        Self::new(size, |i, add| match values.common() {
            0.0 => values.listed_from(i).for_each(|(j, value)| add(j, known(value))),
            _ => (0..size).for_each(|j| add(j, known(values[[i, j]]))),
        })
    }

    fn size(&self) -> usize {
        match self {
            Self::Dense(rows) => rows.len(),
            Self::Sparse(rows) => rows.len(),
        }
    }

    #[inline]
    pub fn get(&self, i: usize, j: usize) -> f64 {
        match self {
            Self::Dense(rows) => rows[i][j],
            Self::Sparse(rows) => rows[i]
                .binary_search_by_key(&(j as u32), |cell| cell.0)
                .map_or(0.0, |k| rows[i][k].1),
        }
    }

    /// Visits the cells of a row that are not zero.
    #[inline]
    pub fn for_each(&self, i: usize, mut visit: impl FnMut(usize, f64)) {
        match self {
            Self::Dense(rows) => (rows[i].iter().enumerate())
                .filter(|&(_, &value)| value != 0.0)
                .for_each(|(j, &value)| visit(j, value)),
            Self::Sparse(rows) => rows[i].iter().for_each(|&(j, value)| visit(j as usize, value)),
        }
    }

    #[inline]
    pub fn add_to_row(&self, i: usize, sums: &mut [f64]) {
        match self {
            Self::Dense(rows) => sums.iter_mut().zip(&rows[i]).for_each(|(sum, cell)| *sum += cell),
            Self::Sparse(_) => self.for_each(i, |j, value| sums[j] += value),
        }
    }

    #[inline]
    pub fn add_to_list(&self, i: usize, near: &mut Near) {
        self.for_each(i, |j, value| near.add(j, value));
    }

    /// Writes, for each node, the sum of the cells of a row that its list names.
    #[inline]
    pub fn sum_over<'a>(&self, i: usize, list: impl Fn(usize) -> &'a Neighbors, sums: &mut [f64]) {
        let sums = sums.iter_mut().enumerate();
        match self {
            Self::Dense(rows) => {
                let row = &rows[i][..];
                sums.for_each(|(j, sum)| *sum = list(j).iter().map(|h| row[h]).sum());
            }
            _ => sums.for_each(|(j, sum)| *sum = list(j).iter().map(|h| self.get(i, h)).sum()),
        }
    }

    pub fn transposed(&self) -> Self {
        let mut columns = vec![Row::new(); self.size()];
        (0..self.size()).for_each(|i| self.for_each(i, |j, v| columns[j].push((i as u32, v))));
        let columns = Self::Sparse(columns);
        Self::new(self.size(), |j, add| columns.for_each(j, add))
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::new(self.size(), |i, add| [self, other].iter().for_each(|m| m.for_each(i, &mut *add)))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::new(self.size(), |i, add| match other {
            Self::Sparse(_) => self.for_each(i, |h, a| other.for_each(h, |j, b| add(j, a * b))),
            Self::Dense(rows) => {
                let mut sums = vec![0.0; rows.len()];
                self.for_each(i, |h, a| {
                    sums.iter_mut().zip(&rows[h]).for_each(|(s, b)| *s += a * b)
                });
                sums.into_iter().enumerate().for_each(|(j, sum)| add(j, sum));
            }
        })
    }
}

/// A matrix for each of a group's periods, or one for all.
#[derive(Clone)]
pub(super) struct Weights {
    first_period: usize,
    simulated: Arc<[Matrix]>,
    observed: Arc<[Matrix]>,
}

impl Weights {
    /// An effect's dyadic covariate. As in RSiena, a missing value is zero, but simulations take
    /// the period's mean for one of a covariate that changes.
    pub fn uncentred(a: &Arguments) -> Self {
        let covariate = &a.dyadic_as_given[a.dyadic[0]];
        let periods = || covariate.periods.iter().take(a.starts.len());
        let observed: Arc<[_]> = periods().map(|values| Matrix::of_values(values, 0.0)).collect();
        let filled = |(m, values)| {
            let known = covariate.values(m).filter(|value| !value.is_nan());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
            Matrix::of_values(values, sum / count)
        };
        let simulated = match observed.len() > 1 && covariate.listed_values().any(f64::is_nan) {
            true => periods().enumerate().map(filled).collect(),
            false => Arc::clone(&observed),
        };
        Self { first_period: a.first_period, simulated, observed }
    }

    pub fn map(&self, f: impl Fn(&Matrix) -> Matrix) -> Self {
        let observed: Arc<[_]> = self.observed.iter().map(&f).collect();
        let simulated = match Arc::ptr_eq(&self.simulated, &self.observed) {
            true => Arc::clone(&observed),
            false => self.simulated.iter().map(f).collect(),
        };
        Self { first_period: self.first_period, simulated, observed }
    }

    pub fn is_sparse(&self) -> bool {
        self.simulated.iter().all(|matrix| matches!(matrix, Matrix::Sparse(_)))
    }

    #[inline]
    fn place(&self, state: &State) -> usize {
        (state.period - self.first_period).min(self.observed.len() - 1)
    }

    /// The matrix for change statistics.
    #[inline]
    pub fn simulated(&self, state: &State) -> &Matrix {
        &self.simulated[self.place(state)]
    }

    /// The matrix for target statistics.
    #[inline]
    pub fn observed(&self, state: &State) -> &Matrix {
        &self.observed[self.place(state)]
    }
}
