//! Models, fits and events, each as a path or in memory.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use pythonize::depythonize;
use tieflow::commands::Input;
use tieflow::io::Source;
use tieflow::saom::{Fit, ModelFile, parse_fit};

use crate::errors::exception;
use crate::sheet::Sheet;

#[derive(FromPyObject)]
pub enum Model<'py> {
    File(PathBuf),
    /// Its tables, and the sheets that they name.
    Tables(Bound<'py, PyAny>, HashMap<String, Sheet>),
}

impl Model<'_> {
    pub fn input(self) -> PyResult<Input<ModelFile>> {
        match self {
            Self::File(path) => Ok(Input::File(path)),
            Self::Tables(tables, sheets) => {
                let file = ModelFile::from_tables(&depythonize(&tables)?).map_err(exception)?;
                let add = |file: ModelFile, (name, Sheet(sheet))| file.with_sheet(name, sheet);
                Ok(sheets.into_iter().fold(file, add).into())
            }
        }
    }
}

#[derive(FromPyObject)]
pub enum Values {
    File(PathBuf),
    /// Their name, and their JSON.
    Json(String, String),
}

impl Values {
    pub fn input(self) -> PyResult<Input<Fit>> {
        match self {
            Self::File(path) => Ok(Input::File(path)),
            Self::Json(name, json) => {
                let fit = parse_fit(name.as_ref(), &json).map_err(exception)?;
                Ok(Input::Memory(name, fit.into()))
            }
        }
    }
}

#[derive(FromPyObject)]
pub enum Events {
    File(PathBuf),
    /// Their name, and their table.
    Sheet(String, Sheet),
}

impl From<Events> for Source {
    fn from(events: Events) -> Self {
        match events {
            Events::File(path) => (&path).into(),
            Events::Sheet(name, Sheet(sheet)) => Self::in_memory(name, sheet),
        }
    }
}
