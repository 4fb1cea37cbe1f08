//! Continuing an observed network from a cut, with nothing from after it.

mod adaptive;
mod baselines;
mod clock;
mod counts;
mod measures;
mod paper;
mod rules;
mod who;

use std::array::from_fn;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::{DAY, Event};
use tieflow_stats::{Progress, Run, Stream};

use crate::activity::Joint;
use crate::error::Error;
use crate::generate::{Model, Network};
use crate::history::History;
use crate::limits;
use crate::stage::{Stage, announce};
pub use adaptive::Adaptive;
pub use counts::{CountForecast, Method, WeighedRule};
use measures::{MEASURES, Split};
pub use measures::{Outcome, Spread};
use paper::Paper;
use rules::{POINTS, Path, median};
pub use who::{NodeRanking, RankedNode, RankingScore, RankingScores, Who};

/// The usual number of simulations in a forecast.
pub const DEFAULT_RUNS: usize = 100;

/// What to forecast, and how.
#[derive(Clone, Copy, Debug)]
pub struct ForecastSettings {
    /// The model.
    pub model: Model,
    /// The time to start from, in seconds. By default it is the end of the record if there is a
    /// horizon, and otherwise four fifths of the way there.
    pub cut: Option<f64>,
    /// The days to forecast. By default they reach the end of the record.
    pub horizon_days: Option<f64>,
    /// The simulations.
    pub runs: usize,
    /// The nodes to list in each ranking.
    pub top: usize,
}

impl Default for ForecastSettings {
    fn default() -> Self {
        let (runs, top) = (DEFAULT_RUNS, limits::LISTED_NODES);
        Self { model: Model::Adaptive, cut: None, horizon_days: None, runs, top }
    }
}

/// A forecast from a cut, beside what happened as far as that was observed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Forecast {
    /// The model that made it.
    pub model: Model,
    /// The time of the cut, in seconds. Edges at that time are in the future, unless the record ends there.
    pub cut: f64,
    /// The length of the whole record.
    pub span_days: f64,
    /// The days that are forecast.
    pub horizon_days: f64,
    /// The nodes before the cut, which are called old.
    pub old_nodes: usize,
    /// The edges before the cut.
    pub old_edges: usize,
    /// For the paper's model, the joint estimates from before the cut.
    pub joint: Option<Joint>,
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
    /// For the adaptive model, what it chose, beside the baselines.
    pub adaptive: Option<Adaptive>,
    /// For the adaptive model, the nodes that will make and gain edges.
    pub who: Option<Who>,
}

impl ForecastSettings {
    /// The history before the cut, and the end of the horizon.
    fn divide(&self, history: &History) -> Result<(History, f64), Error> {
        let (start, last) = (history.start, history.end);
        let usual = if self.horizon_days.is_some() { last } else { last - (last - start) / 5.0 };
        let cut = self.cut.unwrap_or(usual);
        let past = history.before(cut)?;
        if past.edges.first().is_none_or(|first| first.time >= cut) {
            return Err(Error::NoPast);
        }
        let end = match self.horizon_days {
            None if cut >= last => return Err(Error::NoFuture),
            None => last,
            Some(_) if cut > last => return Err(Error::CutAfterEnd),
            Some(days) => {
                let range = format!("from a second to {} days", limits::DAYS);
                Error::unless(
                    days * DAY >= 1.0 && days <= limits::DAYS,
                    "the horizon",
                    days,
                    range,
                )?;
                cut + days * DAY
            }
        };
        if self.model == Model::Adaptive && end - cut > limits::HORIZON * (cut - past.start) {
            return Err(Error::TooLongAHorizon);
        }
        Ok((past, end))
    }
}

