//! When the event of a row starts and ends.

use csv::StringRecord;
use tieflow_graph::{DAY, TimeUnit};

use super::columns::{Columns, Role};
use super::{EventFormat, Purpose};
use crate::cell::{Notation, is_missing, number};
use crate::dialect::Row;
use crate::error::{Ambiguity, Cause};
use crate::time::{Clock, clock_time, time_of_day};

pub(super) struct Timing {
    time: usize,
    day: Option<usize>,
    /// How the day is written if there is one, and otherwise the time.
    clock: Clock,
    lasting: Option<(usize, Lasting)>,
    /// A spell without an end goes on.
    allows_open: bool,
    /// The unit of the times that it gives, if that is known.
    pub unit: Option<TimeUnit>,
}

enum Lasting {
    End,
    /// A duration, with the factor to the unit of the times.
    Number(Notation, f64),
    /// A duration as in `00:02:30`, with the same factor.
    Clock(f64),
}

impl Timing {
    pub fn of(
        columns: &Columns,
        body: &[Row],
        semicolons: bool,
        format: &EventFormat,
    ) -> Result<Self, Cause> {
        let cells = |k: usize| body.iter().filter_map(move |row| row.cells.get(k));
        let day = columns.place(&Role::Day);
        let times: Vec<_> = cells(day.unwrap_or(columns.time)).collect();
        let clock = Clock::of(&times, semicolons, format.date_format.as_deref())?;
        let are_numbers = matches!(clock, Clock::Numbers(_));
        let largest = times.iter().filter_map(|cell| number(cell)).fold(0.0, f64::max);
        if day.is_some() && are_numbers && format.date_format.is_none() && largest > 1e6 {
            let least = times.iter().filter_map(|cell| number(cell)).fold(largest, f64::min);
            return Err(Ambiguity::PackedDates([least, largest], "%Y%m%d").into());
        }
        let is_plain = are_numbers && day.is_none();
        if !is_plain && format.time_unit.is_some_and(|unit| unit != TimeUnit::Seconds) {
            return Err(Cause::DatesWithUnit);
        }
        let unit =
            if is_plain { format.time_unit.or(columns.unit) } else { Some(TimeUnit::Seconds) };

        let known = unit.or((1e8..5e9).contains(&largest).then_some(TimeUnit::Seconds));
        let factor = |own: TimeUnit| Some(own.seconds() / known?.seconds());
        let duration = |place: usize, own: Option<TimeUnit>| {
            let notation = Notation::of(cells(place), semicolons);
            match own {
                _ if cells(place).any(|cell| cell.contains(':')) => {
                    factor(TimeUnit::Seconds).map(Lasting::Clock)
                }
                Some(own) => Some(Lasting::Number(notation, factor(own)?)),
                None => (is_plain && largest < 5e9).then_some(Lasting::Number(notation, 1.0)),
            }
        };
        let lasting = columns.roles.iter().enumerate().find_map(|(place, role)| match role {
            Role::End => Some(Some((place, Lasting::End))),
            Role::Duration(own) => Some(duration(place, *own).map(|lasting| (place, lasting))),
            _ => None,
        });
        let lasting = lasting.map(|found| found.ok_or(Ambiguity::DurationUnit)).transpose()?;
        let allows_open = format.purpose != Purpose::Contacts;
        Ok(Self { time: columns.time, day, clock, lasting, allows_open, unit })
    }

    pub fn has_dates(&self) -> bool {
        !matches!(self.clock, Clock::Numbers(_))
    }

    /// The offset from UTC that the times of all these rows are written with.
    pub fn utc_offset<'a>(&self, rows: impl Iterator<Item = &'a StringRecord>) -> Option<i32> {
        let mut offsets = rows.map(|cells| self.clock.utc_offset(&cells[self.time]));
        let first = offsets.next()??;
        offsets.all(|offset| offset == Some(first)).then_some(first)
    }

    #[inline]
    pub fn start(&self, cells: &StringRecord) -> Result<f64, Cause> {
        match self.day {
            None => self.clock.read(&cells[self.time]),
            Some(day) => {
                let midnight =
                    self.clock.read(&cells[day])? * if self.has_dates() { 1.0 } else { DAY };
                Ok(midnight + within_day(&cells[self.time], "time of day")?)
            }
        }
    }

    #[inline]
    pub fn end(&self, cells: &StringRecord, start: f64) -> Result<Option<f64>, Cause> {
        let Some((place, lasting)) = &self.lasting else { return Ok(None) };
        let cell = cells.get(*place).unwrap_or_default();
        let refuse = |role, fault| Cause::from(Ambiguity::Cell { role, cell: cell.into(), fault });
        let length = match lasting {
            Lasting::End if is_missing(cell) && self.allows_open => return Ok(Some(f64::INFINITY)),
            Lasting::End
                if self.day.is_some()
                    && (number(cell).is_some() || time_of_day(cell).is_some()) =>
            {
                // An earlier time of day is on the next day.
                (within_day(cell, "end")? - within_day(&cells[self.time], "time of day")?)
                    .rem_euclid(DAY)
            }
            Lasting::End => {
                return match self.clock.read(cell) {
                    Ok(end) if end >= start => Ok(Some(end)),
                    Ok(_) => Err(refuse("end", "before its start")),
                    Err(_) => Err(refuse("end", "not a time like those of the starts")),
                };
            }
            Lasting::Number(notation, factor) => {
                let length =
                    notation.value(cell, &[]).ok().flatten().filter(|&length| length >= 0.0);
                factor * length.ok_or_else(|| refuse("duration", "not a number from 0"))?
            }
            Lasting::Clock(factor) => {
                let length = time_of_day(cell).filter(|_| cell.matches(':').count() == 2);
                factor * length.ok_or_else(|| refuse("duration", "not hours:minutes:seconds"))?
            }
        };
        Ok(Some(start + length))
    }
}

/// A time of day, or a number of seconds since midnight.
fn within_day(cell: &str, role: &'static str) -> Result<f64, Ambiguity> {
    let seconds = number(cell).filter(|seconds| (0.0..=DAY).contains(seconds));
    let fault = "neither a time such as 08:30 nor the seconds since midnight";
    seconds.or_else(|| clock_time(cell)).ok_or_else(|| Ambiguity::Cell {
        role,
        cell: cell.into(),
        fault,
    })
}
