//! Files as people save them, read into graph types.
//!
//! A [`Source`] in any format gives a [`Sheet`] of cells, which [`PairFile`], [`ActorTable`] or
//! [`read_events`] then makes sense of.
//!
//! ```
//! use tieflow_io::{PairFile, TieCodes};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("wave1.csv");
//! tieflow_io::write_file(&path, ";ann;bo\nbo;1;0\nann;0;NA\n")?;
//! let file = PairFile::read(&path)?;
//! let wave = file.wave(&file.roster()?, &TieCodes::default())?;
//! assert_eq!((wave.ties().tie_count(), wave.missing().tie_count()), (1, 1));
//! # Ok::<(), tieflow_io::Error>(())
//! ```

mod actor_table;
mod cell;
mod dialect;
mod error;
mod events;
mod file;
mod formats;
mod graph;
mod id_column;
mod inputs;
mod inspect;
pub mod limits;
mod long;
mod output;
mod pairs;
mod roster;
mod sheet;
mod source;
mod spelling;
pub mod store;
mod table;
mod tie_codes;
mod value_labels;

pub use actor_table::{ActorTable, Choice, ColumnName, NominationCodes, Nominations};
pub use cell::Code;
pub use error::{Cause, Doubt, Error, Location, Naming};
pub use events::{
    ChangeFile, Columns, EventFormat, IdCase, Purpose, UnknownIds, change_rows, parse_time,
    parse_when, read_events, write_events,
};
pub use file::{read_bytes, read_text, same_file};
pub use formats::{RArray, RData};
pub use inputs::{Protection, protect_inputs, release_input};
pub use inspect::{ColumnKind, ColumnSummary, Shape, inspect};
pub use limits::BYTES as MAX_BYTES;
pub use long::{WaveColumn, WaveLabel};
pub use output::{Halt, Replace, Staging, check_output, halt_writing, write_csv, write_file};
pub use pairs::{Ends, PairFile};
pub use roster::Roster;
pub use sheet::Sheet;
pub use source::{Source, file_of, parts};
pub use tie_codes::{TieCodes, coded_ties};
