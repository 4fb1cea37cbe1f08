//! Why tied actors are alike: the shares of selection and influence in a network autocorrelation,
//! after Steglich, Snijders and Pearson (2010).
//!
//! Each of five nested models is fitted to some of the full model's statistics. What it expects is
//! therefore a function of those, and their covariance gives the joint one of all five.

mod expected;
mod mechanisms;
mod shares;

use nalgebra::{DMatrix, DVector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Panel;
use tieflow_stats::{Run, Z_95, stream};

use super::uncertainty::{deviations, root};
use super::{Simulated, TestError};
use crate::estimate::{FitError, Request, estimate};
use crate::limits;
use crate::model::Model;
use crate::sample::{RunError, check_count};
use crate::terms::{Method, Parameter, Specification, Value};
use expected::{Coefficients, Expected};
use mechanisms::Pair;
pub use shares::{ShareIntervals, Shares};

/// The normal draws behind the intervals, and the stage of their random stream.
const DRAWS: usize = 4_000;
const STAGE: u64 = u64::MAX - 41;
/// Values solve the moment equations if their overall convergence ratio is below this, noise aside.
const SOLVED: f64 = 0.25;

/// How to [decompose](crate::Study::decompose) an autocorrelation.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DecomposeSettings {
    /// The number of simulations of each model
    pub runs: usize,
    /// Only this network (default: each that an effect joins to a behaviour)
    #[schemars(title = "NAME")]
    pub network: Option<String>,
    /// Only this behaviour
    #[schemars(title = "NAME")]
    pub behavior: Option<String>,
    /// An effect that is selection, as in 'simX(alcohol)'. There may be several (default: the
    /// network's effects that read the behaviour)
    #[schemars(title = "EFFECT")]
    pub selection: Vec<String>,
    /// An effect that is influence, as in 'avSim(friendship)'. There may be several (default: the
    /// behaviour's effects that read the network)
    #[schemars(title = "EFFECT")]
    pub influence: Vec<String>,
}

impl Default for DecomposeSettings {
    fn default() -> Self {
        let (selection, influence) = Default::default();
        Self { runs: 2_000, network: None, behavior: None, selection, influence }
    }
}

/// The decompositions of a fit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Decompositions {
    /// Whether every refit converged.
    pub converged: bool,
    /// One for each coefficient of each behaviour on each network.
    pub decompositions: Vec<Decomposition>,
    /// The models with fewer effects. One that serves twice is here once.
    pub refits: Vec<ReducedModel>,
    /// The simulations of each model.
    #[serde(flatten)]
    pub simulated: Simulated,
}

/// A coefficient of network autocorrelation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AutocorrelationIndex {
    /// Moran's, which is higher if tied actors are alike.
    Moran,
    /// Geary's, which is lower then.
    Geary,
}

/// One coefficient of a behaviour on a network, as a mean over the ends of the periods.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Decomposition {
    /// The network.
    pub network: String,
    /// The behaviour.
    pub behavior: String,
    /// The coefficient.
    pub index: AutocorrelationIndex,
    /// Its value in the data.
    pub observed: f64,
    /// Its mean if scores had nothing to do with ties.
    pub chance: f64,
    /// Its parts.
    pub shares: Shares,
    /// Their intervals, from the uncertainty of all five fits and of their simulations.
    pub intervals: ShareIntervals,
    /// Whether the full model's interval holds the chance value. The shares then mean nothing, and
    /// have no intervals.
    pub near_chance: bool,
    /// What each model expects, in the order of [`NestedModel`].
    pub models: Vec<ExpectedAutocorrelation>,
    /// The effects that count as selection.
    pub selection_effects: Vec<Parameter>,
    /// Those that count as influence.
    pub influence_effects: Vec<Parameter>,
}

/// One of the five models of a decomposition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NestedModel {
    /// The basic rates, the intercepts and the quadratic shape.
    Trend,
    /// All effects but selection and influence.
    Control,
    /// All but influence.
    Selection,
    /// All but selection.
    Influence,
    /// All.
    Full,
}

impl NestedModel {
    const ALL: [Self; 5] =
        [Self::Trend, Self::Control, Self::Selection, Self::Influence, Self::Full];
}

/// The coefficient that a model expects, unless its refit failed.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct ExpectedAutocorrelation {
    /// The model.
    pub model: NestedModel,
    /// The coefficient.
    pub expected: Option<f64>,
    /// Its standard error.
    pub se: Option<f64>,
}

