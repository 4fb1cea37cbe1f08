//! A text file as a rectangle of cells, without its titles and empty rows.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::cell::{Code, Notation, is_word};
use crate::dialect::{self, Row};
use crate::error::{Cause, Error};
use crate::file::read_text;

/// At least one row, and all of one width.
pub(crate) struct Table {
    pub path: PathBuf,
    pub rows: Vec<Row>,
    pub width: usize,
    /// The first row was a header with no name for the row labels, as R writes it. It has been
    /// given a blank one.
    pub short_header: bool,
    /// Its fields are separated by commas.
    pub commas: bool,
    notation: Notation,
}

impl Table {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path)?;
        let separator = dialect::separator(&text);
        let mut rows = dialect::split(&text, separator);
        drop_empty_last_columns(&mut rows);
        let width = usual_width(&rows).ok_or_else(|| Error::new(path, None, Cause::Empty))?;
        let titles = rows.windows(2).take_while(|pair| is_title(&pair[0], &pair[1], width)).count();
        rows.drain(..titles);

        let short_header = rows.len() > 1
            && rows[0].cells.len() + 1 == width
            && could_be_labels(&rows[0])
            && rows.iter().skip(1).map(|row| &row.cells[0]).collect::<HashSet<_>>().len() + 1
                == rows.len();
        if short_header {
            rows[0].cells = std::iter::once("").chain(&rows[0].cells).collect();
        }
        if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
            let cause = Cause::RowLength { found: row.cells.len(), expected: width };
            return Err(Error::new(path, row.line, cause));
        }
        let notation =
            Notation::of(rows.iter().flat_map(|row| &row.cells), separator == Some(b';'));
        Ok(Self {
            path: path.into(),
            rows,
            width,
            short_header,
            commas: separator == Some(b','),
            notation,
        })
    }

    pub fn error(&self, row: &Row, cause: impl Into<Cause>) -> Error {
        Error::new(&self.path, row.line, cause)
    }

    /// The value of a cell; `None` is missing.
    pub fn value(&self, row: &Row, column: usize, missing: &[Code]) -> Result<Option<f64>, Error> {
        self.notation.value(&row.cells[column], missing).map_err(|cause| self.error(row, cause))
    }
}

/// Spreadsheets save the empty columns that were once touched.
fn drop_empty_last_columns(rows: &mut [Row]) {
    let used =
        |row: &Row| row.cells.len() - row.cells.iter().rev().take_while(|c| c.is_empty()).count();
    let width = rows.iter().map(used).max().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.cells.truncate(width));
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
