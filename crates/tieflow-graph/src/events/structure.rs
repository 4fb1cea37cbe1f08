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
        let (mut sources, mut counts) = (sources.into_iter().fuse(), Vec::new());
        // A search follows 64 sources at once, as the bits of a word (Then et al. 2014). By node, the
        // words have those that have reached it at all, and those that have in the present hop.
        let (mut words, mut reached) = (vec![[0_u64; 2]; self.node_count()], Vec::new());
        loop {
            let bits = (0..u64::BITS).map(|bit| 1 << bit);
            let mut frontier: Vec<(u64, usize)> = bits.zip(&mut sources).collect();
            if frontier.is_empty() {
                return counts;
            }
            words.fill([0; 2]);
            frontier.iter().for_each(|&(bit, source)| words[source][0] |= bit);
            for hop in 0.. {
                for (bits, node) in frontier.drain(..) {
                    for &neighbor in self.neighbors(node) {
                        let [seen, new] = &mut words[neighbor as usize];
                        if *new == 0 && bits & !*seen != 0 {
                            reached.push(neighbor as usize);
                        }
                        *new |= bits & !*seen;
                        *seen |= bits;
                    }
                }
                if reached.is_empty() {
                    break;
                }
                let take = |node: usize| (std::mem::take(&mut words[node][1]), node);
                frontier.extend(reached.drain(..).map(take));
                counts.resize(counts.len().max(hop + 1), 0);
                counts[hop] +=
                    frontier.iter().map(|own| u64::from(own.0.count_ones())).sum::<u64>();
            }
        }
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
        assert_eq!(graph.distance_counts([4, 4]), [2, 2, 4]);
    }

    #[test]
    fn a_line_has_more_sources_than_one_search_follows() {
        let graph = WeightedGraph::from_edges(150, (1..150).map(|node| (node - 1, node)));
        let pairs: Vec<u64> = (1..150).map(|hops| 2 * (150 - hops)).collect();
        assert_eq!(graph.distance_counts(0..150), pairs);
    }
}