/// The fit of a model with fewer effects.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReducedModel {
    /// The first part that it has.
    pub model: NestedModel,
    /// The network of that part.
    pub network: String,
    /// Its behaviour.
    pub behavior: String,
    /// Why it did not converge, if it did not.
    pub failure: Option<String>,
    /// Its estimates, if it did.
    pub parameters: Vec<Value>,
}

/// What a model expects of each coefficient.
struct Forecast {
    means: DVector<f64>,
    /// Their derivatives to the statistics of the full model's estimated parameters.
    slopes: DMatrix<f64>,
    noise: Vec<f64>,
}

/// The full model, and what all refits take from it.
struct Full<'a> {
    panels: &'a [Panel],
    specification: &'a Specification,
    model: &'a Model,
    theta: &'a [f64],
    coefficients: &'a [Coefficients],
    expected: Expected,
    /// Its expected statistics less the observed ones, unless it was fitted to equal them.
    shift: Option<DVector<f64>>,
    run: &'a Run<'a>,
}

/// `covariance` is that of the estimates `theta`.
pub(crate) fn decompose(
    (panels, specification, model): (&[Panel], &Specification, &Model),
    (theta, covariance): (&[f64], Option<DMatrix<f64>>),
    settings: &DecomposeSettings,
    run: &Run,
) -> Result<Decompositions, TestError> {
    check_count("runs", settings.runs, limits::CHECK_RUNS)?;
    let pairs = Pair::all(model, settings)?;
    let coefficients = pairs.iter().map(|pair| Coefficients::new(model, pair));
    let coefficients = &coefficients.collect::<Result<Vec<_>, _>>()?;
    let expected = Expected::new(model, theta, coefficients, (settings.runs, run.seed), run)?;
    let summary = &expected.summary;
    let is_solved = expected.free.is_empty()
        || summary.length(&summary.controlled) < SOLVED + summary.noise(settings.runs);
    let shift = (!is_solved).then(|| summary.controlled.clone());
    let of_statistics = match covariance.filter(|_| !is_solved) {
        Some(all) => {
            let own = all.select_rows(&expected.free).select_columns(&expected.free);
            &summary.derivative * own * summary.derivative.transpose()
        }
        None => summary.covariance.clone(),
    };
    let full = Full { panels, specification, model, theta, coefficients, expected, shift, run };

    let whole = pairs[0].models(model)[4].clone();
    let mut models = vec![(whole, Some(full.forecast(model, &full.expected)))];
    let (mut refits, mut decompositions) = (Vec::new(), Vec::new());
    for (p, pair) in pairs.iter().enumerate() {
        let [network, behavior] = [pair.network, pair.behavior].map(|v| &model.variables[v].name);
        let mut places = [0; 5];
        for (k, kept) in pair.models(model).into_iter().enumerate() {
            places[k] = models.iter().position(|own| own.0 == kept).unwrap_or(models.len());
            if places[k] == models.len() {
                let (found, failure) = match full.refit(&kept, NestedModel::ALL[k])? {
                    Ok(found) => (Some(found), None),
                    Err(failure) => (None, Some(failure)),
                };
                let (parameters, forecast) = found.unzip();
                refits.push(ReducedModel {
                    model: NestedModel::ALL[k],
                    network: network.clone(),
                    behavior: behavior.clone(),
                    failure,
                    parameters: parameters.unwrap_or_default(),
                });
                models.push((kept, forecast));
            }
        }
        let five = places.map(|place| models[place].1.as_ref());
        for index in [AutocorrelationIndex::Moran, AutocorrelationIndex::Geary] {
            decompositions.push(full.decomposition((p, pair), index, five, &of_statistics));
        }
    }

    let mut simulated = Simulated::unconditional(model, settings.runs, run.seed);
    simulated.notes.extend(full.shift.map(|_| "These values do not give the observed statistics on average, as estimates by the method of moments do. The other models are fitted to the statistics that they do give.".into()));
    let converged = refits.iter().all(|refit| refit.failure.is_none());
    Ok(Decompositions { converged, decompositions, refits, simulated })
}

