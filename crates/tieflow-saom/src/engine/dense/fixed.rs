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
        let mut values = vec![0.0; state.networks[network].alter_count()];
        for (&actor, row) in self.egos.representatives.iter().zip(residuals.chunks(self.vectors)) {
            for &(effect, part) in parts {
                part.fill_row(&state.ego(network, actor), &mut values);
                let terms = values.iter().zip(row.as_flattened());
                scores[effect] += terms.map(|(value, &r)| value * f64::from(r)).sum::<f64>();
            }
        }
    }
}
