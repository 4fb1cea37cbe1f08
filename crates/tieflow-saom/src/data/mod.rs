//! From a panel as observed to what the simulator starts from, by RSiena's conventions.

mod attribute;
mod check;
mod dyadic;
mod network;

use std::sync::Arc;

use serde::Serialize;
use tieflow_graph::{Digraph, Panel};

use crate::error::Error;
use crate::state::{Scale, State};
pub(crate) use attribute::{Column, frequencies};
pub(crate) use check::period_count;
pub(crate) use network::NetworkPeriod;

/// The directions in which a variable changed during a period, and so may change in simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    /// Ties were both made and broken, or scores both rose and fell.
    Both,
    /// No tie was broken, or no score fell.
    UpOnly,
    /// No tie was made, or no score rose.
    DownOnly,
}

/// The observed change of one variable in one period, in ties or in steps of a behaviour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turnover {
    pub up: usize,
    pub down: usize,
}

impl Turnover {
    pub fn distance(self) -> usize {
        self.up + self.down
    }

    pub fn trend(self) -> Trend {
        match (self.up > 0, self.down > 0) {
            (true, false) => Trend::UpOnly,
            (false, true) => Trend::DownOnly,
            _ => Trend::Both,
        }
    }
}

/// The time from one wave to the next.
pub(crate) struct Period {
    /// The first wave, with missing values filled in.
    pub start: State,
    /// The second wave's networks and behaviours, likewise.
    pub end: State,
    pub predictors: Predictors,
    pub networks: Vec<NetworkPeriod>,
    /// For each dependent variable: the networks, then the behaviours.
    pub turnover: Vec<Turnover>,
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

pub(crate) struct Data {
    pub actors: usize,
    /// The behaviours, then the actor covariates.
    pub columns: Vec<Column>,
    pub periods: Vec<Period>,
}

impl Data {
    pub fn new(panel: &Panel) -> Result<Self, Error> {
        let period_count = period_count(panel)?;
        let actors = panel.actors.len();
        let mut columns = Vec::new();
        for behavior in &panel.behaviors {
            columns.push(Column::of_behavior(behavior, columns.len())?);
        }
        for covariate in &panel.covariates {
            columns.push(Column::of_covariate(covariate, columns.len(), period_count)?);
        }
        let dyadic = panel.dyadic.iter().map(|covariate| dyadic::centre(covariate, period_count));
        let dyadic = dyadic.collect::<Result<Vec<_>, _>>()?;
        let filled: Vec<_> = panel.networks.iter().map(network::fill_missing).collect();
        let no_ties = Arc::new(Digraph::new(actors));
        let behaviors = &columns[..panel.behaviors.len()];

        let period = |m: usize| {
            let networks: Vec<_> = (panel.networks.iter().zip(&filled))
                .map(|(network, filled)| NetworkPeriod::new(&network.waves[m..], &filled[m..]))
                .collect();
            let start = State {
                networks: filled.iter().map(|waves| waves[m].ties().clone()).collect(),
                unknown_ties: vec![Arc::clone(&no_ties); networks.len()],
                attributes: columns.iter().map(|column| column.filled(m)).collect(),
                dyadic: dyadic.iter().map(|periods| Arc::clone(&periods[m].filled)).collect(),
            };

            let mut end = start.clone();
            end.networks = filled.iter().map(|waves| waves[m + 1].ties().clone()).collect();
            for (attribute, column) in end.attributes.iter_mut().zip(behaviors) {
                *attribute = column.filled(m + 1);
            }

            let mut of_networks = State {
                networks: networks.iter().map(|network| network.predictor.clone()).collect(),
                unknown_ties: networks.iter().map(|network| Arc::clone(&network.missing)).collect(),
                attributes: start.attributes.clone(),
                dyadic: dyadic.iter().map(|periods| Arc::clone(&periods[m].observed)).collect(),
            };
            for (attribute, column) in of_networks.attributes.iter_mut().zip(&columns) {
                attribute.restrict(column.known(m));
            }
            let mut of_behaviors = of_networks.clone();
            for (attribute, column) in of_behaviors.attributes.iter_mut().zip(behaviors) {
                attribute.restrict(column.known(m + 1));
            }

            let turnover = networks.iter().map(|network| network.turnover);
            let turnover = turnover.chain(behaviors.iter().map(|z| z.turnover(m))).collect();
            let predictors = Predictors { of_networks, of_behaviors };
            Period { start, end, predictors, networks, turnover }
        };
        let periods = (0..period_count).map(period).collect();
        Ok(Self { actors, columns, periods })
    }

    pub fn scale(&self, attribute: usize) -> Scale {
        self.columns[attribute].scale
    }
}
