//! The two rates that a settings model has in each period.
//!
//! The primary setting has the basic rates. Those of the universal setting follow them among the
//! parameters, and have the slot after theirs.

use tieflow_graph::Digraph;

use super::{Dependent, Model};
use crate::data::NetworkPeriod;
use crate::effects::PrimarySetting;

impl Dependent {
    /// A period's basic rate and then, in a settings model, its universal rate.
    pub fn rates_of(&self, period: usize) -> impl Iterator<Item = usize> + use<> {
        let rates = self.rate_parameters();
        let periods = rates.len() / self.rates_per_period();
        rates.skip(period).step_by(periods)
    }

    pub fn rates_per_period(&self) -> usize {
        1 + usize::from(self.rules.settings)
    }

    /// The sum of a period's rates.
    pub fn total_rate(&self, theta: &[f64], period: usize) -> f64 {
        self.rates_of(period).map(|k| theta[k]).sum()
    }
}

impl Model {
    pub(crate) fn has_settings(&self) -> bool {
        self.variables.iter().any(|variable| variable.rules.settings)
    }

    /// Writes where a settings model starts: the rates from the changes in each setting, and
    /// `density` such that as many ties are made as are broken in the primary one.
    pub(crate) fn start_settings(&self, x: usize, theta: &mut [f64]) {
        let (variable, [mut unnamed, mut named]) = (&self.variables[x], [1.0; 2]);
        for period in self.periods() {
            let start = &period.networks[x].predictor;
            let sizes = (0..start.actor_count()).map(|i| PrimarySetting::new(start, i).len());
            unnamed += (sizes.sum::<usize>() - start.tie_count()) as f64;
            named += start.tie_count() as f64;
        }
        let density = variable.intercept.map_or(0.0, |k| {
            theta[k] = self.fixed[k].unwrap_or(0.5 * (named / unnamed).ln());
            theta[k]
        });
        let acceptance = (1.0 + (-density - variable.rules.offset).exp()).recip().max(0.01);
        for m in 0..self.period_count() {
            let targets = &self.period_targets(m)[variable.slots.start..];
            let (within, actors) = (targets[0], self.active(x, m).len() as f64);
            let needed = [1.5 * within.max(1.0), (targets[1] - within).max(1.0) / acceptance];
            variable.rates_of(m).zip(needed).for_each(|(k, count)| theta[k] = count / actors);
        }
    }
}

/// The changed ties that were in their actor's primary setting at the start. `end` must have been
/// censored.
pub(super) fn primary_changes(period: &NetworkPeriod, end: &Digraph) -> f64 {
    let of_actor = |i: usize| {
        let (setting, start) = (PrimarySetting::new(&period.predictor, i), &period.baseline);
        let either = start.outgoing(i).iter().chain(end.outgoing(i).iter());
        either.filter(|&j| start.has_tie(i, j) != end.has_tie(i, j) && setting.contains(j)).count()
    };
    (0..end.actor_count()).map(of_actor).sum::<usize>() as f64
}
