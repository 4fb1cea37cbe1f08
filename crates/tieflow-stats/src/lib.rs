//! Statistics that belong to no one model.
//!
//! ```
//! use tieflow_stats::{Moments, two_sided_p};
//!
//! let mut moments = Moments::new(1);
//! moments.add(ndarray::array![[1.0], [2.0], [3.0]].view());
//! assert_eq!(moments.covariance()[[0, 0]], 1.0);
//! assert!(two_sided_p(1.96) < 0.05);
//! ```

mod correlation;
mod mixing;
mod moments;
mod monitor;
mod random_effects;
mod run;
mod significance;
mod stream;

pub use correlation::Correlation;
pub use mixing::Mixing;
pub use moments::Moments;
pub use monitor::{Monitor, Progress};
pub use random_effects::RandomEffects;
pub use run::Run;
pub use significance::{
    Z_95, central_moment, chi_squared_p, jackknife_error, mean, quantile, skewness,
    t_test_above_zero, two_sided_p,
};
pub use stream::{DEFAULT_SEED, Stream, stream};
