//! Parameter values stored as JSON.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tieflow_io::Location;
use tieflow_saom::{Method, Model, Parameter, Value, WaldTest, wald_test};

use super::Provenance;
use crate::error::{Error, ModelFileError};

/// A saved fit, or any JSON whose `parameters` each have `variable`, `function`, `effect` and
/// `estimate`.
#[derive(Deserialize)]
pub struct ValueFile {
    /// The values.
    pub parameters: Vec<Value>,
    #[serde(skip)]
    record: Record,
    #[serde(skip)]
    path: PathBuf,
}

/// What a saved fit has beyond its values.
#[derive(Default, Deserialize)]
struct Record {
    parameters: Vec<Flags>,
    converged: Option<bool>,
    estimator: Option<String>,
    conditioned_on: Option<String>,
    covariance: Option<Vec<Vec<f64>>>,
    #[serde(flatten)]
    provenance: Provenance,
}

#[derive(Deserialize)]
struct Flags {
    fixed: Option<bool>,
}

impl ValueFile {
    /// Reads the file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &tieflow_io::read_text(path)?)
    }

    /// Reads the text of a file that messages call `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let syntax =
            |error: serde_json::Error| refuse(path, ModelFileError::Syntax(error.to_string()));
        let values = serde_json::from_str(text).map_err(syntax)?;
        Ok(Self {
            path: path.into(),
            record: serde_json::from_str(text).map_err(syntax)?,
            ..values
        })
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
        let saved = &self.record.provenance;
        let other_data =
            saved.first_with_other_data(provenance).cloned().map(ModelFileError::OtherData);
        let other_model = (saved.first_with_other_rules(provenance).cloned())
            .or_else(|| self.unused(model).next().map(|value| value.parameter.to_string()));
        let failed = (self.record.converged == Some(false)).then_some(ModelFileError::NotConverged);
        if let Some(cause) = other_data.or(other_model.map(ModelFileError::OtherModel)).or(failed) {
            return Err(refuse(&self.path, cause));
        }
        // An effect may be added at zero, to be tested. Otherwise what is fixed must be as it was.
        let differs = |&(parameter, &fixed): &(&Parameter, &Option<f64>)| {
            let saved = self
                .parameters
                .iter()
                .zip(&self.record.parameters)
                .find(|(value, _)| value.parameter.is(parameter));
            match saved {
                Some((value, flags)) => {
                    fixed.is_some_and(|fixed| fixed != value.estimate)
                        || flags.fixed == Some(fixed.is_none())
                }
                None => self.record.estimator.is_some() && fixed != Some(0.0),
            }
        };
        match model.parameters().iter().zip(model.fixed_values()).find(differs) {
            Some((changed, _)) => {
                Err(refuse(&self.path, ModelFileError::OtherModel(changed.to_string())))
            }
            None => self.arrange(model),
        }
    }

    /// How to simulate as the fit did, if it says.
    pub fn method(&self) -> Option<Method> {
        let is_conditional =
            self.record.estimator.as_ref().map(|_| self.record.conditioned_on.is_some())?;
        Some(if is_conditional { Method::Conditional } else { Method::Unconditional })
    }

    /// Tests a linear hypothesis, written as for [`wald_test`].
    pub fn wald_test(&self, hypothesis: &str) -> Result<WaldTest, Error> {
        let covariance = self
            .record
            .covariance
            .as_ref()
            .ok_or_else(|| refuse(&self.path, ModelFileError::NoCovariance))?;
        let hypothesis =
            hypothesis.parse().map_err(|error: tieflow_saom::ParseError| self.trace(error))?;
        wald_test(&self.parameters, covariance, &hypothesis).map_err(|error| self.trace(error))
    }

    /// Adds this file's name to an error about its values.
    pub fn trace(&self, error: impl Into<tieflow_saom::Error>) -> Error {
        refuse(&self.path, error.into().into())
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
