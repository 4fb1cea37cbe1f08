//! The simulator. A step costs actors plus meetings plus live links.

mod contexts;
mod size;
mod summary;

use rand::RngExt;
use rand_distr::{Beta, Distribution, Poisson};
use tieflow_stats::{Stream, stream};

use crate::error::Error;
use crate::history::History;
use crate::links::{Friends, Link, Pair, merge, weights};
use crate::model::{Model, Population};
use crate::stage;
use crate::state::State;
use contexts::Contexts;
pub(crate) use contexts::Source;
#[cfg(test)]
pub(crate) use contexts::urn;
pub use size::check_size;
pub use summary::{DEFAULT_REPLICATES, Estimate, Snapshot, Summary, replicate, simulate};

/// The distribution of the new weight is kept ready for old weights below this.
const TABULATED: u64 = 32;

/// What happened in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turnover {
    /// The pairs that met, in a context or across two.
    pub meetings: usize,
    /// The introductions of newcomers to actors in other contexts.
    pub introductions: usize,
    /// The links that began.
    pub births: usize,
    /// The links that ended.
    pub deaths: usize,
    /// The links whose old weight was above the cap.
    pub capped: usize,
}

/// One run of the model, which takes a step each time that it is iterated.
pub struct Simulation<'a> {
    model: Model,
    /// The number of actors in each step from 0.
    present: Vec<usize>,
    /// The model's step at which the run starts, which places the redraws.
    start: usize,
    step: usize,
    source: Source<'a>,
    /// By step from 0, or empty if it is always 1.
    activity: &'a [f64],
    /// By block and actor, or empty if nobody is ever away.
    away: &'a [Vec<bool>],
    contexts: Contexts,
    /// By old weight, without and with a meeting.
    new_weights: Vec<[Option<Poisson<f64>>; 2]>,
    links: Vec<Link>,
    spare: Vec<Link>,
    /// The pairs that met or were introduced in the last step, ascending.
    pub(crate) met: Vec<Pair>,
    stream: Stream,
}

impl<'a> Simulation<'a> {
    /// The start of the replicate with this number, as [`simulate`] runs it.
    pub fn new(
        population: &Population,
        model: &Model,
        seed: u64,
        replicate: usize,
    ) -> Result<Self, Error> {
        let present = size::checked(population, model, 1)?;
        let mut stream = stream(seed, stage::REPLICATE, replicate as u64);
        let friendliness = draw_friendliness(model, present[population.steps], &mut stream);
        let source = Source::Urns(stream.random());
        Ok(Self::of(*model, present, &friendliness, source, Vec::new(), stream))
    }

    /// A run of known actors, from these links.
    pub(crate) fn of(
        model: Model,
        present: Vec<usize>,
        friendliness: &[f64],
        source: Source<'a>,
        links: Vec<Link>,
        stream: Stream,
    ) -> Self {
        let both = |old| [false, true].map(|met| Poisson::new(model.mean_weight(old, met)).ok());
        Self {
            model,
            present,
            start: 0,
            step: 0,
            source,
            activity: &[],
            away: &[],
            contexts: Contexts::new(friendliness.iter().copied()),
            new_weights: (0..TABULATED).map(both).collect(),
            links,
            spare: Vec::new(),
            met: Vec::new(),
            stream,
        }
    }

    /// A run of a draw of the posterior, from these links at the model's step `start`.
    pub(crate) fn of_state(
        state: &'a State,
        present: Vec<usize>,
        start: usize,
        links: Vec<Link>,
        stream: Stream,
    ) -> Self {
        let source = Source::Given(&state.contexts[state.extra_blocks..]);
        let (activity, away) =
            (&state.activity, state.away.get(state.extra_blocks..).unwrap_or_default());
        Self {
            start,
            activity,
            away,
            ..Self::of(state.model, present, &state.friendliness, source, links, stream)
        }
    }

    /// The steps taken.
    pub fn step(&self) -> usize {
        self.step
    }

    /// The number of actors who have arrived.
    pub fn present(&self) -> usize {
        self.present[self.step]
    }

    /// The live links, ascending.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Each actor's friendliness, for those yet to arrive too.
    pub fn friendliness(&self) -> Vec<f64> {
        self.contexts.friendliness()
    }

    /// Each present actor's context in the last step.
    pub fn contexts(&self) -> &[u32] {
        self.contexts.of.get(..self.present()).unwrap_or_default()
    }

