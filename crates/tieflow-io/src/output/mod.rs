//! Files that are written whole or not at all, alone or several together.

mod drafts;
mod replace;
mod staging;

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use tieflow_graph::escape_formula;

use crate::error::{Cause, Error};
pub use drafts::{Halt, halt_writing};
pub use replace::Replace;
pub use staging::{Staging, check_output};

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    write_file_with(path, |draft| std::fs::write(draft, content))
}

/// [`write_file`], for content that `write` puts in the draft file that it is given.
pub(crate) fn write_file_with(
    path: &Path,
    write: impl FnOnce(&Path) -> std::io::Result<()>,
) -> Result<(), Error> {
    let staging = Staging::default();
    staging.write(path, Replace::Anything, |draft| {
        write(draft).map_err(|error| Error::new(draft, None, error))
    })?;
    staging.commit()
}

/// [`write_file`], for content that is made as it is written. It is gzipped if the name ends in `.gz`.
pub fn write_stream(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> std::io::Result<()>,
) -> Result<(), Error> {
    write_file_with(path, |draft| {
        let mut file = File::create(draft)?;
        if path.extension().is_none_or(|extension| extension != "gz") {
            return write(&mut file);
        }
        let mut gzip = flate2::write::GzEncoder::new(file, flate2::Compression::default());
        write(&mut gzip)?;
        gzip.try_finish()
    })
}

/// Text as [`write_csv`] writes it in a field.
pub fn csv_field(text: &str) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(64).from_writer(Vec::new());
    // An empty field alone in its record would be quoted, so another follows it. Memory cannot fail.
    writer.write_record([escape_formula(text).as_bytes(), b""]).ok();
    let record = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(record.strip_suffix(b",\n").unwrap_or(&record)).into()
}

/// Writes rows as CSV, whole or not at all, and gzipped if the name ends in `.gz`. Text that a
/// spreadsheet would run is [escaped](escape_formula).
pub fn write_csv<R: IntoIterator<Item = impl AsRef<str>>>(
    path: &Path,
    rows: impl IntoIterator<Item = R>,
) -> Result<(), Error> {
    write_csv_unless(path, rows, || false)
}

/// [`write_csv`], which stops and leaves the path as it was once `is_cancelled` is true.
pub fn write_csv_unless<R: IntoIterator<Item = impl AsRef<str>>>(
    path: &Path,
    rows: impl IntoIterator<Item = R>,
    is_cancelled: impl Fn() -> bool,
) -> Result<(), Error> {
    let write = |output: &mut (dyn Write + Send)| {
        let mut writer = csv::Writer::from_writer(output);
        for row in rows.into_iter().take_while(|_| !is_cancelled()) {
            for field in row {
                writer.write_field(escape_formula(field.as_ref()).as_bytes())?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        if is_cancelled() { Err(ErrorKind::Interrupted.into()) } else { writer.flush() }
    };
    write_stream(path, write).map_err(|error| {
        if is_cancelled() { Error::new(path, None, Cause::Cancelled) } else { error }
    })
}
