//! The statistics of effects and the scores of some runs, which score tests and predictions need.

use nalgebra::DMatrix;
use ndarray::{Array2, s};
use tieflow_stats::Moments;

use super::effects::Larger;
use crate::data::Predictors;
use crate::engine::Simulator;
use crate::model::Model;
use crate::sample::{Layout, Simulate, Summary};

/// All is by the parameters of a larger model. Those that the simulated model lacks have scores of
/// zero.
pub(super) struct Scoring<'a> {
    pub larger: &'a Larger,
    layout: Layout,
    /// For each slot of the simulated model, that of the larger.
    slots: Vec<usize>,
    moments: Vec<Moments>,
    /// A row for each run.
    pub scores: DMatrix<f64>,
}

impl<'a> Scoring<'a> {
    pub fn new(simulated: &Model, larger: &'a Larger, runs: usize) -> Self {
        let layout = larger.0.layout();
        let slot = |k: usize| {
            let place = larger.place(&simulated.parameters()[k]);
            layout.periods[0].iter().position(|&own| own == place)
        };
        Self {
            larger,
            slots: simulated.slot_parameters(0).into_iter().filter_map(slot).collect(),
            moments: vec![Moments::new(layout.width()); layout.periods.len()],
            scores: DMatrix::zeros(runs, layout.parameters),
            layout,
        }
    }

    /// The record of a period, as the layout has it.
    pub fn record(&self, scratch: &mut [Predictors], simulator: &mut Simulator) -> Vec<f64> {
        let mut record = vec![0.0; self.layout.width()];
        let (statistics, scores) = record.split_at_mut(self.larger.0.slot_count());
        let own = self.slots.iter().zip(simulator.finish_scores());
        own.for_each(|(&slot, &score)| scores[slot] = score);
        self.larger.measure(scratch, &mut simulator.state, statistics);
        let targets = self.larger.0.period_targets(simulator.state.period);
        statistics.iter_mut().zip(targets).for_each(|(own, target)| *own -= target);
        record
    }

    /// Adds the records of some runs, which are by run and then by period.
    pub fn add(&mut self, first_run: usize, records: &[&[f64]]) {
        let (periods, slots) = (self.moments.len(), self.larger.0.slot_count());
        for (m, moments) in self.moments.iter_mut().enumerate() {
            let shape = (records.len() / periods, self.layout.width());
            let rows = Array2::from_shape_fn(shape, |(run, k)| records[run * periods + m][k]);
            moments.add(rows.view());
            for ((run, slot), score) in rows.slice(s![.., slots..2 * slots]).indexed_iter() {
                self.scores[(first_run + run, self.layout.periods[m][slot])] += score;
            }
        }
    }

    pub fn summary(&self) -> Summary {
        Summary::new(&self.layout, &self.moments, &[])
    }
}
