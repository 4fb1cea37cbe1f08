//! Which existing file an output may replace.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use crate::error::Cause;
use crate::inputs::is_input;

/// What an output may replace besides an empty file. It never replaces an input, a folder, a
/// device or a read-only file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// Nothing.
    Nothing,
    /// An output of this kind that has not been changed since, or a file with the same bytes.
    ///
    /// The kind is kept in an extended attribute. Where the file system has none, only the bytes
    /// count.
    Earlier(&'static str),
    /// Any file.
    Anything,
}

const EXISTS: &str = "the file exists; remove it, or write elsewhere";
const NOT_EARLIER: &str = "the file exists, and is not known to be an unchanged output of this \
    command; remove it, or write elsewhere";

impl Replace {
    /// Refuses what is at `path`. Without a draft to compare it with, a file that may turn out to
    /// have the same bytes is let pass.
    pub(super) fn check(self, path: &Path, draft: Option<&Path>) -> Result<(), Cause> {
        let old = match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            old => old?,
        };
        if is_input(path) {
            return Err(Cause::IsInput);
        }
        let refusal = match (self, draft) {
            _ if !old.is_file() => "this is a folder or a device, and not a file to write",
            _ if old.permissions().readonly() => "the file exists, and is read-only",
            _ if old.len() == 0 => return Ok(()),
            (Self::Nothing, _) => EXISTS,
            (Self::Earlier(kind), Some(draft))
                if !mark::is_on(path, kind) && !have_same_bytes(path, draft)? =>
            {
                NOT_EARLIER
            }
            _ => return Ok(()),
        };
        Err(Cause::Output(refusal))
    }

    /// Lets the next output of this kind know a finished draft.
    pub(super) fn mark(self, draft: &Path) {
        if let Self::Earlier(kind) = self {
            mark::put_on(draft, kind);
        }
    }
}

fn have_same_bytes(a: &Path, b: &Path) -> io::Result<bool> {
    let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
    loop {
        let (x, y) = (a.fill_buf()?, b.fill_buf()?);
        let common = x.len().min(y.len());
        if common == 0 || x[..common] != y[..common] {
            return Ok(x.is_empty() && y.is_empty());
        }
        a.consume(common);
        b.consume(common);
    }
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
mod mark {
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    use rustix::fs::{XattrFlags, getxattr, setxattr};

    const ATTRIBUTE: &str = "user.tieflow.output";

    /// An attribute outlasts an edit, so it has the size and the time of the last change.
    fn value(path: &Path, kind: &str) -> Option<String> {
        let file = path.metadata().ok()?;
        Some(format!("{kind} {} {}.{:09}", file.len(), file.mtime(), file.mtime_nsec()))
    }

    pub fn put_on(path: &Path, kind: &str) {
        if let Some(value) = value(path, kind) {
            _ = setxattr(path, ATTRIBUTE, value.as_bytes(), XattrFlags::empty());
        }
    }

    pub fn is_on(path: &Path, kind: &str) -> bool {
        let mut found = [0_u8; 128];
        getxattr(path, ATTRIBUTE, &mut found[..]).is_ok_and(|length| {
            value(path, kind).is_some_and(|value| found.get(..length) == Some(value.as_bytes()))
        })
    }
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
mod mark {
    use std::path::Path;

    pub fn put_on(_: &Path, _: &str) {}

    pub fn is_on(_: &Path, _: &str) -> bool {
        false
    }
}
