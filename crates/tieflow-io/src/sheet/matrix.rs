//! Matrices from memory or a typed format. One of plain numbers stays numbers for a reader of pairs.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2};

use crate::column::{Coding, Column, Value};
use crate::error::Cause;
use crate::sheet::{Known, Sheet};
use crate::size;

/// The ids of the rows and of the columns.
type Ids<'a> = [Option<&'a [String]>; 2];

impl Sheet {
    /// A matrix, in which NaN is missing.
    pub fn matrix(
        values: ArrayView2<f64>,
        row_ids: Option<&[String]>,
        column_ids: Option<&[String]>,
    ) -> Result<Self, Cause> {
        Self::of_numbers(values.dim().into(), [row_ids, column_ids], |i, j| values[[i, j]])
    }

    /// Its rows have only their first cell until [`into_cells`](Self::into_cells).
    pub(crate) fn of_numbers(
        shape: [usize; 2],
        ids: Ids,
        number: impl Fn(usize, usize) -> f64,
    ) -> Result<Self, Cause> {
        let mut sheet = Self::headed(shape, ids)?;
        for i in 0..shape[0] {
            let first = ids[0].map_or(Value::Number(number(i, 0)), |ids| ids[i].as_str().into());
            sheet.push(i + 1, [Coding::default().cell(first)])?;
        }
        sheet.numbers = Some(Arc::new(Array2::from_shape_fn(shape, |(i, j)| number(i, j))));
        Ok(sheet)
    }

    /// A matrix of any values, each of whose columns is like this one.
    pub(crate) fn of_values<'a>(
        shape: [usize; 2],
        ids: Ids<'a>,
        like: &Column,
        value: impl Fn(usize, usize) -> Value<'a>,
    ) -> Result<Self, Cause> {
        let mut sheet = Self::headed(shape, ids)?;
        let codings = std::iter::repeat_n(Arc::new(Coding::new(like)), shape[1]);
        sheet.known.codings = ids[0].map(|_| Arc::default()).into_iter().chain(codings).collect();
        for i in 0..shape[0] {
            let (id, values) = (ids[0].map(|ids| &*ids[i]), (0..shape[1]).map(|j| value(i, j)));
            sheet.push_values(i + 1, id.map(Value::from).into_iter().chain(values))?;
        }
        Ok(sheet)
    }

    /// The same sheet, with every number in a cell.
    pub(crate) fn into_cells(mut self) -> Result<Self, Cause> {
        let Some(numbers) = self.numbers.take() else { return Ok(self) };
        let body = self.rows.split_off(self.rows.len() - numbers.nrows());
        let (coding, labels) =
            (Coding::default(), usize::from(self.known.row_labels == Some(true)));
        self.cells = 0;
        for (row, numbers) in body.iter().zip(numbers.rows()) {
            let cells = numbers.iter().map(|&number| coding.cell(Value::Number(number)));
            self.push(row.line, row.cells.iter().take(labels).map(Into::into).chain(cells))?;
        }
        Ok(self)
    }

    /// A matrix without its rows.
    fn headed([rows, columns]: [usize; 2], [row_ids, column_ids]: Ids) -> Result<Self, Cause> {
        if rows == 0 || columns == 0 {
            return Err(Cause::Empty);
        }
        size::check_table(rows, columns)?;
        for (ids, expected) in [(row_ids, rows), (column_ids, columns)] {
            if let Some(found) = ids.map(<[_]>::len).filter(|&found| found != expected) {
                return Err(Cause::IdCount { found, expected });
            }
        }
        let (header, row_labels) = (Some(column_ids.is_some()), Some(row_ids.is_some()));
        let mut sheet =
            Self { known: Known { header, row_labels, ..Known::default() }, ..Self::default() };
        if let Some(ids) = column_ids {
            sheet.push(0, row_ids.map(|_| "").into_iter().chain(ids.iter().map(String::as_str)))?;
        }
        Ok(sheet)
    }
}
