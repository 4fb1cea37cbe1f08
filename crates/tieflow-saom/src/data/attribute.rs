//! Centring behaviours and actor covariates, and filling in their missing values.

use std::collections::BTreeMap;

use tieflow_graph::{Behavior, Covariate};

use super::Turnover;
use super::check::{extent, pooled_mean, wave_mean};
use crate::error::{Error, VariableError};
use crate::limits;
use crate::state::{Attribute, Scale};

/// A gap this wide in a behaviour's scores is an undeclared code for missing, such as 99.
const SUSPECT_GAP: f64 = 30.0;

/// A behaviour at each wave, or an actor covariate in each period.
pub(crate) struct Column {
    pub name: String,
    pub scale: Scale,
    /// The distinct observed values, ascending.
    pub support: Vec<f64>,
    observed: Vec<Vec<Option<f64>>>,
    filled: Vec<Vec<f64>>,
}

impl Column {
    pub fn of_behavior(behavior: &Behavior, index: usize) -> Result<Self, Error> {
        let refuse = |cause| Error::variable(&behavior.name, cause);
        let observed: Vec<Vec<_>> = (behavior.waves.iter())
            .map(|wave| wave.iter().map(|score| score.map(f64::from)).collect())
            .collect();
        let means = wave_means(&observed).map_err(refuse)?;
        let mean = means.iter().map(|wave| wave.0).sum::<f64>() / means.len() as f64;
        let mut column = Self::new(&behavior.name, index, mean, observed, means.len() - 1)?;

        let Scale { lowest, range, .. } = column.scale;
        if range > limits::BEHAVIOR_RANGE as f64 {
            return Err(refuse(VariableError::Range { lowest, highest: lowest + range }));
        }
        let is_suspect = |pair: &&[f64]| pair[1] - pair[0] > SUSPECT_GAP;
        if let Some(&[below, above]) = column.support.windows(2).find(is_suspect) {
            return Err(refuse(VariableError::Gap { below, above }));
        }

        // A missing score is the actor's last one, or else the next, or else the wave's mode.
        for (wave, filled) in column.filled.iter_mut().enumerate() {
            let mode = mode(&behavior.waves[wave]);
            let (until_now, later) = column.observed.split_at(wave + 1);
            for (actor, value) in filled.iter_mut().enumerate() {
                let score = until_now.iter().rev().chain(later).find_map(|scores| scores[actor]);
                *value = score.unwrap_or(mode) - mean;
            }
        }
        Ok(column)
    }

    pub fn of_covariate(
        covariate: &Covariate,
        index: usize,
        periods: usize,
    ) -> Result<Self, Error> {
        // Values for the last wave start no period.
        let observed: Vec<_> = covariate.periods.iter().take(periods).cloned().collect();
        let means =
            wave_means(&observed).map_err(|cause| Error::variable(&covariate.name, cause))?;
        let column = Self::new(&covariate.name, index, pooled_mean(&means), observed, means.len())?;
        // A value of all nines, far from the rest, is an undeclared code for missing.
        if let [first, second, .., before_last, last] | [first, second @ before_last, last] =
            column.support[..]
        {
            for (code, [below, above], rest) in [
                (first, [first, second], last - second),
                (last, [before_last, last], before_last - first),
            ] {
                if [99.0, 999.0, 9999.0].contains(&code.abs()) && above - below > 10.0 * rest {
                    return Err(Error::variable(
                        &covariate.name,
                        VariableError::Gap { below, above },
                    ));
                }
            }
        }
        Ok(column)
    }

    /// A column whose missing values are the mean, and whose mean similarity is that of its first
    /// `starts` waves.
    fn new(
        name: &str,
        index: usize,
        mean: f64,
        observed: Vec<Vec<Option<f64>>>,
        starts: usize,
    ) -> Result<Self, Error> {
        let values = || observed.iter().flatten().flatten().copied();
        let (lowest, highest) = extent(values()).map_err(|cause| Error::variable(name, cause))?;
        let range = highest - lowest;
        let mean_similarity = mean_similarity(&observed[..starts], range);
        let mut support = sorted(values());
        support.dedup();
        let centre = |wave: &Vec<Option<f64>>| {
            wave.iter().map(|value| value.map_or(0.0, |value| value - mean)).collect()
        };
        Ok(Self {
            name: name.into(),
            scale: Scale { index, lowest, range, mean, mean_similarity },
            support,
            filled: observed.iter().map(centre).collect(),
            observed,
        })
    }

