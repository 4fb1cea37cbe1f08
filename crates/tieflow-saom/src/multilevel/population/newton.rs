//! Proposals that a normal target would always accept.

use nalgebra::{Cholesky, DVector, Dyn};
use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow_stats::Stream;

/// The share of proposals that are shortened at random, for the tails, where a full step overshoots.
const SHORTENED: f64 = 0.15;

/// A share of a Newton step, and the noise that keeps a normal target as it is: the preconditioned
/// Crank-Nicolson Langevin proposal (Cotter, Roberts, Stuart and White 2013).
pub(super) struct Proposal {
    pub step: DVector<f64>,
    size: f64,
    gradient: DVector<f64>,
}

impl Proposal {
    /// `precision` must not depend on what is moved. A `size` of one gives an independent draw.
    pub fn new(
        precision: &Cholesky<f64, Dyn>,
        gradient: DVector<f64>,
        size: f64,
        stream: &mut Stream,
    ) -> Self {
        let is_short = stream.random_bool(SHORTENED);
        let size = if is_short { size * stream.random::<f64>().powi(2) } else { size };
        let mut step = gradient.map(|_| stream.sample::<f64, _>(StandardNormal));
        precision.l_dirty().tr_solve_lower_triangular_mut(&mut step);
        step.axpy(size, &precision.solve(&gradient), (size * (2.0 - size)).sqrt());
        Self { step, size, gradient }
    }

    /// The log density of the reverse proposal less that of this one, from the gradient at its end.
    pub fn log_ratio(&self, precision: &Cholesky<f64, Dyn>, gradient: &DVector<f64>) -> f64 {
        let gap = precision.solve(&(&self.gradient - gradient));
        (gap * (0.5 * self.size) - &self.step).dot(&(&self.gradient + gradient)) / (2.0 - self.size)
    }
}
