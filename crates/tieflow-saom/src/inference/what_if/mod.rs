//! A fit simulated as it is and with some changes, on the same random numbers.

mod comparison;
mod outcomes;
mod scenario;
mod targets;
mod text;

use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{Panel, Setting};
use tieflow_stats::Run;

use super::question::{self, QuestionError};
use super::{Simulated, TestError};
use crate::limits;
use crate::model::Model;
use crate::sample::check_count;
use crate::terms::{Parameter, Specification};
use comparison::Comparison;
use outcomes::Gauge;
pub use outcomes::{ExpectedOutcome, OutcomeActors, OutcomeMeasure};
use scenario::Edit;
use targets::Targets;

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
    check_places(&panels[0], model, settings)?;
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

/// Refuses a parameter under `set`, and a variable under `parameter`, by naming the other setting.
fn check_places(
    panel: &Panel,
    model: &Model,
    settings: &WhatIfSettings,
) -> Result<(), QuestionError> {
    let is_variable = |name: &str| {
        let covariates = panel.covariates.iter().map(|v| &v.name);
        let dyadic = panel.dyadic.iter().map(|w| &w.name);
        panel.behavior_names().chain(covariates).chain(dyadic).any(|own| own == name)
    };
    let lists = [(&settings.set, "set", "parameter"), (&settings.parameter, "parameter", "set")];
    for (texts, setting, other) in lists {
        for text in texts {
            let (name, ..) = text::assignment(setting, text)?;
            let kinds = [is_variable(name), question::parameter(model, name, setting).is_ok()];
            if kinds == [setting != "set", setting == "set"] {
                let why = format!("belongs under {:#}", Setting::named(other));
                return Err(QuestionError::unsuited(setting, text, why));
            }
        }
    }
    Ok(())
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
