//! Where a chain starts: Louvain's groups, and rough parameters to go with them.

use rand::RngExt;
use tieflow_stats::{Cancelled, Run, Stream, mean};

use super::Chain;
use super::data::Data;
use crate::gibbs::Known;
use crate::history::History;
use crate::labels::matching;
use crate::louvain::Graph;
use crate::model::Model;

/// The first sweeps leave the contexts and absence alone, while the parameters find their values.
pub(super) const HELD_SWEEPS: usize = 4;

/// Everyone's context in each of some equal windows of the blocks, by Louvain's method. An actor without
/// links in a window stays where it was.
pub(crate) fn groups_by_window(
    history: &History,
    model: &Model,
    windows: usize,
    stream: &mut Stream,
    run: &Run,
) -> Result<Vec<Vec<u32>>, Cancelled> {
    let (actors, blocks) = (history.ids.len(), history.blocks(model));
    let window = |step: usize| history.block(model, step.max(1)) * windows / blocks;
    let mut contexts: Vec<_> =
        (0..actors).map(|_| stream.random_range(0..model.contexts as u32)).collect();
    let (steps, mut all): (Vec<_>, _) = ((0..=history.steps()).collect(), Vec::new());
    for steps in steps.chunk_by(|&a, &b| window(a) == window(b)) {
        let graph = Graph::new(actors, &history.links[steps[0]..][..steps.len()]);
        let groups = graph.divide(model.contexts, stream, run)?;
        let linked: Vec<_> = (0..actors).filter(|&actor| graph.is_linked(actor)).collect();
        let labels =
            matching(model.contexts, linked.iter().map(|&i| (groups[i], contexts[i], 1.0)));
        linked.into_iter().for_each(|actor| contexts[actor] = labels[groups[actor] as usize]);
        all.push(contexts.clone());
    }
    Ok(all)
}

impl Chain {
    /// Starts from everyone's context in some equal `windows` of the blocks.
    pub fn new(
        data: &Data,
        model: &Model,
        known: Known,
        windows: &[Vec<u32>],
        stream: Stream,
    ) -> Self {
        let ends = data.segments.chunk_by(|a, b| a.block == b.block).filter_map(<[_]>::last);
        let blocks = ends.clone().count() - data.extra_blocks;
        let window =
            |block: usize| block.saturating_sub(data.extra_blocks) * windows.len() / blocks;
        let mut chain = Self {
            model: Model { triadic: false, ..*model },
            known,
            friendliness: Vec::new(),
            activity: vec![1.0; data.by_step.len()],
            contexts: ends.map(|end| windows[window(end.block)][..end.actors].to_vec()).collect(),
            away: Vec::new(),
            departure: [0.1, 0.5],
            draws: Vec::new(),
            has_start: data.segments[0].steps.start == 0,
            extra_blocks: data.extra_blocks,
            sweeps: 0,
            held_sweeps: HELD_SWEEPS,
            stream,
        };
        for actor in 0..data.by_actor.len() {
            let mut draws: Vec<_> =
                chain.contexts[chain.arrival(actor)..].iter().map(|b| b[actor]).collect();
            draws.dedup();
            draws.sort_unstable();
            chain.draws.push(draws);
        }
        if data.varies {
            chain.away = chain.contexts.iter().map(|block| vec![false; block.len()]).collect();
        }
        chain.guess_rates(data);
        chain.guess_meetings(data);
        chain
    }

    /// The same chain, if its contexts never change.
    pub fn holding_contexts(self) -> Self {
        Self { held_sweeps: usize::MAX, ..self }
    }

    /// The same chain, if nobody is ever away.
    pub fn without_absence(self) -> Self {
        Self { away: Vec::new(), ..self }
    }

    /// As if every rise came from a meeting, and nothing else did.
    fn guess_rates(&mut self, data: &Data) {
        let (model, mut sums) = (&mut self.model, [[1.0; 2]; 2]);
        for kind in &data.kinds {
            let (is_rise, old) = (kind.new > kind.old, kind.old.min(model.weight_cap) as f64);
            let [weight, exposure] = &mut sums[usize::from(is_rise)];
            *weight += kind.count * kind.new as f64;
            *exposure += kind.count * (old + f64::from(is_rise) * model.epsilon);
        }
        let [low, high] = sums.map(|[weight, exposure]| weight / exposure);
        if !self.known.gamma_high {
            model.gamma_high = high;
        }
        if !self.known.gamma_low {
            model.gamma_low = low.min(0.9);
        }
    }

    /// From the numbers of births, as if the contexts were equally large.
    fn guess_meetings(&mut self, data: &Data) {
        let contexts = self.model.contexts as f64;
        let (mut births, mut pairs) = ([1.0; 2], 1.0);
        for change in data.by_step.iter().flat_map(|changes| data.births(changes)) {
            births[usize::from(self.is_shared(data, change))] += 1.0;
        }
        let pairs_of = |actors: usize| (actors as f64).powi(2) / 2.0 / contexts;
        data.segments.iter().for_each(|own| pairs += own.steps.len() as f64 * pairs_of(own.actors));
        let [across, within] = births;

        let rate = |(actor, changes): (usize, &Vec<_>)| {
            let steps = data.by_step.len() - data.segments[data.stay(actor).start].steps.start;
            (1 + data.births(changes).count()) as f64 / steps as f64
        };
        let rates: Vec<_> = data.by_actor.iter().enumerate().map(rate).collect();
        let scale = (within / pairs).sqrt() / mean(rates.iter().copied()).unwrap_or(1.0);
        self.friendliness = rates.iter().map(|rate| (scale * rate).min(0.9)).collect();
        if data.varies {
            self.activity.fill(0.9);
        }

        // A parameter that can make no difference is left at the paper's value.
        let (has_contexts, has_redraws) = (contexts > 1.0, self.contexts.len() > 1);
        if !self.known.crossing {
            self.known.crossing = !has_contexts;
            let guess = (across / within / (contexts - 1.0)).min(0.9);
            self.model.crossing = if has_contexts { guess } else { 0.0 };
        }
        if !self.known.stay {
            self.known.stay = !(has_contexts && has_redraws);
            let draws = mean(self.draws.iter().map(|draws| draws.len() as f64)).unwrap_or(1.0);
            let guess = (1.0 - draws / self.contexts.len() as f64).max(0.5);
            self.model.stay = if self.known.stay { 0.0 } else { guess };
        }
    }
}
