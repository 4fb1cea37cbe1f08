//! From a panel as observed to what the simulator starts from, by RSiena's conventions.

mod alike;
mod attribute;
mod changes;
mod check;
mod composition;
mod describe;
mod digest;
mod dummies;
mod dyadic;
mod error;
mod network;
mod notes;
mod pooled;
mod restriction;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{Digraph, PairSet, Panel};

use crate::state::{
    CompositionChange, Ministep, NetworkCentring, PeriodStart, Scale, State, VariableId, Variables,
};
use crate::terms::{AbsentActors, Boundary, Rules, Specification, WhileAbsent};
pub(crate) use alike::Alike;
pub(crate) use attribute::{Column, frequencies, support};
pub(crate) use changes::check_complete;
pub(crate) use check::period_count;
use composition::Presence;
pub use describe::{
    BehaviorChange, BehaviorWave, ContinuousChange, ContinuousWave, CovariateSummary, Described,
    Description, Descriptions, NetworkChange, NetworkWave, describe,
};
pub use digest::data_digest;
pub use error::{DataError, VariableError};
pub(crate) use network::NetworkPeriod;
use network::Prepared;
pub(crate) use notes::notes_of;
pub(crate) use pooled::Pooled;
pub(crate) use restriction::{Exclusion, Restrictions};

/// The directions in which a variable changed during a period, and so may change in simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    /// Ties were both made and broken, or scores both rose and fell.
    Both,
    /// No tie was broken, or no score fell.
    UpOnly,
    /// No tie was made, or no score rose.
    DownOnly,
}

/// A period in which a variable is simulated as only rising, or only falling.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Constraint {
    /// The dependent variable.
    pub variable: String,
    /// The period, from 1.
    pub period: usize,
    /// The one direction of change.
    pub trend: Trend,
}

/// The observed change of one variable in one period, in ties or in steps of a behaviour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turnover {
    pub up: usize,
    pub down: usize,
    /// The timed changes beyond those, which the waves do not show.
    pub undone: usize,
    /// Whether it may change in both directions, whatever it did.
    pub two_way: bool,
    /// The trend that it shares with other groups, in place of its own.
    pub imposed: Option<Trend>,
}

impl Turnover {
    pub fn new(up: usize, down: usize) -> Self {
        Self { up, down, undone: 0, two_way: false, imposed: None }
    }

    /// All changes that are known.
    pub fn changes(self) -> usize {
        self.distance() + self.undone
    }

    pub fn distance(self) -> usize {
        self.up + self.down
    }

    pub fn trend(self) -> Trend {
        match (self.up + self.undone > 0, self.down + self.undone > 0) {
            _ if let Some(trend) = self.imposed => trend,
            _ if self.two_way => Trend::Both,
            (true, false) => Trend::UpOnly,
            (false, true) => Trend::DownOnly,
            _ => Trend::Both,
        }
    }
}

/// The time from one wave to the next.
pub(crate) struct Period {
    /// The first wave, with missing values filled in. It still has the ties of absent actors.
    pub start: State,
    /// The second wave's networks and behaviours, likewise.
    pub end: State,
    pub predictors: Predictors,
    pub networks: Vec<NetworkPeriod>,
    /// For each dependent variable: the networks, then the behaviours.
    pub turnover: Vec<Turnover>,
    pub composition_changes: Vec<CompositionChange>,
    /// Each behaviour and actor whose score at the end statistics take from the data.
    given_scores: Vec<(usize, usize)>,
    /// Every change, with its time from 0 to 1, if they were observed.
    pub changes: Option<Vec<(f64, Ministep)>>,
}

impl Period {
    /// The directions in which a variable may change.
    #[inline]
    pub fn trend(&self, variable: VariableId) -> Trend {
        self.turnover[variable.index(self.networks.len())].trend()
    }

    /// Gives a variable the trend that it shares with other groups.
    fn impose(&mut self, variable: usize, trend: Trend) {
        self.turnover[variable].imposed = Some(trend);
        if let Some(network) = self.networks.get_mut(variable) {
            (network.turnover.imposed, network.restrictions.trend) = (Some(trend), trend);
        }
    }

    /// Whether anyone is absent for some of the time.
    pub fn has_absences(&self) -> bool {
        self.start.absent.len() + self.start.absent_nodes.len() + self.composition_changes.len() > 0
    }

    /// Gives those who are absent as the period ends their observed scores, where these are used.
    pub fn give_scores(&self, end: &mut State) {
        for &(z, actor) in &self.given_scores {
            end.attributes[z].values[actor] = self.end.attributes[z].values[actor];
        }
    }
}

/// The start of a period as statistics see it. A statistic takes its own variable from the end of
/// the period, and every other from here.
#[derive(Clone)]
pub(crate) struct Predictors {
    /// A behaviour is left out where it is missing at the start.
    pub of_networks: State,
    /// A behaviour is left out where it is missing at either end.
    pub of_behaviors: State,
}

