//! What a fit returns.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use super::ModelRecord;
use crate::data::Constraint;
use crate::model::Theta;
use crate::sample::Runs;
use crate::terms::{Method, Parameter, Value};

/// A fitted model. Unless it has `converged`, its estimates are only where the search stopped.
///
/// It is read from any JSON whose `parameters` each have a `variable`, `function`, `effect` and
/// `estimate`. What that does not say is none, empty or zero.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Fit {
    /// How it was estimated.
    pub estimator: Option<Estimator>,
    /// The estimates, in the order of [`Model::parameters`](crate::Model::parameters).
    pub parameters: Vec<Estimate>,
    /// The largest t-ratio of any linear combination of the statistics or, under maximum
    /// likelihood, of the scores.
    pub max_convergence_ratio: Option<f64>,
    /// Whether the convergence criteria are met and every parameter is identified.
    pub converged: Option<bool>,
    /// The number of simulations used, or of paths drawn.
    #[serde(default, deserialize_with = "or_default")]
    pub simulations: usize,
    /// Why the fit has not converged.
    #[serde(default, deserialize_with = "or_default")]
    pub failure: Option<Failure>,
    /// The variable whose amount of change the simulations were conditioned on.
    pub conditioned_on: Option<String>,
    /// The seed.
    #[serde(default, deserialize_with = "or_default")]
    pub seed: u64,
    /// The periods simulated in one direction only.
    #[serde(default, deserialize_with = "or_default")]
    pub constraints: Vec<Constraint>,
    /// See [`Model::notes`](crate::Model::notes).
    #[serde(default, deserialize_with = "or_default")]
    pub notes: Vec<String>,
    /// The covariance of the estimates of a converged fit.
    #[serde(default, deserialize_with = "or_default")]
    pub covariance: Option<Vec<Vec<f64>>>,
    /// For a converged fit, a table for each actor variable that the network's effects use.
    #[serde(default, deserialize_with = "or_default")]
    pub selection: Vec<SelectionTable>,
    /// For a converged fit, a table for each behaviour that the network influences.
    #[serde(default, deserialize_with = "or_default")]
    pub influence: Vec<InfluenceTable>,
    /// The effects, rules and method.
    #[serde(default, deserialize_with = "or_default")]
    pub model: ModelRecord,
    /// The [`data_digest`](crate::data_digest) of what it was fitted to.
    #[serde(default)]
    pub data_digest: BTreeMap<String, String>,
    /// For a converged fit, the derivative of each expected statistic (row) to each parameter
    /// (column). Under maximum likelihood the statistics are the paths' scores. A parameter that is
    /// fixed or conditioned on has zeros.
    #[serde(default, deserialize_with = "or_default")]
    pub derivative: Option<Vec<Vec<f64>>>,
    /// Likewise, the covariance of the statistics.
    #[serde(default, deserialize_with = "or_default")]
    pub statistics_covariance: Option<Vec<Vec<f64>>>,
    /// If it pools the fits of several imputations, their number. Its ratios are then their largest.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub imputations: Option<usize>,
}

/// A fit, and the simulations that judged it.
#[derive(Clone, Debug)]
pub struct FitWithRuns {
    /// The fit.
    pub fit: Fit,
    /// The runs at its estimates, which gave its t-ratios and standard errors. There are none if
    /// it was interrupted during its first batch.
    ///
    /// Maximum likelihood takes a last, short step after its last paths. Their scores are moved by
    /// what that step does to their mean, which is then zero.
    pub runs: Option<Runs>,
    /// The covariance of the estimates by those runs, if it is finite. Unlike the fit's own, it is
    /// here though the fit has failed, and may then be far from true.
    pub covariance: Option<Vec<Vec<f64>>>,
}

/// Another program's JSON may use one of these keys for something else.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Field<T> {
        Expected(T),
        Other(IgnoredAny),
    }
    Ok(if let Field::Expected(value) = Field::deserialize(from)? { value } else { T::default() })
}

/// The estimator of a [`Fit`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Estimator {
    /// The method of moments.
    Moments,
    /// Maximum likelihood, from the waves.
    Likelihood,
    /// Maximum likelihood, from the timed changes.
    Continuous,
    /// That of another program, by its name.
    #[serde(untagged)]
    Other(String),
}

impl fmt::Display for Estimator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Moments => "the method of moments",
            Self::Likelihood => "maximum likelihood",
            Self::Continuous => "maximum likelihood in continuous time",
            Self::Other(name) => name,
        })
    }
}

/// One parameter of a [`Fit`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its estimate.
    pub estimate: f64,
    /// Whether it was held at that value, and not estimated.
    #[serde(default)]
    pub fixed: bool,
    /// Its standard error, if it was estimated, and the fit converged or kept its start.
    pub se: Option<f64>,
    /// The Monte Carlo error of that standard error, as a share of it.
    pub se_error: Option<f64>,
    /// The two-sided p-value of the hypothesis that it is zero; none for a basic rate.
    pub p: Option<f64>,
    /// Its observed statistic; none for a rate that was conditioned on, or under maximum likelihood.
    pub target: Option<f64>,
    /// The simulated statistic's mean less the target, or else the mean score, in standard deviations.
    pub t_ratio: Option<f64>,
    /// After multiple imputation, the share of its variance that is due to the missing values.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub missing_information: Option<f64>,
    /// After multiple imputation, the degrees of freedom of its `t` test, if they are under 100,000.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub df: Option<f64>,
}

