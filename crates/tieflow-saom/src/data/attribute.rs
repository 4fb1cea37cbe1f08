//! Centring behaviours and actor covariates, and filling in their missing values.

use std::collections::BTreeMap;

use tieflow_graph::{ContinuousBehavior, Covariate};
use tieflow_stats::quantile;

use super::check::{extent, wave_mean};
use super::pooled::Spread;
use super::{DataError, Turnover, VariableError};
use crate::limits;
use crate::state::{Attribute, Scale};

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
    /// A behaviour has the mean and range of its own group; the pooled range if it has none there.
    /// Its range includes any scores that it `passed` between the waves.
    pub fn of_behavior(
        behavior: ContinuousBehavior,
        continuous: bool,
        passed: impl Iterator<Item = f64>,
        index: usize,
        pooled: Spread,
    ) -> Result<Self, DataError> {
        let observed = behavior.waves;
        let means = observed
            .iter()
            .enumerate()
            .map(|(m, wave)| wave_mean(wave.iter().flatten().copied(), m));
        let means: Result<Vec<_>, _> = means.collect();
        let means = means.map_err(|cause| DataError::variable(&behavior.name, cause))?;
        let mean = means.iter().map(|wave| wave.0).sum::<f64>() / means.len() as f64;
        let (lowest, highest) =
            extent(known(&observed).chain(passed)).unwrap_or((pooled.lowest, pooled.highest));
        let range = highest - lowest;
        let mean_similarity = mean_similarity(&observed[..means.len() - 1], range);
        let scale = Scale {
            index,
            changes: true,
            continuous,
            lowest,
            range,
            mean,
            mean_similarity,
            neutral: 0.0,
            variance: variance(&observed[..means.len() - 1]),
            absorbs: false,
        };
        let mut column = Self::new(&behavior.name, scale, observed, mean);

        // A missing score is the actor's last one, or else the next, or else the wave's mode or,
        // of real values, its median.
        for (wave, filled) in column.filled.iter_mut().enumerate() {
            let own = sorted(column.observed[wave].iter().flatten().copied());
            let typical = if continuous { quantile(&own, 0.5) } else { mode(&own) };
            let (until_now, later) = column.observed.split_at(wave + 1);
            for (actor, value) in filled.iter_mut().enumerate() {
                let score = until_now.iter().rev().chain(later).find_map(|scores| scores[actor]);
                *value = score.or(typical).unwrap_or(mean) - mean;
            }
        }
        Ok(column)
    }

    /// Centres it on another scale, whose range holds its own.
    pub fn rescale(&mut self, scale: Scale) {
        let own = std::mem::replace(&mut self.scale, scale);
        self.filled
            .iter_mut()
            .flatten()
            .for_each(|value| *value = own.exact(*value + own.mean) - scale.mean);
    }

    /// A covariate has the mean and range of all groups, so that it can differ between them alone.
    pub fn of_covariate(
        covariate: &Covariate,
        index: usize,
        periods: usize,
        pooled: Spread,
        centered: bool,
    ) -> Self {
        // Values for the last wave start no period.
        let observed: Vec<_> = covariate.periods.iter().take(periods).cloned().collect();
        let (lowest, range) = (pooled.lowest, pooled.highest - pooled.lowest);
        let mean = if centered { pooled.mean } else { 0.0 };
        // RSiena takes the mean similarity within the group, on the group's own range.
        let own_range =
            extent(known(&observed)).map_or(range, |(lowest, highest)| highest - lowest);
        let mean_similarity = mean_similarity(&observed, own_range);
        let neutral = pooled.mean - mean;
        let scale = Scale {
            index,
            changes: false,
            continuous: false,
            lowest,
            range,
            mean,
            mean_similarity,
            neutral,
            variance: variance(&observed),
            absorbs: false,
        };
        Self::new(&covariate.name, scale, observed, pooled.mean)
    }

    /// Puts given values in place of the missing ones. The data have this many columns of it.
    pub fn impute(
        &mut self,
        given: &[Vec<Option<f64>>],
        count: usize,
    ) -> Result<(), VariableError> {
        if given.len() != count || given.iter().any(|wave| wave.len() != self.observed[0].len()) {
            return Err(VariableError::ImputedShape);
        }
        let Scale { changes, continuous, lowest, range, mean, .. } = self.scale;
        let cells = self.filled.iter_mut().flatten().zip(self.observed.iter().flatten());
        for ((filled, observed), given) in cells.zip(given.iter().flatten()) {
            let (None, &Some(value)) = (observed, given) else { continue };
            let is_score = value.fract() == 0.0 && (lowest..=lowest + range).contains(&value);
            if value.is_nan()
                || value.abs() > limits::MAGNITUDE
                || changes && !continuous && !is_score
            {
                return Err(VariableError::ImputedValue(value));
            }
            *filled = value - mean;
        }
        Ok(())
    }

    fn new(name: &str, scale: Scale, observed: Vec<Vec<Option<f64>>>, if_missing: f64) -> Self {
        let centre = |wave: &Vec<Option<f64>>| {
            wave.iter().map(|value| value.unwrap_or(if_missing) - scale.mean).collect()
        };
        let (support, filled) = (support(known(&observed)), observed.iter().map(centre).collect());
        Self { name: name.into(), scale, support, filled, observed }
    }

    /// Takes a value as observed at the start of one of some periods, and keeps the centring.
    pub fn replace(&mut self, [period, periods]: [usize; 2], actor: usize, value: f64) {
        while self.observed.len() < periods {
            self.observed.extend_from_within(..1);
            self.filled.extend_from_within(..1);
        }
        self.observed[period][actor] = Some(value);
        self.filled[period][actor] = value - self.scale.mean;
    }

    /// A constant covariate has one wave, which stands for all.
    fn stored(&self, wave: usize) -> usize {
        wave.min(self.observed.len() - 1)
    }

    pub fn filled(&self, wave: usize) -> Attribute {
        Attribute::complete(self.filled[self.stored(wave)].clone())
    }

    pub fn observed(&self, wave: usize) -> &[Option<f64>] {
        &self.observed[self.stored(wave)]
    }

    /// The observed values that start each of so many periods. A constant covariate has them once.
    pub fn starts(&self, periods: usize) -> impl Iterator<Item = &Vec<Option<f64>>> {
        self.observed.iter().take(periods)
    }

    /// The values at a wave, as [`PeriodStart`](crate::state::PeriodStart) has them.
    pub fn starting(&self, wave: usize) -> Attribute {
        let fill = |value| if self.scale.changes { -self.scale.mean } else { value };
        let cells = self.filled[self.stored(wave)].iter().zip(self.known(wave));
        let (values, known) =
            cells.map(|(&value, known)| (if known { value } else { fill(value) }, known)).unzip();
        Attribute { values, known }
    }

    pub fn known(&self, wave: usize) -> impl Iterator<Item = bool> + '_ {
        self.observed(wave).iter().map(Option::is_some)
    }

    /// The steps that a behaviour went up and down in a period, among the actors who count.
    pub fn turnover(&self, period: usize, counts: &[bool]) -> Turnover {
        let pairs = self.observed[period].iter().zip(&self.observed[period + 1]).zip(counts);
        let changes =
            pairs.filter_map(|((&before, &after), &counts)| counts.then_some(after? - before?));
        if self.scale.continuous {
            // Real values have no steps, and may always move both ways.
            return Turnover {
                undone: changes.filter(|&c| c != 0.0).count(),
                ..Turnover::new(0, 0)
            };
        }
        let steps = |sign: f64| changes.clone().map(|c| (sign * c).max(0.0) as usize).sum();
        Turnover::new(steps(1.0), steps(-1.0))
    }
}

