//! Contexts, with the preferences and all meetings but the entry pairs' summed out.
//!
//! A birth forces a shared context, so one actor alone can seldom move. Actors are therefore bound
//! into groups, which move whole.

use ndarray::Array2;
use rand::RngExt;
use rand::seq::SliceRandom;
use tieflow_stats::{Cancelled, Run};

use super::data::{Block, Change, Data};
use super::{Chain, choose};

/// For two actors in one context, the log probability that they stay unlinked.
pub(super) struct IdleLogProbabilities {
    /// The log probability of an idle step: no meeting, or one without a birth.
    pub idle: Array2<f64>,
    /// What the step of an entry pair adds to that, to make it the log probability of no meeting.
    entry: Array2<f64>,
}

impl IdleLogProbabilities {
    pub fn new(chain: &Chain) -> Self {
        let (actors, birth_chance) =
            (chain.friendliness.len(), 1.0 - chain.model.no_birth_chance());
        let (mut idle, mut entry) =
            (Array2::zeros((actors, actors)), Array2::zeros((actors, actors)));
        for (a, b) in (0..actors).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let p = chain.meeting_chance(a, b);
            let log = (1.0 - birth_chance * p).ln();
            (idle[[a, b]], idle[[b, a]]) = (log, log);
            if chain.model.triadic {
                let rest = (1.0 - p).ln() - log;
                (entry[[a, b]], entry[[b, a]]) = (rest, rest);
            }
        }
        Self { idle, entry }
    }
}

/// Disjoint sets of actors.
struct Groups(Vec<usize>);

impl Groups {
    fn root(&mut self, mut actor: usize) -> usize {
        while self.0[actor] != actor {
            self.0[actor] = self.0[self.0[actor]];
            actor = self.0[actor];
        }
        actor
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}

impl Chain {
    pub(super) fn draw_contexts(
        &mut self,
        data: &Data,
        idle_logs: &IdleLogProbabilities,
        run: &Run,
    ) -> Result<(), Cancelled> {
        self.preferences.draw_favourites(&mut self.stream);
        for (number, block) in data.blocks.iter().enumerate() {
            run.check()?;
            let mut contexts = std::mem::take(&mut self.contexts[number]);
            self.preferences.forget(number, &contexts);
            self.move_groups(data, block, idle_logs, &mut contexts);
            self.swap_labels(&mut contexts);
            self.preferences.remember(number, &contexts);
            self.contexts[number] = contexts;
        }
        Ok(())
    }

    /// The log of how much likelier a pair's changes are if it shares a context.
    fn log_likelihood_ratio(&self, [a, b]: [usize; 2], changes: &[Change]) -> f64 {
        let p = self.meeting_chance(a, b);
        let softplus = |x: f64| if x > 36.0 { x } else { (1.0 + x.exp()).ln() };
        let odds = changes.iter().map(|change| softplus(change.log_odds(&self.model, p)));
        odds.sum::<f64>() + changes.len() as f64 * (1.0 - p).ln()
    }

    /// Binds the actors into groups. Also gives, for each arc of the block's graph, what its changes
    /// add to the log weight of a shared context, beyond what as many idle steps would.
    ///
    /// A sharp rise in weight forces a shared context almost as a birth does. So half the time, a
    /// pair whose data are f > 1 times likelier together is bound with probability 1 - 1 / f, in
    /// place of that factor (Swendsen and Wang 1987). The other half keeps the factor, so that
    /// separated actors can be joined.
    fn bind(
        &mut self,
        data: &Data,
        block: &Block,
        idle_logs: &IdleLogProbabilities,
        contexts: &[u32],
    ) -> (Groups, Vec<f64>) {
        let mut groups = Groups((0..contexts.len()).collect());
        let mut extras = vec![0.0; 2 * block.graph.edge_count()];
        let binds_all = self.stream.random::<bool>();
        for ([a, b], changes) in block.pairs() {
            let idle = idle_logs.idle[[a, b]];
            let mut extra =
                self.log_likelihood_ratio([a, b], changes) - changes.len() as f64 * idle;
            let steps = block.stay[b] - u32::from(a < data.earlier(block, b));
            let log_factor = extra + f64::from(steps) * idle;
            if log_factor == f64::INFINITY || binds_all && log_factor > 0.0 {
                extra = -f64::from(steps) * idle;
                if contexts[a] == contexts[b] && self.stream.random::<f64>() >= (-log_factor).exp()
                {
                    groups.join(a, b);
                }
            }
            let arcs = [block.graph.arc(a, b), block.graph.arc(b, a)];
            arcs.into_iter().flatten().for_each(|arc| extras[arc] = extra);
        }
        for place in block.entrants.clone() {
            let newcomer = data.entrants[place].actor;
            for &host in &self.entry_meetings[place] {
                if contexts[host] == contexts[newcomer] && self.stream.random::<bool>() {
                    groups.join(host, newcomer);
                }
            }
        }
        (groups, extras)
    }

