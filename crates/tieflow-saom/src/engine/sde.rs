//! Moving continuous behaviours between ministeps (Niezink, Snijders and van Duijn 2019).
//!
//! While its drift terms stay as they are, a value is an Ornstein-Uhlenbeck process, whose
//! transitions are normal. So it is moved exactly, and only when it is read or its terms change.
//! Terms and rates that depend on continuous values are read again at evenly spaced *stops*.

use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow_stats::Stream;

use crate::effects::Function;
use crate::effects::drift::{DriftEffect, DriftTerm};
use crate::limits;
use crate::model::{Dependent, Group, Model};
use crate::state::{Scale, State};
use crate::terms::Parameter;

/// The parts of a period over which the noise is summed before its variance is scored.
///
/// Scoring each move apart would add a noise that grows with the number of ministeps. The score of
/// the sum is the expectation of those scores given the sum. It gives exact derivatives for a
/// value's own feedback, and nearly exact ones for what other variables read within a block.
const BLOCKS: usize = 4;
/// The fewest and the most stops in a block, where terms or rates depend on continuous values.
const STOPS: [f64; 2] = [32.0, 512.0];
/// Feedback multiplies a value by at most `e` to this power in a period, so that it stays finite.
const MOST_GROWTH: f64 = 30.0;

/// All continuous behaviours of a simulation.
pub(super) struct Equations<'p> {
    equations: Vec<Equation<'p>>,
    /// For each dependent variable, whether its choices depend on a continuous value.
    readers: Vec<bool>,
    /// Whether any rate does.
    pub in_rates: bool,
    stops: usize,
    passed: usize,
    pub next_stop: Option<f64>,
}

