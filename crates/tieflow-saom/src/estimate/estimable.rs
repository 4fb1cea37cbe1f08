//! What the searches need of a model.

use std::ops::Range;

use crate::data::Period;
use crate::model::{Dependent, Model};

/// A network is large if it has more changes than this in a period.
const LARGE: f64 = 2_500.0;

/// A model's parameters, as both estimators use them. The method of moments also needs a
/// [`Simulate`](crate::sample::Simulate), and maximum likelihood
/// [`ScoreDraws`](super::likelihood::ScoreDraws).
pub(crate) trait Estimable {
    /// For each parameter, its value if it is not estimated.
    fn fixed(&self) -> &[Option<f64>];

    /// The most that a parameter can be, if it is a positive rate.
    fn rate_limit(&self, parameter: usize) -> Option<f64>;

    /// Consecutive parameters that share a trust region: those of one dependent variable.
    fn blocks(&self) -> Vec<Range<usize>>;

    /// The expected number of choices that depend on a block, given each period's mean duration.
    fn choices(&self, block: usize, theta: &[f64], durations: &[f64]) -> f64;

    /// About the number of changes in a run, to which its cost is proportional.
    fn changes(&self) -> usize;

    /// How many times further than a small network's its statistics are linear in the parameters,
    /// in their standard deviations. It is 1 unless the network is large.
    fn scale(&self) -> f64 {
        1.0
    }

    /// The rate that a conditional period's duration gives.
    fn timing_rate(&self, period: usize) -> usize {
        period
    }

    fn is_rate(&self, parameter: usize) -> bool {
        self.rate_limit(parameter).is_some()
    }
}

impl Estimable for Model {
    fn fixed(&self) -> &[Option<f64>] {
        &self.fixed
    }

    fn rate_limit(&self, parameter: usize) -> Option<f64> {
        Model::rate_limit(self, parameter)
    }

    fn blocks(&self) -> Vec<Range<usize>> {
        self.variables.iter().map(|variable| variable.parameters.clone()).collect()
    }

    fn choices(&self, v: usize, theta: &[f64], durations: &[f64]) -> f64 {
        let (variable, periods) = (&self.variables[v], self.periods().zip(durations).enumerate());
        if variable.is_continuous() {
            // An actor's move in a period tells about as much as a few choices.
            return periods.map(|(m, _)| 4.0 * self.active(v, m).len() as f64).sum();
        }
        let ministeps = periods.map(|(m, (period, duration))| match variable.is_pairwise() {
            // Most pairs that meet make one choice almost surely.
            true => period.turnover[v].distance() as f64,
            false => duration * variable.total_rate(theta, m) * self.active(v, m).len() as f64,
        });
        ministeps.sum()
    }

    fn timing_rate(&self, period: usize) -> usize {
        self.variables[self.conditioned].rate_parameter(period)
    }

    fn scale(&self) -> f64 {
        (self.changes() as f64 / self.period_count() as f64 / LARGE).sqrt().max(1.0)
    }

    fn changes(&self) -> usize {
        // A fixed rate may give far more than were observed.
        let of_period = |(m, period): (usize, &Period)| {
            let changes = |(v, variable): (usize, &Dependent)| {
                let rate = self.fixed[variable.rate_parameter(m)].unwrap_or(0.0);
                period.turnover[v].changes().max((0.5 * rate) as usize * self.active(v, m).len())
            };
            self.variables.iter().enumerate().map(changes).sum::<usize>()
        };
        self.periods().enumerate().map(of_period).sum()
    }
}
