//! Goodness of fit, by Monte Carlo tests of the Mahalanobis distance (Lospinoso and Snijders 2019).

mod bind;
mod distance;
mod effects;
mod error;
mod geodesics;
mod levels;
mod measure;
mod mend;
mod own;
mod partners;
mod runs;
mod scoring;
mod settings;
mod tally;
mod triads;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Monitor, mean, quantile};

use super::{CheckSettings, Simulated, TestError};
use crate::engine::Process;
use crate::sample::Activity;
use bind::Binder;
use distance::{Distances, varies};
pub(crate) use effects::Tested;
pub use error::GofError;
pub use levels::Levels;
use measure::Measure;
pub(crate) use measure::censor;
pub use mend::{Candidate, Prediction};
use mend::{Candidates, Mending};
use own::OwnSource;
pub use own::{ComparedEnd, OwnError, OwnStatistic, OwnValues};
use runs::Measuring;
pub use settings::{Auxiliary, GofSettings, Mend, Statistic};
use tally::Tally;

/// The ranking and the predictions each take half as many runs as the test, or up to this many.
const RANKING_RUNS: usize = 1_000;

/// How well a model reproduces features that it was not fitted to.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GoodnessOfFit {
    /// The simulations behind it.
    #[serde(flatten)]
    pub simulated: Simulated,
    /// Each statistic of each variable, summed over the periods.
    pub tests: Vec<GofTest>,
    /// The same for each period apart, if that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_period: Vec<GofTest>,
    /// The effects that might mend a misfit, from the highest score test down.
    pub candidates: Vec<Candidate>,
}

/// One statistic of one variable.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GofTest {
    /// The variable. It is empty for a statistic of your own.
    pub variable: String,
    /// The kind of statistic.
    pub statistic: Statistic,
    /// Its name, with any variables that it reads in brackets.
    pub name: String,
    /// The period, from 1; none if all are joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<usize>,
    /// The data's squared Mahalanobis distance from the mean.
    pub distance: f64,
    /// The share of the simulations and the data that are at least as far. A small one is a misfit.
    pub p: f64,
    /// The values that ever vary.
    pub categories: Vec<Category>,
}

impl GofTest {
    /// Whether its p is below 0.05.
    pub fn is_misfit(&self) -> bool {
        self.p < 0.05
    }
}

/// One value of a statistic.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Category {
    /// What is counted.
    pub label: String,
    /// The value in the data.
    pub observed: f64,
    /// Its mean in the simulations.
    pub mean: f64,
    /// Its 2.5th and 97.5th percentiles there.
    pub interval: [f64; 2],
    /// Its value in each simulation, ascending.
    #[serde(skip)]
    pub simulated: Vec<f64>,
}

impl Category {
    /// From the value in the data and then in each run.
    fn new(label: &str, values: &[f64]) -> Option<Self> {
        let mut simulated = values[1..].to_vec();
        simulated.sort_unstable_by(f64::total_cmp);
        Some(Self {
            label: label.into(),
            observed: values[0],
            mean: mean(simulated.iter().copied())?,
            interval: [quantile(&simulated, 0.025)?, quantile(&simulated, 0.975)?],
            simulated,
        })
    }
}

/// A test of the summed periods, with what the ranking needs of it.
struct Compared {
    test: GofTest,
    distances: Distances,
    /// The dependent variables that it may read.
    variables: Vec<usize>,
    /// The tally's labels of the values that vary, unless they came as a table.
    labels: Option<Vec<String>>,
    /// That of each period in the whole.
    weight: f64,
}

