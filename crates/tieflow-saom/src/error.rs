//! Why a model, its data or its parameter values were refused.

use tieflow_graph::Suggestion;

use crate::effects::{Argument, Kind};
use crate::limits;

/// A model that cannot be simulated or fitted. Failure to converge is not an error, but a
/// [`Fit`](crate::Fit) that says so.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The panel has nothing to model.
    #[error("the model has no network or behaviour")]
    NoDependentVariable,
    /// The panel is too small or too large.
    #[error("the data have {0} actors, and a model takes 2 to {max}", max = limits::ACTORS)]
    ActorCount(usize),
    /// One variable is at fault.
    #[error("`{variable}` {cause}")]
    Variable {
        /// Its name.
        variable: String,
        /// What is wrong with it.
        cause: VariableError,
    },
    /// One effect is at fault.
    #[error("effect `{effect}` of `{variable}`: {cause}")]
    Effect {
        /// The dependent variable.
        variable: String,
        /// The effect, as typed.
        effect: String,
        /// What is wrong with it.
        cause: EffectError,
    },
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
    /// A standard deviation needs two runs.
    #[error("at least 2 runs are needed")]
    TooFewRuns,
    /// A ministep names a period, variable or actor that the model does not have.
    #[error("the model has no such period, variable or actor")]
    OutOfRange,
    /// The [`Monitor`](crate::Monitor) stopped a simulation.
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    pub(crate) fn variable(name: &str, cause: VariableError) -> Self {
        Self::Variable { variable: name.into(), cause }
    }

    pub(crate) fn effect(variable: &str, effect: &str, cause: EffectError) -> Self {
        Self::Effect { variable: variable.into(), effect: effect.into(), cause }
    }
}

/// What can be wrong with a variable. Each message follows the variable's name.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum VariableError {
    #[error("is the name of two variables")]
    Duplicate,
    #[error("is given effects, but is not a network or behaviour{0}")]
    NotDependent(Suggestion),
    #[error("is a second network; models of several networks are not implemented")]
    SecondNetwork,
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
    #[error("has no change in period {period} (wave {period} to {}), so its rate is zero; drop one of the two waves", period + 1)]
    NoChange { period: usize },
    #[error("is symmetric in every wave; models of undirected networks are not implemented")]
    Symmetric,
}

/// What can be wrong with an effect.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum EffectError {
    #[error("unknown effect `{name}`{nearest}")]
    Unknown { name: String, nearest: Suggestion },
    #[error("it is written `{0}`")]
    Usage(String),
    #[error("`p` must be a number, zero or more")]
    InternalParameter,
    #[error("interactions are not implemented")]
    Interaction,
    #[error("it applies to a {0}")]
    WrongKind(Kind),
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
}

/// What can be wrong with a parameter's value. Each message follows the parameter's name.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ValueError {
    #[error("has no value")]
    Absent,
    #[error("has two values")]
    Repeated,
    #[error("is {0}, and a rate must be above 0 and at most {max}", max = limits::RATE)]
    Rate(f64),
    #[error("is {0:e}, and a parameter must be within ±{max:e}", max = limits::MAGNITUDE)]
    Magnitude(f64),
}
