//! The mixture for one kind of choice, chosen by held-out fit.

use std::ops::Range;

use indexmap::IndexMap;
use nalgebra::DMatrix;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Run, Stream, mean};

use super::component::{ALL, Component, Observed, latest};
use crate::comparison::can_hold_out;
use crate::generate::Network;
use crate::history::History;
use crate::numeric::shares::em_shares;
use crate::sample::evenly;

/// The most edges that a mixture is fitted to.
const SAMPLE: usize = 10_000;
/// The log-likelihood of an edge is within this of its maximum.
const TOLERANCE: f64 = 0.005;
/// Each component counts as having made this many more edges, so that none is ruled out.
const PRIOR_EDGES: f64 = 0.1;
/// Each bin of degree counts as having had this many more edges, just as the components expect.
const PRIOR_IN_BIN: f64 = 10.0;
/// The draws after which a node is taken whatever its degree.
const TRIES: usize = 64;

struct Candidate {
    name: &'static str,
    mixes: fn(Component) -> bool,
    has_degree_factors: bool,
}

/// From the simplest.
const CANDIDATES: [Candidate; 4] = [
    Candidate {
        name: "degree",
        mixes: |component| matches!(component, Component::Source(ALL) | Component::Target(ALL)),
        has_degree_factors: false,
    },
    Candidate {
        name: "whole history",
        mixes: |component| component.window() == ALL,
        has_degree_factors: false,
    },
    Candidate { name: "recent history", mixes: |_| true, has_degree_factors: false },
    Candidate { name: "recent history and degree", mixes: |_| true, has_degree_factors: true },
];

/// How one end of one kind of edge is chosen among the existing nodes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct EndChoice {
    /// The observed edges of that kind.
    pub edges: usize,
    /// The candidate that is used: the best on the held-out edges, or `degree` if there are too few.
    pub chosen: &'static str,
    /// Each candidate's mean log-likelihood on the last fifth of the edges, under a fit to the rest.
    pub held_out: IndexMap<&'static str, f64>,
    /// The share of the edges that each component makes.
    pub shares: IndexMap<String, f64>,
    /// The factor in the chance of a node of degree 1, of 2 to 3, of 4 to 7, and so on. Past the end
    /// of the list it is 1.
    pub degree_factors: Vec<f64>,
    /// Each component, with its weight among all draws, those of a neighbour included.
    #[serde(skip)]
    weights: Vec<(Component, f64)>,
    /// It draws one of those, if any has weight.
    #[serde(skip)]
    index: Option<WeightedIndex<f64>>,
}

fn index_of(weights: &[(Component, f64)]) -> Option<WeightedIndex<f64>> {
    WeightedIndex::new(weights.iter().map(|&(_, weight)| weight)).ok()
}

fn bin(degree: usize) -> usize {
    degree.max(1).ilog2() as usize
}

/// A sample of observed choices, with a row for each and a column for each component.
struct Choices {
    components: Vec<Component>,
    /// The share of each component's draws that are neither the source nor its neighbour. Those are drawn
    /// again, so the component's chances are divided by this.
    accepted: Vec<f64>,
    chances: DMatrix<f64>,
    /// The bin of degree of each chosen node.
    chosen: Vec<usize>,
    /// The same for one draw by each component, if it was accepted.
    drawn: Vec<Vec<Option<usize>>>,
}

/// One candidate's estimates.
struct Fitted {
    columns: Vec<usize>,
    shares: DMatrix<f64>,
    degree_factors: Vec<f64>,
}

impl Choices {
    fn new(
        all: &[Observed],
        history: &History,
        made: &[Vec<u32>],
        mut stream: Stream,
        run: &Run,
    ) -> Self {
        let has_source = all.first().is_some_and(|end| end.source.is_some());
        let components = Component::all(history.births.len(), history.edges.len(), has_source);
        let (mut chances, mut chosen, mut drawn) = (Vec::new(), Vec::new(), Vec::<Vec<_>>::new());
        for (end, _) in evenly(all, SAMPLE).take_while(|_| !run.is_cancelled()) {
            let bin_of = |node| bin(history.neighbors_before(node, end.now).len());
            let is_new = |&node: &u32| {
                end.source.is_none_or(|source| {
                    node != source && history.edge_before(source, node, end.now).is_none()
                })
            };
            chances.extend(end.chances(&components, history, &made[end.chosen as usize]));
            chosen.push(bin_of(end.chosen));
            let draw =
                |&component| end.redraw(component, history, &mut stream).filter(is_new).map(bin_of);
            drawn.push(components.iter().map(draw).collect());
        }
        let accepted = |k: usize| {
            (drawn.iter().filter(|row| row[k].is_some()).count() + 1) as f64
                / (drawn.len() + 1) as f64
        };
        let accepted: Vec<_> = (0..components.len()).map(accepted).collect();
        let chances = DMatrix::from_fn(chosen.len(), components.len(), |row, k| {
            chances[row * components.len() + k] / accepted[k]
        });
        Self { components, accepted, chances, chosen, drawn }
    }

