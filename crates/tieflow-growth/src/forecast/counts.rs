//! The forecast of a count: the rules, weighed by how well they forecast the record's own past, with
//! a range from the errors there. An error is the difference in `ln(1 + count)`.

use std::array::from_fn;
use std::f64::consts::LN_10;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::baselines::{BASELINES, Forecaster};
use super::clock::Clock;
use super::rules::{self, POINTS, Path, REACH, RULES, count};

/// The earlier cuts, which divide the last three quarters of the past that the rules look at.
const TRIALS: usize = 24;
/// An earlier cut counts for less by a factor of e for each such share of that past.
const MEMORY: f64 = 0.25;
/// A rule weighs as its mean error to this power.
const POWER: i32 = -4;
/// The weight of a trial that erred by a factor of e, which is assumed where there are no others.
const PRIOR: f64 = 0.05;
/// A range reaches no further than this factor, as its ends are simulated too.
const WIDEST: f64 = 100.0;
/// The 95th percentile of the standard normal law.
const Z: f64 = 1.645;

/// How a count was forecast, beside the baselines.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CountForecast {
    /// The weighted mean of the rules' forecasts, in logarithms.
    #[serde(flatten)]
    pub model: Method,
    /// `as_before` and `damped_trend`.
    pub baselines: IndexMap<&'static str, Method>,
    /// The rules, the heaviest first.
    pub rules: Vec<WeighedRule>,
    #[serde(skip)]
    path: Path,
    /// The distance from the forecast to each end of its range, in logarithms, but for Poisson noise.
    #[serde(skip)]
    reach: f64,
}

/// One way to forecast a count.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Method {
    /// Its forecast.
    pub forecast: f64,
    /// Its mean error from earlier cuts, in logarithms; none if the record is too short for any.
    pub held_out_error: Option<f64>,
}

/// One rule.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WeighedRule {
    /// Its trend, and the average that sets its level.
    pub name: String,
    /// Its share of the forecast.
    pub weight: f64,
    /// Its own forecast.
    #[serde(flatten)]
    pub method: Method,
}

/// The forecasts from an earlier cut, less what followed.
struct Trial {
    cut: f64,
    end: f64,
    weight: f64,
    errors: [f64; RULES],
    baselines: [f64; BASELINES.len()],
}

fn mean_error(trials: &[Trial], error: impl Fn(&Trial) -> f64) -> Option<f64> {
    let weight: f64 = trials.iter().map(|trial| trial.weight).sum();
    let errors = trials.iter().map(|trial| trial.weight * error(trial).abs());
    (weight > 0.0).then(|| errors.sum::<f64>() / weight)
}

fn weights(trials: &[Trial]) -> [f64; RULES] {
    let error = |rule: usize| mean_error(trials, |trial| trial.errors[rule]).unwrap_or(0.0);
    let weights: [f64; RULES] = from_fn(|rule| (error(rule) + 0.01).powi(POWER));
    weights.map(|weight| weight / weights.iter().sum::<f64>())
}

fn weighted(weights: &[f64; RULES], of: impl Fn(usize) -> f64) -> f64 {
    weights.iter().enumerate().map(|(rule, weight)| weight * of(rule)).sum()
}

impl CountForecast {
    /// Forecasts events that came at these times of the clock, for parts with these ends.
    pub(super) fn new(times: &[f64], clock: &Clock, ends: &Path) -> Self {
        let busy: Vec<_> = times.iter().map(|&time| clock.busy(time)).collect();
        let paths = |cut: f64, ends: Path| {
            let ends = ends.map(|end| clock.busy(end));
            rules::paths(&busy, clock.busy(clock.start), clock.busy(cut), &ends)
        };
        let (cut, end) = (clock.cut, ends[POINTS - 1]);
        let (length, horizon) = (cut - clock.start, end - cut);
        let past = length.min(REACH * horizon);
        let trial = |number: usize| {
            let back = clock.whole(0.75 * past * number as f64 / TRIALS as f64);
            let (from, ahead) = (cut - back, horizon.min(back).min(length - back));
            // Half a step is what rounding leaves of nothing.
            (ahead > clock.step / 2.0).then_some(())?;
            let to = from + ahead;
            let observed = (count(times, to) - count(times, from)).ln_1p();
            let paths = paths(from, from_fn(|k| from + ahead * (k + 1) as f64 / POINTS as f64));
            let tested = (clock.busy(to) - clock.busy(from)) / (clock.busy(end) - clock.busy(cut));
            Some(Trial {
                cut: from,
                end: to,
                weight: (-back / past / MEMORY).exp() * tested.min(1.0),
                errors: paths.map(|path| path[POINTS - 1].ln_1p() - observed),
                baselines: BASELINES.map(|(_, own)| own(times, clock, from, to).ln_1p() - observed),
            })
        };
        let mut trials: Vec<_> = (1..=TRIALS).filter_map(trial).collect();
        trials.sort_by(|a, b| a.end.total_cmp(&b.end));
        // Each trial is forecast with the weights of those that had ended by its cut.
        let held_out_error = mean_error(&trials, |trial| {
            let known = trials.partition_point(|earlier| earlier.end <= trial.cut);
            weighted(&weights(&trials[..known]), |rule| trial.errors[rule])
        });

        let (paths, weights) = (paths(cut, *ends), weights(&trials));
        let path: Path = from_fn(|k| weighted(&weights, |rule| paths[rule][k].ln_1p()).exp_m1());
        let forecast = path[POINTS - 1];
        let departure = |rule: usize| paths[rule][POINTS - 1].ln_1p() - forecast.ln_1p();
        let disagreement = weighted(&weights, |rule| departure(rule).powi(2)).sqrt();
        let evidence: f64 = trials.iter().map(|trial| trial.weight).sum();
        let error = (held_out_error.unwrap_or(0.0) * evidence + PRIOR) / (evidence + PRIOR);
        // No trial is longer than half the record. Beyond that, errors grow as a random walk does.
        let error = error * (2.0 * horizon / length).max(1.0).sqrt();

        let baseline = |(k, (name, own)): (usize, (_, Forecaster))| {
            let held_out_error = mean_error(&trials, |trial| trial.baselines[k]);
            (name, Method { forecast: own(times, clock, cut, end), held_out_error })
        };
        let describe = |rule: usize| WeighedRule {
            name: rules::name(rule),
            weight: weights[rule],
            method: Method {
                forecast: paths[rule][POINTS - 1],
                held_out_error: mean_error(&trials, |trial| trial.errors[rule]),
            },
        };
        let mut rules: Vec<_> = (0..RULES).map(describe).collect();
        rules.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Self {
            model: Method { forecast, held_out_error },
            baselines: BASELINES.into_iter().enumerate().map(baseline).collect(),
            rules,
            path,
            // Nine tenths of Laplace's law lie within ln 10 times its mean error.
            reach: (LN_10 * error).hypot(Z * disagreement).min(WIDEST.ln()),
        }
    }

    /// A percentile of the count after so many parts of the horizon, by Laplace's law. Those beyond
    /// the 90% range are at its ends.
    pub(super) fn percentile(&self, parts: usize, probability: f64) -> f64 {
        let Some(middle) = parts.checked_sub(1).map(|k| self.path[k]) else { return 0.0 };
        let reach = self.reach.hypot(Z / (1.0 + middle).sqrt());
        let tail = (2.0 * probability.min(1.0 - probability)).max(0.1);
        (middle.ln_1p() + reach * tail.log10().copysign(probability - 0.5)).exp_m1().max(0.0)
    }
}