/// Forecasts the edges after a cut, which may be the end of the record.
pub fn forecast(
    history: &History,
    settings: &ForecastSettings,
    run: &Run,
) -> Result<Forecast, Error> {
    let ForecastSettings { model, runs, top, .. } = *settings;
    Error::unless_within("the number of runs", runs, 1..=limits::FORECAST_RUNS)?;
    run.check()?;
    let (past, end) = settings.divide(history)?;
    let (cut, horizon_days) = (past.end, (end - past.end) / DAY);
    let recent = (end - cut).min(cut - past.start);
    let born = past.births.len() - past.births.partition_point(|&birth| birth < cut - recent);
    let arrivals_per_day = born as f64 * DAY / recent;
    let days = |parts: usize| horizon_days * parts as f64 / POINTS as f64;
    // A horizon holds one of its two ends, or whole dates would give it a day too many.
    let holds_end =
        settings.horizon_days.is_none() || past.edges.last().is_some_and(|edge| edge.time >= cut);
    let fitted = match model {
        Model::Paper => Fitted::Paper(Paper::new(&past, arrivals_per_day, end, run)?.into()),
        Model::Adaptive => {
            let ends: Path = from_fn(|k| cut + days(k + 1) * DAY);
            Fitted::Adaptive(Adaptive::new(&past, (&ends, holds_end), run)?.into())
        }
    };

    let until = |edges: &[Event], parts: usize| {
        let slack = if holds_end { 1e-9 } else { -1e-9 };
        edges.partition_point(|edge| (edge.time - cut) / DAY <= days(parts) + slack)
    };
    let is_observed = |parts: usize| days(parts) <= (history.end - cut) / DAY + 1e-9;
    let later = &history.edges[past.edges.len()..];
    let split = Split {
        whole: history,
        nodes: past.births.len() as u32,
        edges: past.edges.len() as u32,
        future: is_observed(POINTS).then(|| &later[..until(later, POINTS)]),
    };
    let measure = |edges: &[Event]| Measured {
        measures: MEASURES.each_ref().map(|measure| (measure.of)(&split, edges)),
        edges_by_day: from_fn(|parts| until(edges, parts)),
        old_ends: split.old_ends(edges),
    };
    let (network, started) = (Network::of(run.until_cancelled(&past.edges)), AtomicUsize::new(0));
    let simulate = |number| {
        announce(
            run,
            Progress { activity: "simulating", done: started.fetch_add(1, Relaxed), runs },
        )?;
        let mut stream = Stage::Forecast.stream(run.seed, number);
        let future = match &fitted {
            Fitted::Paper(paper) => paper.continue_once(network.clone(), &mut stream, run)?,
            Fitted::Adaptive(adaptive) => {
                let probability = (number as f64 + 0.5) / runs as f64;
                adaptive.continue_once(network.clone(), probability, &mut stream, run)?
            }
        };
        let rewired = rewired(network.clone(), &future, &mut stream, run);
        Ok((measure(&future), measure(&rewired)))
    };
    let (simulated, preferential): (Vec<_>, Vec<_>) =
        run.complete(|| (0..runs).into_par_iter().map(simulate).collect::<Result<_, Error>>())??;

    let outcome = |observed: Option<f64>, of: &dyn Fn(&Measured) -> Option<f64>| {
        let spread = |all: &[Measured]| Spread::of(all.iter().filter_map(of), model);
        Outcome { observed, model: spread(&simulated), preferential: spread(&preferential) }
    };
    let measures = MEASURES.iter().enumerate().map(|(k, measure)| {
        let observed = split.future.filter(|_| !measure.is_score);
        let observed = observed.and_then(|edges| (measure.of)(&split, edges));
        (measure.name, outcome(observed, &|one| one.measures[k]))
    });
    let edges_by_day = (0..=POINTS).map(|parts| {
        let observed = is_observed(parts).then(|| until(later, parts) as f64);
        (days(parts), outcome(observed, &|one| Some(one.edges_by_day[parts] as f64)))
    });
    let mut forecast = Forecast {
        model,
        notes: history.notes().into(),
        cut,
        span_days: history.counts().span_days,
        horizon_days,
        old_nodes: past.births.len(),
        old_edges: past.edges.len(),
        joint: None,
        arrivals_per_day,
        runs,
        seed: run.seed,
        measures: measures.collect(),
        edges_by_day: edges_by_day.collect(),
        adaptive: None,
        who: None,
    };
    match fitted {
        Fitted::Paper(paper) => forecast.joint = Some(paper.joint),
        Fitted::Adaptive(adaptive) => {
            let totals = from_fn(|k| median(simulated.iter().map(|one| one.old_ends[k]).collect()));
            let who = || Who::new(&past, end - cut, split.future, totals, top, run);
            forecast.who = Some(run.complete(who)?);
            forecast.take_counts(*adaptive);
        }
    }
    Ok(forecast)
}

impl Forecast {
    /// The adaptive model's counts are known exactly, and the simulations only sample them.
    fn take_counts(&mut self, adaptive: Adaptive) {
        let set = |outcome: &mut Outcome, spread| {
            (outcome.model, outcome.preferential) = (Some(spread), Some(spread));
        };
        for (name, spread) in ["new_nodes", "new_edges"].into_iter().zip(adaptive.spreads(POINTS)) {
            set(&mut self.measures[name], spread);
        }
        for (parts, (_, outcome)) in self.edges_by_day.iter_mut().enumerate() {
            set(outcome, adaptive.spreads(parts)[1]);
        }
        self.adaptive = Some(adaptive);
    }
}

enum Fitted {
    Paper(Box<Paper>),
    Adaptive(Box<Adaptive>),
}

/// One set of edges after the cut.
struct Measured {
    measures: [Option<f64>; MEASURES.len()],
    edges_by_day: [usize; POINTS + 1],
    old_ends: [f64; 2],
}

/// The same edges after the cut, with each target that is no newcomer drawn again by degree.
fn rewired(mut network: Network, future: &[Event], stream: &mut Stream, run: &Run) -> Vec<Event> {
    let known = network.edges.len();
    for &edge in run.until_cancelled(future) {
        if edge.target < network.nodes() {
            network.add_by_degree(std::iter::once((edge.time, edge.source)), stream);
        } else {
            network.add(edge);
        }
    }
    network.edges.split_off(known)
}
