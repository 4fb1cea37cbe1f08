//! Predicting ties from circle links, beside three usual baselines.

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::Error;
use crate::neighborhood::Overlap;
use crate::ranking::{Performance, Ranking};
use crate::study::{Study, pairs_among};

/// A score of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Predictor {
    /// Its circle links.
    Wcl,
    /// Its common neighbours.
    CommonNeighbours,
    /// The sum of `1 / ln(degree)` over them.
    AdamicAdar,
    /// The sum of `1 / degree` over them.
    ResourceAllocation,
}

impl Predictor {
    const ALL: [Self; 4] =
        [Self::Wcl, Self::CommonNeighbours, Self::AdamicAdar, Self::ResourceAllocation];

    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wcl => "W_CL",
            Self::CommonNeighbours => "common neighbours",
            Self::AdamicAdar => "Adamic-Adar",
            Self::ResourceAllocation => "resource allocation",
        }
    }

    fn score(self, overlap: &Overlap) -> f64 {
        match self {
            Self::Wcl => overlap.w_cl.into(),
            Self::CommonNeighbours => overlap.common.into(),
            Self::AdamicAdar => overlap.adamic_adar,
            Self::ResourceAllocation => overlap.resource_allocation,
        }
    }
}

/// Each predictor's AUC for telling the window's own edges from its other pairs.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[expect(missing_docs, reason = "one for each `Predictor`")]
pub struct Baselines {
    pub auc_wcl: Option<f64>,
    pub auc_common_neighbours: Option<f64>,
    pub auc_adamic_adar: Option<f64>,
    pub auc_resource_allocation: Option<f64>,
}

/// Which pairs a forecast is about, among the people who are in both windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Candidates {
    /// Those that were no edge in the first window.
    New,
    /// All.
    All,
}

/// How well one predictor, computed on one window, finds the edges of a later one.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Forecast {
    /// The kind of pair.
    pub candidates: Candidates,
    /// The number of such pairs.
    pub pairs: u64,
    /// Those that are edges of the later window.
    pub ties: u64,
    /// The predictor.
    pub predictor: Predictor,
    /// How it did.
    #[serde(flatten)]
    pub performance: Performance,
}

impl Study<'_> {
    /// Ranks the pairs for which `outcome` has an answer, of which `totals` are false and true.
    fn rank(
        &self,
        totals: [u64; 2],
        outcome: impl Fn(usize, usize, &Overlap) -> Option<bool> + Sync,
    ) -> Result<[Performance; 4], Error> {
        let blocks = self.fold_overlaps(<[Ranking; 4]>::default, |rankings, a, b, overlap| {
            if let Some(is_true) = outcome(a, b, overlap) {
                rankings
                    .iter_mut()
                    .zip(Predictor::ALL)
                    .for_each(|(r, p)| r.add(p.score(overlap), is_true));
            }
        })?;
        let mut rankings = <[Ranking; 4]>::default();
        for block in blocks {
            self.run.check()?;
            rankings.iter_mut().zip(block).for_each(|(ranking, part)| ranking.merge(part));
        }
        let [a, b, c, d] =
            rankings.map(|ranking| self.run.check().map(|()| ranking.performance(totals)));
        Ok([a?, b?, c?, d?])
    }

    /// Compares the predictors on this window's own edges.
    pub fn baselines(&self) -> Result<Baselines, Error> {
        let edges = self.graph.edge_count() as u64;
        let totals = [pairs_among(self.graph.node_count()) - edges, edges];
        let [auc_wcl, auc_common_neighbours, auc_adamic_adar, auc_resource_allocation] = self
            .rank(totals, |_, _, overlap| Some(overlap.w_l > 0))?
            .map(|performance| performance.auc);
        Ok(Baselines { auc_wcl, auc_common_neighbours, auc_adamic_adar, auc_resource_allocation })
    }

    /// Compares the predictors on the edges of a later window. People are matched by id.
    pub fn forecast(&self, later: &Study) -> Result<Vec<Forecast>, Error> {
        let places: foldhash::HashMap<_, _> =
            (0..later.graph.node_count()).map(|node| (later.id(node), node)).collect();
        let place: Vec<_> =
            (0..self.graph.node_count()).map(|node| places.get(self.id(node)).copied()).collect();
        let becomes_edge =
            |a: usize, b: usize| Some(later.graph.arc(place[a]?, place[b]?).is_some());

        let mut stays = vec![false; later.graph.node_count()];
        place.iter().flatten().for_each(|&node| stays[node] = true);
        let all_pairs = pairs_among(place.iter().flatten().count());
        let all_ties = later.graph.edges().filter(|&(a, b, _)| stays[a] && stays[b]).count() as u64;
        let old = || self.graph.edges().filter_map(|(a, b, _)| becomes_edge(a, b));
        let (old_pairs, old_ties) =
            (old().count() as u64, old().filter(|&again| again).count() as u64);

        let mut forecasts = Vec::new();
        for (candidates, pairs, ties) in [
            (Candidates::New, all_pairs - old_pairs, all_ties - old_ties),
            (Candidates::All, all_pairs, all_ties),
        ] {
            let outcome = |a, b, overlap: &Overlap| {
                becomes_edge(a, b).filter(|_| candidates == Candidates::All || overlap.w_l == 0)
            };
            let results = Predictor::ALL.into_iter().zip(self.rank([pairs - ties, ties], outcome)?);
            forecasts.extend(results.map(|(predictor, performance)| Forecast {
                candidates,
                pairs,
                ties,
                predictor,
                performance,
            }));
        }
        Ok(forecasts)
    }
}
