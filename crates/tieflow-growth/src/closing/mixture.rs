//! Mixtures of ways to choose a target, by expectation-maximisation.

use indexmap::IndexMap;
use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::Run;

use crate::comparison::{ModelFit, Parameter, Ranking, aic, can_hold_out};
use crate::error::Reason;

const MOST_ROUNDS: usize = 10_000;
/// The search ends when the log-likelihood is provably this near its maximum.
const TOLERANCE: f64 = 1e-3;

/// Mixtures on the edges between existing nodes whose source had someone two hops away. Every part
/// chooses among the source's non-neighbours, so these likelihoods compare only with each other.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Mixtures {
    /// Those edges.
    pub scored_edges: usize,
    /// Those of them that are held out.
    pub held_out_edges: usize,
    /// Each mixture, named by its parts. Its parameters are their shares.
    pub models: IndexMap<String, ModelFit>,
    /// Their order of merit.
    pub ranking: Ranking,
}

/// One way to choose a target.
pub(super) struct Part {
    pub name: String,
    /// The parameters that were fitted for it beforehand.
    pub parameters: usize,
    /// The probability of each edge, with those parameters from all edges,
    pub on_all: Vec<f64>,
    /// and from the earlier ones.
    pub on_earlier: Vec<f64>,
}

impl Part {
    pub fn without_parameters(name: &str, probabilities: Vec<f64>) -> Self {
        Self {
            name: name.into(),
            parameters: 0,
            on_earlier: probabilities.clone(),
            on_all: probabilities,
        }
    }
}

/// Fits the shares of some parts. The edges from `earlier` on are held out.
pub(super) fn fit(parts: &[&Part], earlier: usize, run: &Run) -> (String, ModelFit) {
    let edges = parts[0].on_all.len();
    let table = |column: fn(&Part) -> &[f64]| {
        DMatrix::from_fn(edges, parts.len(), |edge, k| column(parts[k])[edge])
    };
    let (all, before) = (table(|part| &part.on_all), table(|part| &part.on_earlier));
    let loglik = |table: &DMatrix<f64>, shares: &DMatrix<f64>| (table * shares).map(f64::ln).sum();

    let (shares, converged) = expect_and_maximise(&all, run);
    let held_out_loglik = can_hold_out(edges, edges - earlier).then(|| {
        let (shares, _) = expect_and_maximise(&before.rows(0, earlier).into(), run);
        loglik(&before.rows(earlier, edges - earlier).into(), &shares)
    });
    let errors = if converged { standard_errors(&all, &shares) } else { Err(Reason::NoMaximum) };
    let parameter = |(k, part): (usize, &&Part)| Parameter {
        name: part.name.clone(),
        estimate: matches!(errors, Ok(_) | Err(Reason::Boundary(_))).then_some(shares[k]),
        se: errors.as_ref().ok().map(|errors| errors[k]),
    };
    let loglik = loglik(&all, &shares);
    let fit = ModelFit {
        parameters: parts.iter().enumerate().map(parameter).collect(),
        loglik,
        aic: aic(parts.iter().map(|part| 1 + part.parameters).sum::<usize>() - 1, loglik),
        held_out_loglik,
        not_estimable: errors.as_ref().err().copied(),
    };
    (parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(" + "), fit)
}

/// The shares, and whether they converged. `table` has a row for each edge and a column for each part.
fn expect_and_maximise(table: &DMatrix<f64>, run: &Run) -> (DMatrix<f64>, bool) {
    let (edges, parts) = (table.nrows() as f64, table.ncols());
    let mut shares = DMatrix::repeat(parts, 1, (parts as f64).recip());
    for _ in (0..MOST_ROUNDS).take_while(|_| !run.is_cancelled()) {
        let gradient = table.tr_mul(&(table * &shares).map(f64::recip));
        // The likelihood is concave, so it cannot rise by more than this.
        if gradient.max() - edges < TOLERANCE {
            return (shares, true);
        }
        // A part's new share is its mean responsibility for the edges.
        shares.component_mul_assign(&(gradient / edges));
    }
    (shares, false)
}

/// From the observed information, under the constraint that the shares sum to 1.
fn standard_errors(table: &DMatrix<f64>, shares: &DMatrix<f64>) -> Result<Vec<f64>, Reason> {
    let (edges, mixed) = (table.nrows() as f64, table * shares);
    let scores = table.map_with_location(|edge, _, probability| probability / mixed[edge]);
    let inverse = scores.tr_mul(&scores).try_inverse();
    // Without its bound of zero, one Newton step would take such a share below it.
    let leaves = |k: usize| {
        shares[k] * scores.column(k).add_scalar(-1.0).norm_squared()
            < edges - scores.column(k).sum()
    };
    if (0..shares.len()).any(leaves) {
        return Err(Reason::Boundary("a share"));
    }
    let variance = |k: usize| Some(inverse.as_ref()?[(k, k)] - shares[k].powi(2) / edges);
    let error = |k: usize| variance(k).map(f64::sqrt).filter(|&se| se < 1.0);
    (0..shares.len()).map(error).collect::<Option<_>>().ok_or(Reason::Flat("the shares"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(columns: [&[f64]; 2], repeats: usize) -> [Part; 2] {
        columns.map(|column| Part::without_parameters("part", column.repeat(repeats)))
    }

    #[test]
    fn parts_that_exclude_each_other_give_a_binomial_share() {
        let [a, b] = parts([&[0.5, 0.0, 0.0, 0.0], &[0.0, 0.1, 0.2, 0.3]], 25);
        let (_, fit) = fit(&[&a, &b], 80, &Run::new());
        let Parameter { estimate, se, .. } = fit.parameters[0];
        assert!((estimate.unwrap() - 0.25).abs() < 1e-9);
        assert!((se.unwrap() - (0.25 * 0.75 / 100.0_f64).sqrt()).abs() < 1e-9);
        assert!((fit.held_out_loglik.unwrap() - fit.loglik / 5.0).abs() < 1e-9);
    }

    #[test]
    fn a_useless_part_is_on_the_boundary() {
        let [a, b] = parts([&[0.1, 0.3], &[0.2, 0.4]], 50);
        assert_eq!(
            fit(&[&a, &b], 80, &Run::new()).1.not_estimable,
            Some(Reason::Boundary("a share"))
        );
    }
}
