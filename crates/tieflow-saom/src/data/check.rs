//! That the variables of a panel fit together.

use std::collections::HashSet;

use tieflow_graph::Panel;

use crate::error::{Error, VariableError};
use crate::limits;

/// The number of periods of a panel whose variables agree on actors and waves.
pub(crate) fn period_count(panel: &Panel) -> Result<usize, Error> {
    let networks = panel.networks.iter().map(|network| {
        (&network.name, network.waves.iter().map(|wave| wave.ties().actor_count()).collect())
    });
    let behaviors = (panel.behaviors.iter())
        .map(|behavior| (&behavior.name, behavior.waves.iter().map(Vec::len).collect()));
    let dependent: Vec<(_, Vec<usize>)> = networks.chain(behaviors).collect();

    let expected = panel.actors.len();
    let covariates = (panel.covariates.iter())
        .map(|covariate| (&covariate.name, covariate.periods.iter().map(Vec::len).collect()));
    let dyadic = panel.dyadic.iter().map(|covariate| {
        let odd_side = |(rows, columns)| if rows == expected { columns } else { rows };
        (&covariate.name, covariate.periods.iter().map(|matrix| odd_side(matrix.dim())).collect())
    });
    let explanatory: Vec<(_, Vec<usize>)> = covariates.chain(dyadic).collect();

    let (first, waves) = dependent.first().ok_or(Error::NoDependentVariable)?;
    let waves = waves.len();
    if !(2..=limits::WAVES).contains(&waves) {
        return Err(Error::variable(first, VariableError::WaveCount(waves)));
    }
    if !(2..=limits::ACTORS).contains(&expected) {
        return Err(Error::ActorCount(expected));
    }

    let mut names = HashSet::new();
    for (position, (name, sizes)) in dependent.iter().chain(&explanatory).enumerate() {
        let found = sizes.len();
        let cause = if !names.insert(name) {
            VariableError::Duplicate
        } else if position < dependent.len() && found != waves {
            VariableError::UnequalWaves { found, other: first.to_string(), expected: waves }
        } else if ![1, waves - 1, waves].contains(&found) {
            VariableError::PeriodCount { found, periods: waves - 1 }
        } else if let Some(&found) = sizes.iter().find(|&&size| size != expected) {
            VariableError::Length { found, expected }
        } else {
            continue;
        };
        return Err(Error::variable(name, cause));
    }
    Ok(waves - 1)
}

/// The lowest and highest of some values, which must differ and be of a usable size.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> Result<(f64, f64), VariableError> {
    let (mut lowest, mut highest) = (f64::INFINITY, f64::NEG_INFINITY);
    for value in values {
        if value.is_nan() || value.abs() > limits::MAGNITUDE {
            return Err(VariableError::Magnitude(value));
        }
        (lowest, highest) = (lowest.min(value), highest.max(value));
    }
    if lowest < highest { Ok((lowest, highest)) } else { Err(VariableError::Constant(lowest)) }
}

/// The mean of the values that are not missing at wave `index + 1`.
pub(super) fn wave_mean(
    values: impl Iterator<Item = f64>,
    index: usize,
) -> Result<(f64, usize), VariableError> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    if count == 0 {
        Err(VariableError::AllMissing(index + 1))
    } else {
        Ok((sum / count as f64, count))
    }
}

/// The mean of all values, from each wave's mean and count.
pub(super) fn pooled_mean(waves: &[(f64, usize)]) -> f64 {
    let count: usize = waves.iter().map(|wave| wave.1).sum();
    waves.iter().map(|&(mean, size)| mean * (size as f64 / count as f64)).sum()
}
