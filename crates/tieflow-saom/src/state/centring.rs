//! The constants that centre a model's variables.

use serde::{Deserialize, Serialize};

use super::State;

/// Where an attribute is in the state, and the constants that centre and compare its values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale {
    pub index: usize,
    /// Whether it is a behaviour, and so changes during a period.
    pub changes: bool,
    /// Whether it is a behaviour with real values, and so has no levels.
    pub continuous: bool,
    /// Whether a behaviour has the absorbing boundary.
    pub absorbs: bool,
    pub lowest: f64,
    pub range: f64,
    pub mean: f64,
    pub mean_similarity: f64,
    /// The observed mean less `mean`, which is zero unless it is a covariate that is not centred.
    pub neutral: f64,
    /// The variance of the observed values that start a period.
    pub variance: f64,
}

impl Scale {
    /// `1 - |a - b| / range`, centred.
    #[inline]
    pub fn similarity(&self, a: f64, b: f64) -> f64 {
        (1.0 - self.mean_similarity) - (a - b).abs() * self.range.recip()
    }

    /// Whether two values are equal, but for rounding.
    #[inline]
    pub fn same(&self, a: f64, b: f64) -> bool {
        (a - b).abs() < 1e-12 * self.range
    }

    /// A node's value for a statistic that cannot leave it out. As in RSiena, a missing covariate
    /// has its mean, and a missing behaviour a score of zero.
    #[inline]
    pub fn filled(&self, state: &State, node: usize) -> f64 {
        let attribute = &state.attributes[self.index];
        match (attribute.known[node], self.changes) {
            (true, _) => attribute.values[node],
            (false, true) => -self.mean,
            (false, false) => self.neutral,
        }
    }

    /// A behaviour's raw value, without the error that centring leaves in a whole number.
    pub fn exact(&self, value: f64) -> f64 {
        if self.continuous { value } else { value.round() }
    }

    /// The number of scores that a behaviour can take.
    pub fn levels(&self) -> usize {
        self.range as usize + 1
    }

    /// How many steps a behaviour's centred value is above its lowest score.
    #[inline]
    pub fn level(&self, value: f64) -> usize {
        (value + (self.mean - self.lowest + 0.5)) as u32 as usize
    }

    /// The centred value of a behaviour's level.
    #[inline]
    pub fn value(&self, level: usize) -> f64 {
        self.lowest + f64::from(level as u32) - self.mean
    }
}

/// The constants that centre the effects of a network.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct NetworkCentring {
    /// The mean degrees over all waves.
    pub outdegree: f64,
    pub indegree: f64,
    pub mutual_degree: f64,
    /// The mean number of choices that two actors share, over all waves.
    pub shared_choices: f64,
    /// The share of pairs of actors who differ in their tie to a third, the last wave aside.
    pub disagreement: f64,
    /// The same for their ties from a third.
    pub incoming_disagreement: f64,
}

/// The constants that centre one group's effects, where they are not to come from its own waves.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GroupCentring {
    pub first_period: usize,
    pub behaviors: Vec<Scale>,
    /// Empty if the networks keep their own.
    pub centring: Vec<NetworkCentring>,
    /// The dependent variables that move one way whatever the group's data do, and whether up.
    pub one_way: Vec<(usize, bool)>,
}

/// One in a period and zero in the others, less a mean.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dummy {
    pub period: usize,
    pub mean: f64,
}

impl Dummy {
    #[inline]
    pub fn at(self, period: usize) -> f64 {
        f64::from(period == self.period) - self.mean
    }
}

/// The constants of an effect that names a period.
#[derive(Clone, Debug, Default)]
pub(crate) struct PeriodCentring {
    pub centred: Dummy,
    /// If the effect names an attribute too, the centred product of that and the dummy: for each
    /// actor in the period, if the group has it, and for everyone in the others.
    pub values: Vec<f64>,
    pub elsewhere: f64,
}

impl PeriodCentring {
    pub fn plain(&self) -> Dummy {
        Dummy { mean: 0.0, ..self.centred }
    }
}
