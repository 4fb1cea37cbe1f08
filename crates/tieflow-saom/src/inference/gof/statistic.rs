//! The features of a wave that a model was not fitted to, as vectors of counts.

use std::cell::OnceCell;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::{Digraph, WeightedGraph};

use super::triads;
use crate::effects::Kind;
use crate::model::Model;
use crate::state::State;

/// Degrees are counted up to at least this, as in RSiena, and further if over 5% of the observed are.
const DEGREES: usize = 8;
/// A distribution is cut at no more points than this.
const MOST_CUTS: usize = 20;
const HOPS: usize = 5;
/// Distances are from at most this many evenly spaced actors, and from fewer in a large group, as
/// each search visits everyone.
const SOURCES: usize = 500;
const VISITS: usize = 2_500_000;

/// What is compared between the data and the simulations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Statistic {
    /// The actors, or the nodes of a second mode, with at most each indegree.
    Indegree,
    /// The actors with at most each outdegree.
    Outdegree,
    /// The triads of each type.
    TriadCensus,
    /// The ordered pairs within each distance, with directions ignored.
    Geodesic,
    /// The actors with at most each score.
    Behavior,
}

/// One statistic of one variable.
pub(super) struct Measure {
    pub variable: usize,
    pub statistic: Statistic,
    pub labels: Vec<String>,
    /// For a distribution, the upper end of each category.
    cuts: Vec<f64>,
}

pub(super) fn linked(ties: &Digraph) -> WeightedGraph {
    WeightedGraph::from_edges(ties.actor_count(), ties.ties().map(|(i, j)| (i as u32, j as u32)))
}

/// Makes the end of a period comparable with the data, as estimation does.
pub(crate) fn censor(model: &Model, m: usize, end: &mut State) {
    let period = model.group_of(m).period(m);
    period.give_scores(end);
    period.networks.iter().zip(&mut end.networks).for_each(|(network, ties)| network.censor(ties));
    let behaviors = end.attributes.iter_mut().take(model.group_of(m).behavior_effects.len());
    for (scores, start) in behaviors.zip(&period.predictors.of_behaviors.attributes) {
        scores.restrict(start.known.iter().copied());
    }
}

/// The count under each label of each measure, for the censored end of a period.
pub(super) fn count_all(measures: &[Measure], model: &Model, m: usize, end: &State) -> Vec<f64> {
    let mut counts = Vec::new();
    for of_variable in measures.chunk_by(|a, b| a.variable == b.variable) {
        let links = OnceCell::new();
        counts.extend(of_variable.iter().flat_map(|one| one.counts(model, m, end, &links)));
    }
    counts
}

/// Evenly spaced round numbers that span some sorted values. Cuts at their quantiles would fix the
/// observed counts.
fn round_cuts(sorted: &[f64]) -> Vec<f64> {
    let at = |share| tieflow_stats::quantile(sorted, share).unwrap_or(0.0);
    let (lowest, highest) = (at(0.01), at(0.99));
    if lowest >= highest {
        return vec![lowest];
    }
    let least = (highest - lowest) / 12.0;
    let power = least.log10().floor() as i32;
    // Dividing by a whole power of ten gives the nearest number to a decimal fraction.
    let scaled = |units: f64| units * 10_f64.powi(power.max(0)) / 10_f64.powi((-power).max(0));
    let units = [1.0, 2.0, 5.0].into_iter().find(|&units| scaled(units) >= least).unwrap_or(10.0);
    let [first, last] = [lowest, highest].map(|value| (value / scaled(units)).floor() as i64);
    (first..=last + 1).map(|k| scaled(k as f64 * units)).collect()
}

