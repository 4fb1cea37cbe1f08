//! Lifetimes judged from spans alone. Death is never seen, so all of this is biased.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Run, mean};

use super::lives::Lives;
use crate::error::{Estimate, OrReason, Reason, or_reason};
use crate::numeric::jet::parallel_sum;
use crate::numeric::newton::{Range, maximise};

/// The points of the survival curve.
const POINTS: usize = 40;

/// What the spans between nodes' first and last events suggest.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Lifetime {
    /// The nodes that made an edge.
    pub sources: usize,
    /// With each span taken for a whole life.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<DeathRate>")]
    pub naive: Estimate<DeathRate>,
    /// With the nodes that acted in the last tenth of the record taken to be alive.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<DeathRate>")]
    pub censored: Estimate<DeathRate>,
    /// The shape of a Weibull law for the positive spans; 1 if they are exponential.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<WeibullShape>")]
    pub weibull: Estimate<WeibullShape>,
    /// Days, each with the share of the sources whose span is longer.
    pub survival: Vec<(f64, f64)>,
}

/// An exponential lifetime.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct DeathRate {
    /// The nodes taken to have died.
    pub deaths: usize,
    /// The deaths per day lived.
    pub lambda: f64,
    /// Its standard error.
    pub se: f64,
}

/// The shape of a Weibull law.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct WeibullShape {
    /// The shape.
    pub shape: f64,
    /// Its standard error.
    pub se: f64,
}

impl Lives {
    pub(super) fn lifetime(&self, run: &Run) -> Lifetime {
        let alive = || self.lives.iter().filter(|life| life.silence < 0.1 * self.days);
        let rate = |deaths: usize, exposure: f64| {
            self.check_spans()?;
            let lambda = deaths as f64 / exposure;
            (deaths > 0)
                .then(|| DeathRate { deaths, lambda, se: lambda / (deaths as f64).sqrt() })
                .ok_or(Reason::NoDeaths)
        };
        let (sources, lived) = (self.lives.len(), self.total_span());
        let mut spans: Vec<_> =
            self.lives.iter().map(|life| life.span).filter(|&span| span > 0.0).collect();
        spans.sort_unstable_by(f64::total_cmp);
        let longer = |days: f64| {
            (spans.len() - spans.partition_point(|&span| span <= days)) as f64 / sources as f64
        };
        let days = spans
            .last()
            .into_iter()
            .flat_map(|longest| (0..POINTS).map(move |k| longest * k as f64 / POINTS as f64));
        Lifetime {
            sources,
            naive: rate(sources, lived),
            censored: rate(
                sources - alive().count(),
                lived + alive().map(|life| life.silence).sum::<f64>(),
            ),
            weibull: self.check_spans().and_then(|()| weibull(&spans, run)),
            survival: days.map(|days| (days, longer(days))).collect(),
        }
    }

    pub(super) fn check_spans(&self) -> Estimate<()> {
        Reason::if_too_few("nodes that made an edge", self.lives.len())?;
        match self.lives.iter().any(|life| life.span > 0.0) {
            true => Ok(()),
            false if self.days == 0.0 => Err(Reason::OneTime),
            false => Err(Reason::NoSpan),
        }
    }
}

fn weibull(spans: &[f64], run: &Run) -> Estimate<WeibullShape> {
    Reason::if_too_few("positive spans", spans.len())?;
    let centre = mean(spans.iter().map(|span| span.ln())).unwrap_or(0.0);
    let centred: Vec<_> = spans.iter().map(|span| span.ln() - centre).collect();
    // With the scale profiled out, and the logarithms centred, only this is left.
    let found = maximise([Range::exponent("the shape")], run, |[ln_shape]| {
        let shape = ln_shape.exp();
        (ln_shape - parallel_sum(&centred, run, |&x| (shape * x).exp()).ln()) * spans.len() as f64
    });
    let shape = found.at[0].exp();
    Ok(WeibullShape { shape, se: shape * found.standard_errors()?[0] })
}
