//! Geweke's joint test, and simulation-based calibration, for either sampler.

use rand::RngExt;
use rayon::prelude::*;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use tieflow_stats::{Stream, mean, stream};

use crate::model::Model;
use crate::simulate::Estimate;
use crate::state::State;

/// Quantities by name. None of them depends on the labels.
pub(crate) type Tracked = Vec<(&'static str, f64)>;

/// A sampler on a small population.
pub(crate) trait Experiment: Sync {
    type Data;
    type Chain;

    /// A draw from the prior, made without the sampler.
    fn prior(&self, stream: &mut Stream) -> State;
    /// Fresh meetings and weights under a state.
    fn observe(&self, state: &State, stream: &mut Stream) -> Self::Data;
    /// A chain that has made some first `sweeps`.
    fn chain(&self, data: &Self::Data, sweeps: usize, stream: &mut Stream) -> Self::Chain;
    /// Gives a chain what was drawn along with fresh data, if it keeps any of that.
    fn renew(&self, _: &mut Self::Chain, _: &Self::Data) {}
    fn state(&self, chain: &Self::Chain) -> State;
    fn tracked(&self, state: &State) -> Tracked;

    /// The largest distance, in standard errors, of a first or second moment from the prior's, when
    /// fresh data alternate with sweeps.
    fn geweke(
        &self,
        sweep: impl Fn(&mut Self::Chain, &Self::Data) + Sync,
        rounds: usize,
    ) -> (f64, &'static str) {
        const BATCHES: u64 = 50;
        let names = self.tracked(&self.prior(&mut stream(0, 0, 0)));
        let moments = |states: &mut dyn FnMut() -> State| {
            let (length, mut sums) = (rounds / BATCHES as usize, vec![0.0; 2 * names.len()]);
            for values in (0..length).map(|_| self.tracked(&states())) {
                let powers = values.into_iter().flat_map(|(_, value)| [value, value * value]);
                sums.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power / length as f64);
            }
            sums
        };
        // Each batch is a chain of its own, so the batch means are independent.
        let batch = |number| {
            let stream = &mut stream(effort() as u64, 0, number);
            let data = self.observe(&self.prior(stream), stream);
            let mut chain = self.chain(&data, 1, stream);
            let mut alternate = || {
                let data = self.observe(&self.state(&chain), stream);
                self.renew(&mut chain, &data);
                sweep(&mut chain, &data);
                self.state(&chain)
            };
            (0..100).for_each(|_| drop(alternate()));
            [moments(&mut alternate), moments(&mut || self.prior(stream))]
        };
        let batches: Vec<_> = (0..BATCHES).into_par_iter().map(batch).collect();
        let z = |k: usize| {
            let gap = Estimate::of(batches.iter().map(|[chain, prior]| chain[k] - prior[k]));
            (gap.mean.abs() / gap.se.unwrap(), names[k / 2].0)
        };
        (0..2 * names.len()).map(z).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }

    /// The smallest p-value of a χ² test that the truth's rank among 19 draws is uniform. They follow a
    /// warm-up, and are `spacing` sweeps apart.
    fn calibration(
        &self,
        sweep: impl Fn(&mut Self::Chain, &Self::Data) + Sync,
        fits: u64,
        [warmup, spacing]: [usize; 2],
    ) -> (f64, &'static str) {
        let names = self.tracked(&self.prior(&mut stream(0, 0, 0)));
        let ranks = |number| {
            let stream = &mut stream(effort() as u64, 1, number);
            let truth = self.prior(stream);
            let data = self.observe(&truth, stream);
            let mut chain = self.chain(&data, warmup, stream);
            // Random fractions break the ties of the shares.
            let mut jittered = |state: &State| -> Vec<_> {
                self.tracked(state).into_iter().map(|(_, x)| (x, stream.random::<u32>())).collect()
            };
            let (truth, mut ranks) = (jittered(&truth), vec![0; names.len()]);
            for _ in 0..19 {
                (0..spacing).for_each(|_| sweep(&mut chain, &data));
                let draw = jittered(&self.state(&chain));
                (0..names.len()).for_each(|k| ranks[k] += usize::from(draw[k] < truth[k]));
            }
            ranks
        };
        let ranks: Vec<_> = (0..fits).into_par_iter().map(ranks).collect();
        let p = |k: usize| {
            let (mut bins, expected) = ([0.0; 10], fits as f64 / 10.0);
            ranks.iter().for_each(|ranks| bins[ranks[k] / 2] += 1.0);
            let statistic = bins.iter().map(|count| (count - expected).powi(2) / expected).sum();
            (ChiSquared::new(9.0).unwrap().sf(statistic), names[k].0)
        };
        (0..names.len()).map(p).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }
}

/// The model, with `gamma_high` and `gamma_low` from their priors.
pub(crate) fn with_prior_rates(model: &Model, stream: &mut Stream) -> Model {
    let mut gamma = |shape: usize, rate: f64| {
        (0..shape).map(|_| -stream.random::<f64>().ln() / rate).sum::<f64>()
    };
    let gamma_high = gamma(4, 2.0);
    let gamma_low = std::iter::repeat_with(|| gamma(2, 4.0)).find(|&draw| draw < 1.0).unwrap();
    Model { gamma_high, gamma_low, ..*model }
}

/// What every variant has.
pub(crate) fn tracked(state: &State) -> Tracked {
    let share = |events: &mut dyn Iterator<Item = bool>| mean(events.map(f64::from)).unwrap();
    let (beta, blocks) = (&state.friendliness, &state.contexts);
    let mut together = blocks.iter().flat_map(|block| {
        (0..block.len()).flat_map(move |a| (0..a).map(move |b| block[a] == block[b]))
    });
    let mut stays = blocks.windows(2).flat_map(|w| w[0].iter().zip(&w[1]).map(|(a, b)| a == b));
    vec![
        ("gamma_high", state.model.gamma_high),
        ("gamma_low", state.model.gamma_low),
        ("first actor's friendliness", beta[0]),
        ("last actor's friendliness", beta[beta.len() - 1]),
        ("mean friendliness", beta.iter().sum::<f64>() / beta.len() as f64),
        ("share of pairs together", share(&mut together)),
        ("share of actors who stay put", share(&mut stays)),
    ]
}

/// `TIEFLOW_EFFORT` multiplies the size of the tests that must pass, and is their seed.
pub(crate) fn effort() -> usize {
    std::env::var("TIEFLOW_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}
