//! Rows from all through an event file, and what the values of one column look like.

use std::hash::Hash;

use csv::StringRecord;
use foldhash::{HashMap, HashSet};

use super::columns::{Columns, Role};
use super::names::Name;
use crate::cell::{is_missing, number};
use crate::time::{Clock, is_date};

/// All rows are kept up to twice this many, and then this many each time that their number doubles.
const SAMPLE: usize = 2048;
/// A number from here on may be a Unix time.
pub(super) const STAMP: f64 = 1e8;

/// Rows from all through a file, among them the first in which each unread column changes.
#[derive(Default)]
pub(super) struct Sample {
    pub rows: Vec<(f64, StringRecord)>,
    /// For each of them, whether it is kept for its place in the file.
    are_due: Vec<bool>,
    seen: usize,
    /// The unread columns that have had one value so far.
    constant: Vec<usize>,
}

impl Sample {
    /// A sample of the rows that come after `seen` others.
    pub fn new(columns: &Columns, seen: usize) -> Self {
        let unread = (0..columns.roles.len()).filter(|&k| columns.roles[k] == Role::Skipped);
        Self { constant: unread.collect(), seen, ..Self::default() }
    }

    #[inline]
    pub fn offer(&mut self, time: f64, cells: &StringRecord) {
        let stride = 1 << (self.seen / SAMPLE).max(1).ilog2();
        let is_due = self.seen & (stride - 1) == 0;
        if self.is_first_of_a_value(cells) || is_due {
            self.rows.push((time, cells.clone()));
            self.are_due.push(is_due);
        }
        self.seen += 1;
    }

    /// Adds the sample of the rows that follow.
    pub fn append(&mut self, later: Self) {
        for (row, is_due) in later.rows.into_iter().zip(later.are_due) {
            if self.is_first_of_a_value(&row.1) || is_due {
                self.rows.push(row);
                self.are_due.push(is_due);
            }
        }
    }

    /// Whether a row is the first of all, or the first in which some unread column changes.
    #[inline]
    fn is_first_of_a_value(&mut self, cells: &StringRecord) -> bool {
        let (Some((_, first)), watched) = (self.rows.first(), self.constant.len()) else {
            return true;
        };
        self.constant.retain(|&k| first.get(k) == cells.get(k));
        self.constant.len() < watched
    }
}

/// One unread column of the sample, in order of time.
pub(super) struct Column<'a> {
    pub name: Name,
    pub cells: Vec<&'a str>,
    /// The distinct values that are not missing, in the order in which they come.
    pub values: Vec<&'a str>,
    /// The file has the rows of each value together, and the times start again with each.
    pub restarts: bool,
}

/// See [`Column::restarts`].
pub(super) fn restarts(rows: &[(f64, StringRecord)], place: usize) -> bool {
    let blocks: Vec<_> = rows.chunk_by(|a, b| a.1.get(place) == b.1.get(place)).collect();
    let mut seen = HashSet::default();
    2 * blocks.len() <= rows.len()
        && blocks.iter().all(|block| seen.insert(block[0].1.get(place)))
        && blocks.windows(2).any(|two| two[1][0].0 < two[0][two[0].len() - 1].0)
}

