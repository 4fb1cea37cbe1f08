//! Scoring a sample of the edges where all of them would cost too much.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Run, Stream};

use crate::limits;

/// The cost of all edges is judged from this many.
const PILOT: usize = 1024;

/// How many of the edges between existing nodes were scored, where not all were.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Sample {
    /// Those drawn, at random and without replacement.
    pub edges: usize,
    /// All of them.
    pub of: usize,
}

/// At most `most` items at even steps, each with the number that it stands for.
pub(crate) fn evenly<T>(items: &[T], most: usize) -> impl Iterator<Item = (&T, f64)> {
    let taken = items.len().min(most);
    let weight = items.len() as f64 / taken as f64;
    (0..taken).map(move |k| (&items[((k as f64 + 0.5) * weight) as usize], weight))
}

/// An estimate of the total of several costs over the edges. It needs no seed.
pub(crate) fn total_costs<const N: usize>(
    edges: &[u32],
    run: &Run,
    mut costs: impl FnMut(u32) -> [f64; N],
) -> [f64; N] {
    evenly(edges, PILOT).take_while(|_| !run.is_cancelled()).fold(
        [0.0; N],
        |totals, (&edge, weight)| {
            let costs = costs(edge);
            std::array::from_fn(|k| totals[k] + weight * costs[k])
        },
    )
}

/// The edges to score, in order, if all of them would cost `load` times the limit.
pub(crate) fn affordable(
    edges: Vec<u32>,
    load: f64,
    mut stream: Stream,
) -> (Vec<u32>, Option<Sample>) {
    let size = (edges.len() as f64 * limits::SAMPLE_SHARE / load) as usize;
    let size = size.max(limits::SMALLEST_SAMPLE);
    if load <= 1.0 || size >= edges.len() {
        return (edges, None);
    }
    let places = rand::seq::index::sample(&mut stream, edges.len(), size);
    let mut drawn: Vec<_> = places.into_iter().map(|place| edges[place]).collect();
    drawn.sort_unstable();
    (drawn, Some(Sample { edges: size, of: edges.len() }))
}
