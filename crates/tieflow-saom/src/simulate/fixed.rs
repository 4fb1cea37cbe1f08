//! The factor of the choice weights that covariates give, which is constant during a period.

use std::collections::HashMap;

use super::kernels::{LANES, Lanes, vectors_for};
use crate::effects::part::{Part, Whose};
use crate::state::{State, row_length};

/// One period's factor for every pair. Egos with the same covariates share a row.
pub(super) struct FixedFactor {
    row_of: Vec<usize>,
    /// An ego for each row.
    representatives: Vec<usize>,
    vectors: usize,
    weights: Vec<Lanes>,
    /// The largest absolute logarithm of a weight.
    pub reach: f32,
}

/// What a part's row depends on about ego.
fn profile(part: &Part, state: &State, actor: usize) -> Vec<u64> {
    match part {
        Part::Period(_) | Part::Scores(_, Whose::Alter, _) => Vec::new(),
        Part::Scores(scale, ..) => vec![state.attributes[scale.index].values[actor].to_bits()],
        Part::Product(parts) => parts.iter().flat_map(|part| profile(part, state, actor)).collect(),
        _ => vec![actor as u64],
    }
}

impl FixedFactor {
    /// `parts` pairs each part with its effect.
    pub fn new(state: &State, network: usize, parts: &[(usize, &Part)], theta: &[f64]) -> Self {
        let ties = &state.networks[network];
        let (actors, alters) = (ties.actor_count(), ties.alter_count());
        let profile = |actor: usize| -> Vec<u64> {
            parts.iter().flat_map(|(_, part)| profile(part, state, actor)).collect()
        };
        let mut rows = HashMap::new();
        let mut representatives = Vec::new();
        let row_for = |actor| {
            *rows.entry(profile(actor)).or_insert_with(|| {
                representatives.push(actor);
                representatives.len() - 1
            })
        };
        let row_of = (0..actors).map(row_for).collect();

        let vectors = vectors_for(row_length(ties));
        let mut weights = vec![[0.0; LANES]; representatives.len() * vectors];
        let (mut values, mut reach) = (vec![0.0; alters], 0.0_f32);
        for (&actor, row) in representatives.iter().zip(weights.chunks_mut(vectors)) {
            let mut logs = vec![0.0; alters];
            for &(effect, part) in parts {
                part.fill_row(&state.ego(network, actor), &mut values);
                logs.iter_mut().zip(&values).for_each(|(log, value)| *log += theta[effect] * value);
            }
            for (weight, log) in row.as_flattened_mut().iter_mut().zip(logs) {
                *weight = log.exp() as f32;
                reach = reach.max(log.abs() as f32);
            }
        }
        Self { row_of, representatives, vectors, weights, reach }
    }

    #[inline]
    fn span(&self, ego: usize) -> std::ops::Range<usize> {
        self.row_of[ego] * self.vectors..(self.row_of[ego] + 1) * self.vectors
    }

    #[inline]
    pub fn weights(&self, ego: usize) -> &[Lanes] {
        &self.weights[self.span(ego)]
    }

    /// Makes `residuals` a table of zeros with the same rows as the weights.
    pub fn reset(&self, residuals: &mut Vec<Lanes>) {
        residuals.clear();
        residuals.resize(self.weights.len(), [0.0; LANES]);
    }

    #[inline]
    pub fn residuals<'a>(&self, residuals: &'a mut [Lanes], ego: usize) -> &'a mut [Lanes] {
        &mut residuals[self.span(ego)]
    }

    /// Adds the scores that a period's summed residuals give.
    pub fn settle(
        &self,
        state: &State,
        network: usize,
        parts: &[(usize, &Part)],
        residuals: &[Lanes],
        scores: &mut [f64],
    ) {
        let mut values = vec![0.0; state.networks[network].alter_count()];
        for (&actor, row) in self.representatives.iter().zip(residuals.chunks(self.vectors)) {
            for &(effect, part) in parts {
                part.fill_row(&state.ego(network, actor), &mut values);
                let terms = values.iter().zip(row.as_flattened());
                scores[effect] += terms.map(|(value, &r)| value * f64::from(r)).sum::<f64>();
            }
        }
    }
}