    /// A constant covariate has one wave, which stands for all.
    fn stored(&self, wave: usize) -> usize {
        wave.min(self.observed.len() - 1)
    }

    pub fn filled(&self, wave: usize) -> Attribute {
        Attribute::complete(self.filled[self.stored(wave)].clone())
    }

    pub fn known(&self, wave: usize) -> impl Iterator<Item = bool> + '_ {
        self.observed[self.stored(wave)].iter().map(Option::is_some)
    }

    /// The steps that a behaviour went up and down, among those observed at both ends of a period.
    pub fn turnover(&self, period: usize) -> Turnover {
        let pairs = self.observed[period].iter().zip(&self.observed[period + 1]);
        let changes = pairs.filter_map(|(&before, &after)| Some(after? - before?));
        let steps = |sign: f64| changes.clone().map(|c| (sign * c).max(0.0) as usize).sum();
        Turnover { up: steps(1.0), down: steps(-1.0) }
    }
}

fn wave_means(waves: &[Vec<Option<f64>>]) -> Result<Vec<(f64, usize)>, VariableError> {
    let waves = waves.iter().enumerate();
    waves.map(|(index, wave)| wave_mean(wave.iter().flatten().copied(), index)).collect()
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

/// The number of actors with each score.
pub(crate) fn frequencies(scores: &[Option<i32>]) -> BTreeMap<i32, usize> {
    let mut counts = BTreeMap::new();
    scores.iter().flatten().for_each(|&score| *counts.entry(score).or_insert(0) += 1);
    counts
}

/// The commonest score, and the lowest of several.
fn mode(scores: &[Option<i32>]) -> f64 {
    frequencies(scores)
        .into_iter()
        .rev()
        .max_by_key(|&(_, count)| count)
        .map_or(0.0, |(score, _)| score.into())
}

/// The mean of `1 - |a - b| / range` over the pairs observed in the same wave.
fn mean_similarity(waves: &[Vec<Option<f64>>], range: f64) -> f64 {
    // RSiena does not centre the similarity of a behaviour that varies only in the last wave.
    if extent(waves.iter().flatten().flatten().copied()).is_err() {
        return 0.0;
    }
    let (mut distance, mut pairs) = (0.0, 0);
    for wave in waves {
        // The gap above the k lowest of n values lies between k (n - k) pairs.
        let values = sorted(wave.iter().flatten().copied());
        let n = values.len();
        for (k, gap) in (1..).zip(values.windows(2)) {
            distance += (gap[1] - gap[0]) * (k * (n - k)) as f64;
        }
        pairs += n * (n - 1) / 2;
    }
    1.0 - distance / (range * pairs.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(waves: &[[i32; 4]]) -> Result<Column, Error> {
        let waves = waves.iter().map(|wave| wave.map(|z| (z != 0).then_some(z)).to_vec()).collect();
        Column::of_behavior(&Behavior { name: "z".into(), waves }, 0)
    }

    #[test]
    fn a_behaviour_is_centred_and_filled_in() {
        let column = column(&[[1, 0, 0, 3], [0, 2, 0, 3], [3, 3, 0, 3]]).unwrap();
        assert_eq!(column.scale.mean, (2.0 + 2.5 + 3.0) / 3.0);
        // One pair in each of the first two waves, with similarities 0 and 0.5.
        assert_eq!(column.scale.mean_similarity, 0.25);
        let scores = |wave| column.filled(wave).values.iter().map(|v| v + 2.5).collect::<Vec<_>>();
        assert_eq!(scores(0), [1.0, 2.0, 1.0, 3.0]);
        assert_eq!(scores(1), [1.0, 2.0, 2.0, 3.0]);
        assert_eq!((column.turnover(1).up, column.turnover(1).down), (1, 0));
    }

    #[test]
    fn an_undeclared_missing_code_is_refused() {
        let error = column(&[[1, 2, 99, 3], [1, 2, 3, 3]]).err().unwrap();
        assert!(error.to_string().contains("between 3 and 99"));
    }
}
