//! That the variables of a panel fit together.

use std::collections::HashSet;

use tieflow_graph::{Actors, Digraph, Network, Panel, TieValue};

use super::{DataError, VariableError};
use crate::limits;
use crate::terms::{Rules, TieRule};

/// A variable's name and, for each wave or period, each length with the length that it must have.
type Shape<'a> = (&'a String, Vec<[[usize; 2]; 2]>);

/// The shapes of the dependent variables, and of the explanatory ones.
fn shapes(panel: &Panel) -> Result<[Vec<Shape<'_>>; 2], DataError> {
    let actors = panel.actors.len();
    let nodes = |name: &String, second_mode: &Option<String>| {
        let Some(network) = second_mode else { return Ok(actors) };
        let nodes =
            panel.networks.iter().find(|x| x.name == *network).and_then(|x| x.nodes.as_ref());
        nodes
            .map(Actors::len)
            .ok_or_else(|| DataError::variable(name, VariableError::SecondMode(network.clone())))
    };
    let (mut dependent, mut explanatory) = (Vec::new(), Vec::new());
    for x in &panel.networks {
        let alters = x.nodes.as_ref().map_or(actors, Actors::len);
        let is_misbuilt = |ties: &Digraph| ties.is_two_mode() != x.nodes.is_some();
        let graphs = x.waves.iter().map(|wave| wave.ties());
        if x.nodes.is_some() && !(1..=limits::NODES).contains(&alters)
            || graphs.clone().any(is_misbuilt)
        {
            return Err(DataError::variable(&x.name, VariableError::NodeCount(alters)));
        }
        let shape = |ties: &Digraph| [[ties.actor_count(), actors], [ties.alter_count(), alters]];
        dependent.push((&x.name, graphs.map(shape).collect()));
    }
    for z in &panel.behaviors {
        dependent.push((&z.name, z.waves.iter().map(|wave| [[wave.len(), actors]; 2]).collect()));
    }
    for z in &panel.continuous {
        dependent.push((&z.name, z.waves.iter().map(|wave| [[wave.len(), actors]; 2]).collect()));
    }
    for v in &panel.covariates {
        let nodes = nodes(&v.name, &v.second_mode)?;
        explanatory
            .push((&v.name, v.periods.iter().map(|values| [[values.len(), nodes]; 2]).collect()));
    }
    for w in &panel.dyadic {
        let nodes = nodes(&w.name, &w.second_mode)?;
        let sources = if w.among_nodes { nodes } else { actors };
        let shapes = w.periods.iter().map(|w| [[w.shape()[0], sources], [w.shape()[1], nodes]]);
        explanatory.push((&w.name, shapes.collect()));
    }
    Ok([dependent, explanatory])
}

/// The number of periods of a panel whose variables agree on actors and waves.
pub(crate) fn period_count(panel: &Panel) -> Result<usize, DataError> {
    let [dependent, explanatory] = shapes(panel)?;
    let (first, waves) = dependent.first().ok_or(DataError::NoDependentVariable)?;
    let waves = waves.len();
    if !(2..=limits::WAVES).contains(&waves) {
        return Err(DataError::variable(first, VariableError::WaveCount(waves)));
    }
    if !(2..=limits::ACTORS).contains(&panel.actors.len()) {
        return Err(DataError::ActorCount(panel.actors.len()));
    }

    let mut names = HashSet::new();
    for (position, (name, sizes)) in dependent.iter().chain(&explanatory).enumerate() {
        let found = sizes.len();
        let cause = if !names.insert(name) {
            VariableError::Duplicate
        } else if position < dependent.len() && found != waves {
            VariableError::UnequalWaves { found, other: first.to_string(), expected: waves }
        } else if ![1, waves - 1, waves].contains(&found) {
            VariableError::PeriodCount { found, periods: waves - 1 }
        } else if let Some(&[found, expected]) = sizes.iter().flatten().find(|[a, b]| a != b) {
            VariableError::Length { found, expected }
        } else {
            continue;
        };
        return Err(DataError::variable(name, cause));
    }
    Ok(waves - 1)
}

