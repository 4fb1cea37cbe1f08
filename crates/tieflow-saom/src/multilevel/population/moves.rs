//! The moves that change the groups' parameters, and so need their likelihoods.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use rand::RngExt;
use tieflow_stats::Stream;

use super::hierarchy::{Hierarchy, Position};
use super::newton::Proposal;
use super::{Groups, Likelihood, Order};
use crate::sample::RunError;

/// Steps are shortened until this share is accepted.
const ACCEPTANCE: f64 = 0.6;
/// A move of all groups goes up to this share of the Newton step. The paths hold the parameters
/// near their last values, and overshooting (Adler 1981) lets them travel further in a sweep.
const OVERRELAXATION: f64 = 1.7;

pub(super) struct Moves<'a> {
    pub hierarchy: &'a Hierarchy,
    pub groups: &'a mut dyn Groups,
    pub position: &'a mut Position,
    /// At the position.
    pub likelihoods: Vec<Likelihood>,
    /// Each group's, nearly. It does not depend on the position.
    pub information: Vec<DMatrix<f64>>,
    pub sizes: &'a mut [f64],
    pub climbs: bool,
    pub tunes: bool,
}

/// A group's deviations given all else, if its likelihood were normal.
struct Conditional {
    precision: Cholesky<f64, Dyn>,
    /// The information shared by each deviation (row) and each parameter.
    cross: DMatrix<f64>,
}

/// The gradient of the log posterior to a group's deviations.
fn own_gradient(hierarchy: &Hierarchy, at: &Position, g: usize, own: &Likelihood) -> DVector<f64> {
    let pull = &at.precision * at.deviations.column(g);
    pull.map_with_location(|a, _, pull| {
        at.scales[a] * own.score[hierarchy.varying[a].parameter] - pull
    })
}

