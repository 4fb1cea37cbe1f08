//! A history, laid out by actor and by step.

use std::collections::HashMap;
use std::ops::Range;

use tieflow_stats::{Cancelled, Run};

use super::series::complement;
use crate::history::History;
use crate::links::{merge, weights};
use crate::model::Model;

/// A step in which a pair has a link, before or after. In any other step, the pair is *idle*.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub actors: [u32; 2],
    pub step: u32,
    /// Its place in [`Data::kinds`].
    pub kind: u32,
}

/// The changes from one weight to another.
pub(super) struct Kind {
    pub old: u64,
    pub new: u64,
    pub count: f64,
}

/// Steps of one block with the same actors.
pub(super) struct Segment {
    pub steps: Range<usize>,
    pub block: usize,
    pub actors: usize,
}

pub(crate) struct Data {
    /// Whether each step has an activity of its own.
    pub(super) varies: bool,
    /// 1 if the start has a block to itself, which comes before the history's.
    pub(super) extra_blocks: usize,
    /// By step from 0.
    pub(super) blocks: Vec<usize>,
    pub(super) segments: Vec<Segment>,
    /// The first kind is a link of the start.
    pub(super) kinds: Vec<Kind>,
    pub(super) by_step: Vec<Vec<Change>>,
    /// Each actor's changes in order of time, with that actor first.
    pub(super) by_actor: Vec<Vec<Change>>,
}

impl Data {
    /// If the activity `varies`, the start is a step too, in which the linked pairs are those who met.
    pub fn new(
        history: &History,
        model: &Model,
        varies: bool,
        run: &Run,
    ) -> Result<Self, Cancelled> {
        let has_start = varies && (history.start > 0 || !history.links[0].is_empty());
        let extra_blocks =
            usize::from(has_start && history.start.checked_rem(model.switch_every) == Some(0));
        let later = (1..=history.steps()).map(|step| extra_blocks + history.block(model, step));
        let mut data = Self {
            varies,
            extra_blocks,
            blocks: std::iter::once(0).chain(later).collect(),
            segments: Vec::new(),
            kinds: vec![Kind { old: 0, new: 0, count: 0.0 }],
            by_step: vec![Vec::new(); history.links.len()],
            by_actor: vec![Vec::new(); history.ids.len()],
        };
        let mut kinds = HashMap::new();
        for step in usize::from(!has_start)..=history.steps() {
            run.check()?;
            let (block, actors) = (data.blocks[step], history.present[step]);
            match data.segments.last_mut() {
                Some(last) if (last.block, last.actors) == (block, actors) => last.steps.end += 1,
                _ => data.segments.push(Segment { steps: step..step + 1, block, actors }),
            }
            let before = if step == 0 { &[][..] } else { &history.links[step - 1] };
            for (pair, old, new) in merge(weights(before), weights(&history.links[step])) {
                let mut kind = 0;
                if step > 0 {
                    kind = *kinds.entry((old, new)).or_insert_with(|| {
                        data.kinds.push(Kind { old, new, count: 0.0 });
                        data.kinds.len() - 1
                    });
                    data.kinds[kind].count += 1.0;
                }
                let [a, b] = pair.actors().map(|actor| actor as u32);
                let change = Change { actors: [a, b], step: step as u32, kind: kind as u32 };
                data.by_step[step].push(change);
                data.by_actor[a as usize].push(change);
                data.by_actor[b as usize].push(Change { actors: [b, a], ..change });
            }
        }
        Ok(data)
    }

    /// The segments in which an actor is present.
    pub(super) fn stay(&self, actor: usize) -> Range<usize> {
        self.segments.partition_point(|segment| segment.actors <= actor)..self.segments.len()
    }

    pub(super) fn births<'a>(&self, changes: &'a [Change]) -> impl Iterator<Item = &'a Change> {
        changes.iter().filter(|change| self.kinds[change.kind as usize].old == 0)
    }
}

/// What the weights say about meetings, under some rates.
pub(super) struct Evidence {
    /// By kind, the likelihoods without and with a meeting, over the larger.
    likelihoods: Vec<[f64; 2]>,
    /// The logarithm of the larger, summed over the changes.
    pub log_scale: f64,
    /// The chance that a meeting of unlinked actors gives them a link.
    pub birth_chance: f64,
}

impl Evidence {
    pub fn new(data: &Data, model: &Model) -> Self {
        let (mut likelihoods, mut log_scale) = (vec![[0.0, 1.0]], 0.0);
        for &Kind { old, new, count } in &data.kinds[1..] {
            // Poisson's, over that of a mean of `new`, which keeps the digits of large weights.
            let logs = [false, true].map(|met| match (model.mean_weight(old, met), new as f64) {
                (mean, 0.0) => -mean,
                (mean, new) => new * (mean / new).ln() + (new - mean),
            });
            let larger = logs[0].max(logs[1]);
            likelihoods.push(logs.map(|log| (log - larger).exp()));
            log_scale += count * larger;
        }
        Self { likelihoods, log_scale, birth_chance: 1.0 - model.no_birth_chance() }
    }

    pub fn birth_chance_in(&self, step: usize) -> f64 {
        if step == 0 { 1.0 } else { self.birth_chance }
    }

    /// A change whose pair meets with `chance` times some factor.
    pub fn term(&self, change: &Change, chance: f64) -> Term {
        let [apart, met] = self.likelihoods[change.kind as usize];
        let birth = self.birth_chance_in(change.step as usize) * chance;
        Term { apart, slope: (met - apart) * chance, birth }
    }
}

/// The series count every pair as idle. This puts a change in the place of one such step.
#[derive(Clone, Copy)]
pub(super) struct Term {
    apart: f64,
    slope: f64,
    birth: f64,
}

impl Term {
    /// The likelihood of the change over that of an idle step.
    pub fn at(&self, factor: f64) -> f64 {
        (self.apart + self.slope * factor) / complement(self.birth * factor)
    }
}
