//! The opportunities in a time without change in the rates. Their number is Poisson, and their
//! times do not matter.

use rand::{Rng, RngExt};
use rand_distr::{Beta, Poisson};
use tieflow_stats::Stream;

use super::clock::{Clock, Turn};

/// So many are drawn at once, which spares a ministep the wait for its own.
const BATCH: usize = 32;
/// Of a random word, these bits place the choice, and the rest the opportunity.
const CHOICE_BITS: u32 = f32::MANTISSA_DIGITS;

#[derive(Default)]
pub(super) struct Stretch {
    end: f64,
    count: u64,
    /// Those that are not yet drawn.
    undrawn: u64,
    /// Each with a uniform number for its choice.
    batch: [(Turn, f32); BATCH],
    /// Those of the batch that were taken, that may be, and that were drawn.
    taken: usize,
    open: usize,
    drawn: usize,
}

impl Stretch {
    /// Draws how many opportunities come before `end`, if the rates stay as they are.
    pub fn new(clock: &Clock, end: f64, stream: &mut Stream) -> Self {
        let mean = (clock.total * (end - clock.time)).min(Poisson::<f64>::MAX_LAMBDA);
        let count = Poisson::new(mean).map_or(0, |law| stream.sample(law) as u64);
        Self { end, count, undrawn: count, ..Self::default() }
    }

    /// The next opportunity of the batch. The time stays at the start of the stretch.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(Turn, f32)> {
        (self.taken < self.open).then(|| {
            self.taken += 1;
            self.batch[(self.taken - 1) % BATCH]
        })
    }

    /// Who acts after the last that was taken, if that is drawn.
    #[inline(always)]
    pub fn next_actor(&self) -> Option<usize> {
        (self.taken < self.open).then(|| self.batch[self.taken % BATCH].0.actor)
    }

    /// Lets no more be taken.
    pub fn close(&mut self) {
        self.open = self.taken;
    }

    /// Draws the next batch, once all of the last are taken. If none is left, it moves the clock to
    /// the end instead, and returns false.
    #[inline(always)]
    pub fn refill(&mut self, clock: &mut Clock, stream: &mut Stream) -> bool {
        clock.count_all(self.batch[..self.taken].iter().map(|own| own.0));
        let size = self.undrawn.min(BATCH as u64) as usize;
        let unit = |bits: u32| 0.5_f64.powi(bits as i32);
        for drawn in &mut self.batch[..size] {
            let word = stream.next_u64();
            let turn = clock.locate((word >> CHOICE_BITS) as f64 * unit(64 - CHOICE_BITS));
            *drawn = (turn, (word % (1 << CHOICE_BITS)) as f32 * unit(CHOICE_BITS) as f32);
        }
        (self.taken, self.open, self.drawn) = (0, size, size);
        self.undrawn -= size as u64;
        if size == 0 {
            clock.move_to(self.end);
        }
        size > 0
    }

    /// Moves the clock to the last opportunity that was taken. Given their number, the times are
    /// uniform, so the `k`th has a beta distribution.
    pub fn stop(&self, clock: &mut Clock, stream: &mut Stream) {
        clock.count_all(self.batch[..self.taken].iter().map(|own| own.0));
        let left = self.undrawn + (self.drawn - self.taken) as u64;
        let share = Beta::new((self.count - left) as f64, left as f64 + 1.0);
        let share = share.map_or(0.0, |law| stream.sample(law));
        clock.move_to(clock.time + (self.end - clock.time) * share);
    }
}
