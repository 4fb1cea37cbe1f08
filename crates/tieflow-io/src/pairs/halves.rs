//! Square matrices that are written as one triangle.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::cell::{is_missing, number};

/// In a smaller matrix, a triangle may well be empty by chance.
pub(crate) const ACTORS_TO_TELL: usize = 5;

/// A matrix whose rows and columns are in one order.
pub(crate) struct Square<F> {
    pub size: usize,
    /// The cell in a row and a column.
    pub cell: F,
}

impl<'a, F: Fn(usize, usize) -> Cow<'a, str>> Square<F> {
    /// The cells whose row compares with their column in this way.
    fn triangle(&self, side: Ordering) -> impl Iterator<Item = Cow<'a, str>> {
        let pairs = (0..self.size).flat_map(|i| (0..self.size).map(move |j| (i, j)));
        pairs.filter(move |(i, j)| i.cmp(j) == side).map(|(i, j)| (self.cell)(i, j))
    }

    fn sides(&self) -> impl Iterator<Item = Ordering> {
        [Ordering::Less, Ordering::Greater].into_iter().filter(|_| self.size >= ACTORS_TO_TELL)
    }

    /// The triangle that was left out, if most of the other was not.
    pub fn blank_side(&self) -> Option<Ordering> {
        let pairs = self.size * (self.size - 1) / 2;
        let filled = |side| self.triangle(side).filter(|cell| !is_missing(cell)).count();
        self.sides().find(|&side| {
            self.triangle(side).all(|cell| is_missing(&cell)) && 2 * filled(side.reverse()) > pairs
        })
    }

    /// Whether one triangle has only zeros, and the other does not.
    pub fn has_zero_side(&self) -> bool {
        let is_zero = |side| self.triangle(side).all(|cell| number(&cell) == Some(0.0));
        self.sides().any(|side| is_zero(side) && !is_zero(side.reverse()))
    }
}
