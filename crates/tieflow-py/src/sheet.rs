//! Frames, arrays and graphs as the sheets that the readers take in place of files.

use std::sync::Arc;

use ndarray::ArrayView2;
use pyo3::prelude::*;
use tieflow::io::{self, Cause};

use crate::DataError;

/// Data in memory. Each constructor takes the name that messages call them by.
#[pyclass(frozen, from_py_object, module = "tieflow._native")]
#[derive(Clone)]
pub struct Sheet(pub Arc<io::Sheet>);

fn build(
    py: Python,
    name: &str,
    make: impl FnOnce() -> Result<io::Sheet, Cause> + Send,
) -> PyResult<Sheet> {
    let sheet = py.detach(make).map_err(|cause| DataError::new_err(format!("{name}: {cause}")))?;
    Ok(Sheet(sheet.into()))
}

#[pymethods]
impl Sheet {
    #[staticmethod]
    fn frame(
        py: Python,
        name: &str,
        header: Vec<String>,
        columns: Vec<Vec<String>>,
    ) -> PyResult<Self> {
        let length = columns.first().map_or(0, Vec::len);
        let mut columns: Vec<_> = columns.into_iter().map(Vec::into_iter).collect();
        let rows = (0..length).map(|_| columns.iter_mut().filter_map(Iterator::next).collect());
        build(py, name, || io::Sheet::frame(&header, rows))
    }

    /// `cells` has the doubles, row by row.
    #[staticmethod]
    fn matrix(
        py: Python,
        name: &str,
        shape: (usize, usize),
        cells: &[u8],
        labels: Option<[Vec<String>; 2]>,
    ) -> PyResult<Self> {
        let cells: Vec<_> = cells.as_chunks().0.iter().map(|&x| f64::from_ne_bytes(x)).collect();
        let cells = ArrayView2::from_shape(shape, &cells)
            .map_err(|error| DataError::new_err(format!("{name}: {error}")))?;
        let [rows, columns] = [0, 1].map(|axis| labels.as_ref().map(|labels| &labels[axis][..]));
        build(py, name, || io::Sheet::matrix(cells, rows, columns))
    }

    #[staticmethod]
    fn graph(
        py: Python,
        name: &str,
        ids: Vec<String>,
        second_mode: Option<Vec<String>>,
        ties: Vec<(usize, usize, f64)>,
        directed: bool,
    ) -> PyResult<Self> {
        build(py, name, || io::Sheet::graph(ids, second_mode, ties, directed))
    }
}