pub(super) fn known(waves: &[Vec<Option<f64>>]) -> impl Iterator<Item = f64> + '_ {
    waves.iter().flatten().flatten().copied()
}

/// The distinct values, ascending.
pub(crate) fn support(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = sorted(values);
    values.dedup();
    values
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
fn mode(sorted: &[f64]) -> Option<f64> {
    sorted.chunk_by(|a, b| a == b).rev().max_by_key(|alike| alike.len()).map(|alike| alike[0])
}

pub(super) fn variance(waves: &[Vec<Option<f64>>]) -> f64 {
    let count = known(waves).count().max(1) as f64;
    let mean = known(waves).sum::<f64>() / count;
    known(waves).map(|value| (value - mean).powi(2)).sum::<f64>() / count
}

/// The mean of `1 - |a - b| / range` over the pairs observed in the same wave.
pub(super) fn mean_similarity(waves: &[Vec<Option<f64>>], range: f64) -> f64 {
    // RSiena does not centre the similarity of a variable that is constant in these waves.
    if extent(known(waves)).is_err() {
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
        pairs += n * n.saturating_sub(1) / 2;
    }
    1.0 - distance / (range * pairs.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(waves: &[[i32; 4]]) -> Result<Column, DataError> {
        let waves = waves.iter().map(|wave| wave.map(|z| (z != 0).then_some(z)).to_vec()).collect();
        Column::of_behavior(
            (&tieflow_graph::Behavior { name: "z".into(), waves }).into(),
            false,
            std::iter::empty(),
            0,
            Spread { mean: 0.0, lowest: 0.0, highest: 1.0 },
        )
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
        let turnover = column.turnover(1, &[true; 4]);
        assert_eq!((turnover.up, turnover.down), (1, 0));
    }
}
