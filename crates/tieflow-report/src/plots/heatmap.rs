//! A matrix as coloured cells.

use super::Plot;
use crate::figure::Figure;

/// A matrix, with its first row at the top.
#[derive(Clone, Debug)]
pub struct Heatmap {
    /// What the rows are, and the name of each.
    pub rows: (String, Vec<String>),
    /// The same for the columns.
    pub columns: (String, Vec<String>),
    /// What the values are, with their unit.
    pub legend: String,
    /// The values, row by row.
    pub values: Vec<f64>,
}

impl Heatmap {
    /// The picture, unless a value is absent or not finite.
    pub fn figure(self, caption: impl Into<String>) -> Option<Figure> {
        let is_whole = self.values.len() == self.rows.1.len() * self.columns.1.len();
        if !is_whole || self.values.is_empty() || self.values.iter().any(|x| !x.is_finite()) {
            return None;
        }
        Plot::Heatmap(self).figure(caption.into())
    }
}
