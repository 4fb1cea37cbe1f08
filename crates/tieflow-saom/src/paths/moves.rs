//! The Metropolis-Hastings proposals, each of which keeps a path true to both of its waves.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tieflow_stats::Stream;

use super::missing::MissingValues;
use super::path::{Edit, PathCursor};
use crate::model::Model;
use crate::state::{Change, Ministep, VariableId};

/// Paired insertions are proposed in one stretch of time after another, so that the simulator
/// replays few ministeps between them. A stretch has about this many ministeps.
const STRETCH: f64 = 40.0;
/// The share of proposals that delete a pair. Most of them fail at once, and cost nothing.
const REMOVALS: f64 = 2.0 / 3.0;
/// The share of pairs whose length is uniform, and not exponential.
const LONG_PAIRS: f64 = 0.2;

/// The proposals for one period at one parameter value.
pub(crate) struct Moves<'a> {
    model: &'a Model,
    missing: &'a MissingValues<'a>,
    /// Each variable's basic rate, and the actors who have it.
    sources: Vec<(f64, &'a [usize])>,
    /// The sum of those rates.
    total: f64,
}

impl<'a> Moves<'a> {
    pub fn new(model: &'a Model, theta: &[f64], period: usize, missing: &'a MissingValues) -> Self {
        let variables = model.variables.iter().enumerate();
        let sources: Vec<_> = variables
            .map(|(v, variable)| (theta[variable.rate_parameter(period)], model.active(v, period)))
            .collect();
        let total = sources.iter().map(|(rate, actors)| rate * actors.len() as f64).sum();
        Self { model, missing, sources, total }
    }

    /// Proposes to change each part of the path about once. The number of proposals must not
    /// depend on the path.
    pub fn sweep(&self, cursor: &mut PathCursor, stream: &mut Stream) {
        let stretches = (self.total / STRETCH).ceil();
        for k in 0..stretches as usize {
            let stretch = k as f64 / stretches..(k + 1) as f64 / stretches;
            for _ in 0..(3.0 * self.total / stretches).ceil() as usize {
                match stream.random_bool(REMOVALS) {
                    true => self.delete_pair(cursor, &stretch, stream),
                    false => self.insert_pair(cursor, &stretch, stream),
                };
            }
        }
        for _ in 0..(0.4 * self.total).ceil() as usize {
            shift(cursor, stream);
        }
        for &unknown in self.missing.at_start.iter().cycle().take(2 * self.missing.at_start.len()) {
            self.move_start(cursor, unknown, stream);
        }
    }

    /// A *paired insertion* adds a change and, as the next change of that value, its inverse. If the value is
    /// free at the end, the inverse may be left out.
    fn insert_pair(
        &self,
        cursor: &mut PathCursor,
        stretch: &Range<f64>,
        stream: &mut Stream,
    ) -> Option<()> {
        let mut point = stream.random::<f64>() * self.total;
        let source = self.sources.iter().position(|(rate, actors)| {
            point -= rate * actors.len() as f64;
            point < 0.0
        })?;
        let variable = self.model.variables[source].id;
        let (&actor, time) = (self.sources[source].1.choose(stream)?, between(stretch, stream));
        let place = cursor.place_of(time);
        let (subject, probability) = cursor.look(place, actor).propose(variable, actor, stream);
        if subject.change == Change::None {
            return None;
        }
        let returns = !self.missing.is_free_at_end(subject) || stream.random();
        let back = returns.then(|| time + self.lengths(variable, time).draw(stream));
        let end = back.unwrap_or(1.0);
        if next_change(cursor, place, subject).is_some_and(|k| cursor.path.steps[k].time <= end) {
            return None;
        }
        let others = cursor.place_of(stretch.end) - cursor.place_of(stretch.start);
        let steps = others + 1 + usize::from(end < stretch.end);
        let added = [(time, subject), (end, subject.inverse())];
        let odds = self.removal_odds(stretch, steps, (time, subject), back) / probability;
        let (span, added) = ([time, end], &added[..1 + usize::from(returns)]);
        cursor.attempt(
            &Edit { subject, moves_start: false, span, removed: &[], added, odds },
            stream,
        );
        Some(())
    }

