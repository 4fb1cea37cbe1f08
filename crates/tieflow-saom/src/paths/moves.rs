//! The Metropolis-Hastings proposals, each of which keeps a path consistent with both of its waves.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tieflow_stats::Stream;

use super::missing::MissingValues;
use super::path::{PathCursor, Proposal};
use crate::model::Model;
use crate::state::{Change, Ministep, VariableId};

/// Paired insertions are proposed in one time interval after another, so that the simulator
/// replays few ministeps between them. An interval has about this many ministeps.
const INTERVAL: f64 = 40.0;
/// The share of proposals that delete a pair. Most of them fail at once, and cost nothing.
const DELETIONS: f64 = 2.0 / 3.0;
/// The share of pairs whose length is uniform, and not exponential.
const LONG_PAIRS: f64 = 0.2;

/// The proposals for one period at one parameter value.
pub(crate) struct Moves<'a> {
    model: &'a Model,
    missing: &'a MissingValues<'a>,
    /// Each variable's basic rate, and the actors who have it.
    rates: Vec<(f64, &'a [usize])>,
    /// The sum of those rates.
    total: f64,
}

impl<'a> Moves<'a> {
    pub fn new(model: &'a Model, theta: &[f64], period: usize, missing: &'a MissingValues) -> Self {
        let variables = model.variables.iter().enumerate();
        let rates: Vec<_> = variables
            .map(|(v, variable)| (theta[variable.rate_parameter(period)], model.active(v, period)))
            .collect();
        let total = rates.iter().map(|(rate, actors)| rate * actors.len() as f64).sum();
        Self { model, missing, rates, total }
    }

    /// Proposes to change each part of the path about once. The number of proposals must not
    /// depend on the path.
    pub fn sweep(&self, cursor: &mut PathCursor, moves_start: bool, stream: &mut Stream) {
        let intervals = (self.total / INTERVAL).ceil();
        for k in 0..intervals as usize {
            let interval = k as f64 / intervals..(k + 1) as f64 / intervals;
            for _ in 0..(3.0 * self.total / intervals).ceil() as usize {
                match stream.random_bool(DELETIONS) {
                    true => self.delete_pair(cursor, &interval, stream),
                    false => self.insert_pair(cursor, &interval, stream),
                };
            }
        }
        for _ in 0..(0.4 * self.total).ceil() as usize {
            shift(cursor, stream);
        }
        let count = 2 * self.missing.at_start.len() * usize::from(moves_start);
        for &unknown in self.missing.at_start.iter().cycle().take(count) {
            self.move_start(cursor, unknown, stream);
        }
    }

    /// A *paired insertion* adds a change and, as the next change of that value, its inverse. If
    /// the value is free at the end, the inverse may be left out.
    fn insert_pair(
        &self,
        cursor: &mut PathCursor,
        interval: &Range<f64>,
        stream: &mut Stream,
    ) -> Option<()> {
        let mut point = stream.random::<f64>() * self.total;
        let source = self.rates.iter().position(|(rate, actors)| {
            point -= rate * actors.len() as f64;
            point < 0.0
        })?;
        let variable = self.model.variables[source].id;
        let (&actor, time) = (self.rates[source].1.choose(stream)?, between(interval, stream));
        let place = cursor.place_of(time);
        let (ministep, probability) =
            cursor.simulator_at(place, actor).propose(variable, actor, stream);
        if ministep.change == Change::None {
            return None;
        }
        let has_inverse = !self.missing.is_free_at_end(ministep) || stream.random();
        let inverse_time = has_inverse.then(|| time + self.lengths(variable, time).draw(stream));
        let end = inverse_time.unwrap_or(1.0);
        if next_change(cursor, place, ministep).is_some_and(|k| cursor.path.steps[k].time <= end) {
            return None;
        }
        let others = cursor.place_of(interval.end) - cursor.place_of(interval.start);
        let steps = others + 1 + usize::from(end < interval.end);
        let added = [(time, ministep), (end, ministep.inverse())];
        let ratio =
            self.hastings_ratio(interval, steps, (time, ministep), inverse_time) / probability;
        let (span, added) = ([time, end], &added[..1 + usize::from(has_inverse)]);
        cursor.attempt(
            &Proposal { ministep, moves_start: false, span, removed: &[], added, ratio },
            stream,
        );
        Some(())
    }

    fn delete_pair(
        &self,
        cursor: &mut PathCursor,
        interval: &Range<f64>,
        stream: &mut Stream,
    ) -> Option<()> {
        let places = cursor.place_of(interval.start)..cursor.place_of(interval.end);
        let place = (!places.is_empty()).then(|| stream.random_range(places.clone()))?;
        let first = Some(cursor.path.steps[place]).filter(|s| s.ministep.change != Change::None)?;
        let (time, ministep) = (first.time, first.ministep);
        let next = next_change(cursor, place + 1, ministep);
        let inverse_time = match next.map(|k| cursor.path.steps[k]) {
            Some(step) if step.ministep == ministep.inverse() => Some(step.time),
            None if self.missing.is_free_at_end(ministep) => None,
            _ => return None,
        };
        let ratio = first.probability
            / self.hastings_ratio(interval, places.len(), (time, ministep), inverse_time);
        let removed = &[place, next.unwrap_or(0)][..1 + usize::from(next.is_some())];
        let span = [time, inverse_time.unwrap_or(1.0)];
        cursor.attempt(
            &Proposal { ministep, moves_start: false, span, removed, added: &[], ratio },
            stream,
        );
        Some(())
    }

