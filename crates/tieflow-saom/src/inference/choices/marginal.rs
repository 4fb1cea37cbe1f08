//! Average marginal effects on the probability of a tie.

use nalgebra::{DMatrix, DVector};
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Run, Z_95, central_moment};

use super::starts::Start;
use crate::effects::Dependence;
use crate::engine::Weighed;
use crate::inference::uncertainty::{root, widened};
use crate::sample::RunError;
use crate::terms::Parameter;

/// The step of a difference quotient, in standard errors.
const STEP: f64 = 1e-5;

/// What one more unit of an effect's change statistic adds to the probability that a tie is there
/// after an opportunity of ego's, on average over egos, alters and periods.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MarginalEffect {
    /// The effect.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// The difference in probability.
    pub estimate: f64,
    /// Its standard error, if the fit has a covariance.
    pub se: Option<f64>,
    /// Its 95% interval, likewise.
    pub interval: Option<[f64; 2]>,
}

/// Those of one network's effects but its intercept, over some periods. `covariance` is that of all
/// the model's parameters.
pub(super) fn marginal_effects(
    starts: &[Start],
    covariance: Option<&DMatrix<f64>>,
    run: &Run,
) -> Result<Vec<MarginalEffect>, RunError> {
    let Some(&Start { model, theta, variable, .. }) = starts.first() else { return Ok(Vec::new()) };
    let places = variable.effect_parameters();
    let (size, parameters) = (places.len(), &model.parameters()[places.clone()]);
    let theta = DVector::from_row_slice(&theta[places.clone()]);
    let root =
        covariance.map(|all| root(&all.view((places.start, places.start), (size, size)).into()));
    let is_of_ego = |own: &Parameter| {
        own.effect().is_some_and(|own| own.definitions().all(|d| d.depends_on == Dependence::Ego))
    };
    let are_of_ego: Vec<_> = parameters.iter().map(is_of_ego).collect();
    let raised = |weighed: &Weighed, theta: &DVector<f64>, k: usize| {
        weighed.raised(theta[k], variable.functions[k], are_of_ego[k])
    };

    // The estimates, and then a short step along each independent direction of their error.
    let steps = root.iter().flat_map(|root| root.column_iter().map(|own| &theta + own * STEP));
    let points: Vec<_> = std::iter::once(theta.clone()).chain(steps).collect();
    let near = Sums::new(starts, run, |decision| {
        let at = |point| {
            let weighed = decision.weigh(point);
            (0..size).map(move |k| raised(&weighed, point, k))
        };
        points.iter().flat_map(at).collect()
    })?;
    let gradient = |k: usize| {
        DVector::from_fn(size, |l, _| (near.mean((l + 1) * size + k) - near.mean(k)) / STEP)
    };

    // An effect is far from linear in its parameter. So its interval ends at its values where the
    // parameters are 1.96 standard errors off, in the direction that changes it most.
    let ends = root.iter().flat_map(|root| {
        let direction =
            move |k| root * gradient(k).try_normalize(0.0).unwrap_or(DVector::zeros(size));
        (0..size).map(direction).flat_map(|own| [&theta - &own * Z_95, &theta + &own * Z_95])
    });
    let ends: Vec<_> = ends.collect();
    let far = root.as_ref().map(|_| {
        Sums::new(starts, run, |decision| {
            ends.iter()
                .enumerate()
                .map(|(k, own)| raised(&decision.weigh(own), own, k / 2))
                .collect()
        })
    });
    let far = far.transpose()?;

    let is_shown =
        |&k: &usize| variable.intercept != Some(places.start + k) && near.mean(k).is_finite();
    let effect = |k: usize| {
        let (estimate, sampling) = (near.mean(k), near.sampling_error(k));
        let bounds = |far: &Sums| {
            let [a, b] = [far.mean(2 * k), far.mean(2 * k + 1)];
            widened(estimate, [a.min(b), a.max(b)], Z_95 * sampling)
        };
        MarginalEffect {
            parameter: parameters[k].clone(),
            estimate,
            se: far.as_ref().map(|_| gradient(k).norm().hypot(sampling)),
            interval: far.as_ref().map(bounds),
        }
    };
    Ok((0..size).filter(is_shown).map(effect).collect())
}

/// Some sums over alters, each with its number of alters.
struct Sums {
    /// Over all actors and periods.
    totals: Vec<[f64; 2]>,
    /// For each period that has only a sample: the actors whom it stands for, and its own sums.
    samples: Vec<(f64, Vec<Vec<[f64; 2]>>)>,
}

impl Sums {
    fn new(
        starts: &[Start],
        run: &Run,
        of: impl Fn(&crate::engine::Decision) -> Vec<[f64; 2]> + Sync,
    ) -> Result<Self, RunError> {
        let (mut totals, mut samples) = (Vec::new(), Vec::new());
        for start in starts {
            let actors = start.each(&start.sample, run, |_, decision| of(decision))?;
            let weight = start.actors.len() as f64 / actors.len() as f64;
            for own in &actors {
                totals.resize(own.len(), [0.0; 2]);
                for (total, [sum, count]) in totals.iter_mut().zip(own) {
                    *total = [total[0] + weight * sum, total[1] + weight * count];
                }
            }
            samples.extend((weight > 1.0).then_some((start.actors.len() as f64, actors)));
        }
        Ok(Self { totals, samples })
    }

    /// Not a number if there is no alter.
    fn mean(&self, k: usize) -> f64 {
        self.totals.get(k).map_or(f64::NAN, |[sum, count]| sum / count)
    }

    /// The standard error of a ratio in a stratified sample, drawn without replacement.
    fn sampling_error(&self, k: usize) -> f64 {
        let variances = self.samples.iter().map(|(all, actors)| {
            let residuals = actors.iter().map(|own| own[k][0] - self.mean(k) * own[k][1]);
            let size = actors.len() as f64;
            all * (all - size) * central_moment(&Vec::from_iter(residuals), 2) / (size - 1.0)
        });
        variances.sum::<f64>().sqrt() / self.totals[k][1]
    }
}
