//! The generalised method of moments (Amati, Schönenberger and Snijders 2015).
//!
//! With `S` the covariance of all statistics and `G` the derivative of their means, it solves
//! `G' S^-1 (mean - observed) = 0`. Those are the usual moment equations of some weighted sums of the
//! statistics, so the usual search solves them and gives the covariance `(G' S^-1 G)^-1`.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use tieflow_stats::{Monitor, Progress, stream};

use super::targets::Targets;
use super::{Ending, FitError, Reason, Request, match_moments};
use crate::engine::Stop;
use crate::model::{GroupValues, Model};
use crate::sample::linalg::{first_dependence, inverse, whitener};
use crate::sample::{Activity, Design, End, Layout, RunError, RunRange, Sample, Simulate};

/// The runs that give the weights: at least the first number, and the second for each statistic.
const RUNS: [usize; 2] = [5_000, 250];
/// The weights are found anew, up to this many times, while an estimate moves by over half its
/// standard error.
const MOST_ROUNDS: u64 = 3;
/// The stage of their random streams, which no search uses.
const STAGE: u64 = u64::MAX - 20;

/// A source whose free parameters have the weighted sums as their statistics.
///
/// A basic rate's sum has terms from every period, so each period has a slot for every parameter.
struct Weighted<'a> {
    source: &'a dyn Simulate,
    /// A row for each parameter, and a column for each statistic.
    weights: DMatrix<f64>,
}

impl<'a> Weighted<'a> {
    /// With the weights at `theta`, unless the statistics do not identify the parameters there.
    fn new(
        source: &'a dyn Simulate,
        [free, further]: [&[usize]; 2],
        theta: &[f64],
        design: Design,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(Option<Self>, usize), RunError> {
        let (used, mut sample) =
            ([free, further].concat(), Sample::new(source, GroupValues::common(theta), design));
        sample.extend(
            Progress::new(Activity::Simulating, RUNS[0].max(RUNS[1] * used.len())),
            monitor,
        )?;
        let summary = sample.summary().select(&used);
        let (white, derivative) =
            (whitener(&summary.covariance), summary.derivative.columns(0, free.len()));
        let standard = white.tr_mul(&derivative);
        let information = standard.tr_mul(&standard);
        let is_identified = first_dependence(&information).is_none();
        let covariance = inverse(&information, &information.diagonal(), &information.diagonal());
        let weighted = covariance.filter(|_| is_identified).map(|covariance| {
            // Of all equivalent weights, these give each sum the derivative of its parameter's own
            // statistic. So it keeps that statistic's unit and meaning.
            let own = derivative.rows(0, free.len()) * covariance * (white * standard).transpose();
            let mut weights = DMatrix::zeros(theta.len(), theta.len());
            for (row, &k) in own.row_iter().zip(free) {
                row.iter().zip(&used).for_each(|(&weight, &l)| weights[(k, l)] = weight);
            }
            Self { source, weights }
        });
        Ok((weighted, sample.runs))
    }
}

impl Simulate for Weighted<'_> {
    fn layout(&self) -> Layout {
        let Layout { parameters, periods, .. } = self.source.layout();
        Layout { parameters, periods: vec![(0..parameters).collect(); periods.len()], controls: 0 }
    }

    fn least_numbers(&self) -> usize {
        self.source.least_numbers()
    }