    /// The chance of proposing to delete a pair from an interval with so many steps, over the
    /// density of proposing to add it, the probability of its first choice aside.
    fn hastings_ratio(
        &self,
        interval: &Range<f64>,
        steps: usize,
        (time, ministep): (f64, Ministep),
        inverse_time: Option<f64>,
    ) -> f64 {
        let opportunity = self.rates[self.model.index(ministep.variable)].0
            / self.total
            / (interval.end - interval.start);
        let kind = if self.missing.is_free_at_end(ministep) { 0.5 } else { 1.0 };
        let length = inverse_time.map_or(1.0, |inverse_time| {
            self.lengths(ministep.variable, time).density(inverse_time - time)
        });
        DELETIONS / steps as f64 / ((1.0 - DELETIONS) * opportunity * kind * length)
    }

    fn lengths(&self, variable: VariableId, time: f64) -> Lengths {
        // An improbable change is reversed at one of the actor's next few opportunities.
        Lengths { decay: 0.6 * self.rates[self.model.index(variable)].0, most: 1.0 - time }
    }

    /// Changes a value that is missing at the start, and compensates by adding or removing
    /// that value's first change. If it is free at the end, that is not needed.
    fn move_start(
        &self,
        cursor: &mut PathCursor,
        unknown: Ministep,
        stream: &mut Stream,
    ) -> Option<()> {
        let ministep = if stream.random() { unknown } else { unknown.inverse() };
        let mut prior = self.missing.prior_ratio(&cursor.path.start, ministep);
        // Most such ties are absent throughout, and their prior alone is a cheap first stage.
        if self.missing.is_unlikely_tie(ministep) {
            prior = f64::from(stream.random::<f64>() < prior);
        }
        if prior == 0.0 {
            return None;
        }
        let time_of = |place: Option<usize>| place.map_or(1.0, |k| cursor.path.steps[k].time);
        let first = next_change(cursor, 0, ministep);
        let whole = Proposal {
            ministep,
            moves_start: true,
            span: [0.0, 1.0],
            removed: &[],
            added: &[],
            ratio: prior,
        };
        match stream.random_range(0..2 + u8::from(self.missing.is_free_at_end(ministep))) {
            0 => {
                let (time, ratio) =
                    (time_of(first) * stream.random::<f64>(), prior * time_of(first));
                let added = &[(time, ministep.inverse())];
                cursor.attempt(&Proposal { span: [0.0, time], added, ratio, ..whole }, stream);
            }
            1 => {
                let place = first.filter(|&k| cursor.path.steps[k].ministep == ministep)?;
                let ratio = prior / time_of(next_change(cursor, place + 1, ministep));
                let span = [0.0, time_of(first)];
                cursor.attempt(&Proposal { span, removed: &[place], ratio, ..whole }, stream);
            }
            _ => cursor.attempt(&whole, stream),
        }
        Some(())
    }
}

/// Moves one change to another time.
fn shift(cursor: &mut PathCursor, stream: &mut Stream) -> Option<()> {
    let count = cursor.path.steps.len();
    let place = (count > 0).then(|| stream.random_range(0..count))?;
    let step = Some(cursor.path.steps[place]).filter(|s| s.ministep.change != Change::None)?;
    let (ministep, time) = (step.ministep, stream.random::<f64>());
    let span = [time.min(step.time), time.max(step.time)];
    let (removed, added) = (&[place], &[(time, ministep)]);
    cursor.attempt(
        &Proposal { ministep, moves_start: false, span, removed, added, ratio: 1.0 },
        stream,
    );
    Some(())
}

fn between(range: &Range<f64>, stream: &mut Stream) -> f64 {
    range.start + (range.end - range.start) * stream.random::<f64>()
}

/// The first step from a place on that changes the same value as this ministep.
fn next_change(cursor: &PathCursor, from: usize, ministep: Ministep) -> Option<usize> {
    let inverse = ministep.inverse();
    let found = cursor.path.steps[from..].iter().position(|step| {
        step.ministep.actor == ministep.actor && [ministep, inverse].contains(&step.ministep)
    });
    found.map(|offset| from + offset)
}

/// The proposed time between a pair of changes: a mixture of a uniform and a truncated exponential.
struct Lengths {
    decay: f64,
    most: f64,
}

impl Lengths {
    fn mass(&self) -> f64 {
        -(-self.decay * self.most).exp_m1()
    }

    fn draw(&self, stream: &mut Stream) -> f64 {
        let point = stream.random::<f64>();
        match stream.random_bool(LONG_PAIRS) {
            true => point * self.most,
            false => -(-point * self.mass()).ln_1p() / self.decay,
        }
    }

    fn density(&self, length: f64) -> f64 {
        let exponential = self.decay * (-self.decay * length).exp() / self.mass();
        LONG_PAIRS / self.most + (1.0 - LONG_PAIRS) * exponential
    }
}
