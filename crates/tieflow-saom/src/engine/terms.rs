//! Contributions that take one of a few tabulated values.

/// Some effects, each with its contribution in every cell of a table.
#[derive(Default)]
pub(super) struct Terms(pub Vec<(usize, Vec<f64>)>);

impl Terms {
    /// Adds an effect to a table with a cell for each degree.
    pub fn add_by_degree(&mut self, effect: usize, degrees: usize, f: impl Fn(f64) -> f64) {
        self.0.push((effect, (0..degrees).map(|degree| f(degree as f64)).collect()));
    }

    /// A cell's term of the log weight.
    pub fn log(&self, cell: usize, theta: &[f64]) -> f64 {
        self.0.iter().map(|(k, values)| theta[*k] * values[cell]).sum()
    }

    /// Adds the scores that each cell's summed residuals give.
    pub fn flush(&self, residuals: &[f64], scores: &mut [f64]) {
        for (effect, values) in &self.0 {
            scores[*effect] += values.iter().zip(residuals).map(|(v, r)| v * r).sum::<f64>();
        }
    }
}
