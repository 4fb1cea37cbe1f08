//! Continuing an observed network from a cut, with nothing from after it.

mod measures;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use rand::RngExt;
use rand_distr::Exp1;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::{DAY, Event};
use tieflow_stats::{Progress, Run, Stream, mean, quantile};

use crate::activity::{Joint, Life, Lives};
use crate::error::Error;
use crate::generate::{Network, Parameters, Process, WaitingTimes};
use crate::history::History;
use crate::limits;
use crate::numeric::special::Tail;
use crate::stage::{Stage, announce};
use measures::{MEASURES, Split};

/// The usual number of simulations in a [`forecast`].
pub const DEFAULT_RUNS: usize = 100;
/// The points of the curve of edges.
const POINTS: u32 = 20;

/// A forecast from a cut to the end of the record, beside what happened.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Forecast {
    /// The time of the cut, in seconds. Edges at that time are in the future.
    pub cut: f64,
    /// The length of the whole record.
    pub span_days: f64,
    /// From the cut to the end.
    pub horizon_days: f64,
    /// The nodes before the cut, which are called old.
    pub old_nodes: usize,
    /// The edges before the cut.
    pub old_edges: usize,
    /// The joint estimates from before the cut.
    pub joint: Joint,
    /// The rate of arrivals just before the cut, over a time as long as the horizon.
    pub arrivals_per_day: f64,
    /// The simulations.
    pub runs: usize,
    /// The seed.
    pub seed: u64,
    /// What was left out or assumed in reading the data.
    pub notes: Vec<String>,
    /// Each measure of the edges after the cut.
    pub measures: IndexMap<&'static str, Outcome>,
    /// Days after the cut, each with the edges since then.
    pub edges_by_day: Vec<(f64, Outcome)>,
}

/// One measure.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Outcome {
    /// Of the real edges; none for a score against them.
    pub observed: Option<f64>,
    /// Of the complete model's.
    pub model: Option<Spread>,
    /// Of the same edges with every target drawn by degree.
    pub preferential: Option<Spread>,
}

/// A measure over the simulations. The range leaves out the uncertainty of the parameters.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The 5th percentile.
    pub low: f64,
    /// The 95th.
    pub high: f64,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        Some(Self {
            low: quantile(&values, 0.05)?,
            high: quantile(&values, 0.95)?,
            mean: mean(values)?,
        })
    }
}

/// Forecasts from `cut`, in seconds; by default, the last fifth of the record's time is forecast.
pub fn forecast(
    history: &History,
    cut: Option<f64>,
    runs: usize,
    run: &Run,
) -> Result<Forecast, Error> {
    Error::unless_within("the number of runs", runs, 1..=limits::FORECAST_RUNS)?;
    let cut = cut.unwrap_or(history.end - (history.end - history.start) / 5.0);
    run.check()?;
    let past = history.before(cut)?;
    match (past.edges.len(), history.edges.len()) {
        (0, _) => return Err(Error::Cut("before")),
        (before, all) if before == all || cut >= history.end => return Err(Error::Cut("after")),
        _ => {}
    }
    let start = Start::new(&past, history.end, run)?;
    let split =
        Split { whole: history, nodes: past.births.len() as u32, edges: past.edges.len() as u32 };
    let horizon_days = (history.end - cut) / DAY;
    let days: Vec<_> =
        (0..=POINTS).map(|k| horizon_days * f64::from(k) / f64::from(POINTS)).collect();
    let measure = |edges: &[Event]| {
        let until =
            |days: &f64| edges.partition_point(|edge| (edge.time - cut) / DAY <= days + 1e-9);
        Measured {
            measures: MEASURES.each_ref().map(|measure| (measure.of)(&split, edges)),
            edges_by_day: days.iter().map(until).collect(),
        }
    };

    let started = AtomicUsize::new(0);
    let simulate = |number| {
        announce(
            run,
            Progress { activity: "simulating", done: started.fetch_add(1, Relaxed), runs },
        )?;
        let [model, preferential] =
            start.continue_once(Stage::Forecast.stream(run.seed, number), run)?;
        Ok((measure(&model), measure(&preferential)))
    };
    let (model, preferential): (Vec<_>, Vec<_>) =
        run.complete(|| (0..runs).into_par_iter().map(simulate).collect::<Result<_, Error>>())??;
    let observed = measure(split.future());
    let outcome = |of: &dyn Fn(&Measured) -> Option<f64>, is_score: bool| Outcome {
        observed: of(&observed).filter(|_| !is_score),
        model: Spread::of(model.iter().filter_map(of)),
        preferential: Spread::of(preferential.iter().filter_map(of)),
    };
    let measures = MEASURES
        .iter()
        .enumerate()
        .map(|(k, measure)| (measure.name, outcome(&|one| one.measures[k], measure.is_score)));
    let edges_by_day = days
        .iter()
        .enumerate()
        .map(|(k, &days)| (days, outcome(&|one| Some(one.edges_by_day[k] as f64), false)));
    Ok(Forecast {
        notes: history.notes().into(),
        cut,
        span_days: history.counts().span_days,
        horizon_days,
        old_nodes: past.births.len(),
        old_edges: past.edges.len(),
        joint: start.joint.clone(),
        arrivals_per_day: start.arrivals_per_day,
        runs,
        seed: run.seed,
        measures: measures.collect(),
        edges_by_day: edges_by_day.collect(),
    })
}

