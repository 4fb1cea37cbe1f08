//! Tables with a row for each actor.

mod open;
mod rows;
mod strays;
mod summary;
mod survey;
mod words;

use std::collections::HashSet;

pub use self::survey::{NominationCodes, Nominations};
pub use self::words::Choice;
use crate::codebook::{Codebook, Numbers};
use crate::column::ColumnName;
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::id_column::IdFinder;
use crate::long::{WaveLabel, Waves};
use crate::roster::{Label, Roster};
use crate::table::Table;

/// A table of actor variables, with or without a header and a column of ids.
pub struct ActorTable {
    table: Table,
    has_header: bool,
    /// The column of ids, in a table that must have one.
    required_ids: Option<usize>,
    /// Their header, if the researcher has given it.
    id_name: Option<String>,
    wave_column: Option<usize>,
    /// Those of a long table, which has a row for each actor and wave.
    waves: Option<Waves>,
}

impl ActorTable {
    /// The waves of a long table; none in a table with one row for each actor.
    pub fn wave_labels(&self) -> &[WaveLabel] {
        self.waves.as_ref().map_or(&[], |waves| &waves.labels)
    }

    /// Refuses a table that lacks the column of ids that its source names.
    pub fn check_id_column(&self) -> Result<(), Error> {
        self.id_name.clone().map_or(Ok(()), |name| self.find(&ColumnName::Name(name)).map(drop))
    }

    fn id_column(&self) -> Option<usize> {
        self.required_ids.or_else(|| self.finder().likely(&[]))
    }

    fn body(&self) -> &[Row] {
        &self.table.rows[usize::from(self.has_header)..]
    }

    fn finder(&self) -> IdFinder<'_> {
        IdFinder {
            header: self.has_header.then(|| &self.table.rows[0]),
            body: self.body(),
            named: self.id_name.as_deref(),
        }
    }

    fn labels(&self, column: usize) -> Vec<Label<'_>> {
        self.body().iter().map(|row| (&row.cells[column], row.line)).collect()
    }

    /// The table's own actors.
    pub fn roster(&self) -> Result<Roster, Error> {
        match self.id_column() {
            Some(column) if self.waves.is_some() => {
                Roster::of_repeated_ids(&self.table.path, self.labels(column).into_iter())
            }
            Some(column) => {
                let labels = self.labels(column);
                let distinct = || labels.iter().map(|(id, _)| id).collect::<HashSet<_>>().len();
                Roster::of_ids(&self.table.path, &labels).map_err(|error| match error.cause {
                    Cause::DuplicateId(own) if 3 * distinct() <= 2 * labels.len() => {
                        Error { cause: Cause::RepeatedActors(own), ..error }
                    }
                    _ => error,
                })
            }
            None => Ok(Roster::numbered(&self.table.path, self.body().len())),
        }
    }

    /// The chosen columns, or all but the ids, each in the order of the roster. A column of a long
    /// table gives one for each wave, if some actor's value changes.
    pub fn values(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        codebook: &Codebook,
    ) -> Result<Vec<Vec<Option<f64>>>, Error> {
        let is_fraction = |row: &Row| row.cells.iter().all(|cell| cell.parse::<i64>().is_ok());
        if columns.is_none()
            && self.table.known.separator == Some(b',')
            && self.table.width == 2
            && self.table.rows.iter().all(is_fraction)
        {
            return Err(self.table.error(&self.table.rows[0], Cause::CommaOrColumns));
        }
        let numbers = Numbers::new(&self.table, codebook);
        self.read_columns(columns, roster, |row, column| numbers.get(row, column))
    }

    /// [`values`](Self::values) that must be whole numbers. A long table gives each wave.
    pub fn scores(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        codebook: &Codebook,
    ) -> Result<Vec<Vec<Option<i32>>>, Error> {
        let numbers = Numbers::new(&self.table, codebook);
        self.read_waves(columns, roster, |row, column| {
            let whole = |value: f64| match f64::from(value as i32) == value {
                true => Ok(value as i32),
                false => Err(self.table.error(row, Cause::Fractional(row.cells[column].into()))),
            };
            numbers.get(row, column)?.map(whole).transpose()
        })
    }

    /// The same for the real values of a continuous behaviour.
    pub fn measurements(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        codebook: &Codebook,
    ) -> Result<Vec<Vec<Option<f64>>>, Error> {
        let numbers = Numbers::new(&self.table, codebook);
        self.read_waves(columns, roster, |row, column| numbers.get(row, column))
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
            (_, []) => Err(self.table.unknown_column(name)),
            _ => refuse(Cause::DuplicateColumn(name.clone())),
        }
    }
}
