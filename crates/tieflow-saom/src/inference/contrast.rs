//! Wald tests of linear hypotheses.

use nalgebra::{DMatrix, DVector};
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Suggestion;
use tieflow_stats::two_sided_p;

use super::ChiSquared;
use crate::inference::TestError;
use crate::model::ModelError;
use crate::sample::linalg::quadratic_form;
use crate::terms::{Combination, Hypothesis, Parameter, Value};

/// The test that all of some linear combinations have their stated values.
#[derive(Clone, Debug, Serialize, JsonSchema)]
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
#[derive(Clone, Debug, Serialize, JsonSchema)]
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

/// Tests a linear hypothesis. `covariance` follows `estimates`.
pub(crate) fn wald_test(
    estimates: &[Value],
    covariance: &[Vec<f64>],
    hypothesis: &Hypothesis,
) -> Result<WaldTest, TestError> {
    let size = estimates.len();
    if let Some(found) =
        covariance.iter().map(Vec::len).chain([covariance.len()]).find(|&found| found != size)
    {
        return Err(ModelError::ValueCount { expected: size, found }.into());
    }
    let covariance = DMatrix::from_fn(size, size, |i, j| covariance[i][j]);
    let theta = DVector::from_iterator(size, estimates.iter().map(|value| value.estimate));
    let (mut rows, mut gaps, mut terms) = (Vec::new(), Vec::new(), Vec::new());
    for Combination { text, terms: named, value } in &hypothesis.combinations {
        let refuse = |why| TestError::Hypothesis { text: text.into(), why };
        let mut weights = DVector::zeros(size);
        for (weight, name, parameter) in named {
            weights[position(estimates, name, parameter)?] += weight;
        }
        let (estimate, variance) = (weights.dot(&theta), weights.dot(&(&covariance * &weights)));
        if variance.is_nan() || variance <= 0.0 {
            return Err(refuse(
                "has no standard error: it cancels out, or is fixed and has a score test",
            ));
        }
        let (gap, se) = (estimate - value, variance.sqrt());
        terms.push(WaldTerm { combination: text.into(), estimate, se, p: two_sided_p(gap / se) });
        rows.push(weights.transpose());
        gaps.push(gap);
    }
    let weights = DMatrix::from_rows(&rows);
    let spread = &weights * covariance * weights.transpose();
    let test = ChiSquared::new(quadratic_form(&gaps.into(), &spread, &spread.diagonal()));
    if test.df < terms.len() {
        return Err(TestError::Hypothesis {
            text: hypothesis.text.clone(),
            why: "has a part that repeats or contradicts the others",
        });
    }
    Ok(WaldTest { hypothesis: hypothesis.text.clone(), test, terms })
}

fn position(estimates: &[Value], name: &str, named: &Parameter) -> Result<usize, TestError> {
    let is_named = |&k: &usize| {
        let known = &estimates[k].parameter;
        named.is_like(known) && ["", known.variable()].contains(&named.variable())
    };
    match (0..estimates.len()).filter(is_named).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => {
            let known = estimates
                .iter()
                .flat_map(|value| [value.parameter.label(), value.parameter.to_string()]);
            Err(TestError::UnknownParameter {
                name: name.into(),
                nearest: Suggestion::nearest(name, known),
            })
        }
        _ => Err(TestError::Hypothesis {
            text: name.into(),
            why: "is in several variables; write `VARIABLE: ` before it",
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(hypothesis: &str) -> Result<WaldTest, TestError> {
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
        wald_test(&values, &covariance.map(Vec::from), &hypothesis.parse().unwrap())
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
