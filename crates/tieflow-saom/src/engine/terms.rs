//! Contributions that take one of a few tabulated values.

/// The sum of the products. Four sums are kept, so that no addition waits for the one before.
fn dot(values: &[f64], residuals: &[f64]) -> f64 {
    let ((values, last), (residuals, rest)) = (values.as_chunks::<4>(), residuals.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (values, residuals) in values.iter().zip(residuals) {
        sums = std::array::from_fn(|k| sums[k] + values[k] * residuals[k]);
    }
    last.iter().zip(rest).map(|(value, residual)| value * residual).chain(sums).sum()
}

/// Some effects, each with its contribution in every cell of a table.
#[derive(Clone, Default)]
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
            scores[*effect] += dot(values, residuals);
        }
    }
}
