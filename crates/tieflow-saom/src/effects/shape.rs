//! An effect on a network, as a definition builds it.

use std::sync::Arc;

use super::count::{Count, Tally, Weighting};
use super::neighborhood::Near;
use super::part::{Form, Part, Walk, Whose};
use super::paths::{PathCounts, Route, TieStep};
use crate::state::{Ego, Scale, State};

type OfEgo = Arc<dyn Fn(&Ego) -> f64 + Send + Sync>;
type OfCounts = Arc<dyn Fn(&Ego, &PathCounts) -> f64 + Send + Sync>;
pub(crate) type OfTie = Arc<dyn Fn(&Ego, usize) -> f64 + Send + Sync>;
pub(crate) type OfActor<T> = Arc<dyn Fn(&State, usize) -> T + Send + Sync>;

/// What the closures that make up an effect must be.
pub(crate) trait Shared: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Shared for T {}

/// The literal definition of a network effect.
#[derive(Clone)]
pub(crate) enum Plain {
    /// Ego's statistic.
    Actor(OfEgo),
    /// Ego's statistic, from its two-paths.
    Paths(Route, OfCounts),
    /// The contribution of one tie; ego's statistic is the sum over its ties.
    Elementary(OfTie),
    /// The product of these effects' contributions. Those that depend on ego alone come first.
    Interaction(Vec<NetworkEffect>),
}

#[derive(Clone)]
pub(crate) struct NetworkEffect {
    pub plain: Plain,
    pub parts: Vec<Part>,
    /// What each tie counts for in the statistics of interactions, endowment and creation.
    pub share: Option<OfTie>,
    /// The target statistic is the sum of the shares, and not of the actors' statistics.
    pub targets_shares: bool,
    /// A new tie's share is taken from the start of the period, and not from its end.
    pub shares_at_start: bool,
    /// Every target statistic is multiplied by this.
    pub target_scale: f64,
}

impl NetworkEffect {
    pub(super) fn new(plain: Plain) -> Self {
        Self {
            plain,
            parts: Vec::new(),
            share: None,
            targets_shares: false,
            shares_at_start: false,
            target_scale: 1.0,
        }
    }

    /// An effect defined by ego's statistic.
    pub fn of_ego(statistic: impl Fn(&Ego) -> f64 + Shared) -> Self {
        Self::new(Plain::Actor(Arc::new(statistic)))
    }

    /// An effect defined by ego's statistic, which needs its two-paths counted.
    pub fn of_paths(route: Route, statistic: impl Fn(&Ego, &PathCounts) -> f64 + Shared) -> Self {
        Self::new(Plain::Paths(route, Arc::new(statistic)))
    }

    /// An effect whose statistic is a sum over ego's ties.
    pub fn over_ties(term: impl Fn(&Ego, usize) -> f64 + Clone + Shared) -> Self {
        let share = term.clone();
        Self::of_ego(move |ego| ego.outgoing().iter().map(|alter| term(ego, alter)).sum())
            .shares(share)
    }

    /// An effect defined by one tie's contribution, which ignores what the tie does to others.
    pub fn elementary(contribution: impl Fn(&Ego, usize) -> f64 + Shared) -> Self {
        let contribution: OfTie = Arc::new(contribution);
        let share = Some(Arc::clone(&contribution));
        Self { share, ..Self::new(Plain::Elementary(contribution)) }
    }

    /// An effect to which each tie adds `f(ego's value, alter's value)`. In the statistic, a tie
    /// adds `if_missing` where a value that `f` uses is missing.
    pub fn of_scores(
        scale: Scale,
        (whose, if_missing): (Whose, f64),
        f: impl Fn(f64, f64) -> f64 + Copy + Shared,
    ) -> Self {
        let row = move |ego: f64, alters: &[f64], row: &mut [f64]| {
            row.iter_mut().zip(alters).for_each(|(cell, &alter)| *cell = f(ego, alter));
        };
        Self::over_ties(move |ego, alter| {
            let v = &ego.state.attributes[scale.index];
            let [own, other] = whose.pick(&v.values, ego.actor, alter, 0.0);
            let known = whose.pick(&v.known, ego.actor, alter, true) == [true; 2];
            if known { f(own, other) } else { if_missing }
        })
        .with(Part::Scores(scale, whose, Arc::new(row)))
    }

    /// An effect whose statistic is a function of ego's outdegree.
    pub fn of_outdegree(f: impl Fn(f64) -> f64 + Copy + Shared) -> Self {
        Self::of_ego(move |ego| f(ego.outgoing().len() as f64)).ego_outdegree(f)
    }

    /// An effect to which each tie adds the same property of ego, which no tie of ego's alters.
    pub fn of_activity(f: impl Fn(&Ego) -> f64 + Copy + Shared) -> Self {
        Self::over_ties(move |ego, _| f(ego)).ego(move |ego, _| f(ego))
    }

    pub fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// Adds the change in a function of ego's outdegree.
    pub fn ego_outdegree(self, f: impl Fn(f64) -> f64 + Shared) -> Self {
        self.with(Part::EgoOutdegree(Arc::new(move |degree| f(degree + 1.0) - f(degree))))
    }

