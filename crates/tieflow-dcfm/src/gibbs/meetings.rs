//! Meetings given the contexts. Only their counts are kept, which is all that the parameters need.

use ndarray::Array2;
use rand_distr::{Binomial, Distribution};

use super::data::{Block, Data};
use super::{Chain, happens};
use crate::links::Pair;

/// The sufficient statistics of a Poisson rate.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    /// The sum of the new weights.
    pub weight: f64,
    /// The sum of what the rate multiplied.
    pub exposure: f64,
}

/// What one draw of all meetings says about the parameters.
pub(super) struct MeetingCounts {
    pub high: Counts,
    pub low: Counts,
    /// Each actor's meetings, without introductions.
    pub meetings: Vec<f64>,
    /// The steps that each pair spent in one context, below the diagonal.
    pub together: Array2<u32>,
    /// Those in which it did not meet, on both sides of the diagonal.
    pub misses: Array2<u32>,
    /// Those in which it was idle and no entry pair, below the diagonal.
    idle: Array2<u32>,
}

impl MeetingCounts {
    /// A tally without any meeting yet.
    pub fn new(together: Array2<u32>) -> Self {
        Self {
            high: Counts::default(),
            low: Counts::default(),
            meetings: vec![0.0; together.nrows()],
            misses: &together + &together.t(),
            idle: together.clone(),
            together,
        }
    }

    /// Notes a step that a pair spent together, and whose meeting is drawn by itself.
    pub fn observed(&mut self, pair: Pair) {
        let [a, b] = pair.actors();
        self.idle[[b, a]] -= 1;
    }

    /// Notes that a pair met in some of its steps together.
    pub fn met(&mut self, pair: Pair, times: u32) {
        let [a, b] = pair.actors();
        for (ego, alter) in [(a, b), (b, a)] {
            self.meetings[ego] += f64::from(times);
            self.misses[[ego, alter]] -= times;
        }
    }
}

impl Chain {
    pub(super) fn draw_meetings(&mut self, data: &Data) -> MeetingCounts {
        let mut tally = MeetingCounts::new(self.steps_together(data));
        tally.high.weight = data.entry_weight;
        for (number, block) in data.blocks.iter().enumerate() {
            self.draw_changes(block, number, &mut tally);
            block
                .entrants
                .clone()
                .for_each(|place| self.draw_entry(data, number, place, &mut tally));
        }
        // A pair's idle steps are all alike, so their meetings without a birth are one binomial draw.
        let no_birth_chance = self.model.no_birth_chance();
        for (a, b) in (0..data.actors).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (steps, p) = (tally.idle[[a, b]], self.meeting_chance(a, b));
            if steps > 0
                && let Ok(times) = Binomial::new(
                    steps.into(),
                    p * no_birth_chance / (1.0 - p + p * no_birth_chance),
                )
            {
                let times = times.sample(&mut self.stream) as u32;
                tally.met(Pair::new(a, b), times);
                tally.high.exposure += f64::from(times) * self.model.epsilon;
            }
        }
        tally
    }

    fn steps_together(&self, data: &Data) -> Array2<u32> {
        let mut together = Array2::zeros((data.actors, data.actors));
        let mut members = vec![Vec::new(); self.model.contexts];
        for (block, contexts) in data.blocks.iter().zip(&self.contexts) {
            members.iter_mut().for_each(Vec::clear);
            for (actor, (&context, &stay)) in contexts.iter().zip(&block.stay).enumerate() {
                let (earlier, mut row) = (&mut members[context as usize], together.row_mut(actor));
                earlier.iter().for_each(|&other: &usize| row[other] += stay);
                earlier.push(actor);
            }
        }
        together
    }

    fn draw_changes(&mut self, block: &Block, number: usize, tally: &mut MeetingCounts) {
        for change in &block.changes {
            let ([a, b], contexts) = (change.pair.actors(), &self.contexts[number]);
            let mut met = false;
            if contexts[a] == contexts[b] {
                met = happens(
                    change.log_odds(&self.model, self.meeting_chance(a, b)),
                    &mut self.stream,
                );
                tally.observed(change.pair);
                tally.met(change.pair, met.into());
            }
            let (counts, added) =
                if met { (&mut tally.high, self.model.epsilon) } else { (&mut tally.low, 0.0) };
            counts.weight += change.new as f64;
            counts.exposure += change.old.min(self.model.weight_cap) as f64 + added;
        }
    }
}
