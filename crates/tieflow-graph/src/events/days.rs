//! Where one day ends and the next starts.

use super::{DAY, TimeError, When, Window};

const HOURS: usize = 24;
/// Activity is compared over this many hours, which is longer than a break for lunch.
const STRETCH: usize = 3;
/// A cut divides the activity if the stretch on each side has this share of the events,
const BUSY_SHARE: f64 = 0.02;
/// and the quietest stretch of the day has this many times fewer.
const CONTRAST: usize = 10;

impl Window<'_> {
    /// A time at which some day starts, with a note if it comes from the data. Unless it is `given`,
    /// it is midnight in the zone of the dates or else time 0. That may divide the daily activity only
    /// if the record starts then.
    pub fn day_start(&self, given: Option<When>) -> Result<(f64, Option<String>), TimeError> {
        let unit = self.log.time_unit()?.seconds();
        let length = DAY / unit;
        if let Some(time) = given.map(|given| self.log.time_of(given)) {
            let refusal = TimeError::NotATime { name: "day_start", time };
            return if time.is_finite() { Ok((time % length, None)) } else { Err(refusal) };
        }
        if let Some(offset) = self.log.utc_offset.filter(|&offset| offset != 0) {
            let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs() / 60);
            let zone = format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60);
            let note = format!("days start at midnight in the zone of the dates, {zone}");
            return Ok((-f64::from(offset) / unit, Some(note)));
        }
        let mut counts = [0; HOURS];
        for event in self.events {
            counts[((event.time / length).rem_euclid(1.0) * HOURS as f64) as usize % HOURS] += 1;
        }
        let from = |hour: usize| (hour..hour + STRETCH).map(|h| counts[h % HOURS]).sum::<usize>();
        let at_cut = from(0).min(from(HOURS - STRETCH));
        let fewest = (0..HOURS).map(from).min().unwrap_or(0);
        if at_cut as f64 <= BUSY_SHARE * self.events.len() as f64
            || at_cut < CONTRAST * (fewest + 1)
        {
            return Ok((0.0, None));
        }
        // Of the quietest hours, the one that is farthest from any activity.
        let around = |hour: usize| -> Vec<usize> {
            let within = |reach| (HOURS + hour - reach..HOURS + hour + reach).map(|h| h % HOURS);
            (STRETCH - 1..HOURS / 2).map(|reach| within(reach).map(|h| counts[h]).sum()).collect()
        };
        let hour = (0..HOURS).min_by_key(|&hour| around(hour)).unwrap_or(0);
        let start = hour as f64 * length / HOURS as f64;
        if !(0.0..length / HOURS as f64).contains(&self.log.events[0].time) {
            return Err(TimeError::DayStart { hour, start });
        }
        let note = format!(
            "days count from the start of the record, amid the daily activity, which is quietest at time {start}"
        );
        Ok((0.0, Some(note)))
    }
}
