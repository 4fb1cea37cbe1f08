//! Whether Markov chains agree, and what their draws are worth (Vehtari, Gelman, Simpson, Carpenter
//! and Bürkner 2021).

use statrs::distribution::{ContinuousCDF, Normal};

use crate::significance::{central_moment, quantile};

/// The diagnostics of one quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixing {
    /// Rank-normalised split R-hat: the larger of the bulk's and the folded one.
    pub rhat: f64,
    /// The effective sample size of the bulk.
    pub ess: f64,
    /// That of the 5% or the 95% quantile, whichever is smaller.
    pub tail_ess: f64,
}

impl Mixing {
    /// The diagnostics of `chains` equally long chains, laid end to end. There are none with fewer
    /// than four draws a chain, or if no chain moves.
    pub fn of(draws: &[f64], chains: usize) -> Option<Self> {
        let length = draws.len().checked_div(chains).filter(|&length| length >= 4)?;
        let half = length / 2;
        let halves = |chain: &[f64]| [&chain[..half], &chain[length - half..]].concat();
        let split: Vec<_> = draws.chunks_exact(length).flat_map(halves).collect();
        let mut ascending = split.clone();
        ascending.sort_unstable_by(f64::total_cmp);

        let median = quantile(&ascending, 0.5)?;
        let folded: Vec<_> = split.iter().map(|draw| (draw - median).abs()).collect();
        let (bulk, folded) = (normal_scores(&split), normal_scores(&folded));
        let ess_at = |probability| {
            let bound = quantile(&ascending, probability)?;
            let below: Vec<_> = split.iter().map(|&draw| f64::from(draw <= bound)).collect();
            Some(Chains::new(&below, half).ess())
        };
        let bulk = Chains::new(&bulk, half);
        (bulk.within > 1e-20).then_some(Self {
            rhat: bulk.rhat().max(Chains::new(&folded, half).rhat()),
            ess: bulk.ess(),
            tail_ess: ess_at(0.05)?.min(ess_at(0.95)?),
        })
    }
}

/// The normal quantile of each value's rank. Equal values share their mean rank.
fn normal_scores(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut scores, mut below) = (vec![0.0; values.len()], 0.0);
    for equal in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let rank = below + (equal.len() as f64 + 1.0) / 2.0;
        let score = Normal::standard().inverse_cdf((rank - 0.375) / (values.len() as f64 + 0.25));
        equal.iter().for_each(|&place| scores[place] = score);
        below += equal.len() as f64;
    }
    scores
}

struct Chains {
    /// Each chain less its mean.
    centred: Vec<f64>,
    length: usize,
    /// The mean variance within a chain.
    within: f64,
    /// The variance that also counts the distances between the chains.
    pooled: f64,
}

impl Chains {
    fn new(draws: &[f64], length: usize) -> Self {
        let (n, m) = (length as f64, (draws.len() / length) as f64);
        let means: Vec<_> =
            draws.chunks(length).map(|chain| chain.iter().sum::<f64>() / n).collect();
        let centred: Vec<_> = (0..draws.len()).map(|k| draws[k] - means[k / length]).collect();
        let spread = central_moment(&centred, 2);
        let between = central_moment(&means, 2) * m / (m - 1.0);
        Self { centred, length, within: spread * n / (n - 1.0), pooled: spread + between }
    }

    fn rhat(&self) -> f64 {
        (self.pooled / self.within).sqrt()
    }

    fn autocorrelation(&self, lag: usize) -> f64 {
        let products =
            |chain: &[f64]| chain.iter().zip(&chain[lag..]).map(|(a, b)| a * b).sum::<f64>();
        let covariance =
            self.centred.chunks(self.length).map(products).sum::<f64>() / self.centred.len() as f64;
        if lag == 0 { 1.0 } else { 1.0 - (self.within - covariance) / self.pooled }
    }

    /// Sums autocorrelations by Geyer's initial monotone sequence.
    fn ess(&self) -> f64 {
        let (mut time, mut smallest) = (-1.0, f64::INFINITY);
        for lag in (0..self.length - 1).step_by(2) {
            let even = self.autocorrelation(lag);
            let pair = even + self.autocorrelation(lag + 1);
            if pair <= 0.0 || lag + 4 >= self.length {
                time += even.max(0.0);
                break;
            }
            smallest = smallest.min(pair);
            time += 2.0 * smallest;
        }
        let draws = self.centred.len() as f64;
        draws / time.max(draws.log10().recip())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Four autoregressive chains of 500, driven by the minimal standard generator.
    fn chains(memory: f64, alter: impl Fn(usize, f64) -> f64) -> Vec<f64> {
        let (mut state, mut value) = (1_u64, 0.0);
        let draw = |k: usize| {
            state = state * 48_271 % 2_147_483_647;
            value = memory * value + state as f64 / 2_147_483_647.0 - 0.5;
            alter(k / 500, value)
        };
        (0..2000).map(draw).collect()
    }

    #[test]
    fn the_diagnostics_are_those_of_arviz() {
        let shifted = |chain, value| if chain == 0 { value + 0.5 } else { value };
        let widened = |chain, value| if chain == 0 { value * 3.0 } else { value };
        for (draws, expected) in [
            (chains(0.9, |_, value| value), [1.0278095, 115.72031, 243.38318]),
            (chains(-0.3, |_, value| value), [1.0010710, 4348.99712, 1960.30404]),
            (chains(0.5, shifted), [1.1935128, 15.45071, 32.12000]),
            (chains(0.5, widened), [1.1433200, 686.97632, 31.55496]),
        ] {
            let Mixing { rhat, ess, tail_ess } = Mixing::of(&draws, 4).unwrap();
            for (ours, theirs) in [rhat, ess, tail_ess].into_iter().zip(expected) {
                assert!((ours / theirs - 1.0).abs() < 1e-6, "{ours} for {theirs}");
            }
        }
    }

    #[test]
    fn short_or_stuck_chains_have_none() {
        assert_eq!(Mixing::of(&[1.0, 2.0, 3.0], 1), None);
        assert_eq!(Mixing::of(&chains(0.0, |chain, _| chain as f64), 4), None);
    }
}
