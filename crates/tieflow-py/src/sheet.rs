//! Frames, arrays and graphs as the sheets that the readers take in place of files.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};

use ndarray::ArrayView2;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use tieflow::io::{self, Cause, Column, Graph, Value};

use crate::dask::TICK;
use crate::errors::{DataError, exception};

/// Data in memory. Each constructor takes the name that messages call them by.
#[pyclass(frozen, from_py_object, module = "tieflow._native")]
#[derive(Clone)]
pub struct Sheet(pub Arc<io::Sheet>);

fn build(
    py: Python,
    name: &str,
    make: impl FnOnce() -> Result<io::Sheet, Cause> + Send,
) -> PyResult<Sheet> {
    // It is made on another thread, so that this one can heed Ctrl-C.
    let sheet = py.detach(|| {
        let (is_cancelled, (sender, made)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let flag = is_cancelled.clone();
        std::thread::scope(|scope| {
            scope.spawn(move || sender.send(io::with_cancellation(flag, make)).is_ok());
            loop {
                match made.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| is_cancelled.store(true, Ordering::Relaxed))?,
                    ended => return ended.map_err(|_| exception(tieflow::Error::Panic)),
                }
            }
        })
    })?;
    Ok(Sheet(sheet.map_err(|cause| DataError::new_err(format!("{name}: {cause}")))?.into()))
}

/// A column's values.
#[derive(FromPyObject)]
enum Values {
    /// An empty text is missing.
    Texts(Vec<String>),
    /// The bytes of doubles, and the levels that they count from 1 in an ordered factor.
    Numbers(PyBackedBytes, Option<Vec<String>>),
}

impl Values {
    fn column(&self, name: &str) -> Column {
        match self {
            Self::Numbers(_, Some(levels)) => Column::factor(name, levels.clone(), true),
            _ => Column::new(name),
        }
    }

    fn get(&self, row: usize) -> Option<Value<'_>> {
        match self {
            Self::Texts(texts) => texts.get(row).map(|text| text.as_str().into()),
            Self::Numbers(bytes, _) => {
                bytes.as_chunks().0.get(row).map(|&own| Value::Number(f64::from_ne_bytes(own)))
            }
        }
    }
}

fn header(columns: &[(String, Values)]) -> Vec<Column> {
    columns.iter().map(|(name, values)| values.column(name)).collect()
}

fn row(columns: &[(String, Values)], row: usize) -> Option<Vec<Value<'_>>> {
    columns.iter().map(|(_, values)| values.get(row)).collect()
}

#[pymethods]
impl Sheet {
    #[staticmethod]
    fn frame(py: Python, name: &str, columns: Vec<(String, Values)>) -> PyResult<Self> {
        build(py, name, || {
            let mut sheet = io::Sheet::frame(&header(&columns))?;
            let mut rows = (0..).map_while(|k| row(&columns, k).filter(|own| !own.is_empty()));
            rows.try_for_each(|values| sheet.add_row(values)).map(|()| sheet)
        })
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

    /// The nodes from `actors` on are of a second mode.
    #[staticmethod]
    fn graph(
        py: Python,
        name: &str,
        ids: Vec<String>,
        actors: usize,
        edges: Vec<[usize; 2]>,
        attributes: Vec<(String, Values)>,
        directed: bool,
    ) -> PyResult<Self> {
        build(py, name, || {
            let mut graph = Graph::new(ids, |node| node >= actors, None, &header(&attributes))?;
            for (k, ends) in edges.into_iter().enumerate() {
                graph.add_edge(ends, &row(&attributes, k).unwrap_or_default(), directed)?;
            }
            Ok(graph.into())
        })
    }
}
