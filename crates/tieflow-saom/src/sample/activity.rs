//! What a [`Monitor`](tieflow_stats::Monitor) is told.

use std::fmt;

/// Why simulations are being run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// For their own sake.
    Simulating,
    /// To find the next step of a fit.
    Searching {
        /// The number of steps so far.
        steps: usize,
        /// The overall convergence ratio before the last step.
        ratio: Option<f64>,
    },
    /// To judge convergence and find standard errors.
    Checking,
    /// To rank the effects that a model leaves out.
    Ranking,
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Simulating => f.write_str("simulating"),
            Self::Searching { ratio: None, .. } => f.write_str("starting"),
            Self::Searching { steps, ratio: Some(ratio) } => {
                write!(f, "step {steps}, convergence ratio {ratio:.2}")
            }
            Self::Ranking => f.write_str("ranking further effects"),
            Self::Checking => f.write_str("checking convergence and standard errors"),
        }
    }
}
