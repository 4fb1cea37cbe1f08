//! How often a contact that goes on is logged again.

use foldhash::HashMap;

use super::{DAY, EventLog};

/// The pairs that are looked at have about this many events.
const SAMPLE: usize = 20_000;
/// SocioPatterns' interval, in seconds.
const USUAL_GRID: f64 = 20.0;
/// With a longer interval than this, in seconds, two contacts in a row need not be one.
const LONGEST_GRID: f64 = 900.0;

/// How a log records a contact that lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampling {
    /// As one row, with its end.
    Spells,
    /// As a row after each interval of this length.
    Grid(f64),
    /// Not at all, as with messages. This is the shortest pause seen between two of a pair.
    Separate(f64),
    /// Many pauses are near this length, but it is uneven or too long for a sensor.
    Unclear(f64),
}

impl EventLog {
    /// Judges the sampling from the pauses between the contacts of each pair.
    pub fn sampling(&self) -> Sampling {
        if self.has_ends() {
            return Sampling::Spells;
        }
        let pauses = self.pauses();
        let Some(&shortest) = pauses.first() else {
            return self.without_runs(f64::INFINITY);
        };
        let rounding = self.float_error();
        let runs = pauses.chunk_by(|a, b| b - a <= rounding);
        let commonest = runs.rev().max_by_key(|run| run.len()).unwrap_or(&pauses);
        // Six digits undo the rounding of decimal fractions.
        let (step, count) = (commonest[commonest.len() - 1], commonest.len());
        let tidy =
            format!("{step:.5e}").parse().ok().filter(|tidy: &f64| (tidy - step).abs() <= rounding);
        let step = self.rounded_grid.map_or(tidy.unwrap_or(step), |grid| grid.interval);

        let below = |limit: f64| pauses.partition_point(|&pause| pause < limit);
        let is_common = 5 * count >= pauses.len() && 50 * below(commonest[0]) <= count;
        // Many pauses that are longer by one in the last place, as 33 and 34, may be the same interval.
        let is_uneven = || {
            let place = self.last_place();
            let longer = below(step + 1.5 * place).saturating_sub(below(step + 0.5 * place));
            self.rounded_grid.is_none() && step > 1.5 * place && longer >= 3.max(count / 20)
        };
        let quartile = pauses[pauses.len() / 4];
        let near = below(1.25 * quartile) - below(0.8 * quartile);
        let seconds = self.unit.or_else(|| self.unix_unit()).map(|unit| unit.seconds());
        let is_daily = |pause: f64| seconds.map_or(pause % DAY == 0.0, |s| pause * s > 0.9 * DAY);
        if self.rounded_grid.is_some() || is_common && (count >= 10 || self.is_on_grid(step)) {
            match seconds {
                _ if is_daily(step) => Sampling::Separate(shortest),
                Some(seconds) if step * seconds > LONGEST_GRID => Sampling::Unclear(step),
                _ if is_uneven() => Sampling::Unclear(step),
                _ => Sampling::Grid(step),
            }
        } else if near >= 10 && 10 * near >= 3 * pauses.len() && !is_daily(quartile) {
            match self.without_runs(shortest) {
                Sampling::Separate(_) => Sampling::Unclear(quartile),
                grid => grid,
            }
        } else {
            self.without_runs(shortest)
        }
    }

    /// Few contacts last, but the times may still be those of the usual sensors.
    fn without_runs(&self, shortest: f64) -> Sampling {
        let has_step = self.events.windows(2).any(|two| two[1].time - two[0].time == USUAL_GRID);
        let is_in_seconds = self.unit.is_none_or(|unit| unit.seconds() == 1.0);
        match has_step && is_in_seconds && self.is_on_grid(USUAL_GRID) {
            true => Sampling::Grid(USUAL_GRID),
            false => Sampling::Separate(shortest),
        }
    }

    fn is_on_grid(&self, step: f64) -> bool {
        let mut steps = self.events.iter().map(|event| (event.time - self.events[0].time) / step);
        steps.all(|steps| (steps - steps.round()).abs() < 1e-4)
    }

    /// The positive pauses of a sample of the pairs, ascending.
    pub(super) fn pauses(&self) -> Vec<f64> {
        let mut share = SAMPLE as f64 / self.events.len().max(SAMPLE) as f64;
        loop {
            let (mut last_seen, mut pauses) = (HashMap::default(), Vec::new());
            let limit = (share * u64::MAX as f64) as u64;
            for event in self.events.iter().filter(|event| event.source != event.target) {
                let [low, high] = [event.source.min(event.target), event.source.max(event.target)];
                let pair = u64::from(low) << 32 | u64::from(high);
                // Fibonacci hashing picks the same pairs in every run.
                if pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) <= limit {
                    let last = last_seen.insert(pair, event.time);
                    pauses.extend(last.map(|last| event.time - last).filter(|&pause| pause > 0.0));
                }
            }
            // In a small group, a few pairs have all the events.
            if last_seen.len() >= 100 || share >= 1.0 {
                pauses.sort_unstable_by(f64::total_cmp);
                return pauses;
            }
            share *= 16.0;
        }
    }
}
