//! An output never replaces an input.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Cause, Error};

struct Inputs {
    protections: usize,
    /// Canonical paths.
    files: BTreeSet<PathBuf>,
}

fn inputs() -> MutexGuard<'static, Inputs> {
    static INPUTS: Mutex<Inputs> = Mutex::new(Inputs { protections: 0, files: BTreeSet::new() });
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While one of these lives, no writer of this crate replaces a file that a reader has opened.
#[must_use = "the protection ends when this is dropped"]
pub struct Protection(());

/// Protects the files that any thread reads from now on.
pub fn protect_inputs() -> Protection {
    inputs().protections += 1;
    Protection(())
}

impl Drop for Protection {
    fn drop(&mut self) {
        let mut inputs = inputs();
        inputs.protections -= 1;
        if inputs.protections == 0 {
            inputs.files.clear();
        }
    }
}

pub(crate) fn record(path: &Path) {
    let mut inputs = inputs();
    if inputs.protections > 0 {
        inputs.files.extend(path.canonicalize());
    }
}

/// Refuses the path of a file that was read under a [`Protection`].
pub fn check_output(path: &Path) -> Result<(), Error> {
    match path.canonicalize() {
        Ok(file) if inputs().files.contains(&file) => Err(Error::new(path, None, Cause::IsInput)),
        _ => Ok(()),
    }
}
