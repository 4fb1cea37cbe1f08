//! Where the workspace's files are.

use std::path::{Path, PathBuf};

/// A path in the workspace.
pub fn workspace(path: &str) -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).join(path)
}
