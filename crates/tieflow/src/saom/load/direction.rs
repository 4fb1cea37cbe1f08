//! Whether a network that is read as directed has each of its undirected ties once.

use tieflow_graph::{Digraph, Network};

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
