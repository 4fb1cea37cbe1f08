//! One actor's options, written out in full. The simulator never needs them so.

use nalgebra::{DMatrix, DVector};

use crate::data::{Period, Trend};
use crate::model::Group;
use crate::state::{Scale, State, VariableId, row_length};

/// Whether an actor may go down, and up.
#[inline]
pub(crate) fn open_steps(state: &State, scale: Scale, trend: Trend, actor: usize) -> (bool, bool) {
    let level = scale.level(state.attributes[scale.index].values[actor]);
    let highest = scale.range as u32 as usize;
    ((level > 0) & (trend != Trend::UpOnly), (level < highest) & (trend != Trend::DownOnly))
}

/// The weight of keeping a score, where a step has the exponential of its gain.
#[inline]
pub(crate) fn weight_of_staying(state: &State, scale: Scale, actor: usize) -> f64 {
    let at_end = || open_steps(state, scale, Trend::Both, actor) != (true, true);
    if scale.absorbs && at_end() { 2.0 } else { 1.0 }
}

pub(crate) struct Options {
    /// The change that each option (row) makes to each effect (column); zero if it is not open.
    pub changes: DMatrix<f64>,
    pub is_open: Vec<bool>,
    /// The log weight of changing nothing.
    stay: f64,
}

impl Options {
    pub fn new(
        group: &Group,
        variable: VariableId,
        period: &Period,
        state: &State,
        actor: usize,
    ) -> Self {
        if let Some(z) = variable.behavior().filter(|&z| group.data.scale(z).continuous) {
            // A continuous behaviour has one way to move, and each effect its part in the drift.
            let (scale, effects) = (group.data.scale(z), &group.drift_effects[z]);
            let parts = effects.iter().map(|effect| effect.in_drift(scale, state, actor));
            return Self {
                stay: 0.0,
                changes: DMatrix::from_iterator(1, effects.len(), parts),
                is_open: vec![true],
            };
        }
        let (is_open, columns): (_, Vec<_>) = if let Some(z) = variable.behavior() {
            let trend = period.trend(variable);
            let (may_fall, may_rise) = open_steps(state, group.data.scale(z), trend, actor);
            let steps = group.behavior_effects[z].iter().map(|effect| effect.steps(state, actor));
            (vec![may_fall, may_rise], steps.map(|step| vec![step.down, step.up]).collect())
        } else {
            let x = variable.position();
            let ego = state.ego(x, actor);
            let mut is_open = vec![true; row_length(ego.ties)];
            period.networks[x].restrictions.forbid(&ego, &mut is_open, false);
            (is_open, group.network_effects[x].iter().map(|effect| effect.changes(&ego)).collect())
        };
        let change =
            |option: usize, k: usize| if is_open[option] { columns[k][option] } else { 0.0 };
        let stay = |z| weight_of_staying(state, group.data.scale(z), actor).ln();
        Self {
            stay: variable.behavior().map_or(0.0, stay),
            changes: DMatrix::from_fn(is_open.len(), columns.len(), change),
            is_open,
        }
    }

    /// The probability of each option at these utilities, and last that of changing nothing.
    pub fn probabilities(&self, utilities: &DVector<f64>) -> DVector<f64> {
        let open = |option: usize, _, utility| {
            if self.is_open[option] { utility } else { f64::NEG_INFINITY }
        };
        let utilities = utilities.map_with_location(open).push(self.stay);
        let weights = utilities.add_scalar(-utilities.max()).map(f64::exp);
        &weights / weights.sum()
    }
}
