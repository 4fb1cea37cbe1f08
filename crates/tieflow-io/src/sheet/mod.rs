//! Cells of text, and what their format knows of them. Every format is read into this.

pub(crate) mod graph;
mod matrix;

use std::sync::Arc;

use csv::StringRecord;
use ndarray::Array2;

use self::graph::Sides;
use crate::cell::clean;
use crate::column::{Coding, Column, Value};
use crate::dialect::Row;
use crate::error::Cause;
use crate::{cancel, limits, size};

/// A table, matrix or graph that is yet to be read as actors, ties or events.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub(crate) rows: Vec<Row>,
    pub(crate) known: Known,
    /// Those of a matrix, unless they are in the cells.
    pub(crate) numbers: Option<Arc<Array2<f64>>>,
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
    /// That of each column, in a typed format.
    pub codings: Vec<Arc<Coding>>,
    /// The nodes of a graph. Its rows are then a list of ties between their places.
    pub sides: Option<Arc<Sides>>,
    /// Its columns are declared to be other nodes than its rows, even if it is square.
    pub is_two_mode: bool,
}

impl Sheet {
    /// A data frame without rows yet. Any names of the rows are a first column without a name.
    pub fn frame(columns: &[Column]) -> Result<Self, Cause> {
        let mut sheet = Self::default();
        sheet.known.header = Some(true);
        sheet.push(0, columns.iter().map(|column| &column.name))?;
        sheet.known.codings = columns.iter().map(|column| Coding::new(column).into()).collect();
        Ok(sheet)
    }

    /// Adds a row to a [`frame`](Self::frame), with a value for each column.
    pub fn add_row<'a>(
        &mut self,
        values: impl IntoIterator<Item = Value<'a>>,
    ) -> Result<(), Cause> {
        self.push_values(self.rows.len(), values)
    }

    pub(crate) fn push_values<'a>(
        &mut self,
        line: usize,
        values: impl IntoIterator<Item = Value<'a>>,
    ) -> Result<(), Cause> {
        let codings = std::mem::take(&mut self.known.codings);
        let cells = codings.iter().zip(values).map(|(coding, value)| coding.cell(value));
        let pushed = self.push(line, cells);
        self.known.codings = codings;
        pushed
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
            // One text of a workbook, or one label, may stand in any number of cells.
            if self.bytes + cells.as_slice().len() > limits::BYTES {
                return Err(Cause::TooLarge);
            }
        }
        self.push_row(Row { line, cells })
    }

    pub(crate) fn push_row(&mut self, row: Row) -> Result<(), Cause> {
        cancel::check()?;
        self.cells += row.cells.len();
        self.bytes += row.cells.as_slice().len();
        self.rows.push(row);
        size::check(self.rows.len(), limits::ROWS, "rows")?;
        size::check(self.cells, limits::CELLS, "cells")
    }
}
