//! Reading whole files.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::{Cause, Error};
use crate::source::file_of;
use crate::{inputs, limits};

/// A file's content, decompressed if it is gzip, bzip2 or xz: the three that R writes.
pub(crate) fn open(path: &Path) -> std::io::Result<Box<dyn Read>> {
    inputs::record(path);
    let mut file = BufReader::new(File::open(path)?);
    Ok(match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Box::new(lzma_rust2::XzReader::new(file, true)),
        _ => Box::new(file),
    })
}

/// All of a file, decompressed if it is gzip, bzip2 or xz.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let content = open(path).map_err(|error| Error::new(path, None, error))?;
    read_rest(path, content)
}

/// All the content of the file at `path`, within the limit.
pub(crate) fn read_rest(path: &Path, content: impl Read) -> Result<Vec<u8>, Error> {
    let (limit, mut bytes) = (limits::BYTES as u64, Vec::new());
    if path.metadata().is_ok_and(|file| file.len() > limit) {
        return Err(Error::new(path, None, Cause::TooLarge));
    }
    match content.take(limit + 1).read_to_end(&mut bytes) {
        Ok(..=limits::BYTES) => Ok(bytes),
        Ok(_) => Err(Error::new(path, None, Cause::TooLarge)),
        Err(error) => Err(Error::new(path, None, error)),
    }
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

/// Whether two paths lead to one existing file, or to sheets or objects of one.
pub fn same_file(a: &Path, b: &Path) -> bool {
    file_of(a).canonicalize().is_ok_and(|a| file_of(b).canonicalize().is_ok_and(|b| a == b))
}
