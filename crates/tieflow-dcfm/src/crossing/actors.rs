//! One actor's whole history of contexts and its friendliness, with all meetings summed out.

use rand::RngExt;
use rand::distr::Open01;
use tieflow_stats::{Cancelled, Run, Stream};

use super::Chain;
use super::data::{Data, Evidence, Term};
use super::parameters::exposures;
use super::series::{TIERS, Tier, add, dot, evaluate, log_product, powers, tiers, times};
use super::sums::{PairSums, Sums};
use crate::gibbs::{choose, gamma};
use crate::model::Model;

/// Up to this many contexts, an actor is offered all.
const FEW_CONTEXTS: usize = 12;
/// The log likelihood of a context in a block is at most this far below the best, so that some history
/// keeps a positive weight.
const LARGEST_GAP: f64 = 200.0;
/// The place of a context that is not on offer.
const ABSENT: usize = usize::MAX;

/// What a pass over the actors shares.
pub(super) struct Pass<'a> {
    pub data: &'a Data,
    pub evidence: Evidence,
    /// Without the actor whose turn it is.
    pub sums: Sums,
    /// By segment and tier, the coefficients of any pair's idle steps, and what a shared context adds.
    idle: Vec<[[Tier; 2]; TIERS]>,
    /// The tiers that each segment needs.
    pub depths: Vec<usize>,
    /// No chance of a birth is above this times the friendliness of either actor.
    pub reach: f64,
    /// The Dirichlet weights of an ordinary context and of the favourite.
    alphas: [f64; 2],
    /// By count of draws, the log evidence that a context is the favourite.
    favour: Vec<f64>,
}

impl Pass<'_> {
    /// A tier of the series, in an actor's friendliness, for its idle steps of a segment in a context.
    pub fn idle_in(&self, context: u32, tier: usize, segment: usize) -> Tier {
        let (sums, [any, shared]) = (self.sums.of(tier, segment), &self.idle[segment][tier]);
        let mut sum = times(any, &sums[sums.len() - 1]);
        add(&mut sum, &times(shared, &sums[context as usize]));
        sum
    }

    /// The segments that need a tier, and in which an actor is there.
    fn segments(
        &self,
        away: &[Vec<bool>],
        actor: usize,
        tier: usize,
    ) -> impl Iterator<Item = usize> {
        self.data.stay(actor).filter(move |&segment| {
            tier < self.depths[segment]
                && away.get(self.data.segments[segment].block).is_none_or(|away| !away[actor])
        })
    }
}

/// The contexts that one actor is offered, and room for its calculations.
#[derive(Default)]
struct Offer {
    contexts: Vec<u32>,
    /// The place of each of the model's contexts among them.
    places: Vec<usize>,
    /// So many of the first were sure to be offered.
    sure: usize,
    /// The chance that any other is.
    chance: f64,
    /// Each one's preference θ, over its chance of being offered.
    preferences: Vec<f64>,
    /// By block and offered context.
    weights: Vec<f64>,
    history: Vec<u32>,
    draws: Vec<u32>,
    terms: Vec<Term>,
    series: Vec<Tier>,
}

impl Offer {
    fn include(&mut self, context: u32) {
        if self.places[context as usize] == ABSENT {
            self.places[context as usize] = self.contexts.len();
            self.contexts.push(context);
        }
    }

    /// Of ascending draws, those that repeat a context that was not sure to be offered.
    fn repeats(&self, draws: &[u32]) -> i32 {
        let is_repeat =
            |two: &&[u32]| two[0] == two[1] && self.places[two[0] as usize] >= self.sure;
        draws.windows(2).filter(is_repeat).count() as i32
    }
}

impl Chain {
    /// Updates each actor, under preferences that are flatter by `flatten`.
    pub(super) fn draw_actors(
        &mut self,
        data: &Data,
        flatten: f64,
        run: &Run,
    ) -> Result<Vec<PairSums>, Cancelled> {
        let mut pass = self.pass(data, flatten);
        let mut offer = Offer { places: vec![ABSENT; self.model.contexts], ..Offer::default() };
        let moves = self.model.contexts > 1 && self.sweeps >= self.held_sweeps;
        for actor in 0..self.friendliness.len() {
            if actor % 32 == 0 {
                run.check()?;
            }
            pass.sums.count(self, data, actor, -1.0);
            if moves {
                self.make_offer(data, actor, &mut offer);
                self.draw_preferences(&pass, actor, &mut offer);
                self.weigh_contexts(&pass, actor, &mut offer);
                self.draw_history(actor, &mut offer);
            }
            if self.draws_absence() {
                self.draw_absence(&pass, actor, &mut offer.weights);
            }
            self.draw_friendliness(&pass, actor, &mut offer);
            pass.sums.count(self, data, actor, 1.0);
        }
        Ok(pass.sums.pairs(data))
    }

