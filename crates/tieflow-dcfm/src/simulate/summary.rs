//! Replicates, and their statistics.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::seq::SliceRandom;
use rayon::prelude::*;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde::ser::SerializeMap;
use tieflow_stats::{Monitor, Progress, Run, central_moment, mean};

use super::{Simulation, Turnover, size};
use crate::error::Error;
use crate::model::{Model, Population};
use crate::{Activity, limits, links};

/// The usual number of replicates to [`simulate`].
pub const DEFAULT_REPLICATES: usize = 20;

/// The graph of one step. A mean of nothing is 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// Each actor's number of links.
    pub degrees: Vec<u32>,
    /// Their mean.
    pub mean_degree: f64,
    /// The mean local clustering coefficient, which is 0 below degree 2.
    pub clustering: f64,
    /// The same, among actors of degree 2 or more.
    pub clustering_deg2: f64,
    /// The mean number of hops between connected actors.
    pub mean_path_length: f64,
    /// The largest.
    pub diameter: f64,
    /// The mean weight of a link.
    pub mean_weight: f64,
    /// The mean of its natural logarithm.
    pub mean_log_weight: f64,
    /// Whether the paths start from only a sample of the actors.
    pub paths_sampled: bool,
}

fn mean_or_zero(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values).unwrap_or(0.0)
}

impl Simulation<'_> {
    /// The statistics of the graph as it is now.
    pub fn snapshot(&self) -> Snapshot {
        self.measure(&Run::new())
    }

    /// The statistics, which are incomplete if the run is cancelled.
    fn measure(&self, run: &Run) -> Snapshot {
        let graph = links::graph(self.present(), self.links.iter().map(|link| link.pair));
        let degrees: Vec<_> = (0..self.present()).map(|i| graph.arcs(i).len() as u32).collect();
        let clustering = graph.local_clustering(|| run.is_cancelled());
        let with_pairs = clustering.iter().zip(&degrees).filter(|(_, degree)| **degree >= 2);

        let mut linked: Vec<_> = (0..degrees.len()).filter(|&i| degrees[i] > 0).collect();
        let most = (limits::PATH_WORK / self.links.len().max(1)).max(limits::PATH_SOURCES);
        let paths_sampled = linked.len() > most;
        let sources = linked.partial_shuffle(&mut self.stream.clone(), most).0;
        let distances =
            graph.distance_counts(sources.iter().copied().take_while(|_| !run.is_cancelled()));
        let hops: u64 = (1..).zip(&distances).map(|(hops, pairs)| hops * pairs).sum();

        let weights = || self.links.iter().map(|link| link.weight as f64);
        Snapshot {
            mean_degree: mean_or_zero(degrees.iter().map(|&degree| degree.into())),
            clustering: mean_or_zero(clustering.iter().copied()),
            clustering_deg2: mean_or_zero(with_pairs.map(|(&share, _)| share)),
            mean_path_length: hops as f64 / distances.iter().sum::<u64>().max(1) as f64,
            diameter: distances.len() as f64,
            mean_weight: mean_or_zero(weights()),
            mean_log_weight: mean_or_zero(weights().map(f64::ln)),
            paths_sampled,
            degrees,
        }
    }
}

/// A mean over replicates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its standard error; none for one replicate.
    pub se: Option<f64>,
}

impl Estimate {
    /// The mean of these values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<_> = values.into_iter().collect();
        let freedom = values.len() as f64 - 1.0;
        let se = (freedom > 0.0).then(|| (central_moment(&values, 2) / freedom).sqrt());
        Self { mean: mean_or_zero(values), se }
    }
}

/// The statistics of many replicates. It serialises as one flat map, with `NAME` and `NAME_se`.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The number of replicates.
    pub replicates: usize,
    /// Each statistic by name: those of the last graph, and then the means over all steps.
    pub statistics: Vec<(&'static str, Estimate)>,
    /// The replicates in which some weight was above the cap.
    pub capped_replicates: usize,
    /// The replicates whose paths start from only a sample of the actors.
    pub sampled_replicates: usize,
}

