//! One function for each command, which the command line, Python and R all call.
//!
//! A function takes its files as arguments, its settings as one struct of plain values, and a
//! [`Session`]. It gives an [`Outcome`], whose files are put in place when that is finished.
//!
//! ```
//! use tieflow::commands::{Session, saom};
//!
//! # let folder = tempfile::tempdir()?;
//! # let out = folder.path().join("results");
//! let session = Session { out: Some(&out), ..Session::default() };
//! let model = "../../fixtures/coevolution/class/small.toml";
//! let fit = saom::fit(model.into(), None, &Default::default(), &session)?.finish()?;
//! assert!(fit.has_converged() && out.join("fit.html").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To add a setting, add a documented field to its struct. The flag and the keyword follow from
//! the [`Definition`]. To add a command, write its function and list it in [`DEFINITIONS`].

mod background;
pub mod circle;
mod convert;
pub mod dcfm;
mod definitions;
mod events;
mod example;
pub mod growth;
mod input;
mod keywords;
mod outcome;
pub mod saom;
mod session;

pub use background::{Background, Ending, Finished, News, Rendered};
pub use convert::{Conversion, ConvertSettings, convert};
pub use definitions::{DEFINITIONS, Definition};
pub use events::{EventSettings, ExtentSettings, Time};
pub use example::write_example;
pub use input::Input;
pub use keywords::{Keyword, Kind, NoSettings, Settings};
pub use outcome::{Outcome, Status, save_anywhere};
pub use session::{Listener, Question, Remark, Seed, Session, Threads};
