//! Which column of an actor table holds ids. Missing one would match rows by their order, and so
//! give each actor someone else's values.

use std::collections::HashSet;

use crate::cell::{is_word, number};
use crate::dialect::Row;
use crate::error::Cause;
use crate::roster::Roster;

/// Headers that mark a first column as ids.
const ID_HEADERS: [&str; 7] = ["id", "actor", "name", "node", "pupil", "student", "respondent"];
/// In fewer rows, an ordinary variable may well have no value twice.
const ROWS_TO_TELL: usize = 10;

pub(crate) fn names_ids(header: &str) -> bool {
    ID_HEADERS.iter().any(|name| name.eq_ignore_ascii_case(header))
}

pub(crate) struct IdFinder<'a> {
    pub header: Option<&'a Row>,
    pub body: &'a [Row],
}

impl IdFinder<'_> {
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.body.iter().map(move |row| &row.cells[column])
    }

    fn name(&self, column: usize) -> Option<&str> {
        self.header.map(|header| &header.cells[column])
    }

    fn columns(&self) -> std::ops::Range<usize> {
        0..self.body[0].cells.len()
    }

    /// Whether a column is the unnamed count of rows that R and pandas put first.
    pub fn is_row_number(&self, column: usize) -> bool {
        let counts_from = |first| {
            (first..).zip(self.cells(0)).all(|(k, cell)| number(cell) == Some(f64::from(k)))
        };
        column == 0 && self.name(0) == Some("") && (counts_from(0) || counts_from(1))
    }

    fn looks_like_ids(&self, column: usize) -> bool {
        let is_distinct = self.cells(column).collect::<HashSet<_>>().len() == self.body.len();
        let is_whole = |cell| number(cell).is_some_and(|value| value.fract() == 0.0);
        let could_be_numbers = self.header.is_some() && self.body.len() >= ROWS_TO_TELL;
        let is_marked =
            column == 0 && self.name(0).is_some_and(|name| name.is_empty() || names_ids(name));
        is_marked
            || is_distinct
                && (self.cells(column).all(is_word)
                    || could_be_numbers && self.cells(column).all(is_whole))
    }

    /// The column headed `id`.
    fn headed(&self) -> Option<usize> {
        self.columns()
            .find(|&column| self.name(column).is_some_and(|name| name.eq_ignore_ascii_case("id")))
    }

    /// The ids of a table that is known to have them: the first column, row numbers aside.
    pub fn required(&self) -> Result<usize, Cause> {
        let follows_row_numbers =
            self.is_row_number(0) && self.columns().len() > 1 && self.looks_like_ids(1);
        match self.headed().or(follows_row_numbers.then_some(1)) {
            Some(column) => Ok(column),
            None => self.beside_old_row_numbers().map(|column| column.unwrap_or(0)),
        }
    }

    /// A data frame that was sorted or filtered keeps the old numbers of its rows, which look like
    /// ids. Another column may then have the true ones.
    fn beside_old_row_numbers(&self) -> Result<Option<usize>, Cause> {
        let are_numbers = |k| self.cells(k).all(|cell| number(cell).is_some());
        if self.name(0) != Some("") || self.is_row_number(0) || !are_numbers(0) {
            return Ok(None);
        }
        let numbers: HashSet<_> = self.cells(0).collect();
        let mut others = self.columns().skip(1).filter(|&k| are_numbers(k));
        let named = others.clone().find(|&k| self.name(k).is_some_and(names_ids));
        let is_rival = |&k: &usize| {
            self.cells(k).ne(self.cells(0)) && self.cells(k).collect::<HashSet<_>>() == numbers
        };
        match (named, others.find(is_rival)) {
            (None, Some(rival)) => Err(Cause::TwoIdColumns([1, rival + 1])),
            _ => Ok(named.or_else(|| self.are_shuffled_beside_names().then_some(1))),
        }
    }

    /// Whether the first column only counts the rows, in any order, and the second names them.
    fn are_shuffled_beside_names(&self) -> bool {
        let mut counts: Vec<usize> = self.cells(0).filter_map(|cell| cell.parse().ok()).collect();
        counts.sort_unstable();
        let counts_from = |first| counts.iter().copied().eq(first..first + self.body.len());
        (counts_from(0) || counts_from(1))
            && self.columns().len() > 1
            && self.cells(1).all(is_word)
            && self.looks_like_ids(1)
    }

    /// The ids of a table that has a wave column.
    pub fn beside(&self, wave: usize) -> usize {
        let mut others = self.columns().filter(|&k| k != wave && !self.is_row_number(k));
        let named = others.clone().find(|&k| self.name(k).is_some_and(names_ids));
        let first = others.find(|&k| self.name(k) != Some(""));
        self.headed().or(named).or(first).unwrap_or(0)
    }

    /// The ids of any table, judged by itself, outside the columns that are `taken` as variables.
    pub fn likely(&self, taken: &[usize]) -> Option<usize> {
        let mut free = self
            .columns()
            .filter(|k| self.columns().len() > 1 && !taken.contains(k) && !self.is_row_number(*k));
        let named = || self.beside_old_row_numbers().ok()?.filter(|k| !taken.contains(k));
        self.headed().or_else(named).or_else(|| free.find(|&column| self.looks_like_ids(column)))
    }

    /// The ids of any table, preferring a column that for the most part has the roster's.
    pub fn matching(&self, roster: &Roster, taken: &[usize]) -> Result<Option<usize>, Cause> {
        if self.headed().is_some() || !roster.has_ids || self.columns().len() == 1 {
            return Ok(self.likely(taken));
        }
        let actors =
            |column| self.cells(column).map(|id| roster.actors.position(id)).collect::<Vec<_>>();
        let has_known_ids = |column| {
            4 * actors(column).iter().flatten().collect::<HashSet<_>>().len() > 3 * self.body.len()
        };
        let (numbers, known): (Vec<_>, Vec<_>) = self
            .columns()
            .filter(|k| !taken.contains(k) && has_known_ids(*k))
            .partition(|&k| self.is_row_number(k));
        if let Some(&[a, b]) = known.windows(2).find(|pair| actors(pair[0]) != actors(pair[1])) {
            return Err(Cause::TwoIdColumns([a + 1, b + 1]));
        }
        Ok(known.first().copied().or_else(|| self.likely(taken)).or(numbers.first().copied()))
    }
}
