//! The generator's inputs: how nodes act, and when they arrive.

use rand::RngExt;
use rand_distr::{Distribution, Exp1, Gamma};
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::DAY;
use tieflow_stats::Stream;

use crate::error::Error;
use crate::history::History;
use crate::limits;
use crate::stage::Stage;

/// How nodes act. Rates are per day.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Parameters {
    /// The rate of the exponential lifetime.
    pub lambda: f64,
    /// The gap after a node's `d`-th edge has a density proportional to `x^-alpha exp(-beta d x)`.
    pub alpha: f64,
    /// See `alpha`.
    pub beta: f64,
}

impl Parameters {
    /// The exponent of the number of edges that a node makes in its life.
    pub fn gamma(&self) -> f64 {
        1.0 + self.lambda * (1.0 - self.alpha) / self.beta
    }
}

/// Valid parameters, ready to draw from. Times here are in seconds.
pub(crate) struct WaitingTimes {
    parameters: Parameters,
    gaps: Gamma<f64>,
}

impl WaitingTimes {
    pub fn new(parameters: Parameters) -> Result<Self, Error> {
        let Parameters { lambda, alpha, beta } = parameters;
        Error::unless(lambda > 0.0, "lambda", lambda, "positive")?;
        Error::unless(beta > 0.0, "beta", beta, "positive")?;
        let gaps = Gamma::new(1.0 - alpha, 1.0).ok().filter(|_| alpha.is_finite());
        let impossible =
            || Error::Parameter { name: "alpha", value: alpha, range: "below 1".into() };
        Ok(Self { parameters, gaps: gaps.ok_or_else(impossible)? })
    }

    pub fn lifetime(&self, stream: &mut Stream) -> f64 {
        DAY * stream.sample::<f64, _>(Exp1) / self.parameters.lambda
    }

    pub fn gap(&self, edges: u32, stream: &mut Stream) -> f64 {
        DAY * self.gaps.sample(stream) / (self.parameters.beta * f64::from(edges))
    }
}

/// When nodes are born, and when the run ends, in seconds.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub(super) births: Vec<f64>,
    pub(super) end: f64,
}

impl Schedule {
    /// Two nodes at time zero, and the rest at random times within `days`, at a rate that grows
    /// exponentially by the factor `growth` in all.
    pub fn random(nodes: usize, days: f64, growth: f64, seed: u64) -> Result<Self, Error> {
        Error::unless_within("the number of nodes", nodes, 2..=limits::SIMULATED_EDGES)?;
        Error::unless(
            days > 0.0 && days <= limits::DAYS,
            "the number of days",
            days,
            format!("positive, and at most {}", limits::DAYS),
        )?;
        Error::unless(growth > 0.0, "the growth of the arrival rate", growth, "positive")?;
        let (mut stream, end) = (Stage::Arrivals.stream(seed, 0), days * DAY);
        let place = |share: f64| {
            if growth == 1.0 { share } else { (share * (growth - 1.0)).ln_1p() / growth.ln() }
        };
        let mut births: Vec<_> = (0..nodes)
            .map(|node| if node < 2 { 0.0 } else { end * place(stream.random()) })
            .collect();
        births.sort_unstable_by(f64::total_cmp);
        Ok(Self { births, end })
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.births.len()
    }

    /// The births of a history's own nodes, until its end.
    pub fn of(history: &History) -> Self {
        Self { births: history.births.clone(), end: history.end }
    }
}
