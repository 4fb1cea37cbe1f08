//! Descriptive statistics of a panel, with nothing filled in.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::{Behavior, ContinuousBehavior, Network, Panel, TieValue, Wave};
use tieflow_stats::central_moment;

use super::DataError;
use crate::data::{Trend, Turnover, notes_of, period_count};

/// A panel, wave by wave and period by period.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Description {
    /// Its name, where it is one of several groups.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// The number of actors.
    pub actors: usize,
    /// The networks.
    pub networks: Vec<Described<NetworkWave, NetworkChange>>,
    /// The ordinal behaviours.
    pub behaviors: Vec<Described<BehaviorWave, BehaviorChange>>,
    /// The continuous behaviours.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub continuous: Vec<Described<ContinuousWave, ContinuousChange>>,
    /// The actor covariates, then the dyadic ones.
    pub covariates: Vec<CovariateSummary>,
    /// What is doubtful in the data, including the [notes](Panel::notes) of their readers.
    pub notes: Vec<String>,
}

/// The description of a study's data.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Descriptions {
    /// Of a lone panel.
    Panel(Description),
    /// Of named groups.
    Groups {
        /// Each of them.
        groups: Vec<Description>,
    },
}

/// One dependent variable.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Described{W}")]
pub struct Described<W, P> {
    /// Its name.
    pub name: String,
    /// Each wave.
    pub waves: Vec<W>,
    /// Each period.
    pub periods: Vec<P>,
}

/// A network at one wave.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NetworkWave {
    /// Ties, structural ones included.
    pub ties: usize,
    /// Ties per actor.
    pub mean_degree: f64,
    /// Pairs with both ties; none in a two-mode network.
    pub mutual: Option<usize>,
    /// Pairs with one tie and one observed absence; likewise.
    pub asymmetric: Option<usize>,
    /// Missing tie variables.
    pub missing: usize,
    /// Structural zeros and ones.
    pub structural: usize,
}

/// A network's turnover, among the tie variables that are observed and free at both waves.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NetworkChange {
    /// Ties at the second wave only.
    pub created: usize,
    /// Ties at the first wave only.
    pub dissolved: usize,
    /// Ties at both.
    pub kept: usize,
    /// Ties at both as a share of ties at either, if there are any.
    pub jaccard: Option<f64>,
    /// The directions of change.
    pub trend: Trend,
}

/// A behaviour at one wave.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BehaviorWave {
    /// The mean score, if any is observed.
    pub mean: Option<f64>,
    /// The number of actors with each score.
    pub counts: BTreeMap<i32, usize>,
    /// Actors with no score.
    pub missing: usize,
}

/// A behaviour's change, among the actors observed at both waves.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct BehaviorChange {
    /// Actors who went up.
    pub up: usize,
    /// Actors who went down.
    pub down: usize,
    /// Actors who stayed.
    pub same: usize,
    /// The directions of change.
    pub trend: Trend,
}

/// A continuous behaviour at one wave.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ContinuousWave {
    /// The mean, if any value is observed.
    pub mean: Option<f64>,
    /// The standard deviation, if two are.
    pub sd: Option<f64>,
    /// The lowest value.
    pub lowest: Option<f64>,
    /// The highest value.
    pub highest: Option<f64>,
    /// Actors with no value.
    pub missing: usize,
}

/// A continuous behaviour's change, among the actors observed at both waves.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ContinuousChange {
    /// Their number.
    pub actors: usize,
    /// The mean change.
    pub mean: Option<f64>,
    /// Its standard deviation.
    pub sd: Option<f64>,
}

/// A covariate over all its columns or matrices.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CovariateSummary {
    /// Its name.
    pub name: String,
    /// The words that its values 0, 1, ... stand for, if any.
    pub categories: Vec<String>,
    /// The lowest value, if any is observed.
    pub lowest: Option<f64>,
    /// The mean.
    pub mean: Option<f64>,
    /// The highest value.
    pub highest: Option<f64>,
    /// Missing values.
    pub missing: usize,
}

/// Describes a panel whose variables agree on actors and waves.
pub fn describe(panel: &Panel) -> Result<Description, DataError> {
    let periods = period_count(panel).map_err(|error| error.in_group(panel))?;
    let actor_covariates = (panel.covariates.iter()).map(|v| CovariateSummary {
        categories: v.categories.clone(),
        ..summarise(&v.name, v.periods.iter().take(periods).flatten().copied())
    });
    let dyadic = panel.dyadic.iter().map(|w| {
        let values = (0..w.periods.len().min(periods)).flat_map(|m| w.values(m));
        summarise(&w.name, values.map(|value| (!value.is_nan()).then_some(value)))
    });
    Ok(Description {
        group: panel.group.clone(),
        actors: panel.actors.len(),
        networks: panel.networks.iter().map(network).collect(),
        behaviors: panel.behaviors.iter().map(behavior).collect(),
        continuous: panel.continuous.iter().map(continuous).collect(),
        covariates: actor_covariates.chain(dyadic).collect(),
        notes: notes_of([panel]),
    })
}

