//! How long nodes stay active and how long they wait between edges, and the exponent that follows.

mod gaps;
mod joint;
mod lifetime;
mod lives;
mod rounding;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::DAY;
use tieflow_stats::{Cancelled, Run};

use crate::error::{Error, Estimate, OrReason, or_reason};
use crate::generate::Parameters;
use crate::history::History;
pub use gaps::{GapBin, GapDensity, GapLaw, Gaps};
pub use joint::{Joint, RateExponent};
pub use lifetime::{DeathRate, Lifetime, WeibullShape};
pub(crate) use lives::{Life, Lives};
pub(crate) use rounding::step as rounding_step;

/// Lifetimes and gaps.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Activity {
    /// The joint fit, with the times taken as exact.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<Joint>")]
    pub joint: Estimate<Joint>,
    /// For times that were rounded, the joint fit that allows for it. Use this one if it is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joint_rounded: Option<Rounded>,
    /// The exponent from `joint`, beside the naive one.
    pub predicted_gamma: PredictedGamma,
    /// Lifetimes alone, for comparison.
    pub lifetime: Lifetime,
    /// Gaps alone, for comparison.
    pub gaps: Gaps,
}

/// The joint fit for rounded times.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rounded {
    /// What they were rounded to.
    pub step_seconds: f64,
    /// The fit.
    #[serde(flatten, serialize_with = "or_reason")]
    #[schemars(with = "OrReason<Joint>")]
    pub joint: Estimate<Joint>,
}

impl Activity {
    /// The joint fit to use.
    pub fn estimate(&self) -> &Estimate<Joint> {
        self.joint_rounded.as_ref().map_or(&self.joint, |rounded| &rounded.joint)
    }
}

/// The joint fit to use, without the rest of [`activity`].
pub fn joint(history: &History, run: &Run) -> Result<Joint, Error> {
    run.complete(|| Lives::suited(history).joint(run))?.map_err(Error::NoParameters)
}

/// The predicted exponent of the number of edges that a node makes in its life.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct PredictedGamma {
    /// From the joint fit.
    pub joint: Option<f64>,
    /// Its standard error.
    pub joint_se: Option<f64>,
    /// From spans and completed gaps. It is far too high.
    pub naive: Option<f64>,
}

/// Fits lifetimes and gaps, jointly and apart.
pub fn activity(history: &History, run: &Run) -> Result<Activity, Cancelled> {
    run.complete(|| fit_lives(history, run))
}

fn fit_lives(history: &History, run: &Run) -> Activity {
    let lives = Lives::new(history);
    let (joint, (lifetime, gaps)) =
        rayon::join(|| lives.joint(run), || (lives.lifetime(run), lives.gaps(run)));
    let naive = lifetime.naive.ok().zip(gaps.law.ok());
    let predicted_gamma = PredictedGamma {
        joint: joint.as_ref().ok().map(|joint| joint.gamma),
        joint_se: joint.as_ref().ok().map(|joint| joint.gamma_se),
        naive: naive.map(|(DeathRate { lambda, .. }, GapLaw { alpha, beta, .. })| {
            Parameters { lambda, alpha, beta }.gamma()
        }),
    };
    let joint_rounded = Lives::rounded(history)
        .map(|lives| Rounded { step_seconds: lives.resolution * DAY, joint: lives.joint(run) });
    Activity { joint, joint_rounded, predicted_gamma, lifetime, gaps }
}
