//! Each actor's Dirichlet preferences, integrated out: a favourite, and counts of past contexts.

use statrs::function::gamma::ln_gamma;
use tieflow_stats::Stream;

use super::choose;
use super::data::Data;
use crate::model::Model;

pub(super) struct Preferences {
    contexts: usize,
    favourites: Vec<usize>,
    /// By actor and context, the blocks spent there.
    counts: Vec<u32>,
    /// The blocks that have been drawn. The start is not counted, as it has everyone in one context.
    drawn: usize,
    /// By count, the log of the Dirichlet weight plus it, for an ordinary context and the favourite.
    log_weights: Vec<[f64; 2]>,
    /// By count, the log evidence that a context is the favourite.
    evidence: Vec<f64>,
}

impl Preferences {
    pub fn new(data: &Data, model: &Model) -> Self {
        let mut preferences = Self {
            contexts: model.contexts,
            favourites: vec![0; data.actors],
            counts: vec![0; data.actors * model.contexts],
            drawn: 0,
            log_weights: Vec::new(),
            evidence: Vec::new(),
        };
        preferences.weigh([model.alpha, model.alpha_peak], data.blocks.len());
        preferences
    }

    /// Sets the Dirichlet weights of an ordinary context and of the favourite.
    pub fn weigh(&mut self, alphas: [f64; 2], blocks: usize) {
        let weights = (0..=blocks).map(|count| alphas.map(|alpha| alpha + count as f64));
        self.log_weights = weights.clone().map(|both| both.map(f64::ln)).collect();
        self.evidence = weights.map(|[plain, peak]| ln_gamma(peak) - ln_gamma(plain)).collect();
    }

    pub fn draw_favourites(&mut self, stream: &mut Stream) {
        let mut scores = Vec::new();
        for (favourite, counts) in self.favourites.iter_mut().zip(self.counts.chunks(self.contexts))
        {
            scores.clear();
            scores.extend(counts.iter().map(|&count| self.evidence[count as usize]));
            *favourite = choose(&mut scores, stream);
        }
    }

    /// Takes a block out of the counts.
    pub fn forget(&mut self, block: usize, contexts: &[u32]) {
        if block < self.drawn {
            let rows = self.counts.chunks_mut(self.contexts);
            rows.zip(contexts).for_each(|(counts, &context)| counts[context as usize] -= 1);
        }
    }

    /// Puts it back.
    pub fn remember(&mut self, block: usize, contexts: &[u32]) {
        let rows = self.counts.chunks_mut(self.contexts);
        rows.zip(contexts).for_each(|(counts, &context)| counts[context as usize] += 1);
        self.drawn = self.drawn.max(block + 1);
    }

    /// The log probability of a context, given the actor's counted ones, up to a constant.
    pub fn log_weight(&self, actor: usize, context: usize) -> f64 {
        let count = self.counts[actor * self.contexts + context];
        self.log_weights[count as usize][usize::from(context == self.favourites[actor])]
    }

    /// Adds that to the score of each context.
    pub fn add_log_weights(&self, actor: usize, scores: &mut [f64]) {
        scores.iter_mut().enumerate().for_each(|(k, score)| *score += self.log_weight(actor, k));
    }
}
