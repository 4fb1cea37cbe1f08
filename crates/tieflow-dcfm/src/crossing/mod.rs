//! The sampler for actors who also meet across contexts. `docs/dcfm.md` gives each conditional.
//!
//! No birth forces a shared context here, so actors move one at a time, each with its whole history. A
//! sweep visits the pairs that have links, and takes the rest from sums by context.

mod absence;
mod actors;
mod data;
mod parameters;
mod series;
mod start;
mod sums;
#[cfg(test)]
mod validation;

use tieflow_stats::{Cancelled, Run, Stream};

use crate::gibbs::Known;
use crate::model::Model;
use crate::state::State;
use data::Change;
pub(crate) use data::Data;
pub(crate) use start::groups_by_window;

/// The state of one Markov chain.
pub(crate) struct Chain {
    model: Model,
    known: Known,
    friendliness: Vec<f64>,
    /// By step from 0.
    activity: Vec<f64>,
    /// By block and actor.
    contexts: Vec<Vec<u32>>,
    /// Likewise, or empty if nobody is ever away.
    away: Vec<Vec<bool>>,
    /// The chance of being away in a block, after one spent there and after one spent away.
    departure: [f64; 2],
    /// The contexts that each actor drew from its preferences, and did not just keep; ascending.
    draws: Vec<Vec<u32>>,
    /// As in [`State`].
    has_start: bool,
    extra_blocks: usize,
    /// The sweeps so far.
    sweeps: usize,
    /// The sweeps before any context changes.
    held_sweeps: usize,
    stream: Stream,
}

impl Chain {
    /// Updates everything once, under preferences that are flatter by `flatten` than the model's.
    pub fn sweep(&mut self, data: &Data, flatten: f64, run: &Run) -> Result<(), Cancelled> {
        let pairs = self.draw_actors(data, flatten, run)?;
        self.draw_parameters(data, &pairs);
        self.sweeps += 1;
        Ok(())
    }

    pub fn state(&self) -> State {
        State {
            model: self.model,
            friendliness: self.friendliness.clone(),
            activity: self.activity.clone(),
            contexts: self.contexts.clone(),
            away: self.away.clone(),
            has_start: self.has_start,
            extra_blocks: self.extra_blocks,
        }
    }

    fn is_shared(&self, data: &Data, change: &Change) -> bool {
        let contexts = &self.contexts[data.blocks[change.step as usize]];
        contexts[change.actors[0] as usize] == contexts[change.actors[1] as usize]
    }

    /// The factor that a pair's contexts and absence put on its chance of meeting.
    fn affinity(&self, data: &Data, change: &Change) -> f64 {
        match self.is_shared(data, change) {
            _ if self.is_either_away(data, change) => 0.0,
            true => 1.0,
            false => self.model.crossing,
        }
    }

    fn is_either_away(&self, data: &Data, change: &Change) -> bool {
        let block = data.blocks[change.step as usize];
        change.actors.iter().any(|&actor| self.is_away(block, actor as usize))
    }
}
