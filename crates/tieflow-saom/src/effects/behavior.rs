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

#[derive(Clone)]
pub(crate) struct BehaviorEffect {
    /// The plain definition: one actor's statistic.
    pub statistic: OfActor<f64>,
    pub change: OfActor<Steps>,
    /// The statistic over the actor's score, if that does not depend on the score.
    pub slope: Option<OfActor<f64>>,
    /// The statistics of endowment and creation are multiplied by this.
    pub sided_scale: f64,
}

impl BehaviorEffect {
    pub fn new(
        statistic: impl Fn(&State, usize) -> f64 + Shared,
        change: impl Fn(&State, usize) -> Steps + Shared,
    ) -> Self {
        let (statistic, change) = (Arc::new(statistic), Arc::new(change));
        Self { statistic, change, slope: None, sided_scale: 1.0 }
    }

    /// An effect whose statistic is the actor's score times a slope that does not depend on it.
    pub fn of_slope(own: Scale, slope: impl Fn(&State, usize) -> f64 + Copy + Shared) -> Self {
        let effect = Self::new(
            move |state, actor| state.attributes[own.index].values[actor] * slope(state, actor),
            move |state, actor| {
                let slope = slope(state, actor);
                Steps { down: -slope, up: slope }
            },
        );
        Self { slope: Some(Arc::new(slope)), ..effect }
    }

    /// The sum of the statistics of the actors whose behaviour is known.
    pub fn total(&self, state: &State, behavior: usize) -> f64 {
        let known = state.attributes[behavior].known.iter().enumerate();
        known.filter(|&(_, &known)| known).map(|(actor, _)| (self.statistic)(state, actor)).sum()
    }

    /// The effect as a function has it: endowment counts for steps down only, and creation for
    /// steps up.
    pub fn in_function(self, function: Function) -> Self {
        let both = Arc::clone(&self.change);
        let [down, up] = match function {
            Function::Endowment => [1.0, 0.0],
            Function::Creation => [0.0, 1.0],
            _ => return self,
        };
        let change = move |state: &State, actor| {
            let steps = both(state, actor);
            Steps { down: down * steps.down, up: up * steps.up }
        };
        Self { change: Arc::new(change), ..self }
    }

    /// The last factor times the slopes of the others, which must have them.
    pub fn interaction(mut factors: Vec<Self>) -> Option<Self> {
        let Self { statistic, change, .. } = factors.pop()?;
        let slopes: Arc<[_]> = factors.into_iter().map(|f| f.slope).collect::<Option<_>>()?;
        let weight = move |state: &State, i| slopes.iter().map(|s| s(state, i)).product::<f64>();
        let statistic_weight = weight.clone();
        Some(Self::new(
            move |state, i| statistic_weight(state, i) * statistic(state, i),
            move |state, i| {
                let (weight, steps) = (weight(state, i), change(state, i));
                Steps { down: weight * steps.down, up: weight * steps.up }
            },
        ))
    }
}
