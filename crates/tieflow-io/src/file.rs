//! Whole files, in and out.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::error::{Cause, Error};

/// The most that a file may hold, after decompression.
pub const MAX_BYTES: usize = 256 << 20;

/// A file's content, decompressed if it is gzip, bzip2 or xz: the three that R writes.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || -> std::io::Result<Vec<u8>> {
        let mut file = BufReader::new(File::open(path)?);
        let content: Box<dyn Read> = match file.fill_buf()? {
            [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Box::new(lzma_rust2::XzReader::new(file, true)),
            _ => Box::new(file),
        };
        let mut bytes = Vec::new();
        content.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().map_err(|error| Error::new(path, None, error))?;
    if bytes.len() > MAX_BYTES { Err(Error::new(path, None, Cause::TooLarge)) } else { Ok(bytes) }
}

/// A text file in any encoding, with `\n` for every line end.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = read_bytes(path)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
    if text.contains('\0') {
        return Err(Error::new(path, None, Cause::NotText));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // Unlike a temporary file's, these permissions are the user's usual ones.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(content.as_ref())?;
        Ok(draft.persist(path).map(drop)?)
    };
    write().map_err(|error| Error::new(path, None, error))
}
