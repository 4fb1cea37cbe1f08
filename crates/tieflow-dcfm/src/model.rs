//! The model's parameters, and who is present when.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, require, require_count};
use crate::limits;

/// How many actors there are, and when they arrive. Nobody leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Population {
    /// The most actors that there will be.
    pub actors: usize,
    /// The steps, which count from 1.
    pub steps: usize,
    /// The actors who are present, without links, before step 1.
    pub initial_actors: usize,
    /// The newcomers of each step.
    pub arrivals: usize,
}

impl Default for Population {
    fn default() -> Self {
        Self { actors: 200, steps: 200, initial_actors: 0, arrivals: 1 }
    }
}

impl Population {
    /// The number of actors in each step from 0, which is the start.
    pub(crate) fn present(&self) -> Result<Vec<usize>, Error> {
        require_count("actors", self.actors, [1, limits::ACTORS])?;
        require_count("steps", self.steps, [1, limits::STEPS])?;
        if self.initial_actors == 0 && self.arrivals == 0 {
            return Err(Error::Nobody);
        }
        let at =
            |step: usize| step.saturating_mul(self.arrivals).saturating_add(self.initial_actors);
        Ok((0..=self.steps).map(|step| at(step).min(self.actors)).collect())
    }
}

/// What a fit estimates beyond the paper's model. Each variant extends the one before.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Variant {
    /// Nothing: actors meet only in their context.
    Paper,
    /// `crossing` and `stay`. Meetings across contexts take the place of introductions.
    Crossing,
    /// Also each step's activity, which is a factor on all its chances of meeting, and who is away when.
    Varying,
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Paper => "paper",
            Self::Crossing => "crossing",
            Self::Varying => "varying",
        })
    }
}

/// How actors meet, and what that does to their weights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Model {
    /// The number of contexts.
    pub contexts: usize,
    /// The Dirichlet weight of an ordinary context.
    pub alpha: f64,
    /// The Dirichlet weight of an actor's favourite context.
    pub alpha_peak: f64,
    /// The steps between redraws of everyone's context, which make a *block*; 0 is never.
    pub switch_every: usize,
    /// Friendliness is Beta(`friend_a`, `friend_b`).
    pub friend_a: f64,
    /// See `friend_a`.
    pub friend_b: f64,
    /// The factor on the mean weight after a meeting.
    pub gamma_high: f64,
    /// The factor on the mean weight without one.
    pub gamma_low: f64,
    /// What a meeting adds to the old weight, so that links can be born.
    pub epsilon: f64,
    /// A larger old weight counts as this.
    pub weight_cap: u64,
    /// Whether newcomers are introduced to the friends of those whom they meet.
    pub triadic: bool,
    /// The factor on the chance that two actors meet, if they are in different contexts. The paper's is 0.
    #[serde(default)]
    pub crossing: f64,
    /// The chance that an actor sits out a redraw, and keeps its context. The paper's is 0.
    #[serde(default)]
    pub stay: f64,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            contexts: 10,
            alpha: 1.0,
            alpha_peak: 5.0,
            switch_every: 1,
            friend_a: 1.0,
            friend_b: 8.0,
            gamma_high: 2.0,
            gamma_low: 0.5,
            epsilon: 1.0,
            weight_cap: 1_000_000,
            triadic: true,
            crossing: 0.0,
            stay: 0.0,
        }
    }
}

impl Model {
    /// Refuses parameters that are out of range.
    pub fn check(&self) -> Result<(), Error> {
        require_count("contexts", self.contexts, [1, limits::ACTORS])?;
        for (name, value) in [
            ("alpha", self.alpha),
            ("alpha_peak", self.alpha_peak),
            ("friend_a", self.friend_a),
            ("friend_b", self.friend_b),
            ("gamma_high", self.gamma_high),
            ("epsilon", self.epsilon),
        ] {
            require((1e-9..=1e9).contains(&value), name, value, "positive, from 1e-9 to 1e9")?;
        }
        for (name, value) in [("crossing", self.crossing), ("stay", self.stay)] {
            require((0.0..=1.0).contains(&value), name, value, "from 0 to 1")?;
        }
        let decay = self.gamma_low;
        require((0.0..1.0).contains(&decay), "gamma_low", decay, "at least 0 and below 1")?;
        let cap = self.weight_cap as f64;
        require(cap >= 1.0, "weight_cap", cap, "at least 1")?;
        let largest = self.gamma_high.max(1.0) * (cap + self.epsilon);
        let range = format!("at most {:e}, so that no weight overflows", limits::MEAN_WEIGHT);
        require(
            largest <= limits::MEAN_WEIGHT,
            "gamma_high * (weight_cap + epsilon)",
            largest,
            range,
        )
    }

    /// The mean of a pair's new weight.
    pub(crate) fn mean_weight(&self, old: u64, met: bool) -> f64 {
        let old = old.min(self.weight_cap) as f64;
        if met { self.gamma_high * (old + self.epsilon) } else { self.gamma_low * old }
    }

    /// The probability that a meeting of unlinked actors leaves them unlinked.
    pub(crate) fn no_birth_chance(&self) -> f64 {
        (-self.mean_weight(0, true)).exp()
    }

    /// The block, from 0, of a step from 1, in a history that starts at the model's step `start`.
    pub(crate) fn block(&self, start: usize, step: usize) -> usize {
        let since_redraw = start.checked_rem(self.switch_every);
        since_redraw.map_or(0, |since| (since + step - 1) / self.switch_every)
    }
}
