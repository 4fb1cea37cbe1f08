//! The effects that a model leaves out, ranked by their score tests, with the distances that are
//! predicted after adding each.
//!
//! A score test needs an effect's statistic but not its score, so the ranking takes the model's own
//! runs, for any number of candidates. Only the first few are then simulated, for their scores.

use nalgebra::DVector;
use schemars::JsonSchema;
use serde::Serialize;

use super::effects::{Larger, Tested};
use super::runs::Measuring;
use super::scoring::Scoring;
use super::tally::Tally;
use super::{Compared, GofError};
use crate::engine::Process;
use crate::inference::score::Residuals;
use crate::inference::{ChiSquared, TestError};
use crate::model::{Context, ModelError};
use crate::terms::{Parameter, definition};

/// Of the common effects, so many of the first have predictions.
const PREDICTED: usize = 5;

/// The effects that published models commonly have. Of two that the data cannot tell apart, the
/// earlier is ranked.
const COMMON: &str = "density recip transTrip transTriads transRecTrip cycle3 transTies gwespFF \
    gwespFB gwespBF gwesp cycle4 nbrDist2 degPlus inPop inPopSqrt outPop outAct outActSqrt reciAct \
    outOutAss outInAss inInAss outIso antiInIso isolateNet egoX altX sameX simX X crprod \
    crprodRecip inPopIntn outActIntn from to closure linear quad avSim totSim avAlt indeg outdeg \
    effFrom outRateLog RateX";

/// An effect that could be added, or set free.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Candidate {
    /// The effect.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its score test. It has no degree of freedom if the effect is collinear with the model's.
    #[serde(flatten)]
    pub test: ChiSquared,
    /// The root of the statistic, positive if the data suggest a positive parameter.
    pub z: Option<f64>,
    /// Its estimate after one Newton step, if it has predictions.
    pub one_step: Option<f64>,
    /// For the first few, what each test of the summed periods would give after fitting it.
    pub predicted: Vec<Prediction>,
}

/// A test of goodness of fit after adding an effect, to first order.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Prediction {
    /// The place of the test among `tests`, from 1.
    pub test: usize,
    /// Its distance.
    pub distance: f64,
    /// Its p.
    pub p: f64,
}

/// The effects to rank, and the model that measures them.
pub(super) struct Candidates {
    parameters: Vec<Parameter>,
    larger: Larger,
    /// Whether they were named, so that each is listed in any case.
    are_given: bool,
}

impl Candidates {
    pub fn given(tested: Tested, given: &[Parameter]) -> Result<Self, GofError> {
        let parameters: Vec<_> = given.iter().map(|own| tested.complete(own)).collect();
        if let Some(known) = parameters.iter().find(|own| is_estimated(tested, own)) {
            return Err(GofError::Estimated(known.to_string()));
        }
        let larger = Larger::new(tested, &parameters).map_err(GofError::Candidate)?;
        Ok(Self { parameters, larger, are_given: true })
    }

    /// The model's effects that are fixed at zero, and the common ones, for some of its variables.
    pub fn common(tested: Tested, variables: &[usize]) -> Result<Self, ModelError> {
        let Tested { model, groups, specification } = tested;
        let context = Context { model, panel: &groups[0], specification };
        let zeros = model.parameters().iter().zip(&model.fixed).filter(|own| *own.1 == Some(0.0));
        let zeros =
            zeros.map(|own| own.0).filter(|own| !own.is_basic_rate() && !own.is_statistic());
        let mut parameters: Vec<_> = zeros.cloned().collect();
        for definition in COMMON.split(' ').filter_map(|name| definition(name).ok()) {
            for own in context.uses(definition) {
                let parameter = Parameter::new(own.variable, definition.function(), &own.effect);
                if !model.parameters().iter().any(|known| known.is(&parameter)) {
                    parameters.push(parameter);
                }
            }
        }
        parameters
            .retain(|own| variables.iter().any(|&v| model.variables[v].name == own.variable()));
        loop {
            let error = match Larger::new(tested, &parameters) {
                Ok(larger) => return Ok(Self { parameters, larger, are_given: false }),
                Err(error) => error,
            };
            // An effect may be undefined on the data of a later group.
            let ModelError::Effect(refused) = &error else { return Err(error) };
            let refused = Parameter::new(&refused.variable, refused.function, &refused.effect);
            let place = parameters.iter().position(|own| own.is(&refused));
            parameters.remove(place.ok_or(error)?);
        }
    }
}

fn is_estimated(tested: Tested, parameter: &Parameter) -> bool {
    let mut all = tested.model.parameters().iter().zip(&tested.model.fixed);
    all.any(|(own, fixed)| own.is(parameter) && fixed.is_none())
}

