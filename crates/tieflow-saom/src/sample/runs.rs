//! The runs of a sample, one by one.

use ndarray::ArrayView2;
use tieflow_stats::Moments;

use super::{Layout, Summary};
use crate::state::State;

/// Simulations, or under maximum likelihood paths, with what each gave in each period.
///
/// Runs and periods are counted from 0, and parameters follow [`Model::parameters`](crate::Model::parameters),
/// the fixed ones included. A basic rate has zeros in the periods that are not its own. A number
/// out of range gives zero too.
#[derive(Clone, Debug)]
pub struct Runs {
    layout: Layout,
    /// By period and parameter, its slot.
    slots: Vec<Vec<Option<usize>>>,
    /// By run and period, as the layout says.
    records: Vec<f64>,
    /// By period and slot.
    targets: Vec<Vec<f64>>,
    /// By run and period.
    ends: Vec<End>,
    /// By period, and by slot twice.
    information: Vec<Vec<Vec<f64>>>,
}

/// The dependent variables as a simulated period ended, with values in the places that statistics
/// leave out too. An absent actor has no ties.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct End {
    /// For each network, the actor and the alter of each tie. An undirected tie is there twice.
    pub ties: Vec<Vec<[u32; 2]>>,
    /// For each ordinal and then each continuous behaviour, each actor's score on the scale of the data.
    pub scores: Vec<Vec<f64>>,
}

impl From<&State> for End {
    fn from(state: &State) -> Self {
        let ties = state.networks.iter().map(|network| {
            let mut ties = Vec::with_capacity(network.tie_count());
            ties.extend(network.ties().map(|(actor, alter)| [actor as u32, alter as u32]));
            ties
        });
        let scores = state.attributes[..state.variables.behaviors.len()].iter().enumerate();
        let scores = scores.map(|(z, behavior)| {
            (0..behavior.values.len()).map(|actor| state.value(z, actor)).collect()
        });
        Self { ties: ties.collect(), scores: scores.collect() }
    }
}

impl Runs {
    pub(crate) fn new(
        layout: Layout,
        records: Vec<f64>,
        targets: Vec<Vec<f64>>,
        ends: Vec<End>,
    ) -> Self {
        let slots = layout.periods.iter().map(|parameters| {
            let mut slots = vec![None; layout.parameters];
            parameters.iter().enumerate().for_each(|(slot, &k)| slots[k] = Some(slot));
            slots
        });
        Self { slots: slots.collect(), layout, records, targets, ends, information: Vec::new() }
    }

    pub(crate) fn with_information(self, information: Vec<Vec<Vec<f64>>>) -> Self {
        Self { information, ..self }
    }

    /// Gives a period a unit of time that is `unit` times as long, which multiplies some rates by
    /// these factors.
    pub(crate) fn rescale(&mut self, period: usize, unit: f64, rates: &[(usize, f64)]) {
        let (width, slots) = (self.layout.width(), &self.slots[period]);
        for record in self.records.chunks_mut(width).skip(period).step_by(self.slots.len()) {
            record[width - 1] /= unit;
            for (slot, factor) in rates.iter().filter_map(|&(k, by)| Some((slots[k]?, by))) {
                record[width / 2 + slot] /= factor;
            }
        }
    }

    /// The moments of all runs.
    pub(crate) fn summary(&self) -> Summary {
        let width = self.layout.width();
        let of_period = |period| {
            let own: Vec<_> =
                (0..self.count()).filter_map(|run| self.record(run, period)).collect();
            let mut moments = Moments::new(width);
            ArrayView2::from_shape((own.len(), width), &own.concat())
                .into_iter()
                .for_each(|rows| moments.add(rows));
            moments
        };
        Summary::new(
            &self.layout,
            &(0..self.period_count()).map(of_period).collect::<Vec<_>>(),
            &[],
        )
    }

    /// The number of runs.
    pub fn count(&self) -> usize {
        self.records.len() / (self.period_count() * self.layout.width())
    }

    /// The number of periods.
    pub fn period_count(&self) -> usize {
        self.slots.len()
    }

    /// The number of parameters.
    pub fn parameter_count(&self) -> usize {
        self.layout.parameters
    }

    fn slot(&self, period: usize, parameter: usize) -> Option<usize> {
        *self.slots.get(period)?.get(parameter)?
    }

    fn record(&self, run: usize, period: usize) -> Option<&[f64]> {
        let (width, periods) = (self.layout.width(), self.period_count());
        (run < self.count() && period < periods)
            .then(|| &self.records[(run * periods + period) * width..][..width])
    }

    /// The observed statistic, or the one that was given in its place. It is zero under maximum
    /// likelihood.
    pub fn target(&self, period: usize, parameter: usize) -> f64 {
        self.slot(period, parameter).map_or(0.0, |slot| self.targets[period][slot])
    }

    /// The simulated statistic. Under maximum likelihood it is the score.
    pub fn statistic(&self, run: usize, period: usize, parameter: usize) -> f64 {
        let place = self.record(run, period).zip(self.slot(period, parameter));
        place.map_or(0.0, |(record, slot)| record[slot] + self.targets[period][slot])
    }

    /// The derivative of the log density of the period's path.
    pub fn score(&self, run: usize, period: usize, parameter: usize) -> f64 {
        let place = self.record(run, period).zip(self.slot(period, parameter));
        place.map_or(0.0, |(record, slot)| record[record.len() / 2 + slot])
    }

    /// The time that a period took: 1, unless it was conditional. At a fit's estimates, 1 is then
    /// the mean.
    pub fn duration(&self, run: usize, period: usize) -> f64 {
        self.record(run, period).map_or(0.0, |record| record[record.len() - 1])
    }

    /// The end of each period, for as many of the first runs as were asked for.
    pub fn ends(&self) -> impl ExactSizeIterator<Item = &[End]> {
        self.ends.chunks_exact(self.period_count())
    }

    /// Under maximum likelihood, the mean of minus the second derivative of the log density of a
    /// period's path. Less the covariance of the scores, it is the information in the data.
    pub fn information(&self, period: usize, [row, column]: [usize; 2]) -> Option<f64> {
        let information = self.information.get(period)?;
        let slots = self.slot(period, row).zip(self.slot(period, column));
        Some(slots.map_or(0.0, |(row, column)| information[row][column]))
    }
}
