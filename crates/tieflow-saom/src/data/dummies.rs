//! Centring the dummy of a period over the actor-periods of all groups.

use tieflow_graph::Panel;

use super::Data;
use crate::state::{Dummy, PeriodCentring, Scale};

/// What the start of one period adds to the means over all actor-periods.
pub(super) struct Totals {
    actors: usize,
    /// For each behaviour and covariate, the sum and the number of the values that are known.
    attributes: Vec<(f64, usize)>,
}

impl Totals {
    pub fn new(panel: &Panel, period: usize) -> Self {
        let add = |(sum, count), value: f64| (sum + value, count + 1);
        let behaviors = (panel.real_behaviors())
            .map(|z| z.waves[period].iter().flatten().copied().fold((0.0, 0), add));
        let covariates = panel.covariates.iter().map(|v| {
            let values = &v.periods[period.min(v.periods.len() - 1)];
            values.iter().flatten().copied().fold((0.0, 0), add)
        });
        Self { actors: panel.actors.len(), attributes: behaviors.chain(covariates).collect() }
    }

    pub fn plus(mut self, other: Self) -> Self {
        for (sum, own) in self.attributes.iter_mut().zip(other.attributes) {
            *sum = (sum.0 + own.0, sum.1 + own.1);
        }
        Self { actors: self.actors + other.actors, ..self }
    }
}

impl Data {
    /// The constants of one of the model's periods, and of its product with an attribute.
    pub fn period_centring(&self, period: usize, attribute: Option<&Scale>) -> PeriodCentring {
        let (own, all) = (&self.totals[period], self.totals.iter().map(|own| own.actors));
        let all: usize = all.sum();
        let centred = Dummy { period, mean: own.actors as f64 / all as f64 };
        let Some(scale) = attribute else {
            return PeriodCentring { centred, ..Default::default() };
        };

        // As in `RateX`, a behaviour is not centred first.
        let origin = if scale.changes { 0.0 } else { scale.mean };
        let (sum, known) = own.attributes[scale.index];
        let mean = (sum - origin * known as f64) / (all - own.actors + known).max(1) as f64;
        let wave = self.periods.iter().position(|own| own.start.period == period);
        let values = wave.into_iter().flat_map(|wave| self.columns[scale.index].observed(wave));
        let values = values.map(|value| value.map_or(0.0, |value| value - origin - mean));
        PeriodCentring { centred, values: values.collect(), elsewhere: -mean }
    }
}
