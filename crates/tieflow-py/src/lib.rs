//! `tieflow._native`: the commands, run for a Python caller, and the jobs that Dask workers do.

#![cfg(feature = "python")]

mod call;
mod dask;
mod sheet;

use std::ffi::OsString;

use pyo3::prelude::*;

pyo3::import_exception!(tieflow.errors, ArgumentError);
pyo3::import_exception!(tieflow.errors, ClusterError);
pyo3::import_exception!(tieflow.errors, DataError);
pyo3::import_exception!(tieflow.errors, ModelError);

/// Runs the command as a program, and gives its exit status.
#[pyfunction(name = "main")]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| tieflow::cli::run(arguments))
}

/// Each flag of a command, with its help and its default.
#[pyfunction]
fn flags(command: Vec<String>) -> PyResult<Vec<(String, String)>> {
    let mut root = tieflow::cli::definition();
    root.build();
    let found = command.iter().try_fold(&root, |parent, word| parent.find_subcommand(word));
    let found = found.ok_or_else(|| ArgumentError::new_err("there is no such command"))?;
    let flags = found.get_arguments().filter_map(|flag| {
        let mut help = flag.get_help()?.to_string();
        if let ([default], true) = (flag.get_default_values(), flag.get_action().takes_values()) {
            help += &format!(" [default: {}]", default.to_string_lossy());
        }
        Some((flag.get_long()?.into(), help))
    });
    Ok(flags.collect())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{call::discard_drafts, call::run, command, dask::Study, flags, sheet::Sheet};

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
