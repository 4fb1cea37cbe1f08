//! The times of a record as the counts of a forecast need them: without rounding, and without the
//! cycle of the day or the week.

use tieflow_graph::DAY;

use crate::activity::rounding_step;
use crate::history::History;

const HOUR: f64 = 3600.0;
/// Times this near to a step of their grid are on it. Months differ by as much.
const SLACK: f64 = 0.1;

/// The past and the horizon of a forecast, in seconds.
pub(super) struct Clock {
    /// The time of each edge. Those that were rounded to one time are spread evenly around it.
    pub times: Vec<f64>,
    pub start: f64,
    pub cut: f64,
    /// The step of rounded times, or else zero.
    pub step: f64,
    /// The share of a cycle's edges before each of its hours, and before its end.
    cycle: Vec<f64>,
    /// The last edge's time, as it was given.
    last: f64,
}

impl Clock {
    /// For a history that has edges, and ends at the cut.
    pub fn new(past: &History) -> Self {
        let (mut times, counts): (Vec<_>, _) =
            (past.edges.iter().map(|edge| edge.time).collect(), past.counts());
        let (first, last) = (times[0], times[times.len() - 1]);
        let is_coarse = 2 * counts.simultaneous_edges > counts.edges && first < last;
        let step = rounding_step(&past.edges).or(is_coarse.then_some(counts.resolution_seconds));
        let step = step.and_then(|step| spread(&mut times, step)).unwrap_or(0.0);
        let cut = match step {
            0.0 => past.end,
            // The last edge's own step is past, even if the cut is at its time.
            _ => last + step * (((past.end - last) / step - SLACK).ceil().max(1.0) - 0.5),
        };
        let start = first - step / 2.0;
        Self { cycle: cycle(&times, cut - start, cut, step), times, start, cut, step, last }
    }

    /// The end of a stretch that holds the edges recorded at this time, or else stops short of them.
    pub fn through(&self, time: f64, holds_end: bool) -> f64 {
        match self.step {
            0.0 => time,
            step if !holds_end => {
                self.last + step * (((time - self.last) / step - SLACK).ceil() - 0.5)
            }
            step => self.last + step * (((time - self.last) / step + SLACK).floor() + 0.5),
        }
        .max(self.cut)
    }

    /// A length of time, rounded up to whole steps.
    pub fn whole(&self, seconds: f64) -> f64 {
        if self.step > 0.0 { (seconds / self.step - 1e-6).ceil() * self.step } else { seconds }
    }

    /// The time by a clock that runs as fast as edges usually come at that hour.
    pub fn busy(&self, time: f64) -> f64 {
        let Some(hours) = self.cycle.len().checked_sub(1) else { return time - self.cut };
        let elapsed = (time - self.cut) / HOUR;
        let (cycles, hour) = (elapsed.div_euclid(hours as f64), elapsed.rem_euclid(hours as f64));
        let whole = (hour as usize).min(hours - 1);
        let within = (self.cycle[whole + 1] - self.cycle[whole]) * (hour - whole as f64);
        (cycles + self.cycle[whole] + within) * hours as f64 * HOUR
    }
}

/// Spreads rounded times over their steps, and gives the mean length of a step.
fn spread(times: &mut [f64], step: f64) -> Option<f64> {
    let (first, last, mut place) = (times[0], times[times.len() - 1], 0.0);
    let pauses = times.windows(2).map(|two| ((two[1] - two[0]) / step).round());
    let places = std::iter::once(0.0).chain(pauses).map(|steps| {
        place += steps;
        place
    });
    let places: Vec<f64> = places.collect();
    let step = (place > 0.0).then(|| (last - first) / place)?;
    let spread = places.chunk_by(|a, b| a == b).flat_map(|tied| {
        (0..tied.len()).map(move |k| tied[0] - 0.5 + (k as f64 + 0.5) / tied.len() as f64)
    });
    times.iter_mut().zip(spread).for_each(|(time, place)| *time = first + place * step);
    Some(step)
}

/// The cycle of the week if the record has three, or else of the day if it has two. It starts at the cut.
fn cycle(times: &[f64], length: f64, cut: f64, step: f64) -> Vec<f64> {
    let suits = |&(period, fewest): &(f64, f64)| length >= fewest * period && 6.0 * step < period;
    let Some((period, _)) = [(7.0 * DAY, 3.0), (DAY, 2.0)].into_iter().find(suits) else {
        return Vec::new();
    };
    let from = cut - (length / period).floor() * period;
    let times = &times[times.partition_point(|&time| time <= from)..];
    let mut hours = vec![0.0; (period / HOUR) as usize];
    let number = |time: &f64| ((cut - time) / period).floor();
    for one in times.chunk_by(|a, b| number(a) == number(b)) {
        for time in one {
            let hour = (((time - cut).rem_euclid(period) / HOUR) as usize).min(hours.len() - 1);
            // The root keeps one burst from setting the cycle.
            hours[hour] += (one.len() as f64).sqrt().recip();
        }
    }
    // No hour is ruled out, and a few edges make no cycle.
    let even = 0.02 + 10.0 / (times.len() as f64 + 10.0);
    let (total, count) = (hours.iter().sum::<f64>().max(f64::MIN_POSITIVE), hours.len() as f64);
    let mut before = vec![0.0];
    hours.iter().for_each(|own| before.push(before[before.len() - 1] + own / total + even / count));
    let whole = before[hours.len()];
    before.into_iter().map(|share| share / whole).collect()
}
