//! What a file looks like, judged without a model.

use crate::actor_table::{ActorTable, ColumnName};
use crate::error::{Cause, Error};
use crate::events::is_event_list;
use crate::pairs::PairFile;
use crate::source::Source;
use crate::table::Table;

/// How many of the lowest values are told, and of the highest.
const EXTREMES: usize = 20;
/// Fewer columns of 0 and 1 are more likely variables than the nodes of a second mode.
const FEWEST_NODES: usize = 5;

/// What a file seems to hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Waves of a network, or a dyadic covariate.
    Pairs {
        /// Whether it shows all the actors, which a list does not.
        has_actors: bool,
        /// Whether its columns are other nodes than its rows.
        two_mode: bool,
        /// More than one in a long table, or in a list or array of R.
        waves: usize,
        /// The distinct values in ascending order: at most the 20 lowest and the 20 highest.
        values: Vec<f64>,
    },
    /// A table of actor variables.
    Actors {
        /// Their number.
        actors: usize,
        /// Whether it has their ids.
        has_ids: bool,
        /// More than one in a long table.
        waves: usize,
        /// All but the ids and the wave.
        columns: Vec<ColumnSummary>,
    },
    /// A list of events.
    Events,
}

/// A column of an actor table.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnSummary {
    /// Its name, or its number if it has none.
    pub name: ColumnName,
    /// What it holds.
    pub kind: ColumnKind,
    /// Whether some actor's value differs between the waves of a long table.
    pub changes: bool,
    /// Its distinct numbers in ascending order: at most the 20 lowest and the 20 highest.
    pub values: Vec<f64>,
}

/// What most of a column's cells are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnKind {
    /// Whole numbers.
    Whole {
        /// The least.
        lowest: f64,
        /// The greatest.
        highest: f64,
    },
    /// Other numbers.
    Fractional,
    /// Words.
    Words {
        /// How many different ones, letter case aside.
        distinct: usize,
    },
    /// The ids of other actors.
    Nominations,
    /// Missing values alone.
    Empty,
}

pub(crate) fn extremes(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    if values.len() > 2 * EXTREMES {
        values.drain(EXTREMES..values.len() - EXTREMES);
    }
    values
}

/// Tells what a file, sheet or object looks like. It is a guess, for a starting model.
pub fn inspect(source: impl Into<Source>) -> Result<Shape, Error> {
    let source = source.into();
    let pairs = |two_mode| PairFile::shape(&PairFile::read_waves(&source, two_mode)?);
    let fault = match pairs(false) {
        Ok(shape @ Shape::Pairs { has_actors: true, .. }) => return Ok(shape),
        list_or_fault => list_or_fault,
    };
    let mut sheets = source.sheets(true)?;
    let (path, sheet) = sheets.swap_remove(0);
    if sheet.known.sides.is_some() || !sheets.is_empty() {
        return pairs(true).or(fault);
    }
    let table = Table::new(&path, sheet)?;
    let is_of_list =
        |error: &Error| matches!(error.cause, Cause::ListColumns(_) | Cause::BlankValues(_));
    if is_event_list(&table) {
        return Ok(Shape::Events);
    } else if fault.as_ref().err().is_none_or(is_of_list) {
        return fault;
    }
    let is_binary =
        |shape: &Shape| matches!(shape, Shape::Pairs { values, .. } if *values == [0.0, 1.0]);
    let waves =
        PairFile::read_waves(&source, true).ok().filter(|waves| waves[0].size()[1] >= FEWEST_NODES);
    match waves.and_then(|waves| PairFile::shape(&waves).ok()).filter(is_binary) {
        Some(shape) => Ok(shape),
        None => ActorTable::new(table, &source.wave_column)?.shape(),
    }
}
