//! The files of one result, which are put in place together.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::drafts::{Draft, drafts, folder_of, make_beside};
use super::replace::Replace;
use crate::error::{Cause, Error};
use crate::inputs::is_input;

/// Files that are written under hidden names beside their places, until [`commit`](Self::commit)
/// puts them all there. If this is dropped before, or the commit fails, no file has changed.
///
/// ```
/// use tieflow_io::{Replace, Staging, write_csv};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let (model, ties) = (folder.path().join("model.toml"), folder.path().join("ties.csv"));
/// let staging = Staging::default();
/// staging.write_bytes(&model, Replace::Nothing, "actors = 'actors.csv'")?;
/// staging.write(&ties, Replace::Nothing, |draft| write_csv(draft, [["ann", "bo"]]))?;
/// assert!(!model.exists());
/// staging.commit()?;
/// assert!(model.exists() && ties.exists());
/// # Ok::<(), tieflow_io::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Staging(Mutex<Pending>);

#[derive(Debug, Default)]
struct Pending {
    changes: Vec<Change>,
    /// The first. Nothing is written after it.
    failure: Option<Error>,
}

#[derive(Debug)]
struct Change {
    /// As it was given.
    path: PathBuf,
    /// With its folder made canonical.
    place: PathBuf,
    /// None removes the file.
    draft: Option<Draft>,
}

/// Makes the folder of an output, and refuses the output if it cannot be written there, or if it
/// would replace what it may not. This is for before the work starts.
pub fn check_output(path: &Path, replace: Replace) -> Result<(), Error> {
    let check = || {
        let place = place_of(path)?;
        replace.check(&place, None)?;
        Draft::beside(&place).map(drop).map_err(|error| unwritable("written to", error))
    };
    check().map_err(|cause| Error::new(path, None, cause))
}

fn unwritable(how: &str, error: io::Error) -> Cause {
    io::Error::new(error.kind(), format!("its folder cannot be {how}: {error}")).into()
}

/// A path such as `new/../input.csv` leads to a file only once its folder is made, so this makes it.
fn place_of(path: &Path) -> Result<PathBuf, Cause> {
    let name = path.file_name().ok_or(Cause::Output("this is not the name of a file"))?;
    let folder = folder_of(path);
    let made = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
    Ok(made.map_err(|error| unwritable("made", error))?.join(name))
}

impl Staging {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has `write` fill a draft, which has the extension of `path`.
    ///
    /// A refusal is returned now. A fault of the disk is returned by the commit, so that the work
    /// in between is still done and can be kept in another way.
    pub fn write(
        &self,
        path: &Path,
        replace: Replace,
        write: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.pending().failure.is_some() {
            return Ok(());
        }
        match self.draft(path, replace, write) {
            Ok(change) => self.pending().changes.push(change),
            Err(cause @ Cause::Io(_)) => self.fail(Error::new(path, None, cause)),
            Err(refusal) => return Err(Error::new(path, None, refusal)),
        }
        Ok(())
    }

    /// [`write`](Self::write), for content that is at hand.
    pub fn write_bytes(
        &self,
        path: &Path,
        replace: Replace,
        content: impl AsRef<[u8]>,
    ) -> Result<(), Error> {
        self.write(path, replace, |draft| {
            fs::write(draft, content).map_err(|error| Error::new(draft, None, error))
        })
    }

    /// Writes a new file that has to be read under its own name before the commit. It is there at
    /// once, and is removed again if no commit follows.
    pub fn write_early(
        &self,
        path: &Path,
        write: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let placed = || -> Result<Change, Cause> {
            let mut change = self.draft(path, Replace::Nothing, write)?;
            change.draft.iter_mut().try_for_each(|draft| draft.rename(&change.place))?;
            Ok(change)
        };
        let change = placed().map_err(|cause| Error::new(path, None, cause))?;
        self.pending().changes.push(change);
        Ok(())
    }

    /// Has the commit remove a file, unless that is an input or is written anew.
    pub fn remove(&self, path: &Path) {
        if path.is_file()
            && !is_input(path)
            && let Ok(place) = place_of(path)
            && !self.has(&place)
        {
            self.pending().changes.push(Change { path: path.into(), place, draft: None });
        }
    }

    /// Makes the commit fail with this error, or with an earlier one.
    pub fn fail(&self, error: Error) {
        let mut pending = self.pending();
        pending.failure.get_or_insert(error);
        pending.changes.clear();
    }

    fn has(&self, place: &Path) -> bool {
        self.pending().changes.iter().any(|change| change.place == place)
    }

