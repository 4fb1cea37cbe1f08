//! Who is in which context, and who meets there.

use rand::RngExt;
use tieflow_stats::{Stream, stream};

use crate::links::Pair;
use crate::model::Model;

/// Where the contexts of each block come from.
pub(crate) enum Source<'a> {
    /// Each actor's Pólya urn, under this seed.
    Urns(u64),
    /// A list for each block, of the actors who are present in it.
    Given(&'a [Vec<u32>]),
}

/// An actor's context in a block, with the Dirichlet preferences integrated out.
///
/// A draw is fresh or repeats an earlier one. Each has its own stream, so an earlier draw is made
/// again, in about `ln(block)` hops, and neither preferences nor past draws are stored.
pub(crate) fn urn(model: &Model, seed: u64, actor: usize, mut block: usize) -> u32 {
    let fresh = model.alpha_peak + model.alpha * (model.contexts - 1) as f64;
    loop {
        let mut draw = stream(seed, actor as u64, 1 + block as u64);
        let ball = draw.random::<f64>() * (block as f64 + fresh) - block as f64;
        if ball < 0.0 {
            block = draw.random_range(0..block);
            continue;
        }
        let favourite = stream(seed, actor as u64, 0).random_range(0..model.contexts);
        let is_favourite = ball < model.alpha_peak || model.contexts == 1;
        let offset = if is_favourite { 0 } else { draw.random_range(1..model.contexts) };
        return ((favourite + offset) % model.contexts) as u32;
    }
}

#[derive(Clone, Copy, Default)]
struct Member {
    actor: u32,
    friendliness: f64,
}

/// The members of each context in one block, the friendliest first.
pub(super) struct Contexts {
    /// Every actor, the friendliest first.
    ranking: Vec<Member>,
    /// Each actor's context.
    pub of: Vec<u32>,
    members: Vec<Member>,
    /// Where each context's members end.
    ends: Vec<usize>,
}

impl Contexts {
    pub fn new(friendliness: impl Iterator<Item = f64>) -> Self {
        let member = |(actor, friendliness)| Member { actor, friendliness };
        let mut ranking: Vec<_> = (0..).zip(friendliness).map(member).collect();
        ranking.sort_by(|a, b| b.friendliness.total_cmp(&a.friendliness));
        Self { ranking, of: Vec::new(), members: Vec::new(), ends: Vec::new() }
    }

    pub fn friendliness(&self) -> Vec<f64> {
        let mut by_actor = vec![0.0; self.ranking.len()];
        self.ranking.iter().for_each(|m| by_actor[m.actor as usize] = m.friendliness);
        by_actor
    }

    /// Places the first `actors` for a block.
    pub fn redraw(
        &mut self,
        model: &Model,
        source: &Source,
        block: usize,
        actors: usize,
        stream: &mut Stream,
    ) {
        match *source {
            Source::Urns(seed) => {
                // An urn's draws are exchangeable, so those that are not used change nothing.
                for (actor, context) in self.of.iter_mut().enumerate() {
                    if model.stay == 0.0 || stream.random::<f64>() >= model.stay {
                        *context = urn(model, seed, actor, block);
                    }
                }
                self.of.extend((self.of.len()..actors).map(|i| urn(model, seed, i, block)));
            }
            Source::Given(blocks) => self.of.clone_from(&blocks[block]),
        }
        self.ends.clear();
        self.ends.resize(model.contexts, 0);
        self.of.iter().for_each(|&context| self.ends[context as usize] += 1);
        // Each starts at its context's first place, and moves to its end as that fills.
        self.ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        self.members.resize(actors, Member::default());
        for &member in &self.ranking {
            if let Some(&context) = self.of.get(member.actor as usize) {
                self.members[self.ends[context as usize]] = member;
                self.ends[context as usize] += 1;
            }
        }
    }

    /// Adds the meetings of one step among the first `present` actors, within the contexts.
    pub fn meet(
        &self,
        present: usize,
        activity: f64,
        stream: &mut Stream,
        meetings: &mut Vec<Pair>,
    ) {
        let (mut start, mut here) = (0, Vec::new());
        for &end in &self.ends {
            here.clear();
            here.extend(self.members[start..end].iter().filter(|m| (m.actor as usize) < present));
            meet_all(&here, activity, stream, meetings);
            start = end;
        }
    }

    /// The meetings across contexts, whose chances have this `factor`.
    pub fn cross(&self, present: usize, factor: f64, stream: &mut Stream) -> Vec<Pair> {
        let here: Vec<_> =
            self.ranking.iter().copied().filter(|m| (m.actor as usize) < present).collect();
        let mut meetings = Vec::new();
        meet_all(&here, factor, stream, &mut meetings);
        meetings.retain(|pair| self.of[pair.actors()[0]] != self.of[pair.actors()[1]]);
        meetings
    }
}

/// Each two `members`, the friendliest first, meet with `factor` times the product of their friendliness.
fn meet_all(members: &[Member], factor: f64, stream: &mut Stream, meetings: &mut Vec<Pair>) {
    for (place, &ego) in members.iter().enumerate() {
        let ego = Member { friendliness: factor * ego.friendliness, ..ego };
        meet_later(ego, &members[place + 1..], stream, meetings);
    }
}

/// Ego meets each of `others` with the product of their friendliness, which only falls. So the last
/// probability bounds the rest: skip geometrically at it, and thin to the true one (Miller and
/// Hagberg 2011).
fn meet_later(ego: Member, mut others: &[Member], stream: &mut Stream, meetings: &mut Vec<Pair>) {
    while let Some(next) = others.first() {
        let bound = ego.friendliness * next.friendliness;
        let uniform = stream.random::<f64>();
        // 1 - (1 - p)^n <= n p settles most actors without a logarithm.
        if uniform >= bound * others.len() as f64 {
            return;
        }
        let skip = ((1.0 - uniform).ln() / (-bound).ln_1p()) as usize;
        let Some((other, rest)) = others.get(skip..).and_then(<[_]>::split_first) else { return };
        if stream.random::<f64>() * next.friendliness < other.friendliness {
            meetings.push(Pair::new(ego.actor as usize, other.actor as usize));
        }
        others = rest;
    }
}
