//! The Monte Carlo test of a Mahalanobis distance.

use nalgebra::{DMatrix, DVector};

use crate::sample::linalg::whitener;

/// Whether some values differ by more than rounding.
pub(super) fn varies(values: &[f64]) -> bool {
    values.iter().any(|value| (value - values[0]).abs() > 1e-11 * values[0].abs().max(1e-100))
}

/// The data join the simulations in the mean and covariance. The test is then exact at the true
/// parameters, and notices a count that only the data have.
pub(super) struct Distances {
    /// It makes deviations uncorrelated, with unit variance.
    whitener: DMatrix<f64>,
    /// The data's, so made.
    observed: DVector<f64>,
    /// The squared distance of the data, and then of each run.
    squares: Vec<f64>,
}

impl Distances {
    /// From each value in the data and then in so many runs.
    pub fn new(rows: &[&[f64]], runs: usize) -> Self {
        let means: Vec<_> =
            rows.iter().map(|row| row.iter().sum::<f64>() / row.len() as f64).collect();
        let centred = DMatrix::from_fn(rows.len(), 1 + runs, |k, run| rows[k][run] - means[k]);
        let covariance = &centred * centred.transpose() / runs as f64;
        let whitener = if rows.is_empty() { covariance } else { whitener(&covariance).transpose() };
        let standard = &whitener * centred;
        let squares = standard.column_iter().map(|own| own.norm_squared()).collect();
        Self { whitener, observed: standard.column(0).into(), squares }
    }

    /// The data's distance, and its p.
    pub fn test(&self) -> (f64, f64) {
        self.judge(self.squares[0])
    }

    fn judge(&self, distance: f64) -> (f64, f64) {
        let further = self.squares[1..].iter().filter(|&&own| own >= distance * (1.0 - 1e-9));
        (distance, (1 + further.count()) as f64 / self.squares.len() as f64)
    }

    /// The same if every run were moved by so much.
    pub fn test_moved(&self, shift: &DVector<f64>) -> (f64, f64) {
        let runs = (self.squares.len() - 1) as f64;
        let share = runs / (runs + 1.0);
        // The data less the mean of the runs. The runs alone have the scatter `runs I - share u u'`.
        let before = &self.observed / share;
        let after = &before - &self.whitener * shift;
        // Sherman and Morrison's formula takes the data out of the scatter, and puts them back moved.
        let rest = (runs - share * before.norm_squared()).max(1e-9);
        let outside = (after.norm_squared() + share * before.dot(&after).powi(2) / rest) / runs;
        self.judge(runs * share * share * outside / (1.0 + share * outside))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_moved_distance_is_that_of_the_moved_runs() {
        let mut stream = tieflow_stats::stream(1, 0, 0);
        let mut rows: Vec<Vec<f64>> =
            (0..3).map(|_| (0..=40).map(|_| stream.random()).collect()).collect();
        rows[0][0] = 3.0;
        rows.push(rows[0].iter().zip(&rows[1]).map(|(a, b)| a - b).collect());
        let of = |rows: &[Vec<f64>]| {
            Distances::new(&rows.iter().map(|own| &own[..]).collect::<Vec<_>>(), 40)
        };
        let shifts = [2.0, -0.5, 0.3, 2.5];
        let (predicted, _) = of(&rows).test_moved(&DVector::from_column_slice(&shifts));
        for (row, shift) in rows.iter_mut().zip(shifts) {
            row[1..].iter_mut().for_each(|value| *value += shift);
        }
        assert!((predicted / of(&rows).test().0 - 1.0).abs() < 1e-9);
    }
}