/// That a network can have these rules together.
pub(super) fn suits(rules: &Rules, network: &Network) -> Result<(), VariableError> {
    let is_chosen =
        network.nodes.is_none() && rules.tie_rule.is_none_or(|own| own == TieRule::Forcing);
    if !(0.0..=1.0).contains(&rules.double_step) || rules.double_step > 0.0 && !is_chosen {
        Err(VariableError::DoubleStep)
    } else if rules.settings && (rules.tie_rule.is_some() || network.nodes.is_some()) {
        Err(VariableError::Settings)
    } else if rules.offset.is_nan() || rules.offset.abs() > limits::MAGNITUDE {
        Err(VariableError::Magnitude(rules.offset))
    } else if rules.offset != 0.0
        && !rules.settings
        && rules.tie_rule != Some(TieRule::Confirmation)
    {
        Err(VariableError::Offset)
    } else {
        Ok(())
    }
}

/// That every wave of a network is one that its model could give.
pub(super) fn follows_rules(
    network: &Network,
    actors: &Actors,
    undirected: bool,
    max_degree: Option<usize>,
) -> Result<(), VariableError> {
    if undirected && network.nodes.is_some() {
        return Err(VariableError::UndirectedTwoMode);
    }
    let id = |actor: usize| actors.ids()[actor].clone();
    for (wave, observed) in (1..).zip(&network.waves) {
        let one_way = || {
            let missing = observed.missing().without(&observed.missing().reversed());
            let mut coded =
                observed.ties().ties().chain(missing.ties()).chain(observed.structural().ties());
            coded.find(|&(i, j)| observed.get(i, j) != observed.get(j, i))
        };
        if undirected && let Some((i, j)) = one_way() {
            let word = |value| match value {
                TieValue::Observed(present) => ["0", "1"][usize::from(present)],
                TieValue::Structural(present) => ["10", "11"][usize::from(present)],
                TieValue::Missing => "missing",
            };
            let values = [observed.get(i, j), observed.get(j, i)].map(word);
            return Err(VariableError::Asymmetric { wave, actors: [id(i), id(j)].into(), values });
        }
        let most = max_degree.unwrap_or(usize::MAX);
        let above = (0..actors.len()).filter(|&i| observed.ties().outgoing(i).len() > most);
        let actors: Vec<_> = above.map(id).collect();
        if !actors.is_empty() {
            return Err(VariableError::AboveMaxDegree { wave, most, actors });
        }
    }
    Ok(())
}

/// The lowest and highest of some values, which must differ and be of a usable size.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> Result<(f64, f64), VariableError> {
    let (mut lowest, mut highest) = (f64::INFINITY, f64::NEG_INFINITY);
    for value in values {
        if value.is_nan() || value.abs() > limits::MAGNITUDE {
            return Err(VariableError::Magnitude(value));
        }
        (lowest, highest) = (lowest.min(value), highest.max(value));
    }
    if lowest < highest { Ok((lowest, highest)) } else { Err(VariableError::Constant(lowest)) }
}

/// The mean of the values that are not missing at wave `index + 1`.
pub(super) fn wave_mean(
    values: impl Iterator<Item = f64>,
    index: usize,
) -> Result<(f64, usize), VariableError> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    if count == 0 {
        Err(VariableError::AllMissing(index + 1))
    } else {
        Ok((sum / count as f64, count))
    }
}

/// The mean of all values, from each wave's mean and count.
pub(super) fn pooled_mean(waves: &[(f64, usize)]) -> f64 {
    let count: usize = waves.iter().map(|wave| wave.1).sum();
    waves.iter().map(|&(mean, size)| mean * (size as f64 / count as f64)).sum()
}
