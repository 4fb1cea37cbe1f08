//! A fit simulated as it is and with some changes, on the same random numbers.

mod outcomes;
mod scenario;
mod targets;
mod text;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use nalgebra::DMatrix;
use rand::RngExt;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{Panel, Setting};
use tieflow_stats::{Monitor, Progress, Run, stream};

use super::question::{self, QuestionError};
use super::uncertainty::{deviations, root};
use super::{Simulated, TestError};
use crate::engine::{GroupProcess, Simulator};
use crate::limits;
use crate::model::Model;
use crate::sample::{Activity, RunError, check_count};
use crate::terms::{Parameter, Specification};
use outcomes::Gauge;
pub use outcomes::{ExpectedOutcome, OutcomeActors, OutcomeMeasure};
use scenario::Edit;
use targets::Targets;
use text::Operation;

/// The stages of the random streams of the runs, and of the draws of the parameters.
const STAGES: [u64; 2] = [u64::MAX - 43, u64::MAX - 44];
/// The draws share twice as many runs as the estimates have. Each has at least the first number,
/// and there are at most as many as the second.
const DRAWS: [usize; 2] = [5, 200];
/// A drawn rate is within this factor of its estimate, though the data may set no upper bound on it.
const RATE_FACTOR: f64 = 5.0;

/// A scenario for [`what_if`](crate::Study::what_if).
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WhatIfSettings {
    /// Change a covariate, or a behaviour at the start of each period, as in 'alcohol = 1' or
    /// 'alcohol -= 1'; += and *= work too. There may be several
    #[schemars(title = "CHANGE")]
    pub set: Vec<String>,
    /// Change a parameter likewise, as in 'avSim(friendship) = 0' or 'recip *= 0.5'
    #[schemars(title = "CHANGE")]
    pub parameter: Vec<String>,
    /// Apply `set` to the actor with this id, and not to all. There may be several
    #[schemars(title = "ID")]
    pub actor: Vec<String>,
    /// Apply it to those who meet a condition, as in 'sex = girl' or 'alcohol >= 4'. There may be
    /// several
    #[schemars(title = "CONDITION")]
    pub among: Vec<String>,
    /// Apply it to this many of each group, who rank highest at the start of the period
    pub top: Option<usize>,
    /// What `top` ranks by: a behaviour, a covariate, outdegree or 'indegree(advice)' (default: the
    /// indegree in the first one-mode network)
    #[schemars(title = "NAME")]
    pub by: Option<String>,
    /// Keep the scores that `set` gives for the whole period
    pub hold: bool,
    /// Only this period, counted from 1 through all groups
    #[schemars(title = "K")]
    pub period: Option<usize>,
    /// The number of simulations at the estimates, with the changes and without. The intervals take
    /// twice as many again
    pub runs: usize,
}

impl Default for WhatIfSettings {
    fn default() -> Self {
        let (set, parameter, actor, among, top, by, hold, period) = Default::default();
        Self { set, parameter, actor, among, top, by, hold, period, runs: 2_000 }
    }
}

/// The outcomes of a scenario, beside those of the fit as it is.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WhatIf {
    /// The changes of the data, as they were given.
    pub changes: Vec<String>,
    /// Whether the changed scores were held.
    pub held: bool,
    /// The changes of the parameters.
    pub parameters: Vec<ChangedParameter>,
    /// The periods that were simulated, with the actors who were changed in each.
    pub periods: Vec<ChangedActors>,
    /// Each outcome, over the actors who are present at the end of each period.
    pub outcomes: Vec<ScenarioOutcome>,
    /// The draws of the parameters behind the intervals. There are none without a covariance.
    pub draws: usize,
    /// The simulations at the estimates.
    #[serde(flatten)]
    pub simulated: Simulated,
}

/// A parameter that a scenario changes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ChangedParameter {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its value in the fit.
    pub estimate: f64,
    /// Its value in the scenario.
    pub value: f64,
}

