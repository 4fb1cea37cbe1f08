//! The actors' rates along a path, and what a flip does to them.

use super::chain::{Time, share};
use super::presence::{Presence, covers};
use super::probe::Probe;
use super::reach::Reach;
use super::timeline::{Flip, Timeline};
use crate::effects::rate::RateEffect;
use crate::engine::{Action, GroupProcess};
use crate::limits;
use crate::state::State;

/// Those of one variable.
pub(super) struct Rates<'p> {
    variable: usize,
    presence: &'p Presence,
    reach: &'p Reach,
    effects: &'p [RateEffect],
    theta: &'p [f64],
    /// Each actor's basic rate, which is zero unless it is active.
    basic: Vec<f64>,
    /// No actor's rate is greater, as in a simulation.
    most: f64,
    is_pairwise: bool,
    actors: Vec<usize>,
    times: Vec<Time>,
}

impl<'p> Rates<'p> {
    pub fn new(
        process: &'p GroupProcess,
        (period, v): (usize, usize),
        presence: &'p Presence,
        reach: &'p Reach,
    ) -> Self {
        let GroupProcess { model, group, theta, .. } = process;
        let (variable, mut basic) = (&model.variables[v], vec![0.0; group.data.actors]);
        let rate = variable.rate_parameter(period);
        model.active(v, period).iter().for_each(|&actor| basic[actor] = theta[rate]);
        Self {
            variable: v,
            presence,
            reach,
            effects: &group.rate_effects[v],
            theta: &theta[variable.rate_effect_parameters()],
            basic,
            most: model.rate_limit(rate).unwrap_or(limits::RATE),
            is_pairwise: variable.is_pairwise(),
            actors: Vec::new(),
            times: Vec::new(),
        }
    }

    pub fn is_outward(&self) -> bool {
        self.reach.is_outward
    }

    #[inline]
    fn in_state(&self, state: &State, actor: usize) -> f64 {
        if self.effects.is_empty() {
            return self.basic[actor];
        }
        let terms = self.effects.iter().zip(self.theta);
        let log: f64 = terms.map(|(effect, theta)| theta * (effect.value)(state, actor)).sum();
        (self.basic[actor] * log.exp()).min(self.most)
    }

    /// The number of opportunities in a period, if all rates stayed as they are in a state.
    pub fn expected(&self, state: &State) -> f64 {
        let total: f64 = (0..self.basic.len()).map(|actor| self.in_state(state, actor)).sum();
        if self.is_pairwise { total * total } else { total }
    }

    #[inline]
    fn of_actor(
        &self,
        (timeline, probe): (&Timeline, &mut Probe),
        (actor, time): (usize, Time),
        flip: Option<&Flip>,
    ) -> f64 {
        if !self.presence.has_actor(actor, time) {
            return 0.0;
        } else if self.reach.reads_anything() {
            probe.prepare(timeline, (actor, time), self.reach, flip);
        }
        self.in_state(&probe.simulator.state, actor)
    }

    /// The rate of a decision's opportunity or, under a pairwise rule, of its meeting.
    #[inline]
    pub fn of_action(
        &self,
        (timeline, probe): (&Timeline, &mut Probe),
        (action, time): (Action, Time),
        flip: Option<&Flip>,
    ) -> f64 {
        let partner = action.alter().filter(|_| self.is_pairwise);
        let actors = [action.actor].into_iter().chain(partner);
        actors.map(|actor| self.of_actor((timeline, probe), (actor, time), flip)).product()
    }

    /// The factor by which a flip multiplies the density of the opportunities: of the actors whose
    /// own value it changes, or else of the others.
    #[inline]
    pub fn compare(&mut self, path: (&Timeline, &mut Probe), flip: &Flip, own: bool) -> f64 {
        match self.reach.of[flip.variable] {
            Some(radius) if !self.is_pairwise => self.compare_near(path, flip, radius, own),
            Some(_) if !own => self.compare_pairs(path, flip),
            _ => 1.0,
        }
    }

