//! Pairs by their distance, from searches that each follow many sources as the bits of a word.

use tieflow_graph::Digraph;

use super::levels::{FAR, Frequencies};

/// Distances are from at most this many evenly spaced actors, and from fewer in a large group, as
/// each search visits everyone.
const SOURCES: usize = 500;
const VISITS: usize = 2_500_000;

fn linked(ties: &Digraph, actor: usize) -> impl Iterator<Item = usize> {
    ties.outgoing(actor).iter().chain(ties.incoming(actor).iter())
}

/// The pairs at each distance up to `hops`, those further apart, and those not connected.
pub(super) fn distances(ties: &Digraph, hops: usize) -> Frequencies {
    let actors = ties.actor_count();
    let stride = actors.div_ceil(SOURCES.min(VISITS / actors));
    let sources: Vec<_> = (0..actors).step_by(stride).collect();
    let within = match sources.len() {
        ..=64 => reach::<1>(ties, &sources, hops),
        65..=192 => reach::<3>(ties, &sources, hops),
        _ => reach::<{ SOURCES.div_ceil(64) }>(ties, &sources, hops),
    };
    let sizes = component_sizes(ties);
    let connected: f64 = sources.iter().map(|&source| sizes[source] as f64).sum();
    let steps = (1..).map(f64::from).zip(within.windows(2).map(|pair| pair[1] - pair[0]));
    let all = (sources.len() * actors) as f64;
    let rest = [(FAR, connected - within[within.len() - 1]), (f64::INFINITY, all - connected)];
    Frequencies(steps.chain(rest).collect())
}

/// The pairs of a source and an actor within 0, 1, ... hops, until there are no more.
fn reach<const WORDS: usize>(ties: &Digraph, sources: &[usize], hops: usize) -> Vec<f64> {
    let mut seen = vec![[0_u64; WORDS]; ties.actor_count()];
    for (bit, &source) in sources.iter().enumerate() {
        seen[source][bit / 64] = 1 << (bit % 64);
    }
    let (mut within, mut next) = (vec![sources.len() as f64], seen.clone());
    for _ in 0..hops {
        let mut pairs = 0;
        for (actor, own) in next.iter_mut().enumerate() {
            let join =
                |own: [u64; WORDS], other: usize| std::array::from_fn(|k| own[k] | seen[other][k]);
            *own = linked(ties, actor).fold(seen[actor], join);
            pairs += own.iter().map(|word| word.count_ones()).sum::<u32>();
        }
        if within.last() == Some(&pairs.into()) {
            break;
        }
        within.push(pairs.into());
        std::mem::swap(&mut seen, &mut next);
    }
    within
}

/// For each actor, the number of actors in its component.
fn component_sizes(ties: &Digraph) -> Vec<usize> {
    let (mut sizes, mut members) = (vec![0; ties.actor_count()], Vec::new());
    for first in 0..sizes.len() {
        if sizes[first] == 0 {
            sizes[first] = 1;
            members.push(first);
        }
        let mut searched = 0;
        while let Some(&actor) = members.get(searched) {
            let is_new = |&other: &usize| std::mem::replace(&mut sizes[other], 1) == 0;
            members.extend(linked(ties, actor).filter(is_new));
            searched += 1;
        }
        members.drain(..).for_each(|actor| sizes[actor] = searched);
    }
    sizes
}
