//! The blocks in which an actor is away, and meets nobody.
//!
//! Without them, a day off would look like a move to the quietest context.

use rand::RngExt;

use super::Chain;
use super::actors::Pass;
use super::parameters::share;
use super::series::{dot, powers, tiers};
use super::start::HELD_SWEEPS;

/// The odds on being away in a block are at most e to this power.
const LARGEST_LOG_ODDS: f64 = 200.0;

impl Chain {
    pub(super) fn is_away(&self, block: usize, actor: usize) -> bool {
        self.away.get(block).is_some_and(|away| away[actor])
    }

    pub(super) fn draws_absence(&self) -> bool {
        !self.away.is_empty() && self.sweeps >= HELD_SWEEPS
    }

    /// The likelihood of being away over that of being there, in each of an actor's blocks.
    fn weigh_absence(&self, pass: &Pass, actor: usize, odds: &mut Vec<f64>) {
        let (data, beta, first) = (pass.data, self.friendliness[actor], self.arrival(actor));
        odds.clear();
        odds.resize(self.contexts.len() - first, 0.0);
        let depth = tiers(beta * pass.reach).min(pass.sums.tiers());
        for (tier, powers) in powers(beta).take(depth).enumerate() {
            for segment in data.stay(actor).filter(|&segment| tier < pass.depths[segment]) {
                let block = data.segments[segment].block;
                let idle = pass.idle_in(self.contexts[block][actor], tier, segment);
                odds[block - first] += dot(&powers, &idle);
            }
        }
        odds.iter_mut().for_each(|log| *log = log.min(LARGEST_LOG_ODDS).exp());
        for change in &data.by_actor[actor] {
            let (step, other) = (change.step as usize, change.actors[1] as usize);
            let (block, odds) = (data.blocks[step], &mut odds[data.blocks[step] - first]);
            if *odds > 0.0 && !self.is_away(block, other) {
                let term = pass
                    .evidence
                    .term(change, self.activity[step] * beta * self.friendliness[other]);
                let factor = if self.is_shared(data, change) { 1.0 } else { self.model.crossing };
                *odds = (*odds * term.at(0.0) / term.at(factor)).min(f64::MAX / 2.0);
            }
        }
    }

    /// Filters forwards and samples backwards, given the actor's contexts.
    pub(super) fn draw_absence(&mut self, pass: &Pass, actor: usize, chances: &mut Vec<f64>) {
        self.weigh_absence(pass, actor, chances);
        let ([leave, remain], mut before) = (self.departure, 0.0);
        for chance in chances.iter_mut() {
            let prior = (1.0 - before) * leave + before * remain;
            before = prior * *chance / (prior * *chance + (1.0 - prior));
            *chance = before;
        }
        let mut later = [1.0; 2];
        for (block, &chance) in self.away.iter_mut().rev().zip(chances.iter().rev()) {
            let [there, away] = [(1.0 - chance) * later[0], chance * later[1]];
            block[actor] = self.stream.random::<f64>() * (there + away) < away;
            later = self.departure.map(|p| if block[actor] { p } else { 1.0 - p });
        }
    }

    /// Both chances have a uniform prior. An actor counts as there before it arrives.
    pub(super) fn draw_departure(&mut self) {
        let (mut counts, mut before) = ([[0; 2]; 2], &[][..]);
        for block in &self.away {
            for (actor, &is_away) in block.iter().enumerate() {
                counts[usize::from(before.get(actor) == Some(&true))][usize::from(is_away)] += 1;
            }
            before = block;
        }
        self.departure = counts.map(|[there, away]| share(away, there, &mut self.stream));
    }
}
