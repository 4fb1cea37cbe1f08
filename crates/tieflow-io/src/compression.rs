//! Compressed files, told by their first bytes.

use std::io::{BufRead, BufReader, Cursor, Read, Seek};

use zip::ZipArchive;

use crate::error::Cause;
use crate::limits;

/// All of some content, within the limit.
pub(crate) fn read_all(content: impl Read) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    match content.take(limits::BYTES as u64 + 1).read_to_end(&mut bytes)? {
        ..=limits::BYTES => Ok(bytes),
        _ => Err(Cause::TooLarge),
    }
}

/// What gzip, bzip2, xz or zstd have compressed, or the only file of a zip archive. Any other
/// content is given as it is.
pub(crate) fn decompressed(
    content: impl Read + Send + 'static,
) -> Result<Box<dyn Read + Send>, Cause> {
    let mut content = BufReader::new(content);
    if !is_zip(content.fill_buf()?) {
        return decoded(content);
    }
    let bytes = read_all(content)?;
    let mut archive = ZipArchive::new(Cursor::new(&bytes)).map_err(damaged)?;
    match &members(&archive)[..] {
        [only] => member(&mut archive, only),
        _ => Ok(Box::new(Cursor::new(bytes))),
    }
}

fn decoded(mut content: impl BufRead + Send + 'static) -> Result<Box<dyn Read + Send>, Cause> {
    Ok(match content.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(content)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(content)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Box::new(lzma_rust2::XzReader::new(content, true)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Box::new(zstd::Decoder::with_buffer(content)?),
        _ => Box::new(content),
    })
}

pub(crate) fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04")
}

pub(crate) fn damaged(why: impl ToString) -> Cause {
    Cause::Unreadable { format: "zip archive or workbook", why: why.to_string() }
}

/// The names of an archive's files, without those that macOS adds.
pub(crate) fn members(archive: &ZipArchive<impl Read + Seek>) -> Vec<String> {
    let is_shown = |step: &str| !step.is_empty() && !step.starts_with('.') && step != "__MACOSX";
    let names = archive.file_names().flatten();
    let shown = names.filter(|name| name.trim_start_matches("./").split('/').all(is_shown));
    shown.map(String::from).collect()
}

/// The content of a file in an archive.
pub(crate) fn member(
    archive: &mut ZipArchive<impl Read + Seek>,
    name: &str,
) -> Result<Box<dyn Read + Send>, Cause> {
    let file = archive.by_name(name).map_err(damaged)?;
    if file.size() > limits::BYTES as u64 {
        return Err(Cause::TooLarge);
    }
    decoded(Cursor::new(read_all(file)?))
}
