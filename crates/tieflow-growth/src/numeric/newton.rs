//! Maximum likelihood by Newton's method, within bounds.

use std::array::from_fn;

use nalgebra::{DMatrix, DVector};
use tieflow_stats::Run;

use super::jet::Jet;
use crate::error::{Estimate, Reason};

const MOST_STEPS: usize = 200;
/// No parameter moves further in one step; they are exponents, shares and logarithms.
const LONGEST_STEP: f64 = 2.0;
/// A step this short, in squared standard errors, is taken without looking again.
const LAST_STEP: f64 = 1e-5;

/// A parameter, with the range that is searched.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    /// Its name.
    pub name: &'static str,
    /// Its least value.
    pub low: f64,
    /// Its greatest value.
    pub high: f64,
    /// Where the search starts.
    pub start: f64,
}

impl Range {
    /// An exponent between -5 and 5.
    pub const fn exponent(name: &'static str) -> Self {
        Self { name, low: -5.0, high: 5.0, start: 0.0 }
    }

    /// The logarithm of a positive parameter, within a factor of 1e9 of a guess.
    pub(crate) fn logarithm(name: &'static str, guess: f64) -> Self {
        let (start, reach) = (guess.ln(), 1e9_f64.ln());
        Self { name, low: start - reach, high: start + reach, start }
    }

    pub(crate) const fn fixed(value: f64) -> Self {
        Self { name: "", low: value, high: value, start: value }
    }

    pub(crate) fn starting_at(self, start: f64) -> Self {
        Self { start: start.clamp(self.low, self.high), ..self }
    }

    pub(crate) fn is_free(&self) -> bool {
        self.low < self.high
    }
}

/// The highest point found.
pub(crate) struct Maximum<const N: usize> {
    pub at: [f64; N],
    pub loglik: f64,
    /// The inverse of the observed information, if this is a proper maximum.
    pub covariance: Estimate<[[f64; N]; N]>,
}

impl<const N: usize> Maximum<N> {
    pub fn standard_errors(&self) -> Estimate<[f64; N]> {
        self.covariance.map(|covariance| from_fn(|k| covariance[k][k].sqrt()))
    }
}

/// If the run is cancelled, the search ends without a maximum.
pub(crate) fn maximise<const N: usize>(
    ranges: [Range; N],
    run: &Run,
    loglik: impl Fn([Jet<N>; N]) -> Jet<N>,
) -> Maximum<N> {
    let evaluate = |at: [f64; N]| match run.is_cancelled() {
        true => Jet::constant(f64::NAN),
        false => loglik(Jet::parameters(at)),
    };
    let mut at = ranges.map(|range| range.start);
    let mut here = evaluate(at);
    for _ in 0..MOST_STEPS {
        if !is_finite(&here) {
            break;
        }
        let uphill = |k: usize| if here.gradient[k] > 0.0 { ranges[k].high } else { ranges[k].low };
        let (step, inverse) = newton_step(&here, |k| ranges[k].is_free() && at[k] != uphill(k));
        let moved = |length: f64| -> [f64; N] {
            from_fn(|k| (at[k] + length * step[k]).clamp(ranges[k].low, ranges[k].high))
        };
        // Rounding in a long sum must not pass for a rise or a fall.
        let noise = 1e-9 + 1e-11 * here.value.abs();
        let gain: f64 = (0..N).map(|k| here.gradient[k] * step[k]).sum();
        if gain < LAST_STEP {
            let is_vague = |k: usize| inverse[k][k].sqrt() > ranges[k].high - ranges[k].low;
            let is_unidentified =
                |&k: &usize| ranges[k].is_free() && (at[k] == uphill(k) || is_vague(k));
            let Some(k) = (0..N).find(is_unidentified) else {
                return Maximum {
                    at: moved(1.0),
                    loglik: here.value + gain / 2.0,
                    covariance: Ok(inverse),
                };
            };
            // A likelihood that levels off is highest at the bound, and lower at the other one.
            let with = |value: f64| from_fn(|i| if i == k { value } else { at[i] });
            let [near, far] = [uphill(k), ranges[k].low + ranges[k].high - uphill(k)]
                .map(|bound| evaluate(with(bound)).value);
            return if near > here.value - noise && far < near - noise {
                Maximum {
                    at: with(uphill(k)),
                    loglik: near,
                    covariance: Err(Reason::Boundary(ranges[k].name)),
                }
            } else {
                Maximum { at, loglik: here.value, covariance: Err(Reason::Flat(ranges[k].name)) }
            };
        }
        let longest = step.iter().fold(LONGEST_STEP, |longest, part| part.abs().max(longest));
        let tries = (0..40).map(|halvings| moved(LONGEST_STEP / longest * 0.5_f64.powi(halvings)));
        let is_better =
            |(_, there): &(_, Jet<N>)| is_finite(there) && there.value > here.value - noise;
        match tries.map(|at| (at, evaluate(at))).find(is_better) {
            Some(better) => (at, here) = better,
            None => break,
        }
    }
    Maximum { at, loglik: here.value, covariance: Err(Reason::NoMaximum) }
}

fn is_finite<const N: usize>(jet: &Jet<N>) -> bool {
    jet.value.is_finite() && jet.hessian.as_flattened().iter().all(|entry| entry.is_finite())
}

/// The step in the parameters that may move, and the inverse information behind it. Curvature of
/// the wrong sign is turned round, so that the step always leads uphill.
fn newton_step<const N: usize>(
    jet: &Jet<N>,
    may_move: impl Fn(usize) -> bool,
) -> ([f64; N], [[f64; N]; N]) {
    let both = |i: usize, j: usize| may_move(i) && may_move(j);
    let information =
        DMatrix::from_fn(
            N,
            N,
            |i, j| if both(i, j) { -jet.hessian[i][j] } else { f64::from(i == j) },
        );
    let mut eigen = information.symmetric_eigen();
    eigen.eigenvalues.apply(|value| *value = value.abs().max(1e-12).recip());
    let inverse = eigen.recompose().map_with_location(|i, j, x| if both(i, j) { x } else { 0.0 });
    let step = &inverse * DVector::from_row_slice(&jet.gradient);
    (from_fn(|k| step[k]), from_fn(|i| from_fn(|j| inverse[(i, j)])))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAU: Range = Range::exponent("tau");

    #[test]
    fn a_poisson_rate_has_its_textbook_error() {
        let found = maximise([TAU, Range::fixed(4.0)], &Run::new(), |[ln_rate, time]| {
            ln_rate * 100.0 - ln_rate.exp() * time
        });
        assert!((found.at[0] - 25_f64.ln()).abs() < 1e-6 && found.at[1] == 4.0);
        assert!((found.standard_errors().unwrap()[0] - 0.1).abs() < 1e-4);
    }

    #[test]
    fn improper_maxima_are_named() {
        let verdict = |loglik: fn([Jet<1>; 1]) -> Jet<1>| {
            let found = maximise([TAU], &Run::new(), loglik);
            (found.at[0], found.covariance.unwrap_err())
        };
        assert_eq!(verdict(|[tau]| tau), (5.0, Reason::Boundary("tau")));
        assert_eq!(verdict(|[tau]| -(tau * 9.0).exp()), (-5.0, Reason::Boundary("tau")));
        assert_eq!(verdict(|_| Jet::ONE), (0.0, Reason::Flat("tau")));
        assert_eq!(verdict(|[tau]| tau.ln()).1, Reason::NoMaximum);
    }
}
