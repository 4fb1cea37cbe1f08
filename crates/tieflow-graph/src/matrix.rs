//! The ties of a small graph as rows of bytes, which vector instructions add many at a time.

use aligned_vec::{AVec, avec};
use wide::i8x16;

/// The cells in one chunk of a row.
pub const CHUNK: usize = 64;
/// A graph has a [`TieMatrix`] if its rows take at most this many chunks.
pub const MOST_CHUNKS: usize = 4;

/// One byte for each pair, which is 1 for a tie. Rows are padded with zeros to whole chunks, and
/// the last is followed by one of zeros.
#[derive(Debug, PartialEq, Eq)]
pub struct TieMatrix {
    rows: usize,
    chunks: usize,
    cells: AVec<[i8; CHUNK]>,
}

impl Clone for TieMatrix {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.rows, self.chunks) = (source.rows, source.chunks);
        self.cells.clear();
        self.cells.extend_from_slice(&source.cells);
    }
}

impl TieMatrix {
    pub(crate) fn new(rows: usize, chunks: usize) -> Self {
        Self { rows, chunks, cells: avec![[0; CHUNK]; (rows + 1) * chunks] }
    }

    /// The chunks in a row.
    #[inline]
    pub fn chunks(&self) -> usize {
        self.chunks
    }

    /// All rows, one after the other.
    #[inline]
    pub fn cells(&self) -> &[[i8; CHUNK]] {
        &self.cells
    }

    /// One row, which is all zeros past the last.
    #[inline]
    pub fn row(&self, row: usize) -> &[i8] {
        self.cells[row.min(self.rows) * self.chunks..][..self.chunks].as_flattened()
    }

    /// The cell must be in range.
    #[inline(always)]
    pub(crate) fn has(&self, row: usize, column: usize) -> bool {
        self.cells.as_flattened()[row * self.chunks * CHUNK + column] != 0
    }

    /// Returns the change in the cell, which must be in range.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, row: usize, column: usize) -> i32 {
        let cell = &mut self.cells[row * self.chunks + column / CHUNK][column % CHUNK];
        *cell ^= 1;
        2 * i32::from(*cell) - 1
    }
}

/// The places in which both rows have a tie.
#[inline(always)]
pub(crate) fn count_in_both(first: &[i8], second: &[i8]) -> usize {
    let mut counts = i8x16::ZERO;
    for (first, second) in first.as_chunks::<CHUNK>().0.iter().zip(second.as_chunks::<CHUNK>().0) {
        for (first, second) in first.as_chunks().0.iter().zip(second.as_chunks().0) {
            counts += i8x16::from_array(*first) & i8x16::from_array(*second);
        }
    }
    counts.to_array().iter().map(|&count| u32::from(count as u8)).sum::<u32>() as usize
}
