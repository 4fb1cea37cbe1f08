//! The choice of a tie in a settings model.
//!
//! An opportunity falls to a setting in proportion to its rate. In the *primary* one, ego must
//! toggle the tie to someone within two steps. In the *universal* one it meets a random other, and
//! may make a tie.

use rand::RngExt;
use tieflow_stats::Stream;

use super::plan::Plan;
use crate::data::Restrictions;
use crate::effects::PrimarySetting;
use crate::effects::neighborhood::Near;
use crate::effects::part::Part;
use crate::effects::paths::Paths;
use crate::model::{Dependent, Model};
use crate::state::{Ego, State};

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Primary,
    Universal,
}

pub(super) struct SettingsChooser<'p> {
    plan: &'p Plan<'p>,
    variable: &'p Dependent,
    /// For each effect, whether it counts at a universal meeting.
    at_meetings: Vec<bool>,
    /// This period's rate of each setting, and its opportunities so far.
    rates: [f64; 2],
    counts: [f64; 2],
    paths: Paths,
    near: Near,
    /// The alters who are weighed, ascending, and the probability of toggling the tie to each.
    alters: Vec<usize>,
    probabilities: Vec<f64>,
    /// By effect and alter, what that does to ego's statistic.
    changes: Vec<f64>,
}

impl<'p> SettingsChooser<'p> {
    pub fn new(model: &'p Model, plan: &'p Plan<'p>, state: &State) -> Self {
        let variable = &model.variables[plan.network];
        let walks = plan.effects.iter().flat_map(|effect| &effect.parts).filter_map(Part::walk);
        let effects =
            model.parameters()[variable.effect_parameters()].iter().flat_map(|own| own.effect());
        Self {
            plan,
            variable,
            at_meetings: effects.map(|own| !own.definitions().any(|d| d.in_primary_only)).collect(),
            rates: [0.0; 2],
            counts: [0.0; 2],
            paths: Paths::new(walks.flat_map(|walk| walk.routes.iter().copied()), state),
            near: Near::default(),
            alters: Vec::new(),
            probabilities: Vec::new(),
            changes: Vec::new(),
        }
    }

    pub fn reset(&mut self, theta: &[f64], period: usize) {
        self.rates
            .iter_mut()
            .zip(self.variable.rates_of(period))
            .for_each(|(own, k)| *own = theta[k]);
        self.counts = [0.0; 2];
    }

    fn universal_share(&self) -> f64 {
        self.rates[1] / (self.rates[0] + self.rates[1]).max(f64::MIN_POSITIVE)
    }

    /// Finds the changes and the probabilities of the alters.
    fn weigh(&mut self, ego: &Ego, setting: Setting) {
        let Self { plan, alters, probabilities: logs, changes, .. } = self;
        let offset = if setting == Setting::Universal { self.variable.rules.offset } else { 0.0 };
        logs.clear();
        logs.resize(alters.len(), offset);
        changes.clear();
        changes.resize(plan.effects.len() * alters.len(), 0.0);
        self.paths.count_from(ego);
        for (k, row) in changes.chunks_exact_mut(alters.len().max(1)).enumerate() {
            let counts = setting == Setting::Primary || self.at_meetings[k];
            for part in plan.effects[k].parts.iter().filter(|_| counts) {
                let Some(walk) = part.walk() else {
                    row.iter_mut().zip(&*alters).for_each(|(sum, &j)| *sum += part.value(ego, j));
                    continue;
                };
                self.near.clear();
                (walk.run)(ego, &self.paths, &mut self.near);
                let (listed, values) = self.near.entries();
                for (&j, value) in listed.iter().zip(values) {
                    alters.binary_search(&(j as usize)).into_iter().for_each(|at| row[at] += value);
                }
            }
            for ((change, log), &j) in row.iter_mut().zip(&mut *logs).zip(&*alters) {
                *change = if ego.names(j) { -*change } else { *change };
                *log += plan.theta[k] * *change;
            }
        }
        let stay = if setting == Setting::Universal { 0.0 } else { f64::NEG_INFINITY };
        let largest = logs.iter().copied().fold(stay, f64::max);
        logs.iter_mut().for_each(|log| *log = (*log - largest).exp());
        let total = logs.iter().sum::<f64>() + (stay - largest).exp();
        logs.iter_mut().for_each(|weight| *weight /= total);
    }

