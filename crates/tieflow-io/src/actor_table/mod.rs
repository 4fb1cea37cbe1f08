//! Tables with a row for each actor.

mod words;

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use tieflow_graph::Suggestion;

use crate::cell::{Code, is_word, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::id_column::{IdFinder, names_ids};
use crate::roster::{Label, Roster};
use crate::table::Table;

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
    /// The column of ids, in a table that must have one.
    required_ids: Option<usize>,
}

impl ActorTable {
    /// Reads a table that has ids: in the column headed `id`, or else in the first.
    pub fn read_with_ids(path: &Path) -> Result<Self, Error> {
        let mut table = Self::read(path)?;
        let rows = &table.table.rows;
        if table.table.width == 1 && !table.has_header && is_word(&rows[0].cells[0]) {
            // A word above ids that all have digits is a header; above other words it may be anything.
            let has_digit = |row: &Row| row.cells[0].contains(|c: char| c.is_ascii_digit());
            if rows.len() == 1 || !rows[1..].iter().all(has_digit) {
                return Err(table
                    .table
                    .error(&rows[0], Cause::HeaderOrId(rows[0].cells[0].into())));
            }
            table.has_header = !has_digit(&rows[0]);
        }
        Ok(Self { required_ids: Some(table.finder().required()), ..table })
    }

    /// Reads a table that may have ids, in any column.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let table = Table::read(path)?;
        let (first, rest) = (&table.rows[0], &table.rows[1..]);
        let heads_numbers = |k: usize| {
            is_word(&first.cells[k]) && rest.iter().any(|row| number(&row.cells[k]).is_some())
        };
        let has_header = table.short_header
            || names_ids(&first.cells[0])
            || (0..table.width).any(heads_numbers)
            || table.width > 1
                && first.cells.iter().skip(1).all(is_word)
                && first.cells.iter().all(|c| number(c).is_none());
        if has_header && rest.is_empty() {
            return Err(table.error(first, Cause::Empty));
        }
        Ok(Self { table, has_header, required_ids: None })
    }

    fn body(&self) -> &[Row] {
        &self.table.rows[usize::from(self.has_header)..]
    }

    fn finder(&self) -> IdFinder<'_> {
        IdFinder { header: self.has_header.then(|| &self.table.rows[0]), body: self.body() }
    }

    fn labels(&self, column: usize) -> Vec<Label<'_>> {
        self.body().iter().map(|row| (&row.cells[column], row.line)).collect()
    }

    /// The table's own actors.
    pub fn roster(&self) -> Result<Roster, Error> {
        match self.required_ids.or_else(|| self.finder().likely(&[])) {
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
        let is_fraction = |row: &Row| row.cells.iter().all(|cell| cell.parse::<i64>().is_ok());
        if columns.is_none()
            && self.table.commas
            && self.table.width == 2
            && self.table.rows.iter().all(is_fraction)
        {
            return Err(self.table.error(&self.table.rows[0], Cause::CommaOrColumns));
        }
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

    /// Checks that columns taken by their place are in the order that they have in another table.
    pub fn check_order(&self, other: &Self, columns: Option<&[ColumnName]>) -> Result<(), Error> {
        let (mut ours, mut theirs) = (self.names(), other.names());
        let moved = match columns {
            Some(columns) => columns.iter().find_map(|column| {
                let &ColumnName::Number(number) = column else { return None };
                let (name, own) = (theirs.get(number.checked_sub(1)?)?, ours.get(number - 1)?);
                (name != own && ours.contains(name)).then_some(name)
            }),
            None => {
                let shared: HashSet<_> =
                    self.variables().intersection(&other.variables()).cloned().collect();
                ours.retain(|name| shared.contains(name));
                theirs.retain(|name| shared.contains(name));
                theirs.iter().zip(&ours).find(|(name, own)| name != own).map(|(name, _)| name)
            }
        };
        moved.map_or(Ok(()), |name| {
            let cause = Cause::MovedColumn { name: name.clone(), other: other.table.path.clone() };
            Err(self.table.error(&self.table.rows[0], cause))
        })
    }

    fn names(&self) -> Vec<String> {
        let header = self.table.rows[0].cells.iter().filter(|_| self.has_header);
        header.map(str::to_lowercase).collect()
    }

    /// The names of all columns but the ids.
    fn variables(&self) -> HashSet<String> {
        let ids = self.finder().likely(&[]);
        let names = self.names().into_iter().enumerate();
        names.filter(|&(k, _)| Some(k) != ids).map(|(_, name)| name).collect()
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
        let finder = self.finder();
        let matching = || finder.matching(roster, chosen.as_deref().unwrap_or_default());
        let id_column = self.required_ids.map_or_else(matching, |column| Ok(Some(column)));
        let id_column = id_column.map_err(|cause| self.table.error(&self.table.rows[0], cause))?;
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
            .unwrap_or_else(|| {
                (0..self.table.width)
                    .filter(|&k| Some(k) != id_column && !finder.is_row_number(k))
                    .collect()
            })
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
