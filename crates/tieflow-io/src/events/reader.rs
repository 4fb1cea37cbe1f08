//! The lines of an event file, read into a log.

use csv::StringRecord;
use tieflow_graph::{EventLog, EventLogBuilder};

use super::columns::Role;
use super::fields::{is_comment, split};
use super::ids::{self, IdCase, UnknownIds, caseless};
use super::layout::Layout;
use super::sample::Sample;
use super::serial_dates::dates_as_numbers;
use super::unread::Context;
use super::{EventFormat, Purpose};
use crate::cell::{Code, is_error, is_missing, number};
use crate::error::{Ambiguity, Cause};

pub(super) struct Reader<'a> {
    layout: &'a Layout,
    format: &'a EventFormat,
    /// The fields that a row needs.
    needed: usize,
    weight: Option<usize>,
    change: Option<usize>,
    copied: Vec<usize>,
    /// The values that a row must have, in each column of kinds.
    kinds: Vec<(usize, Vec<Code>)>,
    /// Waves are directed, so an undirected event is read both ways.
    is_mirrored: bool,
    cells: StringRecord,
    pub other_kinds: usize,
    pub sample: Sample,
    pub log: EventLogBuilder,
}

impl<'a> Reader<'a> {
    pub fn new(layout: &'a Layout, format: &'a EventFormat) -> Self {
        let columns = &layout.columns;
        let roles = || columns.roles.iter().enumerate();
        let kind = |(place, role): (usize, &Role)| match role {
            Role::Kind(values) => {
                Some((place, values.split('|').map(|v| Code::Word(v.into())).collect()))
            }
            _ => None,
        };
        Self {
            layout,
            format,
            needed: columns.width(),
            weight: columns.place(&Role::Weight),
            change: columns.place(&Role::Change),
            copied: roles()
                .filter(|(_, role)| **role == Role::Copied)
                .map(|(place, _)| place)
                .collect(),
            kinds: roles().filter_map(kind).collect(),
            is_mirrored: layout.konect.is_undirected && format.purpose == Purpose::Waves,
            other_kinds: 0,
            cells: StringRecord::new(),
            sample: Sample::new(columns, 0),
            log: EventLogBuilder::default(),
        }
    }

    /// Adds the event on a line, unless that is a comment or has only separators.
    pub fn add(&mut self, line: &str) -> Result<(), Cause> {
        split(line, self.layout.separator, &mut self.cells);
        let Self { layout, format, needed, ref cells, .. } = *self;
        if is_comment(line) {
            // `#rust,ann,20` has an id, not a remark, at its start.
            let has_time = cells.len() >= needed && layout.timing.start(cells).is_ok();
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
        let named = layout.widest;
        if cells.len() > named && cells.iter().skip(named).any(|cell| !cell.is_empty()) {
            return Err(Cause::WideRow { found: cells.len(), named });
        }
        if !self.kinds.iter().all(|(k, kinds)| kinds.iter().any(|kind| kind.matches(&cells[*k]))) {
            self.other_kinds += 1;
            return Ok(());
        }
        let [source, target] = layout.columns.nodes.map(|column| &cells[column]);
        for id in
            [source, target].into_iter().filter(|id| !id.starts_with(|c: char| c.is_ascii_digit()))
        {
            if is_missing(id) && format.unknown_ids != Some(UnknownIds::Drop) {
                return Err(Ambiguity::BlankId.into());
            } else if is_error(id) {
                return Err(Cause::ErrorId(id.into()));
            }
        }
        let (weight, time) = (self.weight()?, layout.timing.start(cells)?);
        let end = layout.timing.end(cells, time)?;
        self.sample.offer(time, cells);
        let mut push = |[a, b]: [&str; 2]| match format.id_case {
            Some(IdCase::Ignore) => {
                self.log.push_row(time, [&caseless(a), &caseless(b)], weight, end)
            }
            _ => self.log.push_row(time, [a, b], weight, end),
        };
        push([source, target])?;
        if self.is_mirrored {
            push([target, source])?;
        }
        for copied in self.copied.iter().filter_map(|&k| cells.get(k)).filter(|id| !is_missing(id))
        {
            push([source, copied])?;
        }
        Ok(())
    }

    /// The row's weight or, until the changes have been paired, 1 for an addition and -1 for a removal.
    fn weight(&self) -> Result<Option<f64>, Cause> {
        if let Some(cell) = self.change.map(|k| &self.cells[k]) {
            let is_word =
                |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
            return match number(cell) {
                Some(1.0) => Ok(Some(1.0)),
                Some(0.0 | -1.0) => Ok(Some(-1.0)),
                _ if is_word(["+", "add", "added", "create"]) => Ok(Some(1.0)),
                _ if is_word(["-", "remove", "removed", "delete"]) => Ok(Some(-1.0)),
                _ => {
                    let fault = "not 1 or `add`, nor -1, 0 or `remove`";
                    Err(Ambiguity::Cell { role: "change", cell: cell.into(), fault }.into())
                }
            };
        }
        let Some(cell) = self.weight.map(|k| &self.cells[k]) else { return Ok(None) };
        let value = match self.layout.notation.value(cell, &[]) {
            _ if cell == "1" => return Ok(Some(1.0)),
            Err(Cause::NotANumber(_)) => None,
            value => value?,
        };
        match self.format.purpose.fault_of_weight(value) {
            Some(fault) => Err(Ambiguity::Cell { role: "weight", cell: cell.into(), fault }.into()),
            None => Ok(value),
        }
    }

    /// The log, unless the file as a whole leaves something open.
    pub fn finish(self) -> Result<EventLog, Cause> {
        let Self { layout, format, .. } = self;
        let mut log = self.log.finish();
        log.unit = layout.timing.unit;
        log.utc_offset = layout.timing.utc_offset(self.sample.rows.iter().map(|row| &row.1));
        if let Some((_, kinds)) = self.kinds.first().filter(|_| log.rows().next().is_none()) {
            return Err(Ambiguity::NoSuchKind(kinds[0].to_string()).into());
        }
        let others = self.other_kinds;
        log.notes.extend((others > 0).then(|| format!("rows of other kinds: {others} left out")));
        let context = Context {
            columns: &layout.columns,
            names: layout.names.as_ref(),
            purpose: format.purpose,
            has_dates: layout.timing.has_dates(),
            has_ratings: layout.konect.has_ratings,
            is_settled: format.columns.is_some(),
        };
        log.notes.extend(context.check(self.sample)?);

        let name = layout.names.as_ref().and_then(|names| names.get(layout.columns.time));
        let is_headed_date = name.is_some_and(|name| name.to_lowercase().contains("date"));
        let are_bare = !layout.timing.has_dates()
            && layout.columns.place(&Role::Day).is_none()
            && format.time_unit.is_none()
            && format.date_format.is_none();
        let mut log = ids::settle(log, format)?;
        let times = are_bare.then(|| dates_as_numbers(&log, is_headed_date)).flatten();
        if let Some(ambiguity) = times.or_else(|| ids::ambiguity(&log, format)) {
            return Err(ambiguity.into());
        }
        if self.change.is_some() {
            match log.changes_to_spells(layout.konect.is_undirected && !self.is_mirrored) {
                0 => {}
                count if format.purpose == Purpose::Waves => {
                    return Err(Ambiguity::RemovalsFirst(count).into());
                }
                count => log
                    .notes
                    .push(format!("removals of ties that were never added: {count} left out")),
            }
        } else if format.columns.is_none() && layout.names.is_none() {
            // KONECT writes 1 where a list has no weights.
            log.drop_unit_weights();
        }
        Ok(log)
    }
}
