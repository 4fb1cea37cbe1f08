//! A group's moment equations, made linear around one point.

use nalgebra::{DMatrix, DVector};

use crate::sample::Runs;
use crate::sample::linalg::whitener;

/// A parameter is not identified if the others inflate its variance by more than this.
const MOST_INFLATION: f64 = 1e6;

/// A parameter of a group: its place in the group's model and among the pooled ones.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub own: usize,
    pub pooled: usize,
    /// Whether it is a basic rate, whose logarithm is pooled.
    pub is_rate: bool,
}

/// Steps from the point to estimates of one parameter, summed with their precisions as weights.
#[derive(Clone, Copy, Default)]
pub(super) struct Steps {
    pub precision: f64,
    pub sum: f64,
}

/// With the derivative `D`, the covariance `C` and the observed statistics' excess `r`, each period
/// adds `D' C^-1 D` to the information and `D' C^-1 r` to the score.
#[derive(Clone)]
pub(super) struct Equations {
    pub point: DVector<f64>,
    pub information: DMatrix<f64>,
    pub score: DVector<f64>,
    /// The squared distance of the data from the point, in the directions that parameters can mend.
    pub distance: f64,
    /// For each parameter, from each period alone. A period's weights then do not depend on how it
    /// ended, as they would through the start of the next.
    pub apart: Vec<Steps>,
    /// From all periods together, for the parameters that a single one does not identify.
    pub together: Vec<Steps>,
}

impl Equations {
    /// From runs at the point. `periods` has the parameters of each period.
    pub fn new(point: DVector<f64>, runs: &Runs, periods: &[Vec<Link>]) -> Self {
        let size = point.len();
        let (mut information, mut score) = (DMatrix::zeros(size, size), DVector::zeros(size));
        let mut apart = vec![Steps::default(); size];
        for (m, links) in periods.iter().enumerate().filter(|(_, links)| !links.is_empty()) {
            let (own_information, own_score) = of_period(&point, runs, m, links);
            let own_steps = steps(&own_information, &own_score);
            for (i, row) in links.iter().enumerate() {
                apart[row.pooled].precision += own_steps[i].precision;
                apart[row.pooled].sum += own_steps[i].sum;
                score[row.pooled] += own_score[i];
                for (j, column) in links.iter().enumerate() {
                    information[(row.pooled, column.pooled)] += own_information[(i, j)];
                }
            }
        }
        let distance = whitener(&information).tr_mul(&score).norm_squared();
        Self { together: steps(&information, &score), point, information, score, distance, apart }
    }

    /// The score at other values.
    pub fn score_at(&self, values: &DVector<f64>) -> DVector<f64> {
        &self.score + &self.information * (&self.point - values)
    }
}

fn of_period(
    point: &DVector<f64>,
    runs: &Runs,
    period: usize,
    links: &[Link],
) -> (DMatrix<f64>, DVector<f64>) {
    let count = runs.count();
    let mut statistics = DMatrix::from_fn(count, links.len(), |run, k| {
        runs.statistic(run, period, links[k].own) - runs.target(period, links[k].own)
    });
    let slope = |link: &Link| if link.is_rate { point[link.pooled].exp() } else { 1.0 };
    let slopes: Vec<_> = links.iter().map(slope).collect();
    let scores = DMatrix::from_fn(count, links.len(), |run, k| {
        slopes[k] * runs.score(run, period, links[k].own)
    });
    let excess = -statistics.row_mean_tr();
    for (mut column, excess) in statistics.column_iter_mut().zip(&excess) {
        // A constant leaves rounding error behind, which must not pass for variance.
        let is_constant = column.max() - column.min() <= 1e-9 * column.amax();
        column.apply(|value| *value = if is_constant { 0.0 } else { *value + excess });
    }
    let freedom = (count - 1) as f64;
    let white = whitener(&(statistics.tr_mul(&statistics) / freedom));
    let derivative = white.tr_mul(&(statistics.tr_mul(&scores) / freedom));
    (derivative.tr_mul(&derivative), derivative.tr_mul(&white.tr_mul(&excess)))
}

/// Each parameter's Newton step, with all others free.
fn steps(information: &DMatrix<f64>, score: &DVector<f64>) -> Vec<Steps> {
    let size = score.len();
    let scales = information.diagonal().map(|v| if v > 0.0 { v.sqrt().recip() } else { 0.0 });
    let scaled = information.map_with_location(|i, j, value| value * scales[i] * scales[j]);
    let ridge = DMatrix::identity(size, size) * (1e-4 / MOST_INFLATION);
    let Some(inverse) = (scaled + ridge).cholesky().map(|root| root.inverse()) else {
        return vec![Steps::default(); size];
    };
    let solution = &inverse * score.component_mul(&scales);
    let of_parameter = |k: usize| match inverse[(k, k)] {
        inflation if inflation < MOST_INFLATION => {
            let precision = information[(k, k)] / inflation;
            Steps { precision, sum: precision * solution[k] * scales[k] }
        }
        _ => Steps::default(),
    };
    (0..size).map(of_parameter).collect()
}
