//! The likelihood of a path as a function of the parameters.

use nalgebra::{DMatrix, DVector};

use super::Path;
use crate::model::{Model, Options};

/// The change statistics of a path's choices, and its opportunities and exposures.
///
/// Values are by slot, with each basic rate on its own scale. Derivatives are to its logarithm.
pub(crate) struct CompleteData {
    slots: usize,
    variables: Vec<OfVariable>,
}

struct OfVariable {
    first_slot: usize,
    /// The sum over the opportunities of a one and of each rate effect's value.
    counts: DVector<f64>,
    /// The same values for an actor, with the time for which it had them.
    waits: Vec<(f64, DVector<f64>)>,
    choices: Vec<(Options, usize)>,
}

/// A log likelihood with its gradient, and minus its Hessian.
pub(crate) struct Expansion {
    pub log_likelihood: f64,
    pub score: DVector<f64>,
    pub information: DMatrix<f64>,
}

impl CompleteData {
    pub(super) fn new(model: &Model, path: &Path) -> Self {
        let group = model.group_of(path.period);
        let of_variable = |(v, variable): (usize, &crate::model::Dependent)| {
            let (effects, mut state, mut now) = (&group.rate_effects[v], path.start.clone(), 0.0);
            let counts = DVector::zeros(1 + effects.len());
            let first_slot = variable.slots.start;
            let mut own = OfVariable { first_slot, counts, waits: vec![], choices: vec![] };
            for step in path.steps.iter().map(Some).chain([None]) {
                let values = |actor| {
                    let values = effects.iter().map(|effect| (effect.value)(&state, actor));
                    DVector::from_iterator(1 + effects.len(), [1.0].into_iter().chain(values))
                };
                if step.is_none() || !effects.is_empty() {
                    let time = step.map_or(1.0, |step| step.time);
                    let wait = time - std::mem::replace(&mut now, time);
                    own.waits
                        .extend(model.active(v, path.period).iter().map(|&i| (wait, values(i))));
                }
                let Some(ministep) = step.map(|step| step.ministep) else { break };
                if ministep.variable == variable.id {
                    own.counts += values(ministep.actor);
                    let period = group.period(path.period);
                    let options = Options::new(group, variable.id, period, &state, ministep.actor);
                    let place = options.place(ministep.change);
                    own.choices.push((options, place));
                }
                state.apply(ministep);
            }
            own
        };
        let variables = model.variables.iter().enumerate().map(of_variable).collect();
        Self { slots: model.slot_count(), variables }
    }

    /// With [`exposure`](Self::exposure) `E`, this count `N` makes a variable's basic rate `r`
    /// enter the log likelihood as `N ln r - E r`. Under a pairwise rule, `r` is the rate's square.
    pub fn count(&self, variable: usize) -> f64 {
        self.variables[variable].counts[0]
    }

    /// The integral of the variable's total rate at a basic rate of one.
    pub fn exposure(&self, variable: usize, values: &[f64]) -> f64 {
        let own = &self.variables[variable];
        let mut weights = DVector::from_row_slice(&values[own.first_slot..][..own.counts.len()]);
        weights[0] = 0.0;
        own.waits.iter().map(|(time, values)| time * values.dot(&weights).exp()).sum()
    }

    /// The log density of the path given its start.
    pub fn log_likelihood(&self, values: &[f64]) -> f64 {
        self.expand(values, false).log_likelihood
    }

    /// The same with its derivatives. The information is left at zero unless it is asked for.
    pub fn expand(&self, values: &[f64], with_information: bool) -> Expansion {
        let (mut log, mut score) = (0.0, DVector::zeros(self.slots));
        let mut information = DMatrix::zeros(self.slots, self.slots);
        for own in self.variables.iter().filter(|own| values[own.first_slot] > 0.0) {
            let (first, size) = (own.first_slot, own.counts.len());
            let mut weights = DVector::from_row_slice(&values[first..][..size]);
            weights[0] = weights[0].ln();
            log += own.counts.dot(&weights);
            score.rows_mut(first, size).copy_from(&own.counts);
            for (time, values) in &own.waits {
                let expected = time * values.dot(&weights).exp();
                log -= expected;
                score.rows_mut(first, size).axpy(-expected, values, 1.0);
                if with_information {
                    let mut block = information.view_mut((first, first), (size, size));
                    block.ger(expected, values, values, 1.0);
                }
            }
            for (options, place) in &own.choices {
                let (first, (rows, size)) = (first + size, options.changes.shape());
                let weights = DVector::from_row_slice(&values[first..][..size]);
                let probabilities = options.probabilities(&(&options.changes * weights));
                log += probabilities[*place].ln();
                let mean = options.changes.tr_mul(&probabilities.rows(0, rows));
                let mut own = score.rows_mut(first, size);
                own -= &mean;
                if *place < rows {
                    own += options.changes.row(*place).transpose();
                }
                if with_information {
                    let weighted =
                        options.changes.map_with_location(|j, _, c| c * probabilities[j]);
                    let mut block = information.view_mut((first, first), (size, size));
                    block += weighted.tr_mul(&options.changes) - &mean * mean.transpose();
                }
            }
        }
        Expansion { log_likelihood: log, score, information }
    }
}