/// Simulates each period from its observed start, and compares the ends with the data. Missing and
/// structural values are left out of both, as in estimation.
pub(crate) fn goodness_of_fit(
    tested: Tested,
    theta: &[f64],
    check: &CheckSettings,
    settings: &GofSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<GoodnessOfFit, TestError> {
    let model = tested.model;
    let (process, (design, conditioned)) =
        (Process::new(model, theta)?, check.design(model, theta, false)?);
    let mut observed: Vec<_> = model.periods().map(|period| period.end.clone()).collect();
    observed.iter_mut().enumerate().for_each(|(m, end)| censor(model, m, end));
    let binder = Binder { tested, settings, observed: &observed, stop: &|| monitor.is_cancelled() };
    let (measures, larger) = binder.measures()?;
    if measures.is_empty() && settings.own.is_empty() {
        return Err(GofError::Nothing.into());
    }
    let is_ranked = settings.mend != Mend::Never;
    let given = (is_ranked && !settings.candidates.is_empty())
        .then(|| Candidates::given(tested, &settings.candidates))
        .transpose()?;

    let measuring = Measuring {
        tested,
        measures: &measures,
        larger: larger.as_ref(),
        own: &settings.own,
        by_period: settings.by_period,
        runs: 0..settings.runs,
        design,
        monitor,
    };
    let (compared, mut by_period) =
        compare(tested, settings, &measures, measuring.tallies(&process, None)?)?;
    by_period.sort_by_key(|test| test.period);

    let mut simulated = Simulated::new(model, settings.runs, design);
    let misfits = compared.iter().filter(|own| is_ranked && own.test.is_misfit());
    let variables: Vec<_> = match settings.mend {
        Mend::Always => (0..model.variables.len()).collect(),
        _ => misfits.flat_map(|own| own.variables.iter().copied()).collect(),
    };
    let common = || (!variables.is_empty()).then(|| Candidates::common(tested, &variables));
    let mut candidates = Vec::new();
    if let Some(own) = given.map(Ok).or_else(common).transpose()? {
        let runs = settings.runs.min(RANKING_RUNS).max(settings.runs / 2);
        let measuring =
            Measuring { by_period: false, runs: settings.runs..settings.runs + runs, ..measuring };
        candidates =
            Mending { measuring, theta, conditioned: &conditioned }.rank(&own, &compared)?;
        if candidates.is_empty() {
            let note = "No effect is ranked, as these simulations allow no score test.";
            simulated.notes.push(note.into());
        }
    }
    let tests = compared.into_iter().map(|own| own.test).collect();
    Ok(GoodnessOfFit { simulated, tests, by_period, candidates })
}

/// The tests of the summed periods, and those of each period.
fn compare(
    tested: Tested,
    settings: &GofSettings,
    measures: &[Measure],
    tallies: Vec<Tally>,
) -> Result<(Vec<Compared>, Vec<GofTest>), GofError> {
    let (model, mut compared, mut by_period) = (tested.model, Vec::new(), Vec::new());
    for (k, mut tally) in tallies.into_iter().enumerate() {
        let (measure, own) = (measures.get(k), || &settings.own[k - measures.len()]);
        let is_averaged = measure.is_some_and(Measure::is_averaged);
        let weight = if is_averaged { (model.period_count() as f64).recip() } else { 1.0 };
        tally.tables[0].iter_mut().flatten().for_each(|sum| *sum *= weight);
        let name = measure.map_or_else(|| &own().name, |measure| &measure.name);
        let label = |k: usize| measure.map_or(&tally.labels[k], |measure| &measure.labels[k]);
        let order = tally.numerical_order();
        if order.is_empty() {
            return Err(GofError::Own { name: name.clone(), cause: "it gave no values".into() });
        }
        for (period, rows) in tally.tables.iter().enumerate() {
            let varying: Vec<_> = order.iter().copied().filter(|&k| varies(&rows[k])).collect();
            if 2 * varying.len() > tally.runs {
                return Err(GofError::TooFewRuns { name: name.clone(), values: varying.len() });
            }
            let values: Vec<_> = varying.iter().map(|&k| &rows[k][..]).collect();
            let distances = Distances::new(&values, tally.runs);
            let (distance, p) = distances.test();
            let test = GofTest {
                variable: measure.map_or("", |own| &model.variables[own.variables[0]].name).into(),
                statistic: measure.map_or(Statistic::Own, |own| own.statistic),
                name: name.clone(),
                period: (period > 0).then_some(period),
                distance,
                p,
                categories: varying
                    .iter()
                    .filter_map(|&k| Category::new(label(k), &rows[k]))
                    .collect(),
            };
            if period > 0 {
                by_period.push(test);
                continue;
            }
            let all = || (0..model.variables.len()).collect();
            let variables = measure.map_or_else(all, |own| own.variables.clone());
            let is_of_these_runs =
                measure.is_some() || matches!(own().source, OwnSource::Function(_));
            let labels = is_of_these_runs
                .then(|| varying.iter().map(|&k| tally.labels[k].clone()).collect());
            compared.push(Compared { test, distances, variables, labels, weight });
        }
    }
    Ok((compared, by_period))
}