/// Those whom a scenario changes in a period.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ChangedActors {
    /// The period, from 1.
    pub period: usize,
    /// Its group, if there are groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Their ids, unless the scenario picks none out.
    pub actors: Option<Vec<String>>,
}

/// An outcome with a scenario and without.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ScenarioOutcome {
    /// The network or behaviour.
    pub variable: String,
    /// What is measured.
    pub measure: OutcomeMeasure,
    /// The network of an autocorrelation.
    pub network: Option<String>,
    /// Over whom.
    pub actors: OutcomeActors,
    /// Under the fit as it is.
    pub baseline: ExpectedOutcome,
    /// Under the scenario.
    pub scenario: ExpectedOutcome,
    /// The second less the first.
    pub difference: ExpectedOutcome,
}

/// The two worlds, and how they are simulated.
struct Comparison<'a> {
    /// As fitted, and as changed.
    models: [&'a Model; 2],
    parameters: Vec<(usize, Operation, f64)>,
    /// The behaviours that the targets keep as they are set.
    held: Vec<usize>,
    targets: &'a Targets,
    gauges: Vec<Gauge>,
    run: &'a Run<'a>,
}

/// `covariance` is that of the estimates `theta`.
pub(crate) fn what_if(
    (panels, specification, model): (&[Panel], &Specification, &Model),
    (theta, covariance): (&[f64], Option<DMatrix<f64>>),
    settings: &WhatIfSettings,
    run: &Run,
) -> Result<WhatIf, TestError> {
    check_count("runs", settings.runs, limits::CHECK_RUNS)?;
    if settings.set.len() + settings.parameter.len() == 0 {
        return Err(QuestionError::NoChange.into());
    }
    let targets = &Targets::new(panels, model, settings)?;
    let edits = settings.set.iter().map(|text| Edit::new(text, &panels[0], targets));
    let edits = edits.collect::<Result<Vec<_>, _>>()?;
    let parameters = settings.parameter.iter().map(|text| {
        let (name, operation, operand) = text::assignment("parameter", text)?;
        let k = question::parameter(model, name, "parameter")?;
        Ok((k, operation, text::number("parameter", operand, &[])?))
    });
    let parameters = parameters.collect::<Result<_, QuestionError>>()?;
    let held = held(model, &edits, settings)?;
    let changed = (!edits.is_empty())
        .then(|| scenario::changed_model((panels, specification), &edits, targets))
        .transpose()?;
    let (changed, idle) = changed.unzip();
    let models = [model, changed.as_ref().unwrap_or(model)];
    let comparison =
        Comparison { models, parameters, held, targets, gauges: Gauge::all(model, targets), run };
    let values = comparison.changed(theta);
    model.check_values(&values).map_err(|error| {
        let why = format!("gives a value that is not possible: {error}");
        QuestionError::unsuited("parameter", &settings.parameter.join("; "), why)
    })?;

    let (outcomes, draws) = comparison.outcomes(theta, covariance.as_ref(), settings.runs)?;
    let mut simulated = Simulated::unconditional(model, settings.runs, run.seed);
    let idle = idle.into_iter().flatten().filter(|_| !settings.hold);
    simulated.notes.extend(idle.map(|text| format!("`{text}` leaves every value as it was.")));
    simulated.notes.extend(notes(targets, draws));
    let parameters =
        (0..theta.len()).filter(|&k| comparison.parameters.iter().any(|own| own.0 == k));
    let parameters = parameters.map(|k| ChangedParameter {
        parameter: model.parameters()[k].clone(),
        estimate: theta[k],
        value: values[k],
    });
    let periods = targets.periods.clone().map(|m| {
        let Panel { group, actors, .. } = &panels[model.group_index(m)];
        let ids = actors.ids().iter().enumerate().filter(|own| targets.has(m, own.0));
        ChangedActors {
            period: m + 1,
            group: Some(group.clone()).filter(|name| !name.is_empty()),
            actors: (!targets.are_all()).then(|| ids.map(|own| own.1.clone()).collect()),
        }
    });
    Ok(WhatIf {
        changes: settings.set.clone(),
        held: settings.hold,
        parameters: parameters.collect(),
        periods: periods.collect(),
        outcomes,
        draws,
        simulated,
    })
}

