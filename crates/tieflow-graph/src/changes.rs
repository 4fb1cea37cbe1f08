//! Changes of ties and behaviours whose times are known.

use serde::{Deserialize, Serialize};

/// One change of a tie or a score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimedChange {
    /// Wave 1 is at time 1, and wave 2 at time 2. A later wave has the changes made at its time.
    pub time: f64,
    /// The actor who made it.
    pub actor: usize,
    /// What it led to.
    pub value: Changed,
}

/// The new value of a tie or a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Changed {
    /// A tie was made or broken.
    Tie {
        /// The network's place in the panel.
        network: usize,
        /// The tie's target.
        alter: usize,
        /// Whether the tie now exists.
        present: bool,
    },
    /// A behaviour rose or fell by one.
    Score {
        /// The behaviour's place in the panel.
        behavior: usize,
        /// The new score.
        score: i32,
    },
}
