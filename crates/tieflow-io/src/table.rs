//! A sheet as a rectangle of cells, without its titles.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::cell::{Code, Notation, is_word, number_text};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::sheet::{Known, Sheet};
use crate::spelling::is_non_answer;

/// At least one row, and all of one width.
#[derive(Clone)]
pub(crate) struct Table {
    pub path: PathBuf,
    pub rows: Vec<Row>,
    pub width: usize,
    pub known: Known,
    notation: Notation,
}

impl Table {
    pub fn new(path: &Path, Sheet { mut rows, mut known, .. }: Sheet) -> Result<Self, Error> {
        let is_typed = known.header.is_some();
        if !is_typed {
            tidy(&mut rows, &mut known);
        }
        let width = usual_width(&rows).filter(|&width| width > 0);
        let width = width.ok_or_else(|| Error::new(path, None, Cause::Empty))?;
        if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
            let cause = Cause::RowLength { found: row.cells.len(), expected: width };
            return Err(Error::new(path, row.line, cause));
        }
        // Numbers that were not text in their file have a decimal point.
        let written = rows.iter().filter(|_| !is_typed).flat_map(|row| &row.cells);
        let notation = Notation::of(written, known.separator == Some(b';'));
        Ok(Self { path: path.into(), rows, width, known, notation })
    }

    pub fn error(&self, row: &Row, cause: impl Into<Cause>) -> Error {
        Error::new(&self.path, row.line, cause)
    }

    /// The value of a cell; `None` is missing.
    pub fn value(&self, row: &Row, column: usize, missing: &[Code]) -> Result<Option<f64>, Error> {
        let cell = &row.cells[column];
        match self.code(row, column) {
            None => self.notation.value(cell, missing).map_err(|cause| self.error(row, cause)),
            Some(_) if missing.iter().any(|code| self.has(row, column, code)) => Ok(None),
            Some(_) if is_non_answer(cell) => Err(self.error(row, Cause::NonAnswer(cell.into()))),
            code => Ok(code),
        }
    }

    /// The number behind a cell that has a value label.
    pub fn code(&self, row: &Row, column: usize) -> Option<f64> {
        self.known.value_labels.get(column)?.code(&row.cells[column])
    }

    pub fn has_meaningful_codes(&self, column: usize) -> bool {
        self.known.value_labels.get(column).is_some_and(|labels| labels.are_meaningful())
    }

    /// Whether a cell has a code. One with a value label goes by its word and by its number.
    pub fn has(&self, row: &Row, column: usize, code: &Code) -> bool {
        let cell = &row.cells[column];
        match self.code(row, column) {
            Some(own) => is_word(cell) && code.matches(cell) || code.matches(&number_text(own)),
            None => code.matches(cell),
        }
    }

    /// Keeps these columns, in this order.
    pub fn select_columns(&mut self, columns: &[usize]) {
        for row in &mut self.rows {
            row.cells = columns.iter().map(|&k| &row.cells[k]).collect();
        }
        let labels = &mut self.known.value_labels;
        *labels = columns.iter().map_while(|&k| labels.get(k).cloned()).collect();
        self.width = columns.len();
    }
}

/// Drops what people and spreadsheets put around a table, and completes R's short header.
fn tidy(rows: &mut Vec<Row>, known: &mut Known) {
    drop_empty_outer_columns(rows);
    let width = usual_width(rows).unwrap_or(0);
    let titles = rows.windows(2).take_while(|pair| is_title(&pair[0], &pair[1], width)).count();
    rows.drain(..titles);
    // A title may start to the left of its table, or end to the right.
    drop_empty_outer_columns(rows);
    let width = usual_width(rows).unwrap_or(0);

    // R gives the row labels no name.
    if let [header, body @ ..] = &mut rows[..]
        && header.cells.len() + 1 == width
        && could_be_labels(header)
        && body.iter().map(|row| &row.cells[0]).collect::<HashSet<_>>().len() == body.len()
    {
        header.cells = std::iter::once("").chain(&header.cells).collect();
        (known.header, known.row_labels) = (Some(true), Some(true));
    }
}

/// Spreadsheets save the empty columns before a table, and those after it that were once touched.
fn drop_empty_outer_columns(rows: &mut [Row]) {
    let used =
        |row: &Row| row.cells.len() - row.cells.iter().rev().take_while(|c| c.is_empty()).count();
    let width = rows.iter().map(used).max().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.cells.truncate(width));
    // Among bare numbers, a first column may be empty because it is missing, and still counts.
    let margin = rows.iter().map(|row| row.cells.iter().take_while(|c| c.is_empty()).count()).min();
    if let Some(margin @ 1..) = margin.filter(|_| rows[0].cells.iter().any(is_word)) {
        rows.iter_mut().for_each(|row| row.cells = row.cells.iter().skip(margin).collect());
    }
}

/// The commonest width, and the largest of several.
pub(crate) fn usual_width(rows: &[Row]) -> Option<usize> {
    let mut counts = BTreeMap::new();
    rows.iter().for_each(|row| *counts.entry(row.cells.len()).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(width, _)| width)
}

/// Whether a leading row is words that fit neither the columns nor their names.
fn is_title(row: &Row, next: &Row, width: usize) -> bool {
    let length = row.cells.len();
    let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
    let next_is_header = next.cells.iter().all(|cell| cell.is_empty() || is_word(cell));
    let has_heading_text =
        is_word(&row.cells[0]) || length != width && row.cells.iter().any(is_word);
    has_heading_text
        && (length > width
            || length + 1 < width
            || 2 * filled <= width
            || length < width && next_is_header)
}

/// Whether a row has words, or no two cells alike, which a row of tie codes never manages.
fn could_be_labels(row: &Row) -> bool {
    let distinct: HashSet<_> = row.cells.iter().collect();
    row.cells.iter().any(is_word) || distinct.len() == row.cells.len()
}