    fn delete_pair(
        &self,
        cursor: &mut PathCursor,
        stretch: &Range<f64>,
        stream: &mut Stream,
    ) -> Option<()> {
        let places = cursor.place_of(stretch.start)..cursor.place_of(stretch.end);
        let place = (!places.is_empty()).then(|| stream.random_range(places.clone()))?;
        let first = Some(cursor.path.steps[place]).filter(|s| s.ministep.change != Change::None)?;
        let (time, subject) = (first.time, first.ministep);
        let next = next_change(cursor, place + 1, subject);
        let back = match next.map(|k| cursor.path.steps[k]) {
            Some(step) if step.ministep == subject.inverse() => Some(step.time),
            None if self.missing.is_free_at_end(subject) => None,
            _ => return None,
        };
        let odds =
            first.probability / self.removal_odds(stretch, places.len(), (time, subject), back);
        let removed = &[place, next.unwrap_or(0)][..1 + usize::from(next.is_some())];
        let span = [time, back.unwrap_or(1.0)];
        cursor.attempt(
            &Edit { subject, moves_start: false, span, removed, added: &[], odds },
            stream,
        );
        Some(())
    }

    /// The chance of proposing to delete a pair from a stretch with so many steps, over the
    /// density of proposing to add it, the probability of its first choice aside.
    fn removal_odds(
        &self,
        stretch: &Range<f64>,
        steps: usize,
        (time, subject): (f64, Ministep),
        back: Option<f64>,
    ) -> f64 {
        let opportunity = self.sources[self.model.index(subject.variable)].0
            / self.total
            / (stretch.end - stretch.start);
        let kind = if self.missing.is_free_at_end(subject) { 0.5 } else { 1.0 };
        let length =
            back.map_or(1.0, |back| self.lengths(subject.variable, time).density(back - time));
        REMOVALS / steps as f64 / ((1.0 - REMOVALS) * opportunity * kind * length)
    }

    fn lengths(&self, variable: VariableId, time: f64) -> Lengths {
        // An unwanted change is taken back at one of the actor's next few opportunities.
        Lengths { decay: 0.6 * self.sources[self.model.index(variable)].0, most: 1.0 - time }
    }

    /// Changes a value that is missing at the start, and makes up for it by adding or removing
    /// that value's first change. If it is free at the end, that is not needed.
    fn move_start(
        &self,
        cursor: &mut PathCursor,
        unknown: Ministep,
        stream: &mut Stream,
    ) -> Option<()> {
        let subject = if stream.random() { unknown } else { unknown.inverse() };
        let mut prior = self.missing.prior_ratio(&cursor.path.start, subject);
        // Most such ties are absent throughout, and their prior alone is a cheap first stage.
        if self.missing.is_unlikely_tie(subject) {
            prior = f64::from(stream.random::<f64>() < prior);
        }
        if prior == 0.0 {
            return None;
        }
        let time_of = |place: Option<usize>| place.map_or(1.0, |k| cursor.path.steps[k].time);
        let first = next_change(cursor, 0, subject);
        let whole = Edit {
            subject,
            moves_start: true,
            span: [0.0, 1.0],
            removed: &[],
            added: &[],
            odds: prior,
        };
        match stream.random_range(0..2 + u8::from(self.missing.is_free_at_end(subject))) {
            0 => {
                let (time, odds) =
                    (time_of(first) * stream.random::<f64>(), prior * time_of(first));
                let added = &[(time, subject.inverse())];
                cursor.attempt(&Edit { span: [0.0, time], added, odds, ..whole }, stream);
            }
            1 => {
                let place = first.filter(|&k| cursor.path.steps[k].ministep == subject)?;
                let odds = prior / time_of(next_change(cursor, place + 1, subject));
                let span = [0.0, time_of(first)];
                cursor.attempt(&Edit { span, removed: &[place], odds, ..whole }, stream);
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
    let (subject, time) = (step.ministep, stream.random::<f64>());
    let span = [time.min(step.time), time.max(step.time)];
    let (removed, added) = (&[place], &[(time, subject)]);
    cursor.attempt(&Edit { subject, moves_start: false, span, removed, added, odds: 1.0 }, stream);
    Some(())
}

fn between(range: &Range<f64>, stream: &mut Stream) -> f64 {
    range.start + (range.end - range.start) * stream.random::<f64>()
}

/// The first step from a place on that changes the same value as the subject.
fn next_change(cursor: &PathCursor, from: usize, subject: Ministep) -> Option<usize> {
    let inverse = subject.inverse();
    let found = cursor.path.steps[from..].iter().position(|step| {
        step.ministep.actor == subject.actor && [subject, inverse].contains(&step.ministep)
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
