//! File formats, told by their content. Each gives named parts, and each part a [`Sheet`].

mod archive;
mod columnar;
mod graphml;
mod pajek;
mod r;
mod stata;
mod ucinet;
mod workbook;

use std::io::Read;
use std::path::Path;

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;
pub use r::siena::{
    SienaCall, SienaData, SienaEffect, SienaEstimate, SienaEstimator, SienaRules, SienaStudy,
    SienaVariable,
};
pub use r::{RArray, RData};

use crate::compression::{is_zip, read_all};
use crate::dialect;
use crate::error::{Cause, Error};
use crate::file::decode;
use crate::sheet::Sheet;
use crate::table::usual_width;
use crate::{limits, size};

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

/// Whether a file that starts with these bytes is in a format that is not text.
pub(crate) fn is_binary(start: &[u8]) -> bool {
    r::recognises(start) || binary(start).is_some()
}

/// The reader of a binary format that is read from memory.
fn binary(start: &[u8]) -> Option<Reader<Vec<u8>>> {
    match start {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(workbook::xls_parts),
        [b'$', b'F', b'L', b'2' | b'3', ..] => Some(columnar::spss_parts),
        [b'P', b'A', b'R', b'1', 0x15, ..] => Some(columnar::parquet_parts),
        _ if is_zip(start) => Some(workbook::zipped_parts),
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

/// RSiena's objects in a file: none unless it is one of R's. Those that are not under the `wanted`
/// name may be left unread.
pub(crate) fn siena_objects(
    mut content: impl Read,
    wanted: Option<&str>,
) -> Result<r::siena::Found, Cause> {
    let start = read_all(content.by_ref().take(64))?;
    let is_of_r = r::recognises(&start);
    if is_of_r { r::siena_objects(start.chain(content), wanted) } else { Ok(Default::default()) }
}

/// The parts of a file. Those that are not under the `wanted` name may be left unread.
pub(crate) fn parts(mut content: impl Read, wanted: Option<&str>) -> Result<Vec<Part>, Fault> {
    let start = read_all(content.by_ref().take(64))?;
    if r::recognises(&start) {
        return r::parts(start.chain(content), wanted);
    }
    let bytes = read_all(start.chain(content))?;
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
    size::check_table(filled, usual_width(&sample).unwrap_or(0))?;
    let mut sheet = Sheet::default();
    sheet.known.separator = separator;
    dialect::rows(text, separator).try_for_each(|row| sheet.push_row(row))?;
    Ok(sheet)
}

/// The cause for a file that breaks the rules of its format.
fn unreadable(format: &'static str, why: impl ToString) -> Cause {
    Cause::Unreadable { format, why: why.to_string() }
}

/// The number that was typed: 12.3, and not the 12.300000190734863 that single precision makes of it.
fn as_typed(number: f32) -> f64 {
    match number.fract() {
        0.0 => number.into(),
        _ => number.to_string().parse().unwrap_or(f64::NAN),
    }
}

fn xml_attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, quick_xml::Error> {
    let Some(found) = tag.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0)?.into_owned()))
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
