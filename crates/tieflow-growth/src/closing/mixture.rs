//! Mixtures of ways to choose a target, by expectation-maximisation.

use indexmap::IndexMap;
use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::Run;

use crate::comparison::{ModelFit, Parameter, Ranking, aic, can_hold_out};
use crate::error::Reason;
use crate::numeric::shares::em_shares;

/// The search ends when the log-likelihood is provably this near its maximum.
const TOLERANCE: f64 = 1e-3;

/// Mixtures on the edges between existing nodes whose source had someone two hops away. Every
/// component chooses among the source's non-neighbours, so these likelihoods compare only with each
/// other.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Mixtures {
    /// Those edges.
    pub scored_edges: usize,
    /// Those of them that are held out.
    pub held_out_edges: usize,
    /// Each mixture, named by its components. Its parameters are their shares.
    pub models: IndexMap<String, ModelFit>,
    /// Their order of merit.
    pub ranking: Ranking,
}

/// One way to choose a target.
pub(super) struct Component {
    pub name: String,
    /// The parameters that were fitted for it beforehand.
    pub parameters: usize,
    /// The probability of each edge, with those parameters from all edges,
    pub on_all: Vec<f64>,
    /// and from the earlier ones.
    pub on_earlier: Vec<f64>,
}

impl Component {
    pub fn without_parameters(name: &str, probabilities: Vec<f64>) -> Self {
        Self {
            name: name.into(),
            parameters: 0,
            on_earlier: probabilities.clone(),
            on_all: probabilities,
        }
    }
}

/// Fits the shares of some components. The edges from `earlier` on are held out.
pub(super) fn fit(components: &[&Component], earlier: usize, run: &Run) -> (String, ModelFit) {
    let edges = components[0].on_all.len();
    let table = |column: fn(&Component) -> &[f64]| {
        DMatrix::from_fn(edges, components.len(), |edge, k| column(components[k])[edge])
    };
    let (all, before) =
        (table(|component| &component.on_all), table(|component| &component.on_earlier));
    let loglik = |table: &DMatrix<f64>, shares: &DMatrix<f64>| (table * shares).map(f64::ln).sum();

    let (shares, converged) = em_shares(&all, TOLERANCE, run);
    let held_out_loglik = can_hold_out(edges, edges - earlier).then(|| {
        let (shares, _) = em_shares(&before.rows(0, earlier).into(), TOLERANCE, run);
        loglik(&before.rows(earlier, edges - earlier).into(), &shares)
    });
    let errors = if converged { standard_errors(&all, &shares) } else { Err(Reason::NoMaximum) };
    let parameter = |(k, component): (usize, &&Component)| Parameter {
        name: component.name.clone(),
        estimate: matches!(errors, Ok(_) | Err(Reason::Boundary(_))).then_some(shares[k]),
        se: errors.as_ref().ok().map(|errors| errors[k]),
    };
    let loglik = loglik(&all, &shares);
    let fit = ModelFit {
        parameters: components.iter().enumerate().map(parameter).collect(),
        loglik,
        aic: aic(
            components.iter().map(|component| 1 + component.parameters).sum::<usize>() - 1,
            loglik,
        ),
        held_out_loglik,
        not_estimable: errors.as_ref().err().copied(),
    };
    (
        components.iter().map(|component| component.name.as_str()).collect::<Vec<_>>().join(" + "),
        fit,
    )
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

    fn components(columns: [&[f64]; 2], repeats: usize) -> [Component; 2] {
        columns.map(|column| Component::without_parameters("part", column.repeat(repeats)))
    }

    #[test]
    fn parts_that_exclude_each_other_give_a_binomial_share() {
        let [a, b] = components([&[0.5, 0.0, 0.0, 0.0], &[0.0, 0.1, 0.2, 0.3]], 25);
        let (_, fit) = fit(&[&a, &b], 80, &Run::new());
        let Parameter { estimate, se, .. } = fit.parameters[0];
        assert!((estimate.unwrap() - 0.25).abs() < 1e-9);
        assert!((se.unwrap() - (0.25 * 0.75 / 100.0_f64).sqrt()).abs() < 1e-9);
        assert!((fit.held_out_loglik.unwrap() - fit.loglik / 5.0).abs() < 1e-9);
    }

    #[test]
    fn a_useless_part_is_on_the_boundary() {
        let [a, b] = components([&[0.1, 0.3], &[0.2, 0.4]], 50);
        assert_eq!(
            fit(&[&a, &b], 80, &Run::new()).1.not_estimable,
            Some(Reason::Boundary("a share"))
        );
    }
}
