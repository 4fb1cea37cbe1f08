//! Lifetimes and gaps together. A node's final silence is a death, or a gap that is still open.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::Run;

use super::gaps::{GapLaw, LN_SHAPE};
use super::lives::Lives;
use crate::error::{Estimate, OrReason, or_reason};
use crate::generate::Parameters;
use crate::numeric::jet::{Jet, parallel_sum};
use crate::numeric::newton::{Range, maximise};
use crate::numeric::special::Tail;

/// The joint censored fit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Joint {
    /// The gaps, and the log-likelihood of the whole.
    #[serde(flatten)]
    pub gaps: GapLaw,
    /// The death rate, per day.
    pub lambda: f64,
    /// Its standard error.
    pub lambda_se: f64,
    /// The exponent that the model predicts for the edges that a node makes in its life.
    pub gamma: f64,
    /// Its standard error, by the delta method.
    pub gamma_se: f64,
    /// The same fit with the rate `beta d^eta`. The formula for `gamma` needs `eta = 1`.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<RateExponent>")]
    pub free_exponent: Estimate<RateExponent>,
}

/// How the rate of a node's events rises with their number.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct RateExponent {
    /// The exponent.
    pub eta: f64,
    /// Its standard error.
    pub se: f64,
    /// The log-likelihood.
    pub loglik: f64,
}

impl Joint {
    /// The estimates, as the generator takes them.
    pub fn parameters(&self) -> Parameters {
        Parameters { lambda: self.lambda, alpha: self.gaps.alpha, beta: self.gaps.beta }
    }
}

impl Lives {
    pub(crate) fn joint(&self, run: &Run) -> Estimate<Joint> {
        let guess = self.gap_law(&self.gaps, run)?;
        let ranges = [
            LN_SHAPE.starting_at((1.0 - guess.alpha).ln()),
            Range::logarithm("beta", guess.beta),
            Range::logarithm("lambda", 0.5 * self.lives.len() as f64 / self.total_span()),
        ];
        let found =
            maximise(ranges, run, |logarithms| self.joint_loglik(logarithms, Jet::ONE, run));
        let (gaps, covariance, lambda) =
            (GapLaw::at(&found)?, found.covariance?, found.at[2].exp());
        let gamma = Parameters { lambda, alpha: gaps.alpha, beta: gaps.beta }.gamma();
        // ln(gamma - 1) = ln shape - ln beta + ln lambda.
        let signs = [1.0, -1.0, 1.0];
        let variance: f64 =
            (0..9).map(|k| signs[k / 3] * signs[k % 3] * covariance[k / 3][k % 3]).sum();

        let [shape, beta, death] = std::array::from_fn(|k| ranges[k].starting_at(found.at[k]));
        let free = maximise(
            [shape, beta, death, Range::exponent("eta").starting_at(1.0)],
            run,
            |[shape, beta, death, eta]| self.joint_loglik([shape, beta, death], eta, run),
        );
        Ok(Joint {
            gaps,
            lambda,
            lambda_se: lambda * covariance[2][2].sqrt(),
            gamma,
            gamma_se: (gamma - 1.0) * variance.sqrt(),
            free_exponent: free.standard_errors().map(|errors| RateExponent {
                eta: free.at[3],
                se: errors[3],
                loglik: free.loglik,
            }),
        })
    }

    fn joint_loglik<const N: usize>(
        &self,
        [ln_shape, ln_beta, ln_lambda]: [Jet<N>; 3],
        eta: Jet<N>,
        run: &Run,
    ) -> Jet<N> {
        let (shape, lambda) = (ln_shape.exp(), ln_lambda.exp());
        let ln_rate = |degree: f64| ln_beta + eta * degree.ln();
        let above = Tail::Upper.of_shape(shape);
        let silences = self.lives.chunk_by(|a, b| a.events == b.events).map(|lives| {
            let rate = ln_rate(lives[0].events.into()).exp();
            // The chance of living to act again; if so, the wait has the rate `rate + lambda`.
            let acts = (shape * (rate / (rate + lambda)).ln()).exp();
            parallel_sum(lives, run, |life| {
                (acts * above((rate + lambda) * life.silence) + (Jet::ONE - acts)).ln()
            })
        });
        self.gap_loglik(&self.gaps, shape, ln_rate) - lambda * self.total_span()
            + silences.sum::<Jet<N>>()
    }
}
