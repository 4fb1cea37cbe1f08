//! One draw of the posterior, from either sampler.

use std::ops::Range;

use crate::history::History;
use crate::model::Model;

/// All that is needed to simulate from one draw.
#[derive(Clone, Default)]
pub(crate) struct State {
    pub model: Model,
    pub friendliness: Vec<f64>,
    /// By step from 0, or empty if it is always 1.
    pub activity: Vec<f64>,
    /// By block and actor.
    pub contexts: Vec<Vec<u32>>,
    /// Likewise, or empty if nobody is ever away.
    pub away: Vec<Vec<bool>>,
    /// Whether the links of the start count as its meetings.
    pub has_start: bool,
    /// 1 if the start has a block to itself, which comes before the history's.
    pub extra_blocks: usize,
}

impl State {
    pub fn activity(&self, step: usize) -> f64 {
        self.activity.get(step).copied().unwrap_or(1.0)
    }

    pub fn is_away(&self, block: usize, actor: usize) -> bool {
        self.away.get(block).is_some_and(|away| away[actor])
    }

    /// The share of the actors' blocks that they spend away.
    pub fn absence(&self) -> f64 {
        let away = self.away.iter().flatten().filter(|&&is_away| is_away).count();
        away as f64 / self.contexts.iter().map(Vec::len).sum::<usize>() as f64
    }

    /// The first step whose contexts the data show.
    pub fn first_step(&self) -> usize {
        usize::from(!self.has_start)
    }

    /// An actor's steps from then on.
    pub fn steps_of(&self, history: &History, actor: usize) -> usize {
        history.steps() + 1 - history.arrival(actor).max(self.first_step())
    }

    /// The block of a step from 0.
    pub fn block(&self, history: &History, step: usize) -> usize {
        if step == 0 { 0 } else { self.extra_blocks + history.block(&self.model, step) }
    }

    /// The steps from the first, in runs that have one block and the same actors.
    pub fn segments(&self, history: &History) -> impl Iterator<Item = Range<usize>> {
        self.has_start.then_some(0..1).into_iter().chain(history.segments(&self.model))
    }
}
