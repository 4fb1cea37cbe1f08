//! The start of a period, as the statistics of behaviours read it.

use std::sync::Arc;

use tieflow_graph::PairValues;

use super::{Attribute, State};

/// The variables at the start of a period, each with what is missing at that wave alone.
#[derive(Debug)]
pub(crate) struct PeriodStart {
    /// As in RSiena, a missing covariate is filled in, and a missing score is 0 before centring.
    pub attributes: Vec<Attribute>,
    /// For each dyadic covariate that has missing values: 1 in their places, and all values with
    /// those filled in.
    pub incomplete_dyadic: Vec<Option<[Arc<PairValues>; 2]>>,
}

impl State {
    /// An attribute that explains a behaviour: as it is now or, for statistics, at the start.
    #[inline]
    pub(crate) fn predictor(&self, attribute: usize) -> &Attribute {
        &self.start.as_ref().map_or(&self.attributes, |start| &start.attributes)[attribute]
    }

    /// A pair's value of a dyadic covariate that explains a behaviour, and whether it was observed.
    #[inline]
    pub(crate) fn dyadic_predictor(&self, covariate: usize, pair: [usize; 2]) -> (f64, bool) {
        match self.start.as_ref().and_then(|start| start.incomplete_dyadic[covariate].as_ref()) {
            Some([missing, filled]) => (filled[pair], missing[pair] == 0.0),
            None => (self.dyadic[covariate][pair], true),
        }
    }
}