fn held(
    model: &Model,
    edits: &[Edit],
    settings: &WhatIfSettings,
) -> Result<Vec<usize>, QuestionError> {
    let behaviors = model.variables.len() - model.network_count();
    let held = edits.iter().filter_map(Edit::attribute).filter(|&z| z < behaviors && settings.hold);
    let (held, text): (Vec<_>, _) = (held.collect(), settings.set.join("; "));
    match settings.hold {
        true if edits.is_empty() => Err(QuestionError::Needs(["hold", "set"])),
        true if held.is_empty() => Err(QuestionError::unsuited("hold", &text, "sets no behaviour")),
        true if model.has_continuous() => {
            let why = "cannot be held in a model that has a continuous behaviour";
            Err(QuestionError::unsuited("hold", &text, why))
        }
        _ => Ok(held),
    }
}

fn notes(targets: &Targets, draws: usize) -> Vec<String> {
    let periods = match &targets.tied[..] {
        [] => None,
        [only] => Some(format!("period {only}")),
        several => Some(format!("{} periods", several.len())),
    };
    let tied = periods.map(|periods| format!(
        "In {periods}, the last of the top actors ranks no higher than one who is left out. The first by id are taken; {:#} names others.",
        Setting::named("actor")
    ));
    let certain =
        "These values have no `covariance`, so the intervals are only of the simulations' error.";
    tied.into_iter().chain((draws == 0).then(|| certain.into())).collect()
}

