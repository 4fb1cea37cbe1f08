//! The wait after a node's `d`-th event: a gamma law with shape `1 - alpha` and rate `beta d`.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::Run;

use super::lives::{GapSums, Lives};
use super::rounding;
use crate::error::{Estimate, OrReason, Reason, or_reason};
use crate::numeric::bins;
use crate::numeric::jet::Jet;
use crate::numeric::newton::{Maximum, Range, maximise};
use crate::numeric::special::{Tail, ln_gamma};

/// A bin of degree with fewer exact gaps is not fitted.
const FEWEST_IN_BIN: f64 = 50.0;

/// The logarithm of the shape. Gaps more regular than this, or more bursty, are on the boundary.
pub(super) const LN_SHAPE: Range = Range { name: "alpha", low: -7.0, high: 7.0, start: -1.2 };

/// The completed gaps. Death and the end of the record cut off the long ones, so these fits are biased.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Gaps {
    /// The gaps.
    pub count: usize,
    /// Those that are known only to be shorter than the resolution.
    pub below_resolution: usize,
    /// The law of them all.
    #[serde(flatten, serialize_with = "or_reason")]
    #[schemars(with = "OrReason<GapLaw>")]
    pub law: Estimate<GapLaw>,
    /// The law in each bin of degree that has enough gaps.
    pub by_degree: Vec<GapBin>,
    /// The density of the gaps after first events.
    pub first_gaps: Vec<GapDensity>,
}

/// A law of gaps, with density proportional to `x^-alpha exp(-beta d x)` for `x` in days.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[expect(missing_docs, reason = "the formula says it")]
pub struct GapLaw {
    pub alpha: f64,
    pub alpha_se: f64,
    pub beta: f64,
    pub beta_se: f64,
    pub loglik: f64,
}

/// The gaps after the events numbered `from` to `to`.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct GapBin {
    /// The least degree.
    pub from: usize,
    /// The greatest.
    pub to: usize,
    /// The mean over the gaps.
    pub mean_degree: f64,
    /// The gaps.
    pub count: usize,
    /// Their law.
    #[serde(flatten)]
    pub law: GapLaw,
}

/// One bar of a histogram of gaps.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct GapDensity {
    /// Its geometric middle.
    pub days: f64,
    /// The share of the gaps in it, per day.
    pub observed: f64,
    /// The same under the law fitted to these gaps.
    pub fitted: f64,
}

impl GapLaw {
    /// From a maximum over the logarithms of the shape and of beta, and perhaps more.
    pub(super) fn at<const N: usize>(found: &Maximum<N>) -> Estimate<Self> {
        let ([shape, beta], errors) = ([0, 1].map(|k| found.at[k].exp()), found.standard_errors()?);
        Ok(Self {
            alpha: 1.0 - shape,
            alpha_se: shape * errors[0],
            beta,
            beta_se: beta * errors[1],
            loglik: found.loglik,
        })
    }
}

impl Lives {
    pub(super) fn gaps(&self, run: &Run) -> Gaps {
        let fit_bin = |bin: std::ops::RangeInclusive<usize>| {
            let (from, to) = bin.into_inner();
            let gaps = &self.gaps[from - 1..to];
            let law = (total(gaps, |sums| sums.exact) >= FEWEST_IN_BIN)
                .then(|| self.gap_law(gaps, run))?
                .ok()?;
            let count = total(gaps, |sums| sums.exact + sums.short);
            let mean_degree = total(gaps, |sums| sums.degree * (sums.exact + sums.short)) / count;
            Some(GapBin { from, to, mean_degree, count: count as usize, law })
        };
        let by_degree: Vec<_> =
            bins::geometric(self.gaps.len(), 2.0).into_iter().filter_map(fit_bin).collect();
        Gaps {
            count: total(&self.gaps, |sums| sums.exact + sums.short) as usize,
            below_resolution: total(&self.gaps, |sums| sums.short) as usize,
            law: self.gap_law(&self.gaps, run),
            first_gaps: by_degree.first().map(|bin| self.histogram(bin)).unwrap_or_default(),
            by_degree,
        }
    }

    pub(super) fn gap_law(&self, gaps: &[GapSums], run: &Run) -> Estimate<GapLaw> {
        self.check_spans()?;
        let rounded = |sums: &GapSums, weight: fn(f64) -> f64| -> f64 {
            (1..)
                .zip(&sums.rounded[1..])
                .map(|(steps, &count)| weight(f64::from(steps)) * f64::from(count))
                .sum()
        };
        let long = total(gaps, |sums| sums.exact + rounded(sums, |_| 1.0));
        Reason::if_too_few("gaps as long as the resolution", long as usize)?;
        let waited = total(gaps, |sums| {
            sums.degree * (sums.days + self.resolution * rounded(sums, |steps| steps))
        });
        let guess = LN_SHAPE.start.exp() * long / waited;
        GapLaw::at(&maximise(
            [LN_SHAPE, Range::logarithm("beta", guess)],
            run,
            |[ln_shape, ln_beta]| {
                self.gap_loglik(gaps, ln_shape.exp(), |degree| ln_beta + degree.ln())
            },
        ))
    }

    /// A short gap scores the chance of being below the resolution, in place of a density.
    pub(super) fn gap_loglik<const N: usize>(
        &self,
        gaps: &[GapSums],
        shape: Jet<N>,
        ln_rate: impl Fn(f64) -> Jet<N>,
    ) -> Jet<N> {
        let (below, ln_gamma) = (Tail::Lower.of_shape(shape), ln_gamma(shape));
        let of_degree = |sums: &GapSums| {
            let ln_rate = ln_rate(sums.degree);
            let exact = (shape * ln_rate - ln_gamma) * sums.exact + (shape + -1.0) * sums.ln_days
                - ln_rate.exp() * sums.days;
            let per_step = ln_rate.exp() * self.resolution;
            let short =
                if sums.short > 0.0 { below(per_step).ln() * sums.short } else { Jet::ZERO };
            exact + short + rounding::loglik(&sums.rounded, shape, per_step)
        };
        gaps.iter().map(of_degree).sum()
    }

    /// Bars that double in width, from the resolution.
    fn histogram(&self, first: &GapBin) -> Vec<GapDensity> {
        let mut counts = [0.0; 64];
        self.first_gaps
            .iter()
            .for_each(|days| counts[(days / self.resolution).log2() as usize] += 1.0);
        let below = |days: f64| Tail::Lower.at(1.0 - first.law.alpha, first.law.beta * days);
        let bar = |(k, count): (i32, f64)| {
            let from = self.resolution * 2_f64.powi(k);
            GapDensity {
                days: from * 2_f64.sqrt(),
                observed: count / first.count as f64 / from,
                fitted: (below(2.0 * from) - below(from)) / from,
            }
        };
        (0..).zip(counts).filter(|&(_, count)| count > 0.0).map(bar).collect()
    }
}

fn total(gaps: &[GapSums], of: impl Fn(&GapSums) -> f64) -> f64 {
    gaps.iter().map(of).sum()
}
