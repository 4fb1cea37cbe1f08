//! Panels joined with the effects that are to explain them.

pub(crate) mod backend;
mod bind;
mod build;
mod contemporaneous;
mod continuous;
mod entry;
mod error;
mod generalised;
mod notes;
mod options;
mod settings;
mod statistics;
mod theta;
mod uses;
mod values;

use std::ops::Range;
use std::sync::OnceLock;

use crate::data::{Constraint, Data, Exclusion, Period, Trend};
use crate::effects::behavior::BehaviorEffect;
use crate::effects::drift::DriftEffect;
use crate::effects::rate::RateEffect;
use crate::effects::shape::NetworkEffect;
use crate::effects::{Function, Kind};
use crate::limits;
use crate::state::VariableId;
use crate::terms::{Parameter, Rules, TieRule};
use backend::Backend;
pub use entry::{Cost, Entry};
pub(crate) use error::check_range;
pub use error::{EffectError, ModelError, ValueError};
use generalised::FurtherStatistic;
pub(crate) use options::{Options, open_steps, weight_of_staying};
use statistics::Weights;
pub use theta::{GroupValues, Theta};
pub(crate) use uses::Context;
pub use uses::Use;

/// A network or behaviour, as far as both are alike.
pub(crate) struct Dependent {
    pub id: VariableId,
    pub name: String,
    pub kind: Kind,
    pub tie_rule: Option<TieRule>,
    pub rules: Rules,
    /// Its place among one period's parameters, statistics and scores: the basic rate, the rate
    /// effects, then the effects on the choice.
    pub slots: Range<usize>,
    /// Its place among the model's parameters: a basic rate for each period, then the same effects.
    pub parameters: Range<usize>,
    pub rate_effects: usize,
    /// The function of each effect on the choice.
    pub functions: Vec<Function>,
    /// The parameter of the intercept in the evaluation function.
    pub intercept: Option<usize>,
    /// For a behaviour, the first one-mode network that its evaluation function uses.
    pub influenced_by: Option<usize>,
}

impl Dependent {
    pub fn rate_effect_slots(&self) -> Range<usize> {
        self.slots.start + self.rates_per_period()..self.effect_slots().start
    }

    pub fn effect_slots(&self) -> Range<usize> {
        self.slots.end - self.functions.len()..self.slots.end
    }

    pub fn rate_parameters(&self) -> Range<usize> {
        self.parameters.start..self.rate_effect_parameters().start
    }

    pub fn rate_effect_parameters(&self) -> Range<usize> {
        let end = self.effect_parameters().start;
        end - self.rate_effects..end
    }

    pub fn effect_parameters(&self) -> Range<usize> {
        self.parameters.end - self.functions.len()..self.parameters.end
    }

    pub fn rate_parameter(&self, period: usize) -> usize {
        self.parameters.start + period
    }

    pub fn is_pairwise(&self) -> bool {
        self.tie_rule.is_some_and(TieRule::is_pairwise)
    }
}

/// One group's data, and the effects as centred on them.
pub(crate) struct Group {
    pub name: String,
    pub data: Data,
    /// Its periods among the model's.
    pub periods: Range<usize>,
    pub network_effects: Vec<Vec<NetworkEffect>>,
    /// The back end that weighs each network's alters.
    pub backends: Vec<Backend>,
    /// For each behaviour: its effects if it is ordinal, and its effects if it is continuous.
    pub behavior_effects: Vec<Vec<BehaviorEffect>>,
    pub drift_effects: Vec<Vec<DriftEffect>>,
    /// For each dependent variable.
    pub rate_effects: Vec<Vec<RateEffect>>,
    pub further: Vec<FurtherStatistic>,
    /// For each of its periods, and each dependent variable.
    pub weights: Vec<Vec<Weights>>,
}

impl Group {
    /// One of the model's periods, which must be this group's.
    pub fn period(&self, period: usize) -> &Period {
        &self.data.periods[period - self.periods.start]
    }
}

/// Effects bound to data, as a [`Study`](crate::Study) has them.
///
/// Its periods are counted through its groups, which share all parameters but the basic rates.
pub struct Model {
    pub(crate) groups: Vec<Group>,
    /// The networks, then the behaviours.
    pub(crate) variables: Vec<Dependent>,
    parameters: Vec<Parameter>,
    /// The value of each parameter that is not estimated.
    pub(crate) fixed: Vec<Option<f64>>,
    /// The variable whose change ends a conditional period.
    pub(crate) conditioned: usize,
    exclusions: Vec<Exclusion>,
    notes: Vec<String>,
    /// By period and slot, once they are needed.
    targets: OnceLock<Vec<Vec<f64>>>,
}

