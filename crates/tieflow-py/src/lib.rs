//! `tieflow._native`: Python's values as the arguments of [`tieflow::commands`], and the jobs that
//! Dask workers do.

#![cfg(feature = "python")]
#![allow(unnameable_types, reason = "only Python names them")]

mod call;
mod commands;
mod dask;
mod ends;
mod errors;
mod inputs;
mod own;
mod sheet;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use tieflow::commands::{DEFINITIONS, write_example};

/// Runs the command as a program, and gives its exit status.
#[pyfunction(name = "main")]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| tieflow::cli::run(arguments))
}

/// Each setting of a command, with its help and its default.
#[pyfunction]
fn keywords(command: &str) -> Vec<(String, String, Option<String>)> {
    let found = DEFINITIONS.iter().filter(|definition| definition.name == command);
    found.flat_map(|own| own.keywords()).map(|own| (own.name, own.help, own.default)).collect()
}

/// Writes the example into a folder.
#[pyfunction]
fn example(folder: PathBuf) -> PyResult<()> {
    write_example(&folder).map(drop).map_err(errors::exception)
}

/// Removes the files that calls have not finished writing, before the process ends.
#[pyfunction]
fn discard_drafts(py: Python) {
    py.detach(|| drop(tieflow::io::halt_writing()));
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        call::Call, command, dask::Study, discard_drafts, example, keywords, sheet::Sheet,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
