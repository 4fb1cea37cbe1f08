//! The lines of a text file of any size, or the rows of a sheet as such lines.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Cause, Error};
use crate::file::{encoding, open};
use crate::formats;
use crate::limits::LINE;
use crate::sheet::Sheet;
use crate::source::{InMemory, Source, file_of, sheets_in};

pub(super) struct Lines<'a> {
    path: &'a Path,
    text: Box<dyn BufRead>,
    /// The last character of a line: a line feed, or in a file without any a carriage return.
    end: u8,
    line: Vec<u8>,
    number: usize,
    /// The number that each line has in its sheet.
    numbers: Option<Vec<usize>>,
}

impl<'a> Lines<'a> {
    /// The file is opened only once, as it may be a pipe.
    pub fn open(source: &'a Source) -> Result<Self, Error> {
        let (path, file) = (source.path(), file_of(source.path()));
        match &source.memory {
            Some(InMemory::Sheet(sheet)) => return Self::of_sheet(path, sheet),
            Some(InMemory::Bytes(_)) => return Self::of_sheet(path, &source.sheet()?),
            None => {}
        }
        let mut start = Vec::new();
        let content = open(&file).and_then(|mut content| {
            content.by_ref().take(LINE as u64).read_to_end(&mut start)?;
            Ok(content)
        });
        let content = content.map_err(|error| Error::new(path, None, error))?;
        if formats::is_binary(&start) || file != path {
            return Self::of_sheet(path, &sheets_in(path, start.chain(content), false)?[0].1);
        }
        let encoding = encoding(&start, start.len() < LINE);
        if formats::network(&encoding.decode(&start).0).is_some() {
            return Err(Error::new(path, None, Cause::NotEvents));
        }
        let end = if start.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding)).bom_override(true);
        let text = Box::new(BufReader::new(decoder.build(Cursor::new(start).chain(content))));
        Ok(Self { path, text, end, line: Vec::new(), number: 0, numbers: None })
    }

    fn of_sheet(path: &'a Path, sheet: &Sheet) -> Result<Self, Error> {
        if sheet.known.sides.is_some() {
            return Err(Error::new(path, None, Cause::NotEvents));
        }
        if sheet.numbers.is_some() {
            let cells =
                sheet.clone().into_cells().map_err(|cause| Error::new(path, None, cause))?;
            return Self::of_sheet(path, &cells);
        }
        let mut text = String::new();
        for row in &sheet.rows {
            for (k, cell) in row.cells.iter().enumerate() {
                text.extend((k > 0).then_some('\t'));
                let is_plain =
                    !cell.contains(['"', '\t', '\n', '\r']) && !cell.starts_with(['#', '%']);
                match is_plain {
                    true => text.push_str(cell),
                    false => text.extend([
                        "\"",
                        &cell.replace('"', "\"\"").replace(['\n', '\r'], " "),
                        "\"",
                    ]),
                }
            }
            text.push('\n');
        }
        let numbers = Some(sheet.rows.iter().map(|row| row.line).collect());
        Ok(Self {
            path,
            text: Box::new(Cursor::new(text)),
            end: b'\n',
            line: Vec::new(),
            number: 0,
            numbers,
        })
    }

    /// The next line that is not blank, with its number.
    pub fn next(&mut self) -> Result<Option<(usize, &str)>, Error> {
        self.line.clear();
        while self.line.trim_ascii().is_empty() {
            self.line.clear();
            self.number += 1;
            match self.text.by_ref().take(LINE as u64).read_until(self.end, &mut self.line) {
                Ok(0) => return Ok(None),
                Ok(_) => {}
                Err(error) => return Err(Error::new(self.path, self.number, error)),
            }
        }
        let number = self.numbers.as_ref().map_or(self.number, |own| own[self.number - 1]);
        let cause = match str::from_utf8(&self.line) {
            _ if self.line.contains(&0) => Cause::NotText,
            _ if self.line.len() == LINE => Cause::LongLine,
            Ok(line) if line.is_ascii() || !line.contains(char::REPLACEMENT_CHARACTER) => {
                return Ok(Some((number, line.trim_end_matches(['\r', '\n']))));
            }
            _ => Cause::Encoding,
        };
        Err(Error::new(self.path, number, cause))
    }
}
