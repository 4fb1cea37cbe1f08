//! The `dta` crate sets aside as much memory as a block says that it has, up to 4 GiB. So each
//! block's length is checked before the crate reads it.

use std::cell::Cell;
use std::io::Read;

use dta::stata::dta::byte_order::ByteOrder;
use dta::stata::dta::header::Header;
use dta::stata::dta::release::Release;

use super::cut_short;
use crate::error::Cause;

/// The bytes that the crate has yet to read.
pub(super) struct Unread<'a>(Cell<&'a [u8]>);

impl Read for &Unread<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let mut rest = self.0.get();
        let count = rest.read(buffer)?;
        self.0.set(rest);
        Ok(count)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Block {
    Characteristic,
    LongText,
    Labels,
}

impl<'a> Unread<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Cell::new(bytes))
    }

    /// Refuses a next block that is longer than the rest of the file.
    pub fn check(&self, header: &Header, block: Block) -> Result<(), Cause> {
        let (rest, release) = (self.0.get(), header.release());
        // From version 117, at most the tags of two sections stand before a block's own.
        let after = |tag: &[u8]| {
            let start = rest.windows(tag.len()).take(32).position(|bytes| bytes == tag)?;
            Some(start + tag.len())
        };
        let offset = match block {
            Block::Characteristic if release.is_xml_like() => after(b"<ch>"),
            Block::Labels if release.is_xml_like() => after(b"<lbl>"),
            Block::LongText if release == Release::V117 => after(b"GSO").map(|start| start + 9),
            Block::LongText if release.is_xml_like() => after(b"GSO").map(|start| start + 13),
            Block::Characteristic if release >= Release::V110 => Some(1),
            Block::Labels if release >= Release::V108 => Some(0),
            _ => None,
        };
        let Some(&bytes) = offset.and_then(|k| rest.get(k..)?.first_chunk()) else { return Ok(()) };
        let length = match header.byte_order() {
            ByteOrder::BigEndian => u32::from_be_bytes(bytes),
            ByteOrder::LittleEndian => u32::from_le_bytes(bytes),
        };
        if length as usize > rest.len() { Err(cut_short()) } else { Ok(()) }
    }
}