impl Measure {
    /// Those that suit each variable. `observed` has the censored end of each period.
    pub fn all(model: &Model, observed: &[State]) -> Vec<Self> {
        use Statistic::{Behavior, Geodesic, Indegree, Outdegree, TriadCensus};
        let mut all = Vec::new();
        for (variable, dependent) in model.variables.iter().enumerate() {
            let statistics: &[_] = match dependent.kind {
                Kind::Directed => &[Indegree, Outdegree, TriadCensus, Geodesic],
                Kind::Undirected => &[Outdegree, TriadCensus, Geodesic],
                Kind::TwoMode => &[Indegree, Outdegree],
                Kind::Behavior | Kind::Continuous => &[Behavior],
            };
            all.extend(
                statistics.iter().map(|&statistic| Self::new(model, observed, variable, statistic)),
            );
        }
        all
    }

    fn new(model: &Model, observed: &[State], variable: usize, statistic: Statistic) -> Self {
        let mut measure = Self { variable, statistic, labels: Vec::new(), cuts: Vec::new() };
        let mut values: Vec<_> = observed
            .iter()
            .enumerate()
            .flat_map(|(m, end)| measure.values(model, m, end))
            .collect();
        values.sort_by(f64::total_cmp);
        let at = |share: f64| tieflow_stats::quantile(&values, share).unwrap_or(0.0).ceil() as i64;
        let (lowest, highest) = match statistic {
            Statistic::TriadCensus => {
                return Self {
                    labels: triads::TYPES.map(|(name, _)| name.into()).into(),
                    ..measure
                };
            }
            Statistic::Geodesic => {
                let labels = (1..=HOPS).map(|hops| format!("≤ {hops}")).chain(["any".into()]);
                return Self { labels: labels.collect(), ..measure };
            }
            Statistic::Behavior if model.variables[variable].is_continuous() => {
                let cuts = round_cuts(&values);
                let labels = cuts.iter().map(|cut| format!("≤ {cut}")).collect();
                return Self { labels, cuts, ..measure };
            }
            Statistic::Behavior => (at(0.0) - 1, at(1.0)),
            Statistic::Indegree | Statistic::Outdegree => (0, at(0.95).max(DEGREES as i64)),
        };
        let step = ((highest - lowest) as usize + 1).div_ceil(MOST_CUTS);
        (measure.cuts, measure.labels) =
            (lowest..=highest).step_by(step).map(|cut| (cut as f64, format!("≤ {cut}"))).unzip();
        measure
    }

    /// The degrees or scores whose distribution this is.
    fn values(&self, model: &Model, m: usize, end: &State) -> Vec<f64> {
        let v = self.variable;
        match (self.statistic, model.variables[v].id.behavior()) {
            (_, Some(z)) => {
                let (scores, scale) = (&end.attributes[z], model.group_of(m).data.scale(z));
                let known = scores.values.iter().zip(&scores.known).filter(|&(_, &known)| known);
                known.map(|(value, _)| scale.exact(value + scale.mean)).collect()
            }
            (Statistic::Indegree, _) => (0..end.networks[v].alter_count())
                .map(|j| end.networks[v].incoming(j).len() as f64)
                .collect(),
            (Statistic::Outdegree, _) => (0..end.networks[v].actor_count())
                .map(|i| end.networks[v].outgoing(i).len() as f64)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// `links` keeps the [`linked`] graph for the variable's other measures.
    fn counts(
        &self,
        model: &Model,
        m: usize,
        end: &State,
        links: &OnceCell<WeightedGraph>,
    ) -> Vec<f64> {
        let ties = || &end.networks[self.variable];
        let links = || links.get_or_init(|| linked(ties()));
        match self.statistic {
            Statistic::TriadCensus => triads::census(ties(), links()).into(),
            Statistic::Geodesic => {
                let actors = ties().actor_count();
                let sources = (0..actors).step_by(actors.div_ceil(SOURCES.min(VISITS / actors)));
                let counts = links().distance_counts(sources);
                (1..=HOPS)
                    .chain([usize::MAX])
                    .map(|hops| counts.iter().take(hops).sum::<u64>() as f64)
                    .collect()
            }
            _ => {
                let values = self.values(model, m, end);
                self.cuts
                    .iter()
                    .map(|cut| values.iter().filter(|&value| value <= cut).count() as f64)
                    .collect()
            }
        }
    }
}
