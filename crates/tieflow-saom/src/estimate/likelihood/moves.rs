//! The Metropolis-Hastings proposals, each of which keeps a path true to both of its waves.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tieflow_stats::Stream;

use super::gaps::Gaps;
use super::path::{Edit, Walker};
use crate::model::Model;
use crate::simulate::{Change, Ministep};

/// Detours are proposed in one stretch of time after another, so that the simulator has little way
/// to go between them. A stretch has about this many ministeps.
const STRETCH: f64 = 40.0;
/// The share of proposals that take a detour out. Most of them fail at once, and cost nothing.
const REMOVALS: f64 = 2.0 / 3.0;
/// The share of detours whose length is uniform, and not exponential.
const LONG_DETOURS: f64 = 0.2;

/// The proposals for one period at one parameter value.
pub(super) struct Moves<'a> {
    gaps: &'a Gaps<'a>,
    /// Each variable's basic rate, and the actors who have it.
    sources: Vec<(f64, &'a [usize])>,
    /// The sum of those rates.
    total: f64,
}

impl<'a> Moves<'a> {
    pub fn new(model: &'a Model, theta: &[f64], period: usize, gaps: &'a Gaps) -> Self {
        let variables = model.variables.iter().enumerate();
        let sources: Vec<_> = variables
            .map(|(v, variable)| (theta[variable.rate_parameter(period)], model.active(v, period)))
            .collect();
        let total = sources.iter().map(|(rate, actors)| rate * actors.len() as f64).sum();
        Self { gaps, sources, total }
    }

    /// Proposes to change each part of the path about once. The number of proposals must not
    /// depend on the path.
    pub fn sweep(&self, walker: &mut Walker, stream: &mut Stream) {
        let stretches = (self.total / STRETCH).ceil();
        for k in 0..stretches as usize {
            let stretch = k as f64 / stretches..(k + 1) as f64 / stretches;
            for _ in 0..(3.0 * self.total / stretches).ceil() as usize {
                match stream.random_bool(REMOVALS) {
                    true => self.remove_detour(walker, &stretch, stream),
                    false => self.add_detour(walker, &stretch, stream),
                };
            }
        }
        for _ in 0..(0.4 * self.total).ceil() as usize {
            shift(walker, stream);
        }
        for &gap in self.gaps.at_start.iter().cycle().take(2 * self.gaps.at_start.len()) {
            self.move_start(walker, gap, stream);
        }
    }

    /// A *detour* is a change and, as the next change of that value, its inverse. If the value is
    /// free at the end, the inverse may be left out.
    fn add_detour(
        &self,
        walker: &mut Walker,
        stretch: &Range<f64>,
        stream: &mut Stream,
    ) -> Option<()> {
        let mut point = stream.random::<f64>() * self.total;
        let variable = self.sources.iter().position(|(rate, actors)| {
            point -= rate * actors.len() as f64;
            point < 0.0
        })?;
        let (&actor, time) = (self.sources[variable].1.choose(stream)?, between(stretch, stream));
        let place = walker.place_of(time);
        let (subject, probability) = walker.look(place, actor).propose(variable, actor, stream);
        if subject.change == Change::None {
            return None;
        }
        let returns = !self.gaps.is_free_at_end(subject) || stream.random();
        let back = returns.then(|| time + self.lengths(variable, time).draw(stream));
        let end = back.unwrap_or(1.0);
        if next_change(walker, place, subject).is_some_and(|k| walker.path.steps[k].time <= end) {
            return None;
        }
        let others = walker.place_of(stretch.end) - walker.place_of(stretch.start);
        let steps = others + 1 + usize::from(end < stretch.end);
        let added = [(time, subject), (end, subject.inverse())];
        let odds = self.removal_odds(stretch, steps, (time, subject), back) / probability;
        let (span, added) = ([time, end], &added[..1 + usize::from(returns)]);
        walker.attempt(
            &Edit { subject, moves_start: false, span, removed: &[], added, odds },
            stream,
        );
        Some(())
    }

    fn remove_detour(
        &self,
        walker: &mut Walker,
        stretch: &Range<f64>,
        stream: &mut Stream,
    ) -> Option<()> {
        let places = walker.place_of(stretch.start)..walker.place_of(stretch.end);
        let place = (!places.is_empty()).then(|| stream.random_range(places.clone()))?;
        let first = Some(walker.path.steps[place]).filter(|s| s.ministep.change != Change::None)?;
        let (time, subject) = (first.time, first.ministep);
        let next = next_change(walker, place + 1, subject);
        let back = match next.map(|k| walker.path.steps[k]) {
            Some(step) if step.ministep == subject.inverse() => Some(step.time),
            None if self.gaps.is_free_at_end(subject) => None,
            _ => return None,
        };
        let odds =
            first.probability / self.removal_odds(stretch, places.len(), (time, subject), back);
        let removed = &[place, next.unwrap_or(0)][..1 + usize::from(next.is_some())];
        let span = [time, back.unwrap_or(1.0)];
        walker.attempt(
            &Edit { subject, moves_start: false, span, removed, added: &[], odds },
            stream,
        );
        Some(())
    }

