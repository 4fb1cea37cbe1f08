//! The commands for a program that has no terminal, such as the Python package.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{CommandFactory, Parser};

use super::{Arguments, Memory, Status, as_flag, dispatch};
use crate::graph::with_spelling;
use crate::io::{Cause, Location};
use crate::report::Document;
use crate::saom::RunError;
use crate::saom::jobs::Workers;
use crate::{Error, ModelFileError, saom};

/// Takes the place of the terminal, and of Ctrl-C.
pub trait Host: Send + Sync {
    /// The inputs that are not files.
    fn memory(&self) -> &Memory;

    /// Takes the result, with its report if it has one.
    fn show(&self, json: String, report: Option<&Document>);

    /// Takes a line that would go to standard error, such as one labelled `note`.
    fn tell(&self, label: &'static str, message: String);

    /// Asked often, and from any thread. Once it is true, no file of the result is written.
    fn is_cancelled(&self) -> bool;

    /// Who does the jobs of `saom fit`, `meta` and `power`, if not this process.
    fn workers(&self) -> Option<&dyn Workers>;
}

/// Why a command was refused.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// What is at fault.
    pub culprit: Culprit,
    /// The command's message, which names the location.
    pub message: String,
    /// The file, if one is at fault.
    pub location: Option<Location>,
}

/// What a [`Refusal`] blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// A flag, or several that do not go together.
    Argument,
    /// A file or its data.
    Data,
    /// A model, or the values of its parameters.
    Model,
    /// The [`Host::workers`].
    Workers,
}

/// Data that can be read, but not analysed as was asked.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(super) struct Unfit {
    path: PathBuf,
    cause: Box<dyn std::error::Error>,
}

pub(super) fn unfit(
    path: &Path,
    cause: impl std::error::Error + 'static,
) -> Box<dyn std::error::Error> {
    Unfit { path: path.into(), cause: cause.into() }.into()
}

/// The commands, with their flags and help.
pub fn definition() -> clap::Command {
    Arguments::command()
}

/// Runs a command as [`run`](super::run) does, but for a host, and says whether it converged.
pub fn call(
    arguments: impl IntoIterator<Item = OsString>,
    host: Arc<dyn Host>,
) -> Result<bool, Refusal> {
    let mut arguments = Arguments::try_parse_from(arguments).map_err(|error| {
        // The paragraphs after the first are advice for a shell.
        let text = error.to_string();
        let first = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        Refusal { culprit: Culprit::Argument, message: first.into(), location: None }
    })?;
    arguments.output.host = Some(host);
    // The command's own stack is that of a main thread.
    let pool = arguments.pool().stack_size(8 << 20).build().map_err(|error| refusal(&error))?;
    let run = || dispatch(arguments).map_err(|error| refusal(&*error));
    let status = pool.install(|| with_spelling(as_flag, run))?;
    Ok(matches!(status, Status::Done))
}

fn refusal(error: &(dyn std::error::Error + 'static)) -> Refusal {
    let (culprit, location) = if let Some(error) = error.downcast_ref() {
        blame(error)
    } else if let Some(error) = error.downcast_ref() {
        blame_in_file(error)
    } else if let Some(Unfit { path, .. }) = error.downcast_ref() {
        (Culprit::Data, Some(Location { path: path.clone(), line: None }))
    } else {
        (error.downcast_ref().map_or(Culprit::Argument, blame_in_model), None)
    };
    Refusal { culprit, message: error.to_string(), location }
}

fn blame(error: &Error) -> (Culprit, Option<Location>) {
    match error {
        Error::File(error) => blame_in_file(error),
        Error::Model { location, cause } => match &**cause {
            ModelFileError::Data(error) => (Culprit::Data, Some(error.location.clone())),
            ModelFileError::Saom(error) => (blame_in_model(error), Some(location.clone())),
            _ => (Culprit::Model, Some(location.clone())),
        },
        _ => (Culprit::Argument, None),
    }
}

fn blame_in_file(error: &crate::io::Error) -> (Culprit, Option<Location>) {
    let is_output = matches!(error.cause, Cause::Output(_));
    (if is_output { Culprit::Argument } else { Culprit::Data }, Some(error.location.clone()))
}

fn blame_in_model(error: &saom::Error) -> Culprit {
    match error {
        saom::Error::Run(RunError::Workers(_) | RunError::OtherOutput) => Culprit::Workers,
        saom::Error::Run(RunError::Count { .. } | RunError::TooFewRuns) => Culprit::Argument,
        _ => Culprit::Model,
    }
}
