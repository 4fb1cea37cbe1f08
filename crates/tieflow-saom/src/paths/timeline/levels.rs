//! A whole number for each actor, such as a score or a degree, at all times of a period.

use crate::paths::chain::{END, Time};
use crate::paths::presence::{Span, covers};

/// A bucket of time has about this many jumps, unless there would be more than the most buckets.
const BUCKET: f64 = 8.0;
const MOST_BUCKETS: usize = 64;

#[derive(Clone, Copy)]
struct Jump {
    time: Time,
    actor: u32,
    rise: i16,
}

pub(in crate::paths) struct Levels {
    /// For each bucket, all actors' levels as it begins.
    rows: Vec<u16>,
    shift: u32,
    /// Both in order of time.
    by_bucket: Vec<Vec<Jump>>,
    by_actor: Vec<Vec<Jump>>,
}

impl Levels {
    pub fn new(start: Vec<u16>, expected_jumps: f64) -> Self {
        let buckets =
            ((expected_jumps / BUCKET) as usize).clamp(1, MOST_BUCKETS).next_power_of_two();
        Self {
            rows: start.repeat(buckets),
            shift: END.ilog2() - buckets.ilog2(),
            by_bucket: vec![Vec::new(); buckets],
            by_actor: vec![Vec::new(); start.len()],
        }
    }

    #[inline]
    pub fn at(&self, actor: usize, time: Time) -> usize {
        let rises = self.by_actor[actor].iter().map(|jump| jump.rise * i16::from(jump.time < time));
        self.rows[actor].wrapping_add_signed(rises.sum()).into()
    }

    /// Writes everyone's level at a time.
    #[inline]
    pub fn fill(&self, time: Time, row: &mut [u16]) {
        let bucket = (time.min(END - 1) >> self.shift) as usize;
        row.copy_from_slice(&self.rows[bucket * row.len()..][..row.len()]);
        for jump in self.by_bucket[bucket].iter().take_while(|jump| jump.time < time) {
            row[jump.actor as usize] = row[jump.actor as usize].wrapping_add_signed(jump.rise);
        }
    }

    /// Cuts a span into the parts in which an actor's level is constant, each with that level.
    #[inline]
    pub fn stretches(&self, actor: usize, span: Span) -> impl Iterator<Item = (Span, usize)> {
        let jumps = self.by_actor[actor].iter().filter(move |jump| covers(span, jump.time));
        let (mut from, mut level) = (span[0], self.at(actor, span[0] + 1));
        jumps.map(|jump| (jump.time, jump.rise)).chain([(span[1], 0)]).map(move |(time, rise)| {
            let stretch = ([from, time], level);
            (from, level) = (time, level.wrapping_add_signed(rise.into()));
            stretch
        })
    }

    /// Adds to an actor's level throughout a span.
    pub fn raise(&mut self, actor: usize, [from, to]: Span, rise: isize) {
        let (rise, actors) = (rise as i16, self.by_actor.len());
        let first = if from == 0 { 0 } else { (from >> self.shift) as usize + 1 };
        for bucket in first..=(to.min(END - 1) >> self.shift) as usize {
            let level = &mut self.rows[bucket * actors + actor];
            *level = level.wrapping_add_signed(rise);
        }
        for (time, rise) in [(from, rise), (to, -rise)] {
            if 0 < time && time < END {
                let jump = Jump { time, actor: actor as u32, rise };
                merge(&mut self.by_bucket[(time >> self.shift) as usize], jump);
                merge(&mut self.by_actor[actor], jump);
            }
        }
    }
}

#[inline]
fn merge(jumps: &mut Vec<Jump>, new: Jump) {
    let place = jumps.partition_point(|jump| (jump.time, jump.actor) < (new.time, new.actor));
    match jumps.get_mut(place).filter(|old| (old.time, old.actor) == (new.time, new.actor)) {
        Some(old) if old.rise == -new.rise => drop(jumps.remove(place)),
        Some(old) => old.rise += new.rise,
        None => jumps.insert(place, new),
    }
}
