//! Opening an actor table: whether it has a header, and whether it is long.

use std::collections::HashSet;

use super::ActorTable;
use crate::cell::{is_word, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::id_column::names_ids;
use crate::sheet::Sheet;
use crate::source::Source;
use crate::table::Table;

impl ActorTable {
    /// Reads a table that may have ids, in any column.
    pub fn read(source: impl Into<Source>) -> Result<Self, Error> {
        let source = source.into();
        Self::new(Table::new(&source.path, sheet(&source)?)?, &source)
    }

    /// Reads a table that has ids: in the column headed `id`, or else in the first. Its rows may stop
    /// short of the header, as they do where each lists somebody's friends.
    pub fn read_nominations(source: impl Into<Source>) -> Result<Self, Error> {
        let source = source.into();
        let mut sheet = sheet(&source)?;
        fill_short_rows(&mut sheet.rows).map_err(|cause| Error::new(&source.path, None, cause))?;
        Self::new(Table::new(&source.path, sheet)?, &source)?.with_ids()
    }

    /// Reads a table that has ids: in the column headed `id`, or else in the first.
    pub fn read_with_ids(source: impl Into<Source>) -> Result<Self, Error> {
        Self::read(source)?.with_ids()
    }

    fn with_ids(mut self) -> Result<Self, Error> {
        let rows = &self.table.rows;
        let is_open =
            self.table.width == 1 && !self.has_header && self.table.known.header.is_none();
        if is_open && is_word(&rows[0].cells[0]) {
            // A word above ids that all have digits is a header; above other words it may be anything.
            let has_digit = |row: &Row| row.cells[0].contains(|c: char| c.is_ascii_digit());
            if rows.len() == 1 || !rows[1..].iter().all(has_digit) {
                return Err(self.table.error(&rows[0], Cause::HeaderOrId(rows[0].cells[0].into())));
            }
            self.has_header = !has_digit(&rows[0]);
        }
        let ids = self.required_ids.map_or_else(|| self.finder().required(), Ok);
        let ids = ids.map_err(|cause| self.table.error(&self.table.rows[0], cause))?;
        Ok(Self { required_ids: Some(ids), ..self })
    }

    pub(crate) fn new(mut table: Table, source: &Source) -> Result<Self, Error> {
        let (marks, id_name) = (&source.wave_column, source.id_column.clone());
        let heads_ids = |cell: &str| {
            id_name.as_ref().is_some_and(|name| name.to_lowercase() == cell.to_lowercase())
        };
        let has_named_ids =
            table.known.header != Some(false) && table.rows[0].cells.iter().any(heads_ids);
        let wave_column = marks.find(&table).filter(|_| table.width > 1);
        let has_header = wave_column.is_some() || has_named_ids || has_header(&table);
        if has_named_ids || has_header && table.rows[0].cells.iter().any(names_ids) {
            table.rows.retain(|row| !row.is_empty());
        }
        if has_header && table.rows.len() == 1 {
            return Err(table.error(&table.rows[0], Cause::Empty));
        }
        let is_labelled = table.known.header == Some(false) && table.known.row_labels == Some(true);
        let required_ids = is_labelled.then_some(0);
        let mut own = Self { table, has_header, required_ids, id_name, wave_column, waves: None };
        if let Some(column) = wave_column {
            // Where each actor has one row, `wave` is a variable like any other.
            let (ids, mut seen) = (own.finder().beside(column), HashSet::new());
            let is_long = !own.body().iter().all(|row| seen.insert(&row.cells[ids]));
            own.waves = is_long.then(|| marks.waves(&own.table, column)).transpose()?;
            own.required_ids = (is_long || column == 0).then_some(ids);
        }
        Ok(own)
    }
}

/// The table of a graph is that of its nodes.
fn sheet(source: &Source) -> Result<Sheet, Error> {
    let sheet = source.sheet()?;
    match &sheet.known.sides {
        Some(sides) => sides.actor_table().map_err(|cause| Error::new(&source.path, None, cause)),
        None => Ok(sheet),
    }
}

fn has_header(table: &Table) -> bool {
    let (first, rest) = (&table.rows[0], &table.rows[1..]);
    let heads_numbers = |k: usize| {
        is_word(&first.cells[k]) && rest.iter().any(|row| number(&row.cells[k]).is_some())
    };
    table.known.header.unwrap_or_else(|| {
        names_ids(&first.cells[0])
            || (0..table.width).any(heads_numbers)
            || table.width > 1
                && first.cells.iter().skip(1).all(is_word)
                && first.cells.iter().all(|c| number(c).is_none())
    })
}

/// Fills up the rows below the header, if that is the first of the widest rows.
fn fill_short_rows(rows: &mut [Row]) -> Result<(), Cause> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let header = rows.iter().position(|row| row.cells.len() == width).unwrap_or(0);
    // Otherwise a row is wider than the header, or R wrote the header without its corner.
    if rows[..header].iter().all(|title| 2 * title.cells.len() <= width) {
        crate::size::check_table(rows.len(), width)?;
        for row in &mut rows[header..] {
            row.cells.extend(std::iter::repeat_n("", width - row.cells.len()));
        }
    }
    Ok(())
}