impl Moves<'_> {
    pub fn all(&mut self, stream: &mut Stream) -> Result<(), RunError> {
        let conditionals = self.information.iter().map(|own| self.conditional(own));
        let Some(conditionals) = conditionals.collect::<Option<Vec<_>>>() else { return Ok(()) };
        self.means(&conditionals, stream)?;
        if !self.hierarchy.varying.is_empty() {
            self.deviations(&conditionals, stream)?;
            self.scales(stream)?;
        }
        Ok(())
    }

    fn conditional(&self, information: &DMatrix<f64>) -> Option<Conditional> {
        let (varying, Position { scales, precision, .. }) =
            (&self.hierarchy.varying, &*self.position);
        let entry = |a: usize, k| scales[a] * information[(varying[a].parameter, k)];
        let cross = DMatrix::from_fn(varying.len(), information.ncols(), entry);
        let add = |a, b: usize, prior| prior + cross[(a, varying[b].parameter)] * scales[b];
        Some(Conditional { precision: precision.map_with_location(add).cholesky()?, cross })
    }

    /// Decides on a proposal that raises the log posterior by `gain`, and tunes the size of its kind.
    fn accepts(
        &mut self,
        kind: usize,
        gain: f64,
        ratio: f64,
        length: usize,
        stream: &mut Stream,
    ) -> bool {
        let ratio = if self.climbs { 3.0 + length as f64 } else { ratio };
        let accepts = stream.random::<f64>().ln() < gain + ratio;
        if self.tunes {
            let speed = if self.climbs { 2.0 } else { 0.2 };
            let factor = (speed * (f64::from(accepts) - ACCEPTANCE)).exp();
            let is_joint = kind >= self.hierarchy.groups && !self.climbs;
            let most = if is_joint { OVERRELAXATION } else { 1.0 };
            self.sizes[kind] = (self.sizes[kind] * factor).clamp(0.01, most);
        }
        accepts
    }

    /// Moves each group's deviations apart.
    fn deviations(&mut self, of: &[Conditional], stream: &mut Stream) -> Result<(), RunError> {
        let (hierarchy, mut next, mut proposals) =
            (self.hierarchy, self.position.clone(), Vec::new());
        for (g, own) in self.likelihoods.iter().enumerate() {
            let gradient = own_gradient(hierarchy, self.position, g, own);
            proposals.push(Proposal::new(&of[g].precision, gradient, self.sizes[g], stream));
            next.deviations.column_mut(g).axpy(1.0, &proposals[g].step, 1.0);
        }
        let found = self.groups.follow(Order::Evaluate, &hierarchy.values(&next))?;
        for (g, (new, proposal)) in found.into_iter().zip(proposals).enumerate() {
            let sum = next.deviations.column(g) + self.position.deviations.column(g);
            let prior = -0.5 * (&next.precision * sum).dot(&proposal.step);
            let gain = new.log - self.likelihoods[g].log + prior;
            let ratio =
                proposal.log_ratio(&of[g].precision, &own_gradient(hierarchy, &next, g, &new));
            if self.accepts(g, gain, ratio, proposal.step.len(), stream) {
                self.position.deviations.set_column(g, &next.deviations.column(g));
                self.likelihoods[g] = new;
            }
        }
        Ok(())
    }

    /// Moves all coefficients. The deviations follow as their conditional means do, so this is a
    /// step in the posterior that has them integrated out.
    fn means(&mut self, of: &[Conditional], stream: &mut Stream) -> Result<(), RunError> {
        let (hierarchy, terms) = (self.hierarchy, &self.hierarchy.coefficients);
        let slopes: Vec<_> = of.iter().map(|own| own.precision.solve(&own.cross)).collect();
        let priors = DVector::from_iterator(terms.len(), terms.iter().map(|own| own.sd.powi(-2)));
        let mut precision = DMatrix::from_diagonal(&priors);
        for (g, information) in self.information.iter().enumerate() {
            let left = information - of[g].cross.tr_mul(&slopes[g]);
            for (entries, b) in precision.as_mut_slice().chunks_mut(terms.len()).zip(terms) {
                for (entry, a) in entries.iter_mut().zip(terms) {
                    *entry += a.covariate[g] * b.covariate[g] * left[(a.parameter, b.parameter)];
                }
            }
        }
        let gradient = |at: &Position, likelihoods: &[Likelihood]| {
            let mut sum =
                priors.map_with_location(|j, _, q| q * (terms[j].mean - at.coefficients[j]));
            for (g, own) in likelihoods.iter().enumerate() {
                let taken = slopes[g].tr_mul(&own_gradient(hierarchy, at, g, own));
                for (sum, term) in sum.iter_mut().zip(terms) {
                    *sum += term.covariate[g] * (own.score[term.parameter] - taken[term.parameter]);
                }
            }
            sum
        };
        let apply = |to: &mut Position, step: &DVector<f64>| {
            to.coefficients.iter_mut().zip(step).for_each(|(value, step)| *value += step);
            let shifts = hierarchy.predict(step.as_slice());
            for (g, slopes) in slopes.iter().enumerate() {
                to.deviations.column_mut(g).gemv(-1.0, slopes, &shifts.column(g), 1.0);
            }
        };
        self.jointly(hierarchy.groups, precision, gradient, apply, stream)
    }

    /// Moves all scales, and holds the deviations.
    fn scales(&mut self, stream: &mut Stream) -> Result<(), RunError> {
        let (varying, deviations) = (&self.hierarchy.varying, &self.position.deviations);
        let priors =
            DVector::from_iterator(varying.len(), varying.iter().map(|own| own.scale.powi(-2)));
        let precision = DMatrix::from_diagonal(&priors).map_with_location(|a, b, prior| {
            let pair = (varying[a].parameter, varying[b].parameter);
            let groups = self.information.iter().zip(deviations.column_iter());
            prior + groups.map(|(own, w)| w[a] * w[b] * own[pair]).sum::<f64>()
        });
        let gradient = |at: &Position, likelihoods: &[Likelihood]| {
            priors.map_with_location(|a, _, prior| {
                let groups = likelihoods.iter().zip(at.deviations.column_iter());
                let scores = groups.map(|(own, w)| w[a] * own.score[varying[a].parameter]);
                scores.sum::<f64>() - prior * at.scales[a]
            })
        };
        let apply = |to: &mut Position, step: &DVector<f64>| {
            to.scales.iter_mut().zip(step).for_each(|(value, step)| *value += step);
        };
        self.jointly(self.hierarchy.groups + 1, precision, gradient, apply, stream)
    }

    /// A move of all groups at once. `apply` must be a translation.
    fn jointly(
        &mut self,
        kind: usize,
        precision: DMatrix<f64>,
        gradient: impl Fn(&Position, &[Likelihood]) -> DVector<f64>,
        apply: impl Fn(&mut Position, &DVector<f64>),
        stream: &mut Stream,
    ) -> Result<(), RunError> {
        let (hierarchy, mut next) = (self.hierarchy, self.position.clone());
        let Some(precision) = precision.cholesky() else { return Ok(()) };
        let proposal =
            Proposal::new(&precision, gradient(&next, &self.likelihoods), self.sizes[kind], stream);
        apply(&mut next, &proposal.step);
        if !hierarchy.allows(&next) {
            return Ok(());
        }
        let found = self.groups.follow(Order::Evaluate, &hierarchy.values(&next))?;
        let gains = found.iter().zip(&self.likelihoods).map(|(new, old)| new.log - old.log);
        let gain =
            gains.sum::<f64>() + hierarchy.log_prior(&next) - hierarchy.log_prior(self.position);
        let ratio = proposal.log_ratio(&precision, &gradient(&next, &found));
        if self.accepts(kind, gain, ratio, proposal.step.len(), stream) {
            (*self.position, self.likelihoods) = (next, found);
        }
        Ok(())
    }
}
