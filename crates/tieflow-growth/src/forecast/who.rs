//! Which of the old nodes will make edges, and which will gain them.
//!
//! A regression learns how the nodes' pasts at an earlier cut foretold their edges since, and is then
//! applied to their pasts at the real cut.

use std::array::from_fn;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::Run;

use crate::history::{History, node_count};
use crate::numeric::jet::{Jet, parallel_sum};
use crate::numeric::newton::{Range, maximise};
use crate::sample::evenly;

/// An edge counts for less by a factor of e after so many horizons.
const MEMORIES: [f64; 4] = [0.25, 1.0, 4.0, f64::INFINITY];
/// A constant, idle time and age; then, for each memory, the edges made and all edges.
const FEATURES: usize = 3 + 2 * MEMORIES.len();
/// The precision of the normal prior of each coefficient.
const RIDGE: f64 = 4.0;
/// The regression learns from at least so many edges, or a third of them all,
const FEWEST_EDGES: usize = 1000;
/// and from at most so many nodes.
const MOST_NODES: usize = 100_000;

/// The old nodes that are expected to have the most new edges.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Who {
    /// As their source.
    pub acts: NodeRanking,
    /// As either end.
    pub gains: NodeRanking,
}

/// One ranking of the old nodes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NodeRanking {
    /// Its first nodes.
    pub nodes: Vec<RankedNode>,
    /// How well the same method did from an earlier cut, on the edges up to this one.
    pub held_out: Option<RankingScores>,
    /// How well this ranking did, if the horizon was observed.
    pub observed: Option<RankingScores>,
}

/// One old node.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RankedNode {
    /// Its id.
    pub id: String,
    /// The edges that it is expected to make, or to gain.
    pub expected: f64,
    /// The chance of at least one.
    pub chance: f64,
    /// Its degree at the cut.
    pub degree: usize,
    /// The edges that it made, or gained, in a stretch before the cut as long as the horizon.
    pub recent: usize,
    /// Those in the horizon, if that was observed.
    pub observed: Option<usize>,
}

/// The model's ranking beside two plain ones.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct RankingScores {
    /// The model's.
    pub model: RankingScore,
    /// That by degree.
    pub degree: RankingScore,
    /// That by recent edges.
    pub recent: RankingScore,
}

/// How well a ranking foretold the nodes' edges. Ties count as if they were broken at random.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct RankingScore {
    /// The chance that a node with a new edge ranks above one without; none if all had one.
    pub auc: Option<f64>,
    /// The share of the old nodes' new edges that went to the first tenth of them.
    pub top_tenth: f64,
}

/// Which ends of an edge count.
#[derive(Clone, Copy)]
enum Role {
    Source,
    Either,
}

impl Role {
    fn ends(self, edge: &Event) -> impl Iterator<Item = usize> {
        [edge.source as usize, edge.target as usize].into_iter().take(self as usize + 1)
    }

    /// The edges of each of the first so many nodes.
    fn counts(self, edges: &[Event], nodes: usize) -> Vec<f64> {
        let mut counts = vec![0.0; nodes];
        let ends = edges.iter().flat_map(|edge| self.ends(edge));
        ends.filter(|&node| node < nodes).for_each(|node| counts[node] += 1.0);
        counts
    }
}

