//! Random streams, statistics and progress reporting that all of tieflow's models share.
//!
//! | Item | Use |
//! |---|---|
//! | [`Run`], [`Monitor`] | The seed and threads of a computation, and a hook to watch or cancel it |
//! | [`stream`] | A generator for each simulation, so that results do not depend on the threads |
//! | [`Moments`], [`Correlation`] | Summaries of a sample that is not stored |
//! | [`Mixing`], [`RandomEffects`], [`Rubin`] | Convergence of Markov chains, meta-analysis and multiple imputation |
//!
//! ```
//! use tieflow_stats::{Moments, two_sided_p};
//!
//! let mut moments = Moments::new(1);
//! moments.add(ndarray::array![[1.0], [2.0], [3.0]].view());
//! assert_eq!(moments.covariance()[[0, 0]], 1.0);
//! assert!(two_sided_p(1.96) < 0.05);
//! ```
//!
//! To extend it, add a file for a statistic that takes plain numbers, export it here, and test it
//! against a known value. Anything that needs a graph or one model belongs in that model's crate.

mod correlation;
mod mixing;
mod moments;
mod monitor;
mod random_effects;
mod rubin;
mod run;
mod significance;
mod stream;

pub use correlation::Correlation;
pub use mixing::Mixing;
pub use moments::Moments;
pub use monitor::{Cancelled, Monitor, Progress};
pub use random_effects::RandomEffects;
pub use rubin::{Rubin, t_95};
pub use run::Run;
pub use significance::{
    Z_95, central_moment, chi_squared_p, jackknife_error, mean, quantile, skewness,
    t_test_above_zero, two_sided_p,
};
pub use stream::{DEFAULT_SEED, Stream, stream};
