//! The rates and each actor's friendliness, given the meetings.

use rand::RngExt;
use rand::distr::Open01;
use rand_distr::{Distribution, Gamma};
use tieflow_stats::Stream;

use super::Chain;
use super::meetings::{Counts, MeetingCounts};

/// The shape and rate of the gamma prior on `gamma_high`.
pub(crate) const GAMMA_HIGH_PRIOR: [f64; 2] = [4.0, 2.0];
/// The same for `gamma_low`, whose prior is cut at 1.
pub(crate) const GAMMA_LOW_PRIOR: [f64; 2] = [2.0, 4.0];

impl Chain {
    pub(super) fn draw_rates(&mut self, high: Counts, low: Counts) {
        let posterior =
            |[shape, rate]: [f64; 2], seen: Counts| [shape + seen.weight, rate + seen.exposure];
        if !self.known.gamma_high {
            self.model.gamma_high = gamma(posterior(GAMMA_HIGH_PRIOR, high), &mut self.stream);
        }
        if !self.known.gamma_low {
            let [shape, rate] = posterior(GAMMA_LOW_PRIOR, low);
            // Keeping the old value past the cut is valid too, but mixes slowly if weights seldom fall.
            self.model.gamma_low = match gamma([shape, rate], &mut self.stream) {
                draw if draw < 1.0 => draw,
                _ => slice(self.model.gamma_low, &mut self.stream, |x| {
                    (shape - 1.0) * x.ln() - rate * x
                }),
            };
        }
    }

    pub(super) fn draw_friendliness(&mut self, tally: &MeetingCounts) {
        let mut missed = Vec::new();
        for (actor, misses) in tally.misses.outer_iter().enumerate() {
            let others = self.friendliness.iter().zip(misses).filter(|(_, steps)| **steps > 0);
            missed.clear();
            missed.extend(others.map(|(&other, &steps)| (other, f64::from(steps))));
            let [a, b] = [self.model.friend_a + tally.meetings[actor], self.model.friend_b];
            let log_density = |beta: f64| {
                let misses = missed.iter().map(|(other, steps)| steps * (1.0 - beta * other).ln());
                (a - 1.0) * beta.ln() + (b - 1.0) * (1.0 - beta).ln() + misses.sum::<f64>()
            };
            self.friendliness[actor] =
                slice(self.friendliness[actor], &mut self.stream, log_density);
        }
    }
}

pub(crate) fn gamma([shape, rate]: [f64; 2], stream: &mut Stream) -> f64 {
    Gamma::new(shape, rate.recip()).expect("the prior keeps both positive").sample(stream)
}

/// One step of slice sampling on (0, 1), shrinking from the whole interval (Neal 2003).
pub(crate) fn slice(
    current: f64,
    stream: &mut Stream,
    mut log_density: impl FnMut(f64) -> f64,
) -> f64 {
    let level = log_density(current) + stream.sample::<f64, _>(Open01).ln();
    let (mut low, mut high) = (0.0, 1.0);
    loop {
        let proposal = low + (high - low) * stream.random::<f64>();
        if proposal == current || proposal > 0.0 && proposal < 1.0 && log_density(proposal) > level
        {
            return proposal;
        }
        *(if proposal < current { &mut low } else { &mut high }) = proposal;
    }
}
