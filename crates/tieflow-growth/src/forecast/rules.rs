//! Simple rules that continue a series of events: each is a trend, a memory and an average.

use std::array::from_fn;

use tieflow_stats::quantile;

/// The parts of the horizon.
pub(super) const POINTS: usize = 20;
pub(super) const RULES: usize = TRENDS.len() * MEMORIES.len() * AVERAGES.len();
/// The steps in which the past is counted.
const STEPS: usize = 60;
/// A rule looks at no more of the past than this many horizons.
pub(super) const REACH: f64 = 20.0;
/// No rate rises by more than this factor.
const MOST_RISE: f64 = 4.5;
/// A rising trend keeps this share of itself from one step to the next (Gardner and McKenzie 1985).
const DAMPING: f64 = 0.8;

const TRENDS: [&str; 3] = ["steady", "half trend", "slowing"];
/// The latest steps that set the level.
const MEMORIES: [usize; 4] = [3, 6, 12, 24];
const AVERAGES: [&str; 2] = ["median", "mean"];

/// The events by the end of each part of the horizon.
pub(super) type Path = [f64; POINTS];

fn parts(rule: usize) -> (usize, usize, &'static str) {
    let (rest, average) = (rule / AVERAGES.len(), rule % AVERAGES.len());
    (rest / MEMORIES.len(), MEMORIES[rest % MEMORIES.len()], AVERAGES[average])
}

pub(super) fn name(rule: usize) -> String {
    let (trend, memory, average) = parts(rule);
    format!("{}, {average} of {memory} steps", TRENDS[trend])
}

/// The events up to a time.
pub(super) fn count(times: &[f64], until: f64) -> f64 {
    times.partition_point(|&time| time <= until) as f64
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    quantile(&values, 0.5).unwrap_or(0.0)
}

/// The median slope between two values (Theil 1950; Sen 1968).
fn slope(values: &[f64]) -> f64 {
    let pairs = (0..values.len()).flat_map(|to| (0..to).map(move |from| (from, to)));
    median(pairs.map(|(from, to)| (values[to] - values[from]) / (to - from) as f64).collect())
}

/// Each rule's forecast from the events between `start` and `cut`, for parts with these ends.
pub(super) fn paths(times: &[f64], start: f64, cut: f64, ends: &Path) -> [Path; RULES] {
    let horizon = ends[POINTS - 1] - cut;
    if horizon <= 0.0 {
        return [[0.0; POINTS]; RULES];
    }
    let step = (cut - start).min(REACH * horizon) / STEPS as f64;
    let sizes: [f64; STEPS + 1] = from_fn(|k| count(times, cut - step * (STEPS - k) as f64));
    // The half keeps an empty step finite, and is taken off again below.
    let rates: [f64; STEPS] = from_fn(|k| (sizes[k + 1] - sizes[k] + 0.5).ln());
    // Growth relative to the size so far. If its logarithm falls evenly, the size is Gompertz's curve.
    let relative: [f64; STEPS] =
        from_fn(|k| rates[k] - ((sizes[k] + sizes[k + 1]) / 2.0 + 1.0).ln());
    let trends = [
        (&rates, 0.0, false),
        (&rates, slope(&rates[STEPS / 2..]) / 2.0, false),
        (&relative, slope(&relative[STEPS - STEPS / 4..]).min(0.0), true),
    ];
    from_fn(|rule| {
        let (trend, memory, average) = parts(rule);
        let (series, slope, is_relative) = trends[trend];
        let at_cut = (0..memory).map(|back| series[STEPS - 1 - back] + slope * (back as f64 + 0.5));
        let level = match average {
            "median" => median(at_cut.collect()).exp(),
            _ => at_cut.map(f64::exp).sum::<f64>() / memory as f64,
        };
        let (first, growth) =
            if is_relative { (level * (sizes[STEPS] + 1.0), level) } else { (level, 0.0) };
        let (mut from, mut events) = (0.0, 0.0);
        ends.map(|end| {
            let to = (end - cut) / step;
            let middle = (from + to) / 2.0;
            let grown = if slope == 0.0 { middle } else { (slope * middle).exp_m1() / slope };
            let steps =
                if slope > 0.0 { (DAMPING.powf(middle) - 1.0) / DAMPING.ln() } else { middle };
            let ln_rise = slope * steps + if is_relative { growth * grown } else { 0.0 };
            events += (first * ln_rise.exp().min(MOST_RISE) - 0.5).max(0.0) * (to - from);
            from = to;
            events
        })
    })
}
