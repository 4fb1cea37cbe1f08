//! The statistics of the method of moments, computed alike for the data and for a simulation.

use std::cell::LazyCell;

use tieflow_graph::{BLOCK, Digraph};

use crate::data::{NetworkPeriod, Period, Predictors};
use crate::effects::Function;
use crate::effects::behavior::BehaviorEffect;
use crate::effects::shape::{NetworkEffect, Sided};
use crate::model::{Dependent, Group, Model};
use crate::state::{Attribute, State};

/// What the start of a period settles about one variable's statistics.
pub(crate) struct Weights {
    /// For each rate effect, what a change by each actor counts for.
    pub of_actors: Vec<Vec<f64>>,
    /// For each endowment effect of a network, its slot and what the lost ties count for.
    of_ties: Vec<(usize, Losses)>,
}

enum Losses {
    /// The share of each tie that can be lost.
    Shares(Vec<f64>),
    /// The effect's statistic of them all, in the state at the start.
    Jointly(Box<(NetworkEffect, State)>),
}

impl Weights {
    pub fn of_group(group: &Group, variables: &[Dependent]) -> Vec<Vec<Self>> {
        let of_period = |period| {
            let weights = |(v, variable)| Self {
                of_actors: Self::of_actors(group, period, v),
                of_ties: Self::of_ties(group, period, v, variable),
            };
            variables.iter().enumerate().map(weights).collect()
        };
        group.data.periods.iter().map(of_period).collect()
    }

    fn of_actors(group: &Group, period: &Period, v: usize) -> Vec<Vec<f64>> {
        let weights = group.rate_effects[v].iter().map(|effect| {
            // As in RSiena, a missing score is filled in, except that of a friend.
            let mut state = period.predictors.of_networks.clone();
            if !effect.reads.others() {
                state.attributes.clone_from(&period.start.attributes);
                if v >= period.networks.len() {
                    state.networks =
                        period.networks.iter().map(|x| x.known_start.clone()).collect();
                }
            }
            (0..group.data.actors).map(|actor| (effect.value)(&state, actor)).collect()
        });
        weights.collect()
    }

    fn of_ties(
        group: &Group,
        period: &Period,
        x: usize,
        variable: &Dependent,
    ) -> Vec<(usize, Losses)> {
        let effects = group.network_effects.get(x).map_or(&[][..], Vec::as_slice);
        let weights = variable.in_function(Function::Endowment, effects).map(|(slot, effect)| {
            let mut state = period.predictors.of_networks.clone();
            state.networks[x].clone_from(&period.networks[x].known_start);
            if !matches!(effect.sided, Sided::Shares) {
                return (slot, Losses::Jointly((effect.clone(), state).into()));
            }
            let ties = period.networks[x].losable.iter();
            let shares = ties.map(|&((i, j), _)| effect.share_of(&state.ego(x, i), j));
            (slot, Losses::Shares(shares.collect()))
        });
        weights.collect()
    }

    /// Writes the statistics of the rate effects, from each actor's number of changes.
    fn measure_rates(&self, changes: impl Iterator<Item = f64> + Clone, statistics: &mut [f64]) {
        for (statistic, weights) in statistics.iter_mut().zip(&self.of_actors) {
            *statistic = weights.iter().zip(changes.clone()).map(|(w, changes)| w * changes).sum();
        }
    }
}

impl Dependent {
    /// Those of the variable's effects that are in one function, each with its slot.
    pub(super) fn in_function<'a, T>(
        &'a self,
        function: Function,
        effects: &'a [T],
    ) -> impl Iterator<Item = (usize, &'a T)> {
        let all = self.effect_slots().zip(effects).zip(&self.functions);
        all.filter(move |(_, own)| **own == function).map(|(effect, _)| effect)
    }
}

impl Model {
    /// The observed statistic of each parameter, summed over the periods.
    pub fn targets(&self) -> Vec<f64> {
        let mut targets = vec![0.0; self.parameters().len()];
        for period in 0..self.period_count() {
            let statistics = self.period_targets(period);
            for (parameter, statistic) in self.slot_parameters(period).into_iter().zip(statistics) {
                targets[parameter] += statistic;
            }
        }
        targets
    }

    /// The observed statistic in each slot of a period.
    pub(crate) fn period_targets(&self, m: usize) -> &[f64] {
        let of_period = |(m, period): (usize, &Period)| {
            let mut targets = vec![0.0; self.slot_count()];
            self.measure(m, &mut period.predictors.clone(), &mut period.end.clone(), &mut targets);
            targets
        };
        &self.targets.get_or_init(|| self.periods().enumerate().map(of_period).collect())[m]
    }

