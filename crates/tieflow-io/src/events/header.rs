//! What stands above the events: titles, and perhaps a header. An ambiguous row is an event, so that
//! it is read or refused, and never dropped.

use csv::StringRecord;

use super::columns::Columns;
use super::fields::{fields, is_comment};
use super::order::has_row_numbers;
use crate::cell::is_word;
use crate::dialect::Row;
use crate::table::usual_width;
use crate::time::{is_date, parse_spelled};

/// A header is looked for in this many rows.
const MOST_ROWS: usize = 20;

pub(super) struct Heading {
    /// The rows above the first event.
    pub rows: usize,
    /// The names of the columns, if there are any.
    pub names: Option<StringRecord>,
    /// The line of a header with other names.
    pub unknown: Option<usize>,
    /// The fields that the header has names for.
    pub widest: usize,
}

impl Heading {
    /// `rows` are the lines of `sample` that are not comments.
    pub fn of(
        sample: &[(usize, String)],
        rows: &[Row],
        separator: Option<u8>,
        date_format: Option<&str>,
    ) -> Self {
        let width = usual_width(rows).unwrap_or(0);
        let is_text = |cell: &str| {
            is_word(cell)
                && !is_date(cell)
                && date_format.is_none_or(|date| parse_spelled(cell, date).is_none())
        };
        let is_title = |&(k, row): &(usize, &Row)| {
            let words: Vec<_> = row.cells.iter().filter(|cell| is_text(cell)).collect();
            let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
            let has_an_id = rows[k + 1..]
                .iter()
                .any(|later| later.cells.iter().any(|cell| words.contains(&cell)));
            let is_prose = is_text(&row.cells[0]) && 2 * words.len() >= filled && filled != width;
            !has_an_id && (words.len() == filled || is_prose)
        };

        let is_known = |names: &StringRecord| Columns::of_header(names, &[]).is_some();
        let header = rows.iter().take(MOST_ROWS).position(|row| is_known(&row.cells));
        if let Some(k) = header {
            let (names, body) = (&rows[k].cells, &rows[k + 1..]);
            // R's header has no name for its row names, which it quotes or counts from 1.
            let is_quoted = |row: &Row| {
                sample.iter().any(|(line, text)| *line == row.line && text.starts_with('"'))
            };
            let are_counted =
                (1..).zip(body).all(|(number, row): (usize, _)| row.cells[0] == number.to_string());
            let has_row_names = usual_width(body) == Some(names.len() + 1)
                && (are_counted || body.first().is_some_and(is_quoted));
            let names: StringRecord =
                has_row_names.then_some("").into_iter().chain(names).collect();
            return Self { rows: k + 1, widest: names.len(), names: Some(names), unknown: None };
        }

        let titles = rows.iter().take(MOST_ROWS).enumerate().take_while(is_title).count();
        let first_line = rows.get(titles).map_or(0, |row| row.line);
        let comment = sample.iter().rfind(|(line, text)| *line < first_line && is_comment(text));
        let is_header = |row: &&Row| {
            (row.cells.len() == width
                || row.cells.len() + 1 == width && has_row_numbers(&rows[titles..], width))
                && row.cells.iter().filter(|cell| is_text(cell)).count() >= 3
        };
        let unknown = rows[..titles].last().filter(is_header);
        let names =
            comment.map(|(_, text)| fields(text.trim_start_matches(['#', '%', ' ']), separator));
        let names = names.filter(is_known);
        Self {
            rows: titles,
            unknown: unknown.filter(|_| names.is_none()).map(|row| row.line),
            names: names
                .or(unknown.filter(|row| row.cells.len() == width).map(|row| row.cells.clone())),
            widest: usize::MAX,
        }
    }
}
