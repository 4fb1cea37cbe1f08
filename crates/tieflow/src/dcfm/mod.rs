//! The Dynamic Contextual Friendship Model: everything in [`tieflow_dcfm`], with its files and reports.

mod files;
pub mod report;

pub(crate) use files::draws_replace;
pub use files::{write_draws, write_weights};
pub use tieflow_dcfm::*;