    fn pass<'a>(&self, data: &'a Data, flatten: f64) -> Pass<'a> {
        let evidence = Evidence::new(data, &self.model);
        let (mut idle, mut depths, mut reach) = (Vec::new(), Vec::new(), 0.0_f64);
        for segment in &data.segments {
            let chances =
                segment.steps.clone().map(|t| evidence.birth_chance_in(t) * self.activity[t]);
            let largest = chances.clone().fold(0.0, f64::max);
            let mut both = [[[0.0; 8]; 2]; TIERS];
            let tiers_of =
                exposures(chances, tiers(largest)).into_iter().zip(powers(self.model.crossing));
            for (both, (all, crossing)) in both.iter_mut().zip(tiers_of) {
                *both = [times(&all, &crossing), times(&all, &crossing.map(|power| 1.0 - power))];
            }
            idle.push(both);
            depths.push(tiers(largest));
            reach = reach.max(largest);
        }
        let alphas = [self.model.alpha, self.model.alpha_peak].map(|alpha| alpha + flatten);
        let favour = (0..=self.contexts.len()).scan(0.0, |sum: &mut f64, count| {
            let more = ((alphas[1] + count as f64) / (alphas[0] + count as f64)).ln();
            Some(std::mem::replace(sum, *sum + more))
        });
        let (sums, favour) = (Sums::new(self, data), favour.collect());
        Pass { data, evidence, sums, idle, depths, reach, alphas, favour }
    }

    /// The first block of an actor.
    pub(super) fn arrival(&self, actor: usize) -> usize {
        self.contexts.partition_point(|block| block.len() <= actor)
    }

    /// Among many contexts, offers those of the actor's contacts, its own, and a few at random, as Neal
    /// (2000, algorithm 8) does for mixtures.
    fn make_offer(&mut self, data: &Data, actor: usize, offer: &mut Offer) {
        let all = self.model.contexts;
        offer.contexts.drain(..).for_each(|context| offer.places[context as usize] = ABSENT);
        let redraws = (1.0 - self.model.stay) * (self.contexts.len() - 1) as f64;
        offer.chance = (3.0 + 3.0 * redraws) / all as f64;
        if offer.chance >= 1.0 || all <= FEW_CONTEXTS {
            (0..all as u32).for_each(|context| offer.include(context));
            offer.sure = all;
            return;
        }
        for change in &data.by_actor[actor] {
            offer.include(
                self.contexts[data.blocks[change.step as usize]][change.actors[1] as usize],
            );
        }
        offer.sure = offer.contexts.len();
        self.draws[actor].iter().for_each(|&context| offer.include(context));
        let (mut context, log_miss) = (-1.0, (-offer.chance).ln_1p());
        loop {
            context += 1.0 + (self.stream.sample::<f64, _>(Open01).ln() / log_miss).floor();
            if context >= all as f64 {
                return;
            }
            offer.include(context as u32);
        }
    }

    /// Draws the favourite, and then the preferences for the offered contexts.
    fn draw_preferences(&mut self, pass: &Pass, actor: usize, offer: &mut Offer) {
        let (all, draws, [alpha, peak]) = (self.model.contexts, &self.draws[actor], pass.alphas);
        offer.weights.clear();
        offer.weights.extend(draws.chunk_by(u32::eq).map(|run| pass.favour[run.len()]));
        offer.weights.push(((all - offer.weights.len()) as f64).ln());
        let chosen = draws.chunk_by(u32::eq).nth(choose(&mut offer.weights, &mut self.stream));
        let mut favourite = chosen.map(|run| run[0]);
        while favourite.is_none() {
            favourite = Some(self.stream.random_range(0..all as u32))
                .filter(|context| draws.binary_search(context).is_err());
        }

        let (shapes, others) = (&mut offer.preferences, all - offer.contexts.len());
        shapes.clear();
        shapes.extend(
            offer.contexts.iter().map(|&k| if Some(k) == favourite { peak } else { alpha }),
        );
        draws.iter().for_each(|&context| shapes[offer.places[context as usize]] += 1.0);
        let rest = match favourite.is_some_and(|context| offer.places[context as usize] == ABSENT) {
            true => peak + alpha * (others - 1) as f64,
            false => alpha * others as f64,
        };
        shapes.iter_mut().for_each(|shape| *shape = gamma([*shape, 1.0], &mut self.stream));
        let rest = if others > 0 { gamma([rest, 1.0], &mut self.stream) } else { 0.0 };
        let total = rest + shapes.iter().sum::<f64>();
        for (place, preference) in shapes.iter_mut().enumerate() {
            *preference /= if place < offer.sure { total } else { total * offer.chance };
        }
    }

    /// The log likelihood of each offered context in each of the actor's blocks.
    fn weigh_contexts(&self, pass: &Pass, actor: usize, offer: &mut Offer) {
        let (data, beta) = (pass.data, self.friendliness[actor]);
        let (first, width) = (self.arrival(actor), offer.contexts.len());
        offer.weights.clear();
        offer.weights.resize((self.contexts.len() - first) * width, 0.0);
        let depth = tiers(beta * pass.reach).min(pass.sums.tiers());
        for (tier, powers) in powers(beta).take(depth).enumerate() {
            for segment in pass.segments(&self.away, actor, tier) {
                let own = times(&powers, &pass.idle[segment][tier][1]);
                let sums = pass.sums.of(tier, segment);
                let row = &mut offer.weights[(data.segments[segment].block - first) * width..];
                for (weight, &context) in row.iter_mut().zip(&offer.contexts) {
                    *weight -= dot(&own, &sums[context as usize]);
                }
            }
        }
        for change in data.by_actor[actor].iter().filter(|own| !self.is_either_away(data, own)) {
            let (step, other) = (change.step as usize, change.actors[1] as usize);
            let chance = self.activity[step] * beta * self.friendliness[other];
            let (term, block) = (pass.evidence.term(change, chance), data.blocks[step]);
            let place = offer.places[self.contexts[block][other] as usize];
            offer.weights[(block - first) * width + place] +=
                (term.at(1.0) / term.at(self.model.crossing)).ln();
        }
    }

    /// Filters forwards and samples backwards (Chib 1996).
    fn draw_history(&mut self, actor: usize, offer: &mut Offer) {
        let (width, stay) = (offer.contexts.len(), self.model.stay);
        let (mut before, mut keep): (&[f64], _) = (&offer.preferences, 0.0);
        for row in offer.weights.chunks_exact_mut(width) {
            let (best, mut total) =
                (row.iter().fold(f64::MIN, |a, &b| if b > a { b } else { a }), 0.0);
            for ((weight, before), preference) in row.iter_mut().zip(before).zip(&offer.preferences)
            {
                let prior = keep * before + (1.0 - keep) * preference;
                *weight = prior * (*weight - best).max(-LARGEST_GAP).exp();
                total += *weight;
            }
            let scale = total.recip();
            row.iter_mut().for_each(|weight| *weight *= scale);
            (before, keep) = (row, stay);
        }

        offer.history.clear();
        offer.draws.clear();
        let mut later: Option<usize> = None;
        for row in offer.weights.chunks_exact(width).rev() {
            let kept = later.filter(|&place| {
                let [kept, drawn] = [stay * row[place], (1.0 - stay) * offer.preferences[place]];
                self.stream.random::<f64>() * (kept + drawn) < kept
            });
            let place = kept.unwrap_or_else(|| pick(row, &mut self.stream));
            offer.draws.extend(kept.is_none().then_some(offer.contexts[place]));
            offer.history.push(offer.contexts[place]);
            later = Some(place);
        }
        offer.draws.sort_unstable();

        // The chance of being offered belongs once to each context in use, and the proposal had it
        // once for each draw.
        let excess = offer.repeats(&offer.draws) - offer.repeats(&self.draws[actor]);
        if excess <= 0 || self.stream.random::<f64>() < offer.chance.powi(excess) {
            self.draws[actor].clone_from(&offer.draws);
            let blocks = self.contexts.iter_mut().rev();
            blocks.zip(&offer.history).for_each(|(block, &context)| block[actor] = context);
        }
    }

    fn draw_friendliness(&mut self, pass: &Pass, actor: usize, offer: &mut Offer) {
        let (data, Offer { terms, series, .. }) = (pass.data, offer);
        terms.clear();
        terms.extend(data.by_actor[actor].iter().map(|change| {
            let chance = self.activity[change.step as usize] * self.affinity(data, change);
            pass.evidence.term(change, chance * self.friendliness[change.actors[1] as usize])
        }));
        series.clear();
        let (contexts, away) = (&self.contexts, &self.away);
        let Model { friend_a: a, friend_b: b, .. } = self.model;
        let coefficients = |tier: usize| {
            let mut sum = [0.0; 8];
            for segment in pass.segments(away, actor, tier) {
                let context = contexts[data.segments[segment].block][actor];
                add(&mut sum, &pass.idle_in(context, tier, segment));
            }
            sum
        };
        let log_density = |beta: f64| {
            let depth = tiers(beta * pass.reach).min(pass.sums.tiers());
            series.extend((series.len()..depth).map(&coefficients));
            let prior = (a - 1.0) * beta.ln() + (b - 1.0) * (1.0 - beta).ln();
            prior + log_product(terms.iter().map(|term| term.at(beta)))
                - evaluate(&series[..depth], beta)
        };
        let window = self.window(terms.len() as f64 / 3.0, 1.0);
        self.friendliness[actor] =
            window.draw(self.friendliness[actor], &mut self.stream, log_density);
    }
}

/// A place drawn with these probabilities.
fn pick(probabilities: &[f64], stream: &mut Stream) -> usize {
    let (mut left, mut last) = (stream.random::<f64>(), 0);
    for (place, &probability) in probabilities.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
        (left, last) = (left - probability, place);
        if left < 0.0 {
            break;
        }
    }
    last
}
