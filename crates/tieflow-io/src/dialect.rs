//! Splitting text into rows of fields, whatever separates them.

use csv::StringRecord;
use tieflow_graph::unescape_formula;

use crate::cell::clean;

/// The lines from which the separator is judged.
pub(crate) const SAMPLE_LINES: usize = 60;

/// A line's fields, trimmed.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.cells.as_slice().is_empty()
    }
}

/// The separator that most rows contain, or the last row of a very short file; `None` is runs of blanks.
pub(crate) fn separator(text: &str) -> Option<u8> {
    let lines = text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES);
    let sample = lines.collect::<Vec<_>>().join("\n");
    let divides = |candidate: u8| {
        let widths: Vec<_> = rows(&sample, Some(candidate)).map(|row| row.cells.len()).collect();
        let divided = widths.iter().filter(|&&width| width > 1).count();
        let is_short = widths.len() <= 3 && widths.last().is_none_or(|&width| width > 1);
        (2 * divided > widths.len() || is_short).then_some((candidate, widths))
    };
    // A comma comes last, as it may also be decimal.
    let mut candidates = [b'\t', b';', b'|', b','].into_iter().filter_map(divides);
    let (first, widths) = candidates.next()?;
    // A mark that lists things within cells is not in the header, and the true separator is.
    let divides_evenly = |(_, others): &(u8, Vec<usize>)| {
        let header = others.iter().position(|&width| width > 1).unwrap_or(0);
        others.len() == widths.len()
            && widths.get(header) == Some(&1)
            && others[header..].iter().all(|&width| width == others[header])
    };
    Some(candidates.find(divides_evenly).map_or(first, |(better, _)| better))
}

/// The rows that are not empty.
pub(crate) fn rows(text: &str, separator: Option<u8>) -> impl Iterator<Item = Row> {
    let mut lines = (1..).zip(text.lines());
    let rows = std::iter::from_fn(move || {
        let (line, first) = lines.next()?;
        if !first.contains('"') {
            let mut cells = StringRecord::with_capacity(first.len(), 0);
            split_line(first, separator, &mut cells);
            return Some(Row { line, cells });
        }
        let mut fields = Fields::new(separator.map(char::from));
        fields.read(first);
        while fields.quoted
            && let Some((_, more)) = lines.next()
        {
            fields.read(" ");
            fields.read(more);
        }
        Some(Row { line, cells: fields.finish() })
    });
    rows.filter(|row| !row.is_empty())
}

/// The fields of one line, written over `cells`.
pub(crate) fn split_line(line: &str, separator: Option<u8>, cells: &mut StringRecord) {
    cells.clear();
    // Without quotes, there is no need to look at each character in turn. A fold has no branch.
    let is_special = |byte: u8| !byte.is_ascii() | (byte == b'"') | (byte == 0x1a);
    match separator {
        _ if line.bytes().fold(false, |found, byte| found | is_special(byte)) => {
            let mut fields = Fields::new(separator.map(char::from));
            fields.read(line);
            *cells = fields.finish();
        }
        Some(separator) => {
            let mut start = 0;
            for field in line.as_bytes().split(|&byte| byte == separator) {
                cells.push_field(unescape_formula(line[start..start + field.len()].trim_ascii()));
                start += field.len() + 1;
            }
        }
        None => cells.extend(line.split_ascii_whitespace().map(unescape_formula)),
    }
}

/// Fields in the making. Unlike a CSV reader's, they may have blanks around their quotes, and be
/// separated by runs of blanks.
struct Fields {
    separator: Option<char>,
    cells: StringRecord,
    field: String,
    /// The field has had an opening quote.
    opened: bool,
    /// And not yet its closing one.
    quoted: bool,
}

impl Fields {
    fn new(separator: Option<char>) -> Self {
        Self {
            separator,
            cells: StringRecord::new(),
            field: String::new(),
            opened: false,
            quoted: false,
        }
    }

    fn read(&mut self, text: &str) {
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                // R's `write.table` puts a backslash before a quote within a field.
                '\\' if self.quoted && self.separator.is_none() => {
                    self.field.push(characters.next_if_eq(&'"').unwrap_or(character));
                }
                '"' if self.quoted && characters.next_if_eq(&'"').is_none() => self.quoted = false,
                _ if self.quoted => self.field.push(character),
                '"' if !self.has_begun() => (self.opened, self.quoted) = (true, true),
                _ if self.separator == Some(character) => self.end_field(),
                _ if character.is_whitespace() && !self.has_begun() => {}
                _ if character.is_whitespace() && self.separator.is_none() => self.end_field(),
                // DOS programs end a file with this.
                '\u{1a}' => {}
                _ => self.field.push(character),
            }
        }
    }

    fn has_begun(&self) -> bool {
        self.opened || !self.field.is_empty()
    }

    fn end_field(&mut self) {
        self.cells.push_field(unescape_formula(&clean(&self.field)));
        self.field.clear();
        self.opened = false;
    }

    fn finish(mut self) -> StringRecord {
        if self.separator.is_some() || self.has_begun() {
            self.end_field();
        }
        self.cells
    }
}