impl Model {
    /// The parameters, variable by variable: its basic rates, then its rate, evaluation, endowment
    /// and creation effects as they were listed. The statistics under `gmm` come last.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The number of periods: for each group, one less than its number of waves.
    pub fn period_count(&self) -> usize {
        self.groups.last().map_or(0, |group| group.periods.end)
    }

    /// The kind of each network, and then of each behaviour.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.variables.iter().map(|variable| variable.kind)
    }

    /// What a reader of the results must know about how the data were taken.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The periods in which a variable only rose or only fell, and is simulated that way.
    pub fn constraints(&self) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for (v, variable) in self.variables.iter().enumerate() {
            for (period, data) in (1..).zip(self.periods()) {
                let trend = data.turnover[v].trend();
                if trend != Trend::Both {
                    constraints.push(Constraint { variable: variable.name.clone(), period, trend });
                }
            }
        }
        constraints
    }

    pub(crate) fn periods(&self) -> impl Iterator<Item = &Period> + Clone {
        self.groups.iter().flat_map(|group| &group.data.periods)
    }

    /// A period's data, if the model has it.
    pub(crate) fn checked_period(&self, period: usize) -> Result<&Period, ModelError> {
        check_range("period", period, 0..self.period_count())?;
        Ok(self.group_of(period).period(period))
    }

    /// A dependent variable, if the model has it and it changes by ministeps.
    #[inline]
    pub(crate) fn dependent(&self, id: VariableId) -> Result<&Dependent, ModelError> {
        let (networks, behaviors) = self.variables.split_at(self.network_count());
        let (what, of_kind) = match id {
            VariableId::Network(_) => ("network", networks),
            VariableId::Behavior(_) => ("behaviour", behaviors),
        };
        check_range(what, id.position(), 0..of_kind.len())?;
        match &of_kind[id.position()] {
            own if own.is_continuous() => Err(ModelError::NoMinisteps(own.name.clone())),
            own => Ok(own),
        }
    }

    /// Whether every change between the waves was observed.
    pub(crate) fn has_changes(&self) -> bool {
        self.periods().any(|period| period.changes.is_some())
    }

    /// The group that a period belongs to.
    pub(crate) fn group_index(&self, period: usize) -> usize {
        self.groups.partition_point(|group| group.periods.end <= period)
    }

    pub(crate) fn group_of(&self, period: usize) -> &Group {
        &self.groups[self.group_index(period)]
    }

    pub(crate) fn network_count(&self) -> usize {
        self.groups[0].network_effects.len()
    }

    /// A dependent variable's place among all of them.
    #[inline]
    pub(crate) fn index(&self, variable: VariableId) -> usize {
        variable.index(self.network_count())
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.variables.last().map_or(0, |variable| variable.slots.end)
            + self.groups[0].further.len()
    }

    /// The parameter in each slot of a period.
    pub(crate) fn slot_parameters(&self, period: usize) -> Vec<usize> {
        let of =
            |v: &Dependent| v.rates_of(period).chain(v.rate_parameters().end..v.parameters.end);
        self.variables.iter().flat_map(of).chain(self.further_statistics()).collect()
    }

    /// The actors who get opportunities to change a variable in a period, while they are present.
    pub(crate) fn active(&self, variable: usize, period: usize) -> &[usize] {
        let group = self.group_of(period);
        let network = group.period(period).networks.get(variable);
        network.map_or(&group.data.everyone, |network| &network.active)
    }

    /// The most that a parameter can be, if it is a basic rate.
    pub(crate) fn rate_limit(&self, parameter: usize) -> Option<f64> {
        let variable = self.variables.iter().find(|v| v.rate_parameters().contains(&parameter))?;
        if variable.is_continuous() {
            // Its scale is a variance, in any unit, and does not lengthen a simulation.
            return Some(limits::MAGNITUDE);
        }
        let actors = self
            .group_of((parameter - variable.parameters.start) % self.period_count())
            .data
            .actors as f64;
        Some(if variable.is_pairwise() { (limits::RATE / actors).sqrt() } else { limits::RATE })
    }

    pub(crate) fn is_basic_rate(&self, parameter: usize) -> bool {
        self.parameters[parameter].is_basic_rate()
    }
}