impl Estimate {
    /// Its 95% interval, if it has a standard error.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let margin = tieflow_stats::t_95(self.df) * self.se?;
        Some([self.estimate - margin, self.estimate + margin])
    }
}

/// A linear combination of the parameters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Contrast {
    /// Its estimate.
    pub estimate: f64,
    /// Its standard error.
    pub se: f64,
}

/// What a tie adds to ego's objective function, by ego's and alter's value of one variable.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SelectionTable {
    /// The network.
    pub network: String,
    /// The covariate or behaviour.
    pub attribute: String,
    /// Its values, as in the data.
    pub values: Vec<f64>,
    /// A row for each value of ego, and a column for each value of alter.
    pub cells: Vec<Vec<Contrast>>,
}

/// An actor's objective function for a behaviour when all its friends have the same score.
///
/// It holds the shape and influence effects; other actor variables are at their means.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct InfluenceTable {
    /// The behaviour.
    pub behavior: String,
    /// The network.
    pub network: String,
    /// The number of friends: the mean outdegree, rounded.
    pub friends: usize,
    /// The scores.
    pub values: Vec<f64>,
    /// A row for each score of the friends, and a column for each score of the actor.
    pub cells: Vec<Vec<Contrast>>,
}

impl Fit {
    /// The estimates, as a start for another fit or a point to simulate at.
    pub fn theta(&self) -> Theta {
        let value = |e: &Estimate| Value { parameter: e.parameter.clone(), estimate: e.estimate };
        self.parameters.iter().map(value).collect()
    }

    /// Whether it says that it has converged.
    pub fn has_converged(&self) -> bool {
        self.converged == Some(true)
    }

    /// Whether it says that it has not.
    pub fn has_failed(&self) -> bool {
        self.converged == Some(false)
    }

    /// How to simulate as it did, if it says.
    pub(crate) fn simulation_method(&self) -> Option<Method> {
        let is_conditional = self.estimator.as_ref().map(|_| self.conditioned_on.is_some())?;
        Some(if is_conditional { Method::Conditional } else { Method::Unconditional })
    }

    /// The sum of the parameters with these indices and weights, if the fit converged and has them.
    pub fn contrast(&self, weights: &[(usize, f64)]) -> Option<Contrast> {
        let covariance = self.covariance.as_ref()?;
        let (mut estimate, mut variance) = (0.0, 0.0);
        for &(k, weight) in weights {
            estimate += weight * self.parameters.get(k)?.estimate;
            for &(other, other_weight) in weights {
                variance += weight * other_weight * covariance.get(k)?.get(other)?;
            }
        }
        Some(Contrast { estimate, se: variance.max(0.0).sqrt() })
    }
}

/// Why a fit has not converged.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// The reason.
    pub reason: Reason,
    /// The parameters at fault.
    pub parameters: Vec<Parameter>,
}

/// A reason for a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The [`Monitor`](crate::Monitor) stopped the search.
    Interrupted,
    /// An observed statistic is as extreme as it can be, so the estimate is infinite.
    Boundary,
    /// Some statistics are collinear, though the effects weigh the options differently.
    Collinear,
    /// No rate gives as much change as was observed.
    RateUnbounded,
    /// The statistics hardly respond to a parameter.
    Unidentified,
    /// The search found no solution, though one may exist.
    TargetNotReached,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> =
            self.parameters.iter().map(|parameter| format!("`{parameter}`")).collect();
        let names = names.join(", ");
        match self.reason {
            Reason::Interrupted => write!(f, "the fit was interrupted"),
            Reason::Boundary => write!(
                f,
                "no finite estimate exists for {names}: in this respect the data are as extreme as the model can be, or beyond it. Drop or replace the effect"
            ),
            Reason::Collinear => write!(
                f,
                "the statistics of {names} are collinear, so the method of moments cannot tell these effects apart. Drop one"
            ),
            Reason::RateUnbounded => write!(
                f,
                "no finite estimate exists for {names}: the data changed more than this model does at any rate. The waves may be too far apart, or an effect may be lacking"
            ),
            Reason::Unidentified => write!(
                f,
                "the data do not identify {names}: the statistics hardly respond to it. Simplify the model"
            ),
            Reason::TargetNotReached if self.parameters.iter().all(Parameter::is_basic_rate) => {
                write!(
                    f,
                    "no value of {names} was found that gives the observed amount of change. The waves may be too far apart, or an effect may be lacking"
                )
            }
            Reason::TargetNotReached => write!(
                f,
                "no values were found that match the data in {names}. Fit a simpler model first, and add effects a few at a time"
            ),
        }
    }
}
