//! On small random histories, the fast likelihoods and hops equal their definitions, and every
//! model's probabilities sum to 1.

#![cfg(test)]

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tieflow_graph::{DAY, Event};
use tieflow_growth::*;

fn run(seed: u64) -> tieflow_stats::Run<'static> {
    tieflow_stats::Run::new().seed(seed)
}

/// The graph just before an edge.
struct Graph {
    friends: Vec<BTreeSet<usize>>,
    born: Vec<f64>,
    last: Vec<f64>,
    today: f64,
}

impl Graph {
    fn before(edges: &[Event], next: usize) -> Self {
        let day = |edge: &Event| (edge.time / DAY).floor();
        let mut graph =
            Self { friends: vec![], born: vec![], last: vec![], today: day(&edges[next]) };
        for edge in &edges[..next] {
            for (a, b) in [(edge.source as usize, edge.target), (edge.target as usize, edge.source)]
            {
                if a == graph.born.len() {
                    graph.friends.push(BTreeSet::new());
                    graph.born.push(day(edge));
                    graph.last.push(0.0);
                }
                graph.friends[a].insert(b as usize);
                graph.last[a] = day(edge);
            }
        }
        graph
    }

    fn distance(&self, from: usize, to: usize) -> Option<u32> {
        let mut ball = BTreeSet::from([from]);
        (0..self.born.len() as u32).find(|_| {
            let is_reached = ball.contains(&to);
            ball.extend(ball.clone().into_iter().flat_map(|node| self.friends[node].clone()));
            is_reached
        })
    }

    fn attachment(
        &self,
        rule: &AttachmentRule,
        parameter: f64,
        source: usize,
        target: usize,
    ) -> f64 {
        let share = |weight: Weight| {
            let of = |node: usize| {
                let by_age = weight.by_age.map_or(Jet::ONE, |f| {
                    f(self.today + 1.0 - self.born[node], Jet::constant(parameter))
                });
                (weight.by_degree)(self.friends[node].len() as f64, Jet::constant(parameter)).value
                    * by_age.value
            };
            of(target) / (0..self.born.len()).filter(|&node| node != source).map(of).sum::<f64>()
        };
        match rule.choice {
            Choice::Weighted(weight) => share(weight),
            Choice::Blend(first, second) => {
                parameter * share(first) + (1.0 - parameter) * share(second)
            }
        }
    }

    fn two_hops_from(&self, source: usize) -> BTreeSet<usize> {
        (0..self.born.len()).filter(|&node| self.distance(source, node) == Some(2)).collect()
    }

    fn closing(&self, steps: Steps, taus: [f64; 2], source: usize, target: usize) -> f64 {
        let step = |k: usize, from: usize, to: usize, offered: BTreeSet<usize>| {
            let weight = |&node: &usize| {
                let feature = |feature| match feature {
                    None => 1.0,
                    Some(Feature::Degree) => self.friends[node].len() as f64,
                    Some(Feature::Common) => {
                        1.0 + (&self.friends[from] & &self.friends[node]).len() as f64
                    }
                    Some(Feature::Idle) => self.today + 1.0 - self.last[node],
                };
                feature(CLOSING_RULES[steps[k]].factor)
                    * feature(CLOSING_RULES[steps[k]].base).powf(taus[k])
            };
            weight(&to) / offered.iter().map(weight).sum::<f64>()
        };
        let far = self.two_hops_from(source);
        let middles = || {
            self.friends[source]
                .iter()
                .copied()
                .filter(|&w| !self.friends[w].is_disjoint(&far))
                .collect()
        };
        let path = |&w: &usize| {
            step(0, source, w, middles()) * step(1, w, target, &self.friends[w] & &far)
        };
        (&self.friends[source] & &self.friends[target]).iter().map(path).sum()
    }
}

fn histories() -> impl Strategy<Value = History> {
    let pause = prop_oneof![Just(0.0), 0.0..1.0, 0.0..90.0];
    proptest::collection::vec((0..12_u32, 0..12_u32, pause), 8..50).prop_map(|rows| {
        let event = |time: &mut f64, (source, target, pause): (u32, u32, f64)| {
            *time += pause * DAY;
            Some(Event { time: *time, source, target })
        };
        History::of_edges(&rows.into_iter().scan(-3.5 * DAY, event).collect::<Vec<_>>()).unwrap()
    })
}

/// Each edge's graph, source and target.
fn replayed(history: &History) -> Vec<(Graph, usize, usize)> {
    let edges = history.edges();
    (0..edges.len())
        .map(|k| (Graph::before(edges, k), edges[k].source as usize, edges[k].target as usize))
        .collect()
}

/// The history with one more edge, five days after its last.
fn extended(history: &History, source: usize, target: usize) -> History {
    let time = history.edges().last().unwrap().time + 5.0 * DAY;
    History::of_edges(
        &[history.edges(), &[Event { time, source: source as u32, target: target as u32 }]]
            .concat(),
    )
    .unwrap()
}

