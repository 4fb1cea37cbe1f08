//! How long nodes stay active and how long they wait between edges, and the exponent that follows.

mod gaps;
mod joint;
mod lifetime;
mod lives;

use serde::Serialize;

use crate::error::{Estimate, or_reason};
use crate::generate::Parameters;
use crate::history::History;
pub use gaps::{GapBin, GapDensity, GapLaw, Gaps};
pub use joint::{Joint, RateExponent};
pub use lifetime::{DeathRate, Lifetime, WeibullShape};
pub(crate) use lives::{Life, Lives};

/// Lifetimes and gaps.
#[derive(Clone, Debug, Serialize)]
pub struct Activity {
    /// The estimate to use.
    #[serde(serialize_with = "or_reason")]
    pub joint: Estimate<Joint>,
    /// The exponent from it, beside the naive one.
    pub predicted_gamma: PredictedGamma,
    /// Lifetimes alone, for comparison.
    pub lifetime: Lifetime,
    /// Gaps alone, for comparison.
    pub gaps: Gaps,
}

/// The predicted exponent of the number of edges that a node makes in its life.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PredictedGamma {
    /// From the joint fit.
    pub joint: Option<f64>,
    /// Its standard error.
    pub joint_se: Option<f64>,
    /// From spans and completed gaps. It is far too high.
    pub naive: Option<f64>,
}

/// Fits lifetimes and gaps, jointly and apart.
pub fn activity(history: &History) -> Activity {
    let lives = Lives::new(history);
    let (joint, (lifetime, gaps)) =
        rayon::join(|| lives.joint(), || (lives.lifetime(), lives.gaps()));
    let naive = lifetime.naive.ok().zip(gaps.law.ok());
    let predicted_gamma = PredictedGamma {
        joint: joint.as_ref().ok().map(|joint| joint.gamma),
        joint_se: joint.as_ref().ok().map(|joint| joint.gamma_se),
        naive: naive.map(|(DeathRate { lambda, .. }, GapLaw { alpha, beta, .. })| {
            Parameters { lambda, alpha, beta }.gamma()
        }),
    };
    Activity { joint, predicted_gamma, lifetime, gaps }
}
