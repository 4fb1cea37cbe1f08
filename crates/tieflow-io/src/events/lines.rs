//! The lines of a text file of any size.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Cause, Error};
use crate::file::{encoding, open};

/// The longest line, and the start of the file from which its encoding is judged.
const MIB: usize = 1 << 20;

pub(super) struct Lines<'a> {
    path: &'a Path,
    text: BufReader<Box<dyn Read>>,
    /// The last character of a line: a line feed, or in a file without any a carriage return.
    end: u8,
    line: Vec<u8>,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Error> {
        let mut start = Vec::new();
        let content = open(path).and_then(|mut content| {
            content.by_ref().take(MIB as u64).read_to_end(&mut start)?;
            Ok(content)
        });
        let content = content.map_err(|error| Error::new(path, None, error))?;
        let end = if start.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding(&start, start.len() < MIB))).bom_override(true);
        let text = BufReader::new(
            Box::new(decoder.build(Cursor::new(start).chain(content))) as Box<dyn Read>
        );
        Ok(Self { path, text, end, line: Vec::new(), number: 0 })
    }

    /// The next line that is not blank, with its number.
    pub fn next(&mut self) -> Result<Option<(usize, &str)>, Error> {
        self.line.clear();
        while self.line.trim_ascii().is_empty() {
            self.line.clear();
            self.number += 1;
            match self.text.by_ref().take(MIB as u64).read_until(self.end, &mut self.line) {
                Ok(0) => return Ok(None),
                Ok(_) => {}
                Err(error) => return Err(Error::new(self.path, self.number, error)),
            }
        }
        let cause = match str::from_utf8(&self.line) {
            _ if self.line.contains(&0) => Cause::NotText,
            _ if self.line.len() == MIB => Cause::LongLine,
            Ok(line) if line.is_ascii() || !line.contains(char::REPLACEMENT_CHARACTER) => {
                return Ok(Some((self.number, line.trim_end_matches(['\r', '\n']))));
            }
            _ => Cause::Encoding,
        };
        Err(Error::new(self.path, self.number, cause))
    }
}
