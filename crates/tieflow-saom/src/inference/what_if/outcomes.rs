//! What is measured at the end of a period, and its interval.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Z_95, central_moment, mean};

use super::targets::Targets;
use crate::effects::Kind;
use crate::inference::autocorrelation::Autocorrelation;
use crate::inference::uncertainty::{central_interval, widened};
use crate::model::Model;
use crate::state::State;

/// What an outcome measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeMeasure {
    /// The mean score.
    Mean,
    /// The mean number of ties sent.
    Outdegree,
    /// The mean number of ties received.
    Indegree,
    /// The mean number of ties that are returned.
    MutualDegree,
    /// Moran's autocorrelation on a network.
    Moran,
}

/// Whose outcome it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeActors {
    /// Those who were not changed.
    Others,
    /// Those who were.
    Changed,
    /// Both.
    All,
}

/// The mean of an outcome over the runs at the estimates.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct ExpectedOutcome {
    /// The mean.
    pub estimate: f64,
    /// Its standard error, from the uncertainty of the estimates and of the runs.
    pub se: f64,
    /// Its 95% interval, likewise.
    pub interval: [f64; 2],
    /// The part of the standard error that more runs would take away.
    pub monte_carlo_error: f64,
}

impl ExpectedOutcome {
    /// From the runs at the estimates, and equally many at each draw of the parameters.
    pub(super) fn new(runs: &[f64], draws: &[Vec<f64>]) -> Option<Self> {
        let variance =
            |own: &[f64]| central_moment(own, 2) * own.len() as f64 / (own.len() - 1) as f64;
        let estimate = mean(runs.iter().copied()).filter(|own| own.is_finite())?;
        let noise = (variance(runs) / runs.len() as f64).sqrt();
        let means: Vec<_> = draws.iter().filter_map(|own| mean(own.iter().copied())).collect();
        let (mut between, mut bounds) = (0.0, [estimate; 2]);
        if let Some(within) = mean(draws.iter().map(|own| variance(own) / own.len() as f64)) {
            // The draws' means also vary by their own runs, which is shrunk away.
            let (centre, total) = (mean(means.iter().copied())?, variance(&means));
            between = (total - within).max(0.0);
            let shrinkage = if between > 0.0 { (between / total).sqrt() } else { 0.0 };
            // So is any gap between the two means, which is then mostly noise.
            let shift = shrinkage * (centre - estimate);
            bounds = central_interval(
                means.iter().map(|own| estimate + shift + shrinkage * (own - centre)),
            )?;
        }
        let interval = widened(estimate, bounds, Z_95 * noise);
        Some(Self { estimate, se: between.sqrt().hypot(noise), interval, monte_carlo_error: noise })
    }
}

/// One outcome.
pub(super) struct Gauge {
    /// Its place among the dependent variables.
    pub variable: usize,
    pub measure: OutcomeMeasure,
    /// That of an autocorrelation.
    pub network: Option<usize>,
    pub actors: OutcomeActors,
}

impl Gauge {
    /// Those of the behaviours, and then those of the networks.
    pub fn all(model: &Model, targets: &Targets) -> Vec<Self> {
        use OutcomeActors::{All, Changed, Others};
        use OutcomeMeasure::{Indegree, Mean, Moran, MutualDegree, Outdegree};
        let (networks, mut all) = (model.network_count(), Vec::new());
        let groups: &[_] = if targets.are_all() { &[All] } else { &[Others, Changed, All] };
        for variable in (networks..model.variables.len()).chain(0..networks) {
            let measures: &[_] = match model.variables[variable].kind {
                Kind::Directed => &[Outdegree, Indegree, MutualDegree],
                Kind::Undirected | Kind::TwoMode => &[Outdegree],
                Kind::Behavior | Kind::Continuous => &[Mean],
            };
            for &measure in measures {
                // Over all actors, the mean indegree is the mean outdegree.
                let groups = groups.iter().filter(|&&actors| (measure, actors) != (Indegree, All));
                all.extend(groups.map(|&actors| Self { variable, measure, network: None, actors }));
            }
            let on = |x| Self { variable, measure: Moran, network: Some(x), actors: All };
            all.extend((0..networks).filter(|_| variable >= networks).map(on));
        }
        all
    }

    /// A sum over the actors who are present at the end of a period, and their number. The
    /// behaviours of `end` must be known for just those.
    pub fn read(&self, end: &State, present: &[bool], targets: &Targets) -> [f64; 2] {
        let z = self.variable.wrapping_sub(end.networks.len());
        if let Some(x) = self.network {
            let found = Autocorrelation::new(&end.networks[x], &end.attributes[z]);
            let chance = || Autocorrelation::by_chance(present.iter().filter(|&&own| own).count());
            return [found.unwrap_or_else(chance).moran, 1.0];
        }
        let value = |actor: usize| match (self.measure, end.networks.get(self.variable)) {
            (_, None) => end.value(z, actor),
            (OutcomeMeasure::Indegree, Some(ties)) => ties.incoming(actor).len() as f64,
            (OutcomeMeasure::MutualDegree, Some(ties)) => {
                ties.sent(actor).count_common(ties.received(actor)) as f64
            }
            (_, Some(ties)) => ties.outgoing(actor).len() as f64,
        };
        let counts = |&actor: &usize| {
            present[actor]
                && (self.actors == OutcomeActors::All
                    || targets.has(end.period, actor) == (self.actors == OutcomeActors::Changed))
        };
        (0..present.len()).filter(counts).fold([0.0; 2], |[sum, n], i| [sum + value(i), n + 1.0])
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;

    use super::*;

    #[test]
    fn the_noise_of_each_draws_runs_is_no_part_of_the_interval() {
        let mut stream = tieflow_stats::stream(1, 0, 0);
        let mut normal = move || stream.sample::<f64, _>(StandardNormal);
        let runs: Vec<_> = (0..10_000).map(|_| 4.0 * normal()).collect();
        // The draws' true means have a deviation of 1, and their runs add as much again.
        let draws = (0..4_000).map(|_| {
            let truth = normal();
            (0..16).map(|_| truth + 4.0 * normal()).collect()
        });
        let found = ExpectedOutcome::new(&runs, &Vec::from_iter(draws)).unwrap();
        assert!((found.se - 1.0).abs() < 0.08 && (found.monte_carlo_error - 0.04).abs() < 0.002);
        assert!((found.interval[1] - found.interval[0] - 2.0 * Z_95).abs() < 0.35);
    }
}
