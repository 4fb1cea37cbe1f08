//! Parameter values stored as JSON.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tieflow_io::Location;
use tieflow_saom::{Model, Value, WaldTest, wald_test};

use super::Provenance;
use crate::error::{Error, ModelFileError};

/// A saved fit, or any JSON whose `parameters` each have `variable`, `function`, `effect` and
/// `estimate`.
#[derive(Deserialize)]
pub struct ValueFile {
    /// The values.
    pub parameters: Vec<Value>,
    /// Whether the fit converged, if it says.
    pub converged: Option<bool>,
    /// The covariance of the values, if it has one.
    pub covariance: Option<Vec<Vec<f64>>>,
    /// Its origin; empty unless tieflow saved it.
    #[serde(flatten)]
    pub provenance: Provenance,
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

    /// [`arrange`](Self::arrange), for a fit that is to be tested: it must have converged, and be of
    /// this very model and data as far as it says.
    pub fn arrange_as_fit(
        &self,
        model: &Model,
        provenance: &Provenance,
    ) -> Result<Vec<f64>, Error> {
        let saved = &self.provenance;
        let other_data =
            saved.first_with_other_data(provenance).cloned().map(ModelFileError::OtherData);
        let other_model = (saved.first_with_other_rules(provenance).cloned())
            .or_else(|| self.unused(model).next().map(|value| value.parameter.to_string()));
        let failed = (self.converged == Some(false)).then_some(ModelFileError::NotConverged);
        if let Some(cause) = other_data.or(other_model.map(ModelFileError::OtherModel)).or(failed) {
            return Err(refuse(&self.path, cause));
        }
        // Arranging takes a fixed parameter's value from the model.
        let theta = self.arrange(model)?;
        let is_changed = |own: &Value| {
            self.parameters
                .iter()
                .any(|saved| saved.parameter.is(&own.parameter) && saved.estimate != own.estimate)
        };
        match model.label(&theta).into_iter().find(is_changed) {
            Some(changed) => {
                Err(refuse(&self.path, ModelFileError::OtherModel(changed.parameter.to_string())))
            }
            None => Ok(theta),
        }
    }

    /// Tests a linear hypothesis, written as for [`wald_test`].
    pub fn wald_test(&self, hypothesis: &str) -> Result<WaldTest, Error> {
        let covariance = self
            .covariance
            .as_ref()
            .ok_or_else(|| refuse(&self.path, ModelFileError::NoCovariance))?;
        wald_test(&self.parameters, covariance, hypothesis).map_err(|error| self.trace(error))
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
