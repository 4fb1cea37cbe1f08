//! Where a record starts and ends, and whether it is whole in between.

use super::time::UNIX;
use super::{DAY, Event, EventLog, TimeError, TimeUnit, When, Window};

/// A long weekend is part of any record.
const USUAL_SILENCE: f64 = 4.0 * DAY;

/// The part of a log to analyse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// Its start.
    pub from: Option<When>,
    /// Its end, which is not part of it.
    pub to: Option<When>,
    /// A long time without events was observed, and is no hole in the record.
    pub keep_silence: bool,
}

impl EventLog {
    /// The start and the end of an extent, in the unit of the times.
    pub fn bounds(&self, extent: &Extent) -> Result<[Option<f64>; 2], TimeError> {
        let bound = |name, when: Option<When>| match when.map(|when| self.time_of(when)) {
            Some(time) if time.is_nan() => Err(TimeError::NotATime { name, time }),
            time => Ok(time),
        };
        Ok([bound("from", extent.from)?, bound("to", extent.to)?])
    }

    /// The events of an extent. Where that gives no bound, a stray time at that end is refused.
    pub fn select(&self, extent: &Extent) -> Result<Window<'_>, TimeError> {
        let [from, to] = self.bounds(extent)?;
        let window = self.window().between(from.unwrap_or(f64::MIN), to.unwrap_or(f64::MAX));
        if let ([], Some(first), Some(last)) =
            (window.events, self.events.first(), self.events.last())
        {
            let [first, last] = [first, last].map(|event| self.show_time(event.time));
            return Err(TimeError::EmptyWindow { first, last });
        }
        let Some([before, after]) = longest_silence(window.events) else { return Ok(window) };
        let is_early = before.len() < after.len();
        let (few, many, bound) = if is_early { (before, after, from) } else { (after, before, to) };
        let (first, last) = (many[0].time, many[many.len() - 1].time);
        let time = few[if is_early { few.len() - 1 } else { 0 }].time;
        let is_zero = time <= 0.0 && first >= UNIX && first > last - first;
        let is_far = after[0].time - before[before.len() - 1].time > 10.0 * (last - first)
            && moments(few).nth(2).is_none()
            && moments(many).nth(20).is_some();
        if (is_zero || is_far) && bound.is_none() && !extent.keep_silence {
            let [time, first, last] = [time, first, last].map(|time| self.show_time(time));
            return Err(TimeError::Stray { time, rows: few.len(), first, last, is_early });
        }
        Ok(window)
    }
}

impl Window<'_> {
    /// Refuses a silence so long that the record seems to have a hole, unless the extent keeps it.
    /// It is then described, for the notes of a result.
    pub fn check_silence(&self, extent: &Extent) -> Result<Option<String>, TimeError> {
        let Some([before, after]) = longest_silence(self.events) else { return Ok(None) };
        let (from, to) = (before[before.len() - 1].time, after[0].time);
        let share = (to - from) / (after[after.len() - 1].time - before[0].time);
        // A network that grows starts slowly.
        let is_long = share > if 100 * before.len() < after.len() { 0.25 } else { 0.1 };
        // The chance of such a gap among as many uniform times is at most this.
        let chance = |gaps: f64| gaps * (1.0 - share).powf(gaps - 1.0);
        let is_usual = |unit: TimeUnit| (to - from) * unit.seconds() <= USUAL_SILENCE;
        if !is_long
            || chance((moments(self.events).count() - 1) as f64) > 1e-3
            || self.log.time_unit().is_ok_and(is_usual)
        {
            return Ok(None);
        }
        let [from, to] = [from, to].map(|time| self.log.show_time(time));
        match extent.keep_silence {
            true => Ok(Some(format!("the silence from {from} to {to} is taken as observed"))),
            false => Err(TimeError::Silence { from, to, percent: 100.0 * share }),
        }
    }
}

fn moments(events: &[Event]) -> impl Iterator<Item = &[Event]> {
    events.chunk_by(|a, b| a.time == b.time)
}

/// The events before and after the longest pause, if there is one.
fn longest_silence(events: &[Event]) -> Option<[&[Event]; 2]> {
    let pauses = (1..).zip(events.windows(2).map(|two| two[1].time - two[0].time));
    let (place, pause) = pauses.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (pause > 0.0).then(|| events.split_at(place).into())
}
