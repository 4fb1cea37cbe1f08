//! Cells of text, and what their format knows of them. Every format is read into this.

use std::sync::Arc;

use csv::StringRecord;
use ndarray::ArrayView2;

use crate::cell::{clean, number_text};
use crate::dialect::Row;
use crate::error::Cause;
use crate::graph::Sides;
use crate::limits;
use crate::value_labels::ValueLabels;

/// A table, matrix or graph that is yet to be read as actors, ties or events.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub(crate) rows: Vec<Row>,
    pub(crate) known: Known,
    cells: usize,
    bytes: usize,
}

/// What need not be judged from the cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    /// Whether the first row is a header.
    pub header: Option<bool>,
    /// Whether the first column names the rows.
    pub row_labels: Option<bool>,
    /// The separator of a text file, unless that is blanks.
    pub separator: Option<u8>,
    /// Those of each column, if any has them.
    pub value_labels: Vec<Arc<ValueLabels>>,
    /// The nodes of a graph. Its rows are then a list of ties between their places.
    pub sides: Option<Arc<Sides>>,
    /// A number of a graph's edges that was passed over, although they have no `weight`.
    pub unread_number: Option<String>,
}

impl Sheet {
    /// A data frame. An empty cell is missing, a date is as in ISO 8601, and any names of the rows
    /// are a first column with an empty header.
    pub fn frame(
        header: &[String],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Result<Self, Cause> {
        let mut sheet = Self::with_header(header)?;
        (1..).zip(rows).try_for_each(|(line, cells)| sheet.push(line, cells))?;
        Ok(sheet)
    }

    /// A matrix, in which NaN is missing.
    pub fn matrix(
        values: ArrayView2<f64>,
        row_ids: Option<&[String]>,
        column_ids: Option<&[String]>,
    ) -> Result<Self, Cause> {
        let cell = |i, j| number_text(values[[i, j]]);
        Self::of_cells(values.dim().into(), [row_ids, column_ids], cell)
    }

    /// A matrix of any cells.
    pub(crate) fn of_cells(
        [rows, columns]: [usize; 2],
        [row_ids, column_ids]: [Option<&[String]>; 2],
        cell: impl Fn(usize, usize) -> String,
    ) -> Result<Self, Cause> {
        if rows == 0 || columns == 0 {
            return Err(Cause::Empty);
        }
        limits::check_table(rows, columns)?;
        for (ids, expected) in [(row_ids, rows), (column_ids, columns)] {
            if let Some(found) = ids.map(<[_]>::len).filter(|&found| found != expected) {
                return Err(Cause::IdCount { found, expected });
            }
        }
        let mut sheet = match column_ids {
            Some(ids) => {
                let corner = row_ids.map(|_| "");
                Self::with_header(corner.into_iter().chain(ids.iter().map(String::as_str)))?
            }
            None => {
                Self { known: Known { header: Some(false), ..Known::default() }, ..Self::default() }
            }
        };
        sheet.known.row_labels = Some(row_ids.is_some());
        for i in 0..rows {
            let id = row_ids.map(|ids| ids[i].clone());
            sheet.push(i + 1, id.into_iter().chain((0..columns).map(|j| cell(i, j))))?;
        }
        Ok(sheet)
    }

    /// The start of a table whose header is on no line.
    pub(crate) fn with_header(
        header: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Cause> {
        let mut sheet = Self::default();
        sheet.known.header = Some(true);
        sheet.push(0, header)?;
        Ok(sheet)
    }

    /// Adds a row. Even an empty one is somebody's, where rows may be matched by their order.
    pub(crate) fn push(
        &mut self,
        line: usize,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Cause> {
        let mut cells = StringRecord::new();
        for text in texts {
            cells.push_field(&clean(text.as_ref()));
            // One text of a workbook may stand in any number of cells.
            if self.bytes + cells.as_slice().len() > limits::BYTES {
                return Err(Cause::TooLarge);
            }
        }
        self.push_row(Row { line, cells })
    }

    pub(crate) fn push_row(&mut self, row: Row) -> Result<(), Cause> {
        self.cells += row.cells.len();
        self.bytes += row.cells.as_slice().len();
        self.rows.push(row);
        limits::check(self.rows.len(), limits::ROWS, "rows")?;
        limits::check(self.cells, limits::CELLS, "cells")
    }
}
