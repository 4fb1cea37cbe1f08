//! Times, as numbers or as dates. A date is in Unix seconds, and in UTC unless it has an offset.

use jiff::civil::DateTime;
use jiff::fmt::strtime;
use jiff::{SignedDuration, Timestamp};

use crate::cell::Notation;
use crate::error::Cause;

const DATES: [&str; 12] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
];
const TIMES_OF_DAY: [&str; 7] = [
    "",
    " %H:%M:%S%.f",
    " %H:%M:%S%.f %z",
    " %H:%M:%S%.f UTC",
    " %H:%M",
    " %I:%M:%S %p",
    " %I:%M %p",
];

/// A number, or a date as in `2009-06-29`, `2009-06-29 08:00` or `2009-06-29T08:00:20+02:00`.
pub fn parse_time(text: &str) -> Option<f64> {
    if let Ok(number) = text.parse::<f64>() {
        return number.is_finite().then_some(number);
    }
    // A civil time would drop an offset without a word, so an instant is tried first.
    let instant = text.parse::<Timestamp>().ok().map(|instant| instant.as_duration());
    let civil = || text.strip_suffix(" UTC").unwrap_or(text).parse().ok().map(since_1970);
    instant.or_else(civil).map(|duration| duration.as_secs_f64())
}

fn since_1970(time: DateTime) -> SignedDuration {
    time.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0))
}

/// A date in one spelling, followed by any usual time of day.
pub(super) fn parse_spelled(text: &str, date: &str) -> Option<f64> {
    let parsed =
        TIMES_OF_DAY.iter().find_map(|time| strtime::parse(format!("{date}{time}"), text).ok())?;
    // `%Y` would take the 20 of 03/04/20 for the year 20.
    parsed.year().filter(|&year| year >= 1000)?;
    let civil = || parsed.to_datetime().ok().map(since_1970);
    let instant = parsed.to_timestamp().ok().map(|instant| instant.as_duration());
    instant.or_else(civil).map(|duration| duration.as_secs_f64())
}

/// Whether a cell is a date in any known spelling.
pub(super) fn is_date(cell: &str) -> bool {
    let is_spelled = || DATES.iter().any(|date| parse_spelled(cell, date).is_some());
    cell.parse::<f64>().is_err() && (parse_time(cell).is_some() || is_spelled())
}

/// How one column writes its times.
pub(super) struct Clock {
    notation: Notation,
    date_format: Option<String>,
}

impl Clock {
    /// Unless a format is given, dates are spelled in the one way that fits most of a sample.
    pub fn of(sample: &[&str], semicolons: bool, date_format: Option<&str>) -> Result<Self, Cause> {
        let notation = Notation::of(sample.iter().copied(), semicolons);
        let spelled: Vec<_> = sample.iter().filter(|cell| parse_time(cell).is_none()).collect();
        let readings =
            |date: &str| spelled.iter().map(|cell| parse_spelled(cell, date)).collect::<Vec<_>>();
        if date_format.is_some() || !spelled.iter().take(10).any(|cell| is_date(cell)) {
            return Ok(Self { notation, date_format: date_format.map(Into::into) });
        }
        let mut candidates = DATES.map(|date| (date, readings(date)));
        let misses =
            |readings: &[Option<f64>]| readings.iter().filter(|time| time.is_none()).count();
        candidates.sort_by_key(|(_, readings)| misses(readings));
        let [(best, times), (rival, other_times), ..] = &candidates;
        let is_swapped = best.replace("%d", "%m") == rival.replace("%d", "%m");
        if is_swapped && misses(times) == misses(other_times) {
            let differs = times.iter().zip(other_times).position(|(a, b)| a != b).unwrap_or(0);
            return Err(Cause::AmbiguousDate {
                cell: spelled[differs].to_string(),
                formats: [*best, *rival].map(Into::into),
            });
        }
        Ok(Self { notation, date_format: Some((*best).into()) })
    }

    pub fn read(&self, cell: &str) -> Result<f64, Cause> {
        let time = match &self.date_format {
            Some(date) => {
                parse_spelled(cell, date).or_else(|| parse_time(cell).filter(|_| is_date(cell)))
            }
            None if cell.contains([',', '.']) && crate::cell::number(cell).is_some() => {
                self.notation.value(cell, &[])?
            }
            None => parse_time(cell),
        };
        time.ok_or_else(|| Cause::NotATime(cell.into()))
    }
}