impl Full<'_> {
    /// The place of a parameter among the full model's estimated ones.
    fn place(&self, parameter: &Parameter) -> Option<usize> {
        self.expected.free.iter().position(|&k| self.model.parameters()[k].is(parameter))
    }

    /// How far a parameter's target is from its observed statistic.
    fn shift_of(&self, parameter: &Parameter) -> f64 {
        self.shift.as_ref().and_then(|shift| Some(shift[self.place(parameter)?])).unwrap_or(0.0)
    }

    fn forecast(&self, model: &Model, expected: &Expected) -> Forecast {
        let parameters = || expected.free.iter().map(|&k| &model.parameters()[k]);
        let shift = DVector::from_vec(parameters().map(|own| self.shift_of(own)).collect());
        let mut slopes = DMatrix::zeros(self.expected.free.len(), expected.slopes.ncols());
        for (parameter, row) in parameters().zip(expected.slopes.row_iter()) {
            self.place(parameter).into_iter().for_each(|place| slopes.set_row(place, &row));
        }
        Forecast { means: expected.means_at(&shift), slopes, noise: expected.noise.clone() }
    }

    /// The estimates and the forecast of the model with these parameters, or why it has none.
    fn refit(
        &self,
        kept: &[usize],
        part: NestedModel,
    ) -> Result<Result<(Vec<Value>, Forecast), String>, TestError> {
        let specification = mechanisms::reduced(self.specification, self.model, kept);
        let model = &Model::new(self.panels, &specification)?;
        let targets = || model.parameters().iter().zip(model.targets());
        let request = Request {
            method: Method::Unconditional,
            seed: self.run.seed,
            // Without the other effects, the intercepts are far from the full model's.
            start: match part {
                NestedModel::Trend => Vec::new(),
                _ => self.model.theta(self.theta)?.named(),
            },
            targets: (self.shift.as_ref())
                .map(|_| targets().map(|(own, target)| target + self.shift_of(own)).collect()),
            ..Request::default()
        };
        let theta = match estimate(model, (model, model), &request, self.run).map(|found| found.fit)
        {
            _ if self.run.is_cancelled() => return Err(RunError::Cancelled.into()),
            Ok(fit) => match &fit.failure {
                Some(failure) => return Ok(Err(failure.to_string())),
                None => fit.theta(),
            },
            Err(FitError::AllFixed) => model.arrange(&self.model.theta(self.theta)?)?,
            Err(error) => return Ok(Err(error.to_string())),
        };
        let runs = (self.expected.summary.runs, self.run.seed);
        let expected = Expected::new(model, theta.values(), self.coefficients, runs, self.run)?;
        Ok(Ok((theta.named(), self.forecast(model, &expected))))
    }

    fn decomposition(
        &self,
        (p, pair): (usize, &Pair),
        index: AutocorrelationIndex,
        five: [Option<&Forecast>; 5],
        of_statistics: &DMatrix<f64>,
    ) -> Decomposition {
        let (c, Coefficients { observed, chance, .. }) =
            (2 * p + index as usize, &self.coefficients[p]);
        let covariance = DMatrix::from_fn(5, 5, |a, b| {
            let Some((a, b)) = five[a].zip(five[b]) else { return 0.0 };
            let noise = if std::ptr::eq(a, b) { a.noise[c] } else { 0.0 };
            a.slopes.column(c).dot(&(of_statistics * b.slopes.column(c))) + noise
        });
        let means = five.map(|own| Some(own?.means[c]));
        let errors = covariance.diagonal().map(|variance| variance.max(0.0).sqrt());
        let near_chance = means[4].is_none_or(|full| full.abs() <= Z_95 * errors[4]);

        // A model that has two parts takes one draw for both.
        let address = |k: usize| five[k].map(std::ptr::from_ref);
        let first = |k: usize| (0..k).find(|&other| address(other) == address(k)).unwrap_or(k);
        let drawn = |own: DVector<f64>| std::array::from_fn(|k| Some(means[k]? + own[first(k)]));
        let root = root(&covariance);
        let draws = deviations(&root, stream(self.run.seed, STAGE, 0)).take(DRAWS).map(drawn);
        let draws: Vec<_> = draws.filter(|_| !near_chance).collect();

        let (chance, sign) = (chance[index as usize], [1.0, -1.0][index as usize]);
        let models = NestedModel::ALL.into_iter().zip(means).zip(&errors);
        let models = models.map(|((model, mean), &se)| ExpectedAutocorrelation {
            model,
            expected: mean.map(|mean| chance + sign * mean),
            se: mean.map(|_| se),
        });
        let named =
            |all: &[usize]| all.iter().map(|&k| self.model.parameters()[k].clone()).collect();
        Decomposition {
            network: self.model.variables[pair.network].name.clone(),
            behavior: self.model.variables[pair.behavior].name.clone(),
            index,
            observed: observed[index as usize],
            chance,
            shares: Shares::new(means),
            intervals: ShareIntervals::new(&draws),
            near_chance,
            models: models.collect(),
            selection_effects: named(&pair.selection),
            influence_effects: named(&pair.influence),
        }
    }
}
