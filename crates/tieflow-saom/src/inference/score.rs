//! Score-type tests of restrictions (Schweinberger 2012), and so of homogeneity over time
//! (Lospinoso, Schweinberger, Snijders and Ripley 2011). None needs the larger model to be fitted.

use nalgebra::{DMatrix, DVector};
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Monitor, Progress};

use super::{CheckSettings, ChiSquared, Simulated};
use crate::inference::TestError;
use crate::limits;
use crate::model::{GroupValues, Model};
use crate::sample::linalg::quadratic_form;
use crate::sample::{Activity, Sample, Summary};
use crate::terms::{Parameter, Value};

/// The tests of a model's fixed effects, and of its estimated ones over time.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ScoreTests {
    /// The simulations behind it.
    #[serde(flatten)]
    pub simulated: Simulated,
    /// Each fixed effect against its value.
    pub score_tests: Vec<ScoreTest>,
    /// All of them together, if there are any.
    pub joint_score_test: Option<ChiSquared>,
    /// The estimates after one Newton step with all of them set free.
    pub one_step: Vec<Value>,
    /// Whether the effects are the same in every period; none if there is only one period, or
    /// more dummies than [`limits::TIME_DUMMIES`].
    pub time_test: Option<TimeTest>,
}

/// The test of one fixed effect, with the others kept fixed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ScoreTest {
    /// The effect.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// The value that it is tested against.
    pub value: f64,
    /// The test.
    #[serde(flatten)]
    pub test: ChiSquared,
    /// The root of the statistic, positive if the data suggest a higher value.
    pub z: Option<f64>,
    /// Its estimate after one Newton step.
    pub one_step: Option<f64>,
}

/// Tests of a dummy for each estimated effect in each period.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TimeTest {
    /// All dummies together.
    #[serde(flatten)]
    pub test: ChiSquared,
    /// Those of each effect.
    pub effects: Vec<EffectOverTime>,
    /// Those of each period.
    pub periods: Vec<ChiSquared>,
}

/// Whether one effect is the same in every period, if the others are.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct EffectOverTime {
    /// The effect.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// The test.
    #[serde(flatten)]
    pub test: ChiSquared,
    /// Its value in each period after one Newton step; empty if some period says nothing of it.
    pub one_step: Vec<f64>,
}

