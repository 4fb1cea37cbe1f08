//! An effect on a network, as a definition builds it.

use std::sync::Arc;

use tieflow_graph::Digraph;

use super::count::{Count, Tally, Weighting};
use super::feature::{ByFeatures, Feature};
use super::neighborhood::Near;
use super::part::{Form, Part, Walk, Whose};
use super::paths::{PathCounts, Route, TieStep};
use crate::state::{Dummy, Ego, Scale, State};

type OfEgo = Arc<dyn Fn(&Ego) -> f64 + Send + Sync>;
type OfCounts = Arc<dyn Fn(&Ego, &PathCounts) -> f64 + Send + Sync>;
type OfSomeTies = Arc<dyn Fn(&Ego, &Digraph) -> f64 + Send + Sync>;
pub(crate) type OfTie = Arc<dyn Share>;
pub(crate) type OfActor<T> = Arc<dyn Fn(&State, usize) -> T + Send + Sync>;

/// What the closures that make up an effect must be.
pub(crate) trait Shared: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Shared for T {}

/// What one tie counts for.
pub(crate) trait Share: Fn(&Ego, usize) -> f64 + Shared {
    /// The sum over some ties of a network, each given as its actor and alter. Unlike a loop for
    /// each actor, this has no end that the processor fails to predict.
    fn sum(&self, state: &State, network: usize, ties: &[[u32; 2]]) -> f64 {
        let ego = state.ego(network, 0);
        ties.iter().map(|&[i, j]| self(&Ego { actor: i as usize, ..ego }, j as usize)).sum()
    }
}
impl<F: Fn(&Ego, usize) -> f64 + Shared> Share for F {}

/// The literal definition of a network effect.
#[derive(Clone)]
pub(crate) enum Plain {
    /// Ego's statistic.
    Actor(OfEgo),
    /// Ego's statistic, from its two-paths.
    Paths(Route, OfCounts),
    /// Ego's statistic is the sum of this over its ties.
    Ties(OfTie),
    /// The contribution of one tie; ego's statistic is the sum over its ties.
    Elementary(OfTie),
    /// The product of these effects' contributions. Those that depend on ego alone come first.
    Interaction(Vec<NetworkEffect>),
}

/// How the ties that were lost, or gained, give the statistic of endowment, or creation.
#[derive(Clone)]
pub(crate) enum Sided {
    /// As the sum of their shares, if the effect has any.
    Shares,
    /// As a sum over the actors, each of which is given those ties.
    Actor(OfSomeTies),
    /// They play no part: it is the statistic of the whole network.
    Whole,
}

#[derive(Clone)]
pub(crate) struct NetworkEffect {
    pub plain: Plain,
    pub parts: Vec<Part>,
    /// The same contribution again, if it is that of some other parts times dummies of periods.
    pub by_period: Option<(Vec<Part>, Vec<Dummy>)>,
    /// What each tie counts for in the statistics of interactions, endowment and creation.
    pub share: Option<OfTie>,
    /// The target statistic is the sum of the shares, and not of the actors' statistics.
    pub targets_shares: bool,
    /// What an actor adds to the target, given all ties, if that overrides both.
    pub(super) target: Option<OfSomeTies>,
    pub sided: Sided,
    /// Whether a ministep needs a pass over all actors, though no part lists them.
    pub scans_actors: bool,
    /// Every target statistic is multiplied by this.
    pub target_scale: f64,
}

