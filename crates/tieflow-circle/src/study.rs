//! The links of one window, and the measures that need nothing else.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::{Records, Timelines, WeightedGraph, Window};
use tieflow_stats::{Cancelled, Correlation, Run, mean};

use crate::circle_weights::CircleWeights;
use crate::ego::EgoLinks;
use crate::error::Error;
use crate::limits;
use crate::links::{TieRule, consecutive_groups, order_groups};
use crate::settings::Settings;

/// The measures whose cost is in proportion to the records. `None` is undefined.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct LinkMeasures {
    /// All egos' links.
    pub circle_links: u64,
    /// Those from a partner to the same partner.
    pub self_circle_links: u64,
    /// The pairs with `W_CL > 0`.
    pub circle_pairs: usize,
    /// The mean entropy of an ego's partner, in bits.
    pub h1_mean: Option<f64>,
    /// The same, given the partner before.
    pub h2_mean: Option<f64>,
    /// The mean share of self links, over egos with a link.
    pub scr_mean: Option<f64>,
    /// The mean of that share times the degree.
    pub m0: Option<f64>,
    /// The same, if each distinct link counts once, and one between two partners in both directions.
    pub m0_distinct: Option<f64>,
    /// The correlation of `W_L` and `W_CL` over all pairs.
    pub rho_wl_wcl: Option<f64>,
    /// The share of the pairs with a circle link that are edges.
    pub global_precision: Option<f64>,
    /// The share of the edges that have a circle link.
    pub global_recall: Option<f64>,
}

/// The circle links of some timelines.
pub(crate) struct Linked {
    pub egos: Vec<EgoLinks>,
    pub weights: CircleWeights,
}

impl Linked {
    pub fn new(
        graph: &WeightedGraph,
        timelines: &Timelines,
        rule: TieRule,
        run: &Run,
    ) -> Result<Self, Cancelled> {
        let (weights, egos) = CircleWeights::new(graph, timelines, rule, |links| links, run)?;
        Ok(Self { egos, weights })
    }

    pub fn measures(&self, graph: &WeightedGraph) -> LinkMeasures {
        let (mut weights, mut found) = (Correlation::default(), 0_usize);
        for (_, _, w_l, w_cl) in self.weights.beside(graph) {
            weights.add(w_l.into(), w_cl.into());
            found += usize::from(w_l > 0 && w_cl > 0);
        }
        let (egos, circle_pairs) = (|| self.egos.iter(), self.weights.len());
        let m0 = |scr: fn(&EgoLinks) -> Option<f64>| {
            let scaled = |(i, ego)| Some(scr(ego)? * graph.neighbors(i).len() as f64);
            mean(egos().enumerate().filter_map(scaled))
        };
        LinkMeasures {
            circle_links: egos().map(|ego| ego.links).sum(),
            self_circle_links: egos().map(|ego| ego.self_links).sum(),
            circle_pairs,
            h1_mean: mean(egos().map(|ego| ego.h1)),
            h2_mean: mean(egos().map(|ego| ego.h2)),
            scr_mean: mean(egos().filter_map(EgoLinks::scr)),
            m0: m0(EgoLinks::scr),
            m0_distinct: m0(EgoLinks::distinct_scr),
            rho_wl_wcl: weights.among(pairs_among(graph.node_count())),
            global_precision: ratio(found as f64, circle_pairs as f64),
            global_recall: ratio(found as f64, graph.edge_count() as f64),
        }
    }
}

pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

pub(crate) fn pairs_among(nodes: usize) -> u64 {
    (nodes * nodes.saturating_sub(1) / 2) as u64
}

/// The records, aggregated graph and circle links of one window of contacts.
pub struct Study<'a> {
    pub(crate) window: Window<'a>,
    /// With the tie rule that is used.
    pub(crate) settings: Settings,
    pub(crate) step: f64,
    /// Without their starts, which the timelines replace.
    pub(crate) records: Records,
    pub(crate) timelines: Timelines,
    pub(crate) graph: WeightedGraph,
    pub(crate) linked: Linked,
    pub(crate) run: Run<'a>,
}

impl<'a> Study<'a> {
    /// Merges the contacts into records, and links each ego's partners. All that is asked of the
    /// study later has the seed, threads and monitor of `run`.
    pub fn new(window: Window<'a>, settings: &Settings, run: &Run<'a>) -> Result<Self, Error> {
        run.install(|| Self::link(window, settings, run))
    }

    fn link(window: Window<'a>, settings: &Settings, run: &Run<'a>) -> Result<Self, Error> {
        let settings = Settings { ties: settings.tie_rule(window.log()), ..*settings };
        let step = settings.step(window.log())?.0;
        run.check()?;
        let mut records = window.records(step);
        if records.contacts == 0 {
            return Err(Error::NoContacts);
        }
        run.check()?;
        let timelines =
            ordered_timelines(records.nodes.len(), &std::mem::take(&mut records.starts));
        run.check()?;
        let graph = timelines.par_aggregate();
        if settings.ties == TieRule::All {
            check_links(&graph, &timelines)?;
        }
        let linked = Linked::new(&graph, &timelines, settings.ties, run)?;
        Ok(Self { window, settings, step, records, timelines, graph, linked, run: run.clone() })
    }

    /// The longest pause within a record.
    pub fn step(&self) -> f64 {
        self.step
    }

    /// The measures that need only the links.
    pub fn link_measures(&self) -> LinkMeasures {
        self.linked.measures(&self.graph)
    }

    pub(crate) fn id(&self, node: usize) -> &'a str {
        &self.window.log().ids()[self.records.nodes[node] as usize]
    }
}

/// Refuses groups so large that linking all of each to all of the next takes too long, or too much memory.
fn check_links(graph: &WeightedGraph, timelines: &Timelines) -> Result<(), Error> {
    let (mut links, mut kept) = (0, 0);
    for ego in 0..timelines.node_count() {
        let groups = consecutive_groups(timelines.of(ego));
        let own: u64 = groups.map(|(group, next)| (group.len() * next.len()) as u64).sum();
        links += own;
        // Equal links are kept once, and up to four for each record are in proportion to the input.
        let distinct = own.min((graph.neighbors(ego).len() as u64).pow(2));
        kept += distinct.saturating_sub(4 * timelines.of(ego).len() as u64);
    }
    match (links > limits::LINKS, kept > limits::DISTINCT_LINKS) {
        (true, _) => Err(Error::TooManyLinks { links, which: "", limit: limits::LINKS }),
        (_, true) => Err(Error::TooManyLinks {
            links: kept,
            which: " distinct",
            limit: limits::DISTINCT_LINKS,
        }),
        _ => Ok(()),
    }
}

pub(crate) fn ordered_timelines(nodes: usize, starts: &[tieflow_graph::Event]) -> Timelines {
    let mut timelines = Timelines::par_new(nodes, starts);
    let each = timelines.each_mut().into_par_iter().with_min_len(256);
    each.enumerate().for_each(|(ego, timeline)| order_groups(ego, timeline));
    timelines
}