impl Serialize for Summary {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("replicates", &self.replicates)?;
        for (name, estimate) in &self.statistics {
            map.serialize_entry(name, &estimate.mean)?;
            map.serialize_entry(&format!("{name}_se"), &estimate.se)?;
        }
        map.serialize_entry("capped_replicates", &self.capped_replicates)?;
        map.serialize_entry("sampled_replicates", &self.sampled_replicates)?;
        map.end()
    }
}

impl JsonSchema for Summary {
    fn schema_name() -> Cow<'static, str> {
        "Summary".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let counts = ["replicates", "capped_replicates", "sampled_replicates"];
        let mut properties =
            BTreeMap::from(counts.map(|name| (name.to_owned(), usize::json_schema(generator))));
        for (name, _) in STATISTICS {
            properties.insert(name.into(), f64::json_schema(generator));
            properties.insert(format!("{name}_se"), Option::<f64>::json_schema(generator));
        }
        json_schema!({
            "description": "The mean of each statistic over the replicates, with its standard error.",
            "type": "object",
            "required": properties.keys().collect::<Vec<_>>(),
            "properties": properties,
        })
    }
}

/// Hands each of `replicates` new simulations to `work`, in parallel, and keeps their order.
pub fn replicate<T: Send>(
    population: &Population,
    model: &Model,
    replicates: usize,
    run: &Run,
    work: impl Fn(Simulation) -> T + Sync,
) -> Result<Vec<T>, Error> {
    size::checked(population, model, replicates)?;
    let one = |number| {
        run.check()?;
        Simulation::new(population, model, run.seed, number).map(&work)
    };
    run.complete(|| (0..replicates).into_par_iter().map(one).collect())?
}

type Statistic = (&'static str, fn(&Snapshot, &Turnover, f64) -> f64);

const STATISTICS: [Statistic; 11] = [
    ("mean_degree", |last, _, _| last.mean_degree),
    ("clustering", |last, _, _| last.clustering),
    ("clustering_deg2", |last, _, _| last.clustering_deg2),
    ("mean_path_length", |last, _, _| last.mean_path_length),
    ("diameter", |last, _, _| last.diameter),
    ("mean_weight", |last, _, _| last.mean_weight),
    ("mean_log_weight", |last, _, _| last.mean_log_weight),
    ("births_per_step", |_, total, steps| total.births as f64 / steps),
    ("deaths_per_step", |_, total, steps| total.deaths as f64 / steps),
    ("meetings_per_step", |_, total, steps| total.meetings as f64 / steps),
    ("introductions_per_step", |_, total, steps| total.introductions as f64 / steps),
];

/// Runs the model `replicates` times, and averages its statistics.
pub fn simulate(
    population: &Population,
    model: &Model,
    replicates: usize,
    run: &Run,
) -> Result<Summary, Error> {
    let finished = AtomicUsize::new(0);
    let runs = replicate(population, model, replicates, run, |mut simulation| {
        let mut total = Turnover::default();
        for step in simulation.by_ref().take_while(|_| !run.is_cancelled()) {
            total.meetings += step.meetings;
            total.introductions += step.introductions;
            total.births += step.births;
            total.deaths += step.deaths;
            total.capped += step.capped;
        }
        run.check()?;
        let last = simulation.measure(run);
        let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
        run.report(&Progress { activity: Activity::Simulating, done, runs: replicates });
        let values = STATISTICS.map(|(_, value)| value(&last, &total, population.steps as f64));
        Ok((values, total.capped > 0, last.paths_sampled))
    })?;
    let runs = runs.into_iter().collect::<Result<Vec<_>, Error>>()?;
    let estimate = |k: usize| (STATISTICS[k].0, Estimate::of(runs.iter().map(|one| one.0[k])));
    Ok(Summary {
        replicates,
        statistics: (0..STATISTICS.len()).map(estimate).collect(),
        capped_replicates: runs.iter().filter(|one| one.1).count(),
        sampled_replicates: runs.iter().filter(|one| one.2).count(),
    })
}