    /// Writes the statistic in each slot for a period that ended in `end`, which is left censored.
    ///
    /// Each variable in turn is swapped into `predictors` and out again, to spare a copy.
    pub(crate) fn measure(
        &self,
        m: usize,
        predictors: &mut Predictors,
        end: &mut State,
        statistics: &mut [f64],
    ) {
        let group = self.group_of(m);
        let weights = &group.weights[m - group.periods.start];
        group.period(m).give_scores(end);
        for (v, (variable, weights)) in self.variables.iter().zip(weights).enumerate() {
            let mut writer = StatisticsWriter { variable, weights, statistics };
            match variable.id.behavior() {
                None => {
                    let (period, effects) =
                        (&group.period(m).networks[v], &group.network_effects[v]);
                    writer.network_changes(period, &mut end.networks[v]);
                    if variable.rules.settings {
                        let rates = &mut writer.statistics[variable.slots.start..];
                        (rates[0], rates[1]) =
                            (super::settings::primary_changes(period, &end.networks[v]), rates[0]);
                    }
                    writer.network(v, effects, &mut predictors.of_networks, &mut end.networks[v]);
                }
                Some(z) if variable.is_continuous() => super::continuous::measure(
                    group.data.scale(z),
                    &group.drift_effects[z],
                    &predictors.of_behaviors,
                    &mut end.attributes[z],
                    &mut statistics[variable.slots.clone()],
                ),
                Some(z) => writer.behavior(
                    z,
                    &group.behavior_effects[z],
                    &mut predictors.of_behaviors,
                    &mut end.attributes[z],
                ),
            }
        }
        self.measure_contemporaneous(m, predictors, end, statistics);
        self.measure_further(m, predictors, end, statistics);
    }
}

/// Where one variable's statistics go.
struct StatisticsWriter<'a> {
    variable: &'a Dependent,
    weights: &'a Weights,
    statistics: &'a mut [f64],
}

impl StatisticsWriter<'_> {
    /// The statistics of the rates and of endowment. It also censors the network.
    fn network_changes(&mut self, period: &NetworkPeriod, ties: &mut Digraph) {
        let is_lost = |&((i, j), ended): &((usize, usize), bool)| ended | !ties.has_tie(i, j);
        for (slot, losses) in &self.weights.of_ties {
            let at_risk = period.losable.iter();
            self.statistics[*slot] = -match losses {
                Losses::Shares(shares) => {
                    at_risk.zip(shares).map(|(tie, share)| share * f64::from(is_lost(tie))).sum()
                }
                Losses::Jointly(both) => {
                    let lost = ties.with_ties(at_risk.filter(|tie| is_lost(tie)).map(|tie| tie.0));
                    both.0.of_changes(&both.1, self.variable.id.position(), &lost)
                }
            };
        }
        period.censor(ties);
        self.statistics[self.variable.slots.start] = period.turnover_to(ties).distance() as f64;
        let changes = (0..ties.actor_count()).map(|i| {
            let (before, after) = (period.baseline.outgoing(i), ties.outgoing(i));
            (before.len() + after.len() - 2 * before.count_common(after)) as f64
        });
        self.weights
            .measure_rates(changes, &mut self.statistics[self.variable.rate_effect_slots()]);
    }

    /// The statistics of evaluation and creation.
    fn network(
        &mut self,
        x: usize,
        effects: &[NetworkEffect],
        state: &mut State,
        ties: &mut Digraph,
    ) {
        std::mem::swap(&mut state.networks[x], ties);
        let (end, start) = (&state.networks[x], &state.origins[x]);
        let mut all = Vec::with_capacity(end.tie_count() + BLOCK);
        for i in 0..end.actor_count() {
            let (named, before) = (end.outgoing(i), all.len());
            named.blocks().iter().for_each(|block| all.extend(block.map(|j| [i as u32, j])));
            all.truncate(before + named.len());
        }
        let gained = LazyCell::new(|| {
            // Each is written, as the processor could not predict which are kept.
            let (mut gained, mut count) = (all.clone(), 0);
            for &[i, j] in &all {
                gained[count] = [i, j];
                count += usize::from(!start.has_tie(i as usize, j as usize));
            }
            gained.truncate(count);
            gained
        });
        for (slot, effect) in self.variable.in_function(Function::Creation, effects) {
            let ties = gained.iter().map(|&[i, j]| (i as usize, j as usize));
            self.statistics[slot] = match effect.sided {
                Sided::Shares => ties.map(|(i, j)| effect.share_of(&state.ego(x, i), j)).sum(),
                _ => effect.of_changes(state, x, &end.with_ties(ties)),
            };
        }
        for (slot, effect) in self.variable.in_function(Function::Evaluation, effects) {
            self.statistics[slot] = effect.total_of(state, x, &all);
        }
        std::mem::swap(&mut state.networks[x], ties);
    }

    fn behavior(
        &mut self,
        z: usize,
        effects: &[BehaviorEffect],
        state: &mut State,
        after: &mut Attribute,
    ) {
        let before = &state.attributes[z];
        after.restrict(before.known.iter().copied());
        let moves: Vec<f64> = before.values.iter().zip(&after.values).map(|(a, b)| b - a).collect();
        let steps = moves.iter().map(|step| step.abs());
        self.statistics[self.variable.slots.start] = steps.clone().sum::<f64>().round();
        self.weights.measure_rates(steps, &mut self.statistics[self.variable.rate_effect_slots()]);

        std::mem::swap(&mut state.attributes[z], after);
        let all = self.variable.effect_slots().zip(effects).zip(&self.variable.functions);
        for ((slot, effect), &function) in all {
            self.statistics[slot] = effect.measure(function, state, z, &moves);
        }
        std::mem::swap(&mut state.attributes[z], after);
    }
}
