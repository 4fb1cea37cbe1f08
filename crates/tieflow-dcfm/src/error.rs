//! Why a run was refused.

use tieflow_graph::Setting;

use crate::limits;

/// Parameters or data that cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("{name} is {value}, and must be {range}")]
    OutOfRange { name: &'static str, value: f64, range: String },
    #[error("this run has about {size:.1e} {what}, and the limit is {limit:.0e}; {remedy}")]
    TooLarge { what: &'static str, size: f64, limit: f64, remedy: &'static str },
    #[error("the data have {size} {what}, and the limit of a fit is {limit}; {remedy}")]
    TooMuchData { what: &'static str, size: u64, limit: u64, remedy: &'static str },
    #[error(
        "the data have {0} steps, and the limit of a fit is {limit}; give a longer {step:#}",
        limit = limits::FIT_STEPS,
        step = Setting::named("step")
    )]
    TooManySteps(usize),
    #[error(
        "the data have {0} steps of spells, and the limit of a fit is {limit}; give a longer {step:#}, or {to:#}",
        limit = limits::SPELL_STEPS,
        step = Setting::named("step"),
        to = Setting::named("to")
    )]
    TooManySpellSteps(usize),
    #[error("nobody is ever present: initial_actors and arrivals are both 0")]
    Nobody,
    #[error(
        "there is no link between two different actors after the first step, which is taken as given; a single snapshot does not show the rates"
    )]
    NoLinks,
    #[error(
        "the time {0} is not a step, which is a whole number from 0; give the length of a step with {step:#}",
        step = Setting::named("step")
    )]
    NotAStep(f64),
    #[error(
        "`{}` and `{}` have the weights {} and {} in step {step}; list a pair once, or give `{}` to add them up",
        ids[0], ids[1], weights[0], weights[1], Setting::number("step", 1.0)
    )]
    TwoWeights { ids: [String; 2], weights: [u64; 2], step: usize },
    #[error(
        "there is no column `weight`, so these are events; give the length of a step, as in `{}`, or name the weights with {:#}",
        Setting::text("step", "week"),
        Setting::named("columns")
    )]
    NoStepLength,
    #[error(
        "a spell with a weight lasts for several steps, and the weight may be that of each or of all; leave out the weights or the ends with a `_` under {:#}",
        Setting::named("columns")
    )]
    WeightedSpell,
    #[error(
        "only one step in {stride} has rows, and in the others every link would count as dead; number the steps one by one, or give `{}`, which adds up a pair's rows in a step. If the others were observed, give {:#}",
        Setting::number("step", *length),
        Setting::on("keep_silence")
    )]
    Stride { stride: usize, length: f64 },
    #[error(
        "there are no rows between the steps {before} and {after}, where every link would count as dead; if nothing was recorded then, keep one side with `{}` or `{}`, and if there were no links, give {:#}",
        Setting::number("to", *before as f64 + 1.0),
        Setting::number("from", *after as f64),
        Setting::on("keep_silence")
    )]
    Hole { before: usize, after: usize },
    #[error("a row has the node {node}, and there are {ids} ids, which count from 0")]
    UnknownNode { node: u32, ids: usize },
    #[error("the id `{0}` is listed twice")]
    RepeatedId(String),
    #[error(transparent)]
    Time(#[from] tieflow_graph::TimeError),
    #[error("{name} is {given}, but the data have {found}")]
    FewerThanData { name: &'static str, given: usize, found: usize },
    #[error(
        "`{id}` is seen in step {step}, before initial_actors and arrivals let it arrive; actors arrive in the order of their ids"
    )]
    Early { id: String, step: usize },
    #[error("interrupted before there was a result")]
    Cancelled,
}

impl From<tieflow_stats::Cancelled> for Error {
    fn from(_: tieflow_stats::Cancelled) -> Self {
        Self::Cancelled
    }
}

/// Refuses a parameter unless it `is_valid`.
pub(crate) fn require(
    is_valid: bool,
    name: &'static str,
    value: f64,
    range: impl Into<String>,
) -> Result<(), Error> {
    if is_valid { Ok(()) } else { Err(Error::OutOfRange { name, value, range: range.into() }) }
}

/// Refuses a count outside `least..=most`.
pub(crate) fn require_count(
    name: &'static str,
    count: usize,
    [least, most]: [usize; 2],
) -> Result<(), Error> {
    require((least..=most).contains(&count), name, count as f64, format!("from {least} to {most}"))
}
