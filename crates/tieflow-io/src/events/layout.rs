//! How an event file is laid out, judged from its first lines.

use csv::StringRecord;
use tieflow_graph::EventLog;

use super::EventFormat;
use super::columns::{Columns, has_row_numbers};
use super::doubts::{IdCase, caseless, dates_as_numbers, ids_alike};
use super::fields::{fields, is_comment, is_time_of_day, split};
use super::header::Heading;
use super::time::{Clock, is_date};
use super::weights::{WeightedEventsBuilder, whole};
use crate::cell::{Notation, is_error, is_missing};
use crate::dialect::{self, Row};
use crate::error::{Cause, Doubt};
use crate::table::usual_width;

pub(super) struct Layout {
    separator: Option<u8>,
    columns: Columns,
    clock: Clock,
    /// How the weights are written.
    notation: Notation,
    /// The fields that the header has names for.
    widest: usize,
    id_case: Option<IdCase>,
    /// Nobody has said what the times are, and they are numbers.
    has_bare_numbers: bool,
    is_headed_date: bool,
    /// The line of the first event.
    pub first_line: usize,
}

impl Layout {
    pub fn of(
        sample: &[(usize, String)],
        format: &EventFormat,
        with_weights: bool,
    ) -> Result<Self, (Option<usize>, Cause)> {
        let lines = || sample.iter().filter(|(_, line)| !is_comment(line));
        let separator = dialect::separator(
            &lines().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n"),
        );
        let rows = lines().map(|(line, text)| Row { line: *line, cells: fields(text, separator) });
        let rows: Vec<_> = rows.filter(|row| !row.cells.as_slice().is_empty()).collect();
        let heading = Heading::of(sample, &rows, separator, format.date_format.as_deref());
        let body = &rows[heading.rows..];
        let (Some(first), Some(width)) = (body.first(), usual_width(body)) else {
            return Err((None, Cause::Empty));
        };
        let at_first = |cause| (Some(first.line), cause);

        let mut columns = match (format.columns.or(heading.columns), heading.unknown) {
            (Some(columns), _) => columns,
            (None, Some(line)) => {
                let skipped = if has_row_numbers(body, width) { "_," } else { "" };
                let example = format!("{skipped}source,target,time");
                return Err((Some(line), Doubt::UnknownHeader { example }.into()));
            }
            (None, None) => {
                check_konect(&sample[0].1, width).map_err(at_first)?;
                Columns::of_rows(body, width, format.habit).map_err(at_first)?
            }
        };
        columns.weight = columns.weight.filter(|_| with_weights);
        let weights = body.iter().filter_map(|row| row.cells.get(columns.weight?));
        let notation = Notation::of(weights, separator == Some(b';'));
        let times: Vec<_> = body.iter().filter_map(|row| row.cells.get(columns.time)).collect();
        let is_bare_date = times.first().is_some_and(|cell| is_date(cell) && !cell.contains(':'));
        if format.columns.is_none() && is_bare_date && first.cells.iter().any(is_time_of_day) {
            return Err(at_first(Doubt::SplitTime(columns.to_string()).into()));
        }
        let clock = Clock::of(&times, separator == Some(b';'), format.date_format.as_deref())
            .map_err(at_first)?;
        let has_numbers = matches!(clock, Clock::Numbers(_));
        if format.has_unit && !has_numbers {
            return Err(at_first(Cause::DatesWithUnit));
        }
        let name = rows[..heading.rows].last().and_then(|header| header.cells.get(columns.time));
        Ok(Self {
            id_case: format.id_case,
            has_bare_numbers: has_numbers && !format.has_unit && format.date_format.is_none(),
            is_headed_date: name.is_some_and(|name| name.to_lowercase().contains("date")),
            separator,
            columns,
            clock,
            notation,
            widest: heading.widest,
            first_line: first.line,
        })
    }

    /// Adds the event on a line, unless that is a comment or has only separators.
    pub fn add(
        &self,
        line: &str,
        cells: &mut StringRecord,
        log: &mut WeightedEventsBuilder,
    ) -> Result<(), Cause> {
        split(line, self.separator, cells);
        let needed = self.columns.width();
        if is_comment(line) {
            // `#rust,ann,20` has an id, not a remark, at its start.
            let has_time =
                cells.len() >= needed && self.clock.read(&cells[self.columns.time]).is_ok();
            let is_event = has_time && line.trim_start()[1..].starts_with(char::is_alphabetic);
            return if is_event { Err(Cause::CommentOrEvent) } else { Ok(()) };
        }
        if cells.as_slice().is_empty() {
            return Ok(());
        }
        if line.contains('"') && !line.matches('"').count().is_multiple_of(2) {
            return Err(Cause::OpenQuote);
        }
        if cells.len() < needed {
            return Err(Cause::ShortRow { found: cells.len(), needed });
        }
        if cells.len() > self.widest && cells.iter().skip(self.widest).any(|cell| !cell.is_empty())
        {
            return Err(Cause::WideRow { found: cells.len(), named: self.widest });
        }
        let [source, target] = self.columns.nodes.map(|column| &cells[column]);
        if is_missing(source) || is_missing(target) {
            return Err(Cause::BlankId);
        } else if let Some(id) = [source, target].into_iter().find(|id| is_error(id)) {
            return Err(Cause::ErrorId(id.into()));
        }
        let weight = self.columns.weight.map(|column| self.weight(&cells[column])).transpose()?;
        let time = self.clock.read(&cells[self.columns.time])?;
        Ok(match self.id_case {
            Some(IdCase::Ignore) => log.push(time, [&caseless(source), &caseless(target)], weight),
            _ => log.push(time, [source, target], weight),
        }?)
    }

    /// What the events as a whole leave open.
    pub fn doubt(&self, log: &EventLog) -> Option<Doubt> {
        let times = self.has_bare_numbers.then(|| dates_as_numbers(log, self.is_headed_date));
        times.flatten().or_else(|| self.id_case.is_none().then(|| ids_alike(log))?)
    }

    fn weight(&self, cell: &str) -> Result<u64, Cause> {
        match self.notation.value(cell, &[]) {
            Err(Cause::NotANumber(_)) => whole(None, cell),
            value => whole(value?, cell),
        }
    }
}

/// KONECT declares the kind of list on its first line, and has times only after a weight.
fn check_konect(first_line: &str, width: usize) -> Result<(), Cause> {
    match first_line.strip_prefix('%').and_then(|rest| rest.split_whitespace().next()) {
        Some("bip") => Err(Cause::KonectTwoMode),
        Some("sym" | "asym") if width < 4 => Err(Cause::KonectUntimed),
        _ => Ok(()),
    }
}
