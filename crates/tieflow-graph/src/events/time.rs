//! The unit of a log's times.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DAY, EventLog, Sampling};
use crate::setting::Setting;

/// Numbers from here on are taken to count from 1970. In seconds, this is 1973.
pub(super) const UNIX: f64 = 1e8;
/// Seconds that span less may as well be minutes, and those that span more milliseconds.
const SECONDS_SPAN: std::ops::RangeInclusive<f64> = 30.0 * DAY..=20.0 * 365.25 * DAY;
/// The usual intervals of sensors and of rounding, in seconds.
const SECONDS_GRIDS: [f64; 6] = [20.0, 60.0, 120.0, 300.0, 3600.0, DAY];

/// Times that leave a result open.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum TimeError {
    #[error(
        "the times run from {first} to {last}, which does not show their unit; give it, as in `{}` or `{}`",
        Setting::text("time_unit", "seconds"),
        Setting::text("time_unit", "days")
    )]
    Unit { first: f64, last: f64 },
    #[error("the window is empty; the times run from {first} to {last}")]
    EmptyWindow { first: String, last: String },
    #[error(
        "the time {time} is far from the others, which run from {first} to {last}, and may stand for an unknown time (rows: {rows}); say where the record {} with {:#}",
        if *is_early { "starts" } else { "ends" },
        Setting::named(if *is_early { "from" } else { "to" })
    )]
    Stray { time: String, rows: usize, first: String, last: String, is_early: bool },
    #[error(
        "there are no events between {from} and {to}, which is {percent:.0}% of the record; if nothing was recorded then, keep one side with {:#} or {:#}, and if nothing happened, give {:#}",
        Setting::named("from"),
        Setting::named("to"),
        Setting::on("keep_silence")
    )]
    Silence { from: String, to: String, percent: f64 },
    #[error(
        "days that start at time 0, which for dates is midnight UTC, would cut through the daily activity; give `{}` to start them {hour} hours later, when it is quietest, or `{}` to keep that cut",
        Setting::number("day_start", *start),
        Setting::number("day_start", 0.0)
    )]
    DayStart { hour: usize, start: f64 },
    #[error("{:#} is {time}, which is not a time", Setting::named(name))]
    NotATime { name: &'static str, time: f64 },
}

/// A unit of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[schemars(!try_from)]
#[expect(missing_docs, reason = "the names say it")]
pub enum TimeUnit {
    Microseconds,
    Milliseconds,
    Seconds,
    Minutes,
    Hours,
    Days,
    Weeks,
    Years,
}

impl TimeUnit {
    /// Each unit with its length in seconds, its name and its abbreviations.
    const TABLE: [(Self, f64, &str, &[&str]); 8] = [
        (Self::Microseconds, 1e-6, "microseconds", &["us"]),
        (Self::Milliseconds, 1e-3, "milliseconds", &["ms", "msec", "millis"]),
        (Self::Seconds, 1.0, "seconds", &["s", "sec", "secs"]),
        (Self::Minutes, 60.0, "minutes", &["min", "mins"]),
        (Self::Hours, 3600.0, "hours", &["h", "hrs", "hourly"]),
        (Self::Days, DAY, "days", &["d", "daily"]),
        (Self::Weeks, 7.0 * DAY, "weeks", &["w", "weekly"]),
        (Self::Years, 365.25 * DAY, "years", &[]),
    ];

    /// Its length in seconds.
    pub fn seconds(self) -> f64 {
        Self::TABLE[self as usize].1
    }

    /// Its name, in the plural.
    pub fn name(self) -> &'static str {
        Self::TABLE[self as usize].2
    }
}

impl FromStr for TimeUnit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = &*text.to_lowercase();
        let found = Self::TABLE.iter().find(|(_, _, name, short)| {
            *name == text || name.strip_suffix('s') == Some(text) || short.contains(&text)
        });
        found.map(|row| row.0).ok_or(
            "expected microseconds, milliseconds, seconds, minutes, hours, days, weeks or years",
        )
    }
}