impl NetworkEffect {
    pub(super) fn new(plain: Plain) -> Self {
        Self {
            plain,
            parts: Vec::new(),
            by_period: None,
            share: None,
            targets_shares: false,
            target: None,
            sided: Sided::Shares,
            scans_actors: false,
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
    pub fn over_ties(term: impl Fn(&Ego, usize) -> f64 + Shared) -> Self {
        let term: OfTie = Arc::new(term);
        Self { share: Some(Arc::clone(&term)), ..Self::new(Plain::Ties(term)) }
    }

    /// An effect defined by one tie's contribution, which ignores what the tie does to others.
    pub fn elementary(contribution: impl Fn(&Ego, usize) -> f64 + Shared) -> Self {
        let contribution: OfTie = Arc::new(contribution);
        let share = Some(Arc::clone(&contribution));
        Self { share, ..Self::new(Plain::Elementary(contribution)) }
    }

    /// An effect to which each tie adds `f(ego's value, alter's value)`. In the statistic, a tie
    /// adds `if_missing` where a value that `f` uses is missing. `f` must be monotone in the alter's
    /// value, but for turns at ego's value and at zero.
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
        let statistic = move |ego: &Ego| match ego.outgoing().len() {
            0 => 0.0,
            ties => ties as f64 * f(ego),
        };
        Self::of_ego(statistic).shares(move |ego, _| f(ego)).ego(move |ego, _| f(ego))
    }

    /// An elementary effect to which each tie adds the same property of ego, as it is before the change.
    pub fn of_present(f: impl Fn(&Ego) -> f64 + Copy + Shared) -> Self {
        Self::elementary(move |ego, _| f(ego)).ego(move |ego, _| f(ego))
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

    /// Adds a function of ego alone, which is then called once in a ministep, and not twice.
    pub fn costly_ego(self, f: impl Fn(&Ego) -> f64 + Shared) -> Self {
        self.by_features([], move |ego| {
            let value = f(ego);
            move |[]| value
        })
    }

    pub fn alter_degree(self, step: TieStep, f: impl Fn(f64) -> f64 + Shared) -> Self {
        self.with(Part::AlterDegree(step, Arc::new(f)))
    }

    /// Adds a function of some features of the alter, which `of_ego` gives for each ego.
    pub fn by_features<const N: usize, F: Fn([f64; N]) -> f64>(
        self,
        features: [Feature; N],
        of_ego: impl Fn(&Ego) -> F + Shared,
    ) -> Self {
        self.with(Part::Features(ByFeatures::new(features, of_ego)))
    }

    /// The same for a function that is also told whether a step leads from ego to the alter. It
    /// must be finite even where it is told wrongly that none does.
    pub fn by_features_and_tie<const N: usize, F: Fn([f64; N], bool) -> f64>(
        self,
        features: [Feature; N],
        step: TieStep,
        of_ego: impl Fn(&Ego) -> F + Clone + Shared,
    ) -> Self {
        let of_tied = of_ego.clone();
        let distant = self.by_features(features, move |ego| {
            let f = of_ego(ego);
            move |features| f(features, false)
        });
        distant.walk(move |ego, near| {
            let f = of_tied(ego);
            for j in step.ends(ego.state, ego.actor) {
                let own = std::array::from_fn(|k| features[k].of(ego.state, ego.actor, j));
                near.add(j, f(own, true) - f(own, false));
            }
        })
    }

    /// Declares that one of its parts passes over all actors.
    pub fn scanning(self, scans_actors: bool) -> Self {
        Self { scans_actors, ..self }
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

    /// Gives an actor's statistic of endowment, or creation, from the ties that were lost, or gained.
    pub fn sided(self, statistic: impl Fn(&Ego, &Digraph) -> f64 + Shared) -> Self {
        Self { sided: Sided::Actor(Arc::new(statistic)), ..self }
    }

    /// Makes each lost or gained tie count for the same property of ego.
    pub fn sided_by_ego(self, each: impl Fn(&Ego) -> f64 + Shared) -> Self {
        self.sided(move |ego, ties| each(ego) * ties.outgoing(ego.actor).len() as f64)
    }

    /// Takes the statistic of the whole network for endowment and creation too.
    pub fn sided_whole(self) -> Self {
        Self { sided: Sided::Whole, ..self }
    }

    /// As [`sided`](Self::sided), and the target is the same statistic of all ties.
    pub fn measured(self, statistic: impl Fn(&Ego, &Digraph) -> f64 + Shared) -> Self {
        let statistic: OfSomeTies = Arc::new(statistic);
        Self { target: Some(Arc::clone(&statistic)), sided: Sided::Actor(statistic), ..self }
    }

    /// Whether it has statistics of endowment and creation.
    pub fn is_sided(&self) -> bool {
        self.share.is_some() || !matches!(self.sided, Sided::Shares)
    }

    /// That statistic of the ties that were lost or gained, without its sign.
    pub fn of_changes(&self, state: &State, network: usize, changed: &Digraph) -> f64 {
        match &self.sided {
            Sided::Shares => {
                changed.ties().map(|(i, j)| self.share_of(&state.ego(network, i), j)).sum()
            }
            Sided::Actor(statistic) => {
                let egos = (0..changed.actor_count()).map(|i| state.ego(network, i));
                self.target_scale * egos.map(|ego| statistic(&ego, changed)).sum::<f64>()
            }
            Sided::Whole => self.total(state, network),
        }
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

    /// The parts whose product is one of its own that is constant during a period.
    pub fn factors_of<'a>(&'a self, part: &'a Part) -> Vec<&'a Part> {
        let Plain::Interaction(factors) = &self.plain else { return vec![part] };
        let of_factor = |own: &'a Self| own.parts.iter().flat_map(|part| own.factors_of(part));
        factors.iter().flat_map(of_factor).collect()
    }

    /// Whether one of its parts can be bounded for many alters at once.
    pub fn has_bounds(&self, part: &Part) -> bool {
        let has_extremes = |part: &&Part| matches!(part, Part::Scores(..) | Part::Period(_));
        match part {
            Part::AlterDegree(..) => true,
            _ if part.is_fixed() => self.factors_of(part).iter().all(has_extremes),
            _ => has_extremes(&part),
        }
    }

    /// What one tie counts for in a target statistic.
    pub fn share_of(&self, ego: &Ego, alter: usize) -> f64 {
        self.share.as_ref().map_or(0.0, |share| self.target_scale * share(ego, alter))
    }

    /// The statistic of the whole network.
    pub fn total(&self, state: &State, network: usize) -> f64 {
        self.target_scale * self.sum(state, network, &|_| 1.0)
    }

    /// The same, given a list of all its ties.
    pub fn total_of(&self, state: &State, network: usize, ties: &[[u32; 2]]) -> f64 {
        match (&self.plain, self.share.as_ref().filter(|_| self.targets_shares)) {
            (_, Some(share)) | (Plain::Ties(share) | Plain::Elementary(share), _)
                if self.target.is_none() =>
            {
                self.target_scale * share.sum(state, network, ties)
            }
            _ => self.total(state, network),
        }
    }

    /// The weighted sum of the actors' statistics.
    fn sum(&self, state: &State, network: usize, weight: &impl Fn(&Ego) -> f64) -> f64 {
        let egos = (0..state.networks[network].actor_count()).map(|i| state.ego(network, i));
        if let Some(target) = &self.target {
            return egos.map(|ego| weight(&ego) * target(&ego, ego.ties)).sum();
        }
        match (&self.plain, self.share.as_ref().filter(|_| self.targets_shares)) {
            (_, Some(share)) | (Plain::Ties(share) | Plain::Elementary(share), _) => egos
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
        let weight = |ego: &Ego| Self::moderation(others, ego);
        last.sum(state, network, &(&weight as &dyn Fn(&Ego) -> f64))
    }

    /// The product of the shares of effects that depend on ego alone.
    pub(super) fn moderation(factors: &[Self], ego: &Ego) -> f64 {
        let nobody = ego.ties.alter_count();
        factors.iter().flat_map(|factor| &factor.share).map(|share| share(ego, nobody)).product()
    }
}
