//! Telling a window's own edges from its other pairs, by circle links and three usual scores.

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::Error;
use crate::ranking::Ranking;
use crate::study::{Study, pairs_among};

/// Each score's AUC for telling the window's own edges from its other pairs.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[expect(missing_docs, reason = "the first four of `Predictor`")]
pub struct Baselines {
    pub auc_wcl: Option<f64>,
    pub auc_common_neighbours: Option<f64>,
    pub auc_adamic_adar: Option<f64>,
    pub auc_resource_allocation: Option<f64>,
}

impl Study<'_> {
    /// Compares the scores on this window's own edges.
    pub fn baselines(&self) -> Result<Baselines, Error> {
        let blocks =
            self.fold_overlaps(&[], <[Ranking; 4]>::default, |rankings, _, _, overlap| {
                for (ranking, score) in rankings.iter_mut().zip(overlap.scores()) {
                    ranking.add(score, overlap.w_l > 0);
                }
            })?;
        let edges = self.graph.edge_count() as u64;
        let totals = [pairs_among(self.graph.node_count()) - edges, edges];
        let [auc_wcl, auc_common_neighbours, auc_adamic_adar, auc_resource_allocation] =
            [0, 1, 2, 3].map(|k| {
                let parts = blocks.iter().map(|block| &block[k]);
                Ranking::merged(parts, &self.run).performance(totals).auc
            });
        self.run.check()?;
        Ok(Baselines { auc_wcl, auc_common_neighbours, auc_adamic_adar, auc_resource_allocation })
    }
}
