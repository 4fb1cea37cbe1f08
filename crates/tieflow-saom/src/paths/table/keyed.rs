//! The part of a weight that one degree of the alter gives, or both actors' scores on one behaviour.

use super::Decision;
use crate::effects::part::{Part, Whose};
use crate::effects::paths::Side;
use crate::paths::chain::Time;
use crate::paths::timeline::{IN, Levels, OUT, Timeline};
use crate::state::Scale;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    /// The alter's ties with this bit of a relation.
    Degree(usize),
    Score(Scale),
}

impl Key {
    pub fn of(part: &Part, network: usize) -> Option<Self> {
        match *part {
            Part::AlterDegree(step, _) if step == Side::Out.of(network) => Some(Self::Degree(OUT)),
            Part::AlterDegree(step, _) if step == Side::In.of(network) => Some(Self::Degree(IN)),
            Part::Scores(scale, ..) if scale.changes => Some(Self::Score(scale)),
            _ => None,
        }
    }
}

pub(super) struct Keyed {
    pub key: Key,
    /// The number of keys.
    pub width: usize,
    /// Whether any term depends on the alter.
    pub sees_alter: bool,
    /// Each with its effect, by ego's level and the alter's key. For a degree all egos have level 0.
    terms: Vec<(usize, Vec<f64>)>,
    /// Likewise, the factor for creating the tie, and for dissolving it.
    factors: Vec<[f64; 2]>,
    /// The degrees. The timeline has the scores.
    pub degrees: Levels,
    /// Ego's level in each step.
    pub levels: Vec<u16>,
    /// What the present proposal has so far added to some actors' keys, in the steps of the others.
    pub pending: Vec<(usize, isize)>,
}

impl Keyed {
    pub fn new(key: Key, actors: usize) -> Self {
        let width = if let Key::Score(scale) = key { scale.levels() } else { actors + 1 };
        let (degrees, sees_alter) = (Levels::new(Vec::new(), 0.0), false);
        let (terms, factors, levels, pending) = Default::default();
        Self { key, width, sees_alter, terms, factors, degrees, levels, pending }
    }

    pub fn add(&mut self, effect: usize, part: &Part) {
        let mut values = Vec::new();
        match part {
            Part::AlterDegree(_, f) => {
                values.extend((0..self.width).map(|degree| f(degree as f64)))
            }
            Part::Scores(scale, _, f) => {
                let scores: Vec<_> = (0..self.width).map(|level| scale.value(level)).collect();
                values.resize(self.width * self.width, 0.0);
                let rows = scores.iter().zip(values.chunks_mut(self.width));
                rows.for_each(|(&own, row)| f(own, &scores, row));
            }
            _ => {}
        }
        self.sees_alter |= !matches!(part, Part::Scores(_, Whose::Ego, _));
        self.factors.resize(values.len(), [1.0; 2]);
        self.terms.push((effect, values));
    }

    pub fn load(&mut self, theta: &[f64], timeline: &Timeline, network: usize, steps: f64) {
        for (cell, factors) in self.factors.iter_mut().enumerate() {
            *factors =
                super::both_ways(self.terms.iter().map(|(k, own)| theta[*k] * own[cell]).sum());
        }
        if let Key::Degree(bit) = self.key {
            self.degrees = Levels::new(vec![0; timeline.actors], steps);
            for actor in 0..timeline.actors {
                let spells = timeline.ties[network].of(actor).iter();
                let spells = spells.filter(|spell| spell.relation() & bit != 0);
                spells.for_each(|spell| self.degrees.raise(actor, spell.span, 1));
            }
        }
    }

    #[inline(always)]
    pub fn keys<'a>(&'a self, timeline: &'a Timeline) -> &'a Levels {
        if let Key::Score(scale) = self.key { &timeline.scores[scale.index] } else { &self.degrees }
    }

    /// An alter's key, with what is pending.
    #[inline(always)]
    pub fn key_at(&self, timeline: &Timeline, alter: usize, time: Time) -> usize {
        let rises = self.pending.iter().map(|&(actor, rise)| rise * isize::from(actor == alter));
        self.keys(timeline).at(alter, time).wrapping_add_signed(rises.sum())
    }

    /// Writes that of every alter.
    #[inline(always)]
    pub fn fill_keys(&self, timeline: &Timeline, time: Time, keys: &mut [u16]) {
        self.keys(timeline).fill(time, keys);
        for &(actor, rise) in &self.pending {
            keys[actor] = keys[actor].wrapping_add_signed(rise as i16);
        }
    }

    /// Notes ego's level in a step.
    #[inline(always)]
    pub fn open(&mut self, timeline: &Timeline, Decision { id, ego, time }: Decision) {
        self.levels.resize(self.levels.len().max(id + 1), 0);
        if let Key::Score(_) = self.key {
            self.levels[id] = self.keys(timeline).at(ego, time) as u16;
        }
    }

    #[inline(always)]
    pub fn row(&self, level: usize) -> &[[f64; 2]] {
        &self.factors[level * self.width..][..self.width]
    }

    pub fn level_count(&self) -> usize {
        self.factors.len() / self.width
    }

    /// What an ego who names the alter takes off its key: an indegree leaves out ego's own tie.
    #[inline(always)]
    pub fn own_share(&self) -> usize {
        usize::from(self.key == Key::Degree(IN))
    }

    /// The factors by which a change of key multiplies the weights of creating and of dissolving.
    #[inline(always)]
    pub fn change(&self, level: usize, keys: [usize; 2]) -> [f64; 2] {
        let (row, [old, new]) =
            (self.row(level), keys.map(|key| key.saturating_sub(self.own_share())));
        [row[keys[1]][0] * row[keys[0]][1], row[new][1] * row[old][0]]
    }
}
