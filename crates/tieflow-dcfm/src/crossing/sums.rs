//! The powers of friendliness, summed by segment and context.

use std::array::from_fn;

use super::Chain;
use super::data::Data;
use super::series::{Tier, add, powers, tiers, times};

pub(super) struct Sums {
    /// The contexts, and two more: for everyone's squares, and for everyone.
    width: usize,
    /// By tier, and then by segment and context.
    cells: Vec<Vec<Tier>>,
}

/// (β_i β_j)^m summed over the pairs of one segment, by tier.
pub(super) struct PairSums {
    pub within: Vec<Tier>,
    pub across: Vec<Tier>,
}

impl Sums {
    pub fn new(chain: &Chain, data: &Data) -> Self {
        let mut sums = Self { width: chain.model.contexts + 2, cells: Vec::new() };
        (0..chain.friendliness.len()).for_each(|actor| sums.count(chain, data, actor, 1.0));
        sums
    }

    pub fn tiers(&self) -> usize {
        self.cells.len()
    }

    /// The sums of each context, and last that of everyone who is not away.
    pub fn of(&self, tier: usize, segment: usize) -> &[Tier] {
        &self.cells[tier][segment * self.width..][..self.width]
    }

    /// Adds an actor, or with the `sign` -1 takes it out.
    pub fn count(&mut self, chain: &Chain, data: &Data, actor: usize, sign: f64) {
        let (beta, stay) = (chain.friendliness[actor], data.stay(actor));
        for (tier, powers) in powers(beta).take(tiers(beta)).enumerate() {
            if tier == self.cells.len() {
                self.cells.push(vec![[0.0; 8]; data.segments.len() * self.width]);
            }
            let term = powers.map(|power| sign * power);
            let square = times(&term, &powers);
            let rows = self.cells[tier].chunks_exact_mut(self.width).zip(&data.segments);
            for (row, segment) in
                rows.skip(stay.start).filter(|(_, own)| !chain.is_away(own.block, actor))
            {
                add(&mut row[chain.contexts[segment.block][actor] as usize], &term);
                add(&mut row[self.width - 2], &square);
                add(&mut row[self.width - 1], &term);
            }
        }
    }

    pub fn pairs(&self, data: &Data) -> Vec<PairSums> {
        let of_segment = |segment: usize| {
            let of_tier = |tier: usize| -> (Tier, Tier) {
                let (contexts, rest) = self.of(tier, segment).split_at(self.width - 2);
                let (own, all, mut squares) = (&rest[0], &rest[1], [0.0; 8]);
                contexts.iter().for_each(|sum| add(&mut squares, &times(sum, sum)));
                // The square of a sum also pairs each actor with itself.
                let within = from_fn(|m| (squares[m] - own[m]) / 2.0);
                (within, from_fn(|m| (all[m] * all[m] - squares[m]) / 2.0))
            };
            let (within, across) = (0..self.tiers()).map(of_tier).unzip();
            PairSums { within, across }
        };
        (0..data.segments.len()).map(of_segment).collect()
    }
}
