//! Times, as numbers or as dates. A date is in Unix seconds, and in UTC unless it has an offset.

use jiff::civil::{DateTime, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::{SignedDuration, Timestamp};
use tieflow_graph::When;

use crate::cell::{Notation, number};
use crate::error::{Ambiguity, Cause};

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

/// [`parse_time`], for a time that is to be compared with those of a log.
pub fn parse_when(text: &str) -> Option<When> {
    parse_time(text).map(if text.parse::<f64>().is_ok() { When::Number } else { When::Date })
}

/// The seconds since midnight of `8:00`, `08:00:20.5` or `8:00 AM`.
pub(crate) fn time_of_day(text: &str) -> Option<f64> {
    let parse = |format| strtime::parse(format, text).ok()?.to_time().ok();
    let time = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"].into_iter().find_map(parse)?;
    Some(time.duration_since(Time::midnight()).as_secs_f64())
}

/// [`time_of_day`], or `09.00.20` or `9h30`, where a cell is known to be no date.
pub(crate) fn clock_time(text: &str) -> Option<f64> {
    time_of_day(text).or_else(|| time_of_day(&text.replacen(['.', 'h'], ":", 2)))
}

fn since_1970(time: DateTime) -> SignedDuration {
    time.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0))
}

fn spelled_fields(text: &str, date: &str) -> Option<strtime::BrokenDownTime> {
    // Digits that were saved as a number have lost a first zero.
    let is_short = text.len() % 2 == 1 && text.bytes().all(|digit| digit.is_ascii_digit());
    let zero = if is_short && ["%y%m", "%H%M"].iter().any(|start| date.starts_with(start)) {
        "0"
    } else {
        ""
    };
    let text = [zero, text].concat();
    TIMES_OF_DAY.iter().find_map(|time| strtime::parse(format!("{date}{time}"), &text).ok())
}

/// A date in one spelling, followed by any usual time of day. A month stands for its first day, and a
/// time of day alone for the seconds since midnight.
pub(crate) fn parse_spelled(text: &str, date: &str) -> Option<f64> {
    let mut parsed = spelled_fields(text, date)?;
    match (parsed.month(), parsed.day()) {
        (Some(_), None) => parsed.set_day(Some(1)).ok()?,
        (None, None) if parsed.year().is_none() && parsed.hour().is_some() => {
            return Some(parsed.to_time().ok()?.duration_since(Time::midnight()).as_secs_f64());
        }
        _ => {}
    }
    // `%Y` would take the 20 of 03/04/20 for the year 20.
    parsed.year().filter(|&year| year >= 1000)?;
    let civil = || parsed.to_datetime().ok().map(since_1970);
    let instant = parsed.to_timestamp().ok().map(|instant| instant.as_duration());
    instant.or_else(civil).map(|duration| duration.as_secs_f64())
}

/// Whether a cell is a date in any known spelling.
pub(crate) fn is_date(cell: &str) -> bool {
    let is_spelled = || DATES.iter().any(|date| parse_spelled(cell, date).is_some());
    let may_be = cell.len() > 3 && cell.contains(|c: char| c.is_ascii_digit());
    may_be && cell.parse::<f64>().is_err() && (parse_time(cell).is_some() || is_spelled())
}

/// A spreadsheet's number for 1 January 1970.
const EXCEL_1970: f64 = 25_569.0;

/// How one column writes its times.
pub(crate) enum Clock {
    Numbers(Notation),
    /// A spreadsheet's numbers of days, among which may be dates.
    Serials(Notation),
    /// Dates as in ISO 8601, or in this spelling.
    Dates(Option<String>),
}

impl Clock {
    /// Unless a format is given, times are written in the one way that fits most of a sample.
    pub fn of(sample: &[&str], semicolons: bool, date_format: Option<&str>) -> Result<Self, Cause> {
        let notation = Notation::of(sample.iter().copied(), semicolons);
        match date_format {
            Some(word) if word.eq_ignore_ascii_case("number") => {
                return Ok(Self::Numbers(notation));
            }
            Some(word) if word.eq_ignore_ascii_case("excel") => return Ok(Self::Serials(notation)),
            Some(date) => return Ok(Self::Dates(Some(date.into()))),
            None => {}
        }
        let others = || sample.iter().filter(|cell| number(cell).is_none());
        if 2 * others().count() < sample.len() || !others().take(10).any(|cell| is_date(cell)) {
            return Ok(Self::Numbers(notation));
        }
        let spelled: Vec<_> = others().filter(|cell| parse_time(cell).is_none()).collect();
        if !spelled.iter().take(10).any(|cell| is_date(cell)) {
            return Ok(Self::Dates(None));
        }
        let readings =
            |date: &str| spelled.iter().map(|cell| parse_spelled(cell, date)).collect::<Vec<_>>();
        let mut candidates = DATES.map(|date| (date, readings(date)));
        let misses =
            |readings: &[Option<f64>]| readings.iter().filter(|time| time.is_none()).count();
        candidates.sort_by_key(|(_, readings)| misses(readings));
        let [(best, times), (rival, other_times), ..] = &candidates;
        let is_swapped = best.replace("%d", "%m") == rival.replace("%d", "%m");
        if is_swapped && misses(times) == misses(other_times) {
            let differs = times.iter().zip(other_times).position(|(a, b)| a != b).unwrap_or(0);
            let (cell, formats) = (spelled[differs].to_string(), [*best, *rival].map(Into::into));
            return Err(Ambiguity::AmbiguousDate { cell, formats }.into());
        }
        Ok(Self::Dates(Some((*best).into())))
    }

    /// The seconds by which a date says that it is ahead of UTC.
    pub fn utc_offset(&self, cell: &str) -> Option<i32> {
        let Self::Dates(spelling) = self else { return None };
        let spelled = spelling.as_ref().and_then(|own| spelled_fields(cell, own)?.offset());
        Some(spelled.or_else(|| Pieces::parse(cell).ok()?.to_numeric_offset())?.seconds())
    }

    pub fn read(&self, cell: &str) -> Result<f64, Cause> {
        // Most times are whole, and an integer is far quicker to parse.
        if let (Self::Numbers(_), Ok(whole)) = (self, cell.parse::<i64>()) {
            return Ok(whole as f64);
        }
        let number = |notation: &Notation| match cell.contains([',', '.']) && number(cell).is_some()
        {
            true => notation.value(cell, &[]),
            false => Ok(cell.parse().ok().filter(|time: &f64| time.is_finite())),
        };
        let date = || parse_time(cell).filter(|_| cell.parse::<f64>().is_err());
        let time = match self {
            Self::Numbers(notation) => number(notation)?,
            // A spreadsheet saves five decimals, which is about a second.
            Self::Serials(notation) => {
                number(notation)?.map(|days| ((days - EXCEL_1970) * 86_400.0).round()).or_else(date)
            }
            Self::Dates(spelling) => {
                spelling.as_ref().and_then(|own| parse_spelled(cell, own)).or_else(date)
            }
        };
        time.ok_or_else(|| match parse_time(cell) {
            Some(_) => Cause::MixedTimes(cell.into()),
            None if cell.contains(char::is_numeric) && cell.contains(['/', '-', '.', ':', ' ']) => {
                Ambiguity::NotADate(cell.into()).into()
            }
            None => Ambiguity::NotATime(cell.into()).into(),
        })
    }
}
