//! How an event file is laid out, judged from its first lines.

use csv::StringRecord;
use tieflow_graph::EventLogBuilder;

use super::EventFormat;
use super::columns::Columns;
use super::time::{Clock, is_date};
use crate::cell::{is_missing, is_word};
use crate::dialect::{self, Row};
use crate::error::Cause;
use crate::table::usual_width;

pub(super) struct Layout {
    separator: Option<u8>,
    columns: Columns,
    clock: Clock,
    /// The line of the first event.
    pub first_line: usize,
}

fn is_comment(line: &str) -> bool {
    line.trim_ascii_start().starts_with(['#', '%'])
}

/// Splits a line. Where blanks separate fields, a time of day stays with the date before it.
fn split(line: &str, separator: Option<u8>, cells: &mut StringRecord) {
    dialect::split_line(line, separator, cells);
    let is_clock =
        |k: &usize| cells[*k].split_once(':').is_some_and(|(hour, _)| hour.parse::<u8>().is_ok());
    if separator.is_none()
        && line.contains(':')
        && let Some(k) =
            (1..cells.len()).find(|k| is_clock(k) && cells[k - 1].contains(['-', '/', '.']))
    {
        let joined = format!("{} {}", &cells[k - 1], &cells[k]);
        *cells = cells
            .iter()
            .take(k - 1)
            .chain([joined.as_str()])
            .chain(cells.iter().skip(k + 1))
            .collect();
    }
}

impl Layout {
    pub fn of(
        sample: &[(usize, String)],
        format: &EventFormat,
    ) -> Result<Self, (Option<usize>, Cause)> {
        let lines = || sample.iter().filter(|(_, line)| !is_comment(line));
        let separator = dialect::separator(
            &lines().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n"),
        );
        let row = |line: usize, text: &str| {
            let mut cells = StringRecord::new();
            split(text, separator, &mut cells);
            cells.truncate(
                cells.len() - cells.iter().rev().take_while(|cell| cell.is_empty()).count(),
            );
            Row { line, cells }
        };
        let rows: Vec<_> = lines()
            .map(|(line, text)| row(*line, text))
            .filter(|row| !row.cells.is_empty())
            .collect();
        let width = usual_width(&rows).ok_or((None, Cause::Empty))?;

        // Titles and a header come first: all words, or some words in a row of the wrong width.
        let is_text = |cell: &str| is_word(cell) && !is_date(cell);
        let is_heading = |row: &&Row| {
            let words = row.cells.iter().filter(|cell| is_text(cell)).count();
            words > 0
                && (row.cells.len() != width
                    || row.cells.iter().all(|cell| cell.is_empty() || is_text(cell)))
        };
        let headings = rows.iter().take_while(is_heading).count();
        let Some(first) = rows.get(headings) else {
            let cause = if rows.len() > 1 {
                Cause::NotATime(rows[1].cells[0].into())
            } else {
                Cause::Empty
            };
            return Err((rows.get(1).map(|row| row.line), cause));
        };
        let body: Vec<_> = rows[headings..].iter().map(|row| &row.cells).collect();

        // A header may also be the last comment, or lack a name for R's row numbers.
        let comment = sample.iter().rfind(|(line, text)| *line < first.line && is_comment(text));
        let comment =
            comment.map(|(line, text)| row(*line, text.trim_start_matches(['#', '%', ' '])));
        let named = |header: &Row| {
            let row_numbers = (header.cells.len() + 1 == width).then_some("");
            Columns::of_header(&row_numbers.into_iter().chain(&header.cells).collect())
        };
        let header = rows[..headings].iter().rfind(|row| row.cells.len() >= 3);
        let columns =
            match (format.columns, header.into_iter().chain(&comment).find_map(named), header) {
                (Some(columns), ..) | (_, Some(columns), _) => columns,
                (_, _, Some(header)) if header.cells.len() == width => {
                    return Err((Some(header.line), Cause::UnknownHeader));
                }
                _ => Columns::of_rows(&body, width, format.habit)
                    .map_err(|cause| (Some(first.line), cause))?,
            };

        // A short first row with a word for an id is not a title.
        let is_event = |row: &&Row| {
            row.cells.get(columns.time).is_some_and(|cell| !cell.is_empty() && !is_text(cell))
        };
        let after_header = rows[..headings]
            .iter()
            .filter(|row| header.is_none_or(|header| row.line > header.line));
        let first_line = after_header.chain([first]).find(is_event).unwrap_or(first).line;

        let times: Vec<_> = body.iter().filter_map(|row| row.get(columns.time)).collect();
        let clock = Clock::of(&times, separator == Some(b';'), format.date_format.as_deref());
        Ok(Self {
            separator,
            columns,
            clock: clock.map_err(|cause| (Some(first.line), cause))?,
            first_line,
        })
    }

    /// Adds the event on a line, unless that is a comment or has only separators.
    pub fn add(
        &self,
        line: &str,
        cells: &mut StringRecord,
        log: &mut EventLogBuilder,
    ) -> Result<(), Cause> {
        split(line, self.separator, cells);
        if is_comment(line) || cells.as_slice().is_empty() {
            return Ok(());
        }
        if cells.len() < self.columns.width() {
            return Err(Cause::ShortRow { found: cells.len(), needed: self.columns.width() });
        }
        let [source, target] = self.columns.nodes.map(|column| &cells[column]);
        if is_missing(source) || is_missing(target) {
            return Err(Cause::BlankId);
        }
        Ok(log.push(self.clock.read(&cells[self.columns.time])?, source, target)?)
    }
}
