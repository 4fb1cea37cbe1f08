//! Numbers that may have been meant as dates.

use std::ops::RangeInclusive;

use tieflow_graph::EventLog;

use crate::error::Ambiguity;

/// A spreadsheet's numbers for the days of 1990 to 2039.
const RECENT_DAYS: RangeInclusive<f64> = 32_874.0..=51_135.0;
/// Under a header that names a date, any day from 1927 on may be meant.
const DAYS: RangeInclusive<f64> = 10_000.0..=80_000.0;
/// SocioPatterns counts the seconds of a day in steps of 20, which run through the same numbers.
const SENSOR_STEP: f64 = 20.0;

/// Whether times that are numbers may have been meant as dates.
pub(super) fn dates_as_numbers(log: &EventLog, is_headed_date: bool) -> Option<Ambiguity> {
    let events = log.window().events();
    let span = [events.first()?.time, events.last()?.time];
    let within = |days: RangeInclusive<f64>| span.iter().all(|time| days.contains(time));
    let is_sensed = || events.iter().all(|event| (event.time - span[0]) % SENSOR_STEP == 0.0);
    let is_packed = |time: f64| {
        let (month, day) = (time as u32 / 100 % 100, time as u32 % 100);
        time.fract() == 0.0 && (1..=12).contains(&month) && (1..=31).contains(&day)
    };
    let are_serials = is_headed_date && within(DAYS) || within(RECENT_DAYS) && !is_sensed();
    if are_serials && log.unit.is_none() {
        Some(Ambiguity::SerialDates(span))
    } else if within(19e6..=21e6) && events.iter().all(|event| is_packed(event.time)) {
        Some(Ambiguity::PackedDates(span))
    } else {
        None
    }
}