impl Comparison<'_> {
    fn changed(&self, theta: &[f64]) -> Vec<f64> {
        let mut theta = theta.to_vec();
        self.parameters
            .iter()
            .for_each(|&(k, own, operand)| theta[k] = own.apply(theta[k], operand));
        theta
    }

    /// Values from the estimates' normal distribution, which for a rate is that of its logarithm.
    fn draws(&self, theta: &[f64], covariance: &DMatrix<f64>, count: usize) -> Vec<Vec<f64>> {
        let (root, most) = (root(covariance), RATE_FACTOR.ln());
        let moved =
            |(k, (&value, &deviation)): (usize, (&f64, &f64))| match self.models[0].rate_limit(k) {
                Some(_) if value == 0.0 => value,
                Some(limit) => limit.min(value * (deviation / value).clamp(-most, most).exp()),
                None => value + deviation,
            };
        let deviations = deviations(&root, stream(self.run.seed, STAGES[1], 0)).take(count);
        deviations.map(|own| theta.iter().zip(&own).enumerate().map(moved).collect()).collect()
    }

    /// The outcomes, and the number of draws behind them.
    fn outcomes(
        &self,
        theta: &[f64],
        covariance: Option<&DMatrix<f64>>,
        runs: usize,
    ) -> Result<(Vec<ScenarioOutcome>, usize), TestError> {
        let each = DRAWS[0].max(2 * runs / DRAWS[1]);
        let draws = covariance.map(|own| self.draws(theta, own, DRAWS[1].min(2 * runs / each)));
        let draws = draws.unwrap_or_default();
        let at_estimates =
            (0..runs).step_by(each).map(|first| (theta, first..runs.min(first + each)));
        let at_draws = (runs..).step_by(each).zip(&draws).map(|(k, own)| (&own[..], k..k + each));
        let batches: Vec<_> = at_estimates.chain(at_draws).collect();
        let (done, all) = (AtomicUsize::new(0), runs + each * draws.len());
        let found = batches.into_par_iter().with_max_len(1).map(|(theta, numbers)| {
            let done = done.fetch_add(numbers.len(), Ordering::Relaxed);
            self.run.report(&Progress { activity: Activity::Simulating, done, runs: all });
            Ok([
                self.simulate(0, theta, &numbers)?,
                self.simulate(1, &self.changed(theta), &numbers)?,
            ])
        });
        let found: Vec<_> = found.collect::<Result<_, TestError>>()?;
        let (at_estimates, at_draws) = found.split_at(found.len() - draws.len());

        let name = |v: usize| self.models[0].variables[v].name.clone();
        let outcome = |(k, gauge): (usize, &Gauge)| {
            let expected = |of: fn(f64, f64) -> f64| {
                let values = |[before, after]: &[DMatrix<f64>; 2]| -> Vec<_> {
                    before.row(k).iter().zip(after.row(k).iter()).map(|(&a, &b)| of(a, b)).collect()
                };
                let runs: Vec<_> = at_estimates.iter().flat_map(values).collect();
                ExpectedOutcome::new(&runs, &Vec::from_iter(at_draws.iter().map(values)))
            };
            Some(ScenarioOutcome {
                variable: name(gauge.variable),
                measure: gauge.measure,
                network: gauge.network.map(name),
                actors: gauge.actors,
                baseline: expected(|before, _| before)?,
                scenario: expected(|_, after| after)?,
                difference: expected(|before, after| after - before)?,
            })
        };
        Ok((self.gauges.iter().enumerate().filter_map(outcome).collect(), draws.len()))
    }

    /// Each outcome (row) of some runs (column) in one world. It is no number if it is of nobody.
    fn simulate(
        &self,
        world: usize,
        theta: &[f64],
        runs: &Range<usize>,
    ) -> Result<DMatrix<f64>, TestError> {
        let (model, wanted) = (self.models[world], &self.targets.periods);
        // A relative change may take a drawn rate past its limit.
        let limited = |(k, &value): (usize, &f64)| match model.rate_limit(k) {
            Some(limit) => value.clamp(0.0, limit),
            None => value,
        };
        let theta: std::sync::Arc<[f64]> = theta.iter().enumerate().map(limited).collect();
        let held = if world == 1 { &self.held[..] } else { &[] };
        let [mut sums, mut counts] =
            [(); 2].map(|()| DMatrix::<f64>::zeros(self.gauges.len(), runs.len()));
        for group in
            &model.groups[model.group_index(wanted.start)..=model.group_index(wanted.end - 1)]
        {
            let process = GroupProcess::new(model, group, theta.clone());
            let (mut simulator, mut present) =
                (Simulator::new(&process, false), vec![true; group.data.actors]);
            for (column, number) in runs.clone().enumerate() {
                let key: u64 = stream(self.run.seed, STAGES[0], number as u64).random();
                for m in group.periods.clone().filter(|m| wanted.contains(m)) {
                    if self.run.is_cancelled() {
                        return Err(RunError::Cancelled.into());
                    }
                    simulator.restart(m)?;
                    self.complete(&mut simulator, key, held);
                    let end = &mut simulator.state;
                    present.fill(true);
                    end.absent.iter().for_each(|&actor| present[actor] = false);
                    let behaviors = &mut end.attributes[..group.behavior_effects.len()];
                    behaviors.iter_mut().for_each(|own| own.known.clone_from(&present));
                    for (k, gauge) in self.gauges.iter().enumerate() {
                        let [sum, count] = gauge.read(end, &present, self.targets);
                        sums[(k, column)] += sum;
                        counts[(k, column)] += count;
                    }
                }
            }
        }
        Ok(sums.component_div(&counts))
    }

    /// Simulates a period. Each ministep has a random stream of its own, so that the two worlds stay
    /// in step however many numbers a ministep takes.
    fn complete(&self, simulator: &mut Simulator, key: u64, held: &[usize]) {
        let m = simulator.state.period;
        for number in 0.. {
            let Some(made) = simulator.step(&mut stream(key, m as u64, number)) else { return };
            if made.variable.behavior().is_some_and(|z| held.contains(&z))
                && self.targets.has(m, made.actor)
            {
                simulator.apply(made.inverse());
            }
        }
    }
}
