//! Actors' options at the start of each period, and the effect sizes that follow from them.

mod marginal;
mod sizes;
mod starts;

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::{DMatrix, DVector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use tieflow_graph::{Panel, Setting};
use tieflow_stats::Run;

use super::TestError;
use super::question::{self, QuestionError};
use crate::data::Constraint;
use crate::engine::Decision;
use crate::limits;
use crate::model::Model;
use crate::sample::RunError;
use crate::state::Change;
use crate::terms::Parameter;
pub use marginal::MarginalEffect;
pub use sizes::{EffectSize, Entropy};
use starts::Start;

/// Whose [choices](crate::Study::choices_at_waves) to give. Means are over the same ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ChoiceSettings {
    /// Only the start of this period, counted from 1 through all groups
    #[schemars(title = "K")]
    pub period: Option<usize>,
    /// Only this network or behaviour
    #[schemars(title = "NAME")]
    pub variable: Option<String>,
    /// Only the actor with this id. There may be several
    #[schemars(title = "ID")]
    pub actor: Vec<String>,
}

/// Actors' options at the start of each period, and their summaries.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct ChoicesAtWaves {
    /// The one period that all of it is about, if one was named.
    pub period: Option<usize>,
    /// The actors whom all of it is about, if some were named.
    pub actors: Vec<String>,
    /// Those of each network's effects.
    pub marginal_effects: Vec<MarginalEffect>,
    /// That of each variable in each period.
    pub entropy: Vec<Entropy>,
    /// That of each effect in each period.
    pub effect_sizes: Vec<EffectSize>,
    /// By variable, period and actor. Those of a large network are here only for named actors.
    pub choices: Vec<ActorChoices>,
    /// The same for continuous behaviours, which have no options.
    pub drifts: Vec<Drift>,
    /// The seed, which picks the actors who stand for a large network.
    pub seed: u64,
    /// The periods in which a variable may change in one direction only.
    pub constraints: Vec<Constraint>,
    /// See [`Model::notes`], and what was left out.
    pub notes: Vec<String>,
}

/// What an actor may do with an opportunity to change a variable.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ActorChoices {
    /// The network or behaviour.
    pub variable: String,
    /// The actor's group, if there are groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The period, from 1.
    pub period: usize,
    /// The actor's id.
    pub actor: String,
    /// Those that are open, and last that of changing nothing.
    pub options: Vec<ActorOption>,
}

/// One option.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ActorOption {
    /// What changes, if anything does.
    pub option: Option<Move>,
    /// In a network, whether the tie is there, so that the option dissolves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tied: Option<bool>,
    /// The probability of the change. In an undirected network it includes the tie rule.
    pub probability: f64,
    /// What it does to the actor's statistic of each effect.
    #[schemars(with = "BTreeMap<String, f64>")]
    pub changes: ByEffect,
}

/// A change of a variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Move {
    /// Toggling the tie to the alter with this id.
    Alter(String),
    /// A step of -1 or 1.
    Step(i8),
}

/// A number for each effect of a variable. In JSON it is an object.
#[derive(Clone, Debug)]
pub struct ByEffect {
    /// The effects' [labels](Parameter::label).
    pub effects: Arc<[String]>,
    /// The numbers.
    pub values: Vec<f64>,
}

impl Serialize for ByEffect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.effects.iter().zip(&self.values))
    }
}

/// How an actor's continuous behaviour moves at the start of a period, in time that makes the
/// period 1 long.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Drift {
    /// The behaviour.
    pub variable: String,
    /// The actor's group, if there are groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The period, from 1.
    pub period: usize,
    /// The actor's id.
    pub actor: String,
    /// Its value.
    pub value: f64,
    /// The expected change in a short time, over that time.
    pub drift: f64,
    /// The standard deviation of that change, over the root of the time.
    pub diffusion: f64,
    /// What each effect's parameter is multiplied by in the drift, beside the period's scale.
    #[schemars(with = "BTreeMap<String, f64>")]
    pub terms: ByEffect,
}

