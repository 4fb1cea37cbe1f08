//! The sums over the paths that some chains drew for one period.

use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Axis, aview1};
use tieflow_stats::Moments;

use crate::model::Model;
use crate::paths::record_width;
use crate::sample::Draws;

/// With fewer paths for each control variate, their coefficients would fit noise.
const PATHS_PER_CONTROL: usize = 20;
/// Each rare event adds about one to a control variate's sum of squares. Until some have occurred
/// it is only minus their expectation, and a regression on that would be far off.
const LEAST_EVENTS: f64 = 50.0;

/// An autocovariance counts for this much of that at the lag before, as distant ones are mostly noise.
const TAPER: f64 = 0.9;

/// What all chains of a period tell about the error of their mean scores.
pub(super) struct Correction {
    /// Of the regression of the scores on the control variates.
    coefficients: DMatrix<f64>,
    /// After a step, the scores fall short by their autocovariance at each lag times that step.
    lag: DVector<f64>,
}

/// A path's *record* is its scores by slot, and then its control variates.
#[derive(Clone)]
pub(super) struct Sums {
    records: Moments,
    information: DMatrix<f64>,
    /// A chain's tapered sum of its earlier scores, and the products of each path's scores with that.
    /// All are less the mean of their round.
    recent: DVector<f64>,
    lagged: DMatrix<f64>,
    /// Each path's record, if they are kept.
    pub kept: Vec<Array1<f64>>,
}

impl Sums {
    pub fn new(model: &Model) -> Self {
        let slots = model.slot_count();
        Self {
            records: Moments::new(record_width(model)),
            information: DMatrix::zeros(slots, slots),
            recent: DVector::zeros(slots),
            lagged: DMatrix::zeros(slots, slots),
            kept: Vec::new(),
        }
    }

    /// It leaves out `recent` and `kept`, which belong to one chain.
    pub fn merge(mut self, other: &Self) -> Self {
        self.records.merge(&other.records);
        self.information += &other.information;
        self.lagged += &other.lagged;
        self
    }

    /// Adds a round to the sums of each chain. The mean scores differ between rounds with the
    /// parameters, so each round's are moved to the mean of all.
    pub fn add_round(chains: &mut [Self], round: &[Draws], keeps_records: bool) {
        let (count, before) = (chains.len() as f64, chains[0].records.count() as f64);
        let zeros = Array1::zeros(chains[0].records.mean().len());
        let earlier =
            chains.iter().fold(zeros.clone(), |sum, own| sum + own.records.mean()) / count;
        let (width, added) = (zeros.len(), (round[0].records.len() / zeros.len()) as f64);
        let records = round.iter().flat_map(|own| own.records.chunks(width));
        let mean = records.fold(zeros, |sum, own| sum + aview1(own)) / (count * added);
        let rise = (&mean - earlier) / (before + added);
        let (old_shift, new_shift) = (&rise * added, rise * -before);
        for (sums, draws) in chains.iter_mut().zip(round) {
            sums.records.shift(old_shift.view());
            sums.kept.iter_mut().for_each(|record| *record += &old_shift);
            for record in draws.records.chunks(width) {
                let deviation = DVector::from_fn(sums.recent.len(), |k, _| record[k] - mean[k]);
                sums.lagged.ger(1.0, &deviation, &sums.recent, 1.0);
                sums.recent.axpy(1.0, &deviation, TAPER);
                let record = &new_shift + &aview1(record);
                sums.records.add(record.view().insert_axis(Axis(0)));
                sums.kept.extend(keeps_records.then_some(record));
            }
            let information = sums.information.iter_mut().zip(&draws.information);
            information.for_each(|(sum, own)| *sum += added * own);
        }
    }

    /// What the mean scores are to be corrected by. `travel` is how far the parameters moved from the
    /// first round to the last, over the number of draws of one chain.
    pub fn correction(&self, travel: &DVector<f64>) -> Correction {
        let (slots, all) = (travel.len(), self.records.covariance());
        let (controls, count) = (all.nrows() - slots, self.records.count());
        // The control variates come from different random numbers, and so are uncorrelated.
        let coefficients = DMatrix::from_fn(slots, controls, |slot, control| {
            let variance = all[[slots + control; 2]];
            let is_known =
                count >= PATHS_PER_CONTROL * controls && count as f64 * variance >= LEAST_EVENTS;
            if is_known { all[[slot, slots + control]] / variance } else { 0.0 }
        });
        Correction { coefficients, lag: &self.lagged * travel / count as f64 }
    }

    /// The mean of the scores, as it is and with a correction.
    pub fn means(&self, Correction { coefficients, lag }: &Correction) -> [DVector<f64>; 2] {
        let (all, (slots, controls)) =
            (DVector::from(self.records.mean().to_vec()), coefficients.shape());
        let mean = all.rows(0, slots);
        [mean.into(), mean + lag - coefficients * all.rows(slots, controls)]
    }

    /// The mean information of the paths.
    pub fn complete(&self) -> DMatrix<f64> {
        &self.information / self.records.count() as f64
    }

    /// The covariance of their scores.
    pub fn missing(&self) -> DMatrix<f64> {
        let (slots, all) = (self.information.nrows(), self.records.covariance());
        DMatrix::from_fn(slots, slots, |i, j| all[[i, j]])
    }
}