fn network(network: &Network) -> Described<NetworkWave, NetworkChange> {
    let wave = |wave: &Wave| {
        let ties = wave.ties();
        let answered = |value: fn(TieValue) -> bool| {
            ties.ties().filter(|&(i, j)| value(wave.get(j, i))).count()
        };
        let is_tie = |value| matches!(value, TieValue::Observed(true) | TieValue::Structural(true));
        let answers = (!ties.is_two_mode())
            .then(|| (answered(is_tie), answered(|value| value == TieValue::Missing)));
        NetworkWave {
            ties: ties.tie_count(),
            mean_degree: ties.tie_count() as f64 / ties.actor_count() as f64,
            mutual: answers.map(|(returned, _)| returned / 2),
            asymmetric: answers.map(|(returned, unknown)| ties.tie_count() - returned - unknown),
            missing: wave.missing().tie_count(),
            structural: wave.structural().tie_count(),
        }
    };
    let period = |pair: &[Wave]| {
        let count = |from: &Wave, to: &Wave, present| {
            let observed = [TieValue::Observed(true), TieValue::Observed(present)];
            from.ties().ties().filter(|&(i, j)| [from.get(i, j), to.get(i, j)] == observed).count()
        };
        let (created, dissolved) =
            (count(&pair[1], &pair[0], false), count(&pair[0], &pair[1], false));
        let kept = count(&pair[0], &pair[1], true);
        let ever = created + dissolved + kept;
        let jaccard = (ever > 0).then(|| kept as f64 / ever as f64);
        let trend = Turnover::new(created, dissolved).trend();
        NetworkChange { created, dissolved, kept, jaccard, trend }
    };
    Described {
        name: network.name.clone(),
        waves: network.waves.iter().map(wave).collect(),
        periods: network.waves.windows(2).map(period).collect(),
    }
}

fn behavior(behavior: &Behavior) -> Described<BehaviorWave, BehaviorChange> {
    let wave = |scores: &Vec<Option<i32>>| {
        let summary = summarise("", scores.iter().map(|score| score.map(f64::from)));
        BehaviorWave {
            mean: summary.mean,
            counts: crate::data::frequencies(scores),
            missing: summary.missing,
        }
    };
    let period = |pair: &[Vec<Option<i32>>]| {
        let moves =
            pair[0].iter().zip(&pair[1]).filter_map(|(&before, &after)| Some(after?.cmp(&before?)));
        let [down, same, up] =
            [-1, 0, 1].map(|sign| moves.clone().filter(|&m| m as i8 == sign).count());
        BehaviorChange { up, down, same, trend: Turnover::new(up, down).trend() }
    };
    Described {
        name: behavior.name.clone(),
        waves: behavior.waves.iter().map(wave).collect(),
        periods: behavior.waves.windows(2).map(period).collect(),
    }
}

fn continuous(behavior: &ContinuousBehavior) -> Described<ContinuousWave, ContinuousChange> {
    let wave = |values: &Vec<Option<f64>>| {
        let CovariateSummary { mean, lowest, highest, missing, .. } =
            summarise("", values.iter().copied());
        let known: Vec<_> = values.iter().flatten().copied().collect();
        let count = known.len() as f64;
        let sd = (count > 1.0).then(|| (central_moment(&known, 2) * count / (count - 1.0)).sqrt());
        ContinuousWave { mean, sd, lowest, highest, missing }
    };
    let period = |pair: &[Vec<Option<f64>>]| {
        let changes = pair[0].iter().zip(&pair[1]).map(|(&before, &after)| Some(after? - before?));
        let ContinuousWave { mean, sd, missing, .. } = wave(&changes.collect());
        ContinuousChange { actors: pair[0].len() - missing, mean, sd }
    };
    Described {
        name: behavior.name.clone(),
        waves: behavior.waves.iter().map(wave).collect(),
        periods: behavior.waves.windows(2).map(period).collect(),
    }
}

fn summarise(name: &str, values: impl Iterator<Item = Option<f64>> + Clone) -> CovariateSummary {
    let known = values.clone().flatten();
    let count = known.clone().count();
    CovariateSummary {
        name: name.into(),
        categories: Vec::new(),
        lowest: known.clone().reduce(f64::min),
        mean: (count > 0).then(|| known.clone().sum::<f64>() / count as f64),
        highest: known.reduce(f64::max),
        missing: values.count() - count,
    }
}
