//! The values that are missing in the two waves of a period.

use tieflow_graph::Digraph;

use crate::data::Period;
use crate::model::Model;
use crate::state::{Change, Ministep, Scale, State, VariableId};

/// The missing values of one period.
///
/// A value that is missing at the end is free. One that is missing at the start has a prior: the
/// distribution of the variable's observed values in that wave, independently for each.
pub(crate) struct MissingValues<'m> {
    period: &'m Period,
    /// A change of each value that is missing at the start.
    pub at_start: Vec<Ministep>,
    /// For each network, the prior odds of a tie.
    odds: Vec<f64>,
    behaviors: Vec<MissingScores>,
}

struct MissingScores {
    scale: Scale,
    known_at_end: Vec<bool>,
    /// The prior weight of each level.
    prior: Vec<f64>,
}

/// Added to every count of a prior, so that no value is impossible.
const PSEUDOCOUNT: f64 = 0.5;

impl<'m> MissingValues<'m> {
    pub fn new(model: &'m Model, number: usize) -> Self {
        let group = model.group_of(number);
        let (period, wave) = (group.period(number), number - group.periods.start);
        let mut missing = Self { period, at_start: vec![], odds: vec![], behaviors: vec![] };
        for (variable, network) in (0..).map(VariableId::Network).zip(&period.networks) {
            let (unknown, fixed) = (&network.unknown_at_start, &network.restrictions.fixed);
            let toggle = |(actor, j)| Ministep { variable, actor, change: Change::Toggle(j) };
            missing.at_start.extend(unknown.ties().map(toggle));
            let is_observed = |&(i, j): &(usize, usize)| !fixed.has_tie(i, j);
            let ties = network.known_start.ties().filter(is_observed).count();
            let others = unknown.pair_count() - unknown.tie_count() - fixed.tie_count() - ties;
            missing.odds.push((ties as f64 + PSEUDOCOUNT) / (others as f64 + PSEUDOCOUNT));
        }
        for z in 0..group.behavior_effects.len() {
            let (variable, column) = (VariableId::Behavior(z), &group.data.columns[z]);
            let (scale, values) = (column.scale, &period.start.attributes[z].values);
            let mut prior = vec![PSEUDOCOUNT; scale.levels()];
            for (actor, known) in column.known(wave).enumerate() {
                match known {
                    true => prior[scale.level(values[actor])] += 1.0,
                    false => {
                        missing.at_start.push(Ministep { variable, actor, change: Change::Up })
                    }
                }
            }
            let known_at_end = column.known(wave + 1).collect();
            missing.behaviors.push(MissingScores { scale, known_at_end, prior });
        }
        missing
    }

    fn behavior(&self, variable: VariableId) -> &MissingScores {
        &self.behaviors[variable.position()]
    }

    /// Whether the value that a ministep changes may be anything at the end.
    pub fn is_free_at_end(&self, Ministep { variable, actor, change }: Ministep) -> bool {
        match change {
            Change::Toggle(j) => {
                self.period.networks[variable.position()].unknown_at_end.has_tie(actor, j)
            }
            _ => !self.behavior(variable).known_at_end[actor],
        }
    }

    /// Whether a ministep changes a tie variable that is not observed to end as a tie.
    pub fn is_unlikely_tie(&self, ministep: Ministep) -> bool {
        let Change::Toggle(alter) = ministep.change else { return false };
        self.is_free_at_end(ministep)
            || !self.period.end.networks[ministep.variable.position()]
                .has_tie(ministep.actor, alter)
    }

    /// The factor by which a change of the start multiplies its prior.
    pub fn prior_ratio(
        &self,
        start: &State,
        Ministep { variable, actor, change }: Ministep,
    ) -> f64 {
        if let Change::Toggle(alter) = change {
            let odds = self.odds[variable.position()];
            return if start.networks[variable.position()].has_tie(actor, alter) {
                odds.recip()
            } else {
                odds
            };
        }
        let MissingScores { scale, prior, .. } = self.behavior(variable);
        let level = scale.level(start.attributes[scale.index].values[actor]);
        let next = if change == Change::Up { level + 1 } else { level.wrapping_sub(1) };
        prior.get(next).map_or(0.0, |weight| weight / prior[level])
    }

    /// A start, and the fewest changes that lead from it to the end. Any order of them will do.
    pub fn shortest_path(&self, given: Option<&State>) -> (State, Vec<Ministep>) {
        let (mut start, end) = (given.unwrap_or(&self.period.start).clone(), &self.period.end);
        for &unknown in
            self.at_start.iter().filter(|&&own| given.is_none() && !self.is_free_at_end(own))
        {
            let Ministep { variable, actor, change } = unknown;
            if let Change::Toggle(j) = change {
                start.networks[variable.position()].set(
                    actor,
                    j,
                    end.networks[variable.position()].has_tie(actor, j),
                );
            } else {
                let z = self.behavior(variable).scale.index;
                start.attributes[z].values[actor] = end.attributes[z].values[actor];
            }
        }
        let mut changes = Vec::new();
        for (variable, network) in (0..).map(VariableId::Network).zip(&self.period.networks) {
            let (first, last) =
                (&start.networks[variable.position()], &end.networks[variable.position()]);
            let differing = only_in(first, last).chain(only_in(last, first));
            let toggle = |(actor, j)| Ministep { variable, actor, change: Change::Toggle(j) };
            changes.extend(differing.filter(|&(i, j)| network.counts(i, j)).map(toggle));
        }
        for (variable, behavior) in (0..).map(VariableId::Behavior).zip(&self.behaviors) {
            let scale = behavior.scale;
            for actor in (0..behavior.known_at_end.len()).filter(|&i| behavior.known_at_end[i]) {
                let [from, to] =
                    [&start, end].map(|at| scale.level(at.attributes[scale.index].values[actor]));
                let change = if to > from { Change::Up } else { Change::Down };
                let ministep = Ministep { variable, actor, change };
                changes.extend(std::iter::repeat_n(ministep, from.abs_diff(to)));
            }
        }
        (start, changes)
    }
}

fn only_in<'a>(one: &'a Digraph, other: &'a Digraph) -> impl Iterator<Item = (usize, usize)> + 'a {
    one.ties().filter(|&(i, j)| !other.has_tie(i, j))
}
