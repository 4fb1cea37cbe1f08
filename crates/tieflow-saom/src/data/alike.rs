//! One centring for groups that each have a model of their own, so that a parameter means the same
//! in all.

use tieflow_graph::Panel;
use tieflow_stats::mean;

use super::attribute::{mean_similarity, variance};
use super::check::period_count;
use super::{Column, Data, Period, Trend, Turnover, dyadic};
use crate::state::{NetworkCentring, Scale};

/// The constants of all groups together. Those of a single group are its own.
pub(crate) struct Alike {
    scales: Vec<Scale>,
    pub(super) networks: Vec<NetworkCentring>,
    pub(super) dyadic_means: Vec<f64>,
    /// By period within a group, and by variable.
    trends: Vec<Vec<Trend>>,
}

/// The mean of a constant of the groups, in which each counts for its actors and waves.
fn weighted(groups: &[&Data], constant: impl Fn(&Data) -> f64) -> f64 {
    let weight = |data: &Data| (data.actors * (data.periods.len() + 1)) as f64;
    let total: f64 = groups.iter().map(|data| weight(data)).sum();
    groups.iter().map(|data| weight(data) / total * constant(data)).sum()
}

fn scale(groups: &[&Data], index: usize) -> Scale {
    let scales = || groups.iter().map(|data| data.scale(index));
    let lowest = scales().map(|own| own.lowest).fold(f64::INFINITY, f64::min);
    let range = scales().map(|own| own.lowest - lowest + own.range).fold(0.0, f64::max);
    let starts = groups.iter().flat_map(|data| data.columns[index].starts(data.periods.len()));
    let (starts, first): (Vec<_>, _) = (starts.cloned().collect(), groups[0].scale(index));
    Scale {
        lowest,
        range,
        mean: if first.changes {
            weighted(groups, |data| data.scale(index).mean)
        } else {
            first.mean
        },
        mean_similarity: mean_similarity(&starts, range),
        variance: variance(&starts),
        ..first
    }
}

impl Alike {
    /// `groups` are the panels as they were centred apart.
    pub fn new(panels: &[Panel], groups: &[&Data]) -> Self {
        let network = |x: usize| {
            let of =
                |get: fn(&NetworkCentring) -> f64| weighted(groups, |data| get(&data.centring[x]));
            NetworkCentring {
                outdegree: of(|own| own.outdegree),
                indegree: of(|own| own.indegree),
                mutual_degree: of(|own| own.mutual_degree),
                shared_choices: of(|own| own.shared_choices),
                disagreement: of(|own| own.disagreement),
                incoming_disagreement: of(|own| own.incoming_disagreement),
            }
        };
        let dyadic_mean = |w: usize| {
            let periods = panels.iter().flat_map(|panel| {
                dyadic::known(&panel.dyadic[w], period_count(panel).unwrap_or_default())
            });
            mean(periods.flatten()).unwrap_or(0.0)
        };
        // A small group may by chance change in one direction only, so all of them must.
        let trend = |m: usize, v: usize| {
            let own = groups.iter().filter_map(|data| Some(data.periods.get(m)?.turnover[v]));
            let add = |sum: Turnover, own: Turnover| Turnover {
                up: sum.up + own.up,
                down: sum.down + own.down,
                undone: sum.undone + own.undone,
                ..sum
            };
            own.reduce(add).map_or(Trend::Both, Turnover::trend)
        };
        let periods = groups.iter().map(|data| data.periods.len()).max().unwrap_or(0);
        let variables = 0..groups[0].periods[0].turnover.len();
        Self {
            scales: (0..groups[0].columns.len()).map(|index| scale(groups, index)).collect(),
            networks: (0..groups[0].centring.len()).map(network).collect(),
            dyadic_means: (0..panels[0].dyadic.len()).map(dyadic_mean).collect(),
            trends: (0..periods)
                .map(|m| variables.clone().map(|v| trend(m, v)).collect())
                .collect(),
        }
    }

    pub(super) fn rescale(&self, columns: &mut [Column]) {
        for (column, &scale) in columns.iter_mut().zip(&self.scales) {
            // Covariates have one mean already.
            if scale.changes { column.rescale(scale) } else { column.scale = scale }
        }
    }

    pub(super) fn set_trends(&self, periods: &mut [Period]) {
        for (period, trends) in periods.iter_mut().zip(&self.trends) {
            trends.iter().enumerate().for_each(|(variable, &trend)| period.impose(variable, trend));
        }
    }
}
