//! One row of the table: a piece of work, its goal, and what was found.

use serde::{Deserialize, Serialize};
use tieflow_stats::quantile;

/// Why a row has no figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// Something that it needs is absent.
    NotMeasured(String),
    /// A program failed, or the two sides did not compute the same.
    Failed(String),
}

impl From<anyhow::Error> for Gap {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(format!("{error:#}"))
    }
}

pub type Attempt<T> = Result<T, Gap>;

/// What a row's figure is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    /// A peer's CPU time over ours.
    Speedup,
    /// The wall time on one thread over that on two.
    ThreadGain,
    /// The CPU time at the first of these sizes over that at the second.
    Growth([usize; 2]),
    /// The CPU time of more work, such as with an effect, over that of less.
    Cost,
    WallSeconds,
    Mebibytes,
    BytesPerContact,
    StandardErrors,
    /// The effective draws of a Markov chain in a CPU second.
    DrawsPerSecond,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

impl Goal {
    pub fn is_met(self, value: f64) -> bool {
        match self {
            Self::AtLeast(least) => value >= least,
            Self::AtMost(most) => value <= most,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub value: f64,
    /// For a ratio, the seconds above and below the line in each round.
    pub rounds: Vec<[f64; 2]>,
    /// What was checked.
    pub check: String,
}

impl Figure {
    pub fn single(value: f64, check: impl Into<String>) -> Self {
        Self { value, rounds: Vec::new(), check: check.into() }
    }

    /// The median of the rounds' ratios.
    pub fn ratio(rounds: impl IntoIterator<Item = [f64; 2]>, check: impl Into<String>) -> Self {
        let rounds: Vec<_> = rounds.into_iter().collect();
        Self { value: median(rounds.iter().map(|[a, b]| a / b)), rounds, check: check.into() }
    }

    /// The median seconds of each side of a ratio.
    pub fn sides(&self) -> Option<[f64; 2]> {
        let side = |k: usize| median(self.rounds.iter().map(|round| round[k]));
        (!self.rounds.is_empty()).then(|| [0, 1].map(side))
    }

    /// The least and the greatest ratio of several rounds.
    pub fn range(&self) -> Option<[f64; 2]> {
        let ratios = || self.rounds.iter().map(|[a, b]| a / b);
        let range = [ratios().reduce(f64::min)?, ratios().reduce(f64::max)?];
        (self.rounds.len() > 1).then_some(range)
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    quantile(&values, 0.5).unwrap_or(f64::NAN)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub work: String,
    pub quantity: Quantity,
    pub goal: Option<Goal>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Measured(Figure),
    Gap(Gap),
}

impl Row {
    pub fn new(
        work: impl Into<String>,
        quantity: Quantity,
        goal: impl Into<Option<Goal>>,
        figure: Attempt<Figure>,
    ) -> Self {
        let outcome = match figure {
            // A difference of two times is not positive if the work is lost in their noise.
            Ok(figure) if !figure.rounds.iter().flatten().all(|&seconds| seconds > 0.0) => {
                Outcome::Gap(Gap::NotMeasured("too short to time".into()))
            }
            Ok(figure) => Outcome::Measured(figure),
            Err(gap) => Outcome::Gap(gap),
        };
        Self { work: work.into(), quantity, goal: goal.into(), outcome }
    }

    pub fn figure(&self) -> Option<&Figure> {
        match &self.outcome {
            Outcome::Measured(figure) => Some(figure),
            Outcome::Gap(_) => None,
        }
    }

    pub fn was_tried(&self) -> bool {
        !matches!(self.outcome, Outcome::Gap(Gap::NotMeasured(_)))
    }
}

/// A count with its thousands set apart.
pub fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// Three digits, or all of the whole part.
pub fn digits(value: f64) -> String {
    let decimals = [10.0, 100.0].into_iter().filter(|&bound| value < bound).count();
    format!("{value:.decimals$}")
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => digits(seconds * 1e9) + " ns",
        ..1e-3 => digits(seconds * 1e6) + " µs",
        ..1.0 => digits(seconds * 1e3) + " ms",
        _ => digits(seconds) + " s",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_the_median_of_its_rounds() {
        let figure = Figure::ratio([[10.0, 1.0], [90.0, 1.0], [24.0, 2.0]], "");
        assert_eq!(figure.value, 12.0);
        assert_eq!((figure.sides(), figure.range()), (Some([24.0, 1.0]), Some([10.0, 90.0])));
    }
}
