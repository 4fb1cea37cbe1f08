//! The autocorrelation that a model expects, and how that would move with its targets.

use nalgebra::{DMatrix, DVector};
use ndarray::{ArrayView2, s};
use tieflow_stats::{Moments, Monitor, Progress};

use super::mechanisms::Pair;
use crate::engine::{Process, Stop};
use crate::inference::autocorrelation::Autocorrelation;
use crate::inference::gof::censor;
use crate::inference::{QuestionError, TestError};
use crate::model::Model;
use crate::sample::linalg::whitener;
use crate::sample::{Activity, Design, ROUND, Simulate, Summary};
use crate::state::State;

/// The stage of the random streams, which no fit reaches.
const STAGE: u64 = u64::MAX - 40;
/// Fuller's (1977) constant, which keeps slopes finite where the scores hardly move a statistic.
const FULLER: f64 = 4.0;

/// Both coefficients of a pair, as means over the periods whose data have them.
pub(super) struct Coefficients {
    network: usize,
    behavior: usize,
    /// Each period's weight in the mean.
    weights: Vec<f64>,
    /// Moran's and Geary's.
    pub observed: [f64; 2],
    pub chance: [f64; 2],
}

impl Coefficients {
    pub fn new(model: &Model, pair: &Pair) -> Result<Self, QuestionError> {
        let (network, behavior) = (pair.network, model.variables[pair.behavior].id.position());
        let periods = model.periods().enumerate().map(|(m, period)| {
            let mut end = period.end.clone();
            censor(model, m, &mut end);
            Autocorrelation::new(&end.networks[network], &end.attributes[behavior])
        });
        let periods: Vec<_> = periods.collect();
        let count = periods.iter().flatten().count() as f64;
        if count == 0.0 {
            let [network, behavior] =
                [pair.network, pair.behavior].map(|v| model.variables[v].name.clone());
            return Err(QuestionError::NoAutocorrelation { network, behavior });
        }
        let mean = |of: fn(Autocorrelation) -> Autocorrelation| {
            let all = || periods.iter().flatten().copied().map(of);
            [all().map(|own| own.moran).sum::<f64>(), all().map(|own| own.geary).sum()]
                .map(|sum| sum / count)
        };
        Ok(Self {
            network,
            behavior,
            weights: periods.iter().map(|own| f64::from(own.is_some()) / count).collect(),
            observed: mean(|own| own),
            chance: mean(|own| Autocorrelation::by_chance(own.actors)),
        })
    }

    /// A period's part in how much more alike than by chance tied actors are, by each coefficient.
    /// It is zero if there is no tie, or no difference.
    fn beyond_chance(&self, m: usize, end: &State) -> [f64; 2] {
        let found =
            Autocorrelation::new(&end.networks[self.network], &end.attributes[self.behavior]);
        found.map_or([0.0; 2], |own| {
            let chance = Autocorrelation::by_chance(own.actors);
            [own.moran - chance.moran, chance.geary - own.geary].map(|gap| self.weights[m] * gap)
        })
    }
}

/// What simulations of one model say of the coefficients, two for each pair.
pub(super) struct Expected {
    /// The estimated parameters, and the moments of their statistics.
    pub free: Vec<usize>,
    pub summary: Summary,
    /// Each coefficient's mean beyond chance.
    means: DVector<f64>,
    /// For each (column), its derivative to the targets that the model is fitted to.
    pub slopes: DMatrix<f64>,
    /// Its Monte Carlo variance at given targets.
    pub noise: Vec<f64>,
}

