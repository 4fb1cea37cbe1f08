//! What a variable's cells stand for, and reading them as numbers.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use crate::cell::{Code, is_missing, number_text, unit};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::spelling::{is_absence, is_non_answer_label};
use crate::table::Table;

/// What the researcher says of a variable's values. The same holds for every kind of variable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Codebook {
    /// The codes for missing.
    pub missing: Vec<Code>,
    /// Values that only look like codes for missing, or like slips.
    pub valid: Vec<Code>,
    /// The number that replaces each of some words or numbers.
    pub codes: Vec<(Code, f64)>,
    /// Whether `codes` has every value that is not missing.
    pub is_complete: bool,
}

impl Codebook {
    /// Whether it makes any value missing, or another.
    pub fn changes_values(&self) -> bool {
        !self.missing.is_empty() || !self.codes.is_empty()
    }

    /// One that has only codes for missing.
    pub fn missing(codes: impl Into<Vec<Code>>) -> Self {
        Self { missing: codes.into(), ..Self::default() }
    }
}

/// Reads the cells of one variable, and refuses them unless they are all on one scale.
pub(crate) struct Numbers<'a> {
    table: &'a Table,
    codebook: &'a Codebook,
    /// The first cell that has a number other than 0.
    first: OnceCell<String>,
    /// The number behind each label so far. Each wave of a factor may have levels of its own.
    labels: RefCell<HashMap<String, f64>>,
}

impl<'a> Numbers<'a> {
    pub fn new(table: &'a Table, codebook: &'a Codebook) -> Self {
        Self { table, codebook, first: OnceCell::new(), labels: RefCell::default() }
    }

    /// Whether the codebook says what this cell means.
    pub fn is_listed(&self, row: &Row, column: usize) -> bool {
        let Codebook { missing, codes, .. } = self.codebook;
        let mut listed = missing.iter().chain(codes.iter().map(|(code, _)| code));
        listed.any(|code| self.table.has(row, column, code))
    }

    /// The value of a cell; `None` is missing.
    pub fn get(&self, row: &Row, column: usize) -> Result<Option<f64>, Error> {
        self.read(row, column).map_err(|cause| self.table.error(row, cause))
    }

    /// The value of a number of a typed matrix, in this row.
    pub fn of_number(&self, row: &Row, number: f64) -> Result<Option<f64>, Error> {
        let Codebook { missing, codes, is_complete, .. } = self.codebook;
        let mut listed = missing.iter().chain(codes.iter().map(|(code, _)| code));
        if number.is_finite() && !is_complete && listed.all(|code| code.number() != Some(number)) {
            return Ok(Some(number));
        }
        self.get(&Row { line: row.line, cells: [number_text(number)].iter().collect() }, 0)
    }

    fn read(&self, row: &Row, column: usize) -> Result<Option<f64>, Cause> {
        let (table, cell) = (self.table, &row.cells[column]);
        let Codebook { missing, valid, codes, is_complete } = self.codebook;
        // Nearly all cells of a matrix are this one.
        let is_plain = || codes.is_empty() && missing.is_empty() && !is_complete;
        if cell == "0" && is_plain() && table.known.codings.is_empty() {
            return Ok(Some(0.0));
        }
        let has = |code| table.has(row, column, code);
        if let Some(&(_, value)) = codes.iter().find(|(code, _)| has(code)) {
            return Ok(Some(value));
        } else if missing.iter().any(has) || is_missing(cell) {
            return Ok(None);
        } else if *is_complete {
            return Err(Cause::Uncoded(cell.into()));
        }
        let coding = table.known.codings.get(column);
        let label = coding.and_then(|coding| coding.label(cell));
        let is_no_answer = |label: &str| {
            is_non_answer_label(label)
                || table.code(row, column).is_some_and(|code| is_absence(label, code))
        };
        if let Some(label) = label.filter(|own| is_no_answer(own) && !valid.iter().any(has)) {
            return Err(Cause::NonAnswer(label.into()));
        }
        match table.code(row, column) {
            Some(number) if coding.is_some_and(|coding| coding.has_rival_labels()) => {
                Err(Cause::RivalLabel { label: cell.into(), number })
            }
            Some(number) => match *self.labels.borrow_mut().entry(cell.into()).or_insert(number) {
                earlier if earlier == number => Ok(Some(number)),
                earlier => {
                    Err(Cause::TwoNumbers { label: cell.into(), numbers: [earlier, number] })
                }
            },
            None => {
                let value = table.notation.value(cell, &[])?;
                if value != Some(0.0) {
                    let first = self.first.get_or_init(|| cell.into());
                    if unit(first) != unit(cell) {
                        return Err(Cause::TwoUnits([first.clone(), cell.into()]));
                    }
                }
                Ok(value)
            }
        }
    }
}
