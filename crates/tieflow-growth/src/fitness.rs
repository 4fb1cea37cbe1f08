//! Attachment in proportion to `fitness * degree^tau`, after Bianconi and Barabási (2001) and Pham,
//! Sheridan and Shimodaira (2016).
//!
//! Fitness has a gamma law of mean 1, and is integrated out, as in Cox's model with frailty. Each
//! round maximises that likelihood for the rates of edges that the last round's fitnesses imply.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::{Cancelled, Run};

use crate::comparison::{ModelFit, Parameter, aic, can_hold_out};
use crate::error::{Estimate, Reason};
use crate::history::History;
use crate::limits;
use crate::numeric::jet::{Jet, parallel_sum};
use crate::numeric::newton::{Maximum, Range, maximise};
use crate::numeric::total::Total;

const MOST_ROUNDS: usize = 200;
/// The rounds end when one adds less than this to the log-likelihood of an edge.
const TOLERANCE: f64 = 1e-6;
const RANGES: [Range; 3] = [
    Range { start: 0.5, ..Range::exponent("tau") },
    Range { name: "variance", low: 1e-3, high: 100.0, start: 0.5 },
    Range { low: -30.0, high: 30.0, ..Range::exponent("the rate") },
];

/// Attachment by degree and by each node's own fitness.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fitness {
    /// `tau`, and the `variance` of fitness. The log-likelihoods compare with those of attachment.
    #[serde(flatten)]
    pub fit: ModelFit,
    /// The fittest nodes, in order.
    pub nodes: Vec<NodeFitness>,
    #[serde(skip)]
    posteriors: Vec<Posterior>,
}

/// One node's fitness.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NodeFitness {
    /// Its id.
    pub id: String,
    /// The posterior mean. An average node has 1.
    pub fitness: f64,
    /// The posterior standard deviation.
    pub sd: f64,
    /// The edges that chose it, after the one that brought it.
    pub chosen: u32,
}

/// The gamma law of a node's fitness, given its edges.
#[derive(Clone, Copy, Debug)]
struct Posterior {
    chosen: u32,
    mean: f64,
    shape: f64,
}

impl Fitness {
    /// Lists so many of the fittest nodes of the history that was fitted.
    pub fn list(&mut self, history: &History, top: usize) {
        let mut nodes: Vec<_> = (0..).zip(&self.posteriors).collect();
        nodes.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
        let describe = |(node, &Posterior { chosen, mean, shape })| NodeFitness {
            id: history.id(node),
            fitness: mean,
            sd: mean / shape.sqrt(),
            chosen,
        };
        self.nodes = nodes.into_iter().take(top).map(describe).collect();
    }
}

/// Fits the model to the edges whose target already existed.
pub fn fitness(history: &History, run: &Run) -> Result<Estimate<Fitness>, Cancelled> {
    run.complete(|| fit_all(history, run))
}

fn fit_all(history: &History, run: &Run) -> Estimate<Fitness> {
    let (nodes, from) = (history.births.len(), history.held_out_from());
    let [all, earlier] =
        [&history.edges[..], &history.edges[..from]].map(|edges| Choices::new(edges, nodes));
    Reason::if_too_few("edges to an existing node", all.scored)?;
    let held_out = || {
        let (found, posteriors) = earlier.fit(run);
        let [to_end, to_cut] = [&all, &earlier].map(|choices| {
            let own = choices.chosen.iter().zip(&posteriors);
            choices.scan(Jet::<0>::constant(found.at[0]), &posteriors, run).0.value
                + own.map(|(&chosen, node)| f64::from(chosen) * node.mean.ln()).sum::<f64>()
        });
        to_end - to_cut
    };
    let ((found, posteriors), held_out_loglik) = rayon::join(
        || all.fit(run),
        || can_hold_out(all.scored, all.scored - earlier.scored).then(held_out),
    );
    let errors = match found.standard_errors() {
        Err(reason @ (Reason::Flat(_) | Reason::NoMaximum)) => return Err(reason),
        errors => errors,
    };
    let parameter = |k: usize| Parameter {
        name: RANGES[k].name.into(),
        estimate: Some(found.at[k]),
        se: errors.ok().map(|errors| errors[k]),
    };
    let fit = ModelFit {
        parameters: [0, 1].map(parameter).into(),
        loglik: found.loglik,
        aic: aic(2, found.loglik),
        held_out_loglik,
        not_estimable: errors.err(),
    };
    let mut fitness = Fitness { fit, nodes: Vec::new(), posteriors };
    fitness.list(history, limits::LISTED_NODES);
    Ok(fitness)
}

/// The first edges of a history.
struct Choices<'a> {
    edges: &'a [Event],
    /// Those whose target existed, in all and for each node.
    scored: usize,
    chosen: Vec<u32>,
    /// The nodes that were chosen more than 0, 1, ... times.
    chosen_more: Vec<f64>,
    largest_degree: usize,
}

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    degree: usize,
    fitness: f64,
    /// The edges that it would have drawn with a fitness of 1.
    exposure: Jet<N>,
}

