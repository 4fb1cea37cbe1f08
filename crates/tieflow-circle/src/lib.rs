//! Circle Link measures of contact data (Cui, Zhang and Li 2017, arXiv:1706.01746).
//!
//! When ego talks with one partner and next with another, those two have a *circle link*. A
//! [`Study`] holds the links of one window of contacts, and its methods give the measures and
//! permutation tests. A [`Forecaster`] predicts each of several days from those before it. The [`Run`] has the seed, threads and monitor.
//!
//! ```
//! use tieflow_circle::{Run, Settings, Study};
//! use tieflow_graph::EventLogBuilder;
//!
//! let mut contacts = EventLogBuilder::default();
//! for (time, a, b) in [(0.0, "1", "2"), (60.0, "1", "3"), (120.0, "2", "3")] {
//!     contacts.push(time, a, b)?;
//! }
//! let contacts = contacts.finish();
//! let study = Study::new(contacts.window(), &Settings::default(), &Run::new())?;
//! assert_eq!(study.link_measures().global_precision, Some(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To add | Change |
//! |---|---|
//! | A tie rule | A variant of [`TieRule`], with its links in `links.rs` |
//! | A measure of the links | A field of [`LinkMeasures`]; to test it against shuffles, list it in `null.rs` |
//! | A predictor | A variant of [`Predictor`], with its score in `neighborhood.rs` and its term in `prediction/regression.rs` |
//!
//! `tests/brute_force.rs` compares the measures with their literal definitions.

mod analysis;
mod baselines;
mod betweenness;
mod circle_weights;
mod ego;
mod error;
pub mod limits;
mod links;
mod neighborhood;
mod null;
mod pair_count;
mod prediction;
mod ranking;
mod sensors;
mod settings;
mod study;

pub use analysis::{Analysis, EgoRow, Measures, PairRow};
pub use baselines::Baselines;
pub use error::Error;
pub use links::TieRule;
pub use null::{NullTest, Shuffle};
pub use prediction::{
    Candidates, Forecast, Forecaster, Gain, MeanAuc, Prediction, Predictor, Verdict, Weight,
};
pub use ranking::{CurvePoint, Performance};
pub use sensors::SensorPoint;
pub use settings::Settings;
pub use study::{LinkMeasures, Study};
pub use tieflow_stats::Run;
