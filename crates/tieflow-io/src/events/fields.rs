//! One line of an event file.

use csv::StringRecord;

use crate::dialect;

/// A spreadsheet's errors start as comments do.
const ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"];

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_ascii_start();
    line.starts_with(['#', '%']) && !ERRORS.iter().any(|error| line.starts_with(error))
}

pub(super) fn is_time_of_day(cell: &str) -> bool {
    let is_small = |digits: Option<&str>, limit: u8| {
        digits.is_some_and(|digits| digits.parse().is_ok_and(|n: u8| n < limit))
    };
    // A hardware address has more colons.
    let mut parts = cell.split(':');
    is_small(parts.next(), 25)
        && is_small(parts.next().and_then(|minutes| minutes.get(..2)), 60)
        && parts.count() < 3
}

/// Splits a line. Where blanks separate fields, a date keeps the time of day and zone after it.
pub(super) fn split(line: &str, separator: Option<u8>, cells: &mut StringRecord) {
    dialect::split_line(line, separator, cells);
    if separator.is_none()
        && line.contains(':')
        && let Some(k) = (1..cells.len())
            .find(|&k| is_time_of_day(&cells[k]) && cells[k - 1].contains(['-', '/', '.']))
    {
        let is_suffix = |cell: &str| {
            ["AM", "PM", "UTC"].iter().any(|word| word.eq_ignore_ascii_case(cell))
                || cell.len() == 5 && cell.starts_with(['+', '-'])
        };
        let end = k + 1 + usize::from(cells.get(k + 1).is_some_and(is_suffix));
        let joined = cells.iter().take(end).skip(k - 1).collect::<Vec<_>>().join(" ");
        *cells = cells
            .iter()
            .take(k - 1)
            .chain([joined.as_str()])
            .chain(cells.iter().skip(end))
            .collect();
    }
}

pub(super) fn fields(line: &str, separator: Option<u8>) -> StringRecord {
    let mut cells = StringRecord::new();
    split(line, separator, &mut cells);
    cells
}
