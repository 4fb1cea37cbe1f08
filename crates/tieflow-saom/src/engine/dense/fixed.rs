//! The terms of the log weights that covariates give, which are constant during a period.

use aligned_vec::{AVec, avec};

use crate::effects::part::{Part, Whose};
use crate::engine::lanes::{LANES, Lanes, binary, vectors_for};
use crate::model::backend::Profiles;
use crate::state::{State, row_length};

/// One period's sum of them for every pair. Egos with the same covariates share a row.
pub(super) struct FixedTerms {
    egos: Profiles,
    vectors: usize,
    /// Minus infinity past the last alter.
    logs: AVec<Lanes>,
    /// The largest absolute value for any alter.
    pub max_abs: f32,
}

impl FixedTerms {
    /// `parts` pairs each part with its effect.
    pub fn new(state: &State, network: usize, parts: &[(usize, &Part)]) -> Self {
        let egos = Profiles::new(state, network, parts, Whose::Ego);
        let vectors = vectors_for(row_length(&state.networks[network]));
        let logs = avec![[f32::NEG_INFINITY; LANES]; egos.representatives.len() * vectors];
        Self { egos, vectors, logs, max_abs: 0.0 }
    }

    pub fn set(&mut self, state: &State, network: usize, parts: &[(usize, &Part)], theta: &[f64]) {
        let [mut values, mut sums] =
            [(); 2].map(|()| vec![0.0; state.networks[network].alter_count()]);
        self.max_abs = 0.0;
        for (&actor, row) in
            self.egos.representatives.iter().zip(self.logs.chunks_mut(self.vectors))
        {
            sums.fill(0.0);
            for &(effect, part) in parts {
                part.fill_row(&state.ego(network, actor), &mut values);
                sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum += theta[effect] * value);
            }
            for (log, &sum) in row.as_flattened_mut().iter_mut().zip(&sums) {
                *log = binary(sum);
                self.max_abs = self.max_abs.max(log.abs());
            }
        }
    }

    #[inline(always)]
    fn span(&self, ego: usize) -> std::ops::Range<usize> {
        let start = self.egos.of_node[ego] as usize * self.vectors;
        start..start + self.vectors
    }

    #[inline(always)]
    pub fn logs(&self, ego: usize) -> &[Lanes] {
        &self.logs[self.span(ego)]
    }

    /// Makes `residuals` a table of zeros with the same rows as the terms.
    pub fn reset(&self, residuals: &mut AVec<Lanes>) {
        residuals.clear();
        residuals.resize(self.logs.len(), [0.0; LANES]);
    }

    #[inline(always)]
    pub fn residuals<'a>(&self, residuals: &'a mut [Lanes], ego: usize) -> &'a mut [Lanes] {
        &mut residuals[self.span(ego)]
    }

    /// Adds the scores that a period's summed residuals give.
    pub fn flush(
        &self,
        state: &State,
        network: usize,
        parts: &[(usize, &Part)],
        residuals: &[Lanes],
        scores: &mut [f64],
    ) {
        let mut values = vec![0.0; self.vectors * LANES];
        let (alters, mut columns) = (state.networks[network].alter_count(), values.clone());
        let ones = vec![1.0; values.len()];
        // Most parts see only one end of a tie, and need only the residuals' sums over the other.
        for (&actor, row) in self.egos.representatives.iter().zip(residuals.chunks(self.vectors)) {
            let (ego, row) = (state.ego(network, actor), row.as_flattened());
            columns.iter_mut().zip(row).for_each(|(sum, &residual)| *sum += f64::from(residual));
            let total = dot(&ones, row);
            for &(effect, part) in parts {
                if !sees(part, Whose::Alter) {
                    scores[effect] += part.value(&ego, 0) * total;
                } else if sees(part, Whose::Ego) {
                    part.fill_row(&ego, &mut values[..alters]);
                    scores[effect] += dot(&values, row);
                }
            }
        }
        for &(effect, part) in
            parts.iter().filter(|(_, part)| sees(part, Whose::Alter) && !sees(part, Whose::Ego))
        {
            part.fill_row(&state.ego(network, 0), &mut values[..alters]);
            scores[effect] += dot(&values, &columns);
        }
    }
}

/// Whether a fixed part depends on who ego, or the alter, is.
fn sees(part: &Part, side: Whose) -> bool {
    match part {
        Part::Period(_) => false,
        Part::Scores(_, whose, _) => [side, Whose::Both].contains(whose),
        Part::Product(parts) => parts.iter().any(|part| sees(part, side)),
        _ => true,
    }
}

/// The sum of the products of two rows of whole vectors. Each lane has its own sum, so that no
/// addition waits for the one before.
#[inline]
fn dot<T: Copy + Into<f64>>(values: &[f64], residuals: &[T]) -> f64 {
    let mut sums = [0.0; LANES / 2];
    let pairs =
        values.as_chunks::<{ LANES / 2 }>().0.iter().zip(residuals.as_chunks::<{ LANES / 2 }>().0);
    for (values, residuals) in pairs {
        sums = std::array::from_fn(|k| sums[k] + values[k] * residuals[k].into());
    }
    sums.iter().sum()
}
