//! The Gibbs sampler of the paper's model. `docs/dcfm.md` gives each conditional.

mod contexts;
mod data;
mod entry;
mod meetings;
mod parameters;
mod preferences;
#[cfg(test)]
mod validation;

use ndarray::Array2;
use rand::RngExt;
use tieflow_stats::{Cancelled, Run, Stream};

use crate::model::Model;
use crate::simulate::draw_friendliness;
use crate::state::State;
pub(crate) use data::Data;
use meetings::Counts;
pub(crate) use parameters::{GAMMA_HIGH_PRIOR, GAMMA_LOW_PRIOR, gamma, slice};
use preferences::Preferences;

/// Which of the model's rates are known, and so not drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Known {
    /// The rate after a meeting.
    pub gamma_high: bool,
    /// The rate without one.
    pub gamma_low: bool,
    /// That of meetings across contexts.
    pub crossing: bool,
    /// That of keeping a context.
    pub stay: bool,
}

/// The state of one Markov chain.
pub(crate) struct Chain {
    /// Its rates are those of the last sweep.
    pub model: Model,
    known: Known,
    pub friendliness: Vec<f64>,
    /// By block and actor.
    contexts: Vec<Vec<u32>>,
    preferences: Preferences,
    /// For each entrant, the earlier actors whom it met or was introduced to.
    entry_meetings: Vec<Vec<usize>>,
    stream: Stream,
}

impl Chain {
    pub fn state(&self) -> State {
        let (friendliness, contexts) = (self.friendliness.clone(), self.contexts.clone());
        State { model: self.model, friendliness, contexts, ..State::default() }
    }

    /// Starts with parameters from the prior, and with everyone in one context, which allows any data.
    pub fn new(data: &Data, model: &Model, known: Known, mut stream: Stream) -> Self {
        let mut friendliness = draw_friendliness(model, data.actors, &mut stream);
        friendliness.iter_mut().for_each(|beta| *beta = beta.clamp(1e-3, 1.0 - 1e-3));
        let mut chain = Self {
            model: *model,
            known,
            friendliness,
            contexts: data.blocks.iter().map(|block| vec![0; block.stay.len()]).collect(),
            preferences: Preferences::new(data, model),
            entry_meetings: data.entrants.iter().map(|entrant| entrant.born.clone()).collect(),
            stream,
        };
        chain.draw_rates(Counts::default(), Counts::default());
        chain
    }

    /// Runs the first sweeps under flatter preferences that sharpen to
    /// the model's. Sharp ones would freeze the labels that the first sweep happened to give, and
    /// leave each chain in a mode of its own.
    pub fn anneal(
        &mut self,
        data: &Data,
        sweeps: usize,
        run: &Run,
        report: impl Fn(),
    ) -> Result<(), Cancelled> {
        let (blocks, alphas) = (data.blocks.len(), [self.model.alpha, self.model.alpha_peak]);
        for left in (0..sweeps).rev() {
            report();
            let extra = blocks as f64 / 3.0 * (left as f64 / sweeps as f64).powi(3);
            self.preferences.weigh(alphas.map(|alpha| alpha + extra), blocks);
            self.sweep(data, run)?;
        }
        Ok(())
    }

    /// Updates everything once. Gives the steps that each pair spent in one context, below the diagonal.
    pub fn sweep(&mut self, data: &Data, run: &Run) -> Result<Array2<u32>, Cancelled> {
        run.check()?;
        self.draw_contexts(data, &contexts::IdleLogProbabilities::new(self), run)?;
        run.check()?;
        let tally = self.draw_meetings(data);
        self.draw_rates(tally.high, tally.low);
        self.draw_friendliness(&tally);
        Ok(tally.together)
    }

    /// The probability that two actors in one context meet.
    fn meeting_chance(&self, a: usize, b: usize) -> f64 {
        (self.friendliness[a] * self.friendliness[b]).max(f64::MIN_POSITIVE)
    }
}

/// A draw of an event with these log odds, which may be infinite.
fn happens(log_odds: f64, stream: &mut Stream) -> bool {
    log_odds == f64::INFINITY || stream.random::<f64>() * (1.0 + (-log_odds).exp()) < 1.0
}

/// A place drawn in proportion to the exponentials of `scores`, which are overwritten.
pub(crate) fn choose(scores: &mut [f64], stream: &mut Stream) -> usize {
    let largest = scores.iter().copied().fold(f64::MIN, f64::max);
    let mut total = 0.0;
    for score in scores.iter_mut() {
        total += (*score - largest).exp();
        *score = total;
    }
    let point = stream.random::<f64>() * total;
    scores.partition_point(|&sum| sum <= point).min(scores.len() - 1)
}
