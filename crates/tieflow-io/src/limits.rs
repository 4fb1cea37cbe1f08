//! Sizes past which input is refused.

use crate::error::Cause;

/// Bytes of a file, and of its content when it is decompressed. Text files of events are exempt.
pub const BYTES: usize = 256 << 20;
/// Bytes of a line of text.
pub const LINE: usize = 1 << 20;
/// Rows of a table or list.
pub const ROWS: usize = 20_000_000;
/// Cells of a table, list or matrix.
pub const CELLS: usize = 50_000_000;
/// Actors in a square matrix, and in a dyadic covariate however it is written.
pub const MATRIX_ACTORS: usize = 5_000;
/// Pairs of one wave that are missing because an actor did not respond.
pub const MISSING_PAIRS: usize = MATRIX_ACTORS * MATRIX_ACTORS;
/// Nodes of a graph or a sparse matrix.
pub const GRAPH_NODES: usize = 2_000_000;
/// Sheets, objects or networks in one file.
pub const PARTS: usize = 10_000;
/// Waves in one file.
pub const WAVES: usize = 50;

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