    fn draft(
        &self,
        path: &Path,
        replace: Replace,
        write: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<Change, Cause> {
        let place = place_of(path)?;
        if self.has(&place) {
            return Err(Cause::Output("two files of the result have this name"));
        }
        replace.check(&place, None)?;
        let draft = Draft::beside(&place)?;
        if let Ok(old) = place.metadata() {
            // A private file stays private. Some file systems have no permissions to set.
            _ = fs::set_permissions(&draft.0, old.permissions());
        }
        write(&draft.0).map_err(|error| error.cause)?;
        // A full disk or quota may show only now, as it does over NFS.
        File::options().write(true).open(&draft.0)?.sync_all()?;
        replace.check(&place, Some(&draft.0))?;
        replace.mark(&draft.0);
        Ok(Change { path: path.into(), place, draft: Some(draft) })
    }

    /// Puts all files in place, or none. The staging is then empty.
    pub fn commit(&self) -> Result<(), Error> {
        let Pending { changes, failure } = std::mem::take(&mut *self.pending());
        failure.map_or(Ok(()), Err)?;
        apply(&changes)?;
        let mut folders: Vec<_> = changes.iter().map(|change| folder_of(&change.place)).collect();
        folders.dedup();
        for folder in folders {
            // Not every system can sync a folder, and the files are in place by now.
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// Makes the changes, and takes them back if one fails. A signal waits for this.
fn apply(changes: &[Change]) -> Result<(), Error> {
    let mut drafts = drafts();
    let mut begun = Vec::new();
    let mut due = changes.iter().filter(|c| c.draft.as_ref().is_none_or(|d| d.0 != c.place));
    let outcome = due.try_for_each(|Change { path, place, draft }| {
        let located = |error| Error::new(path, None, error);
        begun.push((place, back_up(place).map_err(located)?));
        match draft {
            Some(draft) => fs::rename(&draft.0, place).map_err(located),
            None if place.exists() => fs::remove_file(place).map_err(located),
            None => Ok(()),
        }
    });
    for (place, backup) in begun.into_iter().rev() {
        _ = match (&outcome, backup) {
            (Ok(()), None) => Ok(()),
            (Ok(()), Some(backup)) => fs::remove_file(backup),
            (Err(_), None) => fs::remove_file(place),
            // Renaming leaves both names if they are links to one file.
            (Err(_), Some(backup)) => {
                fs::rename(&backup, place).and_then(|()| fs::remove_file(backup))
            }
        };
    }
    if outcome.is_ok() {
        changes.iter().flat_map(|change| &change.draft).for_each(|d| _ = drafts.remove(&d.0));
    }
    outcome
}

/// Gives an existing file a hidden name: a second one, where the file system has links.
fn back_up(place: &Path) -> io::Result<Option<PathBuf>> {
    match place.symlink_metadata() {
        Err(_) => Ok(None),
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(_) => make_beside(place, |backup| fs::hard_link(place, backup))
            .or_else(|_| make_beside(place, |backup| fs::rename(place, backup)))
            .map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(folder: &Path) -> Vec<String> {
        let show = |path: PathBuf| {
            let text = fs::read_to_string(&path).unwrap_or_default();
            format!("{}={text}", path.file_name().unwrap().display())
        };
        let mut files: Vec<_> =
            folder.read_dir().unwrap().map(|file| show(file.unwrap().path())).collect();
        files.sort();
        files
    }

    /// In a folder with `a` and `stale`: replaces `a`, adds `b` and `early`, and removes `stale`.
    fn staged() -> (tempfile::TempDir, Staging) {
        let (folder, staging) = (tempfile::tempdir().unwrap(), Staging::default());
        let path = |name| folder.path().join(name);
        fs::write(path("a"), "old").and(fs::write(path("stale"), "old")).unwrap();
        staging.write_bytes(&path("a"), Replace::Anything, "new").unwrap();
        staging.write_bytes(&path("b"), Replace::Nothing, "new").unwrap();
        staging.write_early(&path("early"), |draft| crate::write_file(draft, "new")).unwrap();
        staging.remove(&path("stale"));
        (folder, staging)
    }

    #[test]
    fn only_a_commit_changes_files() {
        let (folder, staging) = staged();
        staging.commit().unwrap();
        assert_eq!(contents(folder.path()), ["a=new", "b=new", "early=new"]);

        let (folder, staging) = staged();
        drop(staging);
        assert_eq!(contents(folder.path()), ["a=old", "stale=old"]);
    }

    #[test]
    fn a_fault_of_the_disk_fails_the_commit() {
        let (folder, staging) = staged();
        let full = |draft: &Path| Err(Error::new(draft, None, io::Error::other("full")));
        staging.write(&folder.path().join("c"), Replace::Nothing, full).unwrap();
        assert!(staging.commit().unwrap_err().to_string().ends_with("c: full"));
        assert_eq!(contents(folder.path()), ["a=old", "stale=old"]);
    }

    #[test]
    fn a_commit_that_fails_halfway_is_taken_back() {
        let (folder, staging) = staged();
        staging.write_bytes(&folder.path().join("c"), Replace::Nothing, "new").unwrap();
        fs::create_dir(folder.path().join("c")).unwrap();
        assert!(staging.commit().is_err());
        assert_eq!(contents(folder.path()), ["a=old", "c=", "stale=old"]);
    }

    #[test]
    fn one_name_is_not_written_twice() {
        let (folder, staging) = staged();
        assert!(staging.write_bytes(&folder.path().join("./b"), Replace::Anything, "").is_err());
    }
}
