//! What is wrong with a file, and where.

mod ambiguity;
mod cause;

use std::fmt;
use std::path::{Path, PathBuf};

pub use ambiguity::Ambiguity;
pub use cause::Cause;

/// A file, and perhaps a line of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: Option<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// A file that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{location}: {cause}")]
pub struct Error {
    /// Where the fault is.
    pub location: Location,
    /// What it is.
    pub cause: Cause,
}

impl Error {
    /// Names any setting as a model file does, whatever the current spelling.
    #[must_use]
    pub fn in_keys(mut self) -> Self {
        if let Cause::Ambiguous(ambiguity) = self.cause {
            self.cause = Cause::AmbiguousInModel(ambiguity);
        }
        self
    }

    pub(crate) fn new(
        path: &Path,
        line: impl Into<Option<usize>>,
        cause: impl Into<Cause>,
    ) -> Self {
        // What is on no line of its file has the line 0.
        let line = line.into().filter(|&line| line > 0);
        Self { location: Location { path: path.into(), line }, cause: cause.into() }
    }
}
