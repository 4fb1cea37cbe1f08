//! Closing a triangle in two steps: to a neighbour, and on to one of its neighbours.

mod grid;
mod mixture;
mod rules;
mod scan;
mod tables;

use indexmap::IndexMap;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Cancelled, Run, central_moment, mean};

use crate::comparison::{Fitted, ModelFit, Ranking, can_hold_out, fit_model};
use crate::error::{Estimate, Reason};
use crate::history::History;
use crate::numeric::newton::Range;
use crate::sample::Sample;
use mixture::Component;
pub use mixture::Mixtures;
pub use rules::{CLOSING_RULES, ClosingRule, Feature};
use scan::Scored;
pub use tables::{Steps, Tables};

/// The closing models, on the edges whose ends were two hops apart.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Closing {
    /// Those edges, or those of them in the sample. Every log-likelihood is of these alone.
    pub scored_edges: usize,
    /// Those of them that are held out.
    pub held_out_edges: usize,
    /// The sample, if not all edges were scored.
    pub sample: Option<Sample>,
    /// The log-likelihood if every node two hops from the source is equally likely.
    pub baseline_loglik: f64,
    /// Each pair of [`CLOSING_RULES`], as `first-second`.
    pub models: IndexMap<String, ClosingFit>,
    /// Their order of merit.
    pub ranking: Ranking,
    /// Closing mixed with other ways to choose a target.
    pub mixtures: Mixtures,
}

/// One closing model, fitted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ClosingFit {
    /// The fit, with `tau1` and `tau2` for the steps that have an exponent.
    #[serde(flatten)]
    pub fit: ModelFit,
    /// The mean log-likelihood of an edge, less the baseline's.
    pub gain_per_edge: f64,
    /// Its standard error, which with a sample is the sampling error.
    pub gain_per_edge_se: f64,
}

impl AsRef<ModelFit> for ClosingFit {
    fn as_ref(&self) -> &ModelFit {
        &self.fit
    }
}

/// Fits every closing model, and the mixtures.
pub fn closing(history: &History, run: &Run) -> Result<Estimate<Closing>, Cancelled> {
    let tables = Tables::new(history, run)?;
    run.complete(|| tables?.fit(run))
}

fn baseline(edge: &Scored) -> f64 {
    -f64::from(edge.two_hops_away).ln()
}

impl Tables {
    fn fit(&self, run: &Run) -> Estimate<Closing> {
        let closing = || self.edges().filter(|(edge, _)| edge.paths > 0);
        let (scored_edges, held_out_edges) =
            (closing().count(), closing().filter(|(_, is_held_out)| *is_held_out).count());
        if scored_edges == 0 && self.sample.is_none() {
            return Err(Reason::NoTriangle);
        }
        Reason::if_too_few("edges that close a triangle", scored_edges)?;

        let rules = 0..CLOSING_RULES.len();
        let pairs: Vec<_> = rules
            .clone()
            .flat_map(|first| rules.clone().map(move |second| [first, second]))
            .collect();
        let has_held_out = can_hold_out(scored_edges, held_out_edges);
        let fitted: Vec<_> = pairs
            .par_iter()
            .map(|&steps| (steps, self.fit_steps(steps, has_held_out, run)))
            .collect();
        let models: Vec<_> = fitted
            .par_iter()
            .filter(|_| !run.is_cancelled())
            .map(|(steps, fitted)| (name(*steps), self.describe(*steps, fitted)))
            .collect();
        let models = IndexMap::from_iter(models);
        Ok(Closing {
            scored_edges,
            held_out_edges,
            sample: self.sample,
            baseline_loglik: closing().map(|(edge, _)| baseline(edge)).sum(),
            ranking: Ranking::of(&models),
            models,
            mixtures: self.mixtures(&fitted, run),
        })
    }

    fn fit_steps(&self, steps: Steps, has_held_out: bool, run: &Run) -> Fitted<2> {
        let ranges = [(steps[0], "tau1"), (steps[1], "tau2")].map(|(step, name)| {
            CLOSING_RULES[step].base.map_or(Range::fixed(0.0), |_| Range::exponent(name))
        });
        fit_model(ranges, has_held_out, run, |taus, edges| {
            self.likelihood(steps, taus.map(|tau| tau.value), edges, run)
        })
    }

    fn describe(&self, steps: Steps, fitted: &Fitted<2>) -> ClosingFit {
        let edges = self.edges().zip(self.probabilities(steps, fitted.on_all));
        let closing = edges.filter(|((edge, _), _)| edge.paths > 0);
        let gains: Vec<_> =
            closing.map(|((edge, _), probability)| probability.ln() - baseline(edge)).collect();
        ClosingFit {
            fit: fitted.fit.clone(),
            gain_per_edge: mean(gains.iter().copied()).unwrap_or(0.0),
            gain_per_edge_se: (central_moment(&gains, 2) / (gains.len() - 1) as f64).sqrt(),
        }
    }

    /// Uniform and degree alone, with the generator's way of closing, and with the best.
    fn mixtures(&self, fitted: &[(Steps, Fitted<2>)], run: &Run) -> Mixtures {
        let plain = |name, of: fn(&Scored) -> f64| {
            Component::without_parameters(name, self.edges().map(|(edge, _)| of(edge)).collect())
        };
        let (uniform, degree) =
            (plain("uniform", |edge| edge.uniform), plain("degree", |edge| edge.by_degree));
        let best = fitted.iter().min_by(|a, b| a.1.fit.aic.total_cmp(&b.1.fit.aic));
        let component = |(steps, fitted): &(Steps, Fitted<2>)| Component {
            name: name(*steps),
            parameters: fitted.fit.parameters.len(),
            on_all: self.probabilities(*steps, fitted.on_all),
            on_earlier: self.probabilities(*steps, fitted.on_earlier),
        };
        let mut closings: Vec<_> = fitted
            .iter()
            .filter(|(steps, _)| name(*steps) == "random-random")
            .chain(best)
            .take_while(|_| !run.is_cancelled())
            .map(component)
            .collect();
        closings.dedup_by(|a, b| a.name == b.name);

        let with_closing = closings.iter().map(|closing| vec![&uniform, &degree, closing]);
        let mixtures: Vec<_> =
            std::iter::once(vec![&uniform, &degree]).chain(with_closing).collect();
        let (scored_edges, earlier) =
            (self.edges().count(), self.edges().filter(|(_, is_held_out)| !is_held_out).count());
        let models: Vec<_> =
            mixtures.par_iter().map(|components| mixture::fit(components, earlier, run)).collect();
        let models = IndexMap::from_iter(models);
        Mixtures {
            scored_edges,
            held_out_edges: scored_edges - earlier,
            ranking: Ranking::of(&models),
            models,
        }
    }
}

fn name(steps: Steps) -> String {
    steps.map(|step| CLOSING_RULES[step].name).join("-")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::grown;

    #[test]
    fn a_sample_estimates_the_gain_within_its_error() {
        let history = grown(1500, 1);
        let run = Run::new().seed(1);
        let all = closing(&history, &run).unwrap().unwrap();
        let some = Tables::at_load(&history, history.edges_between_existing_nodes(), 2.0, &run)
            .fit(&run)
            .unwrap();
        assert!(all.sample.is_none() && some.scored_edges < all.scored_edges / 2);
        assert_eq!(some.sample.map(|sample| sample.edges), Some(some.scored_edges));
        for (whole, component) in all.models.values().zip(some.models.values()) {
            assert!(
                (whole.gain_per_edge - component.gain_per_edge).abs()
                    < 4.0 * component.gain_per_edge_se
            );
        }
    }
}
