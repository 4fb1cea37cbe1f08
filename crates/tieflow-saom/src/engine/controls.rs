//! Control variates beside the scores: sums over the ministeps of something less its expectation.
//!
//! Each term has mean zero given all that came before it, so each sum has mean zero. The scores
//! explain about a third of the variance of a rate's statistic, and with these nine tenths.

use super::process::Stop;
use super::simulator::Simulator;
use crate::model::{Dependent, Model};

/// The sums of each variable.
const SUMS: usize = 5;
/// The scores are read after a ministep for each actor, and at least this many.
const LEAST_INTERVAL: usize = 500;

impl Model {
    /// The number of a period's control variates: each variable's sums, and a score for each slot.
    pub(crate) fn control_count(&self) -> usize {
        SUMS * self.variables.len() + self.slot_count()
    }
}

/// What the actors' own choices have done to a variable since the start of the period.
#[derive(Default)]
struct Changes {
    /// By actor, the alters whose ties differ from the start. There are none for the variable
    /// that is conditioned on, whose distance is given.
    alters: Vec<Vec<u32>>,
    /// By actor, the difference in a score.
    steps: Vec<i32>,
    /// The total of those differences, without their signs and with them.
    distance: f64,
    gain: f64,
    /// Each active actor's chance of being the next, if that is the same for all.
    chance: Option<f64>,
    sums: [f64; SUMS],
}

impl Changes {
    /// Adds a ministep whose actor has this distance from the start and this level above the mean.
    /// The choice added `added` to the distance, where `expected` was expected.
    #[inline]
    fn add(&mut self, time: f64, [distance, level]: [f64; 2], [added, expected]: [f64; 2]) {
        let surprise = added - expected;
        let [distance, level] =
            self.chance.map_or([0.0; 2], |chance| [distance - chance * self.distance, level]);
        let terms = [surprise, time * surprise, distance, level, time * level];
        self.sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        self.distance += added;
    }
}

pub(super) struct Controls {
    variables: Vec<Changes>,
    /// They stand for the time. The end of a period depends most on the last ones.
    ministeps: usize,
    interval: usize,
    /// The times that the scores were read, and the sum of what was read.
    readings: usize,
    read: Vec<f64>,
}

impl Controls {
    pub fn reset(&mut self, model: &Model, m: usize) {
        let period = model.group_of(m).period(m);
        for (v, (own, variable)) in self.variables.iter_mut().zip(&model.variables).enumerate() {
            own.alters.iter_mut().for_each(Vec::clear);
            own.steps.fill(0);
            (own.distance, own.gain, own.sums) = (0.0, 0.0, [0.0; SUMS]);
            let is_uniform = variable.rate_effects == 0
                && variable.rules.double_step == 0.0
                && !period.has_absences();
            own.chance = is_uniform.then(|| (model.active(v, m).len() as f64).recip());
        }
        (self.ministeps, self.readings) = (0, 0);
        self.read.fill(0.0);
    }
}

