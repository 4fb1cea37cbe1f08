//! What a file looks like, judged without a model.

use crate::actor_table::ActorTable;
use crate::error::Error;
use crate::events::is_event_list;
use crate::pairs::{PairFile, is_list};
use crate::shape::Shape;
use crate::source::Source;
use crate::table::Table;

/// Fewer columns of 0 and 1 are more likely variables than the nodes of a second mode.
const FEWEST_NODES: usize = 5;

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
    if sheet.known.sides.is_some() || !sheets.is_empty() || sheet.known.is_two_mode {
        return pairs(true).or(fault);
    }
    let table = Table::new(&path, sheet)?;
    if is_event_list(&table) {
        return Ok(Shape::Events);
    } else if is_list(&table) {
        return fault;
    }
    let is_binary = |shape: &Shape| matches!(shape, Shape::Pairs { frequencies, .. } if frequencies.values() == [0.0, 1.0]);
    let waves =
        PairFile::read_waves(&source, true).ok().filter(|waves| waves[0].size()[1] >= FEWEST_NODES);
    match waves.and_then(|waves| PairFile::shape(&waves).ok()).filter(is_binary) {
        Some(shape) => Ok(shape),
        None => ActorTable::new(table, &source)?.shape(),
    }
}
