//! A sheet as a rectangle of cells, without its titles.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use tieflow_graph::Suggestion;

use crate::cell::{Code, Notation, is_word, number_text};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::id_column::names_ids;
use crate::sheet::{Known, Sheet};

/// At least one row, and all of one width.
#[derive(Clone)]
pub(crate) struct Table {
    pub path: PathBuf,
    pub rows: Vec<Row>,
    pub width: usize,
    pub known: Known,
    pub notation: Notation,
}

impl Table {
    pub fn new(path: &Path, sheet: Sheet) -> Result<Self, Error> {
        let Sheet { mut rows, mut known, .. } =
            sheet.into_cells().map_err(|cause| Error::new(path, None, cause))?;
        let is_typed = known.header.is_some();
        if !is_typed {
            tidy(&mut rows, &mut known);
        }
        drop_further_headers(&mut rows);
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

    pub fn unknown_column(&self, name: &str) -> Error {
        let nearest = Suggestion::nearest(name, &self.rows[0].cells);
        self.error(&self.rows[0], Cause::UnknownColumn { name: name.into(), nearest })
    }

    /// The number behind a cell that has a value label.
    pub fn code(&self, row: &Row, column: usize) -> Option<f64> {
        self.known.codings.get(column)?.number(&row.cells[column])
    }

    pub fn has_meaningful_codes(&self, column: usize) -> bool {
        self.known.codings.get(column).is_some_and(|coding| coding.has_meaningful_numbers())
    }

    /// Whether a cell has a code. One with a value label goes by its word and by its number, unless
    /// its label is another number.
    pub fn has(&self, row: &Row, column: usize, code: &Code) -> bool {
        let cell = &row.cells[column];
        let coding = self.known.codings.get(column).filter(|coding| !coding.has_rival_labels());
        let label = coding.and_then(|coding| coding.label(cell));
        let number = coding.and_then(|coding| coding.number(cell));
        label.is_some_and(|label| is_word(label) && code.matches(label))
            || number.map_or_else(|| code.matches(cell), |own| code.matches(&number_text(own)))
    }

    /// Keeps these columns, in this order.
    pub fn select_columns(&mut self, columns: &[usize]) {
        for row in &mut self.rows {
            row.cells = columns.iter().map(|&k| &row.cells[k]).collect();
        }
        let codings = &mut self.known.codings;
        *codings = columns.iter().map_while(|&k| codings.get(k).cloned()).collect();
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

/// Drops the questions and import ids that Qualtrics puts under the header, and a header that stands
/// again where lists were pasted together.
fn drop_further_headers(rows: &mut Vec<Row>) {
    let has_import_ids = |row: &Row| row.cells.iter().any(|cell| cell.starts_with("{\"ImportId\""));
    if let Some(last @ 1..) = rows.iter().take(3).position(has_import_ids) {
        rows.drain(1..=last);
    }
    let Some(header) = rows.first().map(|row| row.cells.clone()) else { return };
    // Among words alone, equal rows may be those of two actors.
    if header.iter().any(names_ids) || header.iter().any(|name| name.eq_ignore_ascii_case("source"))
    {
        let mut is_first = true;
        rows.retain(|row| std::mem::take(&mut is_first) || row.cells != header);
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