    /// Fits a candidate to the first so many rows.
    fn fit(&self, candidate: &Candidate, rows: usize, run: &Run) -> Fitted {
        let columns: Vec<_> =
            (0..self.components.len()).filter(|&k| (candidate.mixes)(self.components[k])).collect();
        let table = self.chances.rows(0, rows).select_columns(&columns);
        let (edges, components) = (rows as f64, columns.len() as f64);
        let (shares, _) = em_shares(&table, TOLERANCE * edges.max(1.0), run);
        let shares =
            shares.map(|share| (share * edges + PRIOR_EDGES) / (edges + components * PRIOR_EDGES));
        let mut fitted = Fitted { columns, shares, degree_factors: Vec::new() };
        if candidate.has_degree_factors {
            let expected = self.expected_bins(&fitted, 0..rows);
            let factor = |(bin, share): (usize, f64)| {
                let observed = self.chosen[..rows].iter().filter(|&&own| own == bin).count();
                (observed as f64 + PRIOR_IN_BIN) / (share * edges + PRIOR_IN_BIN)
            };
            fitted.degree_factors = expected.into_iter().enumerate().map(factor).collect();
        }
        fitted
    }

    /// The share of some rows that the components alone give to each bin of degree.
    fn expected_bins(&self, fitted: &Fitted, rows: Range<usize>) -> Vec<f64> {
        let mut bins = Vec::new();
        for row in &self.drawn[rows] {
            for (&k, share) in fitted.columns.iter().zip(fitted.shares.iter()) {
                let Some(bin) = row[k] else { continue };
                bins.resize(bins.len().max(bin + 1), 0.0);
                bins[bin] += share / self.accepted[k];
            }
        }
        let total: f64 = bins.iter().sum();
        bins.into_iter().map(|own| own / total).collect()
    }

    /// The mean log-likelihood of the rows from `first` on, under a fit to the rest.
    fn held_out(&self, candidate: &Candidate, first: usize, run: &Run) -> f64 {
        let (fitted, rows) = (self.fit(candidate, first, run), first..self.chosen.len());
        let table = self.chances.rows(first, rows.len()).select_columns(&fitted.columns);
        let factor = |bin: usize| fitted.degree_factors.get(bin).copied().unwrap_or(1.0);
        let factors = mean(self.chosen[first..].iter().map(|&bin| factor(bin).ln()));
        // One normalising constant serves all rows. By Jensen's inequality that favours no factors.
        let bins = self.expected_bins(&fitted, rows).into_iter().enumerate();
        let excess: f64 = bins.map(|(bin, share)| share * (factor(bin) - 1.0)).sum();
        (table * &fitted.shares).map(f64::ln).mean() + factors.unwrap_or(0.0) - excess.ln_1p()
    }
}

impl EndChoice {
    /// `made` has, for each node, the edges that it is the source of.
    pub(super) fn fit(
        all: &[Observed],
        history: &History,
        made: &[Vec<u32>],
        stream: Stream,
        run: &Run,
    ) -> Self {
        let choices = Choices::new(all, history, made, stream, run);
        let (rows, later) = (choices.chosen.len(), choices.chosen.len() / 5);
        let score = |own: &Candidate| (own.name, choices.held_out(own, rows - later, run));
        let held_out: IndexMap<_, _> =
            CANDIDATES.iter().filter(|_| can_hold_out(rows, later)).map(score).collect();
        // Of equals, the simplest.
        let best = held_out.values().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1));
        let candidate = &CANDIDATES[best.map_or(0, |(k, _)| k)];
        let Fitted { columns, shares, degree_factors } = choices.fit(candidate, rows, run);
        let (Choices { components, accepted, .. }, shares) =
            (choices, || columns.iter().zip(&shares));
        let weights: Vec<_> =
            shares().map(|(&k, share)| (components[k], share / accepted[k])).collect();
        Self {
            edges: all.len(),
            chosen: candidate.name,
            held_out,
            shares: shares().map(|(&k, &share)| (components[k].to_string(), share)).collect(),
            degree_factors,
            index: index_of(&weights),
            weights,
        }
    }

    /// Multiplies the odds of closing a triangle.
    pub(super) fn scale_closing(&mut self, factor: f64) {
        let closing = self
            .weights
            .iter_mut()
            .filter(|(component, _)| matches!(component, Component::Closing(_)));
        closing.for_each(|(_, weight)| *weight *= factor);
        self.index = index_of(&self.weights);
    }

    /// Draws an existing node, which may be the source or its neighbour.
    pub(super) fn draw(
        &self,
        network: &Network,
        source: Option<u32>,
        stream: &mut Stream,
    ) -> Option<u32> {
        let friend = |node, window, stream: &mut Stream| {
            latest(network.neighbors(node), window).choose(stream).copied()
        };
        let largest = self.degree_factors.iter().copied().fold(1.0, f64::max);
        let mut node = None;
        for _ in 0..TRIES {
            let (component, _) = self.weights[stream.sample(self.index.as_ref()?)];
            node = component.draw((network.nodes(), &network.edges), source, friend, stream);
            let factor = self.degree_factors.get(bin(network.neighbors(node?).len()));
            if stream.random::<f64>() * largest < factor.copied().unwrap_or(1.0) {
                break;
            }
        }
        node
    }
}
