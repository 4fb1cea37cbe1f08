//! Parameter values stored as JSON.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tieflow_io::Location;
use tieflow_saom::{Model, Value};

use crate::error::{Error, ModelFileError};

/// A saved fit, or any JSON whose `parameters` each have `variable`, `function`, `effect` and
/// `estimate`.
#[derive(Deserialize)]
pub struct ValueFile {
    /// The values.
    pub parameters: Vec<Value>,
    #[serde(skip)]
    path: PathBuf,
}

impl ValueFile {
    /// Reads the file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let parsed = serde_json::from_str(&tieflow_io::read_text(path)?);
        let file =
            parsed.map_err(|error| refuse(path, ModelFileError::Syntax(error.to_string())))?;
        Ok(Self { path: path.into(), ..file })
    }

    /// The value of each of a model's parameters.
    pub fn arrange(&self, model: &Model) -> Result<Vec<f64>, Error> {
        model.arrange(&self.parameters).map_err(|error| self.trace(error))
    }

    /// Adds this file's name to an error about its values.
    pub fn trace(&self, error: tieflow_saom::Error) -> Error {
        refuse(&self.path, error.into())
    }

    /// The values that belong to no parameter of a model.
    pub fn unused<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = &'a Value> {
        self.parameters
            .iter()
            .filter(|value| !model.parameters().iter().any(|p| p.is(&value.parameter)))
    }
}

fn refuse(path: &Path, cause: ModelFileError) -> Error {
    Error::Model { location: Location { path: path.into(), line: None }, cause: Box::new(cause) }
}
