//! Fingerprints the sources that decide the numbers of a fit. Builds from two commits have the same
//! version, but must not take each other's results.

use std::hash::{DefaultHasher, Hasher};
use std::io::Result;
use std::path::Path;

/// A packaged crate has none of these beside it, and is told apart by its version.
const SOURCES: [&str; 4] =
    ["../tieflow-graph/src", "../tieflow-saom/src", "../tieflow-stats/src", "../../Cargo.lock"];

fn add(path: &Path, hasher: &mut DefaultHasher) -> Result<()> {
    if path.is_dir() {
        let entries = path.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<Result<Vec<_>>>()?;
        entries.sort();
        return entries.iter().try_for_each(|entry| add(entry, hasher));
    }
    hasher.write(&std::fs::read(path)?);
    Ok(())
}

fn main() -> Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in SOURCES.map(Path::new).into_iter().filter(|source| source.exists()) {
        println!("cargo::rerun-if-changed={}", source.display());
        add(source, &mut hasher)?;
    }
    println!("cargo::rustc-env=TIEFLOW_SOURCES={:016x}", hasher.finish());
    Ok(())
}