    /// The chance of proposing to remove a detour from a stretch with so many steps, over the
    /// density of proposing to add it, the probability of its first choice aside.
    fn removal_odds(
        &self,
        stretch: &Range<f64>,
        steps: usize,
        (time, subject): (f64, Ministep),
        back: Option<f64>,
    ) -> f64 {
        let opportunity =
            self.sources[subject.variable].0 / self.total / (stretch.end - stretch.start);
        let kind = if self.gaps.is_free_at_end(subject) { 0.5 } else { 1.0 };
        let length =
            back.map_or(1.0, |back| self.lengths(subject.variable, time).density(back - time));
        REMOVALS / steps as f64 / ((1.0 - REMOVALS) * opportunity * kind * length)
    }

    fn lengths(&self, variable: usize, time: f64) -> Lengths {
        // An unwanted change is taken back at one of the actor's next few opportunities.
        Lengths { decay: 0.6 * self.sources[variable].0, most: 1.0 - time }
    }

    /// Changes a value that is missing at the start, and makes up for it by adding or removing
    /// that value's first change. If it is free at the end, that is not needed.
    fn move_start(&self, walker: &mut Walker, gap: Ministep, stream: &mut Stream) -> Option<()> {
        let subject = if stream.random() { gap } else { gap.inverse() };
        let mut prior = self.gaps.prior_ratio(&walker.path.start, subject);
        // Most such ties are absent throughout, and their prior alone is a cheap first stage.
        if self.gaps.is_unlikely_tie(subject) {
            prior = f64::from(stream.random::<f64>() < prior);
        }
        if prior == 0.0 {
            return None;
        }
        let time_of = |place: Option<usize>| place.map_or(1.0, |k| walker.path.steps[k].time);
        let first = next_change(walker, 0, subject);
        let whole = Edit {
            subject,
            moves_start: true,
            span: [0.0, 1.0],
            removed: &[],
            added: &[],
            odds: prior,
        };
        match stream.random_range(0..2 + u8::from(self.gaps.is_free_at_end(subject))) {
            0 => {
                let (time, odds) =
                    (time_of(first) * stream.random::<f64>(), prior * time_of(first));
                let added = &[(time, subject.inverse())];
                walker.attempt(&Edit { span: [0.0, time], added, odds, ..whole }, stream);
            }
            1 => {
                let place = first.filter(|&k| walker.path.steps[k].ministep == subject)?;
                let odds = prior / time_of(next_change(walker, place + 1, subject));
                let span = [0.0, time_of(first)];
                walker.attempt(&Edit { span, removed: &[place], odds, ..whole }, stream);
            }
            _ => walker.attempt(&whole, stream),
        }
        Some(())
    }
}

/// Moves one change to another time.
fn shift(walker: &mut Walker, stream: &mut Stream) -> Option<()> {
    let count = walker.path.steps.len();
    let place = (count > 0).then(|| stream.random_range(0..count))?;
    let step = Some(walker.path.steps[place]).filter(|s| s.ministep.change != Change::None)?;
    let (subject, time) = (step.ministep, stream.random::<f64>());
    let span = [time.min(step.time), time.max(step.time)];
    let (removed, added) = (&[place], &[(time, subject)]);
    walker.attempt(&Edit { subject, moves_start: false, span, removed, added, odds: 1.0 }, stream);
    Some(())
}

fn between(range: &Range<f64>, stream: &mut Stream) -> f64 {
    range.start + (range.end - range.start) * stream.random::<f64>()
}

/// The first step from a place on that changes the same value as the subject.
fn next_change(walker: &Walker, from: usize, subject: Ministep) -> Option<usize> {
    let inverse = subject.inverse();
    let found = walker.path.steps[from..].iter().position(|step| {
        step.ministep.actor == subject.actor && [subject, inverse].contains(&step.ministep)
    });
    found.map(|offset| from + offset)
}

/// The proposed length of a detour: a mixture of a uniform and a truncated exponential.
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
        match stream.random_bool(LONG_DETOURS) {
            true => point * self.most,
            false => -(-point * self.mass()).ln_1p() / self.decay,
        }
    }

    fn density(&self, length: f64) -> f64 {
        let exponential = self.decay * (-self.decay * length).exp() / self.mass();
        LONG_DETOURS / self.most + (1.0 - LONG_DETOURS) * exponential
    }
}
