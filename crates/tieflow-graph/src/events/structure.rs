//! Clustering and distances of an undirected graph, whatever its weights.

use super::WeightedGraph;

impl WeightedGraph {
    /// For each node, the share of its pairs of neighbours that are adjacent; 0 below degree 2.
    /// The shares are incomplete if `is_cancelled` was ever true.
    pub fn local_clustering(&self, is_cancelled: impl Fn() -> bool) -> Vec<f64> {
        let nodes = self.node_count();
        let degree = |node: usize| self.neighbors(node).len();
        // Pointing each edge to its end of higher degree finds a triangle once, and keeps the lists of hubs short.
        let mut upward = Self::with_capacity(nodes, self.edge_count());
        for a in 0..nodes {
            let is_above = |&&b: &&u32| (degree(b as usize), b as usize) > (degree(a), a);
            upward.push_node(self.neighbors(a).iter().filter(is_above).map(|&b| (b, 1)));
        }
        let (mut triangles, mut marked_by) = (vec![0_u64; nodes], vec![u32::MAX; nodes]);
        for a in (0..nodes).take_while(|a| a % 64 != 0 || !is_cancelled()) {
            upward.neighbors(a).iter().for_each(|&b| marked_by[b as usize] = a as u32);
            for &b in upward.neighbors(a) {
                for &c in upward.neighbors(b as usize) {
                    if marked_by[c as usize] == a as u32 {
                        [a, b as usize, c as usize].iter().for_each(|&node| triangles[node] += 1);
                    }
                }
            }
        }
        let pairs = |node: usize| (degree(node) * degree(node).saturating_sub(1) / 2).max(1);
        (0..nodes).map(|node| triangles[node] as f64 / pairs(node) as f64).collect()
    }

    /// At place `h - 1`, the number of pairs of a source and a node that are `h` hops apart.
    pub fn distance_counts(&self, sources: impl IntoIterator<Item = usize>) -> Vec<u64> {
        let (mut counts, mut seen, mut queue) = (vec![], vec![false; self.node_count()], vec![]);
        for source in sources {
            seen[source] = true;
            queue.push(source as u32);
            let mut frontier = 0..1;
            for hop in 0.. {
                for place in frontier.clone() {
                    let neighbors = self.neighbors(queue[place] as usize).iter();
                    queue.extend(
                        neighbors.filter(|&&b| !std::mem::replace(&mut seen[b as usize], true)),
                    );
                }
                frontier = frontier.end..queue.len();
                if frontier.is_empty() {
                    break;
                }
                counts.resize(counts.len().max(hop + 1), 0);
                counts[hop] += frontier.len() as u64;
            }
            queue.drain(..).for_each(|node| seen[node as usize] = false);
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_with_a_tail_and_an_isolate() {
        let graph = WeightedGraph::from_edges(6, [(0, 1), (2, 1), (0, 2), (2, 3), (3, 4), (1, 0)]);
        assert_eq!(graph.weight(0, 1), 2);
        assert_eq!(graph.local_clustering(|| false), [1.0, 1.0, 1.0 / 3.0, 0.0, 0.0, 0.0]);
        assert_eq!(graph.distance_counts(0..6), [10, 6, 4]);
        assert!(graph.distance_counts([5]).is_empty());
    }
}