    fn compare_near(
        &mut self,
        (timeline, probe): (&Timeline, &mut Probe),
        flip: &Flip,
        radius: usize,
        own: bool,
    ) -> f64 {
        let mut actors = std::mem::take(&mut self.actors);
        actors.clear();
        for node in flip.nodes() {
            timeline.around(node, if own { 0 } else { radius }, flip.span, &mut |actor, _| {
                if actor < timeline.actors
                    && flip.involves(actor) == own
                    && !actors.contains(&actor)
                {
                    actors.push(actor);
                }
            });
        }
        let mut ratio = 1.0;
        for &actor in &actors {
            self.list_times(timeline, flip, [actor].into_iter());
            ratio *= self.integrate((timeline, probe), flip, actor..actor + 1);
        }
        self.actors = actors;
        ratio
    }

    /// The total rate of meetings is the square of the actors' total, and so depends on them all.
    fn compare_pairs(&mut self, (timeline, probe): (&Timeline, &mut Probe), flip: &Flip) -> f64 {
        self.list_times(timeline, flip, 0..timeline.actors);
        self.integrate((timeline, probe), flip, 0..timeline.actors)
    }

    /// Lists the times that cut a flip's span into parts with constant rates for some actors.
    fn list_times(
        &mut self,
        timeline: &Timeline,
        flip: &Flip,
        actors: impl Iterator<Item = usize>,
    ) {
        let Self { times, reach, presence, .. } = self;
        times.clear();
        let radius = reach.scores.unwrap_or(0);
        for actor in actors {
            times.extend(presence.spells(None, actor).as_flattened());
            // Whose scores are read changes with the ties that lead to them.
            let of_ties = reach.ties.unwrap_or(0).max(radius.saturating_sub(1));
            let ends = flip.nodes().filter(|_| flip.other.is_some());
            let nearer = |radius: usize| {
                ends.clone().filter_map(move |end| Some((end, radius.checked_sub(1)?)))
            };
            for (node, radius) in nearer(of_ties).chain([(actor, of_ties)]) {
                timeline.around(node, radius, flip.span, &mut |node, _| {
                    let spells = timeline.ties.iter().flat_map(|ties| ties.of(node));
                    times.extend(
                        spells.flat_map(|spell| spell.span).filter(|&t| covers(flip.span, t)),
                    );
                });
            }
            for (node, radius) in nearer(radius).chain([(actor, radius)]) {
                timeline.around(node, radius, flip.span, &mut |node, span| {
                    for levels in timeline.scores.iter().filter(|_| node < timeline.actors) {
                        times.extend(levels.stretches(node, span).map(|([_, to], _)| to));
                    }
                });
            }
        }
        times.retain(|&time| covers(flip.span, time));
        times.push(flip.span[1]);
        times.sort_unstable();
        times.dedup();
    }

    /// The factor of some actors' opportunities, and of their waiting, over the listed times.
    fn integrate(
        &self,
        (timeline, probe): (&Timeline, &mut Probe),
        flip: &Flip,
        actors: std::ops::Range<usize>,
    ) -> f64 {
        let (mut ratio, mut exposure, mut from) = (1.0, 0.0, flip.span[0]);
        for &time in &self.times {
            let (mut totals, span) = ([0.0; 2], [from, time.min(flip.inside()[1])]);
            for actor in actors.clone() {
                let rates = [None, Some(flip)]
                    .map(|flip| self.of_actor((timeline, probe), (actor, time), flip));
                totals = [totals[0] + rates[0], totals[1] + rates[1]];
                if rates[0] != rates[1] {
                    let steps = timeline.steps[self.variable].of_actor(actor, span);
                    let own =
                        steps.iter().filter(|entry| self.is_pairwise || entry.actor() == actor);
                    own.for_each(|_| ratio *= rates[1] / rates[0]);
                }
            }
            let [old, new] =
                totals.map(|total| if self.is_pairwise { total * total } else { total });
            exposure += (new - old) * share(time - std::mem::replace(&mut from, time));
        }
        ratio * (-exposure).exp()
    }
}
