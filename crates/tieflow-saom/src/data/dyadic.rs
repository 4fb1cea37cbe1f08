//! Centring dyadic covariates, and filling in their missing values.

use std::sync::Arc;

use ndarray::Array2;
use tieflow_graph::DyadicCovariate;

use super::check::{extent, pooled_mean, wave_mean};
use crate::error::Error;

/// A dyadic covariate in one period, centred on the mean of all periods.
#[derive(Clone)]
pub(super) struct Centred {
    /// For simulating: a missing value is the period's mean.
    pub filled: Arc<Array2<f64>>,
    /// For statistics: a missing value adds nothing.
    pub observed: Arc<Array2<f64>>,
}

pub(super) fn centre(covariate: &DyadicCovariate, periods: usize) -> Result<Vec<Centred>, Error> {
    let refuse = |cause| Error::variable(&covariate.name, cause);
    let matrices = &covariate.periods[..covariate.periods.len().min(periods)];
    let means = matrices.iter().enumerate().map(|(m, matrix)| wave_mean(known(matrix), m));
    let means = means.collect::<Result<Vec<_>, _>>().map_err(refuse)?;
    extent(matrices.iter().flat_map(known)).map_err(refuse)?;
    let mean = pooled_mean(&means);

    let centre = |(matrix, &(period_mean, _)): (&Array2<f64>, &(f64, usize))| {
        let with_missing_as = |fill: f64| {
            let mut centred = matrix.mapv(|value| if value.is_nan() { fill } else { value - mean });
            centred.diag_mut().fill(0.0);
            Arc::new(centred)
        };
        let observed = with_missing_as(0.0);
        let fill = period_mean - mean;
        let filled = if fill == 0.0 { Arc::clone(&observed) } else { with_missing_as(fill) };
        Centred { filled, observed }
    };
    let centred: Vec<_> = matrices.iter().zip(&means).map(centre).collect();
    Ok(centred.into_iter().cycle().take(periods).collect())
}

fn known(matrix: &Array2<f64>) -> impl Iterator<Item = f64> + '_ {
    let off_diagonal = matrix.indexed_iter().filter(|((source, target), _)| source != target);
    off_diagonal.map(|(_, &value)| value).filter(|value| !value.is_nan())
}
