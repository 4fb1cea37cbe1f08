//! The Enron e-mails by week, and a synthetic stand-in.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use tieflow::dcfm::{Design, History, Model, Population, Simulation, write_weights};
use tieflow::graph::{DAY, EventLog, EventLogBuilder};
use tieflow::io::{Purpose, RData, parse_time, read_events};
use tieflow_stats::{DEFAULT_SEED, Run};

use crate::paths::workspace;

const STAND_IN: &str = "fixtures/dcfm/weights.csv";
/// 1980-01-01. The messages before it have lost their dates.
const EARLIEST: f64 = 315_532_800.0;

/// Weights to fit, with the fixed parameters to fit them under.
pub struct Emails {
    pub rows: usize,
    pub history: History,
    pub model: Model,
}

impl Emails {
    /// One e-mail for each sender, recipient and second of igraphdata's graph, unless it is undated or
    /// to its sender.
    pub fn enron(path: &Path) -> Result<Self> {
        let mut distinct = BTreeSet::new();
        for (ends, time) in RData::read(path)?.edges("enron", "Time")? {
            let time = parse_time(&time).with_context(|| format!("`{time}` is not a time"))?;
            distinct
                .extend((time >= EARLIEST && ends[0] != ends[1]).then_some((time as i64, ends)));
        }
        let mut events = EventLogBuilder::default();
        for (time, [from, to]) in distinct {
            events.push(time as f64, &from.to_string(), &to.to_string())?;
        }
        Self::new(&events.finish(), Some(7.0 * DAY), Model::default())
    }

    pub fn stand_in() -> Result<Self> {
        let events = read_events(&workspace(STAND_IN), &Purpose::Counts.into())?;
        Self::new(&events, None, stand_in_model())
    }

    fn new(events: &EventLog, step_length: Option<f64>, model: Model) -> Result<Self> {
        let rows: Vec<_> = events.rows().map(|row| (row.event, row.weight as u64)).collect();
        let design = Design { step_length, ..Design::default() };
        Ok(Self {
            rows: rows.len(),
            history: History::of_rows(events.ids(), &rows, &design)?,
            model,
        })
    }
}

fn stand_in_model() -> Model {
    Model { contexts: 4, switch_every: 10, friend_b: 3.0, ..Model::default() }
}

pub fn write_fixtures() -> Result<()> {
    let population = Population { actors: 40, steps: 60, initial_actors: 20, arrivals: 1 };
    let simulation = Simulation::new(&population, &stand_in_model(), DEFAULT_SEED, 0)?;
    Ok(write_weights(&workspace(STAND_IN), simulation, &Run::new())?)
}
