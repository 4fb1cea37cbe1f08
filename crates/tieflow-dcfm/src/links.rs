//! The live links of one step, as a sorted list.

use tieflow_graph::WeightedGraph;

/// Two different actors, the lower first. Actors are numbered from 0 as they arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(u64);

impl Pair {
    /// The pair of two actors, in either order.
    pub fn new(a: usize, b: usize) -> Self {
        Self((a.min(b) as u64) << 32 | a.max(b) as u64)
    }

    /// The lower actor and the higher.
    pub fn actors(self) -> [usize; 2] {
        [(self.0 >> 32) as usize, self.0 as u32 as usize]
    }
}

/// A pair with a positive weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Who.
    pub pair: Pair,
    /// How strongly.
    pub weight: u64,
}

/// The graph of some pairs, without weights.
pub(crate) fn graph(actors: usize, pairs: impl Iterator<Item = Pair>) -> WeightedGraph {
    let ends = |pair: Pair| pair.actors().map(|actor| actor as u32).into();
    WeightedGraph::from_edges(actors, pairs.map(ends))
}

/// Each link's pair and weight.
pub(crate) fn weights(links: &[Link]) -> impl Iterator<Item = (Pair, u64)> {
    links.iter().map(|link| (link.pair, link.weight))
}

/// Each key of either of two ascending lists, with its value in both; the default where it is absent.
pub(crate) fn merge<K: Ord + Copy, A: Default, B: Default>(
    first: impl IntoIterator<Item = (K, A)>,
    second: impl IntoIterator<Item = (K, B)>,
) -> impl Iterator<Item = (K, A, B)> {
    let (mut first, mut second) = (first.into_iter().peekable(), second.into_iter().peekable());
    std::iter::from_fn(move || {
        let key = match (first.peek(), second.peek()) {
            (Some(&(a, _)), Some(&(b, _))) => a.min(b),
            (Some(&(key, _)), None) | (None, Some(&(key, _))) => key,
            (None, None) => return None,
        };
        let a = first.next_if(|entry| entry.0 == key).map(|entry| entry.1);
        let b = second.next_if(|entry| entry.0 == key).map(|entry| entry.1);
        Some((key, a.unwrap_or_default(), b.unwrap_or_default()))
    })
}

/// The links through which newcomers are introduced.
pub(crate) struct Friends {
    /// A host, a friend, and the share of the friend's weight that is with the host; ascending.
    arcs: Vec<(u32, u32, f64)>,
}

impl Friends {
    /// The friends of the actors for whom `is_host` holds.
    pub fn new(links: &[Link], actors: usize, is_host: impl Fn(usize) -> bool) -> Self {
        let (mut arcs, mut strength) = (Vec::new(), vec![0.0; actors]);
        for link in links {
            let ([a, b], weight) = (link.pair.actors(), link.weight as f64);
            for (host, friend) in [(a, b), (b, a)] {
                strength[friend] += weight;
                if is_host(host) {
                    arcs.push((host as u32, friend as u32, weight));
                }
            }
        }
        arcs.iter_mut().for_each(|(_, friend, weight)| *weight /= strength[*friend as usize]);
        arcs.sort_unstable_by_key(|&(host, friend, _)| (host, friend));
        Self { arcs }
    }

    /// A host's friends, each with the share of their weight that is with the host.
    pub fn of(&self, host: usize) -> impl Iterator<Item = (usize, f64)> {
        let later = &self.arcs[self.arcs.partition_point(|arc| (arc.0 as usize) < host)..];
        later
            .iter()
            .take_while(move |arc| arc.0 as usize == host)
            .map(|arc| (arc.1 as usize, arc.2))
    }

    /// Those who are `apart` from a newcomer who met `hosts`, ascending, each with its chance μ > 0
    /// of an introduction.
    pub fn chances(
        &self,
        hosts: impl IntoIterator<Item = usize>,
        apart: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let friends = hosts.into_iter().flat_map(|host| self.of(host));
        let mut chances: Vec<_> = friends.filter(|&(friend, _)| apart(friend)).collect();
        chances.sort_by_key(|&(friend, _)| friend);
        chances.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 = (kept.1 + next.1).min(1.0);
            }
            is_same
        });
        chances
    }
}
