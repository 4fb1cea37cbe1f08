//! The factor of the choice weights that depends on ego alone, and so is the same for all alters.
//! Every weight is divided by it, which spares a pass over the alters.

use super::terms::Terms;
use crate::effects::part::Part;
use crate::state::Ego;

/// A dissolution's weight is one of these over a weight in range, and must still fit an `f32`.
const LOG_RANGE: f64 = 30.0;

/// What remains of the factor after dividing by it.
#[derive(Clone, Copy)]
pub(super) struct EgoWeights {
    /// The weight of changing nothing.
    pub stay: f32,
    /// A dissolution's weight is this over the other factors.
    pub dissolve: f32,
}

impl EgoWeights {
    /// From the logarithms of the factor for a new tie and for an existing one, if in range.
    fn new([create, keep]: [f64; 2]) -> Option<Self> {
        let weight = |log: f64| (log.abs() < LOG_RANGE).then(|| log.exp() as f32);
        Some(Self { stay: weight(-create)?, dissolve: weight(-create - keep)? })
    }
}

/// The parts that depend on nothing but ego's outdegree.
pub(super) struct OutdegreeTable {
    /// By ego's outdegree without the tie.
    terms: Terms,
    /// By ego's outdegree.
    logs: Vec<[f64; 2]>,
    weights: Vec<Option<EgoWeights>>,
}

impl OutdegreeTable {
    pub fn new(degrees: usize, terms: Terms, theta: &[f64]) -> Self {
        let logs = terms.logs(degrees, theta);
        let logs: Vec<_> = (0..degrees).map(|d| [logs[d], logs[d.saturating_sub(1)]]).collect();
        Self { weights: logs.iter().copied().map(EgoWeights::new).collect(), logs, terms }
    }
}

pub(super) struct EgoFactor<'p> {
    table: &'p OutdegreeTable,
    /// The other parts, each with its effect.
    parts: &'p [(usize, &'p Part)],
    theta: &'p [f64],
    /// Each of those parts' values for a new tie and for an existing one.
    values: Vec<[f64; 2]>,
    /// By ego's outdegree without the tie.
    residuals: Vec<f64>,
    /// By part.
    scores: Vec<f64>,
}

impl<'p> EgoFactor<'p> {
    pub fn new(
        table: &'p OutdegreeTable,
        parts: &'p [(usize, &'p Part)],
        theta: &'p [f64],
    ) -> Self {
        let (values, scores) = (vec![[0.0; 2]; parts.len()], vec![0.0; parts.len()]);
        Self { table, parts, theta, values, residuals: vec![0.0; table.logs.len()], scores }
    }

    pub fn reset(&mut self) {
        self.residuals.fill(0.0);
        self.scores.fill(0.0);
    }

    /// Ego's weights, unless they are out of range.
    #[inline(always)]
    pub fn weigh(&mut self, ego: &Ego) -> Option<EgoWeights> {
        let degree = ego.outgoing().len();
        if self.parts.is_empty() {
            return self.table.weights[degree];
        }
        let [mut create, mut keep] = self.table.logs[degree];
        for (&(effect, part), values) in self.parts.iter().zip(&mut self.values) {
            *values =
                [degree, degree.saturating_sub(1)].map(|degree| part.of_ego(ego, degree as f64));
            create += self.theta[effect] * values[0];
            keep += self.theta[effect] * values[1];
        }
        EgoWeights::new([create, keep])
    }

    /// Records the summed residuals of the new ties and of the existing ones.
    #[inline(always)]
    pub fn score(&mut self, ego: &Ego, new: f64, existing: f64) {
        let degree = ego.outgoing().len();
        self.residuals[degree] += new;
        self.residuals[degree.saturating_sub(1)] += existing;
        for (score, values) in self.scores.iter_mut().zip(&self.values) {
            *score += new * values[0] + existing * values[1];
        }
    }

    /// Adds the period's scores.
    pub fn settle(&self, scores: &mut [f64]) {
        self.table.terms.settle(&self.residuals, scores);
        self.parts
            .iter()
            .zip(&self.scores)
            .for_each(|(&(effect, _), score)| scores[effect] += score);
    }
}
