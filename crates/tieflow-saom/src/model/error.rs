//! Why effects do not suit their data, or values their model.

use std::ops::Range;

use tieflow_graph::Suggestion;

use crate::data::DataError;
use crate::effects::{Argument, Definition, Kind};
use crate::limits;
use crate::state::Ministep;
use crate::terms::{ListedEffectError, ParseError};

/// A model that cannot be built, or values that it cannot take.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// The data are at fault.
    #[error(transparent)]
    Data(#[from] DataError),
    /// One effect is at fault.
    #[error(transparent)]
    Effect(Box<ListedEffectError<EffectError>>),
    /// A parameter's value is absent or out of range.
    #[error("`{parameter}` {cause}")]
    Value {
        /// The parameter.
        parameter: String,
        /// What is wrong with its value.
        cause: ValueError,
    },
    /// A list of values does not have one for each parameter.
    #[error("{found} values were given for {expected} parameters")]
    ValueCount {
        /// The number of parameters.
        expected: usize,
        /// The number of values.
        found: usize,
    },
    /// A group, period, network, behaviour, actor or alter is not one of the model's.
    #[error("{what} {found} is out of range: {}", describe(range))]
    OutOfRange {
        /// Which of those it is.
        what: &'static str,
        /// Its number.
        found: usize,
        /// The numbers that are possible.
        range: Range<usize>,
    },
    /// A state did not come from this study or a clone of it.
    #[error("this state belongs to another study")]
    OtherState,
    /// The choices were asked of an actor who has left, or has not yet joined.
    #[error("actor {0} is absent in this state, and so has no choices")]
    AbsentActor(usize),
    /// The choices or ministeps were asked of a continuous behaviour.
    #[error("`{0}` is continuous, and so has no ministeps")]
    NoMinisteps(String),
    /// A change is a loop, or is one of the other kind of variable.
    #[error("actor {} cannot make the change {:?} in {:?}", .0.actor, .0.change, .0.variable)]
    ImpossibleChange(Ministep),
}

fn describe(range: &Range<usize>) -> String {
    match range.len() {
        0 => "there is none".into(),
        1 => format!("it must be {}", range.start),
        _ => format!("it must be from {} to {}", range.start, range.end - 1),
    }
}

#[inline]
pub(crate) fn check_range(
    what: &'static str,
    found: usize,
    range: Range<usize>,
) -> Result<(), ModelError> {
    if range.contains(&found) { Ok(()) } else { Err(ModelError::OutOfRange { what, found, range }) }
}

impl From<ListedEffectError<EffectError>> for ModelError {
    fn from(error: ListedEffectError<EffectError>) -> Self {
        Self::Effect(error.into())
    }
}

impl From<ListedEffectError<ParseError>> for ModelError {
    fn from(
        ListedEffectError { variable, function, effect, cause }: ListedEffectError<ParseError>,
    ) -> Self {
        ListedEffectError { variable, function, effect, cause: EffectError::Parse(cause) }.into()
    }
}

fn either(kinds: &[Kind]) -> String {
    kinds.iter().map(Kind::to_string).collect::<Vec<_>>().join(" or ")
}

/// What can be wrong with an effect.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum EffectError {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error("the periods are numbered 1 to {0}")]
    Period(usize),
    #[error("`{}` applies to {}, and this is {found}", definition.name, either(definition.applies_to))]
    WrongKind { definition: &'static Definition, found: Kind },
    #[error("`{}` {} under `rate`", definition.name, if definition.is_rate() { "belongs" } else { "does not belong" })]
    WrongFunction { definition: &'static Definition },
    #[error("its statistic is not a sum over ties, so it can only be under `effects`")]
    NotOfTies,
    #[error(
        "the start of each period settles its statistic, so moments cannot estimate it; list it under `creation`, fix its value, or use `method = \"likelihood\"`"
    )]
    ConstantStatistic,
    #[error("{0}")]
    Undefined(&'static str),
    #[error("an interaction of rate effects is not defined")]
    RateInteraction,
    #[error("an interaction of more than three effects is not defined")]
    LongInteraction,
    #[error(
        "this interaction is not defined: all its effects but one must be of type ego, or all of type ego or dyadic; the catalogue of effects has the types"
    )]
    NetworkInteraction,
    #[error(
        "this interaction is not defined: all its effects but one must be of type ego, which is linear in the actor's score; the catalogue of effects has the types"
    )]
    BehaviorInteraction,
    #[error(
        "`{name}` has {count} categories, which have no order; use `sameX`, or give them numbers under `codes`"
    )]
    Categorical { name: String, count: usize },
    #[error(
        "`{0}` is continuous, so that no two actors keep the same value; use `simX` or `absDiffX`"
    )]
    ContinuousCategory(String),
    #[error(
        "a continuous behaviour has only `effects`, and fixed scales such as `period 1 = 1` under `rate`"
    )]
    NotOfDrift,
    #[error("it names the behaviour that it explains, which is `{0}`; for another, use `effFrom`")]
    NotOwn(String),
    #[error("`feedback` and `wiener` cannot be in an interaction")]
    DriftInteraction,
    #[error("a continuous behaviour acts on itself through `feedback`")]
    OwnDrift,
    #[error(
        "it is collinear with the scales of the periods; drop it, or list `period 1 = 1` under `rate`"
    )]
    CollinearWithScales,
    #[error("it is a statistic without a parameter, and belongs under `gmm`")]
    OnlyStatistic,
    #[error("a statistic under `gmm` has no parameter to fix")]
    FixedStatistic,
    #[error("only a network with `settings = true` has that rate")]
    NoSettings,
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
        "it is collinear with the rates, as the variable only rises or only falls in each period; drop it, or set `allow_only = false`"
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
