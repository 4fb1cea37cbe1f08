//! Which existing node a new edge attaches to: by degree, by age, or both.

mod ageing;
mod kernel;
mod replay;
mod rules;

use indexmap::IndexMap;
use rayon::prelude::*;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use tieflow_stats::{Cancelled, Run};

use crate::comparison::{Edges, ModelFit, Ranking, can_hold_out, fit_model};
use crate::error::{Estimate, OrReason, Reason, or_reason};
use crate::history::History;
use crate::numeric::jet::Jet;
use kernel::By;
pub use kernel::KernelBin;
pub use replay::Replay;
pub use rules::{ATTACHMENT_RULES, AttachmentRule, Choice, Factor, Weight};

/// The attachment models, on the edges whose target already existed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Attachment {
    /// Those edges.
    pub scored_edges: usize,
    /// Those of them that are held out.
    pub held_out_edges: usize,
    /// The log-likelihood if every node but the source is equally likely.
    pub uniform_loglik: f64,
    /// The log-likelihood if a node is chosen in proportion to its degree.
    pub linear_loglik: f64,
    /// Each of the [`ATTACHMENT_RULES`], by name.
    #[serde(flatten)]
    #[schemars(schema_with = "by_rule")]
    pub models: IndexMap<String, AttachmentFit>,
    /// Their order of merit.
    pub ranking: Ranking,
    /// A free weight for each bin of degree.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<Vec<KernelBin>>")]
    pub degree_kernel: Estimate<Vec<KernelBin>>,
    /// The same for age, in days.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<Vec<KernelBin>>")]
    pub age_kernel: Estimate<Vec<KernelBin>>,
}

/// The schema of an object that has a fit under the name of each rule.
fn by_rule(generator: &mut SchemaGenerator) -> Schema {
    let names: Vec<_> = ATTACHMENT_RULES.iter().map(|rule| rule.name).collect();
    let fit = generator.subschema_for::<AttachmentFit>();
    let properties: IndexMap<_, _> = names.iter().map(|name| (name, &fit)).collect();
    json_schema!({ "type": "object", "properties": properties, "required": names })
}

/// One attachment rule, fitted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AttachmentFit {
    /// The fit.
    #[serde(flatten)]
    pub fit: ModelFit,
    /// The standard error of its one parameter.
    pub se: Option<f64>,
    /// Values of the parameter around the estimate, each with its log-likelihood.
    pub profile: Vec<(f64, f64)>,
}

impl AsRef<ModelFit> for AttachmentFit {
    fn as_ref(&self) -> &ModelFit {
        &self.fit
    }
}

/// Fits every attachment rule, and the two kernels.
pub fn attachment(history: &History, run: &Run) -> Result<Estimate<Attachment>, Cancelled> {
    run.complete(|| fit_rules(history, run))
}

fn fit_rules(history: &History, run: &Run) -> Estimate<Attachment> {
    let replay = Replay::new(history);
    let [scored_edges, held_out_edges] =
        [Edges::All, Edges::HeldOut].map(|edges| replay.scored_edges(edges));
    Reason::if_too_few("edges to an existing node", scored_edges)?;
    let has_held_out = can_hold_out(scored_edges, held_out_edges);
    let fit =
        |rule: &AttachmentRule| (rule.name.to_owned(), fit_rule(&replay, rule, has_held_out, run));
    let (models, (degree_kernel, age_kernel)) = rayon::join(
        || ATTACHMENT_RULES.par_iter().map(fit).collect::<Vec<_>>(),
        || rayon::join(|| replay.kernel(By::Degree, run), || replay.kernel(By::Age, run)),
    );
    let models = IndexMap::from_iter(models);
    let [uniform_loglik, linear_loglik] = [rules::UNIFORM, rules::LINEAR]
        .map(|weight| replay.weighted::<0>(&weight, Jet::ZERO, Edges::All, run).value);
    Ok(Attachment {
        scored_edges,
        held_out_edges,
        uniform_loglik,
        linear_loglik,
        ranking: Ranking::of(&models),
        models,
        degree_kernel,
        age_kernel,
    })
}

fn fit_rule(
    replay: &Replay,
    rule: &AttachmentRule,
    has_held_out: bool,
    run: &Run,
) -> AttachmentFit {
    let (loglik, range) = (replay.likelihood(rule, run), rule.parameter);
    let fitted =
        fit_model([range], has_held_out, run, |[parameter], edges| loglik.at(parameter, edges));
    let reach = ((range.high - range.low) / 2.0).min(1.0);
    let around =
        |step: i32| (fitted.on_all[0] + reach * f64::from(step) / 5.0).clamp(range.low, range.high);
    let mut values: Vec<_> = (-5..=5).map(around).collect();
    values.dedup();
    let profile = values.into_par_iter().map(|value| (value, loglik.value(value)));
    AttachmentFit { se: fitted.fit.parameters[0].se, profile: profile.collect(), fit: fitted.fit }
}