impl<'p> Equations<'p> {
    pub fn new(model: &'p Model, group: &'p Group, theta: &'p [f64]) -> Self {
        let equations: Vec<_> = (model.continuous(group))
            .map(|(variable, scale, effects)| Equation::new(variable, scale, effects, theta))
            .collect();
        let reads = |parameter: &Parameter| {
            let terms = parameter.effect().into_iter().flat_map(|effect| &effect.factors);
            let mut names = terms.flat_map(|term| &term.variables);
            names.any(|name| equations.iter().any(|own| own.variable.name == *name))
        };
        let all = model.parameters();
        let is_reader = |variable: &Dependent| all[variable.effect_parameters()].iter().any(reads);
        Self {
            readers: model.variables.iter().map(is_reader).collect(),
            in_rates: all.iter().any(|own| own.function() == Function::Rate && reads(own)),
            equations,
            stops: BLOCKS,
            passed: 0,
            next_stop: None,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.equations.is_empty()
    }

    /// Starts the period that `state` is in.
    pub fn reset(&mut self, theta: &[f64], state: &State) {
        if self.is_empty() {
            return;
        }
        self.equations.iter_mut().for_each(|equation| equation.reset(theta, state));
        let couplings = self.equations.iter().filter_map(Equation::coupling);
        let strongest = couplings.reduce(f64::max).or(self.in_rates.then_some(1.0));
        let per_block = strongest.map_or(1.0, |by| (STOPS[0] * by).clamp(STOPS[0], STOPS[1]));
        (self.stops, self.passed) = (BLOCKS * per_block as usize, 0);
        self.next_stop = Some((self.stops as f64).recip());
    }

    /// Moves everyone to the next stop.
    pub fn stop(&mut self, time: f64, state: &mut State, stream: &mut Stream) {
        self.move_all(time, state, stream);
        self.passed += 1;
        for equation in &mut self.equations {
            if equation.coupling().is_some() {
                (0..equation.actors.len()).for_each(|i| equation.read(state, i, |term| term.moves));
            }
            if self.passed.is_multiple_of(self.stops / BLOCKS) {
                equation.close_block();
            }
        }
        let next = (self.passed + 1) as f64 / self.stops as f64;
        self.next_stop = (self.passed < self.stops).then_some(next);
    }

    fn move_all(&mut self, time: f64, state: &mut State, stream: &mut Stream) {
        self.equations.iter_mut().for_each(|equation| equation.move_all(time, state, stream));
    }

    /// Moves the values that a ministep of this variable is about to read.
    pub fn prepare(&mut self, variable: usize, time: f64, state: &mut State, stream: &mut Stream) {
        if self.readers[variable] {
            self.move_all(time, state, stream);
        }
    }

    /// Follows a change in the ties or scores of some nodes, which may be of the other mode.
    pub fn follow(
        &mut self,
        nodes: impl Iterator<Item = usize>,
        time: f64,
        state: &mut State,
        stream: &mut Stream,
    ) {
        for node in nodes {
            for equation in self.equations.iter_mut().filter(|own| node < own.actors.len()) {
                equation.move_one(node, time, state, stream);
                equation.read(state, node, |_| true);
            }
        }
    }

    /// Writes the scores, once the period has ended.
    pub fn write_scores(&mut self, state: &State, scores: &mut [f64]) {
        self.equations.iter_mut().for_each(|equation| equation.write_scores(state, scores));
    }
}

/// The parameters of `dz = t (a z + drift) dt + sqrt(t) g dW`.
#[derive(Clone, Copy, Default)]
struct Coefficients {
    t: f64,
    a: f64,
    g: f64,
}

/// The move over some time: to `keep * z + gain * drift`, plus a normal error.
struct Transition {
    keep: f64,
    gain: f64,
    sd: f64,
    /// One over `sd`, or zero if nothing moves at random.
    precision: f64,
    /// For `t` and for `a`: the derivatives of `keep`, of `gain`, and of the variance.
    slopes: [[f64; 3]; 2],
}

/// `(e^x - 1) / x` and its derivative.
fn growth(x: f64) -> (f64, f64) {
    if x.abs() < 1e-3 {
        (1.0 + x * (0.5 + x * (1.0 / 6.0 + x / 24.0)), 0.5 + x * (1.0 / 3.0 + x / 8.0))
    } else {
        let rise = x.exp_m1();
        (rise / x, (rise + 1.0 - rise / x) / x)
    }
}

impl Coefficients {
    fn over(self, time: f64) -> Transition {
        let Self { t, a, g } = self;
        let (span, x) = (t * time, a * t * time);
        let (once, slope) = growth(x);
        let (keep, gain, gain_slope) = (1.0 + x * once, span * once, span * span * slope);
        // The variance is g^2 (keep^2 - 1) / 2a.
        let sd = (0.5 * g * g * gain * (keep + 1.0)).sqrt();
        let variance_slope = 0.5 * g * g * (gain_slope * (keep + 1.0) + gain * span * keep);
        Transition {
            keep,
            gain,
            sd,
            precision: if sd > 0.0 { sd.recip() } else { 0.0 },
            slopes: [
                [a * time * keep, time * keep, g * g * time * keep * keep],
                [span * keep, gain_slope, variance_slope],
            ],
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Actor {
    /// When it was last moved.
    time: f64,
    /// The sum of its terms times their parameters.
    drift: f64,
    /// The score of `drift`, since the terms were last read.
    residual: f64,
    /// What the errors of this block have added to its value.
    noise: f64,
    /// The derivatives of the variance of that, to `t` and to `a`.
    slopes: [f64; 2],
}

impl Actor {
    /// Returns the value after a move, and adds the scores of its mean to those of `t` and `a`.
    #[inline(always)]
    fn make(&mut self, by: &Transition, z: f64, stream: &mut Stream, scores: &mut [f64; 2]) -> f64 {
        let error: f64 = stream.sample(StandardNormal);
        let residual = error * by.precision;
        self.residual += residual * by.gain;
        self.noise = by.keep * self.noise + by.sd * error;
        for (k, [keep, gain, variance]) in by.slopes.into_iter().enumerate() {
            scores[k] += residual * (keep * z + gain * self.drift);
            self.slopes[k] = by.keep * by.keep * self.slopes[k] + variance;
        }
        let moved = by.keep * z + by.gain * self.drift + by.sd * error;
        moved.clamp(-limits::MAGNITUDE, limits::MAGNITUDE)
    }
}

/// A drift term, with its parameter and its score so far.
struct Weighted<'p> {
    term: &'p DriftTerm,
    theta: f64,
    score: f64,
}

/// One continuous behaviour.
struct Equation<'p> {
    variable: &'p Dependent,
    scale: Scale,
    effects: &'p [DriftEffect],
    coefficients: Coefficients,
    terms: Vec<Weighted<'p>>,
    /// By actor and term.
    values: Vec<f64>,
    actors: Vec<Actor>,
    /// When everyone was last moved.
    time: f64,
    /// Those of `t` and `a`, and that of `g`.
    scores: ([f64; 2], f64),
}

impl<'p> Equation<'p> {
    fn new(
        variable: &'p Dependent,
        scale: Scale,
        effects: &'p [DriftEffect],
        theta: &[f64],
    ) -> Self {
        let terms = effects.iter().zip(&theta[variable.effect_parameters()]);
        let terms = terms.filter_map(|(effect, &theta)| {
            Some(Weighted { term: effect.term()?, theta, score: 0.0 })
        });
        Self {
            variable,
            scale,
            effects,
            coefficients: Coefficients::default(),
            terms: terms.collect(),
            values: Vec::new(),
            actors: Vec::new(),
            time: 0.0,
            scores: Default::default(),
        }
    }

