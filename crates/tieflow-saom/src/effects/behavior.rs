//! An effect on a behaviour, as a definition builds it.

use std::sync::Arc;

use super::shape::{OfActor, Shared};
use crate::effects::Function;
use crate::state::{Scale, State};

/// The change in a behaviour statistic when the actor goes one step down, or up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steps {
    pub down: f64,
    pub up: f64,
}

/// How an actor's [`Steps`] are found. The commonest need no call.
#[derive(Clone)]
enum Change {
    /// Of the score itself.
    Linear,
    /// Of the score times the attribute with this index.
    Times(usize),
    /// Of the square of a constant plus the attribute with this index, which is the score.
    Square(f64, usize),
    Other(OfActor<Steps>),
}

type OfFall = Arc<dyn Fn(&State, usize, f64) -> f64 + Send + Sync>;

/// What an actor who fell counts for in the statistic of endowment. In that of creation, one who
/// rose counts for minus as much.
#[derive(Clone)]
enum Fall {
    /// The change in a quantity during the period.
    Change(OfActor<f64>),
    /// The same. For creation, as in RSiena, every score is taken to have come from the other side.
    Reflected(OfActor<f64>),
    /// A function of the end of the period, and of the number of steps.
    OfSteps(OfFall),
    /// The product of what each step counts for in these, times the number of steps.
    Product(Vec<Fall>),
}

/// The literal definition of what a step is worth.
#[derive(Clone)]
#[cfg_attr(not(test), expect(dead_code, reason = "the tests hold `change` to it"))]
enum Worth {
    /// The change in the actor's statistic.
    Difference,
    /// `change` itself.
    Elementary,
    /// The product of these effects' worth for each step up.
    Product(Vec<BehaviorEffect>),
}

#[derive(Clone)]
pub(crate) struct BehaviorEffect {
    /// One actor's statistic.
    pub statistic: OfActor<f64>,
    change: Change,
    /// Whether one change statistic takes a pass over all actors.
    pub reads_everyone: bool,
    /// The statistic over the actor's score, if that does not depend on the score.
    slope: Option<OfActor<f64>>,
    fall: Fall,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests hold `change` to it"))]
    worth: Worth,
}

impl BehaviorEffect {
    pub fn new(
        statistic: impl Fn(&State, usize) -> f64 + Shared,
        change: impl Fn(&State, usize) -> Steps + Shared,
    ) -> Self {
        let statistic: OfActor<f64> = Arc::new(statistic);
        let (change, fall) =
            (Change::Other(Arc::new(change)), Fall::Change(Arc::clone(&statistic)));
        Self {
            statistic,
            change,
            reads_everyone: false,
            slope: None,
            fall,
            worth: Worth::Difference,
        }
    }

    /// The change in an actor's statistic for each step.
    #[inline(always)]
    pub fn steps(&self, state: &State, actor: usize) -> Steps {
        let value = |index: usize| state.attributes[index].values[actor];
        let (curvature, slope) = match self.change {
            Change::Linear => (0.0, 1.0),
            Change::Times(index) => (0.0, value(index)),
            Change::Square(origin, index) => (1.0, 2.0 * (origin + value(index))),
            Change::Other(ref change) => return change(state, actor),
        };
        Steps { down: curvature - slope, up: curvature + slope }
    }

    /// An effect whose statistic is the actor's score times a slope that does not depend on it.
    pub fn of_slope(own: Scale, slope: impl Fn(&State, usize) -> f64 + Copy + Shared) -> Self {
        Self { slope: Some(Arc::new(slope)), ..Self::of_slope_from(own, 0.0, slope) }
    }

    /// The score itself.
    pub fn of_score(own: Scale) -> Self {
        Self { change: Change::Linear, ..Self::of_slope(own, |_, _| 1.0) }
    }

    /// The score times one of the actor's attributes.
    pub fn of_attribute(own: Scale, index: usize) -> Self {
        let slope = move |state: &State, i: usize| state.attributes[index].values[i];
        Self { change: Change::Times(index), ..Self::of_slope(own, slope) }
    }

