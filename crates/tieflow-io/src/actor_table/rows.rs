//! Columns of an actor table, in the order of a roster.

use tieflow_graph::DuplicateId;

use super::{ActorTable, ColumnName};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::roster::Roster;

/// Columns with a value for each actor; `None` is missing.
type Columns<T> = Vec<Vec<Option<T>>>;

impl ActorTable {
    /// For each wave, the row of each actor who has one. A table that is not long has one wave.
    pub(super) fn rows_by_wave(
        &self,
        ids: usize,
        roster: &Roster,
    ) -> Result<Vec<Vec<Option<&Row>>>, Error> {
        let mut waves = vec![vec![None; roster.actors.len()]; self.wave_labels().len().max(1)];
        for (k, row) in self.body().iter().enumerate() {
            let id = &row.cells[ids];
            let position = roster.position(&self.table.path, (id, row.line))?;
            let wave = self.waves.as_ref().map_or(0, |waves| waves.of_rows[k]);
            if waves[wave][position].replace(row).is_some() {
                return Err(self.table.error(row, DuplicateId { id: id.into(), position }));
            }
        }
        Ok(waves)
    }

    /// The chosen columns, or all but the ids. A long table gives its one column for each wave.
    pub(super) fn read_waves<T>(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        read: impl Fn(&Row, usize) -> Result<Option<T>, Error>,
    ) -> Result<Columns<T>, Error> {
        match &mut self.read_each(columns, roster, read)?[..] {
            [only] => Ok(std::mem::take(only)),
            all if self.waves.is_none() => Ok(all.iter_mut().flat_map(std::mem::take).collect()),
            _ => Err(self.table.error(&self.table.rows[0], Cause::LongColumns)),
        }
    }

    /// [`read_waves`](Self::read_waves), but a column of a long table stays one if no actor's value
    /// changes.
    pub(super) fn read_columns<T: PartialEq>(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        read: impl Fn(&Row, usize) -> Result<Option<T>, Error>,
    ) -> Result<Columns<T>, Error> {
        let variables: Vec<_> =
            self.read_each(columns, roster, read)?.into_iter().map(fold).collect();
        if variables.len() > 1 && variables.iter().any(|waves| waves.len() > 1) {
            return Err(self.table.error(&self.table.rows[0], Cause::LongColumns));
        }
        Ok(variables.into_iter().flatten().collect())
    }

    /// The waves of each column.
    fn read_each<T>(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        read: impl Fn(&Row, usize) -> Result<Option<T>, Error>,
    ) -> Result<Vec<Columns<T>>, Error> {
        let chosen = columns.map(|names| names.iter().map(|name| self.find(name)).collect());
        let chosen: Option<Vec<usize>> = chosen.transpose()?;
        let matching = || self.finder().matching(roster, chosen.as_deref().unwrap_or_default());
        let ids = self.required_ids.map_or_else(matching, |column| Ok(Some(column)));
        let ids = ids.map_err(|cause| self.table.error(&self.table.rows[0], cause))?;
        let (path, body) = (&self.table.path, self.body());
        let waves = match ids {
            Some(ids) => self.rows_by_wave(ids, roster)?,
            None => {
                roster.match_order(path, body[0].line, body.len())?;
                vec![body.iter().map(Some).collect()]
            }
        };
        // Only in a long table is the lack of a row a way to say that somebody was not there.
        if let (None, Some(absent)) = (&self.waves, waves[0].iter().position(Option::is_none)) {
            return Err(self.table.error(&body[0], roster.absent(absent)));
        }
        let column = |column: usize| {
            let cell = |row: &Option<&Row>| row.map_or(Ok(None), |row| read(row, column));
            waves.iter().map(|rows| rows.iter().map(cell).collect()).collect()
        };
        chosen.unwrap_or_else(|| self.variable_columns(ids)).into_iter().map(column).collect()
    }

    /// All but the ids, the row numbers and the wave.
    pub(super) fn variable_columns(&self, ids: Option<usize>) -> Vec<usize> {
        let is_other = |&k: &usize| ![ids, self.wave_column].contains(&Some(k));
        (0..self.table.width)
            .filter(is_other)
            .filter(|&k| !self.finder().is_row_number(k))
            .collect()
    }
}

/// Makes waves one, if each actor has the same value wherever it is known.
fn fold<T: PartialEq>(mut waves: Columns<T>) -> Columns<T> {
    let actors = 0..waves.first().map_or(0, Vec::len);
    let is_constant = |actor: usize| {
        let mut known = waves.iter().filter_map(|wave| wave[actor].as_ref());
        known.next().is_none_or(|first| known.all(|value| value == first))
    };
    if !actors.clone().all(is_constant) {
        return waves;
    }
    vec![actors.map(|actor| waves.iter_mut().find_map(|wave| wave[actor].take())).collect()]
}