impl<'a> Choices<'a> {
    fn new(edges: &'a [Event], nodes: usize) -> Self {
        let (mut degrees, mut chosen) = (vec![0; nodes], vec![0; nodes]);
        for edge in edges {
            chosen[edge.target as usize] += u32::from(degrees[edge.target as usize] > 0);
            [edge.source, edge.target].into_iter().for_each(|end| degrees[end as usize] += 1);
        }
        let mut chosen_more = vec![0.0; chosen.iter().max().map_or(0, |&most| most as usize)];
        for &times in &chosen {
            chosen_more[..times as usize].iter_mut().for_each(|nodes| *nodes += 1.0);
        }
        let scored = chosen.iter().sum::<u32>() as usize;
        let largest_degree = degrees.into_iter().max().unwrap_or(0);
        Self { edges, scored, chosen, chosen_more, largest_degree }
    }

    /// The sum of `ln(degree^tau / total weight)` over the targets, and each node's exposure.
    fn scan<const N: usize>(
        &self,
        tau: Jet<N>,
        posteriors: &[Posterior],
        run: &Run,
    ) -> (Jet<N>, Vec<Node<N>>) {
        let powers = (1..=self.largest_degree).map(|degree| tau.power_of(degree as f64));
        let powers: Vec<_> = std::iter::once(Jet::ZERO).chain(powers).collect();
        let unborn = |own: &Posterior| Node { degree: 0, fitness: own.mean, exposure: Jet::ZERO };
        let mut nodes: Vec<_> = posteriors.iter().map(unborn).collect();
        // `elapsed` is the sum of `1 / total`. A node is exposed for as long as it is in the total.
        let (mut total, mut elapsed, mut loglik) = (Total::ZERO, Jet::ZERO, Jet::ZERO);
        let change = |node: &mut Node<N>, power: Jet<N>, total: &mut Total<N>, elapsed: Jet<N>| {
            *total = total.plus(power * node.fitness);
            node.exposure += -(power * elapsed);
        };
        for edge in run.until_cancelled(self.edges) {
            let [source, target] = [edge.source, edge.target].map(|end| end as usize);
            let [own, other] = [source, target].map(|end| powers[nodes[end].degree]);
            change(&mut nodes[source], -own, &mut total, elapsed);
            if nodes[target].degree > 0 {
                let inverse = Jet::ONE / total.sum();
                loglik += (other * inverse).ln();
                elapsed += inverse;
            }
            change(&mut nodes[target], -other, &mut total, elapsed);
            for end in [source, target] {
                let node = &mut nodes[end];
                node.degree += 1;
                change(node, powers[node.degree], &mut total, elapsed);
            }
        }
        nodes.iter_mut().for_each(|node| node.exposure += powers[node.degree] * elapsed);
        (loglik, nodes)
    }

    fn loglik(&self, at: [Jet<3>; 3], posteriors: &[Posterior], run: &Run) -> Jet<3> {
        let [tau, variance, ln_rate] = at;
        let of_tau = |jet: Jet<1>| tau.apply(jet.value, jet.gradient[0], jet.hessian[0][0]);
        let (choices, nodes) = self.scan(Jet::parameters([tau.value])[0], posteriors, run);
        let (scale, shape) = (variance * ln_rate.exp(), Jet::ONE / variance);
        let exposures: Vec<_> = nodes.iter().zip(&self.chosen).collect();
        let exposed = parallel_sum(&exposures, run, |&(node, &chosen)| {
            (scale * of_tau(node.exposure) + 1.0).ln() * (shape + f64::from(chosen))
        });
        let repeats = (0..).zip(&self.chosen_more);
        let repeats = repeats.map(|(k, &nodes)| (variance * f64::from(k) + 1.0).ln() * nodes);
        // With the 1, a variance of 0 gives the log-likelihood of `degree^tau`.
        of_tau(choices) + (ln_rate + 1.0) * self.scored as f64 + repeats.sum::<Jet<3>>() - exposed
    }

    fn fit(&self, run: &Run) -> (Maximum<3>, Vec<Posterior>) {
        let prior = |&chosen: &u32| Posterior { chosen, mean: 1.0, shape: 1.0 };
        let mut posteriors: Vec<_> = self.chosen.iter().map(prior).collect();
        let (mut ranges, mut before, mut rounds) = (RANGES, f64::MIN, 0);
        loop {
            let mut found = maximise(ranges, run, |at| self.loglik(at, &posteriors, run));
            let [tau, variance, ln_rate] = found.at;
            let (_, nodes) = self.scan(Jet::<0>::constant(tau), &posteriors, run);
            for (own, node) in posteriors.iter_mut().zip(nodes) {
                own.shape = variance.recip() + f64::from(own.chosen);
                own.mean = own.shape / (variance.recip() + ln_rate.exp() * node.exposure.value);
            }
            rounds += 1;
            let has_risen = found.loglik - before > TOLERANCE * self.scored as f64;
            if rounds == MOST_ROUNDS {
                found.covariance = Err(Reason::NoMaximum);
            }
            if !has_risen || matches!(found.covariance, Err(Reason::NoMaximum)) {
                return (found, posteriors);
            }
            ranges = [RANGES[0].starting_at(tau), RANGES[1].starting_at(variance), RANGES[2]];
            before = found.loglik;
        }
    }
}