impl TryFrom<String> for TimeUnit {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// A time that a user names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    /// A number in the unit of the log.
    Number(f64),
    /// A date, in Unix seconds.
    Date(f64),
}

impl When {
    /// This time in a unit of so many seconds. Years are those of the calendar, and all else counts
    /// from 1970.
    pub fn in_unit(self, unit: f64) -> f64 {
        match self {
            Self::Number(time) => time,
            Self::Date(seconds) if unit == TimeUnit::Years.seconds() => 1970.0 + seconds / unit,
            // A thousandth is no `f64`, so dividing by it would round.
            Self::Date(seconds) if unit < 1.0 => seconds * unit.recip().round(),
            Self::Date(seconds) => seconds / unit,
        }
    }
}

/// Seconds as an ISO date in UTC, if they are so many that they count from 1970.
pub fn date_of(seconds: f64) -> Option<String> {
    let date = jiff::Timestamp::from_second(seconds as i64).ok().filter(|_| seconds >= UNIX)?;
    Some(date.to_string())
}

impl EventLog {
    /// The unit of the times: as it was given, or else as their size and spacing show it.
    pub fn time_unit(&self) -> Result<TimeUnit, TimeError> {
        if let Some(unit) = self.unit.or_else(|| self.unix_unit()) {
            return Ok(unit);
        }
        let [first, last] =
            [self.events.first(), self.events.last()].map(|e| e.map_or(0.0, |e| e.time));
        let span = last - first;
        let are_seconds = span == 0.0
            || match self.sampling() {
                Sampling::Grid(step) if SECONDS_GRIDS.contains(&step) => true,
                _ if self.events.iter().all(|event| (event.time - first) % 1000.0 == 0.0) => false,
                // Clocks give fractions of a second, and hardly of a minute.
                _ if self.events.iter().any(|event| event.time.fract() != 0.0) => {
                    (DAY..=*SECONDS_SPAN.end()).contains(&span)
                }
                _ => SECONDS_SPAN.contains(&span),
            };
        if are_seconds { Ok(TimeUnit::Seconds) } else { Err(TimeError::Unit { first, last }) }
    }

    /// What a result that rests on [`time_unit`](Self::time_unit) must say of it.
    pub fn time_unit_note(&self) -> Option<String> {
        let is_plain = self.unit.is_some() || self.unix_unit() == Some(TimeUnit::Seconds);
        let unit = (!is_plain).then(|| self.time_unit().ok())??;
        Some(format!("the times are taken as {}, from their size and spacing", unit.name()))
    }

    /// The unit of times that count from 1970. Unknown times, written as 0 or less, do not hide it.
    pub(super) fn unix_unit(&self) -> Option<TimeUnit> {
        let known = &self.events[self.events.partition_point(|event| event.time <= 0.0)..];
        let (first, middle) = (known.first()?.time, known[known.len() / 2].time);
        let units = [TimeUnit::Seconds, TimeUnit::Milliseconds, TimeUnit::Microseconds];
        let fits =
            |unit: &TimeUnit| first * unit.seconds() >= UNIX && middle * unit.seconds() < 5e9;
        units.into_iter().find(fits)
    }

    /// A time in the unit of the log. A date is in seconds unless another unit is known.
    pub fn time_of(&self, when: When) -> f64 {
        when.in_unit(self.unit.or_else(|| self.unix_unit()).map_or(1.0, TimeUnit::seconds))
    }

    /// A time as an ISO date in UTC, if the times count from 1970.
    pub fn date_of(&self, time: f64) -> Option<String> {
        date_of(time * self.unix_unit()?.seconds())
    }

    /// A time for a message, with its date if the times count from 1970.
    pub fn show_time(&self, time: f64) -> String {
        let seconds = self.unix_unit().map(|unit| (time * unit.seconds()) as i64);
        match seconds.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok()) {
            Some(date) => format!("{time} ({})", date.strftime("%Y-%m-%d")),
            None => time.to_string(),
        }
    }
}
