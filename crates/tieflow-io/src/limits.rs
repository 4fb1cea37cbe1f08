//! Sizes past which input is refused.

/// Bytes of a file, and of its content when it is decompressed. Text files of events are exempt.
pub const BYTES: usize = 256 << 20;
/// Bytes of a workspace of R when it is decompressed, of which [`BYTES`] are kept.
pub const WORKSPACE_BYTES: u64 = 4 << 30;
/// Bytes of a line of text.
pub const LINE: usize = 1 << 20;
/// Rows of a table or list.
pub const ROWS: usize = 20_000_000;
/// Cells of a table, list or matrix.
pub const CELLS: usize = 50_000_000;
/// Actors in a square matrix, and in a dyadic covariate however it is written.
pub const MATRIX_ACTORS: usize = 5_000;
/// Missing pairs of one wave that are written one by one. More are written by actor.
pub const MISSING_PAIRS: usize = 1_000_000;
/// Nodes of a graph or a sparse matrix.
pub const GRAPH_NODES: usize = 2_000_000;
/// Sheets, objects or networks in one file.
pub const PARTS: usize = 10_000;
/// Waves in one file.
pub const WAVES: usize = 50;