/// Tests every effect that `model` fixes, and the others for change over time. To test an effect
/// that was left out, add it as `EFFECT = 0`.
pub(crate) fn score_tests(
    model: &Model,
    theta: &[f64],
    settings: &CheckSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<ScoreTests, TestError> {
    let (design, conditioned) = settings.design(model, theta, true)?;
    let mut sample = Sample::new(model, GroupValues::common(theta), design);
    sample.extend(Progress::new(Activity::Simulating, settings.runs), monitor)?;

    let (size, periods) = (theta.len(), model.period_count());
    let free: Vec<_> =
        (0..size).filter(|k| model.fixed[*k].is_none() && !conditioned.contains(k)).collect();
    let effects = (0..size).filter(|&k| !model.is_basic_rate(k));
    let (fixed, mut timed): (Vec<_>, Vec<_>) = effects.partition(|&k| model.fixed[k].is_some());
    if periods == 1 || timed.len() * periods > limits::TIME_DUMMIES {
        timed.clear();
    }
    let dummies: Vec<_> = timed.iter().flat_map(|&k| (0..periods).map(move |m| (k, m))).collect();
    let summary = sample.summary_with_dummies(&dummies);
    let residuals = Residuals::new(&summary, &free).ok_or(TestError::Singular)?;

    let held: Vec<_> =
        fixed.iter().copied().filter(|k| !model.further_statistics().contains(k)).collect();
    let of_effect = |&k: &usize| {
        let test = residuals.test(&[k]);
        ScoreTest {
            parameter: model.parameters()[k].clone(),
            value: theta[k],
            test,
            z: residuals.z(k),
            one_step: residuals.step(&[k]).map(|step| theta[k] + step[k]),
        }
    };
    let stepped = |step: DVector<f64>| {
        let moved = (0..size).filter(|k| free.contains(k) || held.contains(k));
        moved
            .map(|k| Value {
                parameter: model.parameters()[k].clone(),
                estimate: theta[k] + step[k],
            })
            .collect()
    };
    Ok(ScoreTests {
        simulated: Simulated::new(model, settings.runs, design),
        score_tests: fixed.iter().map(of_effect).collect(),
        joint_score_test: (!held.is_empty()).then(|| residuals.test(&held)),
        one_step: residuals.step(&held).map(stepped).unwrap_or_default(),
        time_test: (!timed.is_empty()).then(|| time_test(model, theta, &timed, &residuals)),
    })
}

fn time_test(model: &Model, theta: &[f64], effects: &[usize], residuals: &Residuals) -> TimeTest {
    let periods = model.period_count();
    let dummy = |place: usize, period: usize| theta.len() + place * periods + period;
    let of_effect = |(place, &k): (usize, &usize)| {
        let own: Vec<_> = (0..periods).map(|period| dummy(place, period)).collect();
        // The first period is the reference.
        let by_period = |step: DVector<f64>| {
            own.iter().map(|&dummy| theta[k] + step[k] + step[dummy]).collect()
        };
        EffectOverTime {
            parameter: model.parameters()[k].clone(),
            test: residuals.test(&own),
            one_step: residuals.step(&own[1..]).map(by_period).unwrap_or_default(),
        }
    };
    let of_period = |period| {
        residuals.test(&(0..effects.len()).map(|place| dummy(place, period)).collect::<Vec<_>>())
    };
    TimeTest {
        test: residuals.test(&(dummy(0, 0)..dummy(effects.len(), 0)).collect::<Vec<_>>()),
        effects: effects.iter().enumerate().map(of_effect).collect(),
        periods: (0..periods).map(of_period).collect(),
    }
}

/// Each statistic less the part that estimating the free parameters accounts for.
pub(super) struct Residuals<'a> {
    summary: &'a Summary,
    free: &'a [usize],
    deviation: DVector<f64>,
    covariance: DMatrix<f64>,
}

impl<'a> Residuals<'a> {
    pub fn new(summary: &'a Summary, free: &'a [usize]) -> Option<Self> {
        // Gamma = D_21 D_11^-1, and the residual is z_2 - Gamma z_1.
        let gamma =
            summary.derivative.select_columns(free) * summary.select(free).inverse_derivative()?;
        let half = &summary.covariance - &gamma * summary.covariance.select_rows(free);
        Some(Self {
            summary,
            free,
            deviation: &summary.controlled - &gamma * summary.controlled.select_rows(free),
            covariance: &half - half.select_columns(free) * gamma.transpose(),
        })
    }

    /// A statistic that is collinear with the model's or with other tested ones adds no degree of freedom.
    pub fn test(&self, tested: &[usize]) -> ChiSquared {
        let covariance = self.covariance.select_rows(tested).select_columns(tested);
        let variances = self.summary.covariance.diagonal().select_rows(tested);
        ChiSquared::new(quadratic_form(
            &self.deviation.select_rows(tested),
            &covariance,
            &variances,
        ))
    }

    /// The root of one statistic's test, positive if the data suggest a higher value.
    pub fn z(&self, tested: usize) -> Option<f64> {
        let test = self.test(&[tested]);
        test.p.map(|_| -test.chi_squared.sqrt().copysign(self.deviation[tested]))
    }

    /// The Newton step of every parameter when these are set free too, if they can be.
    pub fn step(&self, tested: &[usize]) -> Option<DVector<f64>> {
        if tested.is_empty() || self.test(tested).df < tested.len() {
            return None;
        }
        let moving = [self.free, tested].concat();
        let selected = self.summary.select(&moving);
        let mut step = DVector::zeros(self.deviation.len());
        let changes = selected.inverse_derivative()? * &selected.controlled;
        moving.iter().zip(&changes).for_each(|(&k, change)| step[k] = -change);
        Some(step)
    }
}
