//! The classes in which values are counted.

use std::str::FromStr;

use super::GofError;
use crate::limits;

/// A distribution is cut at no more points than this, unless its levels are given.
const MOST_CUTS: usize = 20;
/// The distance of a pair that is connected, but further apart than every level.
pub(super) const FAR: f64 = f64::MAX;

/// Some numbers, as read from text such as `0:8`, `1:5 inf` or `0.5, 1, 2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels(pub(super) Vec<f64>);

impl FromStr for Levels {
    type Err = GofError;

    fn from_str(text: &str) -> Result<Self, GofError> {
        let expand = |word: &str| -> Option<Vec<f64>> {
            let Some((first, last)) = word.split_once(':') else {
                let level = word.parse::<f64>().ok().filter(|&level| level > f64::NEG_INFINITY)?;
                return Some(vec![level + 0.0]);
            };
            let (first, last): (i32, i32) = (first.parse().ok()?, last.parse().ok()?);
            let levels = (first..=last).take(limits::GOF_VALUES + 1).map(f64::from);
            (first <= last).then(|| levels.collect())
        };
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        let mut levels = words.map(expand).collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        let suits = (1..=limits::GOF_VALUES).contains(&levels.len());
        suits.then_some(Self(levels)).ok_or_else(|| GofError::Levels(text.into()))
    }
}

/// Values, each with how often it occurs.
pub(super) struct Frequencies(pub Vec<(f64, f64)>);

impl Frequencies {
    /// From the number of times that each of 0, 1, ... occurs.
    pub fn of_counts(counts: &[f64]) -> Self {
        Self((0..).map(f64::from).zip(counts.iter().copied()).collect())
    }

    /// The quantiles at these shares, or zeros if there is no value.
    fn quantiles<const N: usize>(mut self, shares: [f64; N]) -> [f64; N] {
        self.0.sort_by(|a, b| a.0.total_cmp(&b.0));
        let at = |rank: f64| {
            let mut passed = 0.0;
            let found = self.0.iter().find(|(_, count)| {
                passed += count;
                passed > rank
            });
            found.map_or(0.0, |own| own.0)
        };
        let last = (self.0.iter().map(|own| own.1).sum::<f64>() - 1.0).max(0.0);
        shares.map(|share| {
            let rank = share * last;
            at(rank.floor()) + rank.fract() * (at(rank.ceil()) - at(rank.floor()))
        })
    }

    /// The whole numbers from 0 to the 95th percentile, or to `least` if that is higher.
    pub fn count_levels(self, least: f64) -> Levels {
        let [high] = self.quantiles([0.95]);
        spaced(0.0, high.ceil().max(least))
    }

    /// The whole numbers from below the lowest value to the highest.
    pub fn score_levels(self) -> Levels {
        let [lowest, highest] = self.quantiles([0.0, 1.0]);
        spaced(lowest - 1.0, highest)
    }

    /// Evenly spaced round numbers that cut the values into at most about so many parts. Cuts at
    /// their quantiles would fix the observed counts.
    pub fn round_levels(self, parts: f64) -> Levels {
        let [lowest, highest] = self.quantiles([0.01, 0.99]);
        if lowest >= highest {
            return Levels(vec![lowest]);
        }
        let least = (highest - lowest) / parts;
        let power = least.log10().floor() as i32;
        // Dividing by a whole power of ten gives the nearest number to a decimal fraction.
        let scaled = |units: f64| units * 10_f64.powi(power.max(0)) / 10_f64.powi((-power).max(0));
        let units = [1.0, 2.0, 5.0].into_iter().find(|&units| scaled(units) >= least);
        let units = units.unwrap_or(10.0);
        let [first, last] = [lowest, highest].map(|value| (value / scaled(units)).floor() as i64);
        Levels((first..=last + 1).map(|k| scaled(k as f64 * units)).collect())
    }
}

fn spaced(lowest: f64, highest: f64) -> Levels {
    let step = ((highest - lowest) as usize + 1).div_ceil(MOST_CUTS);
    Levels((lowest as i64..=highest as i64).step_by(step).map(|cut| cut as f64).collect())
}

/// Which values a level counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    /// Those up to it. An infinite level counts all that are finite.
    AtMost,
    Exactly,
    /// Those up to it and above the level before. One more class has those above the last.
    Between {
        /// Whether all values are whole numbers.
        whole: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Classes {
    pub levels: Levels,
    pub rule: Rule,
}

impl Classes {
    pub fn len(&self) -> usize {
        self.levels.0.len() + usize::from(matches!(self.rule, Rule::Between { .. }))
    }

    /// The first class that counts a value.
    pub fn of(&self, value: f64) -> Option<usize> {
        let place = self.levels.0.partition_point(|&level| level < value);
        let counts = match self.rule {
            Rule::AtMost => place < self.len() && value.is_finite(),
            Rule::Exactly => self.levels.0.get(place) == Some(&value),
            Rule::Between { .. } => true,
        };
        counts.then_some(place)
    }

    /// Writes the count of each class, over zeros.
    pub fn count(&self, Frequencies(values): &Frequencies, counts: &mut [f64]) {
        for &(value, count) in values {
            self.of(value).into_iter().for_each(|class| counts[class] += count);
        }
        if self.rule == Rule::AtMost {
            (1..counts.len()).for_each(|class| counts[class] += counts[class - 1]);
        }
    }

    pub fn labels(&self) -> Vec<String> {
        let levels = &self.levels.0;
        let label = |k: usize| {
            let Some(&level) = levels.get(k) else { return format!("> {}", levels[k - 1]) };
            match (self.rule, k.checked_sub(1).map(|before| levels[before])) {
                (Rule::AtMost, _) if level.is_infinite() => "any".into(),
                (Rule::AtMost, _) | (Rule::Between { .. }, None) => format!("≤ {level}"),
                (Rule::Exactly, _) => level.to_string(),
                (Rule::Between { whole }, Some(below)) => {
                    let (first, last) = (below.floor() + 1.0, level.floor());
                    match whole && first <= last {
                        true if first == last => last.to_string(),
                        true => format!("{first} to {last}"),
                        false => format!("({below}, {level}]"),
                    }
                }
            }
        };
        (0..self.len()).map(label).collect()
    }
}