    fn reset(&mut self, theta: &[f64], state: &State) {
        let t = theta[self.variable.rate_parameter(state.period)];
        self.coefficients = Coefficients { t, a: 0.0, g: 1.0 };
        for (effect, &value) in self.effects.iter().zip(&theta[self.variable.effect_parameters()]) {
            match effect {
                DriftEffect::Feedback => self.coefficients.a = value.min(MOST_GROWTH / t),
                DriftEffect::Wiener => self.coefficients.g = value,
                DriftEffect::Term(_) => {}
            }
        }
        let actors = state.attributes[self.scale.index].values.len();
        self.actors.clear();
        self.actors.resize(actors, Actor::default());
        self.values.resize(actors * self.terms.len(), 0.0);
        (self.time, self.scores) = Default::default();
        self.terms.iter_mut().for_each(|term| term.score = 0.0);
        (0..actors).for_each(|actor| self.read(state, actor, |_| true));
    }

    /// How strongly the drift depends on continuous values in this period, if it does.
    fn coupling(&self) -> Option<f64> {
        let moving = self.terms.iter().filter(|own| own.term.moves);
        moving.map(|own| self.coefficients.t * own.theta.abs()).reduce(|a, b| a + b)
    }

    /// Scores an actor's terms as they were, and reads again those that are stale.
    #[inline]
    fn read(&mut self, state: &State, actor: usize, is_stale: impl Fn(&DriftTerm) -> bool) {
        let (own, values) = (&mut self.actors[actor], &mut self.values[actor * self.terms.len()..]);
        let (residual, mut drift) = (std::mem::take(&mut own.residual), 0.0);
        for (Weighted { term, theta, score }, value) in self.terms.iter_mut().zip(values) {
            *score += residual * *value;
            if is_stale(term) {
                *value = (term.value)(state, actor);
            }
            drift += *theta * *value;
        }
        own.drift = drift;
    }

    fn move_one(&mut self, actor: usize, time: f64, state: &mut State, stream: &mut Stream) {
        let (own, mean) = (&mut self.actors[actor], self.scale.mean);
        if own.time < time {
            let by = self.coefficients.over(time - std::mem::replace(&mut own.time, time));
            let value = &mut state.attributes[self.scale.index].values[actor];
            *value = own.make(&by, *value + mean, stream, &mut self.scores.0) - mean;
        }
    }

    fn move_all(&mut self, time: f64, state: &mut State, stream: &mut Stream) {
        let (since, mean) = (std::mem::replace(&mut self.time, time), self.scale.mean);
        let (usual, mut scores) = (self.coefficients.over(time - since), self.scores.0);
        let values = &mut state.attributes[self.scale.index].values;
        for (own, value) in self.actors.iter_mut().zip(values) {
            let last = std::mem::replace(&mut own.time, time);
            let by = if last == since { &usual } else { &self.coefficients.over(time - last) };
            *value = own.make(by, *value + mean, stream, &mut scores) - mean;
        }
        self.scores.0 = scores;
    }

    /// Scores the variance of each actor's noise in the block that has just ended.
    fn close_block(&mut self) {
        let precision = self.coefficients.over((BLOCKS as f64).recip()).precision;
        for own in self.actors.iter_mut().filter(|_| precision > 0.0) {
            let excess = (std::mem::take(&mut own.noise) * precision).powi(2) - 1.0;
            for (score, slope) in self.scores.0.iter_mut().zip(std::mem::take(&mut own.slopes)) {
                *score += 0.5 * excess * slope * precision * precision;
            }
            self.scores.1 += excess / self.coefficients.g;
        }
    }

    fn write_scores(&mut self, state: &State, scores: &mut [f64]) {
        (0..self.actors.len()).for_each(|actor| self.read(state, actor, |_| false));
        let ([of_scale, of_feedback], of_wiener) = self.scores;
        scores[self.variable.slots.start] = of_scale;
        let mut of_terms = self.terms.iter().map(|term| term.score);
        for (score, effect) in scores[self.variable.effect_slots()].iter_mut().zip(self.effects) {
            *score = match effect {
                DriftEffect::Feedback => of_feedback,
                DriftEffect::Wiener => of_wiener,
                DriftEffect::Term(_) => of_terms.next().unwrap_or(0.0),
            };
        }
    }
}
