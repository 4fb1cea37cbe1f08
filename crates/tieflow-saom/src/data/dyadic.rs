//! Centring dyadic covariates, and filling in their missing values.

use std::sync::Arc;

use tieflow_graph::{DyadicCovariate, PairValues};

use super::DataError;
use super::check::{pooled_mean, wave_mean};

/// A dyadic covariate in one period, centred on the mean of all its group's periods.
#[derive(Clone)]
pub(super) struct Centred {
    /// For simulating: a missing value is the period's mean.
    pub filled: Arc<PairValues>,
    /// For statistics: a missing value adds nothing.
    pub observed: Arc<PairValues>,
    /// As [`PeriodStart`](crate::state::PeriodStart) has it, if any value is missing.
    pub incomplete: Option<[Arc<PairValues>; 2]>,
}

/// The values of each period that are not missing.
pub(super) fn known(
    w: &DyadicCovariate,
    periods: usize,
) -> impl Iterator<Item = impl Iterator<Item = f64>> {
    (0..w.periods.len().min(periods)).map(|m| w.values(m).filter(|value| !value.is_nan()))
}

/// Its `mean` is its own, unless one is given.
pub(super) fn centre(
    covariate: &DyadicCovariate,
    periods: usize,
    mean: Option<f64>,
) -> Result<Vec<Centred>, DataError> {
    let means = known(covariate, periods).enumerate().map(|(m, values)| wave_mean(values, m));
    let means: Result<Vec<_>, _> = means.collect();
    let means = means.map_err(|cause| DataError::variable(&covariate.name, cause))?;
    let mean = mean.unwrap_or_else(|| pooled_mean(&means));

    let centre = |(matrix, &(period_mean, _)): (&PairValues, &(f64, usize))| {
        let with_missing_as = |fill: f64| {
            let mut centred = matrix.map(|value| if value.is_nan() { fill } else { value - mean });
            if !covariate.is_two_mode() {
                centred.clear_diagonal();
            }
            Arc::new(centred)
        };
        let observed = with_missing_as(0.0);
        let fill = period_mean - mean;
        let filled = if fill == 0.0 { Arc::clone(&observed) } else { with_missing_as(fill) };
        let has_gaps = matrix.common().is_nan() || matrix.listed().any(|(_, value)| value.is_nan());
        let incomplete = has_gaps.then(|| {
            // In statistics, RSiena fills in only a covariate that changes.
            let values = if covariate.periods.len() > 1 { &filled } else { &observed };
            [Arc::new(matrix.map(|value| f64::from(value.is_nan()))), Arc::clone(values)]
        });
        Centred { filled, observed, incomplete }
    };
    let centred: Vec<_> = covariate.periods.iter().zip(&means).map(centre).collect();
    Ok(centred.into_iter().cycle().take(periods).collect())
}
