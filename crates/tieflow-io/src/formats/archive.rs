//! Zip archives of several files.

use std::cell::RefCell;
use std::io::{Cursor, Read};
use std::rc::Rc;

use zip::ZipArchive;

use super::{Fault, Part};
use crate::compression::{damaged, is_zip, member, members, read_all};
use crate::error::Cause;
use crate::{limits, size};

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Refuses an archive whose files are too large together. It states their sizes, and may understate them.
pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, Cause> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > limits::BYTES as u128) {
        return Err(Cause::TooLarge);
    }
    let mut room = limits::BYTES as u64;
    for k in 0..archive.len() {
        let mut file = archive.by_index(k).map_err(damaged)?.take(room + 1);
        let size = std::io::copy(&mut file, &mut std::io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or(Cause::TooLarge)?;
    }
    Ok(archive)
}

/// Each file of an archive that is no workbook.
pub(super) fn parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (names, archive) = (members(&archive), Rc::new(RefCell::new(archive)));
    size::check(names.len(), limits::PARTS, "files")?;
    let part = |name: String| {
        let archive = Rc::clone(&archive);
        Part::new(name.clone(), move || {
            let bytes = read_all(member(&mut archive.borrow_mut(), &name)?)?;
            // An archive may hold a copy of itself.
            let is_archive = is_zip(&bytes) && name.to_lowercase().ends_with(".zip");
            match <[Part; 1]>::try_from(super::parts(&bytes[..], None)?) {
                Ok([only]) if !is_archive => (only.read)(),
                _ => Err(Cause::PartsInArchive.into()),
            }
        })
    };
    Ok(names.into_iter().map(part).collect())
}
