//! All the paper's measures, for the window and for each ego and pair.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Correlation, mean, t_test_above_zero};

use crate::betweenness::Betweenness;
use crate::error::Error;
use crate::links::TieRule;
use crate::neighborhood::Overlap;
use crate::pair_count::PairCount;
use crate::study::{LinkMeasures, Study, pairs_among, ratio};

/// The measures of one window. `None` is undefined.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Measures {
    /// The tie rule that was used.
    pub ties: TieRule,
    /// The distinct contacts between two people.
    pub contacts: usize,
    /// The rows dropped for being of a person with themselves.
    pub self_contacts_dropped: usize,
    /// The rows dropped for having the same time and pair as another.
    pub repeats_dropped: usize,
    /// The people with a contact.
    pub nodes: usize,
    /// The unbroken runs of one pair's contacts.
    pub records: usize,
    /// The pairs with a record.
    pub edges: usize,
    /// The measures of the links alone.
    #[serde(flatten)]
    pub links: LinkMeasures,
    /// The correlation of `CC_L` and `W_L` over all pairs.
    pub rho_ccl_wl: Option<f64>,
    /// The correlation of `CC_L` and `W_CL` over all pairs.
    pub rho_ccl_wcl: Option<f64>,
    /// The correlation of betweenness and `W_CL` over the edges.
    pub rho_betweenness_wcl: Option<f64>,
    /// The nodes that betweenness was computed from. If fewer than `nodes`, it is an estimate.
    pub betweenness_sources: usize,
    /// The mean of the egos' precision.
    pub ego_precision: Option<f64>,
    /// The mean of the egos' recall.
    pub ego_recall: Option<f64>,
    /// The mean circle rate.
    pub cr_mean: Option<f64>,
    /// The mean clustering coefficient of the egos that have a circle rate.
    pub cc_mean: Option<f64>,
    /// Their mean weighted clustering coefficient.
    pub wcc_mean: Option<f64>,
    /// The paired t of the circle rate against clustering.
    pub t_cr_cc: Option<f64>,
    /// Its one-sided p-value.
    pub p_cr_cc: Option<f64>,
    /// The paired t of the circle rate against weighted clustering.
    pub t_cr_wcc: Option<f64>,
    /// Its one-sided p-value.
    pub p_cr_wcc: Option<f64>,
}

/// One ego. `None` is undefined.
#[derive(Clone, Debug)]
pub struct EgoRow<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its partners.
    pub degree: usize,
    /// Its records.
    pub strength: usize,
    /// Its circle links.
    pub links: u64,
    /// Its self links.
    pub self_links: u64,
    /// The entropy of its partner, in bits.
    pub h1: f64,
    /// The same, given the partner before.
    pub h2: f64,
    /// The share of its links that are self links.
    pub scr: Option<f64>,
    /// How many of its linked pairs are edges, with self links counted as half an error each.
    pub precision: Option<f64>,
    /// The share of the edges among its partners that it links.
    pub recall: Option<f64>,
    /// The circle rate: the share of its linked pairs that are edges.
    pub cr: Option<f64>,
    /// The share of the pairs of its partners that are edges.
    pub cc: Option<f64>,
    /// The same, weighted by its records with them (Barrat et al. 2004).
    pub wcc: Option<f64>,
}

/// One pair that is an edge or has a circle link.
#[derive(Clone, Debug)]
pub struct PairRow<'a> {
    /// The two ids.
    pub ids: [&'a str; 2],
    /// Its records.
    pub w_l: u32,
    /// Its circle links.
    pub w_cl: u32,
    /// Its common neighbours as a share of the neighbours of either.
    pub cc_l: f64,
    /// Its betweenness, if it is an edge.
    pub betweenness: Option<f64>,
}

/// A [`Study`] with everything measured.
pub struct Analysis<'a> {
    /// The window's measures.
    pub measures: Measures,
    /// Each ego's triangles: counted, and weighted by its two edges in each.
    triangles: Vec<[f64; 2]>,
    study: &'a Study<'a>,
    betweenness: Betweenness,
}

/// The edges of this many nodes are summed together, whatever the threads.
const BLOCK: usize = 256;

/// Sums over one block of pairs.
#[derive(Default)]
struct Clustering {
    with_w_l: Correlation,
    with_w_cl: Correlation,
    /// The edges that are in a triangle, as `[a, b, weight, common neighbours]`.
    closed: Vec<[u32; 4]>,
}

