//! A text file of any size, or the rows of a sheet as such a text, in blocks of whole lines.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Cause, Error};
use crate::file::{encoding, open};
use crate::formats;
use crate::limits::LINE;
use crate::sheet::Sheet;
use crate::source::{InMemory, Source, file_of, sheets_in};

/// A block ends with the line that takes it past this many bytes, however many threads there are.
const BLOCK: u64 = 1 << 16;

/// Some lines that follow one another.
pub(super) struct Block<'a> {
    pub path: &'a Path,
    text: Vec<u8>,
    /// The last character of a line: a line feed, or in a file without any a carriage return.
    end: u8,
    /// The lines before it.
    pub earlier: usize,
    /// The number that each line of the whole text has in its sheet.
    numbers: Option<Arc<[usize]>>,
}

/// The blocks of a text. If it cannot be read to its end, the last item says why.
pub(super) struct Blocks<'a> {
    text: Box<dyn BufRead + Send>,
    /// The next block, without its text.
    next: Block<'a>,
    failure: Option<Error>,
}

impl<'a> Blocks<'a> {
    fn new(path: &'a Path, text: impl BufRead + Send + 'static, end: u8) -> Self {
        let next = Block { path, text: Vec::new(), end, earlier: 0, numbers: None };
        Self { text: Box::new(text), next, failure: None }
    }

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
        Ok(Self::new(path, BufReader::new(decoder.build(Cursor::new(start).chain(content))), end))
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
        let mut blocks = Self::new(path, Cursor::new(text), b'\n');
        blocks.next.numbers = Some(sheet.rows.iter().map(|row| row.line).collect());
        Ok(blocks)
    }
}

impl<'a> Iterator for Blocks<'a> {
    type Item = Result<Block<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(failure) = self.failure.take() {
            self.text = Box::new(std::io::empty());
            return Some(Err(failure));
        }
        let (mut text, end) = (Vec::with_capacity(BLOCK as usize + 1024), self.next.end);
        let read = (self.text.by_ref().take(BLOCK).read_to_end(&mut text))
            .and_then(|_| self.text.by_ref().take(LINE as u64).read_until(end, &mut text));
        let earlier = self.next.earlier;
        // Counts of one byte are added many at a time.
        let ends = |part: &[u8]| part.iter().fold(0, |n, &byte| n + u8::from(byte == end)) as usize;
        self.next.earlier += text.chunks(128).map(ends).sum::<usize>();
        match read {
            Ok(_) if text.is_empty() => return None,
            Ok(_) => {}
            // The whole lines come first, as one of them may have an earlier fault.
            Err(error) => {
                text.truncate(text.iter().rposition(|&byte| byte == end).map_or(0, |k| k + 1));
                self.failure = Some(Error::new(self.next.path, self.next.earlier + 1, error));
            }
        }
        Some(Ok(Block { text, earlier, numbers: self.next.numbers.clone(), ..self.next }))
    }
}

impl Block<'_> {
    /// The lines that are not blank, with their numbers.
    pub fn lines(&self) -> impl Iterator<Item = Result<(usize, &str), Error>> {
        let lines = (self.earlier..).zip(self.text.split_inclusive(|&byte| byte == self.end));
        lines.filter(|(_, line)| !line.trim_ascii().is_empty()).map(|(place, line)| {
            let number = self.numbers.as_ref().map_or(place + 1, |own| own[place]);
            let cause = match str::from_utf8(line) {
                _ if line.contains(&0) => Cause::NotText,
                _ if line.len() >= LINE => Cause::LongLine,
                Ok(line) if line.is_ascii() || !line.contains(char::REPLACEMENT_CHARACTER) => {
                    return Ok((number, line.trim_end_matches(['\r', '\n'])));
                }
                _ => Cause::Encoding,
            };
            Err(Error::new(self.path, number, cause))
        })
    }
}