/// One set of edges after the cut.
struct Measured {
    measures: [Option<f64>; MEASURES.len()],
    edges_by_day: Vec<usize>,
}

/// All that is known at the cut.
struct Start {
    network: Network,
    lives: Vec<Life>,
    joint: Joint,
    waits: WaitingTimes,
    arrivals_per_day: f64,
    cut: f64,
    end: f64,
}

impl Start {
    fn new(past: &History, end: f64, run: &Run) -> Result<Self, Error> {
        let (lives, cut) = (Lives::suited(past), past.end);
        let joint = run.complete(|| lives.joint(run))?.map_err(Error::NoParameters)?;
        let recent = (end - cut).min(cut - past.start);
        let born = past.births.len() - past.births.partition_point(|&birth| birth < cut - recent);
        if born as f64 * (end - cut) / recent > limits::SIMULATED_EDGES as f64 {
            return Err(Error::TooManyEdges);
        }
        let (network, waits) =
            (Network::of(run.until_cancelled(&past.edges)), WaitingTimes::new(joint.parameters())?);
        run.check()?;
        Ok(Self {
            network,
            lives: lives.lives,
            joint,
            waits,
            arrivals_per_day: born as f64 * DAY / recent,
            cut,
            end,
        })
    }

    /// The edges after the cut: by the model, and with each target drawn again by degree.
    fn continue_once(&self, mut stream: Stream, run: &Run) -> Result<[Vec<Event>; 2], Error> {
        let mut next = |time: &f64| {
            Some(time + DAY * stream.sample::<f64, _>(Exp1) / self.arrivals_per_day)
                .filter(|&time| time < self.end)
        };
        let births: Vec<_> = std::iter::successors(next(&self.cut), &mut next).collect();
        let mut process = Process::new(self.network.clone(), &self.waits, self.end, stream);
        for life in run.until_cancelled(&self.lives) {
            if let Some(days) = self.next_event(life, process.stream.random()) {
                process.wake(life.node, life.events, self.cut + days * DAY);
            }
        }
        process.run(&births, run)?;

        let (future, mut rewired) =
            (process.network.edges.split_off(self.network.edges.len()), self.network.clone());
        let sources = run.until_cancelled(&future).map(|edge| (edge.time, edge.source));
        rewired.add_by_degree(sources, &mut process.stream);
        run.check()?;
        Ok([future, rewired.edges.split_off(self.network.edges.len())])
    }

    /// The days from the cut to a node's next event, given its silence so far, by inverting the law
    /// at `uniform`; none if it has died, or acts only after the end.
    fn next_event(&self, life: &Life, uniform: f64) -> Option<f64> {
        let Parameters { lambda, alpha, beta } = self.joint.parameters();
        let (shape, rate) = (1.0 - alpha, beta * f64::from(life.events));
        let acts = (rate / (rate + lambda)).powf(shape);
        let still_silent = |days: f64| {
            1.0 - acts + acts * Tail::Upper.at(shape, (rate + lambda) * (life.silence + days))
        };
        let (level, horizon) = (uniform * still_silent(0.0), (self.end - self.cut) / DAY);
        let halve = |(low, high): (f64, f64), _| {
            let middle = (low + high) / 2.0;
            if still_silent(middle) > level { (middle, high) } else { (low, middle) }
        };
        (still_silent(horizon) < level).then(|| (0..32).fold((0.0, horizon), halve).1)
    }
}
