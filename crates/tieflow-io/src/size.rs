//! Refusing input that is past a limit.

use crate::error::Cause;
use crate::limits::{CELLS, MATRIX_ACTORS, ROWS};

/// Room for titles, ids and totals around the largest matrix.
const MARGIN: usize = 20;

pub(crate) fn check(count: usize, limit: usize, what: &'static str) -> Result<(), Cause> {
    if count > limit { Err(Cause::TooMany { limit, what }) } else { Ok(()) }
}

/// Refuses a table from its size, before its cells are read.
pub(crate) fn check_table(rows: usize, columns: usize) -> Result<(), Cause> {
    if rows.min(columns) > MATRIX_ACTORS + MARGIN {
        return Err(Cause::LargeMatrix);
    }
    check(rows, ROWS, "rows")?;
    check(rows.saturating_mul(columns), CELLS, "cells")
}
