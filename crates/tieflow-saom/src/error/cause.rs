//! What can be wrong with one variable, effect or value.

use tieflow_graph::Suggestion;

use crate::effects::{Argument, Definition, InternalParameter, Kind};
use crate::limits;

/// The first few of some names.
fn some_of(names: &[String]) -> String {
    let shown = format!("`{}`", names[..names.len().min(10)].join("`, `"));
    if names.len() > 10 { format!("{shown} and {} more", names.len() - 10) } else { shown }
}

fn either(kinds: &[Kind]) -> String {
    kinds.iter().map(Kind::to_string).collect::<Vec<_>>().join(" or ")
}

/// What can be wrong with a variable. Each message follows the variable's name.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum VariableError {
    #[error("is the name of two variables")]
    Duplicate,
    #[error("is not {needed}{nearest}")]
    Unknown { needed: &'static str, nearest: Suggestion },
    #[error("has {0} columns; a two-mode network takes 1 to {max}, and needs its nodes named", max = limits::NODES)]
    NodeCount(usize),
    #[error(
        "would have each of {actors} actors weigh {options} different alters, above all for `{effect}`, \
         and the limit is {} pairs; round a covariate to fewer values, or leave that effect out",
        limits::PAIRS
    )]
    TooManyOptions { actors: usize, options: usize, effect: String },
    #[error(
        "has a pairwise `tie_rule`, under which all pairs of {0} actors meet, and the limit is {max} pairs; \
         use `forcing` or `confirmation`",
        max = limits::PAIRS
    )]
    TooManyMeetings(usize),
    #[error("describes the second mode of `{0}`, which is not a two-mode network")]
    SecondMode(String),
    #[error("is two-mode, and so cannot have a `tie_rule`")]
    UndirectedTwoMode,
    #[error(
        "has a `tie_rule`, but wave {wave} is not symmetric: from `{}` to `{}` it is {}, and back it is {}",
        actors[0], actors[1], values[0], values[1]
    )]
    Asymmetric { wave: usize, actors: [String; 2], values: [&'static str; 2] },
    #[error(
        "has `max_degree` {most}, but at wave {wave} there are more ties from {}",
        some_of(actors)
    )]
    AboveMaxDegree { wave: usize, most: usize, actors: Vec<String> },
    #[error("has {0} waves, and needs 2 to {max}", max = limits::WAVES)]
    WaveCount(usize),
    #[error("has {found} waves, but `{other}` has {expected}")]
    UnequalWaves { found: usize, other: String, expected: usize },
    #[error(
        "has {found} sets of values; give 1 if it is constant, or one for each of the {periods} periods"
    )]
    PeriodCount { found: usize, periods: usize },
    #[error("has values for {found} actors, but the data have {expected}")]
    Length { found: usize, expected: usize },
    #[error("is missing for everyone at wave {0}")]
    AllMissing(usize),
    #[error("is constant: every value that is not missing is {0}")]
    Constant(f64),
    #[error("has the value {0:e}, beyond the limit of {max:e}; rescale it", max = limits::MAGNITUDE)]
    Magnitude(f64),
    #[error(
        "runs from {lowest} to {highest}, and a behaviour has at most {max} steps; group its scores, or list a code for missing under `missing`",
        max = limits::BEHAVIOR_RANGE
    )]
    Range { lowest: f64, highest: f64 },
    #[error(
        "has no value between {below} and {above}; if one of them is a code for missing, list it under `missing`"
    )]
    Gap { below: f64, above: f64 },
    #[error("has no change in period {period} (wave {period} to {}), so its rate is zero; drop one of the two waves, or list `period {period} = 0` under `rate`", period + 1)]
    NoChange { period: usize },
    #[error(
        "is symmetric in every wave; give it a `tie_rule`, such as `confirmation` or `forcing`"
    )]
    Symmetric,
    #[error("has a missing value at wave {0}, and continuous time does not cover missing values")]
    MissingBesideChanges(usize),
    #[error("of `{actor}` is not at wave {wave} what the changes up to then make it")]
    ChangesMissWave { wave: usize, actor: String },
    #[error("has a change that gives `{0}` more ties than `max_degree`")]
    ChangeAboveMaxDegree(String),
}

/// What can be wrong with an effect.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum EffectError {
    #[error("unknown effect `{name}`{nearest}")]
    Unknown { name: String, nearest: Suggestion },
    #[error("it is written `{0}`")]
    Usage(String),
    #[error("`{0}` is an effect of RSiena's that is not implemented")]
    NotImplemented(String),
    #[error("`p` must be {0}")]
    InternalParameter(InternalParameter),
    #[error(
        "brackets and `p` belong to each effect of an interaction, and not to the whole, as in `gwespFF(p=30) * outTrunc(p=2)`"
    )]
    WholeInteraction,
    #[error("a parameter is fixed by `=` and a number, as in `recip = 1.5`")]
    FixedValue,
    #[error("the periods are numbered 1 to {0}")]
    Period(usize),
    #[error("`{}` applies to {}, and this is {found}", definition.name, either(definition.applies_to))]
    WrongKind { definition: &'static Definition, found: Kind },
    #[error("`{}` {} under `rate`", definition.name, if definition.is_rate() { "belongs" } else { "does not belong" })]
    WrongFunction { definition: &'static Definition },
    #[error("its statistic is not a sum over ties, so it can only be under `effects`")]
    NotOfTies,
    #[error("an interaction of rate effects is not defined")]
    RateInteraction,
    #[error("an interaction of more than three effects is not defined")]
    LongInteraction,
    #[error(
        "this interaction is not defined: all its effects but one must be of type ego, or all of type ego or dyadic; `tieflow saom effects` has the types"
    )]
    NetworkInteraction,
    #[error(
        "this interaction is not defined: all its effects but one must be of type ego, which is linear in the actor's score; `tieflow saom effects` has the types"
    )]
    BehaviorInteraction,
    #[error(
        "`{name}` has {count} categories, which have no order; use `sameX`, or give them numbers under `codes`"
    )]
    Categorical { name: String, count: usize },
    #[error("it needs another network than the one that it explains")]
    OwnNetwork,
    #[error("unknown variable `{name}`, where {needed} is needed{nearest}")]
    UnknownVariable { name: String, needed: Argument, nearest: Suggestion },
    #[error("`{name}` is not {needed}")]
    WrongVariable { name: String, needed: Argument },
    #[error("a behaviour cannot explain itself; use `quad`")]
    OwnVariable,
    #[error("it is listed twice, and so is collinear with itself")]
    Repeated,
    #[error("it is collinear with `{}`, so the data cannot tell them apart; drop one", .0.join("`, `"))]
    Collinear(Vec<String>),
    #[error(
        "it is collinear with the rates, as the variable only rises or only falls in each period; drop it"
    )]
    CollinearWithRates,
    #[error("no possible change in any wave alters it, so the data say nothing about it; drop it")]
    Inert,
    #[error(
        "it is the same for all actors of a period, and so is collinear with the basic rates; drop it"
    )]
    EqualRates,
}

/// What can be wrong with a parameter's value. Each message follows the parameter's name.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ValueError {
    #[error("has no value")]
    Absent,
    #[error("has two values")]
    Repeated,
    #[error("is {value}, and this rate must be above 0 and at most {most}")]
    Rate { value: f64, most: f64 },
    #[error("is {0:e}, and a parameter must be within ±{max:e}", max = limits::MAGNITUDE)]
    Magnitude(f64),
}
