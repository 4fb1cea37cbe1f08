//! The *base* of a weight: its fixed and keyed factors, which are all that a far alter has.

use super::Decision;
use super::fixed::Fixed;
use super::keyed::Keyed;
use super::rows::has_digits;
use crate::paths::probe::Probe;
use crate::paths::timeline::Timeline;

pub(super) struct Base<'m> {
    pub fixed: Fixed<'m>,
    pub keyed: Vec<Keyed>,
}

impl Base<'_> {
    /// That of an alter whom ego does not name. It is zero if the alter cannot be chosen.
    #[inline(always)]
    pub fn of(
        &self,
        (timeline, probe): (&Timeline, &Probe),
        Decision { id, ego, time }: Decision,
        alter: usize,
    ) -> f64 {
        if probe.is_absent_alter(alter, time) {
            return 0.0;
        }
        let fixed = self.fixed.of(&timeline.start, [ego, alter]);
        self.keyed.iter().fold(fixed, |weight, keyed| {
            weight * keyed.row(keyed.levels[id].into())[keyed.key_at(timeline, alter, time)][0]
        })
    }

    /// Writes that of every alter, given those whom ego names.
    #[inline(always)]
    pub fn fill(
        &self,
        (timeline, probe): (&Timeline, &Probe),
        Decision { id, ego, time }: Decision,
        named: impl Iterator<Item = (usize, bool)> + Clone,
        (row, keys): (&mut [f64], &mut [u16]),
    ) {
        self.fixed.fill(&timeline.start, ego, row);
        for keyed in &self.keyed {
            keyed.fill_keys(timeline, time, keys);
            if keyed.own_share() > 0 {
                named.clone().for_each(|(alter, is_named)| keys[alter] -= u16::from(is_named));
            }
            let factors = keyed.row(keyed.levels[id].into());
            row.iter_mut().zip(&*keys).for_each(|(w, &key)| *w *= factors[usize::from(key)][0]);
        }
        probe.absent_alters(time).iter().for_each(|&alter| row[alter] = 0.0);
    }

    /// Writes those of some alters, who include all whom ego names, and returns the others' sum.
    #[inline]
    pub fn split(
        &self,
        path @ (timeline, probe): (&Timeline, &Probe),
        step: Decision,
        near: impl Iterator<Item = (usize, bool)> + Clone,
        (weights, (row, keys)): (&mut [f64], (&mut [f64], &mut [u16])),
    ) -> f64 {
        if self.keyed.is_empty() {
            let [total, mut taken] = self.fixed.totals(step.ego);
            for &alter in probe.absent_alters(step.time) {
                taken += self.fixed.of(&timeline.start, [step.ego, alter]);
            }
            for (weight, (alter, _)) in weights.iter_mut().zip(near.clone()) {
                *weight = self.of(path, step, alter);
                taken += *weight;
            }
            if has_digits(total - taken, total) {
                return total - taken;
            }
        }
        self.fill(path, step, near.clone(), (row, keys));
        for (weight, (alter, _)) in weights.iter_mut().zip(near) {
            *weight = std::mem::take(&mut row[alter]);
        }
        super::rows::signed_sums(row)[0]
    }

    /// The sum over all alters but some, who include all whom ego names.
    #[inline(never)]
    pub fn sum_without(
        &self,
        path: (&Timeline, &Probe),
        step: Decision,
        near: impl Iterator<Item = usize>,
    ) -> f64 {
        let (mut row, mut keys) = (vec![0.0; path.0.actors], vec![0; path.0.actors]);
        self.fill(path, step, std::iter::empty(), (&mut row, &mut keys));
        near.for_each(|alter| row[alter] = 0.0);
        super::rows::signed_sums(&row)[0]
    }
}
