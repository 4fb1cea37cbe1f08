//! The forms that an effect can take, from which the simulator gets its speed.
//!
//! A network effect's *contribution* for an alter is what the tie to that alter adds to ego's
//! statistic, whether or not the tie exists now. It is declared as a sum of [`Part`]s.

use tieflow_graph::Direction;

use super::neighborhood::{Near, PathCounts, Route};
use crate::state::{Ego, Scale, State};

type OfEgo = Box<dyn Fn(&Ego) -> f64 + Send + Sync>;
type OfTie = Box<dyn Fn(&Ego, usize) -> f64 + Send + Sync>;
type OfDegree = Box<dyn Fn(f64) -> f64 + Send + Sync>;
type OfScores = Box<dyn Fn(f64, &[f64], &mut [f64]) + Send + Sync>;
type OfNeighbors = Box<dyn Fn(&Ego, &mut Near) + Send + Sync>;
type OfPaths = Box<dyn Fn(&Ego, &PathCounts, &mut Near) + Send + Sync>;
type OfActor<T> = Box<dyn Fn(&State, usize) -> T + Send + Sync>;

/// The literal definition of a network effect.
pub(crate) enum Plain {
    /// Ego's statistic.
    Actor(OfEgo),
    /// The contribution of one tie; ego's statistic is the sum over its ties.
    Elementary(OfTie),
}

/// One summand of a contribution.
pub(crate) enum Part {
    /// A function of ego's outdegree without the tie.
    EgoOutdegree(OfDegree),
    /// A function of ego's and alter's values of one attribute. It fills a row of alters.
    Scores(Scale, OfScores),
    /// The value of a dyadic covariate.
    Dyadic(usize),
    /// A function of alter's degree without the tie.
    AlterDegree(Direction, OfDegree),
    /// Zero for all but the alters that a walk from ego lists.
    Local(Walk),
}

pub(crate) enum Walk {
    Neighbors(OfNeighbors),
    /// A walk that needs ego's two-paths counted, which is done once for all such effects.
    Paths(Route, OfPaths),
}

/// Whose value of an attribute a tie's contribution depends on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whose {
    Ego,
    Alter,
    Both,
}

pub(crate) struct NetworkEffect {
    pub plain: Plain,
    pub parts: Vec<Part>,
    /// The target statistic is this multiple of the sum of the actors' statistics.
    pub target_scale: f64,
}

impl NetworkEffect {
    fn new(plain: Plain) -> Self {
        Self { plain, parts: Vec::new(), target_scale: 1.0 }
    }

    /// An effect defined by ego's statistic.
    pub fn of_ego(statistic: impl Fn(&Ego) -> f64 + Send + Sync + 'static) -> Self {
        Self::new(Plain::Actor(Box::new(statistic)))
    }

    /// An effect whose statistic is a sum over ego's ties.
    pub fn over_ties(term: impl Fn(&Ego, usize) -> f64 + Send + Sync + 'static) -> Self {
        Self::of_ego(move |ego| ego.outgoing().iter().map(|alter| term(ego, alter)).sum())
    }

    /// An effect defined by one tie's contribution, which ignores what the tie does to others.
    pub fn elementary(contribution: impl Fn(&Ego, usize) -> f64 + Send + Sync + 'static) -> Self {
        Self::new(Plain::Elementary(Box::new(contribution)))
    }

    /// An effect to which each tie adds `f(ego's value, alter's value)`. The statistic leaves out
    /// the ties for which a value that `f` uses is missing.
    pub fn of_scores(
        scale: Scale,
        whose: Whose,
        f: impl Fn(f64, f64) -> f64 + Copy + Send + Sync + 'static,
    ) -> Self {
        let row = move |ego: f64, alters: &[f64], row: &mut [f64]| {
            row.iter_mut().zip(alters).for_each(|(cell, &alter)| *cell = f(ego, alter));
        };
        Self::over_ties(move |ego, alter| {
            let v = &ego.state.attributes[scale.index];
            let known = (whose == Whose::Alter || v.known[ego.actor])
                && (whose == Whose::Ego || v.known[alter]);
            if known { f(v.values[ego.actor], v.values[alter]) } else { 0.0 }
        })
        .with(Part::Scores(scale, Box::new(row)))
    }

    /// An effect whose statistic is a function of ego's outdegree.
    pub fn of_outdegree(f: impl Fn(f64) -> f64 + Copy + Send + Sync + 'static) -> Self {
        let change = move |degree| f(degree + 1.0) - f(degree);
        Self::of_ego(move |ego| f(ego.outgoing().len() as f64))
            .with(Part::EgoOutdegree(Box::new(change)))
    }

    pub fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    pub fn alter_degree(
        self,
        direction: Direction,
        f: impl Fn(f64) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.with(Part::AlterDegree(direction, Box::new(f)))
    }

