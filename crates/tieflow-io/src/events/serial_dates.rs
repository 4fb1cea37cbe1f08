//! Numbers that may have been meant as dates.

use std::ops::RangeInclusive;

use tieflow_graph::{Event, EventLog};

use crate::error::Ambiguity;
use crate::time::parse_spelled;

/// A spreadsheet's numbers for the days of 1990 to 2039.
const RECENT_DAYS: RangeInclusive<f64> = 32_874.0..=51_135.0;
/// Under a header that names a date, any day from 1927 on may be meant.
const DAYS: RangeInclusive<f64> = 10_000.0..=80_000.0;
/// SocioPatterns counts the seconds of a day in steps of 20, which run through the same numbers.
const SENSOR_STEP: f64 = 20.0;

/// A format without separators, and its numbers. Then the fewest distinct times and the least span
/// at which other numbers do not fit it by chance.
type Packing = (&'static str, RangeInclusive<f64>, usize, f64);

const PACKINGS: [Packing; 9] = [
    ("%Y%m%d", 19e6..=21e6, 1, 0.0),
    ("%Y%m%d%H", 19e8..=21e8, 1, 0.0),
    ("%Y%m%d%H%M", 19e10..=21e10, 1, 0.0),
    ("%Y%m%d%H%M%S", 19e12..=21e12, 1, 0.0),
    ("%Y%m", 19e4..=21e4, 6, 0.0),
    ("%y%m%d", 1e4..=1e6, 30, 200.0),
    ("%y%m%d%H%M", 1e8..=1e10, 30, 1e4),
    ("%y%m%d%H%M%S", 1e10..=1e12, 30, 1e4),
    ("%H%M%S", 1e4..=24e4, 30, 1e4),
];

/// Whether times that are numbers may have been meant as dates.
pub(super) fn dates_as_numbers(log: &EventLog, is_headed_date: bool) -> Option<Ambiguity> {
    let events = log.window().events();
    let span = [events.first()?.time, events.last()?.time];
    let within = |days: RangeInclusive<f64>| span.iter().all(|time| days.contains(time));
    let is_sensed = || events.iter().all(|event| (event.time - span[0]) % SENSOR_STEP == 0.0);
    let are_serials = is_headed_date && within(DAYS) || within(RECENT_DAYS) && !is_sensed();
    if are_serials && log.unit.is_none() {
        Some(Ambiguity::SerialDates(span))
    } else {
        packed_dates(events)
    }
}

/// Whether the digits of every time are the fields of a date. Unknown times, as 0, do not hide that.
fn packed_dates(events: &[Event]) -> Option<Ambiguity> {
    let known = &events[events.partition_point(|event| event.time <= 0.0)..];
    let span = [known.first()?.time, known.last()?.time];
    let times = || known.chunk_by(|a, b| a.time == b.time).map(|moment| moment[0].time);
    let fits = |(format, range, fewest, least_span): &&Packing| {
        span.iter().all(|time| range.contains(time))
            && span[1] - span[0] >= *least_span
            && times().nth(fewest - 1).is_some()
            && times().all(|time| parse_spelled(&time.to_string(), format).is_some())
    };
    PACKINGS.iter().find(fits).map(|packing| Ambiguity::PackedDates(span, packing.0))
}
