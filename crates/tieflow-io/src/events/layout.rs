//! How an event file is laid out, judged from its first lines.

use csv::StringRecord;

use super::columns::{Columns, Role};
use super::fields::{fields, is_comment};
use super::header::Heading;
use super::konect::Konect;
use super::names::Name;
use super::timing::Timing;
use super::{EventFormat, Purpose, order};
use crate::cell::Notation;
use crate::dialect::{self, Row};
use crate::error::{Ambiguity, Cause};
use crate::table::usual_width;
use crate::time::is_date;

pub(super) struct Layout {
    pub separator: Option<u8>,
    pub columns: Columns,
    pub names: Option<StringRecord>,
    pub timing: Timing,
    pub konect: Konect,
    /// How the weights are written.
    pub notation: Notation,
    /// The fields that the header has names for.
    pub widest: usize,
    /// The line of the first event.
    pub first_line: usize,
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
        let rows = lines().map(|(line, text)| Row { line: *line, cells: fields(text, separator) });
        let rows: Vec<_> = rows.filter(|row| !row.cells.as_slice().is_empty()).collect();
        let mut heading = Heading::of(sample, &rows, separator, format.date_format.as_deref());
        let body = &rows[heading.rows..];
        let (Some(first), Some(width)) = (body.first(), usual_width(body)) else {
            return Err((None, Cause::Empty));
        };
        let at_first = |cause| (Some(first.line), cause);
        // Between blanks, a date and its time of day are one field, though they may have two names.
        let joined = first.cells.iter().position(|cell| cell.contains(' ') && is_date(cell));
        let joined = joined.filter(|_| separator.is_none());
        if let Some((day, names)) = joined.zip(heading.names.as_mut())
            && names.len() == width + 1
            && names
                .get(day + 1)
                .map(Name::new)
                .is_some_and(|name| name.is_time() || name.is_period())
        {
            *names = names
                .iter()
                .enumerate()
                .filter(|(k, _)| *k != day + 1)
                .map(|(_, name)| name)
                .collect();
        }

        let mut konect = Konect::default();
        let mut columns = match (&format.columns, &heading.names, heading.unknown) {
            (Some(columns), ..) => columns.joined_at(joined),
            (None, _, Some(line)) => return Err((Some(line), Ambiguity::UnknownHeader.into())),
            (None, Some(names), None) => Columns::of_header(names, body)
                .ok_or_else(|| at_first(Ambiguity::UnknownHeader.into()))?,
            (None, None, None) => {
                konect = Konect::of(&sample[0].1, width).map_err(at_first)?;
                konect
                    .columns()
                    .map_or_else(|| order::columns_of(body, width, format.purpose), Ok)
                    .map_err(|ambiguity| at_first(ambiguity.into()))?
            }
        };
        columns.roles.resize(columns.roles.len().max(width), Role::Skipped);
        // An edge arrives at its start, however long it lasts.
        if format.purpose == Purpose::Edges {
            let lasting = columns
                .roles
                .iter_mut()
                .filter(|role| matches!(role, Role::End | Role::Duration(_)));
            lasting.for_each(|role| *role = Role::Skipped);
        }
        let semicolons = separator == Some(b';');
        let weight = columns.place(&Role::Weight);
        Ok(Self {
            timing: Timing::of(&columns, body, semicolons, format).map_err(at_first)?,
            notation: Notation::of(
                body.iter().filter_map(|row| row.cells.get(weight?)),
                semicolons,
            ),
            separator,
            columns,
            konect,
            names: heading.names,
            widest: heading.widest,
            first_line: first.line,
        })
    }
}