    fn move_groups(
        &mut self,
        data: &Data,
        block: &Block,
        idle_logs: &IdleLogProbabilities,
        contexts: &mut [u32],
    ) {
        let (mut groups, extras) = self.bind(data, block, idle_logs, contexts);
        let mut members: Vec<_> = (0..contexts.len()).map(|i| (groups.root(i), i)).collect();
        members.sort_unstable();
        let dependencies = self.entry_dependencies(data, block);
        let count = self.model.contexts;
        let (mut scores, mut group) = (vec![0.0; count + 1], Vec::new());
        for members in members.chunk_by(|a, b| a.0 == b.0) {
            group.clear();
            group.extend(members.iter().map(|&(_, actor)| actor));
            // While it waits in a context of its own, the pairs within the group count for no other.
            group.iter().for_each(|&actor| contexts[actor] = count as u32);
            scores.fill(0.0);
            for &actor in &group {
                self.preferences.add_log_weights(actor, &mut scores[..count]);
                add_idle_scores(data, block, idle_logs, actor, contexts, &mut scores);
                for (arc, &other) in block.graph.arcs(actor).zip(block.graph.neighbors(actor)) {
                    scores[contexts[other as usize] as usize] += extras[arc];
                }
            }
            self.add_entry_scores(data, &dependencies, &group, contexts, &mut scores[..count]);
            let chosen = choose(&mut scores[..count], &mut self.stream) as u32;
            group.iter().for_each(|&actor| contexts[actor] = chosen);
        }
    }

    /// Pairs the labels at random, and offers each pair a swap, which only the preferences notice.
    fn swap_labels(&mut self, contexts: &mut [u32]) {
        let mut labels: Vec<_> = (0..self.model.contexts).collect();
        let (mut partner, mut gains) = (labels.clone(), vec![0.0; labels.len()]);
        labels.shuffle(&mut self.stream);
        let pairs = labels.as_chunks().0;
        pairs.iter().for_each(|&[a, b]| (partner[a], partner[b]) = (b, a));
        for (actor, &context) in contexts.iter().enumerate() {
            let weight = |context| self.preferences.log_weight(actor, context);
            gains[context as usize] += weight(partner[context as usize]) - weight(context as usize);
        }
        for &[a, b] in pairs {
            if self.stream.random::<f64>() >= (gains[a] + gains[b]).exp() {
                (partner[a], partner[b]) = (a, b);
            }
        }
        contexts.iter_mut().for_each(|context| *context = partner[*context as usize] as u32);
    }
}

/// Adds to each context's score the log probability that an actor is idle with all who are in it.
fn add_idle_scores(
    data: &Data,
    block: &Block,
    idle_logs: &IdleLogProbabilities,
    actor: usize,
    contexts: &[u32],
    scores: &mut [f64],
) {
    let (stay, idle) = (block.stay[actor], idle_logs.idle.row(actor));
    let idle = idle.as_slice().unwrap_or_default();
    for ((&context, &other_stay), &idle) in contexts.iter().zip(&block.stay).zip(idle) {
        scores[context as usize] += idle * f64::from(stay.min(other_stay));
    }
    for other in data.entry_partners(block, actor) {
        scores[contexts[other] as usize] += idle_logs.entry[[actor, other]];
    }
}
