//! Models of the same edges, fitted and ranked.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use tieflow_stats::Run;

use crate::error::Reason;
use crate::numeric::jet::Jet;
use crate::numeric::newton::{Range, maximise};

/// The edges that a likelihood is taken over. The graph grows by all of them regardless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    All,
    Earlier,
    HeldOut,
}

impl Edges {
    pub fn include(self, is_held_out: bool) -> bool {
        self == Self::All || is_held_out == (self == Self::HeldOut)
    }
}

/// One parameter of a model.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Where the likelihood is highest, which may be on a bound; none if it is flat.
    pub estimate: Option<f64>,
    /// The standard error, from the observed information.
    pub se: Option<f64>,
}

/// One model, fitted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ModelFit {
    /// Serialised as `NAME` and `NAME_se`.
    #[serde(flatten, serialize_with = "by_name")]
    #[schemars(with = "IndexMap<String, Option<f64>>")]
    pub parameters: Vec<Parameter>,
    /// The highest log-likelihood.
    pub loglik: f64,
    /// Akaike's criterion; lower is better.
    pub aic: f64,
    /// The log-likelihood of the last fifth of the edges, under a fit to the rest.
    pub held_out_loglik: Option<f64>,
    /// Why the parameters are no proper estimates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_estimable: Option<Reason>,
}

fn by_name<S: Serializer>(parameters: &[Parameter], serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    for Parameter { name, estimate, se } in parameters {
        map.serialize_entry(name, estimate)?;
        map.serialize_entry(&format!("{name}_se"), se)?;
    }
    map.end()
}

pub(crate) fn aic(parameters: usize, loglik: f64) -> f64 {
    2.0 * parameters as f64 - 2.0 * loglik
}

/// A fit, with the values that gave its two log-likelihoods.
pub(crate) struct Fitted<const N: usize> {
    pub fit: ModelFit,
    pub on_all: [f64; N],
    pub on_earlier: [f64; N],
}

pub(crate) fn fit_model<const N: usize>(
    ranges: [Range; N],
    has_held_out: bool,
    run: &Run,
    loglik: impl Fn([Jet<N>; N], Edges) -> Jet<N>,
) -> Fitted<N> {
    let all = maximise(ranges, run, |at| loglik(at, Edges::All));
    let near = std::array::from_fn(|k| ranges[k].starting_at(all.at[k]));
    let on_earlier = maximise(near, run, |at| loglik(at, Edges::Earlier)).at;
    let not_estimable = all.covariance.err();
    let parameter = |k: usize| Parameter {
        name: ranges[k].name.into(),
        estimate: matches!(not_estimable, None | Some(Reason::Boundary(_))).then_some(all.at[k]),
        se: all.standard_errors().ok().map(|errors| errors[k]),
    };
    let parameters: Vec<_> = (0..N).filter(|&k| ranges[k].is_free()).map(parameter).collect();
    let fit = ModelFit {
        loglik: all.loglik,
        aic: aic(parameters.len(), all.loglik),
        held_out_loglik: has_held_out
            .then(|| loglik(Jet::parameters(on_earlier), Edges::HeldOut).value),
        parameters,
        not_estimable,
    };
    Fitted { fit, on_all: all.at, on_earlier }
}

/// Whether there are enough edges to fit on, and some to score.
pub(crate) fn can_hold_out(scored: usize, held_out: usize) -> bool {
    held_out > 0 && scored - held_out >= crate::limits::FEWEST
}

/// The names of models of the same edges, best first.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Ranking {
    /// By Akaike's criterion.
    pub by_aic: Vec<String>,
    /// By the log-likelihood of the held-out edges; empty if there are none.
    pub by_held_out: Vec<String>,
}

impl Ranking {
    pub(crate) fn of<M: AsRef<ModelFit>>(models: &IndexMap<String, M>) -> Self {
        let by = |loss: fn(&ModelFit) -> Option<f64>| {
            let with_loss =
                |(name, model): (&String, &M)| Some((loss(model.as_ref())?, name.clone()));
            let mut ranked: Vec<_> = models.iter().filter_map(with_loss).collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            ranked.into_iter().map(|(_, name)| name).collect()
        };
        Self { by_aic: by(|fit| Some(fit.aic)), by_held_out: by(|fit| Some(-fit.held_out_loglik?)) }
    }
}

impl AsRef<Self> for ModelFit {
    fn as_ref(&self) -> &Self {
        self
    }
}
