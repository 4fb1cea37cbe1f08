//! What a model is to have, apart from its data. All text is parsed here, once.

mod effect;
mod error;
mod hypothesis;
mod parameter;
mod rules;
mod specification;

pub(crate) use effect::Term;
pub use effect::{Effect, definition};
pub use error::{ListedEffectError, ParseError};
pub(crate) use hypothesis::Combination;
pub use hypothesis::Hypothesis;
pub use parameter::{Parameter, Value};
pub(crate) use rules::Rules;
pub use rules::{AbsentActors, Boundary, Relation, TieRule, WhileAbsent};
pub(crate) use specification::Listed;
pub use specification::{Method, Specification};
