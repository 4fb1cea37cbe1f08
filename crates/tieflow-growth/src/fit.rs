//! Every analysis of one history.

use std::sync::atomic::{AtomicUsize, Ordering};

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Progress, Run};

use crate::activity::{Activity, activity};
use crate::arrivals::{Arrivals, arrivals};
use crate::attachment::{Attachment, attachment};
use crate::closing::{Closing, closing};
use crate::error::{Error, Estimate, OrReason, or_reason};
use crate::fitness::{Fitness, fitness};
use crate::history::{Counts, History};
use crate::hops::{Locality, locality};
use crate::power_law::{Exponents, exponents};
use crate::stage::announce;

/// What to fit.
#[derive(Clone, Copy, Debug)]
pub struct FitSettings {
    /// Whether to measure hops and fit the closing models, which cost the most.
    pub locality: bool,
}

impl Default for FitSettings {
    fn default() -> Self {
        Self { locality: true }
    }
}

/// The results. A part that is not estimable is serialised as `{"not_estimable": reason}`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fit {
    /// The data.
    pub counts: Counts,
    /// What was left out or assumed in reading the data.
    pub notes: Vec<String>,
    /// The seed.
    pub seed: u64,
    /// Lifetimes, gaps and the predicted exponent.
    #[serde(flatten)]
    pub activity: Activity,
    /// The observed exponents.
    pub observed_gamma: Exponents,
    /// The arrival of nodes.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<Arrivals>")]
    pub arrivals: Estimate<Arrivals>,
    /// Attachment by degree and age.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<Attachment>")]
    pub attachment: Estimate<Attachment>,
    /// Attachment by degree and each node's fitness.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<Fitness>")]
    pub fitness: Estimate<Fitness>,
    /// Hops and closing, if they were asked for.
    #[serde(flatten)]
    pub local: Option<Local>,
}

/// How local the edges are.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Local {
    /// The distances that they span.
    #[serde(flatten)]
    pub locality: Locality,
    /// How they close triangles.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<Closing>")]
    pub closing: Estimate<Closing>,
}

/// Runs every analysis. Each is reported to the monitor as it begins. The seed is that of the
/// null model of hops, of the tests of power laws, and of any sample.
pub fn fit(history: &History, settings: &FitSettings, run: &Run) -> Result<Fit, Error> {
    let (begun, runs) = (AtomicUsize::new(0), if settings.locality { 6 } else { 4 });
    let begin = |activity| {
        announce(run, Progress { activity, done: begun.fetch_add(1, Ordering::Relaxed), runs })
    };
    let of_nodes = || -> Result<_, Error> {
        begin("lifetimes and gaps")?;
        let activity = activity(history, run)?;
        begin("arrivals and exponents")?;
        let (arrivals, observed_gamma) = (arrivals(history, run)?, exponents(history, run)?);
        begin("attachment")?;
        let attachment = attachment(history, run)?;
        begin("fitness")?;
        Ok((activity, arrivals, observed_gamma, attachment, fitness(history, run)?))
    };
    let local = || -> Result<_, Error> {
        begin("closing")?;
        let closing = closing(history, run)?;
        // Hops come last, as they keep every thread busy to the end.
        begin("hops")?;
        Ok(Local { locality: locality(history, run)?, closing })
    };
    // Both have serial stretches, so running them together keeps the threads busy.
    let (of_nodes, local) =
        run.install(|| rayon::join(of_nodes, || settings.locality.then(local).transpose()));
    let ((activity, arrivals, observed_gamma, attachment, fitness), local) = (of_nodes?, local?);
    Ok(Fit {
        counts: history.counts(),
        notes: history.notes().into(),
        seed: run.seed,
        activity,
        observed_gamma,
        arrivals,
        attachment,
        fitness,
        local,
    })
}
