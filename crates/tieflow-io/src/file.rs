//! Reading whole files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::cancel::Cancellable;
use crate::compression::{decompressed, read_all};
use crate::error::{Cause, Error};
use crate::inputs;

/// A file's content, decompressed.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>, Cause> {
    inputs::record(path);
    Ok(Box::new(Cancellable::new(decompressed(File::open(path)?)?)))
}

/// All of a file, decompressed if it is gzip, bzip2, xz, zstd or a zip archive of one file.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    open(path).and_then(read_all).map_err(|cause| Error::new(path, None, cause))
}

/// The encoding of a text that has no byte-order mark, from all of it or its start.
pub(crate) fn encoding(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    detector.guess(None, Utf8Detection::Allow)
}

/// A text file in any encoding, with `\n` for every line end.
pub fn read_text(path: &Path) -> Result<String, Error> {
    decode(&read_bytes(path)?).map_err(|cause| Error::new(path, None, cause))
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String, Cause> {
    let (text, ..) = encoding(bytes, true).decode(bytes);
    if text.contains('\0') {
        return Err(Cause::NotText);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