    /// With fewer than two options nothing changes.
    fn weigh_primary(&mut self, ego: &Ego, restrictions: &Restrictions) {
        self.alters.clear();
        PrimarySetting::new(ego.ties, ego.actor).for_each(|j| self.alters.push(j));
        self.alters.retain(|&j| restrictions.allow(ego, j));
        if self.alters.len() < 2 {
            self.alters.clear();
        }
        self.weigh(ego, Setting::Primary);
    }

    /// A tie that exists stays.
    fn weigh_meeting(&mut self, ego: &Ego, alter: Option<usize>) {
        self.alters.clear();
        self.alters.extend(alter.filter(|&j| !ego.names(j)));
        self.weigh(ego, Setting::Universal);
    }

    /// Draws the alter whose tie is toggled, if any, and adds the scores of that choice.
    #[inline(never)]
    pub fn choose(
        &mut self,
        ego: &Ego,
        restrictions: &Restrictions,
        stream: &mut Stream,
        scores: &mut [f64],
    ) -> Option<usize> {
        let is_universal = stream.random::<f64>() < self.universal_share();
        self.counts[usize::from(is_universal)] += 1.0;
        match is_universal {
            true => self.weigh_meeting(ego, meet(ego, restrictions, stream)),
            false => self.weigh_primary(ego, restrictions),
        }
        let mut point: f64 = stream.random();
        let place = self.probabilities.iter().position(|probability| {
            point -= probability;
            point < 0.0
        });
        let rows = self.changes.chunks_exact(self.alters.len().max(1));
        for (score, row) in scores[self.variable.effect_slots()].iter_mut().zip(rows) {
            let expected: f64 = row.iter().zip(&self.probabilities).map(|(c, p)| c * p).sum();
            *score += place.map_or(0.0, |place| row[place]) - expected;
        }
        place.map(|place| self.alters[place])
    }

    /// The probability that an opportunity toggles the tie to each alter.
    pub fn toggles(&mut self, ego: &Ego, restrictions: &Restrictions) -> Vec<f64> {
        let (mut toggles, share) = (vec![0.0; ego.ties.alter_count()], self.universal_share());
        self.weigh_primary(ego, restrictions);
        self.alters
            .iter()
            .zip(&self.probabilities)
            .for_each(|(&j, p)| toggles[j] = (1.0 - share) * p);
        let met = allowed(ego, restrictions);
        for &alter in &met {
            self.weigh_meeting(ego, Some(alter));
            toggles[alter] += share * self.probabilities.iter().sum::<f64>() / met.len() as f64;
        }
        toggles
    }

    /// Turns the score of the total rate into those of both settings.
    pub fn write_scores(&self, scores: &mut [f64]) {
        let [opportunities, rate] = [self.counts, self.rates].map(|[a, b]| a + b);
        let own = &mut scores[self.variable.slots.start..][..2];
        let waiting = own[0] - opportunities / rate;
        for (k, score) in own.iter_mut().enumerate() {
            *score =
                if self.rates[k] > 0.0 { waiting + self.counts[k] / self.rates[k] } else { 0.0 };
        }
    }
}

/// The alters whose ties may change.
fn allowed(ego: &Ego, restrictions: &Restrictions) -> Vec<usize> {
    (0..ego.ties.alter_count()).filter(|&j| restrictions.allow(ego, j)).collect()
}

/// One of them at random. They are listed only if a few tries find none.
fn meet(ego: &Ego, restrictions: &Restrictions, stream: &mut Stream) -> Option<usize> {
    let mut tries = (0..8).map(|_| stream.random_range(0..ego.ties.alter_count()));
    tries.find(|&j| restrictions.allow(ego, j)).or_else(|| {
        let all = allowed(ego, restrictions);
        all.get(stream.random_range(0..all.len().max(1))).copied()
    })
}