    /// Adds this step's introductions to its meetings.
    fn introduce(&mut self) {
        let earlier = self.present[self.step - 1];
        let met = self.met.iter().map(|pair| pair.actors());
        let mut visits: Vec<_> = met.filter(|&[a, b]| a < earlier && b >= earlier).collect();
        if visits.is_empty() {
            return;
        }
        visits.sort_unstable_by_key(|&[host, newcomer]| (newcomer, host));
        let mut is_host = vec![false; earlier];
        visits.iter().for_each(|&[host, _]| is_host[host] = true);
        let friends = Friends::new(&self.links, earlier, |actor| is_host[actor]);
        for visits in visits.chunk_by(|a, b| a[1] == b[1]) {
            let (newcomer, context) = (visits[0][1], &self.contexts.of);
            let hosts = visits.iter().map(|&[host, _]| host);
            for (friend, chance) in friends.chances(hosts, |i| context[i] != context[newcomer]) {
                if self.stream.random::<f64>() < chance {
                    self.met.push(Pair::new(friend, newcomer));
                }
            }
        }
    }

    /// Draws the new weight of each pair that has a link or met. All others stay at 0.
    fn reweigh(&mut self, turnover: &mut Turnover) {
        self.spare.clear();
        let met = self.met.iter().map(|&pair| (pair, true));
        for (pair, old, met) in merge(weights(&self.links), met) {
            let poisson = match self.new_weights.get(old as usize) {
                Some(both) => both[usize::from(met)],
                None => Poisson::new(self.model.mean_weight(old, met)).ok(),
            };
            let weight = poisson.map_or(0, |poisson| poisson.sample(&mut self.stream) as u64);
            turnover.births += usize::from(old == 0 && weight > 0);
            turnover.deaths += usize::from(old > 0 && weight == 0);
            turnover.capped += usize::from(old > self.model.weight_cap);
            if weight > 0 {
                self.spare.push(Link { pair, weight });
            }
        }
        std::mem::swap(&mut self.links, &mut self.spare);
    }
}

impl Iterator for Simulation<'_> {
    type Item = Turnover;

    fn next(&mut self) -> Option<Turnover> {
        let present = *self.present.get(self.step + 1)?;
        self.step += 1;
        let block_of = |step| self.model.block(self.start, step);
        let block = block_of(self.step);
        if self.step == 1 || block != block_of(self.step - 1) {
            // Those who arrive later in the block get their context now.
            let last = (self.step..self.present.len()).take_while(|&t| block_of(t) == block);
            let actors = last.last().map_or(present, |step| self.present[step]);
            self.contexts.redraw(&self.model, &self.source, block, actors, &mut self.stream);
        }
        self.met.clear();
        let activity = self.activity.get(self.step).copied().unwrap_or(1.0);
        self.contexts.meet(present, activity, &mut self.stream, &mut self.met);
        let away = self.away.get(block);
        let is_possible =
            |pair: &Pair| away.is_none_or(|away| pair.actors().iter().all(|&actor| !away[actor]));
        if away.is_some() {
            self.met.retain(is_possible);
        }
        let mut meetings = self.met.len();
        if self.model.triadic {
            self.introduce();
        }
        if self.model.crossing > 0.0 {
            let mut across =
                self.contexts.cross(present, activity * self.model.crossing, &mut self.stream);
            across.retain(is_possible);
            meetings += across.len();
            self.met.extend(across);
        }
        self.met.sort_unstable();
        // Those who meet need no introduction.
        self.met.dedup();
        let introductions = self.met.len() - meetings;
        let mut turnover = Turnover { meetings, introductions, ..Turnover::default() };
        self.reweigh(&mut turnover);
        Some(turnover)
    }
}

/// Friendliness from the prior of a checked model.
pub(crate) fn draw_friendliness(model: &Model, actors: usize, stream: &mut Stream) -> Vec<f64> {
    let prior = Beta::new(model.friend_a, model.friend_b).expect("both are positive");
    prior.sample_iter(stream).take(actors).collect()
}

impl History {
    /// Runs a new simulation to its end. Its actors get the ids 1, 2 and so on.
    pub fn record(simulation: &mut Simulation) -> Self {
        let (mut present, mut links) = (Vec::new(), Vec::new());
        while present.is_empty() || simulation.next().is_some() {
            present.push(simulation.present());
            links.push(simulation.links().to_vec());
        }
        let ids = (1..=simulation.present()).map(|id| id.to_string()).collect();
        Self::of_links(ids, present, links)
    }
}