/// One group.
pub(crate) struct Data {
    pub actors: usize,
    /// Each actor's index.
    pub everyone: Vec<usize>,
    /// The behaviours, then the actor covariates.
    pub columns: Vec<Column>,
    pub centring: Vec<NetworkCentring>,
    pub periods: Vec<Period>,
    /// For each period of the model.
    totals: Arc<[dummies::Totals]>,
}

/// All waves of a group, from which each period is cut.
struct Waves<'a> {
    variables: Arc<Variables>,
    networks: Vec<Prepared<'a>>,
    /// Those of each behaviour.
    rules: Vec<Rules>,
    columns: &'a [Column],
    dyadic: Vec<Vec<dyadic::Centred>>,
    presence: &'a Presence,
    part: AbsentActors,
}

impl Data {
    /// `first_period` is the number of periods in the groups before this one.
    pub fn new(
        panel: &Panel,
        specification: &Specification,
        pooled: &Pooled,
        first_period: usize,
    ) -> Result<Self, DataError> {
        let (actors, periods) = (panel.actors.len(), period_count(panel)?);
        let completed = changes::complete(panel, periods)?;
        let panel = completed.as_ref().unwrap_or(panel);
        let presence = Presence::new(panel, periods)?;
        let mut columns = Vec::new();
        for (behavior, &spread) in panel.real_behaviors().zip(&pooled.attributes) {
            let passed = changes::scores(panel, columns.len());
            let continuous = columns.len() >= panel.behaviors.len();
            columns.push(Column::of_behavior(behavior, continuous, passed, columns.len(), spread)?);
        }
        for column in &mut columns {
            column.scale.absorbs =
                specification.rules_of(&column.name).boundary == Boundary::Absorbing;
        }
        let given = specification.centring.iter().find(|given| given.first_period == first_period);
        let scales = given.iter().flat_map(|given| &given.behaviors);
        columns.iter_mut().zip(scales).for_each(|(column, &scale)| column.rescale(scale));
        for covariate in &panel.covariates {
            let (index, centered) =
                (columns.len(), !specification.uncentered.contains(&covariate.name));
            columns.push(Column::of_covariate(
                covariate,
                index,
                periods,
                pooled.attributes[index],
                centered,
            ));
        }
        pooled.alike.iter().for_each(|alike| alike.rescale(&mut columns));
        let counts = panel.behavior_names().map(|_| periods + 1);
        let counts = counts.chain(panel.covariates.iter().map(|v| v.periods.len()));
        for (column, count) in columns.iter_mut().zip(counts) {
            let imputed = panel.imputed_for(&column.name).map(|own| column.impute(own, count));
            imputed.transpose().map_err(|cause| DataError::variable(&column.name, cause))?;
        }
        let dyadic = panel.dyadic.iter().enumerate().map(|(k, w)| {
            let mean = pooled.alike.as_ref().map(|alike| alike.dyadic_means[k]);
            let mean = if specification.uncentered.contains(&w.name) { Some(0.0) } else { mean };
            dyadic::centre(w, periods, mean)
        });
        let dyadic = dyadic.collect::<Result<_, _>>()?;

        let (mut networks, mut centring) = (Vec::new(), Vec::new());
        for (x, network) in panel.networks.iter().enumerate() {
            let rules = specification.rules_of(&network.name);
            let Rules { tie_rule, max_degree, .. } = rules;
            check::suits(&rules, network)
                .and_then(|()| {
                    check::follows_rules(network, &panel.actors, tie_rule.is_some(), max_degree)
                })
                .map_err(|cause| DataError::variable(&network.name, cause))?;
            let restrictions = Restrictions {
                fixed: Digraph::new(0),
                trend: Trend::Both,
                max_degree: max_degree.unwrap_or(usize::MAX),
                undirected: tie_rule.is_some(),
                exclusions: pooled
                    .exclusions
                    .iter()
                    .filter(|e| e.networks[0] == x)
                    .copied()
                    .collect(),
            };
            let nodes = Presence::of_nodes(panel, network, periods)?;
            let mut own =
                Prepared { waves: Vec::new(), restrictions, rules, actors: &presence, nodes };
            network.waves.iter().for_each(|wave| own.add(wave));
            let shared = pooled.alike.as_ref().map(|alike| alike.networks[x]);
            let given = shared.or(given.and_then(|given| given.centring.get(x).copied()));
            centring.push(given.unwrap_or_else(|| NetworkCentring::new(network, &own.waves)));
            networks.push(own);
        }
        let behaviors = columns[..panel.behavior_names().count()].iter();
        let variables = Arc::new(Variables {
            networks: panel.networks.iter().map(|x| x.name.clone()).collect(),
            behaviors: behaviors.map(|column| (column.name.clone(), column.scale)).collect(),
        });
        let rules = panel.behavior_names().map(|name| specification.rules_of(name)).collect();
        let waves = Waves {
            variables,
            networks,
            rules,
            columns: &columns,
            dyadic,
            presence: &presence,
            part: specification.absent_actors,
        };
        let mut periods: Vec<_> =
            (0..periods).map(|m| waves.period(m, first_period + m, actors)).collect();
        changes::add(panel, &mut periods)?;
        pooled.alike.iter().for_each(|alike| alike.set_trends(&mut periods));
        for &(variable, rises) in given.iter().flat_map(|given| &given.one_way) {
            let trend = if rises { Trend::UpOnly } else { Trend::DownOnly };
            periods.iter_mut().for_each(|period| period.impose(variable, trend));
        }
        let (everyone, totals) = ((0..actors).collect(), Arc::clone(&pooled.totals));
        Ok(Self { actors, everyone, columns, centring, periods, totals })
    }

