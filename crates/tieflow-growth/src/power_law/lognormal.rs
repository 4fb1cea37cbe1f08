//! A lognormal law for the same tail, and Vuong's (1989) test of the power law against it.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Run, two_sided_p};

use super::{Distribution, PowerLaw};
use crate::numeric::jet::Jet;
use crate::numeric::newton::{Range, maximise};
use crate::numeric::special::{ln_normal_tail, zeta};

/// A lognormal law, rounded to whole counts and cut off below `xmin`.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Lognormal {
    /// The mean of the logarithm; none if the best lognormal is the limit that is a power law.
    pub mu: Option<f64>,
    /// Its standard deviation.
    pub sigma: Option<f64>,
    /// The log-likelihood of the power law, less the lognormal's. Above 0 favours the power law.
    pub loglik_ratio: f64,
    /// That ratio over its standard error.
    pub z: f64,
    /// The two-sided p-value. If it is large, the data do not tell the two laws apart.
    pub p_value: f64,
}

impl Distribution {
    pub(super) fn lognormal(&self, law: &PowerLaw, run: &Run) -> Lognormal {
        let places = self.0.partition_point(|&(count, _)| count < law.xmin)..self.0.len();
        let tail: Vec<_> = places.map(|k| (self.0[k].0 as f64, self.nodes_at(k))).collect();
        // With `y = ln(count / start)`, the density is `exp(-slope y - y^2 / (2 sigma^2))`. Unlike
        // `mu`, the slope stays finite as the law tends to a power law.
        let start = law.xmin as f64 - 0.5;
        let ln_chance = |[slope, ln_sigma]: [Jet<2>; 2], count: f64| {
            let above = |count: f64| {
                ln_normal_tail(slope * ln_sigma.exp() + (-ln_sigma).exp() * (count / start).ln())
            };
            let (from, past) = (above(count - 0.5), above(count + 0.5));
            from + (Jet::ONE - (past - from).exp()).ln() - above(start)
        };
        let ranges = [
            Range { name: "mu", low: -300.0, high: 300.0, start: law.gamma - 1.0 },
            Range { name: "sigma", low: -4.0, high: 3.0, start: 0.0 },
        ];
        let found = maximise(ranges, run, |at| {
            tail.iter().map(|&(count, nodes)| ln_chance(at, count) * nodes).sum()
        });

        let ln_whole = zeta(Jet::<0>::constant(law.gamma), law.xmin).value.ln();
        let moment = |order: i32| -> f64 {
            let ratio = |count: f64| {
                -law.gamma * count.ln()
                    - ln_whole
                    - ln_chance(Jet::parameters(found.at), count).value
            };
            tail.iter().map(|&(count, nodes)| nodes * ratio(count).powi(order)).sum()
        };
        let loglik_ratio = moment(1);
        let variance = moment(2) - loglik_ratio.powi(2) / law.tail_nodes as f64;
        let z = if variance > 0.0 { loglik_ratio / variance.sqrt() } else { 0.0 };
        // Counts that hardly vary have no maximum either, but at the other end.
        let is_limit = found.covariance.is_err() && found.at[1] > 0.0;
        let sigma = (!is_limit).then(|| found.at[1].exp());
        let mu = sigma.map(|sigma| start.ln() - found.at[0] * sigma * sigma);
        Lognormal { mu, sigma, loglik_ratio, z, p_value: two_sided_p(z) }
    }
}
