//! A history, laid out for the sampler.

use std::ops::Range;

use tieflow_graph::WeightedGraph;

use crate::history::History;
use crate::links::{self, Friends, Pair, merge, weights};
use crate::model::Model;

/// A step in which a pair has a link, before or after. In any other step, the pair is *idle*.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub pair: Pair,
    pub old: u64,
    pub new: u64,
}

impl Change {
    /// The log odds of a meeting, for two actors in one context who meet with probability `p`.
    pub fn log_odds(&self, model: &Model, p: f64) -> f64 {
        let [apart, met] = [false, true].map(|met| model.mean_weight(self.old, met));
        let fit = if self.new == 0 { 0.0 } else { self.new as f64 * (met / apart).ln() };
        if fit == f64::INFINITY { fit } else { fit + apart - met + (p / (1.0 - p)).ln() }
    }
}

/// The steps between two redraws.
pub(super) struct Block {
    /// For each actor who arrives by its end, the steps of it in which that actor is present.
    pub stay: Vec<u32>,
    /// By pair and then by step, without those of entry pairs.
    pub changes: Vec<Change>,
    /// The pairs that have any.
    pub graph: WeightedGraph,
    /// Its places in [`Data::entrants`].
    pub entrants: Range<usize>,
}

impl Block {
    /// Each pair that has changes, with them.
    pub fn pairs(&self) -> impl Iterator<Item = ([usize; 2], &[Change])> {
        self.changes.chunk_by(|a, b| a.pair == b.pair).map(|run| (run[0].pair.actors(), run))
    }
}

/// A newcomer who can be introduced. In that step, it makes an *entry pair* with each earlier actor.
pub(super) struct Entrant {
    pub actor: usize,
    /// The number of earlier actors.
    pub earlier: usize,
    /// Those of them with whom it got a link, ascending.
    pub born: Vec<usize>,
    /// The place in [`Data::friends`] of the links before its step.
    pub friends: usize,
}

pub(crate) struct Data {
    pub(super) actors: usize,
    pub(super) blocks: Vec<Block>,
    pub(super) entrants: Vec<Entrant>,
    pub(super) friends: Vec<Friends>,
    /// The sum of the entry pairs' weights.
    pub(super) entry_weight: f64,
}

impl Data {
    pub fn new(history: &History, model: &Model) -> Self {
        let mut data = Self {
            actors: history.ids.len(),
            blocks: Vec::new(),
            entrants: Vec::new(),
            friends: Vec::new(),
            entry_weight: 0.0,
        };
        let steps: Vec<_> = (1..=history.steps()).collect();
        for steps in steps.chunk_by(|&a, &b| history.block(model, a) == history.block(model, b)) {
            let (mut changes, first_entrant) = (Vec::new(), data.entrants.len());
            steps.iter().for_each(|&step| data.add_step(history, model, step, &mut changes));
            changes.sort_by_key(|change: &Change| change.pair);
            let (first, last) = (steps[0], steps[steps.len() - 1]);
            let stay = |actor| (last + 1 - history.arrival(actor).max(first)) as u32;
            data.blocks.push(Block {
                stay: (0..history.present[last]).map(stay).collect(),
                graph: links::graph(history.present[last], changes.iter().map(|c| c.pair)),
                changes,
                entrants: first_entrant..data.entrants.len(),
            });
        }
        data
    }

    /// The number of earlier actors with whom an actor makes entry pairs in this block.
    pub(super) fn earlier(&self, block: &Block, actor: usize) -> usize {
        let entrants = &self.entrants[block.entrants.clone()];
        entrants.binary_search_by_key(&actor, |e| e.actor).map_or(0, |k| entrants[k].earlier)
    }

    /// All with whom an actor makes an entry pair in this block.
    pub(super) fn entry_partners(
        &self,
        block: &Block,
        actor: usize,
    ) -> impl Iterator<Item = usize> {
        let entrants = &self.entrants[block.entrants.clone()];
        let later = &entrants[entrants.partition_point(|entrant| entrant.earlier <= actor)..];
        (0..self.earlier(block, actor)).chain(later.iter().map(|entrant| entrant.actor))
    }

    fn add_step(
        &mut self,
        history: &History,
        model: &Model,
        step: usize,
        changes: &mut Vec<Change>,
    ) {
        let (earlier, present) = (history.present[step - 1], history.present[step]);
        let (before, first) = (&history.links[step - 1], self.entrants.len());
        // Without links nobody is introduced, and a newcomer's pairs are like any others.
        let has_entrants = model.triadic && earlier < present && !before.is_empty();
        if has_entrants {
            let friends = self.friends.len();
            let entrant = |actor| Entrant { actor, earlier, born: Vec::new(), friends };
            self.entrants.extend((earlier..present).map(entrant));
            self.friends.push(Friends::new(before, earlier, |_| true));
        }
        for (pair, old, new) in merge(weights(before), weights(&history.links[step])) {
            match pair.actors() {
                [a, b] if has_entrants && a < earlier && b >= earlier => {
                    self.entrants[first + b - earlier].born.push(a);
                    self.entry_weight += new as f64;
                }
                _ => changes.push(Change { pair, old, new }),
            }
        }
    }
}
