//! Files that are removed unless they are kept, also if a signal ends the process.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The drafts of the whole process, since a signal ends all of it.
pub(super) fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, every writer waits.
#[must_use = "writing goes on when this is dropped"]
pub struct Halt {
    _drafts: MutexGuard<'static, BTreeSet<PathBuf>>,
}

/// For a process that is about to end: lets any commit finish, and removes all other files that
/// are being written.
pub fn halt_writing() -> Halt {
    let drafts = drafts();
    drafts.iter().for_each(|path| _ = std::fs::remove_file(path));
    Halt { _drafts: drafts }
}

/// A file that is removed when this is dropped, unless it has been taken from [`drafts`].
#[derive(Debug)]
pub(super) struct Draft(pub PathBuf);

impl Draft {
    /// A new empty file. Unlike a temporary file's, its permissions are the user's usual ones.
    pub fn beside(path: &Path) -> io::Result<Self> {
        let mut drafts = drafts();
        let draft = make_beside(path, |draft| File::create_new(draft).map(drop))?;
        drafts.insert(draft.clone());
        Ok(Self(draft))
    }

    /// Moves the file to its own path, where it is still a draft.
    pub fn rename(&mut self, path: &Path) -> io::Result<()> {
        let mut drafts = drafts();
        std::fs::rename(&self.0, path)?;
        drafts.remove(&std::mem::replace(&mut self.0, path.into()));
        drafts.insert(path.into());
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = drafts();
        if drafts.remove(&self.0) {
            _ = std::fs::remove_file(&self.0);
        }
    }
}

/// Has `make` create a hidden file in the folder of `path`. It has the same extension, from which
/// writers take the format.
pub(super) fn make_beside(
    path: &Path,
    make: impl FnMut(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let mut suffix = OsString::new();
    suffix.extend(path.extension().into_iter().flat_map(|extension| [".".as_ref(), extension]));
    let mut builder = tempfile::Builder::new();
    builder.prefix(".tieflow-").suffix(&suffix).disable_cleanup(true);
    Ok(builder.make_in(folder_of(path), make)?.path().into())
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
