//! Draws of a posterior, which are written for other programs to read.

use std::path::Path;

use ndarray::ArrayViewD;

use super::dataset::{Dataset, Values};
use crate::error::Error;

/// An array of draws.
pub enum Array<'a> {
    /// Real numbers.
    Real(ArrayViewD<'a, f64>),
    /// Whole numbers.
    Integer(ArrayViewD<'a, i32>),
}

/// Writes named arrays, with the ids of the actors that they are about, whole or not at all.
pub fn write_draws(path: &Path, ids: &[String], arrays: &[(&str, Array)]) -> Result<(), Error> {
    let dataset = |(name, array): &(&str, Array)| match array {
        Array::Real(a) => Dataset::new(*name, a.shape(), Values::Real(a.iter().copied().collect())),
        Array::Integer(a) => {
            Dataset::new(*name, a.shape(), Values::Integer(a.iter().copied().collect()))
        }
    };
    let labels = [Dataset::texts("kind", ["draws"]), Dataset::texts("ids", ids)];
    super::save(path, &labels.into_iter().chain(arrays.iter().map(dataset)).collect::<Vec<_>>())
}
