//! The library's errors as Python's exceptions.

use pyo3::PyErr;
use pyo3::exceptions::PyRuntimeError;
use tieflow::graph::{Setting, SettingValue, with_spelling};
use tieflow::{Culprit, Error};

pyo3::import_exception!(tieflow.errors, ArgumentError);
pyo3::import_exception!(tieflow.errors, ClusterError);
pyo3::import_exception!(tieflow.errors, DataError);
pyo3::import_exception!(tieflow.errors, ModelError);

/// A setting as a keyword argument.
pub fn as_keyword(Setting { name, value }: &Setting) -> String {
    let escape = if matches!(&**name, "from" | "lambda") { "_" } else { "" };
    match value {
        None => format!("{name}{escape}"),
        Some(SettingValue::On) => format!("{name}{escape}=True"),
        Some(SettingValue::Number(number)) => format!("{name}{escape}={number}"),
        Some(SettingValue::Text(text)) => format!("{name}{escape}={text:?}"),
    }
}

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = with_spelling(as_keyword, || error.to_string());
    let (path, line) = error.location().map(|own| (own.path.into_os_string(), own.line)).unzip();
    let located = (message, path, line.flatten());
    match error.culprit() {
        Culprit::Argument => ArgumentError::new_err(located),
        Culprit::Data => DataError::new_err(located),
        Culprit::Model => ModelError::new_err(located),
        Culprit::Workers => ClusterError::new_err(located.0),
        Culprit::Program => PyRuntimeError::new_err(located.0),
    }
}
