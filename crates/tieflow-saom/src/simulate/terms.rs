//! Contributions that take one of a few tabulated values.

/// Some effects, each with its contribution in every cell of a table.
pub(super) struct Terms(pub Vec<(usize, Vec<f64>)>);

impl Terms {
    /// The logarithm of each cell's factor.
    pub fn logs(&self, cells: usize, theta: &[f64]) -> Vec<f64> {
        let log = |cell: usize| self.0.iter().map(|(k, values)| theta[*k] * values[cell]).sum();
        (0..cells).map(log).collect()
    }

    /// Adds the scores that each cell's summed residuals give.
    pub fn settle(&self, residuals: &[f64], scores: &mut [f64]) {
        for (effect, values) in &self.0 {
            scores[*effect] += values.iter().zip(residuals).map(|(v, r)| v * r).sum::<f64>();
        }
    }
}
