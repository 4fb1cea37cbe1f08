//! An actor's choice to lower, keep or raise a behaviour score.

use rand::RngExt;
use tieflow_stats::Stream;

use crate::data::Trend;
use crate::effects::behavior::{BehaviorEffect, Steps};
use crate::model::{open_steps, weight_of_staying};
use crate::state::{Scale, State};

/// Below this, a log weight needs no rescaling.
const MOST_LOG: f64 = 600.0;

pub(super) struct BehaviorChooser<'p> {
    pub scale: Scale,
    terms: Vec<Term<'p>>,
    probabilities: Steps,
}

/// An effect with its parameter, and its changes for the actor who was weighed last.
struct Term<'p> {
    effect: &'p BehaviorEffect,
    theta: f64,
    change: Steps,
}

impl<'p> BehaviorChooser<'p> {
    pub fn new(scale: Scale, effects: &'p [BehaviorEffect], theta: &[f64]) -> Self {
        let term = |(effect, &theta)| Term { effect, theta, change: Steps::default() };
        Self {
            scale,
            terms: effects.iter().zip(theta).map(term).collect(),
            probabilities: Steps::default(),
        }
    }

    /// Weighs an actor's options.
    pub fn weigh(&mut self, state: &State, trend: Trend, actor: usize) {
        let (mut down, mut up) = (0.0, 0.0);
        for Term { effect, theta, change } in &mut self.terms {
            *change = effect.steps(state, actor);
            down += *theta * change.down;
            up += *theta * change.up;
        }
        let (may_fall, may_rise) = open_steps(state, self.scale, trend, actor);
        // Whether a step is open is left out of all branches, as it could not be predicted.
        let [down, stay, up] = if down.abs().max(up.abs()) < MOST_LOG {
            [
                f64::from(u8::from(may_fall)) * down.exp(),
                1.0,
                f64::from(u8::from(may_rise)) * up.exp(),
            ]
        } else {
            let open = |open, log| if open { log } else { f64::NEG_INFINITY };
            let logs = [open(may_fall, down), 0.0, open(may_rise, up)];
            logs.map(|log| (log - logs[0].max(logs[2]).max(0.0)).exp())
        };
        let share = (down + stay * weight_of_staying(state, self.scale, actor) + up).recip();
        self.probabilities = Steps { down: down * share, up: up * share };
    }

    /// The probability of a step of -1, 0 or 1.
    pub fn probability(&self, step: isize) -> f64 {
        let Steps { down, up } = self.probabilities;
        match step {
            ..0 => down,
            0 => (1.0 - down - up).max(0.0),
            _ => up,
        }
    }

    /// A step of -1, 0 or 1.
    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> isize {
        let point: f64 = stream.random();
        let Steps { down, up } = self.probabilities;
        isize::from(point >= 1.0 - up) - isize::from(point < down)
    }

    /// Adds the scores of a choice.
    #[inline]
    pub fn score(&self, step: isize, scores: &mut [f64]) {
        let down = f64::from(step < 0) - self.probabilities.down;
        let up = f64::from(step > 0) - self.probabilities.up;
        for (score, Term { change, .. }) in scores.iter_mut().zip(&self.terms) {
            *score += down * change.down + up * change.up;
        }
    }
}
