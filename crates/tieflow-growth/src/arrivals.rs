//! The rate at which nodes arrive, as a Poisson process.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::DAY;
use tieflow_stats::{Cancelled, Run};

use crate::comparison::aic;
use crate::error::{Estimate, Reason};
use crate::history::History;
use crate::numeric::jet::{Jet, parallel_sum};
use crate::numeric::newton::{Range, maximise};

/// The points of each curve.
const POINTS: usize = 50;

/// A shape for the arrival rate over the record, which runs from 0 to 1.
struct Law {
    name: &'static str,
    slope: Range,
    /// The density of a birth, and the share of the births before it.
    density: fn(f64, Jet<1>) -> Jet<1>,
    share: fn(f64, f64) -> f64,
    /// The last rate over the first.
    growth: fn(f64) -> f64,
}

const LAWS: [Law; 3] = [
    Law {
        name: "constant",
        slope: Range::fixed(0.0),
        density: |_, _| Jet::ONE,
        share: |x, _| x,
        growth: |_| 1.0,
    },
    Law {
        name: "linear",
        slope: Range { name: "the slope", low: -1.0 + 1e-9, high: 1.0 - 1e-9, start: 0.0 },
        density: |x, slope| slope * (2.0 * x - 1.0) + 1.0,
        share: |x, slope| x + slope * x * (x - 1.0),
        growth: |slope| (1.0 + slope) / (1.0 - slope),
    },
    Law {
        name: "exponential",
        slope: Range { name: "the slope", low: -100.0, high: 100.0, start: 0.1 },
        density: |x, slope| (slope * (x - 0.5)).exp() / sinh_ratio(slope * 0.5),
        share: |x, slope| if slope == 0.0 { x } else { (slope * x).exp_m1() / slope.exp_m1() },
        growth: f64::exp,
    },
];

/// `sinh(x) / x`, which near zero needs its series.
fn sinh_ratio(x: Jet<1>) -> Jet<1> {
    if x.value.abs() < 1e-2 {
        x * x * (x * x * 0.05 + 1.0) * (1.0 / 6.0) + 1.0
    } else {
        (x.exp() - (-x).exp()) / (x * 2.0)
    }
}

/// The births of nodes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Arrivals {
    /// Their mean rate.
    pub per_day: f64,
    /// A constant, a linear and an exponential rate.
    pub models: IndexMap<String, ArrivalFit>,
    /// Days since the first event, each with the nodes born by then.
    pub nodes_by_day: Vec<(f64, f64)>,
}

/// One shape of the rate, fitted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ArrivalFit {
    /// The rate at the end of the record over that at its start.
    pub growth: Option<f64>,
    /// The log-likelihood of the birth times, less that of a constant rate.
    pub loglik: f64,
    /// Akaike's criterion.
    pub aic: f64,
    /// The largest difference between the observed and the fitted share of the nodes born so far.
    pub ks: f64,
    /// Why there is no growth factor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_estimable: Option<Reason>,
    /// The fitted counterpart of [`Arrivals::nodes_by_day`].
    pub nodes_by_day: Vec<(f64, f64)>,
}

/// Fits each shape of the arrival rate.
pub fn arrivals(history: &History, run: &Run) -> Result<Estimate<Arrivals>, Cancelled> {
    run.complete(|| fit_laws(history, run))
}

fn fit_laws(history: &History, run: &Run) -> Estimate<Arrivals> {
    Reason::if_too_few("nodes", history.births.len())?;
    let (seconds, nodes) = (history.end - history.start, history.births.len() as f64);
    if seconds == 0.0 {
        return Err(Reason::OneTime);
    }
    let births: Vec<_> =
        history.births.iter().map(|birth| (birth - history.start) / seconds).collect();
    let curve = |share: &dyn Fn(f64) -> f64| {
        let points = (0..=POINTS).map(|k| k as f64 / POINTS as f64);
        points.map(|x| (x * seconds / DAY, nodes * share(x))).collect()
    };
    let fit = |law: &Law| {
        let found = maximise([law.slope], run, |[slope]| {
            parallel_sum(&births, run, |&x| (law.density)(x, slope).ln())
        });
        let share = |x: f64| (law.share)(x, found.at[0]);
        let gap =
            |(k, &x): (usize, &f64)| (share(x) - (k as f64 + 0.5) / nodes).abs() + 0.5 / nodes;
        let fit = ArrivalFit {
            growth: found.covariance.ok().map(|_| (law.growth)(found.at[0])),
            loglik: found.loglik,
            aic: aic(law.slope.is_free().into(), found.loglik),
            ks: births.iter().enumerate().map(gap).fold(0.0, f64::max),
            not_estimable: found.covariance.err(),
            nodes_by_day: curve(&share),
        };
        (law.name.to_owned(), fit)
    };
    Ok(Arrivals {
        per_day: nodes * DAY / seconds,
        models: LAWS.iter().map(fit).collect(),
        nodes_by_day: curve(&|x| births.partition_point(|&birth| birth <= x) as f64 / nodes),
    })
}
