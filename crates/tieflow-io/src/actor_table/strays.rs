//! Rows of an actor table that may be no actor's: a footnote, a subheading, a second header.

use super::ActorTable;
use crate::cell::{is_summary, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::roster::Roster;

impl ActorTable {
    /// Refuses the row of an actor who `is_isolate` in every network, if its id is unlike the others.
    pub fn check_isolates(
        &self,
        roster: &Roster,
        is_isolate: impl Fn(usize) -> bool,
    ) -> Result<(), Error> {
        let (Some(column), body) = (self.id_column(), self.body()) else { return Ok(()) };
        let is_alone = |row: &Row| {
            self.table.width > 1 && row.cells.as_slice().len() == row.cells[column].len()
        };
        let traits = |row: &Row| {
            let id = &row.cells[column];
            [
                is_summary(id)
                    || self.has_header
                        && id.eq_ignore_ascii_case(&self.table.rows[0].cells[column]),
                id.contains([':', '=']) || id.starts_with(['*', '#', '(', '[']),
                id.split(' ').count() >= 4,
                !id.contains(|c: char| c.is_ascii_digit()),
                number(id).is_none(),
                id.contains(' ') && (is_alone(row) || id.split(' ').count() >= 3),
            ]
        };
        let mut counts = [0; 6];
        body.iter()
            .flat_map(|row| traits(row).into_iter().zip(0..))
            .for_each(|(has, k)| counts[k] += usize::from(has));
        let is_rare =
            |count: usize| 4 * count < body.len() && (count <= 3 || 10 * count <= body.len());
        let is_stray = |row: &&Row| {
            traits(row).into_iter().zip(counts).any(|(has, count)| has && is_rare(count))
                && roster.actors.position(&row.cells[column]).is_some_and(&is_isolate)
        };
        let stray = body.iter().find(is_stray);
        stray.map_or(Ok(()), |row| {
            Err(self.table.error(row, Cause::StrayRow(row.cells[column].into())))
        })
    }
}
