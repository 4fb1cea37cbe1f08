//! Why a model, its data or its parameter values were refused.

mod cause;

use tieflow_graph::{ImpossibleChange, Panel, Suggestion};

use crate::estimate::Estimator;
use crate::limits;
use crate::parameter::Function;
pub use cause::{EffectError, ValueError, VariableError};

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
    /// One group is at fault.
    #[error("in group {group}: {cause}")]
    Group {
        /// Its name.
        group: String,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A group's variables are not those of the first.
    #[error("the variables, or their kinds or categories, are not those of the first group")]
    UnlikeGroups,
    /// An actor's spells overlap, or lie outside the study.
    #[error(
        "`{actor}` must join and leave in turn, at times from 1 (the first wave) to {waves} (the last)"
    )]
    Spell {
        /// The actor's id.
        actor: String,
        /// The number of waves.
        waves: usize,
    },
    /// Too many actors are absent at some time for a group of this size.
    #[error("{found} actors join or leave, and in a group of this size at most {most} can")]
    Passers {
        /// Their number.
        found: usize,
        /// The limit.
        most: usize,
    },
    /// Conditional estimation was asked of a model in which time has a scale of its own.
    #[error(
        "a model with joiners, leavers or a fixed rate cannot be estimated conditionally; use the method `unconditional`"
    )]
    NotConditional,
    /// The likelihood was asked of a kind of model that only the method of moments fits.
    #[error("{estimator} does not cover {kind}; use the method of moments")]
    NotCovered {
        /// The estimator.
        estimator: Estimator,
        /// What the model has.
        kind: &'static str,
    },
    /// The data are impossible under the model.
    #[error("`{variable}` changes in period {period}, where its rate is fixed at 0")]
    ChangeAtRateZero {
        /// Its name.
        variable: String,
        /// The period, from 1.
        period: usize,
    },
    /// A fit in continuous time was asked of waves alone.
    #[error(
        "the method `continuous` needs the time of every change; name their file under `[changes]`"
    )]
    NoChanges,
    /// Timed changes are out of order, or outside the study.
    #[error(
        "timed changes must be in order, at times from 1 (the first wave) to the number of waves"
    )]
    ChangeTimes,
    /// A timed change cannot have happened.
    #[error("the change at time {time}: {cause}")]
    Change {
        /// When, with the first wave at 1.
        time: f64,
        /// Why not.
        cause: ImpossibleChange,
    },
    /// A fit was asked of a model with no free parameter.
    #[error("every parameter is fixed, so there is nothing to estimate")]
    AllFixed,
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
        /// The function that has it.
        function: Function,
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
    /// Too few or too many repetitions were asked for.
    #[error("{found} {what} were asked for, and {} to {} are possible", range[0], range[1])]
    Count {
        /// Of what.
        what: &'static str,
        /// How many.
        found: usize,
        /// The fewest and the most.
        range: [usize; 2],
    },
    /// A hypothesis cannot be tested.
    #[error("`{text}` {why}")]
    Hypothesis {
        /// The part at fault.
        text: String,
        /// Why not.
        why: &'static str,
    },
    /// A hypothesis names no parameter of the model.
    #[error("the model has no parameter `{name}`{nearest}")]
    UnknownParameter {
        /// The name.
        name: String,
        /// What it may have meant.
        nearest: Suggestion,
    },
    /// The estimated parameters are not identified at the given values.
    #[error(
        "at these values the statistics do not identify the parameters, so nothing can be tested"
    )]
    Singular,
    /// A meta-analysis was asked of a single panel.
    #[error("a meta-analysis needs two or more `groups`")]
    OneGroup,
    /// A ministep names a period, variable or actor that the model does not have.
    #[error("the model has no such period, variable or actor")]
    OutOfRange,
    /// [`Workers`](crate::work::Workers) could not do a job.
    #[error(transparent)]
    Workers(Box<dyn std::error::Error + Send + Sync>),
    /// They gave no product for a job, or that of another.
    #[error("the workers did not return what was asked of them")]
    OtherProduct,
    /// The [`Monitor`](crate::Monitor) stopped a simulation.
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    pub(crate) fn variable(name: &str, cause: VariableError) -> Self {
        Self::Variable { variable: name.into(), cause }
    }

    /// Names the panel, if it is one of several groups.
    pub(crate) fn in_group(self, panel: &Panel) -> Self {
        match panel.group.is_empty() {
            true => self,
            false => Self::Group { group: panel.group.clone(), cause: Box::new(self) },
        }
    }
}