    /// Adds a function of ego, and of its outdegree without the tie.
    pub fn ego(self, f: impl Fn(&Ego, f64) -> f64 + Shared) -> Self {
        self.with(Part::Ego(Arc::new(f)))
    }

    pub fn alter_degree(self, step: TieStep, f: impl Fn(f64) -> f64 + Shared) -> Self {
        self.with(Part::AlterDegree(step, Arc::new(f)))
    }

    /// Adds `each` times a count of paths.
    pub fn count(self, each: f64, count: impl Into<Count>) -> Self {
        self.with(Tally { count: count.into(), weighting: Weighting::Each(each) }.into())
    }

    pub fn walk(self, walk: impl Fn(&Ego, &mut Near) + Shared) -> Self {
        self.with(Part::Local(Walk::new([], move |ego, _, near| walk(ego, near))))
    }

    pub fn walk_paths(
        self,
        route: Route,
        walk: impl Fn(&Ego, &PathCounts, &mut Near) + Shared,
    ) -> Self {
        self.with(Part::Local(Walk::new([route], move |ego, paths, near| {
            if let Some(counts) = paths.along(route) {
                walk(ego, counts, near);
            }
        })))
    }

    /// Adds a value for every alter, which costs a pass over them all.
    pub fn row(self, fill: impl Fn(&Ego, &mut [f64]) + Shared) -> Self {
        let walk = Walk::new([], move |ego, _, near| fill(ego, near.add_row(ego)));
        self.with(Part::Local(Walk { form: Form::Row, ..walk }))
    }

    /// Splits ego's statistic over its ties.
    pub fn shares(self, share: impl Fn(&Ego, usize) -> f64 + Shared) -> Self {
        Self { share: Some(Arc::new(share)), ..self }
    }

    /// Makes the target the sum of these shares, whatever ego's statistic is.
    pub fn targeting(self, share: impl Fn(&Ego, usize) -> f64 + Shared) -> Self {
        Self { targets_shares: true, ..self.shares(share) }
    }

    /// Credits a new tie with its share at the start of the period.
    pub fn credited_at_start(self) -> Self {
        Self { shares_at_start: true, ..self }
    }

    /// Makes the target count once a configuration that `times` actors each count.
    pub fn counted_once_in(self, times: f64) -> Self {
        Self { target_scale: times.recip(), ..self }
    }

    /// The change in ego's statistic from toggling each tie; zero in the blank place.
    pub fn changes(&self, ego: &Ego) -> Vec<f64> {
        let mut changes = vec![0.0; crate::state::row_length(ego.ties)];
        let mut row = vec![0.0; ego.ties.alter_count()];
        for part in &self.parts {
            part.fill_row(ego, &mut row);
            changes.iter_mut().zip(&row).for_each(|(change, value)| *change += value);
        }
        ego.outgoing().iter().for_each(|alter| changes[alter] = -changes[alter]);
        changes[ego.blank()] = 0.0;
        changes
    }

    /// What one tie counts for in a target statistic.
    pub fn share_of(&self, ego: &Ego, alter: usize) -> f64 {
        self.share.as_ref().map_or(0.0, |share| self.target_scale * share(ego, alter))
    }

    /// The statistic of the whole network.
    pub fn total(&self, state: &State, network: usize) -> f64 {
        self.target_scale * self.sum(state, network, &|_| 1.0)
    }

    /// The weighted sum of the actors' statistics.
    fn sum(&self, state: &State, network: usize, weight: &impl Fn(&Ego) -> f64) -> f64 {
        let egos = (0..state.networks[network].actor_count()).map(|i| state.ego(network, i));
        match (&self.plain, self.share.as_ref().filter(|_| self.targets_shares)) {
            (_, Some(share)) | (Plain::Elementary(share), _) => egos
                .map(|ego| {
                    weight(&ego) * ego.outgoing().iter().map(|j| share(&ego, j)).sum::<f64>()
                })
                .sum(),
            (Plain::Actor(statistic), _) => egos.map(|ego| weight(&ego) * statistic(&ego)).sum(),
            (Plain::Paths(route, statistic), _) => {
                let mut paths = PathCounts::new(*route, state);
                let term = |ego: Ego| {
                    paths.count_from(&ego);
                    weight(&ego) * statistic(&ego, &paths)
                };
                egos.map(term).sum()
            }
            (Plain::Interaction(factors), _) => Self::sum_moderated(factors, state, network),
        }
    }

    /// The sum of the last factor's statistics, each weighted by the others, which depend on ego.
    fn sum_moderated(factors: &[Self], state: &State, network: usize) -> f64 {
        let Some((last, others)) = factors.split_last() else { return 0.0 };
        let shares = || others.iter().flat_map(|factor| &factor.share);
        let weight = |ego: &Ego| shares().map(|share| share(ego, 0)).product::<f64>();
        last.sum(state, network, &(&weight as &dyn Fn(&Ego) -> f64))
    }
}