    pub fn walk(self, walk: impl Fn(&Ego, &mut Near) + Send + Sync + 'static) -> Self {
        self.with(Part::Local(Walk::Neighbors(Box::new(walk))))
    }

    pub fn walk_paths(
        self,
        route: Route,
        walk: impl Fn(&Ego, &PathCounts, &mut Near) + Send + Sync + 'static,
    ) -> Self {
        self.with(Part::Local(Walk::Paths(route, Box::new(walk))))
    }

    /// Makes the target count once a configuration that `times` actors each count.
    pub fn counted_once_in(self, times: f64) -> Self {
        Self { target_scale: times.recip(), ..self }
    }

    /// The change in ego's statistic from toggling each tie; zero in ego's own place.
    pub fn changes(&self, ego: &Ego) -> Vec<f64> {
        let mut changes = vec![0.0; ego.ties.actor_count()];
        let mut row = changes.clone();
        for part in &self.parts {
            part.fill_row(ego, &mut row);
            changes.iter_mut().zip(&row).for_each(|(change, value)| *change += value);
        }
        ego.outgoing().iter().for_each(|alter| changes[alter] = -changes[alter]);
        changes[ego.actor] = 0.0;
        changes
    }

    /// The statistic of the whole network.
    pub fn total(&self, state: &State, network: usize) -> f64 {
        let egos = (0..state.networks[network].actor_count()).map(|i| state.ego(network, i));
        let sum: f64 = match &self.plain {
            Plain::Actor(statistic) => egos.map(|ego| statistic(&ego)).sum(),
            Plain::Elementary(contribution) => egos
                .map(|ego| ego.outgoing().iter().map(|j| contribution(&ego, j)).sum::<f64>())
                .sum(),
        };
        self.target_scale * sum
    }
}

impl Part {
    /// Writes this part's value for every alter, with none of the simulator's shortcuts.
    pub fn fill_row(&self, ego: &Ego, row: &mut [f64]) {
        match self {
            Self::EgoOutdegree(f) => {
                let degree = ego.outgoing().len() as f64;
                row.fill(f(degree));
                ego.outgoing().iter().for_each(|alter| row[alter] = f(degree - 1.0));
            }
            Self::Scores(scale, f) => {
                let values = &ego.state.attributes[scale.index].values;
                f(values[ego.actor], values, row);
            }
            Self::Dyadic(index) => {
                let values = ego.state.dyadic[*index].row(ego.actor);
                row.iter_mut().zip(values).for_each(|(cell, &value)| *cell = value);
            }
            Self::AlterDegree(direction, f) => {
                for (alter, cell) in row.iter_mut().enumerate() {
                    let own_tie = *direction == Direction::In && ego.names(alter);
                    *cell =
                        f((ego.ties.neighbors(alter, *direction).len() - usize::from(own_tie))
                            as f64);
                }
            }
            Self::Local(walk) => {
                let mut near = Near::default();
                match walk {
                    Walk::Neighbors(f) => f(ego, &mut near),
                    Walk::Paths(route, f) => {
                        let mut paths = PathCounts::new(*route, row.len());
                        paths.count_from(ego);
                        f(ego, &paths, &mut near);
                    }
                }
                row.fill(0.0);
                let (alters, values) = near.entries();
                alters
                    .iter()
                    .zip(values)
                    .for_each(|(&alter, &value)| row[alter as usize] += f64::from(value));
            }
        }
    }
}

/// The change in a behaviour statistic when the actor goes one step down, or up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steps {
    pub down: f64,
    pub up: f64,
}

pub(crate) struct BehaviorEffect {
    /// The plain definition: one actor's statistic.
    pub statistic: OfActor<f64>,
    pub change: OfActor<Steps>,
}

impl BehaviorEffect {
    pub fn new(
        statistic: impl Fn(&State, usize) -> f64 + Send + Sync + 'static,
        change: impl Fn(&State, usize) -> Steps + Send + Sync + 'static,
    ) -> Self {
        Self { statistic: Box::new(statistic), change: Box::new(change) }
    }

    /// An effect whose statistic is the actor's score times a slope that does not depend on it.
    pub fn of_slope(
        own: Scale,
        slope: impl Fn(&State, usize) -> f64 + Copy + Send + Sync + 'static,
    ) -> Self {
        Self::new(
            move |state, actor| state.attributes[own.index].values[actor] * slope(state, actor),
            move |state, actor| {
                let slope = slope(state, actor);
                Steps { down: -slope, up: slope }
            },
        )
    }

    /// The sum of the statistics of the actors whose behaviour is known.
    pub fn total(&self, state: &State, behavior: usize) -> f64 {
        let known = state.attributes[behavior].known.iter().enumerate();
        known.filter(|&(_, &known)| known).map(|(actor, _)| (self.statistic)(state, actor)).sum()
    }
}