/// `covariance` is that of the estimates `theta`.
pub(crate) fn choices_at_waves(
    (panels, model): (&[Panel], &Model),
    (theta, covariance): (&[f64], Option<DMatrix<f64>>),
    settings: &ChoiceSettings,
    run: &Run,
) -> Result<ChoicesAtWaves, TestError> {
    let (all, words) = (0..model.variables.len(), ["variable", "a network or behaviour"]);
    let variables = question::variables(model, all, settings.variable.as_deref(), words)?;
    let periods = question::periods(model, settings.period)?;
    let named =
        Some(question::actors(panels, &settings.actor)?).filter(|_| !settings.actor.is_empty());
    let start = |v, m| {
        let named = named.as_ref().map(|groups| &groups[model.group_index(m)][..]);
        Start::new((model, theta), [v, m], named, run.seed)
    };
    let variables: Vec<Vec<_>> =
        variables.map(|v| periods.clone().map(|m| start(v, m)).collect()).collect();
    let options = |starts: &[Start]| starts.iter().map(|own| own.actors.len() * own.options).sum();
    let count: usize = variables.iter().map(|starts| -> usize { options(starts) }).sum();
    if named.is_some() && count > limits::LISTED_OPTIONS[1] {
        return Err(QuestionError::TooManyOptions { count }.into());
    }

    let (constraints, notes) = (model.constraints(), model.notes().to_vec());
    let (period, actors, seed) = (settings.period, settings.actor.clone(), run.seed);
    let mut found =
        ChoicesAtWaves { period, actors, seed, constraints, notes, ..Default::default() };
    for starts in &variables {
        let (variable, name) = (starts[0].variable, &starts[0].variable.name);
        let is_network = variable.id.behavior().is_none();
        let is_listed = named.is_some() || options(starts) <= limits::LISTED_OPTIONS[0];
        if !is_listed {
            found.notes.push(format!(
                "The options in `{name}` are too many to list. Name some actors with {:#}.",
                Setting::named("actor")
            ));
        }
        if starts.iter().any(|own| own.sample.len() < own.actors.len()) && !variable.is_continuous()
        {
            found.notes.push(format!("The means for `{name}` are over a random sample of its actors. Standard errors include that."));
        }
        for start in starts {
            let panel = &panels[model.group_index(start.period)];
            if variable.is_continuous() {
                found.drifts.extend(if is_listed {
                    drifts(start, panel, run)?
                } else {
                    Vec::new()
                });
                continue;
            } else if is_listed {
                found.choices.extend(choices(start, panel, run)?);
            }
            if let Some((entropy, sizes)) = sizes::sizes(start, run)? {
                found.entropy.push(entropy);
                found.effect_sizes.extend(sizes);
            }
        }
        if is_network && variable.rules.settings {
            found.notes.push(format!("`{name}` has settings, and so has no marginal effects."));
        } else if is_network {
            let effects = marginal::marginal_effects(starts, covariance.as_ref(), run)?;
            found.marginal_effects.extend(effects);
        }
    }
    if covariance.is_none() && !found.marginal_effects.is_empty() {
        found.notes.push(
            "These values have no `covariance`, so the marginal effects have no standard errors."
                .into(),
        );
    }
    if count == 0 {
        found.notes.push(
            "These actors are absent or have only structural ties, and so have no choices.".into(),
        );
    }
    Ok(found)
}

fn labels(start: &Start) -> Arc<[String]> {
    let effects = &start.model.parameters()[start.variable.effect_parameters()];
    effects.iter().map(Parameter::label).collect()
}

fn group_of(panel: &Panel) -> Option<String> {
    Some(panel.group.clone()).filter(|name| !name.is_empty())
}

fn choices(start: &Start, panel: &Panel, run: &Run) -> Result<Vec<ActorChoices>, RunError> {
    let (effects, x) = (labels(start), start.model.index(start.variable.id));
    let theta = DVector::from_row_slice(&start.theta[start.variable.effect_parameters()]);
    let alters = panel.networks.get(x).and_then(|own| own.nodes.as_ref()).unwrap_or(&panel.actors);
    let options = |decision: &Decision| {
        let changes = decision.changes().zip(decision.weigh(&theta).probabilities()).enumerate();
        let option = |(row, (change, probability))| {
            let (option, tied) = match change {
                Change::None => (None, None),
                Change::Toggle(j) => {
                    (Some(Move::Alter(alters.ids()[j].clone())), Some(!decision.creates(j)))
                }
                Change::Down => (Some(Move::Step(-1)), None),
                Change::Up => (Some(Move::Step(1)), None),
            };
            let values = (0..effects.len()).map(|k| decision.statistic(row, k)).collect();
            ActorOption {
                option,
                tied,
                probability,
                changes: ByEffect { effects: effects.clone(), values },
            }
        };
        changes.map(option).collect()
    };
    start.each(&start.actors, run, |actor, decision| ActorChoices {
        variable: start.variable.name.clone(),
        group: group_of(panel),
        period: start.period + 1,
        actor: panel.actors.ids()[actor].clone(),
        options: options(decision),
    })
}

fn drifts(start: &Start, panel: &Panel, run: &Run) -> Result<Vec<Drift>, RunError> {
    let &Start { model, theta, variable, period, .. } = start;
    let (effects, scale) = (labels(start), theta[variable.rate_parameter(period)]);
    let weights = &theta[variable.effect_parameters()];
    let state = &model.group_of(period).period(period).start;
    start.each(&start.actors, run, |actor, decision| {
        let values: Vec<_> = (0..effects.len()).map(|k| decision.statistic(0, k)).collect();
        Drift {
            variable: variable.name.clone(),
            group: group_of(panel),
            period: period + 1,
            actor: panel.actors.ids()[actor].clone(),
            value: state.value(variable.id.position(), actor),
            drift: scale * values.iter().zip(weights).map(|(term, own)| term * own).sum::<f64>(),
            diffusion: scale.sqrt() * model.wiener(variable).map_or(1.0, |k| theta[k].abs()),
            terms: ByEffect { effects: effects.clone(), values },
        }
    })
}