    fn simulate_keeping(
        &self,
        runs: &RunRange,
        ends: usize,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(Vec<f64>, Vec<End>), RunError> {
        let (records, ends) = self.source.simulate_keeping(runs, ends, progress, monitor)?;
        let (layout, mut weighted) = (self.source.layout(), Vec::new());
        for (record, parameters) in
            records.chunks_exact(layout.width()).zip(layout.periods.iter().cycle())
        {
            let [mut sums, mut scores] = [(); 2].map(|()| DVector::zeros(layout.parameters));
            for (slot, &k) in parameters.iter().enumerate() {
                sums.axpy(record[slot], &self.weights.column(k), 1.0);
                scores[k] = record[parameters.len() + slot];
            }
            weighted.extend(sums.iter().chain(&scores).chain(record.last()));
        }
        Ok((weighted, ends))
    }
}

/// Starts from the ordinary estimate. The runs that it keeps have the statistics themselves.
pub(super) fn estimate(
    model: &Model,
    conditioned: Vec<usize>,
    [start, defaults]: [&[f64]; 2],
    request: &Request,
    source: &dyn Simulate,
    monitor: &dyn Monitor<Activity>,
) -> Result<Ending, FitError> {
    let targets = Targets::new(model, source, request.targets.as_deref(), &conditioned)?;
    let solve = |source: &dyn Simulate, theta: &[f64], request: Request| {
        match_moments(model, conditioned.clone(), [theta, defaults], &request, source, monitor)
    };
    let first = Request { least_runs: 0, ..request.clone() };
    let mut ending =
        solve(source, start, if request.keeps_start { request.clone() } else { first })?;
    let further: Vec<_> = model.further_statistics().collect();
    for round in 0..MOST_ROUNDS {
        if ending.convergence.is_err() && !request.keeps_start {
            break;
        }
        let seed = stream(request.seed, STAGE, round).random();
        let stop = Stop::given(model, &conditioned, &ending.theta);
        let design = Design { stop, scored: true, seed, stage: STAGE };
        let used = [&ending.free[..], &further];
        let (weighted, runs) = match Weighted::new(&targets, used, &ending.theta, design, monitor) {
            Ok((Some(weighted), runs)) => (weighted, runs),
            Ok((None, _)) => {
                return Ok(Ending {
                    convergence: Err((ending.free.clone(), Reason::Unidentified)),
                    ..ending
                });
            }
            Err(RunError::Cancelled) => {
                return Ok(Ending {
                    convergence: Err((Vec::new(), Reason::Interrupted)),
                    ..ending
                });
            }
            Err(error) => return Err(error.into()),
        };
        let own = Request { seed, targets: None, kept_ends: None, ..request.clone() };
        let next = solve(&weighted, &ending.theta, own)?;
        let is_settled = next.convergence.as_ref().is_ok_and(|precision| {
            let mut free = next.free.iter().enumerate();
            free.all(|(place, &k)| {
                4.0 * (next.theta[k] - ending.theta[k]).powi(2)
                    < precision.covariance[(place, place)]
            })
        });
        let simulations = ending.simulations + runs + next.simulations;
        ending = Ending { simulations, targets: ending.targets, runs: ending.runs, ..next };
        if is_settled || request.keeps_start {
            break;
        }
    }
    if request.kept_ends.is_some() && ending.convergence.is_ok() && !request.keeps_start {
        let last = solve(source, &ending.theta, Request { keeps_start: true, ..request.clone() })?;
        (ending.runs, ending.simulations) = (last.runs, ending.simulations + last.simulations);
    }
    Ok(ending)
}

#[cfg(test)]
mod tests {
    use rand_distr::StandardNormal;

    use super::super::{Estimable, Search};
    use super::*;

    /// Two statistics with the mean `theta`. The first is the score plus an error of variance 3,
    /// and the second the score plus one of variance 1.
    struct Toy;
    const OBSERVED: [f64; 2] = [4.0, 2.0];

    impl Estimable for Toy {
        fn fixed(&self) -> &[Option<f64>] {
            &[None, Some(0.0)]
        }

        fn rate_limit(&self, _: usize) -> Option<f64> {
            None
        }

        fn blocks(&self) -> Vec<std::ops::Range<usize>> {
            std::iter::once(0..1).collect()
        }

        fn choices(&self, _: usize, _: &[f64], _: &[f64]) -> f64 {
            400.0
        }

        fn changes(&self) -> usize {
            400
        }
    }

    impl Simulate for Toy {
        fn layout(&self) -> Layout {
            Layout { parameters: 2, periods: vec![vec![0, 1]], controls: 0 }
        }

        fn simulate_keeping(
            &self,
            runs: &RunRange,
            _: usize,
            _: Progress<Activity>,
            _: &dyn Monitor<Activity>,
        ) -> Result<(Vec<f64>, Vec<End>), RunError> {
            let record = |run| {
                let mut stream = stream(runs.design.seed, runs.design.stage, run as u64);
                let [score, a, b] = [(); 3].map(|()| stream.sample::<f64, _>(StandardNormal));
                let mean = runs.theta.common[0] + score;
                [mean + 3_f64.sqrt() * a - OBSERVED[0], mean + b - OBSERVED[1], score, 0.0, 1.0]
            };
            Ok((runs.numbers.clone().flat_map(record).collect(), Vec::new()))
        }
    }

    #[test]
    fn the_estimate_is_the_mean_that_is_weighted_by_precision() {
        let design = Design { stop: Stop::Unconditional, scored: true, seed: 1, stage: STAGE };
        let weighted =
            Weighted::new(&Toy, [&[0], &[1]], &[0.0; 2], design, &()).unwrap().0.unwrap();
        let request = Request { seed: 1, ..Request::default() };
        let mut search =
            Search::new(&Toy, &[0.0; 2], (Stop::Unconditional, &[]), &request, &weighted, &());
        let precision = search.run(vec![0.0; 2]).unwrap().unwrap();
        // The weights are 1/4 and 3/4. The first statistic alone would give 4, with the variance 4.
        let (estimate, se) = (search.accepted.unwrap().theta[0], 1.75_f64.sqrt());
        assert!((estimate - 2.5).abs() < 0.15 * se, "{estimate}");
        assert!((precision.covariance[0].sqrt() / se).ln().abs() < 4.0 * precision.errors[0]);
    }
}
