//! SIENA's file of joiners and leavers.

use tieflow_graph::Spell;

use crate::cell::number;
use crate::error::{Cause, Error};
use crate::roster::Roster;
use crate::source::Source;

/// Reads a line for each actor in turn, with the start and the end of each of its spells.
pub fn read_spells(source: impl Into<Source>, roster: &Roster) -> Result<Vec<Spell>, Error> {
    let source = source.into();
    let (rows, mut spells) = (source.sheet()?.rows, Vec::new());
    for (actor, row) in rows.iter().enumerate() {
        let times: Option<Vec<_>> =
            row.cells.iter().filter(|cell| !cell.is_empty()).map(number).collect();
        let Some((own @ [_, ..], [])) = times.as_deref().map(<[_]>::as_chunks) else {
            return Err(Error::new(source.path(), row.line, Cause::NotSpells));
        };
        spells.extend(own.iter().map(|&[from, to]| Spell { actor, from, to }));
    }
    roster.match_order(source.path(), 1, rows.len()).map(|_| spells)
}
