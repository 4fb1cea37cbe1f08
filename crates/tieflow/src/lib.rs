//! Models of how social networks change over time: from a model file and data to results.
//!
//! [`saom`], [`circle`], [`growth`] and [`dcfm`] each have one model, with its files and reports.
//! [`commands`] has each command as a function, and says how to add one. A key of the model file
//! is a field in `saom/schema`, which `saom/load` then reads.
//!
//! The default features are `cli` (the command line), `plots` and `store` (HDF5).
//!
//! ```
//! use tieflow::saom::{Method, ModelFile, Run};
//!
//! let file = ModelFile::read("../../fixtures/coevolution/class/model.toml".as_ref())?;
//! let fit = file.study()?.fit(Method::Auto, &Run::new())?;
//! assert!(fit.has_converged());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod circle;
#[cfg(feature = "cli")]
pub mod cli;
pub mod commands;
pub mod dcfm;
mod error;
mod extension;
pub mod growth;
mod notes;
pub mod r;
pub mod saom;
mod save;

pub use error::{Culprit, Error, InitError, ModelFileError, SettingError, SienaError};
pub use save::{ResultFolder, TABLE_FORMATS, UNFINISHED, save_under_free_name};
pub use {
    tieflow_graph as graph, tieflow_io as io, tieflow_report as report, tieflow_stats as stats,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct RustManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/adding-an-effect.md")]
struct EffectManual;
