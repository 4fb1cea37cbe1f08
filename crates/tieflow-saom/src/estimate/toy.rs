//! Both searches on a model whose estimates are known, and which has no network.
//!
//! Each of `UNITS` units has a latent `z ~ N(theta, 1)`, and an observed `y = z + N(0, 1)`. By either
//! method the estimate is the mean of `y`, and its variance is `2 / UNITS`.

use std::ops::Range;

use nalgebra::{dmatrix, dvector};
use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow_stats::{Monitor, Progress, Stream, central_moment, mean, stream};

use super::errors::Precision;
use super::likelihood::{self, Derivatives, ScoreDraws};
use super::{Estimable, Request, Search};
use crate::engine::Stop;
use crate::sample::{Activity, End, Layout, RunError, RunRange, Simulate};

const UNITS: f64 = 400.0;
const MEAN: f64 = 1.7;

#[derive(Default)]
struct Toy {
    /// The variance that each unit adds to the score, and that nothing observed depends on.
    forgotten: f64,
    /// One run in this many lies far out, by a hundred standard deviations.
    astray: Option<usize>,
}

impl Estimable for Toy {
    fn fixed(&self) -> &[Option<f64>] {
        &[None]
    }

    fn rate_limit(&self, _: usize) -> Option<f64> {
        None
    }

    fn blocks(&self) -> Vec<Range<usize>> {
        std::iter::once(0..1).collect()
    }

    fn choices(&self, _: usize, _: &[f64], _: &[f64]) -> f64 {
        UNITS * (1.0 + self.forgotten)
    }

    fn changes(&self) -> usize {
        UNITS as usize
    }
}

/// The sum over the units of normal errors with this variance.
fn noise(variance: f64, stream: &mut Stream) -> f64 {
    (UNITS * variance).sqrt() * stream.sample::<f64, _>(StandardNormal)
}

impl Simulate for Toy {
    fn layout(&self) -> Layout {
        Layout { parameters: 1, periods: vec![vec![0]], controls: 0 }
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
            let score = noise(1.0, &mut stream);
            let is_astray = self.astray.is_some_and(|one_in| stream.random_range(0..one_in) == 0);
            let error =
                noise(1.0, &mut stream) + f64::from(is_astray) * 100.0 * (2.0 * UNITS).sqrt();
            [
                UNITS * (runs.theta.common[0] - MEAN) + score + error,
                score + noise(self.forgotten, &mut stream),
                1.0,
            ]
        };
        Ok((runs.numbers.clone().flat_map(record).collect(), Vec::new()))
    }
}

/// Each chain's scores. Given `y`, each `z` is `N((theta + y) / 2, 1 / 2)`.
struct Posterior(Vec<Vec<f64>>, Stream);

impl ScoreDraws for Posterior {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn draws(&self) -> usize {
        self.0[0].len()
    }

    fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    fn extend(
        &mut self,
        theta: &[f64],
        draws: usize,
        _: Activity,
        _: &dyn Monitor<Activity>,
    ) -> Result<(), RunError> {
        for scores in &mut self.0 {
            scores.resize_with(draws, || UNITS * (MEAN - theta[0]) / 2.0 + noise(0.5, &mut self.1));
        }
        Ok(())
    }

    fn choices(&self, _: usize) -> f64 {
        UNITS
    }

    fn derivatives(&self, _: &[usize], uses: &dyn Fn(usize) -> bool) -> Derivatives {
        let used = (0..self.count()).filter(|&chain| uses(chain));
        let scores: Vec<_> = used.flat_map(|chain| self.0[chain].clone()).collect();
        let missing = dmatrix![central_moment(&scores, 2)];
        Derivatives { score: dvector![mean(scores).unwrap()], complete: dmatrix![UNITS], missing }
    }
}

/// The estimate is within the criterion of convergence, and its error within 4 of its own.
fn assert_exact(estimate: f64, Precision { covariance, errors, .. }: Precision) {
    let se = (2.0 / UNITS).sqrt();
    assert!((estimate - MEAN).abs() < 0.15 * se, "{estimate}");
    assert!((covariance[0].sqrt() / se).ln().abs() < 4.0 * errors[0] && errors[0] < 0.06);
}

/// The estimate by the method of moments, its precision, and the simulations used.
fn match_moments(toy: Toy, seed: u64) -> (f64, Precision, usize) {
    let request = Request { seed, ..Request::default() };
    let mut search = Search::new(&toy, &[0.0], (Stop::Unconditional, &[]), &request, &toy, &());
    let precision = search.solve(&[0.0]).unwrap().unwrap();
    (search.accepted.unwrap().theta[0], precision, search.batches.simulations)
}

#[test]
fn the_method_of_moments_finds_the_mean() {
    let (estimate, precision, _) = match_moments(Toy::default(), 1);
    assert_exact(estimate, precision);
}

#[test]
fn probes_find_a_derivative_that_the_scores_hide() {
    // From the scores alone, the standard error would take 160,000 runs.
    for seed in 0..20 {
        let (estimate, precision, simulations) =
            match_moments(Toy { forgotten: 200.0, astray: None }, seed);
        assert_exact(estimate, precision);
        assert!(simulations < 20_000, "{simulations}");
    }
}

#[test]
fn a_few_runs_that_go_astray_are_no_boundary() {
    // They raise the mean by a tenth of the others' standard deviation, and the whole one to 3.3 times.
    for seed in 0..20 {
        let (estimate, ..) = match_moments(Toy { forgotten: 0.0, astray: Some(1_000) }, seed);
        assert!((estimate - MEAN).abs() < (2.0 / UNITS).sqrt(), "{estimate}");
    }
}

#[test]
fn maximum_likelihood_finds_the_mean() {
    let toy = Toy::default();
    let mut chains = Posterior(vec![Vec::new(); 32], stream(1, 0, 0));
    let mut search = likelihood::Search::new(&toy, &mut chains, &[0.0], 0, &());
    let precision = search.run(vec![0.0]).unwrap().unwrap();
    assert_exact(search.theta[0], precision);
}