    /// The square of `origin` plus the centred score.
    pub fn of_square(own: Scale, origin: f64) -> Self {
        let square = Self::of_curve(own, move |_, _| move |score: f64| (score + origin).powi(2));
        Self { change: Change::Square(origin, own.index), ..square }
    }

    /// As [`of_slope`](Self::of_slope), with `origin` added to the centred score.
    pub fn of_slope_from(
        own: Scale,
        origin: f64,
        slope: impl Fn(&State, usize) -> f64 + Copy + Shared,
    ) -> Self {
        Self::new(
            move |state, i| (state.attributes[own.index].values[i] + origin) * slope(state, i),
            move |state, i| {
                let slope = slope(state, i);
                Steps { down: -slope, up: slope }
            },
        )
    }

    /// An effect that gives, for each actor, the statistic as a function of its centred score.
    pub fn of_curve<F: Fn(f64) -> f64>(
        own: Scale,
        curve: impl Fn(&State, usize) -> F + Copy + Shared,
    ) -> Self {
        let score = move |state: &State, i: usize| state.attributes[own.index].values[i];
        Self::new(
            move |state, i| curve(state, i)(score(state, i)),
            move |state, i| {
                let (at, score) = (curve(state, i), score(state, i));
                let now = at(score);
                Steps { down: at(score - 1.0) - now, up: at(score + 1.0) - now }
            },
        )
    }

    /// An effect that gives an actor's statistic one step down, as it is, and one step up.
    pub fn of_options(around: impl Fn(&State, usize) -> [f64; 3] + Copy + Shared) -> Self {
        Self::new(
            move |state, i| around(state, i)[1],
            move |state, i| {
                let [down, now, up] = around(state, i);
                Steps { down: down - now, up: up - now }
            },
        )
    }

    /// Declares that the change statistics define the effect, and are not those of its statistic.
    pub fn elementary(self) -> Self {
        Self { worth: Worth::Elementary, ..self }
    }

    pub fn reading_everyone(self) -> Self {
        Self { reads_everyone: true, ..self }
    }

    /// Makes endowment and creation count the change in another quantity than the statistic.
    pub fn falls_by_change(self, level: impl Fn(&State, usize) -> f64 + Shared) -> Self {
        Self { fall: Fall::Change(Arc::new(level)), ..self }
    }

    /// Makes creation count the change that repeating every move of the period would bring.
    pub fn reflected(self) -> Self {
        match self.fall {
            Fall::Change(level) => Self { fall: Fall::Reflected(level), ..self },
            _ => self,
        }
    }

    /// Makes endowment and creation count a function of the actor and its number of steps.
    pub fn falls_by_steps(self, fall: impl Fn(&State, usize, f64) -> f64 + Shared) -> Self {
        Self { fall: Fall::OfSteps(Arc::new(fall)), ..self }
    }

    /// The sum of the statistics of the actors whose behaviour is known.
    pub fn total(&self, state: &State, behavior: usize) -> f64 {
        let known = state.attributes[behavior].known.iter().enumerate();
        known.filter(|&(_, &known)| known).map(|(actor, _)| (self.statistic)(state, actor)).sum()
    }

    /// The statistic in a function, from the state after a period and each actor's move in it.
    pub fn measure(&self, function: Function, state: &mut State, z: usize, moves: &[f64]) -> f64 {
        let direction = match function {
            Function::Endowment => -1.0,
            Function::Creation => 1.0,
            _ => return self.total(state, z),
        };
        let steps = moves.iter().map(|step| (direction * step).round()).enumerate();
        let movers: Vec<_> = steps.filter(|&(_, steps)| steps > 0.0).collect();
        let moved = Moved { z, moves, direction, movers: &movers };
        -direction * moved.count(&self.fall, state).iter().sum::<f64>()
    }

    /// The effect as a function has it: endowment counts for steps down only, and creation for
    /// steps up.
    pub fn in_function(self, function: Function) -> Self {
        let [down, up] = match function {
            Function::Endowment => [1.0, 0.0],
            Function::Creation => [0.0, 1.0],
            _ => return self,
        };
        let both = self.clone();
        let change = move |state: &State, actor| {
            let steps = both.steps(state, actor);
            Steps { down: down * steps.down, up: up * steps.up }
        };
        Self { change: Change::Other(Arc::new(change)), ..self }
    }

