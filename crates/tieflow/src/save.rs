//! A result as files in a folder.

use std::path::Path;

use tieflow_io::{check_output, write_file};
use tieflow_report::{Document, Format};

use crate::error::Error;

/// The formats in which a report's tables are usually saved.
pub const TABLE_FORMATS: &[Format] = &[Format::Csv, Format::Latex];

/// Writes `STEM.json`, `STEM.html`, each table in these formats and each figure as SVG, and removes
/// the other files of an earlier result with this stem. `written` names those files of this result
/// that are in the folder already.
///
/// If one file cannot be written, the rest still are. Under [`tieflow_io::protect_inputs`], no input
/// is replaced or removed.
pub fn save(
    folder: &Path,
    stem: &str,
    json: &str,
    report: &Document,
    formats: &[Format],
    mut written: Vec<String>,
) -> Result<(), Error> {
    let whole = [(format!("{stem}.json"), json.into()), (format!("{stem}.html"), report.html())];
    let parts = report.table_files(stem, formats).into_iter().chain(report.figure_files(stem));
    let mut outcome = Ok(());
    for (name, content) in whole.into_iter().chain(parts) {
        match write_file(&folder.join(&name), content) {
            Ok(()) => written.push(name),
            Err(error) => outcome = outcome.and(Err(error.into())),
        }
    }
    outcome.and(remove_stale(folder, stem, &written))
}

/// An earlier result may have had other tables, which would now pass for this one's.
fn remove_stale(folder: &Path, stem: &str, written: &[String]) -> Result<(), Error> {
    let list = folder.join(format!(".{stem}-files"));
    let earlier = std::fs::read_to_string(&list).unwrap_or_default();
    let is_stale = |name: &&str| {
        name.starts_with(stem)
            && Path::new(name).file_name().is_some_and(|last| last == *name)
            && !written.iter().any(|new| new == name)
    };
    for path in earlier.lines().filter(is_stale).map(|name| folder.join(name)) {
        if path.is_file() && check_output(&path).is_ok() && std::fs::remove_file(&path).is_err() {
            let reason = "this part of an earlier result cannot be removed";
            return Err(Error::Output { path, reason });
        }
    }
    Ok(write_file(&list, written.join("\n"))?)
}
