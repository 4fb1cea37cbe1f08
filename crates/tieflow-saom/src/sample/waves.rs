//! Synthetic panels.

use tieflow_graph::{Changed, Panel, TieValue, TimedChange, Wave};
use tieflow_stats::stream;

use super::RunError;
use crate::data::check_complete;
use crate::engine::{Process, Simulator};
use crate::model::{GroupValues, Model, ModelError};
use crate::paths::{self, Observed};
use crate::state::{Change, Ministep};

/// For each of the groups that a model was built from, a panel whose later waves are simulated.
pub(crate) fn simulate_groups(
    model: &Model,
    templates: &[Panel],
    theta: &GroupValues,
    observed: Observed,
    seed: u64,
) -> Result<Vec<Panel>, RunError> {
    let timed = observed == Observed::Changes || model.has_changes();
    if timed {
        paths::check(model, Observed::Changes)?;
        templates.iter().try_for_each(check_complete).map_err(ModelError::from)?;
    }
    let process = Process::by_group(model, theta)?;
    let groups = process.simulators(false).zip(templates);
    Ok(groups
        .map(|(simulator, template)| simulate_group(simulator, template, seed, timed))
        .collect())
}

fn simulate_group(mut simulator: Simulator, template: &Panel, seed: u64, timed: bool) -> Panel {
    let group = simulator.group;
    let mut panel = Panel { changes: timed.then(Vec::new), ..template.clone() };
    let behaviors = panel.behavior_names().count();
    for (m, period) in group.data.periods.iter().enumerate() {
        let number = group.periods.start + m;
        let state = &mut simulator.state;
        state.attributes[behaviors..].clone_from_slice(&period.start.attributes[behaviors..]);
        state.dyadic.clone_from(&period.start.dyadic);
        simulator.resume(number);
        // A stage that no fit reaches, so that fitting with the same seed draws other numbers.
        let mut stream = stream(seed, u64::MAX, number as u64);
        while let Some(ministep) = simulator.step(&mut stream) {
            if let Some(changes) = &mut panel.changes {
                changes.extend(simulator.record(ministep));
            }
        }

        let state = &mut simulator.state;
        for (network, ties) in panel.networks.iter_mut().zip(&mut state.networks) {
            let design = &network.waves[m + 1];
            let mut wave = Wave::from(ties.clone());
            wave.set_missing(design.missing().clone());
            for (i, j) in design.structural().ties() {
                wave.set(i, j, design.get(i, j));
                if let TieValue::Structural(present) = design.get(i, j) {
                    ties.set(i, j, present);
                }
            }
            network.waves[m + 1] = wave;
        }
        for (z, behavior) in panel.behaviors.iter_mut().enumerate() {
            for (actor, score) in behavior.waves[m + 1].iter_mut().enumerate() {
                *score = score.map(|_| state.score(z, actor));
            }
        }
        for (z, behavior) in (panel.behaviors.len()..).zip(&mut panel.continuous) {
            for (actor, value) in behavior.waves[m + 1].iter_mut().enumerate() {
                *value = value.map(|_| state.value(z, actor));
            }
        }
    }
    panel
}

impl Simulator<'_> {
    /// What an observer saw of the ministep just made.
    fn record(&self, Ministep { variable, actor, change }: Ministep) -> Option<TimedChange> {
        let value = match change {
            Change::None => return None,
            Change::Toggle(alter) => {
                let network = variable.position();
                let present = self.state.networks[network].has_tie(actor, alter);
                Changed::Tie { network, alter, present }
            }
            Change::Down | Change::Up => {
                let behavior = variable.position();
                Changed::Score { behavior, score: self.state.score(behavior, actor) }
            }
        };
        let wave = self.state.period - self.group.periods.start + 1;
        Some(TimedChange { time: wave as f64 + self.time(), actor, value })
    }
}
