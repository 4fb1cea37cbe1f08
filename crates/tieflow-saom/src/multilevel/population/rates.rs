//! Moves of the rates alone, whose likelihood is known from two numbers for each group.

use nalgebra::DMatrix;
use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow_stats::Stream;

use super::Likelihood;
use super::hierarchy::{Hierarchy, Position, Rate};

/// One rate of one group.
#[derive(Clone, Copy)]
struct Poisson {
    count: f64,
    expected: f64,
    /// How far the logarithm of `expected` may rise.
    room: f64,
}

pub(super) struct Rates<'a> {
    hierarchy: &'a Hierarchy,
    /// Each parameter that is a rate, with its power and its groups.
    rates: Vec<(usize, f64, Vec<Poisson>)>,
}

impl<'a> Rates<'a> {
    pub fn new(
        hierarchy: &'a Hierarchy,
        values: &DMatrix<f64>,
        likelihoods: &[Likelihood],
    ) -> Self {
        let of_parameter = |(k, rate): (usize, &Option<Rate>)| {
            let Rate { power, highest } = (*rate)?;
            let of_group = |(g, own): (usize, &Likelihood)| Poisson {
                count: own.counts[k],
                expected: (own.counts[k] - own.score[k] / power).max(0.0),
                room: power * (highest - values[(k, g)]),
            };
            Some((k, power, likelihoods.iter().enumerate().map(of_group).collect()))
        };
        Self {
            hierarchy,
            rates: hierarchy.rates.iter().enumerate().filter_map(of_parameter).collect(),
        }
    }

    /// Moves each rate's deviations, and then its scale. To draw its mean would undo the overrelaxation.
    pub fn update(&mut self, position: &mut Position, stream: &mut Stream) {
        let hierarchy = self.hierarchy;
        for &mut (k, power, ref mut groups) in &mut self.rates {
            let Some(a) = hierarchy.varying.iter().position(|own| own.parameter == k) else {
                continue;
            };
            let Position { scales, precision, deviations, .. } = position;
            for (own, mut w) in groups.chunks_mut(1).zip(deviations.column_iter_mut()) {
                let prior = [-precision.column(a).dot(&w), precision[(a, a)]];
                w[a] += shift(own, |_| power * scales[a], prior, |_| true, stream);
            }
            let (scale, curvature) = (scales[a], hierarchy.varying[a].scale.powi(-2));
            let is_allowed = |step: f64| (scale + step).abs() <= position.highest_rate_scale(a);
            let slope = |g| power * position.deviations[(a, g)];
            position.scales[a] +=
                shift(groups, slope, [-scale * curvature, curvature], is_allowed, stream);
        }
    }
}

/// A Metropolis-Hastings step, from a Newton proposal, of a number that has a `slope` in the log of
/// each expected count. `prior` has the gradient and the curvature of its normal prior. Returns the
/// step that was taken.
fn shift(
    groups: &mut [Poisson],
    slope: impl Fn(usize) -> f64,
    prior: [f64; 2],
    is_allowed: impl Fn(f64) -> bool,
    stream: &mut Stream,
) -> f64 {
    let expand = |step: f64| {
        let mut log = step * (prior[0] - 0.5 * step * prior[1]);
        let (mut gradient, mut curvature) = (prior[0] - step * prior[1], prior[1]);
        for (g, own) in groups.iter().enumerate() {
            let (slope, rise) = (slope(g), slope(g) * step);
            let expected = if step == 0.0 { own.expected } else { own.expected * rise.exp() };
            log += if rise <= own.room.max(0.0) { own.count * rise - expected } else { f64::NAN };
            gradient += slope * (own.count - expected);
            curvature += slope * slope * expected;
        }
        (log, gradient / curvature, curvature)
    };
    let ((old, forth, before), noise) = (expand(0.0), stream.sample::<f64, _>(StandardNormal));
    let step = forth + noise / before.sqrt();
    let (new, back, after) = expand(step);
    let log_ratio = new - old + 0.5 * (noise * noise - after * (step + back).powi(2));
    if !(stream.random::<f64>() < log_ratio.exp() * (after / before).sqrt() && is_allowed(step)) {
        return 0.0;
    }
    for (g, own) in groups.iter_mut().enumerate() {
        own.expected *= (slope(g) * step).exp();
        own.room -= slope(g) * step;
    }
    step
}
