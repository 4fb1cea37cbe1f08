//! What the columns of an actor table hold.

use std::collections::{HashMap, HashSet};

use super::survey::nominees;
use super::{ActorTable, ColumnName};
use crate::cell::is_missing;
use crate::codebook::{Codebook, Numbers};
use crate::error::{Cause, Error};
use crate::roster::Roster;
use crate::shape::{ColumnKind, ColumnSummary, Shape};
use crate::suspect_codes::Frequencies;

/// Small numbers are also the first ids. Nominations reach more actors than a scale has points.
const SCALE_POINTS: usize = 10;

impl ActorTable {
    pub(crate) fn shape(&self) -> Result<Shape, Error> {
        let (roster, ids) = (self.roster()?, self.id_column());
        let columns = self.variable_columns(ids).into_iter().map(|k| self.summary(k, ids, &roster));
        Ok(Shape::Actors {
            actors: roster.actors.len(),
            has_ids: roster.has_ids,
            waves: self.wave_labels().len().max(1),
            columns: columns.collect(),
        })
    }

    fn summary(&self, column: usize, ids: Option<usize>, roster: &Roster) -> ColumnSummary {
        let known = || self.body().iter().filter(|row| !is_missing(&row.cells[column]));
        let distinct: HashSet<_> = known().map(|row| row.cells[column].to_lowercase()).collect();
        let (codebook, mut refusals) = (Codebook::default(), Vec::new());
        let reader = Numbers::new(&self.table, &codebook);
        let number = |row| match reader.get(row, column) {
            Err(Error { cause: Cause::NonAnswer(label), .. }) => {
                refusals.extend((!refusals.contains(&label)).then_some(label));
                None
            }
            read => read.ok()?,
        };
        let numbers: Vec<_> = known().filter_map(number).collect();
        let is_numeric = 2 * numbers.len() >= known().count();

        let listed: HashSet<_> = distinct.iter().flat_map(|cell| nominees(cell, roster)).collect();
        let named = listed.iter().filter(|id| roster.actors.position(id).is_some()).count();
        let is_own_id =
            |row: &&crate::dialect::Row| ids.is_some_and(|k| row.cells[k] == row.cells[column]);
        let are_ids = roster.has_ids
            && 5 * named >= 4 * listed.len()
            && 20 * known().filter(is_own_id).count() <= known().count()
            && (!is_numeric || named > SCALE_POINTS || numbers.iter().all(|&id| id > 100.0));
        let are_whole = numbers.iter().all(|value| value.fract() == 0.0);
        let frequencies: Frequencies = numbers.into_iter().collect();
        let values = frequencies.values();
        let kind = match (values.first(), values.last()) {
            _ if distinct.is_empty() => ColumnKind::Empty,
            _ if are_ids => ColumnKind::Nominations,
            (Some(&lowest), Some(&highest)) if is_numeric && are_whole => {
                ColumnKind::Whole { lowest, highest }
            }
            _ if is_numeric => ColumnKind::Fractional,
            _ => ColumnKind::Words { distinct: distinct.len() },
        };

        let mut first = HashMap::new();
        let changes = ids.filter(|_| self.waves.is_some()).is_some_and(|k| {
            known().any(|row| {
                *first.entry(&row.cells[k]).or_insert(&row.cells[column]) != &row.cells[column]
            })
        });
        let name =
            Some(&self.table.rows[0].cells[column]).filter(|n| self.has_header && !n.is_empty());
        let name =
            name.map_or(ColumnName::Number(column + 1), |name| ColumnName::Name(name.into()));
        let words = distinct
            .into_iter()
            .filter(|_| matches!(kind, ColumnKind::Words { distinct: ..=SCALE_POINTS }));
        ColumnSummary { name, kind, changes, frequencies, words: words.collect(), refusals }
    }
}
