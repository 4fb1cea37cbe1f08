//! A model or a fit, on disk or in memory.

use std::path::{Path, PathBuf};

use tieflow_saom::Fit;

use crate::error::Error;
use crate::saom::{ModelFile, read_fit};

/// Something that a command reads from a file, unless it is given as it is. A path, a [`ModelFile`]
/// and a [`Fit`] convert to it.
pub enum Input<T> {
    /// The file.
    File(PathBuf),
    /// The value, and what messages call it.
    Memory(String, Box<T>),
}

impl<T, P: AsRef<Path> + ?Sized> From<&P> for Input<T> {
    fn from(path: &P) -> Self {
        Self::File(path.as_ref().into())
    }
}

impl From<ModelFile> for Input<ModelFile> {
    fn from(model: ModelFile) -> Self {
        Self::Memory("<model>".into(), model.into())
    }
}

impl From<Fit> for Input<Fit> {
    fn from(fit: Fit) -> Self {
        Self::Memory("<fit>".into(), fit.into())
    }
}

impl Input<ModelFile> {
    pub(super) fn read(self) -> Result<ModelFile, Error> {
        match self {
            Self::File(path) => ModelFile::read(&path),
            Self::Memory(_, model) => Ok(*model),
        }
    }
}

impl Input<Fit> {
    /// Its name in messages, and the fit.
    pub(super) fn read(self) -> Result<(PathBuf, Fit), Error> {
        match self {
            Self::File(path) => read_fit(&path).map(|fit| (path, fit)),
            Self::Memory(name, fit) => Ok((name.into(), *fit)),
        }
    }
}
