//! The measures of one ego's links.

use tieflow_graph::{Encounter, WeightedGraph};
use tieflow_stats::Run;

use crate::links::TieRule;
use crate::pair_count::PairCount;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EgoLinks {
    pub links: u64,
    pub self_links: u64,
    /// The distinct partners with a self link.
    pub repeated_partners: u32,
    /// The distinct unordered pairs of two partners that are linked.
    pub pairs: u32,
    /// Those of them that are edges.
    pub hits: u32,
    /// The entropy of the partner, in bits.
    pub h1: f64,
    /// The entropy of the next partner given the current one.
    pub h2: f64,
}

impl EgoLinks {
    /// The self circle rate.
    pub fn scr(&self) -> Option<f64> {
        (self.links > 0).then(|| self.self_links as f64 / self.links as f64)
    }

    /// The same among the cells of a symmetric matrix that marks the linked partners.
    pub fn distinct_scr(&self) -> Option<f64> {
        let repeated = f64::from(self.repeated_partners);
        (self.links > 0).then(|| repeated / (repeated + 2.0 * f64::from(self.pairs)))
    }
}

/// Buffers that one thread uses for ego after ego.
#[derive(Default)]
pub(crate) struct Linker {
    links: Vec<PairCount>,
}

impl Linker {
    /// Ego's measures, and its unordered pairs with the number of links of each.
    pub fn link(
        &mut self,
        graph: &WeightedGraph,
        ego: usize,
        timeline: &[Encounter],
        rule: TieRule,
        run: &Run,
    ) -> (EgoLinks, &[PairCount]) {
        let links = &mut self.links;
        links.clear();
        let mut merge_at = 1 << 20;
        rule.for_each_link(timeline, run, |a, b| {
            links.push(PairCount { a, b, count: 1 });
            // Large groups make the same links over and over.
            if links.len() == merge_at {
                PairCount::merge(links);
                merge_at = merge_at.max(2 * links.len());
            }
        });
        PairCount::merge(links);

        let mut measures =
            EgoLinks { h1: entropy(graph.weights(ego).iter().copied()), ..EgoLinks::default() };
        for from_one in links.chunk_by(|x, y| x.a == y.a) {
            let share =
                f64::from(graph.weight(ego, from_one[0].a as usize)) / timeline.len() as f64;
            measures.h2 += share * entropy(from_one.iter().map(|link| link.count));
        }
        links.retain_mut(|link| {
            measures.links += u64::from(link.count);
            if link.a == link.b {
                measures.self_links += u64::from(link.count);
                measures.repeated_partners += 1;
            }
            (link.a, link.b) = (link.a.min(link.b), link.a.max(link.b));
            link.a != link.b
        });
        PairCount::merge(links);
        measures.pairs = links.len() as u32;
        measures.hits = links
            .iter()
            .filter(|pair| graph.arc(pair.a as usize, pair.b as usize).is_some())
            .count() as u32;
        (measures, links)
    }
}

fn entropy(counts: impl Iterator<Item = u32> + Clone) -> f64 {
    let total: f64 = counts.clone().map(f64::from).sum();
    let mut bits = 0.0;
    // Counts come in runs of equal small numbers, and a logarithm is slow.
    let (mut last, mut term) = (0, 0.0);
    for count in counts {
        if count != last {
            (last, term) = (count, f64::from(count) / total * (total / f64::from(count)).log2());
        }
        bits += term;
    }
    bits
}
