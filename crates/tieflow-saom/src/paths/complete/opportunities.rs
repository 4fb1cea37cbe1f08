//! The part of a path's likelihood that one variable's rates give.

use std::ops::Range;

use super::Expansion;
use crate::effects::rate::{RateEffect, Reads};
use crate::engine::Action;
use crate::model::Model;
use crate::paths::chain::{END, Time, share};
use crate::state::State;

/// An actor's *features* are a one and its value of each rate effect. Its rate is the exponential
/// of their product with the log basic rate and those effects' parameters.
pub(super) struct Opportunities {
    slots: Range<usize>,
    /// The total rate is the actors' total to this power: two under a pairwise rule, and else one.
    power: f64,
    /// The sum of the features of all who had an opportunity.
    counts: Vec<f64>,
    /// A length of time, and the rows of the actors who waited through it.
    waits: Vec<(f64, Range<usize>)>,
    /// Each is a number of actors, then their features.
    rows: Vec<f64>,
}

impl Opportunities {
    pub fn count(&self) -> f64 {
        self.counts[0] / self.power
    }

    /// The features and the total rate of each row of a wait.
    fn rates<'a>(
        &'a self,
        rows: &Range<usize>,
        (rate, effects): (f64, &'a [f64]),
    ) -> impl Iterator<Item = (&'a [f64], f64)> + use<'a> {
        self.rows[rows.clone()].chunks(1 + self.slots.len()).map(move |row| {
            let log: f64 = row[2..].iter().zip(effects).map(|(value, theta)| value * theta).sum();
            (&row[1..], row[0] * rate * log.exp())
        })
    }

    pub fn add_to(&self, expansion: &mut Expansion, values: &[f64], informs: bool) {
        let Expansion { log_likelihood, score, information } = expansion;
        let (first, power) = (self.slots.start, self.power);
        let values = (values[first], &values[self.slots.clone()][1..]);
        if self.counts[0] > 0.0 {
            *log_likelihood += self.counts[0] * values.0.ln();
            *log_likelihood +=
                self.counts[1..].iter().zip(values.1).map(|(c, v)| c * v).sum::<f64>();
        }
        let mut sums = vec![0.0; self.slots.len()];
        for (time, rows) in &self.waits {
            sums.fill(0.0);
            for (features, rate) in self.rates(rows, values) {
                sums.iter_mut().zip(features).for_each(|(sum, feature)| *sum += rate * feature);
            }
            // The derivative of the expected count to the actors' total rate.
            let slope = if power > 1.0 { 2.0 * time * sums[0] } else { *time };
            *log_likelihood -= slope * sums[0] / power;
            self.slots.clone().zip(&sums).for_each(|(k, sum)| score[k] -= slope * sum);
            if informs {
                let whole = (&sums[..], 2.0 * time * (power - 1.0));
                let rows =
                    self.rates(rows, values).map(|(features, rate)| (features, slope * rate));
                for (features, weight) in rows.chain([whole]) {
                    for (k, a) in self.slots.clone().zip(features) {
                        let others = self.slots.clone().zip(features);
                        others.for_each(|(l, b)| information[(k, l)] += weight * a * b);
                    }
                }
            }
        }
        self.slots.clone().zip(&self.counts).for_each(|(k, count)| score[k] += count);
    }
}

/// Gathers [`Opportunities`] along a path.
pub(super) struct Waiting<'m> {
    found: Opportunities,
    effects: &'m [RateEffect],
    is_active: Vec<bool>,
    /// Each actor's row, with a number of one or, if it has no opportunities, zero.
    rows: Vec<f64>,
    /// For each actor, the time up to which its waiting is recorded.
    since: Vec<Time>,
    row: Vec<f64>,
}

impl<'m> Waiting<'m> {
    pub fn new(model: &'m Model, v: usize, state: &State) -> Self {
        let (variable, group) = (&model.variables[v], model.group_of(state.period));
        let (slots, actors) =
            (variable.slots.start..variable.effect_slots().start, group.data.actors);
        let mut is_active = vec![false; actors];
        model.active(v, state.period).iter().for_each(|&actor| is_active[actor] = true);
        let (rows, counts) = (vec![0.0; actors * (1 + slots.len())], vec![0.0; slots.len()]);
        let power = if variable.is_pairwise() { 2.0 } else { 1.0 };
        let found = Opportunities { slots, power, counts, waits: Vec::new(), rows: Vec::new() };
        let (effects, since) = (&group.rate_effects[v], vec![0; actors]);
        let mut waiting = Self { found, effects, is_active, rows, since, row: Vec::new() };
        waiting.follow_all(state, 0);
        waiting
    }

    fn place(&self, actor: usize) -> Range<usize> {
        let width = 2 + self.effects.len();
        actor * width..(actor + 1) * width
    }

    pub fn count(&mut self, action: Action) {
        let partner = action.alter().filter(|_| self.found.power > 1.0);
        for actor in partner.into_iter().chain([action.actor]) {
            let features = &self.rows[self.place(actor)][1..];
            self.found.counts.iter_mut().zip(features).for_each(|(sum, value)| *sum += value);
        }
    }

    /// Follows a change in the composition.
    pub fn follow_all(&mut self, state: &State, time: Time) {
        (0..self.since.len()).for_each(|actor| self.read(state, actor, time));
    }

    /// Follows a change that was just made.
    pub fn follow(&mut self, state: &State, change: Action, time: Time) {
        for effect in self.effects.iter().filter(|effect| effect.reads != Reads::Nothing) {
            let mut read = |actor| self.read(state, actor, time);
            change.alter().into_iter().chain([change.actor]).for_each(&mut read);
            effect.reads.visit_others(state, (change.actor, change.alter()), read);
        }
    }

    fn read(&mut self, state: &State, actor: usize, time: Time) {
        let Some(&is_active) = self.is_active.get(actor) else { return };
        self.row.clear();
        self.row.extend([f64::from(is_active && !state.absent.contains(&actor)), 1.0]);
        self.row.extend(self.effects.iter().map(|effect| (effect.value)(state, actor)));
        let place = self.place(actor);
        if self.rows[place.clone()] != self.row {
            self.record(
                if self.found.power > 1.0 { 0..self.since.len() } else { actor..actor + 1 },
                time,
            );
            self.rows[place].copy_from_slice(&self.row);
        }
    }

    /// Records the waiting, up to a time, of some actors who began it together.
    fn record(&mut self, actors: Range<usize>, time: Time) {
        let (length, first) = (time - self.since[actors.start], self.found.rows.len());
        if length == 0 {
            return;
        }
        for actor in actors {
            self.since[actor] = time;
            let (row, rows) = (&self.rows[self.place(actor)], &mut self.found.rows);
            match rows[first..].rchunks_mut(row.len()).next() {
                Some(last) if last[1..] == row[1..] => last[0] += row[0],
                _ => rows.extend_from_slice(row),
            }
        }
        self.found.waits.push((share(length), first..self.found.rows.len()));
    }

    pub fn finish(mut self) -> Opportunities {
        let mut first = 0;
        for together in self.since.clone().chunk_by(|a, b| a == b) {
            self.record(first..first + together.len(), END);
            first += together.len();
        }
        self.found
    }
}
