//! Goodness of fit, by Monte Carlo tests of the Mahalanobis distance (Lospinoso and Snijders 2019).

mod statistic;
mod triads;

use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Monitor, Progress, quantile};

use super::{CheckSettings, Simulated};
use crate::engine::Process;
use crate::inference::TestError;
use crate::model::Model;
use crate::sample::linalg::whitener;
use crate::sample::{Activity, ROUND};
use crate::state::State;
pub use statistic::Statistic;
pub(crate) use statistic::censor;
use statistic::{Measure, count_all};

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
}

/// One statistic of one variable.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GofTest {
    /// The variable.
    pub variable: String,
    /// The statistic.
    pub statistic: Statistic,
    /// The period, from 1; none if all are joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<usize>,
    /// The data's squared Mahalanobis distance from the mean.
    pub distance: f64,
    /// The share of the simulations and the data that are at least as far. A small one is a misfit.
    pub p: f64,
    /// The counts that ever vary.
    pub categories: Vec<Category>,
}

/// One count of a statistic.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Category {
    /// What is counted.
    pub label: String,
    /// The count in the data.
    pub observed: f64,
    /// Its mean in the simulations.
    pub mean: f64,
    /// Its 2.5th and 97.5th percentiles there.
    pub interval: [f64; 2],
    /// Its value in each simulation, ascending.
    #[serde(skip)]
    pub simulated: Vec<f64>,
}

/// Simulates each period from its observed start, and compares the ends with the data. Missing and
/// structural values are left out of both, as in estimation.
pub(crate) fn goodness_of_fit(
    model: &Model,
    theta: &[f64],
    settings: &CheckSettings,
    by_period: bool,
    monitor: &dyn Monitor<Activity>,
) -> Result<GoodnessOfFit, TestError> {
    let (process, (design, _)) =
        (Process::new(model, theta)?, settings.design(model, theta, false)?);
    let mut observed: Vec<_> = model.periods().map(|period| period.end.clone()).collect();
    observed.iter_mut().enumerate().for_each(|(m, end)| censor(model, m, end));
    let measures = Measure::all(model, &observed);
    let width = measures.iter().map(|measure| measure.labels.len()).sum();
    let counts = |m: usize, end: &State| count_all(&measures, model, m, end);

    // The joined table and then each period's, with a column for the data and one for each run.
    let mut tables = vec![
        DMatrix::zeros(width, 1 + settings.runs);
        1 + if by_period { observed.len() } else { 0 }
    ];
    let mut enter = |column: usize, m: usize, counts: &[f64]| {
        for table in tables
            .iter_mut()
            .enumerate()
            .filter(|(k, _)| [0, m + 1].contains(k))
            .map(|(_, table)| table)
        {
            table.column_mut(column).iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
    };
    observed.iter().enumerate().for_each(|(m, end)| enter(0, m, &counts(m, end)));
    for done in (0..settings.runs).step_by(ROUND) {
        monitor.report(&Progress { activity: Activity::Simulating, done, runs: settings.runs });
        let runs = done..settings.runs.min(done + ROUND);
        let records = process.record(
            design,
            runs,
            width,
            monitor,
            || (),
            |(), m, simulator, _, record| {
                censor(model, m, &mut simulator.state);
                record.copy_from_slice(&counts(m, &simulator.state));
            },
        )?;
        for (k, record) in records.chunks(width).enumerate() {
            enter(1 + done + k / observed.len(), k % observed.len(), record);
        }
    }

    let mut tests = Vec::new();
    for (period, table) in tables.iter().enumerate() {
        let mut first = 0;
        for measure in &measures {
            tests.push(test(
                model,
                measure,
                (period > 0).then_some(period),
                table.rows(first, measure.labels.len()).into(),
            ));
            first += measure.labels.len();
        }
    }
    Ok(GoodnessOfFit {
        simulated: Simulated::new(model, settings.runs, design),
        by_period: tests.split_off(measures.len()),
        tests,
    })
}

/// The data join the simulations in the mean and covariance. The test is then exact at the true
/// parameters, and notices a count that only the data have.
fn test(model: &Model, measure: &Measure, period: Option<usize>, counts: DMatrix<f64>) -> GofTest {
    let (columns, means) = (counts.ncols() as f64, counts.column_sum() / counts.ncols() as f64);
    let centred = counts.map_with_location(|k, _, count| count - means[k]);
    let standard = whitener(&(&centred * centred.transpose() / (columns - 1.0))).tr_mul(&centred);
    let distances: Vec<_> = standard.column_iter().map(|column| column.norm_squared()).collect();

    let category = |(k, label): (usize, &String)| {
        let mut simulated: Vec<_> = counts.row(k).iter().skip(1).copied().collect();
        simulated.sort_by(f64::total_cmp);
        let (interval, mean) = (
            [quantile(&simulated, 0.025)?, quantile(&simulated, 0.975)?],
            tieflow_stats::mean(simulated.iter().copied())?,
        );
        (centred.row(k).amax() > 0.0).then(|| Category {
            label: label.clone(),
            observed: counts[(k, 0)],
            mean,
            interval,
            simulated,
        })
    };
    GofTest {
        variable: model.variables[measure.variable].name.clone(),
        statistic: measure.statistic,
        period,
        distance: distances[0],
        p: distances.iter().filter(|&&distance| distance >= distances[0] * (1.0 - 1e-9)).count()
            as f64
            / columns,
        categories: measure.labels.iter().enumerate().filter_map(category).collect(),
    }
}
