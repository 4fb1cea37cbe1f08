//! The plain forecasts of a count that a user would otherwise make.

use tieflow_graph::DAY;

use super::clock::Clock;
use super::rules::count;

/// The events between a cut and an end, from the times before the cut.
pub(super) type Forecaster = fn(&[f64], &Clock, f64, f64) -> f64;

pub(super) const BASELINES: [(&str, Forecaster); 2] =
    [("as_before", as_before), ("damped_trend", damped_trend)];

/// As many as in the stretch of equal length before the cut.
fn as_before(times: &[f64], clock: &Clock, cut: f64, end: f64) -> f64 {
    let stretch = (end - cut).min(cut - clock.start).max(f64::MIN_POSITIVE);
    (count(times, cut) - count(times, cut - stretch)) * (end - cut) / stretch
}

/// Holt's smoothing of weekly counts with a damped trend (Gardner and McKenzie 1985), by the
/// constants that best predict each count from those before it. A short record is counted by day.
fn damped_trend(times: &[f64], clock: &Clock, cut: f64, end: f64) -> f64 {
    let length = cut - clock.start;
    let step = if length >= 70.0 * DAY { 7.0 * DAY } else { DAY.min(length / 4.0) }.max(clock.step);
    let before = |steps: usize| count(times, cut - step * steps as f64);
    let steps = ((length / step + 1e-6) as usize).max(1);
    let counts: Vec<_> = (0..steps).rev().map(|back| before(back) - before(back + 1)).collect();
    let smooth = |alpha: f64, beta: f64, phi: f64| {
        let (mut level, mut trend, mut loss) = (counts[0], 0.0, 0.0);
        for count in &counts[1..] {
            let miss = count - level - phi * trend;
            (level, trend) =
                (level + phi * trend + alpha * miss, phi * trend + alpha * beta * miss);
            loss += miss * miss;
        }
        [loss, level, trend, phi]
    };
    let pairs =
        (1..10).flat_map(|k| [0.01, 0.05, 0.1, 0.2, 0.4].map(|beta| (f64::from(k) / 10.0, beta)));
    let fits =
        pairs.flat_map(|(alpha, beta)| [0.8, 0.9, 0.95, 0.98].map(|phi| smooth(alpha, beta, phi)));
    let [_, mut level, mut trend, phi] =
        fits.min_by(|a, b| a[0].total_cmp(&b[0])).unwrap_or_default();
    let ahead = (end - cut) / step;
    let of_step = |k: usize| {
        trend *= phi;
        level += trend;
        level.max(0.0) * (ahead - k as f64).min(1.0)
    };
    (0..ahead.ceil() as usize).map(of_step).sum()
}
