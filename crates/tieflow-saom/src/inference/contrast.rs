//! Wald tests of linear hypotheses.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;
use tieflow_graph::Suggestion;
use tieflow_stats::two_sided_p;

use super::ChiSquared;
use crate::effects::term::split_fixed;
use crate::error::Error;
use crate::linalg::quadratic_form;
use crate::parameter::{Parameter, Value};

/// The test that all of some linear combinations have their stated values.
#[derive(Clone, Debug, Serialize)]
pub struct WaldTest {
    /// The hypothesis, as typed.
    pub hypothesis: String,
    /// The joint test.
    #[serde(flatten)]
    pub test: ChiSquared,
    /// Each combination alone.
    pub terms: Vec<WaldTerm>,
}

/// One linear combination.
#[derive(Clone, Debug, Serialize)]
pub struct WaldTerm {
    /// As typed.
    pub combination: String,
    /// Its estimate.
    pub estimate: f64,
    /// Its standard error.
    pub se: f64,
    /// The two-sided p-value against its stated value.
    pub p: f64,
}

/// Tests a hypothesis such as `egoX(v); altX(v)` or `recip + 2 * density = 1`: combinations, apart
/// by semicolons, that are each zero unless a value is given. `covariance` follows `estimates`.
pub fn wald_test(
    estimates: &[Value],
    covariance: &[Vec<f64>],
    hypothesis: &str,
) -> Result<WaldTest, Error> {
    let size = estimates.len();
    if let Some(found) =
        covariance.iter().map(Vec::len).chain([covariance.len()]).find(|&found| found != size)
    {
        return Err(Error::ValueCount { expected: size, found });
    }
    let covariance = DMatrix::from_fn(size, size, |i, j| covariance[i][j]);
    let theta = DVector::from_iterator(size, estimates.iter().map(|value| value.estimate));
    let (mut rows, mut gaps, mut terms) = (Vec::new(), Vec::new(), Vec::new());
    for text in hypothesis.split(';').map(str::trim) {
        let refuse = |why| Error::Hypothesis { text: text.into(), why };
        let (sum, stated) = split_fixed(text).map_err(|_| refuse("has no number after its `=`"))?;
        let weights = weights(estimates, sum)?;
        let (estimate, variance) = (weights.dot(&theta), weights.dot(&(&covariance * &weights)));
        if variance.is_nan() || variance <= 0.0 {
            return Err(refuse(
                "has no standard error: it cancels out, or is fixed and has a score test",
            ));
        }
        let (gap, se) = (estimate - stated.unwrap_or(0.0), variance.sqrt());
        terms.push(WaldTerm { combination: text.into(), estimate, se, p: two_sided_p(gap / se) });
        rows.push(weights.transpose());
        gaps.push(gap);
    }
    let weights = DMatrix::from_rows(&rows);
    let spread = &weights * covariance * weights.transpose();
    let test = ChiSquared::new(quadratic_form(&gaps.into(), &spread, &spread.diagonal()));
    if test.df < terms.len() {
        return Err(Error::Hypothesis {
            text: hypothesis.into(),
            why: "has a part that repeats or contradicts the others",
        });
    }
    Ok(WaldTest { hypothesis: hypothesis.into(), test, terms })
}

/// Names may hold hyphens, so a sign counts only at the start or between spaces.
fn weights(estimates: &[Value], sum: &str) -> Result<DVector<f64>, Error> {
    let mut weights = DVector::zeros(estimates.len());
    for term in sum.replace(" - ", " + -").split(" + ").map(str::trim) {
        let (sign, term) =
            term.strip_prefix('-').map_or((1.0, term), |rest| (-1.0, rest.trim_start()));
        let scaled = term.split_once(['*', ' ']).and_then(|(number, name)| {
            Some((
                number.parse().ok().filter(|x: &f64| x.is_finite())?,
                name.trim_start_matches(['*', ' ']),
            ))
        });
        let (factor, name) = scaled.unwrap_or((1.0, term));
        weights[position(estimates, name)?] += sign * factor;
    }
    Ok(weights)
}

fn position(estimates: &[Value], name: &str) -> Result<usize, Error> {
    let is_named = |&k: &usize| {
        let known = &estimates[k].parameter;
        Parameter::parse(name, &known.variable).is(known)
    };
    match (0..estimates.len()).filter(is_named).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => {
            let known = estimates
                .iter()
                .flat_map(|value| [value.parameter.label(), value.parameter.to_string()]);
            Err(Error::UnknownParameter {
                name: name.into(),
                nearest: Suggestion::nearest(name, known),
            })
        }
        _ => Err(Error::Hypothesis {
            text: name.into(),
            why: "is in several variables; write `VARIABLE: ` before it",
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(hypothesis: &str) -> Result<WaldTest, Error> {
        let names = [
            ("x: recip", 2.0),
            ("x: endowment, recip", 1.0),
            ("x: egoX(a-b) * recip", 3.0),
            ("y: recip", 0.0),
        ];
        let values =
            names.map(|(name, estimate)| Value { parameter: Parameter::parse(name, ""), estimate });
        let covariance =
            [[1.0, 0.5, 0.0, 0.0], [0.5, 1.0, 0.0, 0.0], [0.0, 0.0, 4.0, 0.0], [0.0; 4]];
        wald_test(&values, &covariance.map(Vec::from), hypothesis)
    }

    #[test]
    fn combinations_and_joint_hypotheses() {
        for (hypothesis, expected, df) in [
            ("x: recip - endowment, recip", 1.0, 1),
            ("-2 * recip*egoX(a-b) + x: recip = 13", 17.0, 1),
            ("x: recip; endowment, recip", 4.0, 2),
        ] {
            let found = test(hypothesis).unwrap().test;
            assert!(
                (found.chi_squared - expected).abs() < 1e-9 && found.df == df,
                "{hypothesis}: {found:?}"
            );
        }
    }

    #[test]
    fn a_bad_hypothesis_is_named() {
        for (hypothesis, expected) in [
            ("recip", "several variables"),
            ("x: recpi", "`x: recip`"),
            ("y: recip", "no standard error"),
            ("x: recip; 3 x: recip = 1", "contradicts"),
        ] {
            assert!(test(hypothesis).unwrap_err().to_string().contains(expected), "{hypothesis}");
        }
    }
}
