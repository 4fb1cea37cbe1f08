//! What a file's name says of its format.

use std::path::Path;

pub(crate) fn names_a_store(path: &Path) -> bool {
    has_extension(path, &["h5", "hdf5", "hdf"])
}

/// Whether a name promises a format that is not written.
pub(crate) fn names_another_format(path: &Path) -> bool {
    has_extension(
        path,
        &[
            "xz", "bz2", "zip", "xlsx", "dta", "rds", "rdata", "rda", "graphml", "sav", "xls",
            "ods", "parquet", "zst",
        ],
    )
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