impl Simulator<'_> {
    /// Makes a scored simulator keep control variates from the next restart on, in periods that end so.
    pub(crate) fn keep_controls(&mut self, stop: Stop) {
        let (model, actors) = (self.model, self.group.data.actors);
        let changes = |(v, variable): (usize, &Dependent)| match variable.id.behavior() {
            Some(_) => Changes { steps: vec![0; actors], ..Changes::default() },
            None if stop != Stop::Unconditional && v == model.conditioned => Changes::default(),
            None => Changes { alters: vec![Vec::new(); actors], ..Changes::default() },
        };
        self.controls = Some(Box::new(Controls {
            variables: model.variables.iter().enumerate().map(changes).collect(),
            ministeps: 0,
            interval: actors.max(LEAST_INTERVAL),
            readings: 0,
            read: vec![0.0; model.slot_count()],
        }));
    }

    /// Takes a choice from a row of alters, which is drawn and, if dense, not yet scored.
    #[inline(never)]
    pub(super) fn control_tie(&mut self, x: usize, actor: usize, choice: Option<usize>) {
        let time = self.count_ministep();
        let Some(controls) = &mut self.controls else { return };
        let (own, chooser, ties) =
            (&mut controls.variables[x], &mut self.networks[x], &self.state.networks[x]);
        let level = match self.period.networks[x].active.len() == ties.actor_count() {
            true => {
                ties.outgoing(actor).len() as f64
                    - ties.tie_count() as f64 * own.chance.unwrap_or(0.0)
            }
            false => 0.0,
        };
        let Some(alters) = own.alters.get_mut(actor) else {
            return own.add(time, [0.0, level], [0.0; 2]);
        };
        let (ego, restrictions) = (self.state.ego(x, actor), &self.period.networks[x].restrictions);
        let [stays, undoes] = chooser.chances(&ego, restrictions, alters);
        let (distance, expected) = (alters.len() as f64, 1.0 - stays - 2.0 * undoes);
        let mut undone = None;
        for (place, &alter) in alters.iter().enumerate() {
            undone = if choice == Some(alter as usize) { Some(place) } else { undone };
        }
        match (undone, choice) {
            (Some(place), _) => _ = alters.swap_remove(place),
            (None, alter) => alters.extend(alter.map(|alter| alter as u32)),
        }
        let added = alters.len() as f64 - distance;
        own.add(time, [distance, level], [added, expected]);
    }

    /// Likewise takes a step of -1, 0 or 1 in the behaviour with this place among all variables.
    #[inline(never)]
    pub(super) fn control_step(&mut self, variable: usize, actor: usize, step: isize) {
        let time = self.count_ministep();
        let Some(controls) = &mut self.controls else { return };
        let (own, chooser) =
            (&mut controls.variables[variable], &self.behaviors[variable - self.networks.len()]);
        let moved = f64::from(own.steps[actor]);
        let added = |step: isize| (moved + step as f64).abs() - moved.abs();
        let expected = chooser.probability(-1) * added(-1) + chooser.probability(1) * added(1);
        let level = moved - own.gain * own.chance.unwrap_or(0.0);
        own.add(time, [moved.abs(), level], [added(step), expected]);
        own.steps[actor] += step as i32;
        own.gain += step as f64;
    }

    /// Counts a ministep, and reads the scores if that is due. Returns the count.
    #[inline(always)]
    fn count_ministep(&mut self) -> f64 {
        let Some(controls) = &mut self.controls else { return 0.0 };
        controls.ministeps += 1;
        let time = controls.ministeps as f64;
        if controls.ministeps == (controls.readings + 1) * controls.interval {
            controls.readings += 1;
            let mut read = std::mem::take(&mut controls.read);
            self.add_choice_scores(&mut read);
            self.controls.iter_mut().for_each(|own| own.read = std::mem::take(&mut read));
        }
        time
    }

    /// Adds the scores of the choices so far.
    #[cold]
    fn add_choice_scores(&mut self, sums: &mut [f64]) {
        sums.iter_mut().zip(&self.scores).for_each(|(sum, score)| *sum += score);
        for (variable, chooser) in self.model.variables.iter().zip(&mut self.networks) {
            chooser.flush(&self.state, &mut sums[variable.effect_slots()]);
        }
    }

    /// Writes the control variates over zeros, once the period has ended and before its scores
    /// are finished. The last are the scores, with each choice weighed by the readings before it.
    pub(crate) fn write_controls(&mut self, record: &mut [f64]) {
        let Some(controls) = self.controls.take() else { return };
        let (sums, scores) = record.split_at_mut(SUMS * controls.variables.len());
        for (sums, own) in sums.chunks_exact_mut(SUMS).zip(&controls.variables) {
            sums.copy_from_slice(&own.sums);
        }
        if controls.readings > 0 {
            self.add_choice_scores(scores);
            for (score, read) in scores.iter_mut().zip(&controls.read) {
                *score = controls.readings as f64 * *score - read;
            }
        }
        self.controls = Some(controls);
    }
}
