//! The sampler of a population of groups. It knows the groups only as [`Groups`].
//!
//! A sweep redraws each group's unobserved data, and then the parameters given those. Their
//! likelihood is then nearly normal, so Newton's method makes the proposals. Every parameter of the
//! population is moved twice: with the groups' values held, and with their standardised
//! deviations held (Yu and Meng 2011). The first is quick if a variance is large, and the second
//! if it is near zero.

mod centred;
mod hierarchy;
mod matrix;
mod moves;
mod newton;
mod rates;
#[cfg(test)]
mod toy;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use tieflow_stats::stream;

use crate::sample::RunError;
use hierarchy::Position;
pub(crate) use hierarchy::{Coefficient, Draw, Hierarchy, Rate, Varying};
use moves::Moves;

/// The sweeps in which the proposals are tuned.
pub(crate) const WARM_UP: usize = 150;
/// In these first ones the parameters only climb, as a proposal from far away cannot be reversed.
const CLIMB: usize = 25;
/// After those, one sweep in this many updates the groups' information.
const INFORMATION_STRIDE: usize = 8;

/// The log likelihood of a group's complete data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Likelihood {
    pub log: f64,
    pub score: Vec<f64>,
    /// For each parameter, the number of events that depend on it.
    pub counts: Vec<f64>,
    /// Minus the Hessian, by column, if it was asked for.
    pub information: Vec<f64>,
}

/// What [`Groups`] are to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Keep the unobserved data.
    Evaluate,
    /// Redraw them first.
    Sweep,
    /// Redraw them, and give the information too.
    Inform,
}

/// Independent groups, each with a Markov chain over its unobserved data.
pub(crate) trait Groups {
    /// The likelihood of each group at its column of `values`.
    fn follow(&mut self, order: Order, values: &DMatrix<f64>) -> Result<Vec<Likelihood>, RunError>;
}

/// One chain's parameters, and its tuning.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sampler {
    key: u64,
    pub sweeps: usize,
    position: Position,
    /// For each group, its mean information for one event, by column.
    information: Vec<Vec<f64>>,
    /// The size of the steps of each group, then of the means, then of the scales.
    sizes: Vec<f64>,
}

impl Sampler {
    /// Its start and all its random numbers follow from `key`.
    pub fn new(hierarchy: &Hierarchy, key: u64) -> Self {
        Self {
            key,
            sweeps: 0,
            position: hierarchy.start(&mut stream(key, 0, 0)),
            information: vec![vec![0.0; hierarchy.rates.len().pow(2)]; hierarchy.groups],
            sizes: vec![1.0; hierarchy.groups + 2],
        }
    }

    pub fn draw(&self, hierarchy: &Hierarchy, with_groups: bool) -> Draw {
        hierarchy.draw(&self.position, self.sweeps, with_groups)
    }

    pub fn sweep(
        &mut self,
        hierarchy: &Hierarchy,
        groups: &mut dyn Groups,
    ) -> Result<(), RunError> {
        self.sweeps += 1;
        let (climbs, tunes) = (self.sweeps <= CLIMB, self.sweeps <= WARM_UP);
        let informs = climbs || tunes && self.sweeps.is_multiple_of(INFORMATION_STRIDE);
        let order = if informs { Order::Inform } else { Order::Sweep };
        let likelihoods = groups.follow(order, &hierarchy.values(&self.position))?;

        let (size, weight) = (hierarchy.rates.len(), if climbs { 1.0 } else { 0.15 });
        let mut information = Vec::new();
        for (mean, own) in self.information.iter_mut().zip(&likelihoods) {
            let roots: Vec<_> = own.counts.iter().map(|count| (count + 1.0).sqrt()).collect();
            for (k, (mean, new)) in mean.iter_mut().zip(&own.information).enumerate() {
                *mean += weight * (new / (roots[k % size] * roots[k / size]) - *mean);
            }
            let entry = |k, l| mean[k + l * size] * roots[k] * roots[l];
            information.push(DMatrix::from_fn(size, size, entry));
        }

        let stream = &mut stream(self.key, 1, self.sweeps as u64);
        let Self { position, sizes, .. } = self;
        // Later, this would undo the overrelaxation of the means.
        centred::coefficients(hierarchy, position, stream);
        let mut moves =
            Moves { hierarchy, groups, position, likelihoods, information, sizes, climbs, tunes };
        moves.all(stream)?;

        // These need no pass over the data. The more groups there are, the shorter their steps.
        let likelihoods = moves.likelihoods;
        let mut rates = rates::Rates::new(hierarchy, &hierarchy.values(position), &likelihoods);
        for _ in 0..hierarchy.groups.isqrt().min(12) {
            rates.update(position, stream);
            centred::covariance(hierarchy, position, stream);
        }
        Ok(())
    }
}
