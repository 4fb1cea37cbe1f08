//! Whether a network that is read as directed has undirected ties in its files.

use tieflow_graph::{Digraph, Network, TieValue, Wave};

/// Whether every tie is returned.
pub(super) fn is_symmetric(x: &Network) -> bool {
    let is_returned = |ties: &Digraph| ties.ties().all(|(i, j)| ties.has_tie(j, i));
    x.nodes.is_none() && x.waves.iter().all(|wave| is_returned(wave.ties()))
}

/// Whether no tie of any wave is returned, though by chance some would be, or all ties follow one
/// order of the actors.
pub(in crate::saom) fn is_one_way(x: &Network) -> bool {
    let waves = || x.waves.iter().map(|wave| wave.ties());
    let has_mutual = |ties: &Digraph| ties.ties().any(|(i, j)| ties.has_tie(j, i));
    let is_telling = |ties: &Digraph| {
        let (count, actors) = (ties.tie_count(), ties.actor_count());
        // At random, half the square of the mean degree is the number of mutual pairs.
        count.pow(2) >= 10 * actors.pow(2) || count >= actors.max(10) && is_acyclic(ties)
    };
    x.nodes.is_none() && !waves().any(has_mutual) && waves().any(is_telling)
}

/// A wave of 20 ties or more that are all returned, where in another a quarter are not.
pub(in crate::saom) fn lone_symmetric_wave(x: &Network) -> Option<usize> {
    let counts = |wave: &Wave| {
        let is_one_way = |&(i, j): &(usize, usize)| wave.get(j, i) == TieValue::Observed(false);
        (wave.ties().ties().filter(is_one_way).count(), wave.ties().tie_count())
    };
    let counts: Vec<_> = x.waves.iter().filter(|_| x.nodes.is_none()).map(counts).collect();
    let is_directed = counts.iter().any(|&(one_way, all)| all >= 20 && 4 * one_way >= all);
    counts.iter().position(|&(one_way, all)| is_directed && all >= 20 && one_way == 0)
}

/// Whether the actors can all be taken away in turn, each when nobody who is left names it.
fn is_acyclic(ties: &Digraph) -> bool {
    let mut indegrees: Vec<_> = (0..ties.actor_count()).map(|j| ties.incoming(j).len()).collect();
    let mut free: Vec<_> = (0..indegrees.len()).filter(|&j| indegrees[j] == 0).collect();
    while let Some(i) = free.pop() {
        for j in ties.outgoing(i).iter() {
            indegrees[j] -= 1;
            free.extend((indegrees[j] == 0).then_some(j));
        }
    }
    indegrees.iter().all(|&indegree| indegree == 0)
}