fn all_steps() -> impl Iterator<Item = Steps> {
    (0..CLOSING_RULES.len()).flat_map(|a| (0..CLOSING_RULES.len()).map(move |b| [a, b]))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn attachment_equals_its_definition_and_sums_to_one(history in histories(), place in 0.0..=1.0) {
        let nodes = history.counts().nodes;
        for rule in ATTACHMENT_RULES {
            let parameter = rule.parameter.low + place * (rule.parameter.high - rule.parameter.low);
            let fast = |history: &History| Replay::new(history).loglik(rule, parameter);
            let scored = replayed(&history).into_iter().filter(|(graph, _, target)| *target < graph.born.len());
            let plain: f64 = scored.map(|(graph, source, target)| graph.attachment(rule, parameter, source, target).ln()).sum();
            prop_assert!((fast(&history) - plain).abs() < 1e-9, "{} at {parameter}", rule.name);

            // A newcomer can really choose each of its candidates.
            let total: f64 = (0..nodes).map(|target| (fast(&extended(&history, nodes, target)) - plain).exp()).sum();
            prop_assert!((total - 1.0).abs() < 1e-9, "{} at {parameter}", rule.name);
        }
    }

    #[test]
    fn closing_equals_its_definition(history in histories(), taus in [-2.0..2.0, -2.0..2.0]) {
        let tables = Tables::new(&history, &run(1)).unwrap().unwrap();
        let mut closing = replayed(&history);
        closing.retain(|(graph, source, target)| *source.max(target) < graph.born.len() && graph.distance(*source, *target) == Some(2));
        for steps in all_steps() {
            let plain: f64 = closing.iter().map(|(graph, source, target)| graph.closing(steps, taus, *source, *target).ln()).sum();
            prop_assert!((tables.loglik(steps, taus) - plain).abs() <= 2e-6 * closing.len() as f64, "{steps:?}");
        }
    }

    #[test]
    fn closing_sums_to_one(history in histories(), taus in [-2.0..2.0, -2.0..2.0]) {
        let nodes = history.counts().nodes;
        let graph = Graph::before(extended(&history, nodes, 0).edges(), history.edges().len());
        let before = Tables::new(&history, &run(1)).unwrap().unwrap();
        for source in (0..nodes).filter(|&source| !graph.two_hops_from(source).is_empty()) {
            let after = graph.two_hops_from(source).into_iter().map(|target| Tables::new(&extended(&history, source, target), &run(1)).unwrap().unwrap());
            let after: Vec<_> = after.collect();
            for steps in all_steps() {
                let earlier = before.loglik(steps, taus);
                let total: f64 = after.iter().map(|tables| (tables.loglik(steps, taus) - earlier).exp()).sum();
                prop_assert!((total - 1.0).abs() < 2e-6, "{steps:?}");
            }
        }
    }

    #[test]
    fn hops_equal_a_plain_search(history in histories()) {
        let mut plain = HopCounts::default();
        for (graph, source, target) in replayed(&history) {
            *match (source.max(target) < graph.born.len()).then(|| graph.distance(source, target)) {
                None => &mut plain.new_node,
                Some(None) => &mut plain.unreachable,
                Some(Some(hops)) => plain.by_distance.entry(hops).or_default(),
            } += 1;
        }
        prop_assert_eq!(locality(&history, &run(1)).unwrap().hops, plain);
    }

    /// At the maximum, each bin expects as many edges as it got.
    #[test]
    fn kernels_solve_their_likelihood_equations(history in histories()) {
        let Ok(found) = attachment(&history, &run(1)).unwrap() else { return Ok(()) };
        let features: [fn(&Graph, usize) -> usize; 2] =
            [|graph, node| graph.friends[node].len(), |graph, node| (graph.today + 1.0 - graph.born[node]) as usize];
        for (kernel, feature) in [found.degree_kernel, found.age_kernel].iter().zip(features) {
            let Ok(kernel) = kernel else { continue };
            let mut expected = vec![0.0; kernel.len()];
            for (graph, source, _) in replayed(&history).iter().filter(|(graph, _, target)| *target < graph.born.len()) {
                let bin = |node| kernel.iter().position(|bin| (bin.from..=bin.to).contains(&feature(graph, node))).unwrap();
                let bins: Vec<_> = (0..graph.born.len()).filter(|node| node != source).map(bin).collect();
                let total: f64 = bins.iter().map(|&bin| kernel[bin].weight).sum();
                bins.iter().for_each(|&bin| expected[bin] += kernel[bin].weight / total);
            }
            prop_assert!(kernel.iter().zip(expected).all(|(bin, expected)| (bin.edges as f64 - expected).abs() < 1e-3));
        }
    }
}

#[test]
fn a_hub_as_the_source_leaves_the_others_weights_intact() {
    // At tau = 5 the hub outweighs all the rest by 1e18.
    let leaves = (1..=10_000).map(|leaf| (0, leaf));
    let rows = leaves.chain([(20_000, 20_001), (0, 20_000)]);
    let edges: Vec<_> = rows.map(|(source, target)| Event { time: 0.0, source, target }).collect();
    let loglik = Replay::new(&History::of_edges(&edges).unwrap()).loglik(&ATTACHMENT_RULES[0], 5.0);
    assert!((loglik + 10_002_f64.ln()).abs() < 1e-9, "{loglik}");
}