impl<'a> Column<'a> {
    pub fn new(name: &str, place: usize, rows: &'a [(f64, StringRecord)], restarts: bool) -> Self {
        let cells: Vec<_> = rows.iter().map(|row| row.1.get(place).unwrap_or_default()).collect();
        let mut seen = HashSet::default();
        let values = cells.iter().copied().filter(|cell| seen.insert(*cell) && !is_missing(cell));
        Self { name: Name::new(name), values: values.collect(), cells, restarts }
    }

    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        let first = &self.values[..self.values.len().min(25)];
        2 * first.iter().filter(|cell| test(cell)).count() > first.len()
    }

    pub fn has_numbers_below(&self, limit: f64) -> bool {
        self.values.iter().any(|cell| number(cell).is_some_and(|value| value < limit))
    }

    pub fn has_stamps(&self) -> bool {
        self.mostly(|cell| number(cell).map_or_else(|| is_date(cell), |time| time >= STAMP))
    }

    /// Whether each row has a whole number of its own, and they are too close together to be amounts.
    pub fn counts_rows(&self) -> bool {
        let numbers: Vec<_> =
            self.values.iter().filter_map(|cell| cell.parse::<usize>().ok()).collect();
        let is_first = |number: &usize| *number <= 1;
        numbers.len() == self.cells.len()
            && numbers.iter().any(is_first)
            && numbers.iter().filter(|&&number| number <= SAMPLE).count()
                >= numbers.len().min(SAMPLE / 2)
            && (numbers.len() > SAMPLE / 2 || numbers.iter().all(|&number| number <= numbers.len()))
    }

    /// Whether each of many rows has a whole number of its own.
    pub fn identifies_rows(&self) -> bool {
        let numbers = self.values.iter().filter(|cell| cell.parse::<u64>().is_ok());
        self.cells.len() >= 50 && numbers.count() == self.cells.len()
    }

    /// If nearly every node has one value, the number of rows that bear this out.
    pub fn follows(&self, nodes: &[&str]) -> Option<usize> {
        let mut last = HashMap::default();
        let earlier = nodes
            .iter()
            .zip(&self.cells)
            .filter_map(|(node, cell)| Some((last.insert(node, cell)?, cell)));
        let (repeats, changes) =
            earlier.fold((0, 0), |(n, k), (old, new)| (n + 1, k + usize::from(old != new)));
        // A rare kind of event also leaves most nodes with one value.
        let rare = self.cells.iter().filter(|cell| **cell != self.cells[0]).count();
        (repeats > 0 && 50 * changes <= rare.min(self.cells.len() - rare).min(repeats))
            .then_some(repeats)
    }

    /// The rows whose value differs from that of the last row with the same key.
    pub fn changes_within<K: Hash + Eq>(&self, keys: impl Iterator<Item = K>) -> usize {
        let mut last = HashMap::default();
        let rows = keys.zip(&self.cells).filter(|(_, cell)| !is_missing(cell));
        rows.filter_map(|(key, cell)| last.insert(key, cell).filter(|old| *old != cell)).count()
    }

    /// The cells that can be read as times.
    pub fn readings(&self) -> Vec<f64> {
        let clock = Clock::of(&self.values, false, None).ok();
        self.cells.iter().filter_map(|cell| clock.as_ref()?.read(cell).ok()).collect()
    }

    /// The least and the most by which its values are later than the events, if they are times like
    /// theirs. One in another zone, and cut to the minute, is no other time.
    pub fn lags(&self, times: &[f64]) -> Option<[f64; 2]> {
        let clock = Clock::of(&self.values, false, None).ok()?;
        let lag = |(cell, time): (&&str, &f64)| Some(clock.read(cell).ok()? - time);
        let lags = || self.cells.iter().zip(times).filter_map(lag);
        let (least, most) = (lags().reduce(f64::min)?, lags().reduce(f64::max)?);
        let is_shifted = most - least < 60.0 && least.abs() > 1700.0;
        let is_alike = self.has_stamps() == (times[0] >= STAMP);
        (most > least && is_alike && !is_shifted).then_some([least, most])
    }

    pub fn may_end(&self, times: &[f64]) -> bool {
        let span = times[times.len() - 1] - times[0];
        !(self.name.is_remark() || self.name.is_period())
            && self.lags(times).is_some_and(|[least, _]| (0.0..=span).contains(&least))
    }

    /// Whether its values are earlier than the times, and as many and as spread out.
    pub fn may_start(&self, times: &[f64]) -> bool {
        let (readings, span) = (self.readings(), times[times.len() - 1] - times[0]);
        let [low, high] = [f64::min, f64::max].map(|pick| readings.iter().copied().reduce(pick));
        self.lags(times).is_some_and(|[_, most]| most <= 0.0)
            && low.zip(high).is_some_and(|(low, high)| high - low > span / 2.0)
            && 2 * self.values.len() > times.chunk_by(|a, b| a == b).count()
            && !self.counts_rows()
    }
}
