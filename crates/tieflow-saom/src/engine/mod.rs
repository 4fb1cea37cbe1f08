//! The ministep loop, with a dense and a sparse back end for the choice of a tie.

mod aliases;
mod behavior;
mod choices;
mod chooser;
mod clock;
mod controls;
mod dense;
mod ego;
mod intensity;
mod lanes;
mod multinomial;
mod plan;
mod probability;
mod process;
mod replay;
mod sde;
mod settings;
mod simd;
mod simulator;
mod sparse;
mod stretch;
mod terms;
mod tie_rule;
mod together;
mod walks;

pub use choices::Choices;
pub(crate) use choices::{Decision, Decisions, Weighed};
pub use process::Process;
pub(crate) use process::{GroupProcess, Stop};
pub(crate) use replay::{Action, Outcome};
pub use simulator::Simulator;
