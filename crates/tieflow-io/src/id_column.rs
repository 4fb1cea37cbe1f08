//! Which column of an actor table holds ids. Missing one would match rows by their order, and so
//! give each actor someone else's values.

use std::collections::HashSet;

use crate::cell::{is_word, number};
use crate::dialect::Row;
use crate::error::Cause;
use crate::roster::Roster;

/// Headers that mark a column as ids, also with `id` after them.
const ID_HEADERS: [&str; 9] =
    ["", "actor", "name", "node", "pupil", "student", "respondent", "participant", "subject"];
/// What pandas, R and the tidyverse call the numbers of the rows, once these are a column.
const ROW_NUMBERS: [&str; 5] = ["", "index", "unnamed: 0", "...1", "level_0"];
/// In fewer rows, an ordinary variable may well have no value twice.
const ROWS_TO_TELL: usize = 10;

pub(crate) fn names_ids(header: &str) -> bool {
    let header = header.to_lowercase();
    let stem = header.strip_suffix("id").map(|stem| stem.trim_end_matches(['_', '.', ' ']));
    !header.is_empty() && ID_HEADERS.contains(&stem.unwrap_or(&header))
}

pub(crate) struct IdFinder<'a> {
    pub header: Option<&'a Row>,
    pub body: &'a [Row],
    /// The header of the ids, if the researcher has given it.
    pub named: Option<&'a str>,
}

impl IdFinder<'_> {
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.body.iter().map(move |row| &row.cells[column])
    }

    fn name(&self, column: usize) -> Option<&str> {
        let is_made_up = |name: &str| column == 0 && ROW_NUMBERS.contains(&&*name.to_lowercase());
        self.header
            .map(|header| &header.cells[column])
            .map(|name| if is_made_up(name) { "" } else { name })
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

    /// The column that the researcher has named, or else the one headed `id`.
    pub fn headed(&self) -> Option<usize> {
        let header = &self.header?.cells;
        let find =
            |name: &str| header.iter().position(|own| own.to_lowercase() == name.to_lowercase());
        self.named.and_then(find).or_else(|| find("id"))
    }

    /// The ids of a table that is known to have them: the first column, row numbers aside.
    pub fn required(&self) -> Result<usize, Cause> {
        if let Some(column) = self.headed() {
            return Ok(column);
        }
        let is_distinct = |k| self.cells(k).collect::<HashSet<_>>().len() == self.body.len();
        let is_named = |&k: &usize| self.name(k).is_some_and(names_ids);
        let named = self.columns().filter(is_named).find(|&k| is_distinct(k));
        let has_ids = |column| column < self.columns().len() && self.looks_like_ids(column);
        let first = match named {
            Some(named) if self.is_row_number(0) && !has_ids(1) || !is_distinct(0) => named,
            _ if self.is_row_number(0) && has_ids(1) => 1,
            _ => self.beside_old_row_numbers()?.unwrap_or(0),
        };
        // A column that counts the rows has the same numbers as ids from 1.
        let ids: HashSet<_> = self.cells(first).collect();
        let is_rival = |&k: &usize| {
            self.cells(k).ne(self.cells(first)) && self.cells(k).all(|id| ids.contains(id))
        };
        let rival = named.filter(|_| !is_named(&first)).filter(is_rival);
        let rival = rival.or_else(|| {
            self.columns()
                .find(|k| first == 0 && self.is_row_number(0) && is_distinct(*k) && is_rival(k))
        });
        rival.map_or(Ok(first), |rival| Err(Cause::TwoIdColumns([first + 1, rival + 1])))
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
