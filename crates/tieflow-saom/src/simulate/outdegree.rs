//! The factor of the choice weights that depends on ego's outdegree, and so is the same for all
//! alters. Every weight is divided by it, which spares a pass over the alters.

use super::terms::Terms;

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

pub(super) struct OutdegreeTable {
    /// By ego's outdegree without the tie.
    pub terms: Terms,
    /// By ego's outdegree; `None` is out of range.
    pub weights: Vec<Option<EgoWeights>>,
}

impl OutdegreeTable {
    pub fn new(actors: usize, terms: Terms, theta: &[f64]) -> Self {
        let logs = terms.logs(actors, theta);
        let weight = |log: f64| (log.abs() < LOG_RANGE).then(|| log.exp() as f32);
        let weights = |degree: usize| {
            let (create, keep) = (logs[degree], logs[degree.saturating_sub(1)]);
            Some(EgoWeights { stay: weight(-create)?, dissolve: weight(-create - keep)? })
        };
        Self { weights: (0..actors).map(weights).collect(), terms }
    }
}
