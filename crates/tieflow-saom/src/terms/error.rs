//! Why the text of an effect or a hypothesis was refused.

use tieflow_graph::Suggestion;

use crate::effects::{Function, InternalParameter};

/// What can be wrong with the text of an effect.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ParseError {
    #[error("unknown effect `{name}`{nearest}")]
    Unknown { name: String, nearest: Suggestion },
    #[error("it is written `{0}`")]
    Usage(String),
    #[error("another effect is named `{0}`; give yours a name of its own")]
    NameTaken(&'static str),
    #[error("`p` must be {0}")]
    InternalParameter(InternalParameter),
    #[error(
        "brackets and `p` belong to each effect of an interaction, and not to the whole, as in `gwespFF(p=30) * outTrunc(p=2)`"
    )]
    WholeInteraction,
    #[error("a parameter is fixed by `=` and a number, as in `recip = 1.5`")]
    FixedValue,
    #[error("`{0}` has no number after its `=`")]
    HypothesisValue(String),
}

/// One effect of a specification is at fault.
#[derive(Debug, thiserror::Error)]
#[error("effect `{effect}` of `{variable}`: {cause}")]
pub struct ListedEffectError<C> {
    /// The dependent variable.
    pub variable: String,
    /// The function that has the effect.
    pub function: Function,
    /// The effect, as typed.
    pub effect: String,
    /// What is wrong with it.
    pub cause: C,
}