/// Further runs after a test.
pub(super) struct Mending<'a> {
    /// That of the test, with the numbers of the further runs.
    pub measuring: Measuring<'a>,
    pub theta: &'a [f64],
    /// The rates that the runs are conditioned on.
    pub conditioned: &'a [usize],
}

impl Mending<'_> {
    /// The candidates, from the highest score test down. There are none if the runs do not
    /// identify the model's own parameters.
    pub fn rank(
        &self,
        candidates: &Candidates,
        tests: &[Compared],
    ) -> Result<Vec<Candidate>, TestError> {
        let (model, larger) = (self.measuring.tested.model, &candidates.larger);
        let mut scoring = Scoring::new(model, larger, self.measuring.runs.len());
        let bare = Measuring { measures: &[], larger: None, own: &[], ..self.measuring.clone() };
        bare.tallies(&Process::new(model, self.theta)?, Some(&mut scoring))?;
        let (summary, free) = (scoring.summary(), self.free(larger));
        let Some(residuals) = Residuals::new(&summary, &free) else { return Ok(Vec::new()) };

        let (mut ranked, mut listed) = (Vec::new(), Vec::new());
        for parameter in candidates.parameters.iter().cloned() {
            let k = larger.place(&parameter);
            let (test, z) = (residuals.test(&[k]), residuals.z(k));
            let is_new = z.is_some() && listed.iter().all(|&own| residuals.test(&[own, k]).df == 2);
            listed.extend(is_new.then_some(k));
            if is_new || candidates.are_given {
                ranked.push(Candidate {
                    parameter,
                    test,
                    z,
                    one_step: None,
                    predicted: Vec::new(),
                });
            }
        }
        ranked.sort_by(|a, b| b.test.chi_squared.total_cmp(&a.test.chi_squared));
        let count = if candidates.are_given { ranked.len() } else { ranked.len().min(PREDICTED) };
        if tests.iter().any(|own| own.labels.is_some()) {
            self.predict(&mut ranked[..count], tests)?;
        }
        Ok(ranked)
    }

    /// The places in a larger model of the parameters that moments estimate.
    fn free(&self, larger: &Larger) -> Vec<usize> {
        let model = self.measuring.tested.model;
        let is_free = |&k: &usize| model.fixed[k].is_none() && !self.conditioned.contains(&k);
        (0..self.theta.len())
            .filter(is_free)
            .map(|k| larger.place(&model.parameters()[k]))
            .collect()
    }

    /// Under a Newton step, the mean of any value moves by its covariance with the scores.
    fn predict(&self, candidates: &mut [Candidate], tests: &[Compared]) -> Result<(), TestError> {
        let (tested, mut added, mut larger) = (self.measuring.tested, Vec::new(), None);
        for candidate in candidates.iter().filter(|own| own.z.is_some()) {
            added.push(candidate.parameter.clone());
            match Larger::simulated(tested, &added) {
                Some(model) => larger = Some(model),
                None => _ = added.pop(),
            }
        }
        let Some(larger) = larger else { return Ok(()) };
        let mut theta = vec![0.0; larger.0.parameters().len()];
        let known = tested.model.parameters().iter().zip(self.theta);
        known.for_each(|(own, &value)| theta[larger.place(own)] = value);
        let runs = self.measuring.runs.len();
        let mut scoring = Scoring::new(&larger.0, &larger, runs);
        let tallies =
            self.measuring.tallies(&Process::new(&larger.0, &theta)?, Some(&mut scoring))?;
        let (summary, free) = (scoring.summary(), self.free(&larger));
        let Some(residuals) = Residuals::new(&summary, &free) else { return Ok(()) };

        for candidate in candidates.iter_mut().filter(|own| added.contains(&own.parameter)) {
            let k = larger.place(&candidate.parameter);
            let Some(step) = residuals.step(&[k]) else { continue };
            let scores = &scoring.scores * &step;
            let weights = scores.add_scalar(-scores.mean()) / (runs - 1) as f64;
            let all = (1..).zip(tests.iter().zip(&tallies));
            candidate.one_step = Some(theta[k] + step[k]);
            candidate.predicted =
                all.filter_map(|(test, own)| prediction(test, own, &weights)).collect();
        }
        Ok(())
    }
}

fn prediction(
    test: usize,
    (compared, tally): (&Compared, &Tally),
    weights: &DVector<f64>,
) -> Option<Prediction> {
    let shift = |label: &String| {
        let values = tally.labels.get_index_of(label).map_or(&[][..], |k| &tally.tables[0][k][1..]);
        compared.weight
            * values.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f64>()
    };
    let shifts = DVector::from_vec(compared.labels.as_ref()?.iter().map(shift).collect());
    let (distance, p) = compared.distances.test_moved(&shifts);
    Some(Prediction { test, distance, p })
}