impl Study<'_> {
    /// Adds the measures of clustering and betweenness, which cost more than the links.
    pub fn analyse(&self) -> Result<Analysis<'_>, Error> {
        let (graph, nodes) = (&self.graph, self.graph.node_count());
        let blocks = self.fold_overlaps(
            &[],
            Clustering::default,
            |sums, a, b, &Overlap { w_l, w_cl, common, .. }| {
                let cc_l = self.edge_clustering(a, b, common);
                sums.with_w_l.add(cc_l, w_l.into());
                sums.with_w_cl.add(cc_l, w_cl.into());
                sums.closed
                    .extend((w_l > 0 && common > 0).then_some([a as u32, b as u32, w_l, common]));
            },
        )?;
        let add_blocks = || {
            let (mut clustering, mut triangles) = (Clustering::default(), vec![[0.0; 2]; nodes]);
            for block in blocks {
                clustering.with_w_l.merge(&block.with_w_l);
                clustering.with_w_cl.merge(&block.with_w_cl);
                for (node, w_l, common) in
                    block.closed.into_iter().flat_map(|[a, b, w, c]| [(a, w, c), (b, w, c)])
                {
                    // Each triangle at a node is seen from its two edges there.
                    triangles[node as usize][0] += 0.5 * f64::from(common);
                    triangles[node as usize][1] += f64::from(w_l) * f64::from(common);
                }
            }
            (clustering, triangles, self.link_measures())
        };
        let ((clustering, triangles, links), betweenness) =
            self.run.complete(|| rayon::join(add_blocks, || self.betweenness()))?;
        let (betweenness, with_betweenness) = betweenness?;
        let egos = || self.ego_rows(&triangles);

        let rated = || egos().filter_map(|ego| Some([ego.cr?, ego.cc?, ego.wcc?]));
        let [cr_mean, cc_mean, wcc_mean] = [0, 1, 2].map(|k| mean(rated().map(|rates| rates[k])));
        let test = |k: usize| {
            t_test_above_zero(&rated().map(|rates| rates[0] - rates[k]).collect::<Vec<_>>())
        };
        let [(t_cr_cc, p_cr_cc), (t_cr_wcc, p_cr_wcc)] = [1, 2].map(|k| test(k).unzip());
        let measures = Measures {
            ties: self.settings.ties,
            contacts: self.records.contacts,
            self_contacts_dropped: self.records.self_contacts,
            repeats_dropped: self.records.repeats,
            nodes,
            records: egos().map(|ego| ego.strength).sum::<usize>() / 2,
            edges: graph.edge_count(),
            links,
            rho_ccl_wl: clustering.with_w_l.among(pairs_among(nodes)),
            rho_ccl_wcl: clustering.with_w_cl.among(pairs_among(nodes)),
            rho_betweenness_wcl: with_betweenness.among(graph.edge_count() as u64),
            betweenness_sources: betweenness.sources,
            ego_precision: mean(egos().filter_map(|ego| ego.precision)),
            ego_recall: mean(egos().filter_map(|ego| ego.recall)),
            cr_mean,
            cc_mean,
            wcc_mean,
            t_cr_cc,
            p_cr_cc,
            t_cr_wcc,
            p_cr_wcc,
        };
        Ok(Analysis { measures, triangles, study: self, betweenness })
    }

    /// The betweenness, and its correlation with `W_CL`.
    fn betweenness(&self) -> Result<(Betweenness, Correlation), Error> {
        let (graph, mut all) = (&self.graph, Correlation::default());
        let betweenness = Betweenness::new(graph, &self.run)?;
        let sum = |nodes: Vec<usize>| {
            let mut sums = Correlation::default();
            for a in nodes.into_iter().take_while(|_| !self.run.is_cancelled()) {
                let linked = self.linked.weights.above(a);
                for b in graph.neighbors(a).iter().map(|&b| b as usize).filter(|&b| b > a) {
                    let value = betweenness.of(graph, a, b).unwrap_or_default();
                    sums.add(value, PairCount::of(linked, b).into());
                }
            }
            sums
        };
        let blocks = (0..graph.node_count()).into_par_iter().chunks(BLOCK).map(sum);
        blocks.collect::<Vec<_>>().iter().for_each(|block| all.merge(block));
        Ok((betweenness, all))
    }

    fn ego_rows(&self, triangles: &[[f64; 2]]) -> impl Iterator<Item = EgoRow<'_>> {
        triangles.iter().enumerate().map(|(ego, &sums)| self.ego_row(ego, sums))
    }

    fn ego_row(&self, ego: usize, [triangles, weighted_triangles]: [f64; 2]) -> EgoRow<'_> {
        let links = &self.linked.egos[ego];
        let (degree, strength) = (self.graph.neighbors(ego).len(), self.timelines.of(ego).len());
        let (hits, pairs) = (f64::from(links.hits), f64::from(links.pairs));
        let is_scored = links.links > 0 && triangles > 0.0;
        EgoRow {
            id: self.id(ego),
            degree,
            strength,
            links: links.links,
            self_links: links.self_links,
            h1: links.h1,
            h2: links.h2,
            scr: links.scr(),
            precision: is_scored.then(|| hits / (pairs + 0.5 * f64::from(links.repeated_partners))),
            recall: is_scored.then(|| hits / triangles),
            cr: ratio(hits, pairs),
            cc: ratio(triangles, pairs_among(degree) as f64),
            wcc: ratio(weighted_triangles, (strength * (degree - 1)) as f64),
        }
    }
}

impl<'a> Analysis<'a> {
    /// Each ego, in the order of the ids.
    pub fn egos(&self) -> impl Iterator<Item = EgoRow<'a>> {
        self.study.ego_rows(&self.triangles)
    }

    /// The betweenness and `W_CL` of one in every `stride` edges.
    pub fn edges(&self, stride: usize) -> impl Iterator<Item = (f64, u32)> + '_ {
        let Study { graph, linked, .. } = self.study;
        graph.edges().step_by(stride.max(1)).filter_map(|(a, b, _)| {
            Some((self.betweenness.of(graph, a, b)?, PairCount::of(linked.weights.above(a), b)))
        })
    }

    /// Each pair that is an edge or has a circle link, in the order of the ids.
    pub fn pairs(&self) -> impl Iterator<Item = PairRow<'a>> + '_ {
        let (study, graph) = (self.study, &self.study.graph);
        study.linked.weights.beside(graph).map(move |(a, b, w_l, w_cl)| {
            let (few, many) =
                if graph.arcs(a).len() < graph.arcs(b).len() { (a, b) } else { (b, a) };
            let common = graph
                .neighbors(few)
                .iter()
                .filter(|&&h| graph.arc(many, h as usize).is_some())
                .count();
            let cc_l = study.edge_clustering(a, b, common as u32);
            PairRow {
                ids: [study.id(a), study.id(b)],
                w_l,
                w_cl,
                cc_l,
                betweenness: self.betweenness.of(graph, a, b),
            }
        })
    }
}
