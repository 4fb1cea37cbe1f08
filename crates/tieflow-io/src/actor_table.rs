//! Tables with a row for each actor.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use tieflow_graph::Suggestion;

use crate::cell::{Code, is_word, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::roster::{Label, Roster};
use crate::table::Table;

/// Headers that mark a first column as ids.
const ID_HEADERS: [&str; 6] = ["id", "actor", "name", "node", "pupil", "respondent"];

/// A column, by its name in the header or its number from 1.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a column: a name, or a number from 1")]
pub enum ColumnName {
    /// Its number, counting any column of ids.
    Number(usize),
    /// Its name, in any letter case.
    Name(String),
}

/// A table of actor variables, with or without a header and a column of ids.
pub struct ActorTable {
    table: Table,
    has_header: bool,
    id_column: Option<usize>,
}

impl ActorTable {
    /// Reads a table that has ids: in the column headed `id`, or else in the first.
    pub fn read_with_ids(path: &Path) -> Result<Self, Error> {
        let table = Self::read(path)?;
        Ok(Self { id_column: table.id_column.or(Some(0)), ..table })
    }

    /// Reads a table. Its ids are in the column headed `id`, or else in the first if that has words
    /// or is headed as ids.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let table = Table::read(path)?;
        let (first, rest) = (&table.rows[0], &table.rows[1..]);
        let names_ids = ID_HEADERS.iter().any(|name| name.eq_ignore_ascii_case(&first.cells[0]));
        let heads_numbers = |column: usize| {
            let numbers = rest.iter().filter(|row| number(&row.cells[column]).is_some()).count();
            is_word(&first.cells[column]) && numbers > 0
        };
        let has_header = table.short_header
            || names_ids
            || (0..table.width).any(heads_numbers)
            || table.width > 1 && first.cells.iter().skip(1).all(is_word);
        let body = &table.rows[usize::from(has_header)..];
        if body.is_empty() {
            return Err(table.error(first, Cause::Empty));
        }
        let unnamed = has_header && first.cells[0].is_empty();
        let has_ids = table.width > 1
            && (names_ids || unnamed || body.iter().all(|row| is_word(&row.cells[0])));
        let headed_id =
            first.cells.iter().position(|name| has_header && name.eq_ignore_ascii_case("id"));
        Ok(Self { id_column: headed_id.or(has_ids.then_some(0)), table, has_header })
    }

    fn body(&self) -> &[Row] {
        &self.table.rows[usize::from(self.has_header)..]
    }

    fn labels(&self, column: usize) -> Vec<Label<'_>> {
        self.body().iter().map(|row| (&row.cells[column], row.line)).collect()
    }

    /// The table's own actors.
    pub fn roster(&self) -> Result<Roster, Error> {
        match self.id_column {
            Some(column) => Roster::of_ids(&self.table.path, &self.labels(column)),
            None => Ok(Roster::numbered(&self.table.path, self.body().len())),
        }
    }

    /// The chosen columns, or all but the ids, each in the order of the roster.
    pub fn values(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        missing: &[Code],
    ) -> Result<Vec<Vec<Option<f64>>>, Error> {
        self.read_columns(columns, roster, |row, column| self.table.value(row, column, missing))
    }

    /// [`values`](Self::values) that must be whole numbers.
    pub fn scores(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        missing: &[Code],
    ) -> Result<Vec<Vec<Option<i32>>>, Error> {
        self.read_columns(columns, roster, |row, column| {
            let whole = |value: f64| match f64::from(value as i32) == value {
                true => Ok(value as i32),
                false => Err(self.table.error(row, Cause::Fractional(row.cells[column].into()))),
            };
            self.table.value(row, column, missing)?.map(whole).transpose()
        })
    }

    fn read_columns<T: Clone>(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        read: impl Fn(&Row, usize) -> Result<Option<T>, Error>,
    ) -> Result<Vec<Vec<Option<T>>>, Error> {
        let chosen = columns.map(|names| names.iter().map(|name| self.find(name)).collect());
        let chosen: Option<Vec<usize>> = chosen.transpose()?;
        let (path, body) = (&self.table.path, self.body());
        // Numeric ids under any other header show themselves by being, for the most part, the roster's.
        let known: HashSet<_> =
            body.iter().filter_map(|row| roster.actors.position(&row.cells[0])).collect();
        let could_be_ids = roster.has_ids
            && self.table.width > 1
            && chosen.as_ref().is_none_or(|c| !c.contains(&0));
        let id_column =
            self.id_column.or((could_be_ids && 4 * known.len() > 3 * body.len()).then_some(0));
        let actors = match id_column {
            Some(column) => roster.match_ids(path, &self.labels(column))?,
            None => roster.match_order(path, body[0].line, body.len())?,
        };
        let column = |column: usize| {
            let mut values = vec![None; actors.len()];
            for (row, &actor) in body.iter().zip(&actors) {
                values[actor] = read(row, column)?;
            }
            Ok(values)
        };
        chosen
            .unwrap_or_else(|| (0..self.table.width).filter(|&k| Some(k) != id_column).collect())
            .into_iter()
            .map(column)
            .collect()
    }

    fn find(&self, column: &ColumnName) -> Result<usize, Error> {
        let (header, width) = (&self.table.rows[0], self.table.width);
        let refuse = |cause| Err(self.table.error(header, cause));
        let name = match column {
            &ColumnName::Number(number) if (1..=width).contains(&number) => return Ok(number - 1),
            &ColumnName::Number(number) => return refuse(Cause::ColumnNumber { number, width }),
            ColumnName::Name(name) if !self.has_header => {
                return refuse(Cause::NoHeader(name.clone()));
            }
            ColumnName::Name(name) => name,
        };
        let matching = |fold: fn(&str) -> String| -> Vec<usize> {
            (0..width).filter(|&k| fold(&header.cells[k]) == fold(name)).collect()
        };
        match (&matching(str::to_owned)[..], &matching(str::to_lowercase)[..]) {
            (&[exact], _) | (_, &[exact]) => Ok(exact),
            (_, []) => {
                let nearest = Suggestion::nearest(name, &header.cells);
                refuse(Cause::UnknownColumn { name: name.clone(), nearest })
            }
            _ => refuse(Cause::DuplicateColumn(name.clone())),
        }
    }
}