impl Who {
    /// `totals` are the edges that the old nodes are expected to make and to gain in all, in a
    /// horizon of so many seconds.
    pub(super) fn new(
        past: &History,
        horizon: f64,
        future: Option<&[Event]>,
        totals: [f64; 2],
        top: usize,
        run: &Run,
    ) -> Self {
        let rank = |role: Role| {
            let (earlier, later) = split(&past.edges, horizon);
            let held_out = earlier.last().zip(later.last()).and_then(|(from, to)| {
                Ranks::new(earlier, [from.time, to.time - from.time], role, run).scores(later)
            });
            let ranks = Ranks::new(&past.edges, [past.end, horizon], role, run);
            let observed = future.map(|future| role.counts(future, past.births.len()));
            let scale = totals[role as usize] / ranks.model.iter().sum::<f64>();
            let describe = |node: usize| {
                let expected = ranks.model[node] * scale;
                let ln_odds = dot(&[1.0, expected.max(f64::MIN_POSITIVE).ln()], &ranks.of_any);
                RankedNode {
                    id: past.id(node as u32),
                    expected,
                    chance: logistic(ln_odds).min(expected),
                    degree: ranks.degree[node] as usize,
                    recent: ranks.recent[node] as usize,
                    observed: observed.as_ref().map(|counts| counts[node] as usize),
                }
            };
            NodeRanking {
                nodes: descending(&ranks.model).into_iter().take(top).map(describe).collect(),
                held_out,
                observed: future.and_then(|future| ranks.scores(future)),
            }
        };
        let (acts, gains) = rayon::join(|| rank(Role::Source), || rank(Role::Either));
        Self { acts, gains }
    }
}

/// The edges before and after an earlier cut, about a horizon before the last. No time is on both sides.
fn split(edges: &[Event], horizon: f64) -> (&[Event], &[Event]) {
    let (first, last) = (edges[0].time, edges[edges.len() - 1].time);
    let enough = edges[edges.len() - FEWEST_EDGES.min(edges.len().div_ceil(3))].time;
    let cut = enough.min(last - horizon.min((last - first) / 3.0));
    edges.split_at(edges.partition_point(|edge| edge.time < cut))
}

/// Each node's features at the time of the last edge.
fn features(edges: &[Event], horizon: f64) -> Vec<[f64; FEATURES]> {
    let now = edges.last().map_or(0.0, |edge| edge.time);
    let mut nodes = vec![[0.0_f64; FEATURES]; node_count(edges)];
    for edge in edges {
        let ago = (now - edge.time) / horizon;
        let weights = MEMORIES.map(|memory| (-ago / memory).exp());
        for (end, is_source) in [(edge.source, true), (edge.target, false)] {
            let [_, idle, age, counts @ ..] = &mut nodes[end as usize];
            (*idle, *age) = (ago, age.max(ago));
            for ([made, all], weight) in counts.as_chunks_mut().0.iter_mut().zip(weights) {
                *made += if is_source { weight } else { 0.0 };
                *all += weight;
            }
        }
    }
    let transform = |k: usize, value: f64| match k {
        0 => 1.0,
        1 | 2 => (value + 0.01).ln(),
        _ => (value + 0.3).ln(),
    };
    nodes.into_iter().map(|node| from_fn(|k| transform(k, node[k]))).collect()
}

fn dot<const N: usize>(features: &[f64; N], coefficients: &[f64; N]) -> f64 {
    features.iter().zip(coefficients).map(|(feature, coefficient)| feature * coefficient).sum()
}

fn logistic(ln_odds: f64) -> f64 {
    1.0 / (1.0 + (-ln_odds).exp())
}

/// Logistic regression with a normal prior. `read` gives a case's features, successes and trials.
fn regress<T: Sync, const N: usize>(
    cases: &[T],
    prior: [f64; N],
    run: &Run,
    read: impl Fn(&T) -> ([f64; N], f64, f64) + Sync,
) -> [f64; N] {
    let ranges = prior.map(|start| Range { name: "", low: -30.0, high: 30.0, start });
    let found = maximise(ranges, run, |at| {
        let values = at.map(|coefficient| coefficient.value);
        let loglik = parallel_sum(cases, run, |case| {
            let (features, successes, trials) = read(case);
            let value = dot(&features, &values);
            let chance = logistic(value);
            Jet { gradient: features, ..Jet::constant(value) }.apply(
                successes * value - trials * value.exp().ln_1p(),
                successes - trials * chance,
                -trials * chance * (1.0 - chance),
            )
        });
        let departures = at.iter().zip(prior).map(|(&own, prior)| own + -prior);
        loglik - departures.map(|own| own * own).sum::<Jet<N>>() * (RIDGE / 2.0)
    });
    found.at
}

