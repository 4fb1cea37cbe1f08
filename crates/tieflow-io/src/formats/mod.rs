//! File formats, told by their content. Each gives named parts, and each part a [`Sheet`].

mod graphml;
mod pajek;
mod r;
mod stata;
mod ucinet;
mod xlsx;

use std::path::Path;

pub use r::{RArray, RData};

use crate::dialect;
use crate::error::{Cause, Error};
use crate::file::decode;
use crate::limits;
use crate::sheet::Sheet;
use crate::table::usual_width;

/// A cause, and its line if that is not 0.
pub(crate) struct Fault(pub usize, pub Cause);

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self(0, cause)
    }
}

impl Fault {
    pub fn in_file(self, path: &Path) -> Error {
        Error::new(path, self.0, self.1)
    }
}

/// A sheet, object or network that can be read.
pub(crate) struct Part {
    pub name: String,
    /// The list or array that it is an item of.
    pub series: Option<String>,
    pub read: Box<dyn FnOnce() -> Result<Sheet, Fault>>,
}

impl Part {
    fn new(name: impl Into<String>, read: impl FnOnce() -> Result<Sheet, Fault> + 'static) -> Self {
        Self { name: name.into(), series: None, read: Box::new(read) }
    }
}

type Reader<T> = fn(T) -> Result<Vec<Part>, Fault>;

/// The reader of a binary format that starts with these bytes.
pub(crate) fn binary(start: &[u8]) -> Option<Reader<Vec<u8>>> {
    match start {
        [b'P', b'K', 3, 4, ..] => Some(xlsx::parts),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(|_| Err(Cause::OldWorkbook.into())),
        _ if r::recognises(start) => Some(r::parts),
        _ if stata::recognises(start) => Some(stata::parts),
        _ => None,
    }
}

/// The reader of a format for networks that starts with this text.
pub(crate) fn network(start: &str) -> Option<Reader<&str>> {
    match start {
        _ if graphml::recognises(start) => Some(graphml::parts),
        _ if pajek::recognises(start) => Some(pajek::parts),
        _ if ucinet::recognises(start) => Some(ucinet::parts),
        _ => None,
    }
}

pub(crate) fn parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    if let Some(read) = binary(&bytes) {
        return read(bytes);
    }
    let text = decode(&bytes)?;
    match network(&text) {
        Some(read) => read(&text),
        None => Ok(vec![Part::new("", move || delimited(&text))]),
    }
}

fn delimited(text: &str) -> Result<Sheet, Fault> {
    let mut filled = 0;
    for (number, line) in (1..).zip(text.lines()) {
        if line.len() >= limits::LINE {
            return Err(Fault(number, Cause::LongLine));
        }
        filled += usize::from(line.contains(char::is_alphanumeric));
    }
    let separator = dialect::separator(text);
    let sample: Vec<_> = dialect::rows(text, separator).take(dialect::SAMPLE_LINES).collect();
    limits::check_table(filled, usual_width(&sample).unwrap_or(0))?;
    let mut sheet = Sheet::default();
    sheet.known.separator = separator;
    dialect::rows(text, separator).try_for_each(|row| sheet.push_row(row))?;
    Ok(sheet)
}

/// The cause for a file that breaks the rules of its format.
fn unreadable(format: &'static str, why: impl ToString) -> Cause {
    Cause::Unreadable { format, why: why.to_string() }
}

/// The words of a line, of which any may be in double quotes.
fn words(line: &str, is_gap: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let (word, after) = match rest.trim_start_matches(is_gap) {
            "" => return None,
            text => match text.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => text.split_once(is_gap).unwrap_or((text, "")),
            },
        };
        rest = after;
        Some(word)
    })
}
