//! What the text of one cell means.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::error::Cause;

const MISSING: [&str; 8] = ["", ".", "NA", "N/A", "#N/A", "NaN", "NULL", "<NA>"];
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// A value with a special meaning in a file, such as 9 for missing.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a code: a number or a word")]
pub enum Code {
    /// A number, however it is written.
    Number(f64),
    /// A word, in any letter case.
    Word(String),
}

impl Code {
    /// Whether a cell has this code.
    pub fn matches(&self, cell: &str) -> bool {
        let is_same_word = |word: &str| {
            word.chars().flat_map(char::to_lowercase).eq(cell.chars().flat_map(char::to_lowercase))
        };
        matches!(self, Self::Word(word) if is_same_word(word))
            || self.number().is_some_and(|code| number(cell) == Some(code))
    }

    /// The number that it is, or spells.
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(code) => Some(*code),
            Self::Word(code) => number(code),
        }
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(code) => code.fmt(f),
            Self::Word(code) => code.fmt(f),
        }
    }
}

/// A text without the differences that cannot be seen: outer blanks, marks of no width, and the two
/// ways to encode an accent.
pub(crate) fn clean(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.trim_ascii().into();
    }
    let is_hidden = |c: &char| {
        matches!(
            c,
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'
                ..='\u{202e}' | '\u{2060}' | '\u{feff}'
        )
    };
    let seen = text.chars().filter(|c| !is_hidden(c));
    let text: String = seen.map(|c| if c.is_whitespace() { ' ' } else { c }).nfc().collect();
    text.trim().to_owned().into()
}

/// A number as a cell; NaN is missing.
pub(crate) fn number_text(value: f64) -> String {
    match value {
        _ if value.is_nan() => String::new(),
        // Most cells are whole, and an integer is far quicker to print.
        _ if f64::from(value as i32) == value => (value as i32).to_string(),
        _ => value.to_string(),
    }
}

/// Unix seconds as a cell, to the microsecond; NaN is missing.
pub(crate) fn date_text(seconds: f64) -> String {
    match Timestamp::from_microsecond((seconds * 1e6).round() as i64) {
        _ if seconds.is_nan() => String::new(),
        Ok(time) => time.to_string().trim_end_matches("T00:00:00Z").into(),
        Err(_) => "#NUM!".into(),
    }
}

/// Whether a row or column of this name sums up the others.
pub(crate) fn is_summary(name: &str) -> bool {
    const NAMES: [&str; 8] =
        ["total", "totals", "grand total", "row total", "sum", "sums", "mean", "average"];
    NAMES.iter().any(|own| own.eq_ignore_ascii_case(name.trim_end_matches(':')))
}

pub(crate) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell has a spreadsheet's error, such as `#REF!`, in place of its value.
pub(crate) fn is_error(cell: &str) -> bool {
    ["#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"].contains(&cell)
}

/// The number in a cell, taking a comma or a point as the decimal separator.
pub(crate) fn number(cell: &str) -> Option<f64> {
    if let [digit @ b'0'..=b'9'] = cell.as_bytes() {
        return Some(f64::from(digit - b'0'));
    }
    let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(cell));
    let parsed = || without_unit(cell).replace(',', ".").replace('\u{2212}', "-").parse().ok();
    truth.map(|truth| truth as f64).or_else(parsed).filter(|value| value.is_finite())
}

/// The sign of a percentage or of an amount of money.
pub(crate) fn unit(cell: &str) -> Option<char> {
    let is_currency = |sign: &char| CURRENCIES.contains(sign);
    let last = cell.chars().next_back().filter(|sign| *sign == '%' || is_currency(sign));
    last.or_else(|| cell.trim_start_matches('-').chars().next().filter(is_currency))
}

/// A cell without its unit, and without the marks that group the thousands of money.
fn without_unit(cell: &str) -> Cow<'_, str> {
    let Some(unit) = unit(cell) else { return cell.into() };
    let amount = cell.replacen(unit, "", 1).replace(' ', "");
    let is_group = |mark: char| {
        let mut groups = amount.split(mark).skip(1).peekable();
        let has_three_digits =
            |group: &str| group.split([',', '.']).next().map(str::len) == Some(3);
        // A price may have three decimals, but not after a comma, nor beside another mark.
        let is_alone = amount.matches([',', '.']).count() == 1;
        groups.peek().is_some() && groups.all(has_three_digits) && !(is_alone && mark == '.')
    };
    let first = amount.chars().find(|mark| [',', '.'].contains(mark));
    match first.filter(|&mark| unit != '%' && is_group(mark)) {
        Some(mark) => amount.replace(mark, "").into(),
        None => amount.into(),
    }
}

/// Whether a cell is neither a number nor a usual way to write a missing one.
pub(crate) fn is_word(cell: &str) -> bool {
    number(cell).is_none() && !is_missing(cell)
}

/// Whether `1,234` or `1.234` could be a whole number with its thousands grouped.
fn looks_grouped(cell: &str, separator: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(separator).is_some_and(|(lead, group)| {
        (1..=3).contains(&lead.len()) && !lead.starts_with('0') && group.len() == 3
    })
}

/// How a file writes fractions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notation {
    /// Some number has a comma that can only be decimal.
    decimal_comma: bool,
    /// Some number has a point that can only be decimal.
    decimal_point: bool,
    semicolons: bool,
}

impl Notation {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, semicolons: bool) -> Self {
        let mut notation = Self { decimal_comma: false, decimal_point: false, semicolons };
        for cell in cells.filter(|cell| cell.len() > 1) {
            let cell = &*without_unit(cell);
            let is_decimal =
                |mark| cell.contains(mark) && !looks_grouped(cell, mark) && number(cell).is_some();
            notation.decimal_comma = notation.decimal_comma || is_decimal(',');
            notation.decimal_point = notation.decimal_point || is_decimal('.');
        }
        notation
    }

    /// The value of a cell; `None` is missing.
    pub fn value(self, cell: &str, missing: &[Code]) -> Result<Option<f64>, Cause> {
        if missing.iter().any(|code| code.matches(cell)) {
            return Ok(None);
        }
        let Some(value) = number(cell) else {
            return if is_missing(cell) { Ok(None) } else { Err(Cause::NotANumber(cell.into())) };
        };
        // Files are separated by semicolons where the comma is decimal.
        let comma_is_decimal = (self.decimal_comma || self.semicolons) && !self.decimal_point;
        let bare = without_unit(cell);
        let is_ambiguous_comma = !comma_is_decimal && looks_grouped(&bare, ',');
        let may_group_by_points = self.decimal_comma || comma_is_decimal || unit(cell) == Some('€');
        if is_ambiguous_comma || may_group_by_points && looks_grouped(&bare, '.') {
            return Err(Cause::AmbiguousNumber(cell.into()));
        }
        Ok(Some(value))
    }
}
