//! What a table of several fits needs to know of each.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tieflow_io::Location;
use tieflow_saom::Parameter;

use crate::error::{Error, ModelFileError};

/// A fit as its JSON has it. Only the parameters with their estimates must be there.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct SavedFit {
    /// The estimates.
    pub parameters: Vec<SavedEstimate>,
    /// The verdict on convergence.
    pub converged: Option<bool>,
    /// The overall convergence ratio.
    pub max_convergence_ratio: Option<f64>,
    /// `moments`, `likelihood` or `continuous`.
    pub estimator: Option<String>,
    /// The variable that the simulations were conditioned on.
    pub conditioned_on: Option<String>,
}

/// One parameter of a [`SavedFit`].
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct SavedEstimate {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its estimate.
    pub estimate: f64,
    /// Whether it was held at that value.
    #[serde(default)]
    pub fixed: bool,
    /// Its standard error.
    pub se: Option<f64>,
    /// The two-sided p-value of the hypothesis that it is zero.
    pub p: Option<f64>,
    /// Its convergence t-ratio.
    pub t_ratio: Option<f64>,
}

impl SavedFit {
    /// Reads the JSON of a fit.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &tieflow_io::read_text(path)?)
    }

    /// Reads the text of a file that messages call `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let refuse = |why: String| Error::Model {
            location: Location { path: path.into(), line: None },
            cause: Box::new(ModelFileError::Syntax(format!("not the JSON of a fit: {why}"))),
        };
        let fit: Self = serde_json::from_str(text).map_err(|error| refuse(error.to_string()))?;
        if fit.parameters.is_empty() { Err(refuse("it has no parameters".into())) } else { Ok(fit) }
    }

    pub(super) fn failed(&self) -> bool {
        self.converged == Some(false)
    }

    /// How it was estimated, in words.
    pub(super) fn method(&self) -> Option<String> {
        Some(match (self.estimator.as_deref()?, &self.conditioned_on) {
            ("moments", None) => "the unconditional method of moments".into(),
            ("moments", Some(name)) => format!("the method of moments, conditional on {name}"),
            ("likelihood", _) => "maximum likelihood".into(),
            ("continuous", _) => "maximum likelihood in continuous time".into(),
            (other, _) => other.into(),
        })
    }
}
