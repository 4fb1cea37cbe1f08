//! Square matrices that are written as one triangle.

use std::cmp::Ordering;

use crate::cell::{is_missing, number};
use crate::dialect::Row;

/// In a smaller matrix, a triangle may well be empty by chance.
pub(crate) const ACTORS_TO_TELL: usize = 5;

/// A matrix whose rows and columns are in one order.
pub(crate) struct Square<'a> {
    pub rows: &'a [Row],
    /// The column of the first actor.
    pub first: usize,
}

impl Square<'_> {
    /// The cells whose row compares with their column in this way.
    fn triangle(&self, side: Ordering) -> impl Iterator<Item = &str> {
        self.rows.iter().enumerate().flat_map(move |(i, row)| {
            let cells = row.cells.iter().skip(self.first).enumerate();
            cells.filter(move |(j, _)| i.cmp(j) == side).map(|(_, cell)| cell)
        })
    }

    fn sides(&self) -> impl Iterator<Item = Ordering> {
        [Ordering::Less, Ordering::Greater]
            .into_iter()
            .filter(|_| self.rows.len() >= ACTORS_TO_TELL)
    }

    /// The triangle that was left out, if most of the other was not.
    pub fn blank_side(&self) -> Option<Ordering> {
        let pairs = self.rows.len() * (self.rows.len() - 1) / 2;
        let filled = |side| self.triangle(side).filter(|cell| !is_missing(cell)).count();
        self.sides()
            .find(|&side| self.triangle(side).all(is_missing) && 2 * filled(side.reverse()) > pairs)
    }

    /// Whether one triangle has only zeros, and the other does not.
    pub fn has_zero_side(&self) -> bool {
        let is_zero = |side| self.triangle(side).all(|cell| number(cell) == Some(0.0));
        self.sides().any(|side| is_zero(side) && !is_zero(side.reverse()))
    }
}