    /// Gives some actors other values of an attribute at the start of one of its periods.
    pub fn replace(&mut self, attribute: usize, period: usize, values: &[(usize, f64)]) {
        let (count, column) = (self.periods.len(), &mut self.columns[attribute]);
        let Period { start, predictors, .. } = &mut self.periods[period];
        for &(actor, value) in values {
            column.replace([period, count], actor, value);
            for state in [&mut *start, &mut predictors.of_networks] {
                state.attributes[attribute].values[actor] = value - column.scale.mean;
                state.attributes[attribute].known[actor] = true;
            }
        }
    }

    pub fn scale(&self, attribute: usize) -> Scale {
        self.columns[attribute].scale
    }
}

impl Waves<'_> {
    fn ties(&self, wave: usize) -> Vec<Digraph> {
        self.networks.iter().map(|x| x.waves[wave].wave.ties().clone()).collect()
    }

    /// Period `m` of the group, which is period `number` of the model.
    fn period(&self, m: usize, number: usize, actors: usize) -> Period {
        let (behaviors, unseen) = (
            &self.columns[..self.variables.behaviors.len()],
            self.presence.unseen_at(m + 1, self.part),
        );
        let networks: Vec<_> =
            (self.networks.iter()).map(|x| NetworkPeriod::new(x, m, self.part)).collect();
        let (mut absent_nodes, mut composition_changes) =
            (Vec::new(), self.presence.changes(m, None));
        for (x, Prepared { nodes, .. }) in self.networks.iter().enumerate() {
            absent_nodes.extend(nodes.absent_after(m, self.part).into_iter().map(|node| (x, node)));
            composition_changes.extend(nodes.changes(m, Some(x)));
        }
        composition_changes.sort_by(|a, b| a.time.total_cmp(&b.time));
        let no_ties = Arc::new(PairSet::from(Digraph::new(actors)));
        let start = State {
            variables: Arc::clone(&self.variables),
            period: number,
            absent: self.presence.absent_after(m, self.part),
            absent_are_passive: self.part == AbsentActors::Passive,
            absent_nodes,
            networks: self.ties(m),
            origins: Vec::new(),
            start: None,
            unknown_ties: vec![no_ties; networks.len()],
            attributes: self.columns.iter().map(|column| column.filled(m)).collect(),
            dyadic: self.dyadic.iter().map(|periods| Arc::clone(&periods[m].filled)).collect(),
        };

        composition::set_back(&start, &mut composition_changes);

        let mut end = State { networks: self.ties(m + 1), ..start.clone() };
        for (attribute, column) in end.attributes.iter_mut().zip(behaviors) {
            *attribute = column.filled(m + 1);
        }

        let mut of_networks = State {
            networks: networks.iter().map(|network| network.predictor.clone()).collect(),
            origins: self.ties(m).into_iter().map(Arc::new).collect(),
            unknown_ties: networks.iter().map(|network| Arc::clone(&network.missing)).collect(),
            dyadic: self.dyadic.iter().map(|periods| Arc::clone(&periods[m].observed)).collect(),
            ..start.clone()
        };
        for (attribute, column) in of_networks.attributes.iter_mut().zip(self.columns) {
            attribute.restrict(column.known(m));
        }
        let mut of_behaviors = of_networks.clone();
        of_behaviors.start = Some(Arc::new(PeriodStart {
            attributes: self.columns.iter().map(|column| column.starting(m)).collect(),
            incomplete_dyadic: self
                .dyadic
                .iter()
                .map(|periods| periods[m].incomplete.clone())
                .collect(),
        }));
        let mut turnover: Vec<_> = networks.iter().map(|network| network.turnover).collect();
        let mut given_scores = Vec::new();
        for (z, (column, rules)) in behaviors.iter().zip(&self.rules).enumerate() {
            let attribute = &mut of_behaviors.attributes[z];
            attribute.restrict(column.known(m + 1));
            let mut counts = attribute.known.clone();
            unseen.iter().for_each(|&actor| counts[actor] = false);
            turnover.push(Turnover { two_way: rules.two_way, ..column.turnover(m, &counts) });
            match rules.while_absent {
                WhileAbsent::Ignored => attribute.restrict(counts),
                _ => given_scores.extend(unseen.iter().map(|&actor| (z, actor))),
            }
        }
        let predictors = Predictors { of_networks, of_behaviors };
        Period {
            start,
            end,
            predictors,
            networks,
            turnover,
            composition_changes,
            given_scores,
            changes: None,
        }
    }
}
