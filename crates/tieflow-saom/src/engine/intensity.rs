//! Rates that differ between actors by rate effects.

use super::aliases::Aliases;
use crate::effects::rate::{RateEffect, Reads};
use crate::state::State;

/// Each actor's rate as a multiple of the basic one, which is its *weight*.
///
/// Weights are the leaves of a binary tree of sums, so that changing one and drawing an actor both
/// take logarithmic time, and no rounding error builds up.
pub(super) struct Intensity<'p> {
    effects: &'p [RateEffect],
    theta: &'p [f64],
    /// The index of the first leaf. Node 1 is the root, and node `k` has children `2k` and `2k + 1`.
    leaves: usize,
    /// For each node, the sum of the weights, then of the weights times each effect's values.
    sums: Vec<f64>,
    /// Quicker to draw from, but only of use until a weight changes.
    aliases: Aliases,
    has_aliases: bool,
    /// By actor and effect.
    values: Vec<f64>,
    /// Whether each actor gets opportunities at all.
    open: Vec<bool>,
    /// No weight is greater, so that extreme parameters cannot stall a simulation.
    most: f64,
    /// Whether any value can change during a period.
    pub varies: bool,
}

impl<'p> Intensity<'p> {
    pub fn new(effects: &'p [RateEffect], theta: &'p [f64], actors: usize) -> Self {
        let leaves = actors.next_power_of_two();
        Self {
            effects,
            theta,
            leaves,
            sums: vec![0.0; 2 * leaves * (1 + effects.len())],
            aliases: Aliases::default(),
            has_aliases: false,
            values: vec![0.0; actors * effects.len()],
            open: vec![false; actors],
            most: 1.0,
            varies: effects.iter().any(|effect| effect.reads != Reads::Nothing),
        }
    }

    pub fn reset(&mut self, state: &State, present: &[usize], most: f64) {
        self.most = most;
        self.open.fill(false);
        present.iter().for_each(|&actor| self.open[actor] = true);
        for actor in 0..self.open.len() {
            self.read(state, actor);
            self.write_leaf(actor);
        }
        (1..self.leaves).rev().for_each(|node| self.add_children(node));
        self.has_aliases = !self.varies;
        if self.has_aliases {
            let weights =
                self.sums.chunks(1 + self.effects.len()).skip(self.leaves).take(self.open.len());
            self.aliases.fill(weights.map(|leaf| leaf[0]), self.sums[1 + self.effects.len()]);
        }
    }

    /// Follows a change of the tie from an actor to an alter or, without one, of the actor's score.
    pub fn follow(&mut self, state: &State, actor: usize, alter: Option<usize>) {
        self.refresh(state, actor);
        alter.into_iter().for_each(|alter| self.refresh(state, alter));
        let effects = self.effects;
        for (k, effect) in effects.iter().enumerate() {
            if effects[..k].iter().all(|earlier| earlier.reads != effect.reads) {
                effect
                    .reads
                    .visit_others(state, (actor, alter), |other| self.refresh(state, other));
            }
        }
    }

    /// Follows a change that may have altered an actor's values.
    fn refresh(&mut self, state: &State, actor: usize) {
        if actor < self.open.len() && self.read(state, actor) {
            self.write_branch(actor);
        }
    }

    /// Starts or ends an actor's opportunities.
    pub fn set_open(&mut self, actor: usize, is_open: bool) {
        (self.open[actor], self.has_aliases) = (is_open, false);
        self.write_branch(actor);
    }

    fn write_branch(&mut self, actor: usize) {
        self.write_leaf(actor);
        let ancestors =
            std::iter::successors(Some((self.leaves + actor) / 2), |node| Some(node / 2));
        ancestors.take_while(|&node| node > 0).for_each(|node| self.add_children(node));
    }

    /// Reads an actor's values, and returns whether any is new.
    fn read(&mut self, state: &State, actor: usize) -> bool {
        let values = &mut self.values[actor * self.effects.len()..];
        self.effects.iter().zip(values).fold(false, |changed, (effect, old)| {
            let new = (effect.value)(state, actor);
            changed | (std::mem::replace(old, new) != new)
        })
    }

    fn write_leaf(&mut self, actor: usize) {
        let count = self.effects.len();
        let values = &self.values[actor * count..][..count];
        let log: f64 = values.iter().zip(self.theta).map(|(value, theta)| value * theta).sum();
        let weight = if self.open[actor] { log.exp().min(self.most) } else { 0.0 };
        let leaf = &mut self.sums[(self.leaves + actor) * (1 + count)..];
        leaf[0] = weight;
        leaf[1..].iter_mut().zip(values).for_each(|(sum, value)| *sum = weight * value);
    }

    fn add_children(&mut self, node: usize) {
        let width = 1 + self.effects.len();
        for k in 0..width {
            self.sums[node * width + k] =
                self.sums[2 * node * width + k] + self.sums[(2 * node + 1) * width + k];
        }
    }

    #[inline]
    fn weight_of(&self, node: usize) -> f64 {
        self.sums[node * (1 + self.effects.len())]
    }

    pub fn weight(&self, actor: usize) -> f64 {
        self.weight_of(self.leaves + actor)
    }

    pub fn total(&self) -> f64 {
        self.weight_of(1)
    }

    /// The sum of the weights times each effect's values.
    pub fn weighted_values(&self) -> &[f64] {
        &self.sums[self.effects.len() + 2..][..self.effects.len()]
    }

    pub fn values(&self, actor: usize) -> &[f64] {
        &self.values[actor * self.effects.len()..][..self.effects.len()]
    }

    /// The actor at a point in `[0, 1]`. It never has weight zero, unless all do.
    #[inline(always)]
    pub fn locate(&self, point: f64) -> usize {
        if self.has_aliases {
            self.aliases.locate(point)
        } else {
            self.descend(point * self.total())
        }
    }

    fn descend(&self, mut point: f64) -> usize {
        let mut node = 1;
        while node < self.leaves {
            let left = self.weight_of(2 * node);
            let goes_right = (point >= left) & (self.weight_of(2 * node + 1) > 0.0);
            point -= left * f64::from(goes_right);
            node = 2 * node + usize::from(goes_right);
        }
        node - self.leaves
    }
}