    /// The product of effects on behaviour `z`, in which the actor's score is a factor only once.
    pub fn interaction(z: usize, mut factors: Vec<Self>) -> Self {
        factors.sort_by_key(|factor| factor.slope.is_none());
        let factors: Arc<[Self]> = factors.into();
        let (of_statistic, of_change) = (Arc::clone(&factors), Arc::clone(&factors));
        let statistic = move |state: &State, i: usize| {
            let Some((last, others)) = of_statistic.split_last() else { return 0.0 };
            let score = state.attributes[z].values[i];
            let over_score = |factor: &Self| match &factor.slope {
                Some(slope) => slope(state, i),
                None if score == 0.0 => 0.0,
                None => (factor.statistic)(state, i) / score,
            };
            others.iter().map(over_score).product::<f64>() * (last.statistic)(state, i)
        };
        let change = move |state: &State, i: usize| {
            let changes = of_change.iter().map(|factor| factor.steps(state, i));
            changes.fold(Steps { down: -1.0, up: 1.0 }, |all, own| Steps {
                down: all.down * -own.down,
                up: all.up * own.up,
            })
        };
        Self {
            reads_everyone: factors.iter().any(|factor| factor.reads_everyone),
            fall: Fall::Product(factors.iter().map(|factor| factor.fall.clone()).collect()),
            worth: Worth::Product(factors.to_vec()),
            ..Self::new(statistic, change)
        }
    }

    /// What an actor's step from `before` to `after` is worth, by the plain definition.
    #[cfg(test)]
    pub fn worth(&self, [before, after]: [&State; 2], actor: usize, up: bool) -> f64 {
        let sign = if up { 1.0 } else { -1.0 };
        match &self.worth {
            Worth::Difference => (self.statistic)(after, actor) - (self.statistic)(before, actor),
            Worth::Elementary if up => self.steps(before, actor).up,
            Worth::Elementary => self.steps(before, actor).down,
            Worth::Product(factors) => {
                let each = factors.iter().map(|f| sign * f.worth([before, after], actor, up));
                sign * each.product::<f64>()
            }
        }
    }
}

/// The actors who moved in one direction during a period.
struct Moved<'a> {
    z: usize,
    /// Every actor's change of score.
    moves: &'a [f64],
    direction: f64,
    /// Each with its number of steps.
    movers: &'a [(usize, f64)],
}

impl Moved<'_> {
    /// What each counts for, with the sign of endowment. The state is left as it was.
    fn count(&self, fall: &Fall, state: &mut State) -> Vec<f64> {
        match fall {
            Fall::Change(level) => self.since(level, -1.0, -self.direction, state),
            Fall::Reflected(level) => self.since(level, self.direction, 1.0, state),
            Fall::OfSteps(f) => self.movers.iter().map(|&(i, steps)| f(state, i, steps)).collect(),
            Fall::Product(factors) => {
                let mut counts: Vec<_> = self.movers.iter().map(|&(_, steps)| -steps).collect();
                for factor in factors {
                    let each = self.count(factor, state).into_iter().zip(self.movers);
                    counts.iter_mut().zip(each).for_each(|(all, (own, m))| *all *= own / -m.1);
                }
                counts
            }
        }
    }

    /// `sign` times the change in `level` from the scores that are `shift` times each move away.
    fn since(&self, level: &OfActor<f64>, shift: f64, sign: f64, state: &mut State) -> Vec<f64> {
        let scores = &mut state.attributes[self.z].values;
        let shifted = scores.iter().zip(self.moves).map(|(z, step)| z + shift * step).collect();
        let own = std::mem::replace(scores, shifted);
        let earlier: Vec<_> = self.movers.iter().map(|&(i, _)| level(state, i)).collect();
        state.attributes[self.z].values = own;
        self.movers
            .iter()
            .zip(earlier)
            .map(|(&(i, _), was)| sign * (level(state, i) - was))
            .collect()
    }
}
