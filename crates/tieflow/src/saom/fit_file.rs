//! A fit, or any parameter values, as JSON.

use std::path::Path;

use tieflow_io::Location;
use tieflow_saom::Fit;

use crate::error::{Error, ModelFileError};

/// Reads a saved fit, or any JSON whose `parameters` each have `variable`, `function`, `effect` and
/// `estimate`.
pub fn read_fit(path: &Path) -> Result<Fit, Error> {
    parse_fit(path, &tieflow_io::read_text(path)?)
}

/// The same from the text of a file that messages call `path`.
pub fn parse_fit(path: &Path, text: &str) -> Result<Fit, Error> {
    let refusal = |why| ModelFileError::Syntax(format!("not the JSON of a fit: {why}"));
    serde_json::from_str(text).map_err(|error| in_file(path, refusal(error)))
}

/// Adds a file's name to an error about its values.
pub(crate) fn in_file(path: &Path, cause: impl Into<ModelFileError>) -> Error {
    Error::Model {
        location: Some(Location { path: path.into(), line: None }),
        cause: Box::new(cause.into()),
    }
}
