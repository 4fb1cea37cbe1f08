//! Files as people save them, read into graph types.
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
mod id_column;
mod inputs;
mod pairs;
mod rdata;
mod roster;
mod spelling;
pub mod store;
mod table;
mod tie_codes;

pub use actor_table::{ActorTable, ColumnName};
pub use cell::Code;
pub use error::{Cause, Error, Location};
pub use events::{
    ChangeFile, Columns, EventFormat, Habit, WeightedEvents, WeightedEventsBuilder, change_rows,
    parse_time, read_events, read_weighted_events, write_events, write_weighted_events,
};
pub use file::{MAX_BYTES, read_bytes, read_text, same_file, write_csv, write_file};
pub use inputs::{Protection, check_output, protect_inputs};
pub use pairs::{Ends, PairFile};
pub use rdata::{RArray, RData};
pub use roster::Roster;
pub use tie_codes::{TieCodes, coded_ties};
