//! The terms of the log weights that covariates give, which are constant during a period.

use aligned_vec::AVec;

use crate::effects::part::{Part, Whose};
use crate::engine::lanes::{Blocks, LANES, Lanes, binary, zeros};
use crate::model::backend::Profiles;
use crate::state::State;

const HALF: usize = LANES / 2;

/// One period's sum of them for every pair. Egos with the same covariates share a row.
pub(super) struct FixedTerms {
    egos: Profiles,
    /// For each part that sees both actors, its place and the rows that have the same values of it.
    alike: Vec<(usize, Vec<Vec<usize>>)>,
    vectors: usize,
    pub logs: AVec<Lanes>,
    /// The largest absolute value for any alter.
    pub max_abs: f32,
}

impl FixedTerms {
    /// `parts` pairs each part with its effect.
    pub fn new(state: &State, network: usize, parts: &[(usize, &Part)]) -> Self {
        let egos = Profiles::new(state, network, parts, Whose::Ego);
        let vectors = Blocks::of_row(state.networks[network].alter_count()).vectors();
        let logs = zeros(egos.representatives.len() * vectors);
        let sees_both = |&k: &usize| sees(parts[k].1, Whose::Ego) && sees(parts[k].1, Whose::Alter);
        let alike_in = |k: usize| {
            let own = Profiles::new(state, network, &parts[k..=k], Whose::Ego);
            let mut rows = vec![Vec::new(); own.representatives.len()];
            for (row, &actor) in egos.representatives.iter().enumerate() {
                rows[own.of_node[actor] as usize].push(row);
            }
            (k, rows)
        };
        let alike = (0..parts.len()).filter(sees_both).map(alike_in).collect();
        Self { egos, alike, vectors, logs, max_abs: 0.0 }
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

    /// The first vector of ego's row, in the terms and in the residuals.
    #[inline(always)]
    pub fn row(&self, ego: usize) -> u32 {
        self.egos.of_node[ego] * self.vectors as u32
    }

    /// Makes `residuals` a table of zeros with the same rows as the terms.
    pub fn reset(&self, residuals: &mut AVec<Lanes>) {
        residuals.clear();
        residuals.resize(self.logs.len(), [0.0; LANES]);
    }

    /// Adds the scores that a period's summed residuals give.
    #[inline(always)]
    pub fn flush(
        &self,
        state: &State,
        network: usize,
        parts: &[(usize, &Part)],
        residuals: &[Lanes],
        scores: &mut [f64],
    ) {
        let mut both = vec![0.0; 2 * self.vectors * LANES];
        let (values, columns) = both.split_at_mut(self.vectors * LANES);
        let alters = state.networks[network].alter_count();
        // Most parts see only one end of a tie, and need only the residuals' sums over the other.
        for (&actor, row) in self.egos.representatives.iter().zip(residuals.chunks(self.vectors)) {
            let (ego, row) = (state.ego(network, actor), row.as_flattened());
            columns.iter_mut().zip(row).for_each(|(sum, &residual)| *sum += f64::from(residual));
            let total = dot(std::iter::repeat(&[1.0; HALF]), row);
            for &(effect, part) in parts.iter().filter(|(_, part)| !sees(part, Whose::Alter)) {
                scores[effect] += part.value(&ego, 0) * total;
            }
        }
        for (k, sets) in &self.alike {
            let (effect, part) = parts[*k];
            for rows in sets {
                let ego = state.ego(network, self.egos.representatives[rows[0]]);
                part.fill_row(&ego, &mut values[..alters]);
                for row in rows {
                    let row = residuals[row * self.vectors..][..self.vectors].as_flattened();
                    scores[effect] += dot(values.as_chunks().0, row);
                }
            }
        }
        for &(effect, part) in
            parts.iter().filter(|(_, part)| sees(part, Whose::Alter) && !sees(part, Whose::Ego))
        {
            part.fill_row(&state.ego(network, 0), &mut values[..alters]);
            scores[effect] += dot(values.as_chunks().0, columns);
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
#[inline(always)]
fn dot<'a, T: Copy + Into<f64>>(
    values: impl IntoIterator<Item = &'a [f64; HALF]>,
    residuals: &[T],
) -> f64 {
    let mut sums = [0.0; HALF];
    for (values, residuals) in values.into_iter().zip(residuals.as_chunks::<HALF>().0) {
        sums = std::array::from_fn(|k| sums[k] + values[k] * residuals[k].into());
    }
    sums.iter().sum()
}
