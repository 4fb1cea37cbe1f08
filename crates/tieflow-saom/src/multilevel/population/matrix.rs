//! A matrix for serde: its shape, and its entries by column.

use nalgebra::DMatrix;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(super) fn serialize<S: Serializer>(matrix: &DMatrix<f64>, to: S) -> Result<S::Ok, S::Error> {
    (matrix.shape(), matrix.as_slice()).serialize(to)
}

pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<DMatrix<f64>, D::Error> {
    let ((rows, columns), entries) = <((usize, usize), Vec<f64>)>::deserialize(from)?;
    match rows.checked_mul(columns) == Some(entries.len()) {
        true => Ok(DMatrix::from_vec(rows, columns, entries)),
        false => Err(de::Error::custom("a matrix does not have its shape")),
    }
}