/// The nodes of some edges, scored in three ways.
struct Ranks {
    role: Role,
    /// In proportion to the expected edges.
    model: Vec<f64>,
    /// The intercept and slope of the log odds of any edge, on the logarithm of the expected edges.
    of_any: [f64; 2],
    degree: Vec<f64>,
    recent: Vec<f64>,
}

impl Ranks {
    fn new(edges: &[Event], [cut, horizon]: [f64; 2], role: Role, run: &Run) -> Self {
        let (nodes, last) = (node_count(edges), edges[edges.len() - 1].time);
        let (earlier, later) = split(edges, horizon);
        let stretch = earlier.last().map_or(horizon, |edge| last - edge.time);
        let known = features(earlier, stretch);
        let cases: Vec<_> = known.iter().zip(role.counts(later, known.len())).collect();
        let cases: Vec<_> = evenly(&cases, MOST_NODES).map(|(&case, _)| case).collect();

        // Without data, a node is expected to have as many edges as it lately had.
        let prior: [f64; FEATURES] = from_fn(|k| f64::from(k == 5 + role as usize));
        // The geometric law keeps the few most active nodes from setting the coefficients.
        let coefficients =
            regress(&cases, prior, run, |&(node, edges)| (*node, edges, edges + 1.0));
        let of_any = regress(&cases, [0.0, 1.0], run, |&(node, edges)| {
            ([1.0, dot(node, &coefficients)], edges.min(1.0), 1.0)
        });

        let present = features(edges, stretch);
        // The stretch holds its start, unless it holds edges at the cut.
        let start = if last < cut { (cut - horizon).next_down() } else { cut - horizon };
        let recent = edges.partition_point(|edge| edge.time <= start);
        Self {
            role,
            model: present.iter().map(|node| dot(node, &coefficients).exp()).collect(),
            of_any,
            degree: Role::Either.counts(edges, nodes),
            recent: role.counts(&edges[recent..], nodes),
        }
    }

    /// None if no old node had an edge.
    fn scores(&self, future: &[Event]) -> Option<RankingScores> {
        let edges = self.role.counts(future, self.model.len());
        let [model, degree, recent] =
            [&self.model, &self.degree, &self.recent].map(|merits| score(merits, &edges));
        Some(RankingScores { model: model?, degree: degree?, recent: recent? })
    }
}

fn descending(merits: &[f64]) -> Vec<usize> {
    let mut nodes: Vec<_> = (0..merits.len()).collect();
    nodes.sort_by(|&a, &b| merits[b].total_cmp(&merits[a]));
    nodes
}

fn score(merits: &[f64], edges: &[f64]) -> Option<RankingScore> {
    let (mut places, mut captured) = (merits.len() as f64 / 10.0, 0.0);
    let (mut active, mut idle, mut ordered) = (0.0, 0.0, 0.0);
    for tied in descending(merits).chunk_by(|&a, &b| merits[a] == merits[b]) {
        let size = tied.len() as f64;
        captured +=
            tied.iter().map(|&node| edges[node]).sum::<f64>() * (places / size).clamp(0.0, 1.0);
        places -= size;
        let with = tied.iter().filter(|&&node| edges[node] > 0.0).count() as f64;
        ordered += (active + with / 2.0) * (size - with);
        (active, idle) = (active + with, idle + size - with);
    }
    (active > 0.0).then(|| RankingScore {
        auc: (idle > 0.0).then(|| ordered / (active * idle)),
        top_tenth: captured / edges.iter().sum::<f64>(),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn ties_are_scored_as_if_broken_at_random() {
        let found = super::score(&[2.0, 2.0, 1.0, 1.0, 0.0], &[3.0, 0.0, 1.0, 0.0, 0.0]).unwrap();
        // Of the six pairs, three are in order and two are tied. A tenth is a quarter of the first two.
        assert_eq!((found.auc, found.top_tenth), (Some(4.0 / 6.0), 0.75 / 4.0));
    }
}
