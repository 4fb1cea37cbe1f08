//! The microscopic evolution of a growing network (Leskovec, Backstrom, Kumar and Tomkins 2008).
//!
//! A [`History`] is a network as the sequence of its edges. [`fit`] estimates how its nodes arrive,
//! live, wait and choose; [`grow`] runs the paper's model forwards. [`grow_like`] and [`forecast`]
//! adapt to the data. The [`Run`] has the seed, threads and monitor.
//!
//! ```
//! use tieflow_growth::{History, Parameters, Run, Schedule, grow, joint};
//!
//! let (truth, run) = (Parameters { lambda: 0.01, alpha: 0.8, beta: 0.002 }, Run::new());
//! let edges = grow(truth, &Schedule::random(2000, 300.0, 1.0, run.seed)?, &run)?;
//! let joint = joint(&History::of_edges(&edges)?, &run)?;
//! assert!((joint.gamma - truth.gamma()).abs() < 4.0 * joint.gamma_se);
//! # Ok::<(), tieflow_growth::Error>(())
//! ```
//!
//! To add a model, add one entry to [`ATTACHMENT_RULES`] or [`CLOSING_RULES`]. The fit, the rankings
//! and the property tests read those lists, and [`Jet`] supplies the derivatives. A measure of a
//! forecast is one entry in `forecast/measures.rs`.

mod activity;
mod arrivals;
mod attachment;
mod closing;
mod comparison;
mod error;
mod fit;
mod fitness;
mod forecast;
mod generate;
mod history;
mod hops;
pub mod limits;
mod mixture;
mod numeric;
mod power_law;
mod resemblance;
mod sample;
mod stage;
mod structure;
#[cfg(test)]
mod testing;

pub use activity::{
    Activity, DeathRate, GapBin, GapDensity, GapLaw, Gaps, Joint, Lifetime, PredictedGamma,
    RateExponent, Rounded, WeibullShape, activity, joint,
};
pub use arrivals::{ArrivalFit, Arrivals, arrivals};
pub use attachment::{
    ATTACHMENT_RULES, Attachment, AttachmentFit, AttachmentRule, Choice, Factor, KernelBin, Replay,
    Weight, attachment,
};
pub use closing::{
    CLOSING_RULES, Closing, ClosingFit, ClosingRule, Feature, Mixtures, Steps, Tables, closing,
};
pub use comparison::{ModelFit, Parameter, Ranking};
pub use error::{Error, Estimate, Reason};
pub use fit::{Fit, FitSettings, Local, fit};
pub use fitness::{Fitness, NodeFitness, fitness};
pub use forecast::{
    Adaptive, CountForecast, DEFAULT_RUNS, Forecast, ForecastSettings, Method, NodeRanking,
    Outcome, RankedNode, RankingScore, RankingScores, Spread, WeighedRule, Who, forecast,
};
pub use generate::{Model, Parameters, Schedule, grow, grow_preferentially};
pub use history::{Counts, History};
pub use hops::{HopCounts, Locality, locality};
pub use mixture::{Adjustment, EndChoice, Imitation, Mixture, grow_like};
pub use numeric::jet::Jet;
pub use numeric::newton::Range;
pub use power_law::{Distribution, Exponents, Lognormal, PowerLaw, PowerLawTest, exponents};
pub use resemblance::Resemblance;
pub use sample::Sample;
pub use structure::Structure;
pub use tieflow_stats::Run;