impl Expected {
    pub fn new(
        model: &Model,
        theta: &[f64],
        pairs: &[Coefficients],
        (runs, seed): (usize, u64),
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Self, TestError> {
        let periods = simulate(model, theta, pairs, (runs, seed), monitor)?;
        let (layout, count) = (model.layout(), 2 * pairs.len());
        let (first, slots) = (layout.width(), model.slot_count());
        let (mut means, mut variances) = (DVector::zeros(count), vec![0.0; count]);
        let [mut with_statistics, mut with_scores] =
            [(); 2].map(|()| DMatrix::<f64>::zeros(layout.parameters, count));
        for (moments, parameters) in periods.iter().zip(&layout.periods) {
            let (mean, covariance) = (moments.mean(), moments.covariance());
            for c in 0..count {
                means[c] += mean[first + c];
                variances[c] += covariance[[first + c, first + c]];
                for (slot, &k) in parameters.iter().enumerate() {
                    with_statistics[(k, c)] += covariance[[slot, first + c]];
                    with_scores[(k, c)] += covariance[[slots + slot, first + c]];
                }
            }
        }
        let free: Vec<_> = (0..layout.parameters).filter(|&k| model.fixed[k].is_none()).collect();
        let summary = Summary::new(&layout, &periods, &[]).select(&free);
        let with_statistics = with_statistics.select_rows(&free);
        let slopes = slopes(&summary, &with_statistics, &with_scores.select_rows(&free));
        let noise = slopes.column_iter().enumerate().map(|(c, own)| {
            let explained =
                2.0 * own.dot(&with_statistics.column(c)) - own.dot(&(&summary.covariance * own));
            (variances[c] - explained).max(0.0) / runs as f64
        });
        Ok(Self { noise: noise.collect(), free, summary, means, slopes })
    }

    /// The means at the values whose statistics are this far from the observed ones on average.
    /// The step there takes out the Monte Carlo error of the fit, and some of that of the runs.
    pub fn means_at(&self, shift: &DVector<f64>) -> DVector<f64> {
        &self.means + self.slopes.tr_mul(&(shift - &self.summary.deviation))
    }
}

/// Solves `D' a = g`, with `D` the derivative of the statistics and `g` that of a coefficient, as a
/// regression of the coefficient on the statistics whose instruments are the scores.
fn slopes(summary: &Summary, with_statistics: &DMatrix<f64>, g: &DMatrix<f64>) -> DMatrix<f64> {
    if g.nrows() == 0 {
        return g.clone();
    }
    let (white, weight) = (whitener(&summary.information), FULLER / summary.runs as f64);
    let derivative = &summary.derivative * &white;
    let inverse = whitener(&(&derivative * derivative.transpose() + &summary.covariance * weight));
    &inverse * inverse.tr_mul(&(derivative * white.tr_mul(g) + with_statistics * weight))
}

/// Each period's moments of the usual record of a run, followed by the coefficients.
fn simulate(
    model: &Model,
    theta: &[f64],
    pairs: &[Coefficients],
    (runs, seed): (usize, u64),
    monitor: &dyn Monitor<Activity>,
) -> Result<Vec<Moments>, TestError> {
    let (process, slots) = (Process::new(model, theta)?, model.slot_count());
    let design = Design { stop: Stop::Unconditional, scored: true, seed, stage: STAGE };
    let width = 2 * slots + 1 + 2 * pairs.len();
    let mut periods = vec![Moments::new(width); model.period_count()];
    for done in (0..runs).step_by(ROUND) {
        monitor.report(&Progress { activity: Activity::Simulating, done, runs });
        let numbers = done..runs.min(done + ROUND);
        let shape = (numbers.len(), periods.len() * width);
        let records = process.record(
            design,
            numbers,
            width,
            monitor,
            || model.periods().map(|period| period.predictors.clone()).collect::<Vec<_>>(),
            |predictors, m, simulator, _, record: &mut [f64]| {
                let (statistics, rest) = record.split_at_mut(slots);
                rest[..slots].copy_from_slice(simulator.finish_scores());
                model.measure(m, &mut predictors[m], &mut simulator.state, statistics);
                statistics.iter_mut().zip(model.period_targets(m)).for_each(|(s, own)| *s -= own);
                censor(model, m, &mut simulator.state);
                for (cells, pair) in rest[slots + 1..].chunks_mut(2).zip(pairs) {
                    cells.copy_from_slice(&pair.beyond_chance(m, &simulator.state));
                }
            },
        )?;
        if let Ok(rows) = ArrayView2::from_shape(shape, &records) {
            for (m, moments) in periods.iter_mut().enumerate() {
                moments.add(rows.slice(s![.., m * width..(m + 1) * width]));
            }
        }
    }
    Ok(periods)
}
